//! Where the playhead is and how it moves.
//!
//! [`Playback`] is the one state of the transport's buttons. The [`Transport`] holds it with the playhead,
//! the speed and the loop, and turns the time that passes into ticks.

use std::fmt;
use std::sync::Arc;
use std::time::Duration;

use crate::analysis::{ArmedBreakpoints, Hit};
use crate::base::{Direction, Tick, TickRange};

/// A game that cannot keep up slows down, instead of owing ever more time.
const MAX_OWED_SECONDS: f64 = 0.25;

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

#[derive(Clone, Debug)]
pub enum Playback {
    Paused,
    Playing(Direction),
    /// Going as fast as it can to where one of these next fires. None does between the playhead and `from`.
    Searching {
        direction: Direction,
        from: Tick,
        breakpoints: Arc<ArmedBreakpoints>,
    },
    /// The user plays the game, and new ticks are recorded. `steps` are ticks to play even while it is
    /// paused, each with its command if it has one.
    Live {
        is_running: bool,
        steps: Vec<Option<String>>,
    },
    /// Keeping up with a file that is being written.
    Following,
    /// Keeping with the others on a relay.
    Shared {
        is_running: bool,
    },
}

impl Playback {
    pub fn is_paused(&self) -> bool {
        matches!(self, Self::Paused | Self::Live { is_running: false, .. } | Self::Shared { is_running: false })
    }

    /// Whether the clock moves the playhead.
    pub fn is_timed(&self) -> bool {
        matches!(self, Self::Playing(_) | Self::Live { is_running: true, .. })
    }

    /// Whether the playhead stays on the newest tick that another program has written.
    pub fn is_following(&self) -> bool {
        matches!(self, Self::Following | Self::Shared { is_running: true })
    }
}

/// Why the playhead stopped by itself.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StopReason {
    Hit(Hit),
    End(Direction),
    NoHit(Direction),
}

pub struct Transport {
    pub playhead: Tick,
    playback: Playback,
    pub stop_reason: Option<StopReason>,
    pub speed: Speed,
    pub looped: Option<TickRange>,
    /// Time that has passed but has not yet been played, in ticks.
    pub owed_ticks: f64,
    last_time: Option<Duration>,
}

impl Transport {
    pub(super) fn at(playhead: Tick) -> Self {
        Self {
            playhead,
            playback: Playback::Paused,
            stop_reason: None,
            speed: Speed::default(),
            looped: None,
            owed_ticks: 0.0,
            last_time: None,
        }
    }

    pub fn playback(&self) -> &Playback {
        &self.playback
    }

    pub(super) fn begin(&mut self, playback: Playback) {
        self.playback = playback;
        self.stop_reason = None;
        self.owed_ticks = 0.0;
        self.last_time = None;
    }

    /// Live play stays live, and a shared playhead stays shared.
    pub(super) fn pause(&mut self) {
        let paused = match &self.playback {
            Playback::Live { steps, .. } => Playback::Live { is_running: false, steps: steps.clone() },
            Playback::Shared { .. } => Playback::Shared { is_running: false },
            _ => Playback::Paused,
        };
        self.begin(paused);
    }

    pub(super) fn stop(&mut self, reason: StopReason) {
        self.pause();
        self.stop_reason = Some(reason);
    }

    /// The ticks to play in live play besides those that time brings.
    pub(super) fn live_steps(&mut self) -> Option<&mut Vec<Option<String>>> {
        match &mut self.playback {
            Playback::Live { steps, .. } => Some(steps),
            _ => None,
        }
    }

    /// Adds the time since the last call.
    pub(super) fn pass_time(&mut self, now: Duration, ticks_per_second: f64) {
        let elapsed = now.saturating_sub(self.last_time.replace(now).unwrap_or(now));
        let rate = ticks_per_second * self.speed.factor();
        self.owed_ticks = (self.owed_ticks + elapsed.as_secs_f64() * rate).min(MAX_OWED_SECONDS * rate + 1.0);
    }

    pub(super) fn take_owed_ticks(&mut self) -> u32 {
        let whole = self.owed_ticks.floor();
        self.owed_ticks -= whole;
        whole as u32
    }
}
