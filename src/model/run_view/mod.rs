//! All that is computed for looking at one run. The head has a [`RunView`], and so has a comparison.
//!
//! Its [`FrameWorker`] runs the game for the tick on screen, on one thread. Its [`Indexer`] answers queries
//! about the whole run, on all cores. The jobs of both are under one watchdog, and the indexer waits while the
//! frame worker has a request.

mod frame;
mod frame_capture;
mod frame_worker;
mod indexer;
mod pass;
mod query;
#[cfg(test)]
mod tests;

pub use frame::{Detail, Frame, FrameRequest, FrameResult, Motion, TickValues};
pub use indexer::Indexer;
pub use query::{Priority, QueryKey, WantedQuery};

use std::sync::Arc;
use std::time::Duration;

use super::platform::Platform;
use crate::base::{Job, Tick, TickRange};
use crate::game::scene::Freshness;
use crate::sim::{self, Crash, Phase};
use crate::source::Source;
use crate::timeline::Budget;
use frame_worker::FrameWorker;
use pass::PassContext;

pub struct RunView {
    pub indexer: Indexer,
    /// The tick on screen, which trails the playhead while that is being computed.
    pub frame: Option<Frame>,
    /// The one before it, to move smoothly from.
    pub earlier_frame: Option<Frame>,
    /// Tells one frame from the next.
    pub frames_received: u64,
    /// The tick that `frame` was requested for, unless the run has changed before it since.
    pub shown_for: Option<Tick>,
    /// The detail of the latest request; `None` once that is out of date.
    requested: Option<Detail>,
    /// If not, asking again would bring no better picture.
    has_allowed_stale: bool,
    worker: FrameWorker,
    job: Job,
    /// The game's `draw` never returned on these ticks.
    hung_draws: Vec<Tick>,
    platform: Arc<dyn Platform>,
}

impl RunView {
    pub fn new(source: &Source, budget: Budget, platform: &Arc<dyn Platform>) -> Self {
        Self {
            indexer: Indexer::new(budget),
            frame: None,
            earlier_frame: None,
            frames_received: 0,
            shown_for: None,
            requested: None,
            has_allowed_stale: false,
            worker: FrameWorker::start(source, Vec::new(), platform),
            job: Job::default(),
            hung_draws: Vec::new(),
            platform: Arc::clone(platform),
        }
    }

    pub fn is_computing_frame(&self) -> bool {
        self.worker.is_busy()
    }

    /// Whether the latest request is out of date, or was for less detail.
    pub fn needs_frame(&self, detail: Detail) -> bool {
        self.requested < Some(detail)
    }

    pub fn has_stale_picture(&self) -> bool {
        self.has_allowed_stale && self.frame.as_ref().is_some_and(|frame| frame.scene.stale_from().is_some())
    }

    pub fn invalidate_frame(&mut self) {
        self.requested = None;
    }

    /// The user has gone elsewhere. The frame under way is still shown, but does not move the playhead.
    pub fn mark_request_stale(&mut self) {
        self.worker.mark_stale();
        self.invalidate_frame();
    }

    /// Most requests take far less than a frame, so it waits a moment for the result.
    pub fn request_frame(&mut self, request: FrameRequest) -> Option<FrameResult> {
        self.requested = Some(request.detail);
        self.has_allowed_stale = request.freshness == Freshness::MayBeStale;
        self.worker.send(request, self.job.sibling());
        let result = self.worker.collect_soon()?;
        Some(self.keep_frame(result))
    }

    pub fn collect_frame(&mut self) -> Option<FrameResult> {
        let result = self.worker.collect()?;
        Some(self.keep_frame(result))
    }

    fn keep_frame(&mut self, mut result: FrameResult) -> FrameResult {
        if let Some(frame) = result.frame.take() {
            let tick = frame.tick;
            self.shown_for = Some(result.reached);
            self.frames_received += 1;
            if let Some(earlier) = self.frame.replace(frame).filter(|earlier| earlier.tick != tick) {
                self.earlier_frame = Some(earlier);
            }
        }
        result
    }

    /// Keeps the results of these queries alone, and works on them.
    pub fn index(&mut self, queries: &[WantedQuery], source: &Source, span: TickRange) {
        let context = PassContext { source, job: &self.job, frame_gate: &self.worker.gate, platform: &self.platform };
        self.indexer.ask(queries, span, &context);
    }

    /// Poll this regularly: a hang is a call that is still running at every poll.
    pub fn find_hang(&self, timeout: Duration) -> Option<Crash> {
        sim::find_hang(&self.job, timeout)
    }

    /// The threads that are in the game cannot be stopped, so they are left behind and replaced.
    pub fn abandon(&mut self, hang: &Crash, source: &Source) {
        if hang.fault.phase == Phase::Draw {
            self.hung_draws.push(hang.tick);
        }
        std::mem::take(&mut self.job).abandon();
        self.worker = FrameWorker::start(source, self.hung_draws.clone(), &self.platform);
        self.indexer.truncate(hang.tick.0.checked_sub(1).map(Tick));
        self.invalidate_frame();
    }
}
