//! One player's input on its way into the next tick.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::limits;
use crate::base::Tick;
use crate::game::PlayerInput;

/// A player who has said nothing for this long has stalled, and holds nothing.
const STALL: Duration = Duration::from_millis(500);
const MAX_PLANNED_TICKS: u32 = 1_024;

#[derive(Default)]
pub struct Seat {
    held: Option<(PlayerInput, Instant)>,
    /// All that was pressed or ordered since the last tick, so that a tap between two is not lost.
    pressed: PlayerInput,
    plan: BTreeMap<Tick, PlayerInput>,
    pub done_at: Option<Tick>,
}

impl Seat {
    pub fn hold(&mut self, player_input: PlayerInput, now: Instant) {
        let (before, _) = self.held.replace((player_input.held_part(), now)).unwrap_or((PlayerInput::default(), now));
        let mut new = PlayerInput { controller: player_input.controller.without(before.controller), ..player_input };
        new.set_raw(new.raw().without(before.raw()));
        self.press(new);
    }

    /// An input that comes too late for its tick counts as a tap.
    pub fn plan(&mut self, from: Tick, player_inputs: Vec<PlayerInput>, last_tick: Tick) {
        for (tick, player_input) in (0..)
            .map(|offset| from + offset)
            .zip(player_inputs)
            .take_while(|(tick, _)| *tick <= last_tick + MAX_PLANNED_TICKS)
        {
            if tick > last_tick {
                self.plan.insert(tick, player_input);
            } else {
                self.press(player_input)
            }
        }
    }

    fn press(&mut self, mut player_input: PlayerInput) {
        self.pressed.controller = player_input.controller.over(self.pressed.controller);
        if self.pressed.heap_bytes() + player_input.heap_bytes() <= limits::COMMAND_BYTES {
            self.pressed.change_raw(|raw| raw.absorb(player_input.raw()));
            self.pressed.commands.append(&mut player_input.commands);
        }
    }

    /// Whether a turn-based game has a move from this player.
    pub fn has_a_move(&self, tick: Tick) -> bool {
        self.pressed != PlayerInput::default() || self.plan.contains_key(&tick)
    }

    pub fn take_input(&mut self, tick: Tick, now: Instant) -> PlayerInput {
        if let Some((held, _)) = self.held.clone().filter(|(_, since)| now - *since < STALL) {
            self.press(held);
        }
        if let Some(planned) = self.plan.remove(&tick) {
            self.press(planned);
        }
        std::mem::take(&mut self.pressed)
    }
}
