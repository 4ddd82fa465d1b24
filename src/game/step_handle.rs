//! Reaching the context of a step from other threads.

use std::cell::Cell;
use std::sync::{Arc, Mutex};

use super::StepContext;
use super::random::Streams;
use crate::base::lock;

thread_local! {
    /// Stands in for the thread's own context.
    static ENTERED: Cell<Option<StepHandle>> = const { Cell::new(None) };
}

/// Lets a game's worker threads call [`rng`](crate::rng), [`event!`](crate::event) and
/// [`transition`](crate::transition).
///
/// Threads that run at the same time must draw from different streams, or else their order decides the values.
///
/// ```
/// # fn step(flocks: &mut [(&'static str, f64)]) {
/// tickscope::StepHandle::share(|step| {
///     std::thread::scope(|scope| {
///         for (stream, heading) in flocks {
///             scope.spawn(|| step.enter(|| *heading += tickscope::rng(stream).float()));
///         }
///     });
/// });
/// # }
/// ```
#[derive(Clone)]
pub struct StepHandle(Arc<Mutex<Option<Box<StepContext>>>>);

impl StepHandle {
    /// Runs `work` with a handle on the step that this thread is in. Afterwards the handle reaches nothing.
    pub fn share<R>(work: impl FnOnce(&Self) -> R) -> R {
        struct Loan(StepHandle);

        impl Drop for Loan {
            fn drop(&mut self) {
                let mut context = lock(&self.0.0).take();
                context.iter_mut().for_each(|context| context.sort());
                StepContext::swap_current(context);
            }
        }

        match StepContext::swap_current(None) {
            Some(context) => {
                let loan = Loan(Self::new(Some(context)));
                loan.0.enter(|| work(&loan.0))
            }
            None => {
                let outer = ENTERED.take();
                ENTERED.set(outer.clone());
                work(&outer.unwrap_or_else(|| Self::new(None)))
            }
        }
    }

    /// For an engine that plays a game outside the debugger: the random streams of a run with this seed, at tick 0.
    pub fn with_seed(seed: u64) -> Self {
        Self::new(Some(StepContext::new(Streams::new(seed))))
    }

    /// For the Bevy plugin alone: moves [`tick`](crate::tick) on by one.
    #[doc(hidden)]
    pub fn advance_tick(&self) {
        if let Some(context) = lock(&self.0).as_mut() {
            context.streams.advance_tick();
        }
    }

    /// Runs `work` on this thread as a part of the step.
    pub fn enter<R>(&self, work: impl FnOnce() -> R) -> R {
        let _outer = Restore(ENTERED.replace(Some(self.clone())));
        work()
    }

    fn new(context: Option<Box<StepContext>>) -> Self {
        Self(Arc::new(Mutex::new(context)))
    }

    #[cold]
    pub(super) fn with_entered<R>(work: impl FnOnce(&mut StepContext) -> R) -> Option<R> {
        // Taken out, so that a `Serialize` that reports something finds no context, instead of a deadlock.
        let entered = Restore(ENTERED.take());
        lock(&entered.0.as_ref()?.0).as_deref_mut().map(work)
    }
}

/// Puts a handle back, even on a panic.
struct Restore(Option<StepHandle>);

impl Drop for Restore {
    fn drop(&mut self) {
        ENTERED.set(self.0.take());
    }
}
