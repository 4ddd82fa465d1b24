//! The handle of the thread that runs the game for the tick on screen. It takes one request at a time.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use super::frame::{FrameRequest, FrameResult};
use super::frame_capture::FrameCapture;
use crate::base::{Gate, Hold, Instant, Job, Tick, threads};
use crate::model::platform::Platform;
use crate::source::Source;

/// The longest that the UI thread waits for a result: a fifth of a frame.
const BRIEF_WAIT: Duration = Duration::from_millis(3);
/// An unwanted request younger than this is left to finish, so that scrubbing shows pictures.
const WORTH_CANCELLING: Duration = Duration::from_millis(80);

pub struct FrameWorker {
    /// Closed from the sending of a request until it has been carried out.
    pub gate: Gate,
    requests: Sender<(FrameRequest, Job, Hold)>,
    results: Receiver<FrameResult>,
    pending: Option<PendingRequest>,
}

struct PendingRequest {
    job: Job,
    since: Instant,
    is_wanted: bool,
}

impl FrameWorker {
    pub fn start(source: &Source, hung_draws: Vec<Tick>, platform: &Arc<dyn Platform>) -> Self {
        let (requests, inbox) = mpsc::channel::<(FrameRequest, Job, Hold)>();
        let (outbox, results) = mpsc::channel();
        let source = source.clone();
        let waker = Arc::clone(platform);
        let serve = move || {
            let mut capture = FrameCapture::new(&source, hung_draws);
            while let Some((request, job, _hold)) = threads::receive(&inbox) {
                let _ = outbox.send(capture.carry_out(&request, &job));
                waker.wake();
            }
        };
        platform.spawn("frame worker", Box::new(serve));
        Self { gate: Gate::default(), requests, results, pending: None }
    }

    pub fn is_busy(&self) -> bool {
        self.pending.is_some()
    }

    pub fn send(&mut self, request: FrameRequest, job: Job) {
        tracing::trace!(motion = ?request.motion, "requesting a frame");
        self.pending = Some(PendingRequest { job: job.clone(), since: Instant::now(), is_wanted: true });
        let _ = self.requests.send((request, job, self.gate.close()));
    }

    pub fn mark_stale(&mut self) {
        if let Some(pending) = &mut self.pending {
            pending.is_wanted = false;
        }
    }

    pub fn collect(&mut self) -> Option<FrameResult> {
        let pending = self.pending.as_ref()?;
        if !pending.is_wanted && pending.since.elapsed() > WORTH_CANCELLING {
            pending.job.cancel();
        }
        self.receive(Duration::ZERO)
    }

    pub fn collect_soon(&mut self) -> Option<FrameResult> {
        self.receive(BRIEF_WAIT)
    }

    fn receive(&mut self, patience: Duration) -> Option<FrameResult> {
        let result = threads::receive_within(&self.results, patience).ok()?;
        Some(FrameResult { is_wanted: self.pending.take()?.is_wanted, ..result })
    }
}

impl Drop for FrameWorker {
    fn drop(&mut self) {
        if let Some(pending) = &self.pending {
            pending.job.cancel();
        }
    }
}
