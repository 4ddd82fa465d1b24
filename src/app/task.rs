use std::sync::mpsc::{self, Receiver, TryRecvError};
use std::thread;

use eframe::egui::Context;

use crate::base::{Error, Job};
use crate::sim::{Phase, guard};

/// Work on a thread of its own. It wakes the window when it ends, and is cancelled when dropped.
pub struct Task<T> {
    pub job: Job,
    result: Receiver<Result<T, Error>>,
}

impl<T: Send + 'static> Task<T> {
    pub fn spawn(ctx: &Context, work: impl FnOnce(&Job) -> Result<T, Error> + Send + 'static) -> Self {
        let (job, ctx, (sender, result)) = (Job::default(), ctx.clone(), mpsc::channel());
        let own_job = job.clone();
        thread::spawn(move || {
            let _ = sender.send(guard(Phase::Load, || work(&own_job)).map_err(Error::new).flatten());
            ctx.request_repaint();
        });
        Self { job, result }
    }

    /// Empties `slot` and returns the result, if its task has ended.
    pub fn finish(slot: &mut Option<Self>) -> Option<Result<T, Error>> {
        let result = match slot.as_ref()?.result.try_recv() {
            Err(TryRecvError::Empty) => return None,
            received => received.map_err(Error::new).flatten(),
        };
        *slot = None;
        Some(result)
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.job.cancel();
    }
}
