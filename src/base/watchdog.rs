//! Noticing a call that never returns.
//!
//! A thread that calls game code has a [`Heartbeat`], which says what call it is in. The [`Watchdog`] of
//! its job looks at every heartbeat now and then, from another thread.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, Weak};
use std::time::Duration;

use super::{Instant, Tick, lock};

const IDLE: u64 = u64::MAX;
/// A longer gap between two looks means that the whole process was suspended.
const LONGEST_GAP: Duration = Duration::from_millis(500);

/// A call, as its caller numbers it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Call {
    pub tick: Tick,
    pub kind: u8,
}

impl Call {
    fn unpack(heartbeat: u64) -> Self {
        Self { tick: Tick(heartbeat as u32), kind: (heartbeat >> 32) as u8 }
    }
}

pub struct Heartbeat {
    /// From the top: 24 bits that count the calls, the kind, and the tick.
    current: Arc<AtomicU64>,
    calls: u64,
}

impl Heartbeat {
    #[inline]
    pub fn enter(&mut self, call: Call) {
        self.calls += 1;
        self.current.store(self.calls << 40 | u64::from(call.kind) << 32 | u64::from(call.tick.0), Ordering::Relaxed);
    }

    /// Says that the call is long but not stuck.
    #[cfg(feature = "cli")]
    pub fn renew(&mut self) {
        let current = self.current.load(Ordering::Relaxed);
        if current != IDLE {
            self.enter(Call::unpack(current));
        }
    }

    #[inline]
    pub fn leave(&self) {
        self.current.store(IDLE, Ordering::Relaxed);
    }
}

#[derive(Debug, Default)]
pub struct Watchdog(Mutex<Vec<Watched>>);

#[derive(Debug)]
struct Watched {
    heartbeat: Weak<AtomicU64>,
    last_seen: u64,
    last_poll: Instant,
    unchanged_for: Duration,
}

impl Watchdog {
    pub fn add(&self) -> Heartbeat {
        let current = Arc::new(AtomicU64::new(IDLE));
        let mut watched = lock(&self.0);
        watched.retain(|other| other.heartbeat.strong_count() > 0);
        watched.push(Watched {
            heartbeat: Arc::downgrade(&current),
            last_seen: IDLE,
            last_poll: Instant::now(),
            unchanged_for: Duration::ZERO,
        });
        Heartbeat { current, calls: 0 }
    }

    /// The earliest call that a thread has been in at every look for `timeout`.
    pub fn poll(&self, timeout: Duration) -> Option<Call> {
        lock(&self.0).iter_mut().filter_map(|watched| watched.poll(timeout)).min()
    }
}

impl Watched {
    fn poll(&mut self, timeout: Duration) -> Option<Call> {
        let current = self.heartbeat.upgrade()?.load(Ordering::Relaxed);
        let gap = self.last_poll.elapsed().min(LONGEST_GAP);
        self.unchanged_for = if current == self.last_seen { self.unchanged_for + gap } else { Duration::ZERO };
        self.last_seen = current;
        self.last_poll = Instant::now();
        (current != IDLE && self.unchanged_for >= timeout).then_some(Call::unpack(current))
    }
}
