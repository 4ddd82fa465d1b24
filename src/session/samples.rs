//! The record of a run that an SDK wrote: views taken on some ticks of the real play.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::Tick;
use crate::inspect::CborValue;

/// Up to `played_until` these are the only evidence. Any checksums there come from a replay.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Samples {
    /// In order of tick.
    pub views: Arc<[Sample]>,
    /// `None` for a run that no SDK recorded.
    pub played_until: Option<Tick>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Sample {
    pub tick: Tick,
    pub checksum: u64,
    pub view: CborValue,
}

impl Samples {
    pub fn is_none(&self) -> bool {
        self.played_until.is_none()
    }

    #[inline]
    pub fn at(&self, tick: Tick) -> Option<&Sample> {
        self.before(tick + 1).last().filter(|sample| sample.tick == tick)
    }

    #[inline]
    pub fn before(&self, tick: Tick) -> &[Sample] {
        &self.views[..self.views.partition_point(|sample| sample.tick < tick)]
    }

    /// The tick after the last sample.
    pub fn next_tick(&self) -> Tick {
        self.views.last().map_or(Tick::ZERO, |sample| sample.tick + 1)
    }

    /// Drops those from `tick` on. The ticks after the last that stays are no longer claimed to be real play.
    pub fn cut_at(&mut self, tick: Tick) {
        if self.played_until >= Some(tick) {
            self.views = self.before(tick).into();
            self.played_until = self.views.last().map(|sample| sample.tick);
        }
    }
}
