//! One player's input on its way into the next tick.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use super::limits;
use crate::base::Tick;
use crate::game::{Frame, Pad};

/// A player who has said nothing for this long has stalled, and holds nothing.
const STALL: Duration = Duration::from_millis(500);
const MOST_PLANNED_TICKS: u32 = 1_024;

#[derive(Default)]
pub struct Seat {
    held: Option<(Pad, Instant)>,
    /// All that was pressed or ordered since the last tick, so that a tap between two is not lost.
    pressed: Frame,
    plan: BTreeMap<Tick, Frame>,
    pub done_at: Option<Tick>,
}

pub fn command_bytes(frame: &Frame) -> usize {
    frame.commands.iter().map(|command| command.len() + size_of::<String>()).sum()
}

impl Seat {
    pub fn hold(&mut self, frame: Frame, now: Instant) {
        let before = self.held.replace((frame.pad, now)).map(|(pad, _)| pad).unwrap_or_default();
        self.press(Frame { pad: frame.pad.without(before), ..frame });
    }

    /// A frame that comes too late for its tick counts as a tap.
    pub fn plan(&mut self, from: Tick, frames: Vec<Frame>, last_tick: Tick) {
        for (tick, frame) in (0..)
            .map(|offset| from + offset)
            .zip(frames)
            .take_while(|(tick, _)| *tick <= last_tick + MOST_PLANNED_TICKS)
        {
            if tick > last_tick { drop(self.plan.insert(tick, frame)) } else { self.press(frame) }
        }
    }

    fn press(&mut self, mut frame: Frame) {
        self.pressed.pad = frame.pad.over(self.pressed.pad);
        if command_bytes(&self.pressed) + command_bytes(&frame) <= limits::COMMAND_BYTES {
            self.pressed.commands.append(&mut frame.commands);
        }
    }

    /// Whether a turn-based game has a move from this player.
    pub fn has_a_move(&self, tick: Tick) -> bool {
        self.pressed != Frame::default() || self.plan.contains_key(&tick)
    }

    pub fn take_frame(&mut self, tick: Tick, now: Instant) -> Frame {
        let held = self.held.filter(|(_, since)| now - *since < STALL).map(|(pad, _)| pad).unwrap_or_default();
        self.press(Frame { pad: held, commands: Vec::new() });
        self.plan.remove(&tick).into_iter().for_each(|planned| self.press(planned));
        std::mem::take(&mut self.pressed)
    }
}
