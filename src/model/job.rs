//! The one kind of background work: it has a name and progress, and is cancelled when it is dropped.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, TryRecvError};

use super::platform::Platform;
use crate::base::{Error, Job};
use crate::sim::{Phase, guard, supervise};

pub struct BackgroundJob<T> {
    /// As a progress bar says it, such as "Saving".
    pub name: &'static str,
    job: Job,
    result: Receiver<Result<T, Error>>,
}

impl<T: Send + 'static> BackgroundJob<T> {
    /// The model is woken when the work ends. A panic in it, or a hang in a `Runner`, becomes its error.
    pub fn spawn(
        name: &'static str,
        platform: &Arc<dyn Platform>,
        work: impl FnOnce(&Job) -> Result<T, Error> + Send + 'static,
    ) -> Self {
        let job = Job::default();
        let (sender, result) = mpsc::channel();
        let run = {
            let job = job.clone();
            let platform = Arc::clone(platform);
            move || {
                let guarded = |job: &Job| guard(Phase::Load, || work(job)).map_err(Error::new).flatten();
                let result = supervise(name, &job, guarded).map_err(Error::new).flatten();
                tracing::debug!(name, error = result.as_ref().err().map(tracing::field::display), "a job has ended");
                let _ = sender.send(result);
                platform.wake();
            }
        };
        platform.spawn(name, Box::new(run));
        Self { name, job, result }
    }

    /// Empties `slot` and returns the result, if its job has ended.
    pub fn finish(slot: &mut Option<Self>) -> Option<Result<T, Error>> {
        let result = match slot.as_ref()?.result.try_recv() {
            Err(TryRecvError::Empty) => return None,
            received => received.map_err(Error::new).flatten(),
        };
        *slot = None;
        Some(result)
    }

    pub fn fraction(&self) -> f32 {
        self.job.fraction()
    }

    pub fn status(&self) -> String {
        self.job.status()
    }

    /// Asks it to end early. Unlike dropping it, this keeps its result.
    pub fn cancel(&self) {
        self.job.cancel();
    }
}

impl<T> Drop for BackgroundJob<T> {
    fn drop(&mut self) {
        self.job.cancel();
    }
}
