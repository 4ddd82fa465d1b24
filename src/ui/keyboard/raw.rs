//! Gathering the window's events into the next tick's [`RawInput`].

use std::collections::BTreeSet;

use eframe::egui::{Event, MouseWheelUnit, Pos2, Vec2};

use crate::game::RawInput;

/// For a touchpad, which scrolls by points.
const POINTS_PER_LINE: f32 = 40.0;
const LINES_PER_PAGE: f32 = 20.0;

#[derive(Default)]
pub struct RawEvents {
    held: BTreeSet<String>,
    /// All since the last tick, so that a tap between two is not lost.
    since_last_tick: RawInput,
    last_pointer: Option<Pos2>,
}

impl RawEvents {
    pub fn hold(&mut self, key: &str, is_down: bool) {
        if !is_down {
            self.held.remove(key);
        } else if self.held.insert(key.to_owned()) {
            let _ = self.since_last_tick.hold(key, true);
        }
    }

    /// Takes text anywhere, and the mouse while it is over the game.
    pub fn note(&mut self, event: &Event, is_over_the_game: bool) {
        let pair = |vector: Vec2| [vector.x, vector.y].map(f64::from);
        let mut new = RawInput::default();
        match event {
            Event::Text(text) => new.text.clone_from(text),
            Event::PointerMoved(position) => {
                let last = self.last_pointer.replace(*position).filter(|_| is_over_the_game);
                new.set_motion(pair(*position - last.unwrap_or(*position)));
            }
            Event::MouseWheel { unit, delta, .. } if is_over_the_game => new.set_wheel(pair(match unit {
                MouseWheelUnit::Point => *delta / POINTS_PER_LINE,
                MouseWheelUnit::Line => *delta,
                MouseWheelUnit::Page => *delta * LINES_PER_PAGE,
            })),
            _ => return,
        }
        self.since_last_tick.absorb(&new);
    }

    pub fn has_fresh_press(&self) -> bool {
        self.since_last_tick.keys().next().is_some()
    }

    pub fn take(&mut self) -> RawInput {
        let mut input = std::mem::take(&mut self.since_last_tick);
        for key in &self.held {
            let _ = input.hold(key, true);
        }
        input
    }
}
