//! Random play, for explorations and benchmarks.

use std::ops::ControlFlow;

use xxhash_rust::xxh3::xxh3_64;

use crate::game::random::ParkMiller;
use crate::game::{Observation, PlayerInput};
use crate::session::Inputs;
use crate::sim::{BatchOptions, Runner, Step, Stop, TickContext};
use crate::timeline::Timeline;

/// Held inputs get somewhere; inputs that change every tick only shake.
const CHANCE_TO_CHANGE: f64 = 0.12;
const CHANCE_TO_HOLD: f64 = 0.4;
/// For a game that declares no buttons, until its run has pressed a key.
const USUAL_KEYS: [&str; 10] = ["A", "D", "Down", "Enter", "Left", "Right", "S", "Space", "Up", "W"];

/// Plays with sticky random buttons and axes, and with the commands that the game offers.
pub struct RandomPlayer {
    random: ParkMiller,
    buttons: Vec<usize>,
    axes: usize,
    /// Undeclared keys, which only the run so far can name.
    keys: Vec<String>,
    has_commands: bool,
    player_inputs: Vec<PlayerInput>,
}

impl RandomPlayer {
    pub fn new(timeline: &Timeline, seed: u64) -> Self {
        let symbols = timeline.symbols();
        let info = timeline.backend().info();
        let buttons: Vec<_> =
            (0..info.controls.buttons.len()).filter(|button| !info.unexplored.contains(button)).collect();
        let mut keys = timeline.history.inputs.key_names();
        if info.controls.raw && buttons.is_empty() && keys.is_empty() {
            keys.extend(USUAL_KEYS.map(str::to_owned));
        }
        Self {
            random: ParkMiller::new(xxh3_64(&seed.to_le_bytes())),
            buttons,
            axes: info.controls.axes.len(),
            keys,
            // An engine's commands stand for its menus, which would skip the play that is sought.
            has_commands: symbols.has_commands && !info.controls.raw,
            player_inputs: vec![PlayerInput::default(); symbols.players],
        }
    }

    pub fn index_below(&mut self, count: usize) -> usize {
        self.random.next_up_to(count.saturating_sub(1) as u64) as usize
    }

    fn next_controllers(&mut self) -> &[PlayerInput] {
        for player_input in &mut self.player_inputs {
            if self.random.next_float() < CHANCE_TO_CHANGE {
                for key in &self.keys {
                    let _ = player_input.change_raw(|raw| raw.hold(key, self.random.next_float() < CHANCE_TO_HOLD));
                }
                let controller = &mut player_input.controller;
                for button in &self.buttons {
                    controller.hold(*button, self.random.next_float() < CHANCE_TO_HOLD);
                }
                for axis in 0..self.axes {
                    controller.set_axis(axis, self.random.next_up_to(2) as f64 - 1.0);
                }
            }
        }
        &self.player_inputs
    }

    /// Plays up to `ticks` ticks, and shows each to `visit`, which may stop it there.
    pub fn play(
        &mut self,
        runner: &mut Runner,
        ticks: u32,
        mut visit: impl FnMut(&TickContext<'_>) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        let end = runner.tick() + ticks;
        while runner.tick() < end {
            self.next_controllers();
            // The commands on offer depend on the state, so such a game is played a tick at a time.
            let mut held_ticks = 1;
            if self.has_commands {
                let offers = runner.offered_commands()?;
                let chosen = self.index_below(offers.len());
                self.player_inputs[0].commands = offers.into_iter().skip(chosen).take(1).collect();
            } else {
                held_ticks += self.ticks_without_change(end.since(runner.tick()) - 1);
            }
            let steps =
                std::iter::repeat_n(Step { edits: &[], player_inputs: &self.player_inputs }, held_ticks as usize);
            if runner
                .run(steps, BatchOptions { log: Observation::On, ..BatchOptions::default() }, &mut visit)?
                .is_break()
            {
                break;
            }
        }
        Ok(())
    }

    /// Looks ahead in the random numbers, and uses up only those that change nothing.
    fn ticks_without_change(&mut self, most: u32) -> u32 {
        for ticks in 0..most {
            let mut ahead = self.random;
            if self.player_inputs.iter().any(|_| ahead.next_float() < CHANCE_TO_CHANGE) {
                return ticks;
            }
            self.random = ahead;
        }
        most
    }
}

/// Buttons and axes alone, the same for every run of one seed.
pub fn random_inputs(timeline: &Timeline, ticks: u32) -> Inputs {
    let mut player = RandomPlayer::new(timeline, timeline.history.start.seed);
    let mut inputs = Inputs::new(timeline.history.start.players);
    for _ in 0..ticks {
        inputs.push(player.next_controllers(), 1);
    }
    inputs
}
