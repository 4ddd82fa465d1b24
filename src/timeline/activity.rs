//! Which tick each thread is inside, so that a `step` that never returns can be named.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::{Duration, Instant};

use crate::base::{Tick, lock};

const IDLE: u32 = u32::MAX;

#[derive(Default)]
pub struct Activity(Mutex<Vec<Watched>>);

struct Watched {
    pulse: Weak<AtomicU32>,
    last_seen: (u32, Instant),
}

pub(super) struct Pulse(Arc<AtomicU32>);

impl Pulse {
    #[inline]
    pub fn during<R>(&self, tick: Tick, work: impl FnOnce() -> R) -> R {
        self.0.store(tick.0, Ordering::Relaxed);
        let result = work();
        self.0.store(IDLE, Ordering::Relaxed);
        result
    }
}

impl Activity {
    pub(super) fn join(&self) -> Pulse {
        let pulse = Arc::new(AtomicU32::new(IDLE));
        let mut watched = lock(&self.0);
        watched.retain(|other| other.pulse.strong_count() > 0);
        watched.push(Watched { pulse: Arc::downgrade(&pulse), last_seen: (IDLE, Instant::now()) });
        Pulse(pulse)
    }

    /// The earliest tick that some thread has been inside at every call for `patience`.
    pub fn stuck(&self, patience: Duration) -> Option<Tick> {
        let is_stuck = |watched: &mut Watched| {
            let tick = watched.pulse.upgrade()?.load(Ordering::Relaxed);
            if tick != watched.last_seen.0 {
                watched.last_seen = (tick, Instant::now());
            }
            (tick != IDLE && watched.last_seen.1.elapsed() >= patience).then_some(Tick(tick))
        };
        lock(&self.0).iter_mut().filter_map(is_stuck).min()
    }

    /// Stops watching the threads that are running now.
    pub fn abandon(&self) {
        lock(&self.0).clear();
    }
}
