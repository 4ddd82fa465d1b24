//! Starting threads. Each has a name, and a stack on which any game that runs on a main thread can run.

use std::thread::{self, Builder, JoinHandle, Scope};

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

pub fn core_count() -> usize {
    thread::available_parallelism().map_or(1, usize::from)
}

/// The results in the order of the items, from a thread for each core.
pub fn in_parallel<T: Sync, R: Send>(name: &str, items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
    let queue = std::sync::Mutex::new(items.iter().zip(&mut results));
    let next = || super::lock(&queue).next();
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
