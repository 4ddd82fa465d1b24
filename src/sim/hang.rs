//! Game code that never returns.
//!
//! A thread cannot be killed, so work that must outlive a hang runs on a thread of its own, and
//! [`supervise`] leaves that thread behind.

use std::panic;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use super::{Crash, Fault, Phase};
use crate::base::{Job, threads};

/// A call that takes this long is taken never to return.
pub const HANG_PATIENCE: Duration = Duration::from_secs(10);
pub const WATCH_INTERVAL: Duration = Duration::from_millis(250);

/// A call of the job's that has not returned for `patience`. It must be asked again and again.
pub fn find_hang(job: &Job, patience: Duration) -> Option<Crash> {
    let call = job.watchdog().look(patience)?;
    Some(Crash { tick: call.tick, fault: Fault::hang(Phase::ALL[usize::from(call.kind)]) })
}

pub fn supervise<T: Send + 'static>(
    name: &str,
    job: &Job,
    work: impl FnOnce(&Job) -> T + Send + 'static,
) -> Result<T, Crash> {
    let job = job.watched_apart();
    let (running, ended) = mpsc::channel::<()>();
    let worker = threads::spawn(name, {
        let job = job.clone();
        move || {
            let _running = running;
            work(&job)
        }
    });
    while ended.recv_timeout(WATCH_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        if let Some(hang) = find_hang(&job, HANG_PATIENCE) {
            tracing::warn!(name, %hang, "leaving a thread behind");
            job.abandon();
            return Err(hang);
        }
    }
    Ok(worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
}
