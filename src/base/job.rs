//! The handle that links long work to whoever waits for it: progress and heartbeats go one way, and
//! cancelling the other. Its clones are the same job.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use super::Watchdog;

#[derive(Clone, Debug, Default)]
pub struct Job {
    progress: Arc<Progress>,
    supervision: Arc<Supervision>,
}

#[derive(Debug, Default)]
struct Progress {
    is_cancelled: AtomicBool,
    done: AtomicU64,
    total: AtomicU64,
}

#[derive(Debug, Default)]
struct Supervision {
    watchdog: Watchdog,
    is_abandoned: AtomicBool,
}

impl Job {
    /// Another job under the same watchdog, which is cancelled and counted by itself.
    #[cfg(feature = "cli")]
    pub fn sibling(&self) -> Self {
        Self { progress: Arc::default(), supervision: Arc::clone(&self.supervision) }
    }

    /// The same job under a watchdog of its own.
    pub fn with_own_watchdog(&self) -> Self {
        Self { progress: Arc::clone(&self.progress), supervision: Arc::default() }
    }

    pub fn watchdog(&self) -> &Watchdog {
        &self.supervision.watchdog
    }

    /// Cancels every job under this watchdog.
    pub fn abandon(&self) {
        self.supervision.is_abandoned.store(true, Ordering::Relaxed);
    }

    #[cfg(feature = "cli")]
    pub fn cancel(&self) {
        self.progress.is_cancelled.store(true, Ordering::Relaxed);
    }

    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.progress.is_cancelled.load(Ordering::Relaxed) || self.supervision.is_abandoned.load(Ordering::Relaxed)
    }

    /// Starts a stage of `total` units of work.
    pub fn begin(&self, total: u64) {
        self.progress.done.store(0, Ordering::Relaxed);
        self.progress.total.store(total, Ordering::Relaxed);
    }

    pub fn advance(&self, units: u64) {
        self.progress.done.fetch_add(units, Ordering::Relaxed);
    }

    #[cfg(feature = "cli")]
    pub fn fraction(&self) -> f32 {
        let done = self.progress.done.load(Ordering::Relaxed);
        let total = self.progress.total.load(Ordering::Relaxed);
        (done as f32 / total.max(1) as f32).min(1.0)
    }
}
