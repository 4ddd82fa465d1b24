//! Another run on the same playhead as the head: its picture, its curves, and where it first differs.

use std::sync::Arc;

use super::job::BackgroundJob;
use super::outcomes::Outcomes;
use super::platform::Platform;
use super::queries::Queries;
use super::run_view::{Detail, FrameRequest, Motion, QueryKey, RunView};
use crate::analysis::{self, DiffOptions, RunDiff};
use crate::base::{Error, Tick};
use crate::game::scene::{Area, Freshness};
use crate::session::Lineage;
use crate::source::Recording;
use crate::timeline::Budget;

pub struct Comparison {
    pub name: String,
    pub(super) origin: ComparedRun,
    pub recording: Recording,
    pub view: RunView,
    pub outcomes: Outcomes,
    /// Below [`Workspace::MAX_COMPARISONS`](super::Workspace::MAX_COMPARISONS), and no other comparison's.
    pub color: usize,
    /// The last result, which stays on screen while the next is computed.
    pub diff: Option<Result<RunDiff, Error>>,
    pub diffing: Option<BackgroundJob<RunDiff>>,
    /// What the head was when `diffing` began.
    diffed: Option<(Tick, Option<Lineage>)>,
    /// The number of the head's frame that the latest request is to go with.
    requested_for: Option<u64>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ComparedRun {
    /// Of the open session.
    Branch,
    File,
    OldBuild,
}

impl Comparison {
    pub(super) fn new(
        name: String,
        origin: ComparedRun,
        recording: Recording,
        color: usize,
        budget: Budget,
        platform: &Arc<dyn Platform>,
    ) -> Self {
        let view = RunView::new(&recording.source, budget.for_comparison(), platform);
        Self {
            name,
            origin,
            recording,
            view,
            outcomes: Outcomes::default(),
            color,
            diff: None,
            diffing: None,
            diffed: None,
            requested_for: None,
        }
    }

    /// A trace that has begun again may be as long as it was.
    pub(super) fn forget_diff(&mut self) {
        self.diffed = None;
    }

    pub(super) fn is_busy(&self) -> bool {
        let is_indexing = self.view.indexer.progress(self.recording.source.span()).is_some();
        self.diffing.is_some() || self.outcomes.is_busy() || self.view.is_computing_frame() || is_indexing
    }

    /// Keeps its frame on the tick of the head's.
    pub(super) fn update_frame(&mut self, head: &RunView, detail: Detail, area: Option<Area>, queries: &Queries) {
        self.view.collect_frame();
        let Some(frame) = &head.frame else { return };
        let is_up_to_date = self.requested_for == Some(head.frames_received);
        let wants_exact_picture = is_up_to_date && detail == Detail::Full && self.view.has_stale_picture();
        if self.view.is_computing_frame() || (is_up_to_date && !wants_exact_picture) {
            return;
        }
        self.requested_for = Some(head.frames_received);
        let source = self.recording.source.clone();
        self.view.request_frame(FrameRequest {
            motion: Motion::Seek(source.span().clamp(frame.tick)),
            source,
            armed_breakpoints: Arc::default(),
            watches: Arc::default(),
            area,
            detail,
            freshness: if wants_exact_picture { Freshness::Exact } else { Freshness::MayBeStale },
            wants_visual_log: false,
            trajectory: queries.trajectory.clone(),
        });
    }

    pub(super) fn update_curves(&mut self, queries: &Queries) {
        // A crash ends its curves where it ends the run.
        if self.view.indexer.collect().stop.is_some() {
            self.view.indexer.give_up();
        }
        let curves: Vec<_> = queries
            .for_indexer
            .iter()
            .filter(|wanted| {
                matches!(wanted.query_key, QueryKey::Curve(_)) || Some(&wanted.query_key) == queries.place.as_ref()
            })
            .cloned()
            .collect();
        self.view.index(&curves, &self.recording.source, self.recording.source.span());
    }

    /// Live play changes the head on every tick and would never let a diff finish, so it begins only the first.
    pub(super) fn update_diff(&mut self, head: &Recording, is_recording: bool, platform: &Arc<dyn Platform>) {
        if let Some(diff) = BackgroundJob::finish(&mut self.diffing) {
            self.diff = Some(diff);
        }
        let last = head.source.span().to;
        let extent = (last, head.source.timeline().map(|timeline| timeline.history.lineage(last)));
        if self.diffed == Some(extent) || (is_recording && self.diffed.is_some()) {
            return;
        }
        self.diffed = Some(extent);
        let runs = [self.recording.clone(), head.clone()];
        let compare = if self.origin == ComparedRun::File { analysis::diff } else { analysis::diff_as_replayed };
        self.diffing = Some(BackgroundJob::spawn("Comparing", platform, move |job| {
            compare(runs.each_ref(), &DiffOptions::default(), job)
        }));
    }
}
