//! What a game's steps and snapshots were last seen to cost, and so how far apart snapshots belong.

use std::ops::RangeInclusive;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::Duration;

use crate::sim::Backend;

/// Taking snapshots may add one part in this many to a replay.
const REPLAY_TO_SNAPSHOT_COST: f64 = 16.0;
/// Or in this many, where the way from one to the next would otherwise be a long wait.
const LEAST_REPLAY_TO_SNAPSHOT_COST: f64 = 4.0;
const LINKED_LONG_WAIT: Duration = Duration::from_millis(1);
/// A child is replayed from tick 0 after each build, so the time that its snapshots add is felt far more often.
const CHILD_LONG_WAIT: Duration = Duration::from_millis(30);
const CLOSEST_SPACING: u32 = 8;
/// Keeps a seek in an hour's session near a thousandth of a straight replay.
const LINKED_BATCH_TICKS: u32 = 64;
/// Each batch of a child costs a round trip, and so does its checksum.
const CHILD_BATCH_TICKS: u32 = 1_024;
const WIDEST_CHILD_SPACING: u32 = 4_096;

/// The ticks that are played between two checksums where no snapshots are kept.
pub fn batch_ticks(backend: &dyn Backend) -> u32 {
    if backend.is_child() { CHILD_BATCH_TICKS } else { LINKED_BATCH_TICKS }
}

pub struct Costs {
    /// A power of two.
    spacing: AtomicU32,
    allowed: RangeInclusive<u32>,
    long_wait: Duration,
}

impl Costs {
    pub fn of(backend: &dyn Backend) -> Self {
        let batch = batch_ticks(backend);
        if !backend.info().restores {
            // The steps from a replay-only game's snapshot are read from its view cache, and cost next to nothing.
            Self::new(batch..=batch, Duration::ZERO)
        } else if backend.is_child() {
            Self::new(CLOSEST_SPACING..=WIDEST_CHILD_SPACING, CHILD_LONG_WAIT)
        } else {
            Self::new(CLOSEST_SPACING..=batch, LINKED_LONG_WAIT)
        }
    }

    fn new(allowed: RangeInclusive<u32>, long_wait: Duration) -> Self {
        Self { spacing: AtomicU32::new(*allowed.start()), allowed, long_wait }
    }

    pub fn learn(&self, step: Duration, snapshot: Duration) {
        let shortest = snapshot.mul_f64(LEAST_REPLAY_TO_SNAPSHOT_COST);
        let replay = self.long_wait.clamp(shortest, snapshot.mul_f64(REPLAY_TO_SNAPSHOT_COST));
        let ticks = replay.div_duration_f64(step) as u32;
        self.spacing
            .store(ticks.clamp(*self.allowed.start(), *self.allowed.end()).next_power_of_two(), Ordering::Relaxed);
    }

    #[inline]
    pub fn spacing(&self) -> u32 {
        self.spacing.load(Ordering::Relaxed)
    }
}

#[test]
fn snapshots_are_closer_where_steps_are_slow() {
    let spacing = |[step, snapshot]: [u64; 2]| {
        let costs = Costs::new(CLOSEST_SPACING..=LINKED_BATCH_TICKS, LINKED_LONG_WAIT);
        costs.learn(Duration::from_micros(step), Duration::from_micros(snapshot));
        costs.spacing()
    };
    assert_eq!([[1, 2], [100, 200], [100, 400], [5, 200], [1_000, 1]].map(spacing), [32, 16, 16, 64, 8]);
}
