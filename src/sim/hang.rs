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
pub const HANG_TIMEOUT: Duration = Duration::from_secs(10);
pub const WATCH_INTERVAL: Duration = Duration::from_millis(250);

/// A call of the job's that has not returned for `timeout`. Poll this regularly.
pub fn find_hang(job: &Job, timeout: Duration) -> Option<Crash> {
    let call = job.watchdog().poll(timeout)?;
    Some(Crash { tick: call.tick, fault: Fault::hang(Phase::ALL[usize::from(call.kind)]) })
}

pub fn supervise<T: Send + 'static>(
    name: &str,
    job: &Job,
    work: impl FnOnce(&Job) -> T + Send + 'static,
) -> Result<T, Crash> {
    let job = job.with_own_watchdog();
    let (running, ended) = mpsc::channel::<()>();
    let worker = threads::spawn(name, {
        let job = job.clone();
        move || {
            let _running = running;
            work(&job)
        }
    });
    while threads::receive_within(&ended, WATCH_INTERVAL) == Err(RecvTimeoutError::Timeout) {
        if let Some(hang) = find_hang(&job, HANG_TIMEOUT) {
            tracing::warn!(name, %hang, "leaving a thread behind");
            job.abandon();
            return Err(hang);
        }
    }
    Ok(worker.join().unwrap_or_else(|payload| panic::resume_unwind(payload)))
}
