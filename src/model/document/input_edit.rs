//! A change to the recorded inputs, as the Inputs panel makes it.

use crate::base::{Tick, TickRange};
use crate::game::PlayerInput;
use crate::session::Inputs;

#[derive(Clone, Debug, PartialEq)]
pub enum InputEdit {
    Hold {
        ticks: TickRange,
        player: usize,
        button: usize,
        held: bool,
    },
    Axis {
        ticks: TickRange,
        player: usize,
        axis: usize,
        value: f64,
    },
    /// Every player's input.
    Replace(Tick, Vec<PlayerInput>),
    /// A copy of this tick's input, before it.
    Insert(Tick),
    Delete(Tick),
}

/// One drag is one step to undo.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Gesture {
    Begins,
    Continues,
}

impl InputEdit {
    pub fn applied_to(&self, old: &Inputs, players: usize) -> Inputs {
        let (ticks, copies) = match *self {
            Self::Hold { ticks, .. } | Self::Axis { ticks, .. } => (ticks, 1),
            Self::Replace(tick, _) => (TickRange::new(tick, tick), 1),
            Self::Insert(tick) => (TickRange::new(tick, tick), 2),
            Self::Delete(tick) => (TickRange::new(tick, tick), 0),
        };
        let mut new = Inputs::new(players);
        new.append(old, TickRange::new(Tick::ZERO, ticks.from - 1));
        for (run, player_inputs) in old.runs_in(ticks) {
            let mut player_inputs = player_inputs.to_vec();
            match *self {
                Self::Hold { player, button, held, .. } => player_inputs[player].controller.hold(button, held),
                Self::Axis { player, axis, value, .. } => player_inputs[player].controller.set_axis(axis, value),
                Self::Replace(_, ref replacement) => player_inputs.clone_from(replacement),
                Self::Insert(_) | Self::Delete(_) => {}
            }
            new.push(&player_inputs, run.count() * copies);
        }
        new.append(old, TickRange::new(ticks.to + 1, old.last_tick()));
        new
    }
}
