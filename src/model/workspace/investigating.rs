//! Starting the longer studies of the run, and taking in what they find: a comparison, an exploration,
//! a bug report, its minimal run, and the determinism check.

use std::path::PathBuf;
use std::sync::Arc;

use super::Workspace;
use crate::analysis::explore::Heat;
use crate::analysis::{self, Status, Verdict};
use crate::base::{Error, Tick};
use crate::model::comparison::{ComparedRun, Comparison};
use crate::model::document::EditKind;
use crate::model::exploring::{ExploreFrom, ExploreRun};
use crate::model::job::BackgroundJob;
use crate::model::playback::StopReason;
use crate::ops::ExploreRequest;
use crate::session::{BranchId, Breakpoint, History, Report, Session};
use crate::sim::HANG_TIMEOUT;
use crate::source::Recording;

/// The heat map's cells across what the game shows.
const HEAT_CELLS_ACROSS: f64 = 64.0;

impl Workspace {
    pub(super) fn is_investigating(&self) -> bool {
        self.exploration.as_ref().is_some_and(|run| run.job.is_some())
            || self.comparison.as_ref().is_some_and(Comparison::is_busy)
            || self.reporting.is_busy()
            || self.random_statistics.is_busy()
            || self.determinism_check.is_some()
            || self.builds.is_busy()
    }

    /// What was explored or minimized becomes a branch.
    pub(super) fn collect_investigations(&mut self) {
        if let Some(run) = &mut self.exploration
            && let Some(history) = run.collect()
        {
            let from = run.from;
            self.stop_here();
            self.edit(EditKind::Undoable("exploring".to_owned()), |session| session.fork("found", from, history));
            self.seek(self.span().to);
        }
        if let Some((history, report)) = self.reporting.collect_minimized() {
            self.seek(Tick::ZERO);
            self.edit(EditKind::Undoable("minimizing".to_owned()), |session| {
                session.fork("minimal", Tick::ZERO, history);
                session.branch_mut().report = Some(report);
            });
        }
        if let Some(version) = self.reporting.collect_filed() {
            self.document.note_reported(version);
        }
        if let Some(timeline) = self.document.source().timeline() {
            self.reporting.update_evidence(timeline, &self.platform);
        }
        if let Some(result) = BackgroundJob::finish(&mut self.determinism_check) {
            self.verdict = Some(result.unwrap_or_else(|error| Verdict::new(Status::Error, error)));
        }
    }

    pub(in crate::model) fn index_first_until(&mut self, tick: Option<Tick>) {
        self.view.indexer.last_tick_shown = tick;
    }

    pub fn comparison_branch(&self) -> Option<BranchId> {
        let comparison = self.comparison.as_ref().filter(|comparison| comparison.origin == ComparedRun::Branch)?;
        self.session()?.branch_named(&comparison.name)
    }

    pub(in crate::model) fn compare_with_branch(&mut self, id: BranchId) {
        let Some(session) = self.session().filter(|session| id.0 < session.branches.len()) else { return };
        let name = session.branches[id.0].name.clone();
        let mut recording =
            Recording { session: Some(Session { head: id, ..session.clone() }), ..self.document.recording().clone() };
        self.read_error = recording.follow_head().err();
        self.compare(name, ComparedRun::Branch, recording);
    }

    pub(in crate::model) fn compare_with_file(&mut self, name: String, recording: Recording) {
        self.compare(name, ComparedRun::File, recording);
    }

    pub(super) fn compare(&mut self, name: String, origin: ComparedRun, recording: Recording) {
        self.comparison = Some(Comparison::new(name, origin, recording, self.budget, &self.platform));
        self.view.invalidate_frame();
    }

    pub(super) fn update_comparison(&mut self) {
        self.follow_compared_branch();
        let detail = self.detail();
        let is_recording = self.is_live() && !self.playback().is_paused();
        let Some(comparison) = &mut self.comparison else { return };
        if let Some(hang) = comparison.view.find_hang(HANG_TIMEOUT) {
            self.read_error =
                Some(Error::new(format!("the comparison with {} has ended, because {hang}", comparison.name)));
            self.comparison = None;
            return;
        }
        comparison.update_frame(&self.view, detail, self.visible_area, &self.queries);
        comparison.update_curves(&self.queries);
        comparison.update_diff(self.document.recording(), is_recording, &self.platform);
    }

    /// The branch may have changed, gone, or become the head, by an undo or a deletion.
    fn follow_compared_branch(&mut self) {
        let (Some(comparison @ Comparison { origin: ComparedRun::Branch, .. }), Some(session)) =
            (&self.comparison, self.session())
        else {
            return;
        };
        let shown = comparison.recording.session.as_ref().map(Session::history);
        match self.comparison_branch().filter(|id| *id != session.head) {
            Some(id) if shown.is_some_and(|shown| Arc::ptr_eq(shown, &session.branches[id.0].history)) => {}
            Some(id) => self.compare_with_branch(id),
            None => self.comparison = None,
        }
    }

    pub(in crate::model) fn explore(&mut self, request: ExploreRequest, from: ExploreFrom) {
        self.stop_here();
        let Some(timeline) = self.source().timeline() else { return };
        let base = match from {
            ExploreFrom::Start => {
                History::new(timeline.history.setup_at(self.playhead() + 1), timeline.shape_fingerprint())
            }
            ExploreFrom::Playhead => timeline.history.until(self.playhead()),
        };
        let seen = self.frame().and_then(|frame| frame.scene.camera.or_else(|| frame.scene.bounds()));
        let cell =
            seen.map(|area| area.size().x.max(area.size().y) / HEAT_CELLS_ACROSS).filter(|cell| cell.is_normal());
        let heat = self
            .queries
            .trajectory
            .as_deref()
            .map(|position| Arc::new(Heat::new(position.clone(), cell.unwrap_or(1.0))));
        self.exploration =
            Some(ExploreRun::start(timeline.with_history(Arc::new(base)), request, heat, &self.platform));
    }

    pub(in crate::model) fn stop_exploring(&self) {
        if let Some(ExploreRun { job: Some(job), .. }) = &self.exploration {
            job.cancel();
        }
    }

    /// Marks this tick as the bug. A report that has been filed is done with, and another begins.
    pub(in crate::model) fn begin_report(&mut self, failure: Option<String>) {
        let is_filed = matches!(self.reporting.filed, Some(Ok(_)));
        let draft = if is_filed { Report::default() } else { self.report().cloned().unwrap_or_default() };
        let failure = failure.or_else(|| self.condition_stopped_on()).unwrap_or(draft.failure);
        self.pause();
        self.set_report(Some(Report { tick: self.now(), failure, ..draft }));
    }

    pub(super) fn condition_stopped_on(&self) -> Option<String> {
        let Some(StopReason::Hit(_)) = self.transport.stop_reason else { return None };
        let (tick, breakpoint) = *self.fired_breakpoints(self.playhead()).first()?;
        (tick == self.playhead()).then(|| breakpoint.condition.clone())
    }

    pub(in crate::model) fn set_report(&mut self, mut report: Option<Report>) {
        if let Some(new) = &mut report {
            let old = self.report().cloned().unwrap_or_default();
            new.is_unconfirmed = old.is_unconfirmed || new.given != old.given || new.failure != old.failure;
        }
        self.reporting.filed = None;
        self.reporting.minimized = None;
        self.annotate_branch(|branch| branch.report = report);
    }

    pub(in crate::model) fn go_to_report(&mut self, branch: BranchId) {
        self.switch_branch(branch);
        self.seek(self.report().map_or(self.playhead(), |report| report.tick));
    }

    /// The breakpoints that have fired by `tick`, the latest first.
    pub fn fired_breakpoints(&self, tick: Tick) -> Vec<(Tick, &Breakpoint)> {
        let last_hit = |key| {
            let hits = self.indexer().hits(key)?;
            Some(hits.ranges[..hits.begun_by(tick)].last()?.from)
        };
        let checked = self.annotations().breakpoints.iter().zip(&self.queries.breakpoints);
        let mut fired: Vec<_> =
            checked.filter_map(|(breakpoint, key)| Some((last_hit(key.as_ref().ok()?)?, breakpoint))).collect();
        fired.sort_by_key(|(tick, _)| std::cmp::Reverse(*tick));
        fired
    }

    pub(in crate::model) fn file_report(&mut self, folder: PathBuf) {
        self.reporting.file(&self.document, folder, &self.platform);
    }

    pub(in crate::model) fn minimize(&mut self) {
        self.stop_here();
        self.reporting.minimize(&self.document, &self.platform);
    }

    pub(in crate::model) fn check_determinism(&mut self) {
        let Some(timeline) = self.source().timeline().cloned() else { return };
        let program = self.platform.own_program();
        self.pause();
        self.verdict = None;
        self.determinism_check = Some(BackgroundJob::spawn("Checking", &self.platform, move |job| {
            Ok(analysis::verify_deeply(&timeline, program.as_deref(), job))
        }));
    }
}
