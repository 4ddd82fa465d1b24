//! The handle that links long work to whoever waits for it: progress and heartbeats go one way, and
//! cancelling the other. Its clones are the same job.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};

#[cfg(feature = "cli")]
use super::lock;
use super::{Gate, Watchdog, threads};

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
    /// The units that are under way.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    parts: Mutex<Vec<Weak<Progress>>>,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    status: Mutex<String>,
    gates: Vec<Gate>,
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

    /// A sibling for one unit of this job's work, whose progress shows in this job's until it is dropped.
    /// It is cancelled with this job.
    #[cfg(feature = "cli")]
    pub fn part(&self) -> Self {
        let part = self.sibling();
        let mut parts = lock(&self.progress.parts);
        parts.retain(|part| part.strong_count() > 0);
        parts.push(Arc::downgrade(&part.progress));
        part
    }

    /// A sibling that [gives way](Self::give_way) while any of the gates is closed.
    #[cfg(feature = "window")]
    pub fn behind(&self, gates: Vec<Gate>) -> Self {
        Self { progress: Arc::new(Progress { gates, ..Progress::default() }), ..self.clone() }
    }

    /// Waits for whatever is more urgent.
    pub fn give_way(&self) {
        threads::let_others_run();
        for gate in &self.progress.gates {
            gate.wait(|| self.is_cancelled());
        }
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
        self.progress.cancel();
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
        threads::let_others_run();
    }

    /// For work that knows how far it is, rather than each step that it takes.
    #[cfg(feature = "cli")]
    pub fn set_fraction(&self, fraction: f64) {
        const UNITS: u64 = 10_000;
        self.progress.total.store(UNITS, Ordering::Relaxed);
        self.progress.done.store((fraction * UNITS as f64) as u64, Ordering::Relaxed);
    }

    #[cfg(feature = "cli")]
    pub fn fraction(&self) -> f32 {
        self.progress.fraction()
    }

    /// A few words on what it is doing or has found, such as "57 ticks so far".
    #[cfg(feature = "cli")]
    pub fn set_status(&self, status: impl Into<String>) {
        *lock(&self.progress.status) = status.into();
    }

    #[cfg(feature = "cli")]
    pub fn status(&self) -> String {
        lock(&self.progress.status).clone()
    }
}

#[cfg(feature = "cli")]
impl Progress {
    fn cancel(&self) {
        self.is_cancelled.store(true, Ordering::Relaxed);
        for part in lock(&self.parts).iter().filter_map(Weak::upgrade) {
            part.cancel();
        }
    }

    fn fraction(&self) -> f32 {
        let under_way: f32 = lock(&self.parts).iter().filter_map(Weak::upgrade).map(|part| part.fraction()).sum();
        let done = self.done.load(Ordering::Relaxed) as f32 + under_way;
        (done / self.total.load(Ordering::Relaxed).max(1) as f32).min(1.0)
    }
}

#[test]
fn a_part_counts_while_it_is_under_way() {
    let job = Job::default();
    job.begin(2);
    let part = job.part();
    part.begin(10);
    part.advance(5);
    assert_eq!(job.fraction(), 0.25);
    drop(part);
    job.advance(1);
    assert_eq!(job.fraction(), 0.5);
}
