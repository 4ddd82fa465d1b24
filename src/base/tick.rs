//! Counting time in ticks. Arithmetic on a [`Tick`] saturates, so that it stays a tick.

use std::fmt;
use std::ops::{Add, Sub};

use serde::{Deserialize, Serialize};

/// A position in a run: tick 0 is the initial state, tick *n* the state after the *n*-th input.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Tick(pub u32);

impl Tick {
    /// The initial state.
    pub const ZERO: Self = Self(0);
    /// The longest run: 19 days at 60 ticks a second.
    pub(crate) const LIMIT: Self = Self(100_000_000);

    pub(crate) fn index(self) -> usize {
        self.0 as usize
    }

    pub(crate) fn since(self, earlier: Self) -> u32 {
        self.0.saturating_sub(earlier.0)
    }
}

/// Saturates.
impl Add<u32> for Tick {
    type Output = Self;

    fn add(self, ticks: u32) -> Self {
        Self(self.0.saturating_add(ticks))
    }
}

/// Stops at tick 0.
impl Sub<u32> for Tick {
    type Output = Self;

    fn sub(self, ticks: u32) -> Self {
        Self(self.0.saturating_sub(ticks))
    }
}

impl fmt::Display for Tick {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TickRange {
    pub from: Tick,
    pub to: Tick,
}

impl TickRange {
    pub fn new(from: Tick, to: Tick) -> Self {
        Self { from, to }
    }

    #[cfg(feature = "window")]
    pub fn spanning(one: Tick, other: Tick) -> Self {
        Self::new(one.min(other), one.max(other))
    }

    pub fn count(self) -> u32 {
        (self.to + 1).since(self.from)
    }

    pub fn contains(self, tick: Tick) -> bool {
        self.from <= tick && tick <= self.to
    }

    pub fn clamp(self, tick: Tick) -> Tick {
        tick.min(self.to).max(self.from)
    }
}

impl fmt::Display for TickRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.from == self.to {
            write!(f, "tick {}", self.from)
        } else {
            write!(f, "ticks {} to {}", self.from, self.to)
        }
    }
}

#[cfg(feature = "cli")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forwards,
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    Backwards,
}

#[cfg(feature = "cli")]
#[cfg(feature = "window")]
impl Direction {
    pub fn advance(self, from: Tick, ticks: u32) -> Tick {
        match self {
            Self::Forwards => from + ticks,
            Self::Backwards => from - ticks,
        }
    }

    pub fn end_of(self, range: TickRange) -> Tick {
        match self {
            Self::Forwards => range.to,
            Self::Backwards => range.from,
        }
    }
}
