//! A change to the recorded inputs, as the Inputs panel makes it.

use crate::base::{Tick, TickRange};
use crate::game::PlayerInput;
use crate::session::Inputs;

#[derive(Clone, Debug, PartialEq)]
pub enum InputEdit {
    /// Gives one control of one player the same value on each of the ticks.
    Paint { ticks: TickRange, player: usize, stroke: Stroke },
    /// Puts the inputs in the place of these ticks, of which there may be none, more or fewer.
    Splice { first: Tick, removed: u32, inputs: Inputs },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Stroke {
    Button(usize, bool),
    Axis(usize, f64),
    Key(String, bool),
}

/// One drag is one step to undo.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    Begins,
    Continues,
}

impl InputEdit {
    pub fn applied_to(&self, old: &Inputs, players: usize) -> Inputs {
        let (first, after) = match self {
            Self::Paint { ticks, .. } => (ticks.from, ticks.to + 1),
            Self::Splice { first, removed, .. } => (*first, *first + *removed),
        };
        let mut new = Inputs::new(players);
        new.append(old, TickRange::new(Tick::ZERO, first - 1));
        match self {
            Self::Paint { ticks, player, stroke } => {
                for (run, player_inputs) in old.runs_in(*ticks) {
                    let mut player_inputs = player_inputs.to_vec();
                    stroke.apply(&mut player_inputs[*player]);
                    new.push(&player_inputs, run.count());
                }
            }
            Self::Splice { inputs, .. } => new.append(inputs, TickRange::new(Tick::ZERO, inputs.last_tick())),
        }
        new.append(old, TickRange::new(after, old.last_tick()));
        new
    }
}

impl Stroke {
    pub fn apply(&self, input: &mut PlayerInput) {
        match self {
            Self::Button(button, held) => input.controller.hold(*button, *held),
            Self::Axis(axis, value) => input.controller.set_axis(*axis, *value),
            // The name comes from the run, so it is a valid one.
            Self::Key(name, held) => drop(input.change_raw(|raw| raw.hold(name, *held))),
        }
    }
}
