//! A ring buffer of steps that the game's thread writes without a lock, which would cost as much as a cheap step.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};

/// One thread writes it, and must have it taken at least once in [`Self::CAPACITY`] steps.
pub struct Backlog {
    begun: AtomicUsize,
    ended: AtomicUsize,
    checksums: [AtomicU64; Self::CAPACITY],
}

/// Counts of steps. They differ during one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct StepCounts {
    pub begun: usize,
    pub ended: usize,
}

impl Backlog {
    pub const CAPACITY: usize = 64;

    pub fn new() -> Self {
        Self { begun: 0.into(), ended: 0.into(), checksums: std::array::from_fn(|_| 0.into()) }
    }

    #[inline]
    pub fn begin_step(&self) {
        self.begun.store(self.ended.load(Ordering::Relaxed) + 1, Ordering::Release);
    }

    #[inline]
    pub fn end_step(&self, checksum: u64) {
        let step = self.ended.load(Ordering::Relaxed);
        self.checksums[step % Self::CAPACITY].store(checksum, Ordering::Relaxed);
        self.ended.store(step + 1, Ordering::Release);
    }

    pub fn progress(&self) -> StepCounts {
        // In this order, so that no step is seen to end before it began.
        let ended = self.ended.load(Ordering::Acquire);
        StepCounts { begun: self.begun.load(Ordering::Acquire), ended }
    }

    pub fn checksum_of(&self, step: usize) -> u64 {
        self.checksums[step % Self::CAPACITY].load(Ordering::Relaxed)
    }
}
