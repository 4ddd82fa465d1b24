//! Starting threads, and waiting for them. Each has a name, and a stack on which any game that runs on a main thread
//! can run. Code that a page runs waits only by these functions.

use std::sync::mpsc::{Receiver, RecvTimeoutError};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Builder, Scope};
use std::time::Duration;

pub use std::thread::{JoinHandle, sleep};

const STACK_BYTES: usize = 16 << 20;
const OUT_OF_THREADS: &str = "the system allows no more threads";

fn builder(name: &str) -> Builder {
    tracing::debug!(name, "starting a thread");
    Builder::new().name(name.to_owned()).stack_size(STACK_BYTES)
}

pub fn spawn<T: Send + 'static>(name: &str, work: impl FnOnce() -> T + Send + 'static) -> JoinHandle<T> {
    builder(name).spawn(work).expect(OUT_OF_THREADS)
}

pub fn spawn_in<'scope>(scope: &'scope Scope<'scope, '_>, name: &str, work: impl FnOnce() + Send + 'scope) {
    builder(name).spawn_scoped(scope, work).expect(OUT_OF_THREADS);
}

/// A panic in game code is reported where it happens, and need not spread through the locks.
pub fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Lets go of `held`, which is `mutex`'s, until the signal or the timeout.
pub fn wait_for_signal<'a, T>(
    signal: &Condvar,
    _mutex: &'a Mutex<T>,
    held: MutexGuard<'a, T>,
    timeout: Duration,
) -> MutexGuard<'a, T> {
    signal.wait_timeout(held, timeout).unwrap_or_else(PoisonError::into_inner).0
}

/// `None` once the sender has gone.
pub fn receive<T>(receiver: &Receiver<T>) -> Option<T> {
    receiver.recv().ok()
}

pub fn receive_within<T>(receiver: &Receiver<T>, timeout: Duration) -> Result<T, RecvTimeoutError> {
    receiver.recv_timeout(timeout)
}

/// Waits for room, unless the receiver has gone.
#[cfg(feature = "window")]
pub fn send<T>(sender: &std::sync::mpsc::SyncSender<T>, message: T) {
    let _ = sender.send(message);
}

/// The system does this by itself.
#[inline]
pub fn let_others_run() {}

pub fn core_count() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

pub use core_count as games_at_once;

/// The results in the order of the items, from a thread for each core.
pub fn in_parallel<T: Sync, R: Send>(name: &str, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
    let queue = Mutex::new(items.iter().zip(&mut results));
    let next = || lock(&queue).next();
    thread::scope(|scope| {
        for _ in 0..core_count().min(items.len()) {
            spawn_in(scope, name, || {
                while let Some((item, result)) = next() {
                    *result = Some(work(item));
                }
            });
        }
    });
    results.into_iter().flatten().collect()
}
