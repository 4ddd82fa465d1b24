//! Making background work wait for something more urgent, without losing its place.

use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

use super::{lock, threads};

/// How soon work that waits at a closed gate finds that it has been cancelled.
const CANCEL_INTERVAL: Duration = Duration::from_millis(100);

/// Open unless somebody holds it closed. Its clones are the same gate.
#[derive(Clone, Debug, Default)]
pub struct Gate(Arc<(Mutex<Counts>, Condvar)>);

#[derive(Debug, Default)]
struct Counts {
    holds: usize,
    waiting: usize,
}

/// Keeps a gate closed until it is dropped.
#[cfg(feature = "window")]
pub struct Hold(Gate);

impl Gate {
    #[cfg(feature = "window")]
    pub fn close(&self) -> Hold {
        lock(&self.0.0).holds += 1;
        Hold(self.clone())
    }

    pub fn wait(&self, is_cancelled: impl Fn() -> bool) {
        let (mutex, opened) = &*self.0;
        let mut counts = lock(mutex);
        counts.waiting += 1;
        while counts.holds > 0 && !is_cancelled() {
            counts = threads::wait_for_signal(opened, mutex, counts, CANCEL_INTERVAL);
        }
        counts.waiting -= 1;
    }

    #[cfg(test)]
    pub fn is_holding_anyone_up(&self) -> bool {
        let counts = lock(&self.0.0);
        counts.holds > 0 && counts.waiting > 0
    }
}

#[cfg(feature = "window")]
impl Drop for Hold {
    fn drop(&mut self) {
        let (counts, opened) = &*self.0.0;
        lock(counts).holds -= 1;
        opened.notify_all();
    }
}
