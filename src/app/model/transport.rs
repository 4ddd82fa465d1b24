//! Where the cursor is and how it moves.

use std::fmt;

use crate::analysis::Firing;
use crate::base::{Direction, Tick, TickRange};

/// A power of two from 1/8 to 64.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Speed(i8);

impl Speed {
    const EXPONENTS: std::ops::RangeInclusive<i8> = -3..=6;

    pub fn all() -> impl Iterator<Item = Self> {
        Self::EXPONENTS.map(Self)
    }

    pub fn doubled(self, times: i8) -> Self {
        Self((self.0 + times).clamp(*Self::EXPONENTS.start(), *Self::EXPONENTS.end()))
    }

    pub fn factor(self) -> f64 {
        f64::from(self.0).exp2()
    }
}

impl fmt::Display for Speed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}×", if self.0 < 0 { "1/" } else { "" }, 1 << self.0.abs())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Paused,
    Playing(Direction),
    /// Going as fast as it can to the next hit.
    Searching(Direction),
    /// Keeping up with a file that is being written.
    Following,
}

/// Why the cursor stopped by itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Halt {
    Hit(Firing),
    End(Direction),
    NoHit(Direction),
}

pub struct Transport {
    pub cursor: Tick,
    pub mode: Mode,
    /// The keyboard plays the game, and new ticks are recorded.
    pub is_live: bool,
    pub speed: Speed,
    pub looped: Option<TickRange>,
    pub halt: Option<Halt>,
    /// Time that has passed but has not yet been played, in ticks.
    pub owed_ticks: f64,
    /// The picture on screen is out of date.
    pub(super) wants_shot: bool,
    /// Live ticks to play while paused, each with its command, if it has one.
    pub(super) single_steps: Vec<Option<String>>,
    last_time: Option<f64>,
}

impl Transport {
    pub(super) fn at(cursor: Tick) -> Self {
        Self {
            cursor,
            mode: Mode::Paused,
            is_live: false,
            speed: Speed::default(),
            looped: None,
            halt: None,
            owed_ticks: 0.0,
            wants_shot: true,
            single_steps: Vec::new(),
            last_time: None,
        }
    }

    pub(super) fn begin(&mut self, mode: Mode) {
        (self.mode, self.halt, self.owed_ticks, self.last_time) = (mode, None, 0.0, None);
        // A paused picture also shows what changed, which playing has no time for.
        self.wants_shot |= mode == Mode::Paused;
    }

    pub(super) fn stop(&mut self, halt: Halt) {
        self.begin(Mode::Paused);
        self.halt = Some(halt);
    }

    pub(super) fn leave_live_play(&mut self) {
        self.is_live = false;
        self.single_steps.clear();
        self.begin(Mode::Paused);
    }

    /// Adds the time since the last call. A game that cannot keep up slows down instead of owing ever more.
    pub(super) fn pass_time(&mut self, now_seconds: f64, ticks_per_second: f64) {
        const MOST_OWED_SECONDS: f64 = 0.25;
        let elapsed = now_seconds - self.last_time.replace(now_seconds).unwrap_or(now_seconds);
        let rate = ticks_per_second * self.speed.factor();
        self.owed_ticks = (self.owed_ticks + elapsed * rate).min(MOST_OWED_SECONDS * rate + 1.0);
    }

    pub(super) fn take_owed_ticks(&mut self) -> u32 {
        let whole = self.owed_ticks.floor();
        self.owed_ticks -= whole;
        whole as u32
    }
}
