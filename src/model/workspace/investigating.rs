//! Starting the longer studies of the run, and taking in what they find: an exploration,
//! a bug report, its minimal run, and the determinism check.

use std::path::PathBuf;
use std::sync::Arc;

use super::Workspace;
use crate::analysis::explore::Heat;
use crate::analysis::verify_file::judge_as_recorded;
use crate::analysis::{self, Status, Verdict};
use crate::base::{Direction, Tick, TickRange};
use crate::condition::Expression;
use crate::model::comparison::Comparison;
use crate::model::document::EditKind;
use crate::model::exploring::{ExploreFrom, ExploreRun};
use crate::model::job::BackgroundJob;
use crate::model::playback::Playback;
use crate::model::playback::StopReason;
use crate::model::run_view::Indexer;
use crate::model::why::Why;
use crate::ops::ExploreRequest;
use crate::render;
use crate::session::{BranchId, Breakpoint, History, Report};
use crate::sim::Catalog;

/// The heat map's cells across what the game shows.
const HEAT_CELLS_ACROSS: f64 = 64.0;

impl Workspace {
    pub(super) fn is_investigating(&self) -> bool {
        self.exploration.as_ref().is_some_and(|run| run.job.is_some())
            || self.comparisons.iter().any(Comparison::is_busy)
            || self.outcomes.is_busy()
            || self.odds.is_busy()
            || self.why.as_ref().is_some_and(Why::is_busy)
            || self.reporting.is_busy()
            || self.random_statistics.is_busy()
            || self.determinism_check.is_some()
            || self.builds.is_busy()
    }

    /// A run that was being compared keeps its column.
    fn adopt_found_run(&mut self, history: History, from: Tick) {
        let variant = self.session().map(|session| session.head).filter(|_| !self.comparisons.is_empty());
        self.stop_here();
        self.transport.looped = None;
        self.edit(EditKind::Undoable("exploring".to_owned()), |session| session.fork("found", from, history));
        if let Some(id) = variant {
            self.compare_with_branch(id);
        }
    }

    /// What was explored or minimized becomes a branch.
    pub(super) fn collect_investigations(&mut self) {
        if let Some(run) = &mut self.exploration
            && let Some(history) = run.collect()
        {
            let from = run.from;
            let finishes_level = self.terms.goal.as_ref().is_some_and(|goal| goal.condition == run.goal);
            self.adopt_found_run(history, from);
            // On its last tick, the run is already in the next level.
            self.seek(self.span().to - u32::from(finishes_level));
        }
        if let Some((history, report)) = self.reporting.collect_minimized() {
            self.seek(Tick::ZERO);
            self.edit(EditKind::Undoable("minimizing".to_owned()), |session| {
                session.fork("minimal", Tick::ZERO, history);
                session.branch_mut().report = Some(report);
            });
        }
        self.reporting.collect_verdict();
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

    pub(in crate::model) fn explore(&mut self, request: ExploreRequest, from: ExploreFrom) {
        self.stop_here();
        let Some(timeline) = self.source().timeline() else { return };
        let entered = self.ticks_in_place(self.indexer(), self.playhead()).map(|ticks| ticks.from);
        let base = match (from, entered.filter(|tick| *tick > Tick::ZERO)) {
            // One tick later, because finishing the level before is what led into it.
            (ExploreFrom::Start, Some(entered)) => timeline.history.until(entered + 1),
            (ExploreFrom::Start, None) => {
                History::new(timeline.history.setup_at(self.playhead() + 1), timeline.shape_fingerprint())
            }
            (ExploreFrom::Playhead, _) => timeline.history.until(self.playhead()),
        };
        let place = self.frame().and_then(|frame| frame.scene.place.as_ref());
        let place = place.and_then(|place| Expression::parse(&place.path.to_string(), timeline.symbols()).ok());
        let seen = self.frame().and_then(|frame| frame.scene.camera.or_else(|| frame.scene.bounds()));
        let cell =
            seen.map(|area| area.size().x.max(area.size().y) / HEAT_CELLS_ACROSS).filter(|cell| cell.is_normal());
        let heat = self
            .queries
            .trajectory
            .as_deref()
            .map(|position| Arc::new(Heat::new(position.clone(), place, cell.unwrap_or(1.0))));
        self.exploration =
            Some(ExploreRun::start(timeline.with_history(Arc::new(base)), request, heat, &self.platform));
    }

    /// The ticks around this one that a run spends in the same level or room, if the game names its places.
    pub fn ticks_in_place(&self, indexer: &Indexer, tick: Tick) -> Option<TickRange> {
        let place = self.queries.place.as_ref()?;
        Some(indexer.lane(place)?.at(tick, indexer.covered(place)?)?.ticks)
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
        let featured = self.frame().and_then(|frame| frame.scene.featured(self.selection.as_ref()));
        let subject = featured.map(|entity| entity.path.clone());
        self.set_report(Some(Report { tick: self.now(), failure, subject, lead_in: Tick::ZERO, clip: None, ..draft }));
    }

    /// The ticks that the report's GIF will show.
    pub fn clip(&self) -> Option<TickRange> {
        render::bug_range(self.session()?)
    }

    pub fn is_looping_clip(&self) -> bool {
        self.report().is_some() && self.transport.looped.is_some() && self.transport.looped == self.clip()
    }

    pub(in crate::model) fn play_clip(&mut self) {
        let Some(clip) = self.clip() else { return };
        self.seek(clip.from);
        self.transport.looped = Some(clip);
        self.transport.begin(Playback::Playing(Direction::Forwards));
    }

    /// After a report, the tester goes on from where they stopped.
    pub(in crate::model) fn play_on(&mut self) {
        self.transport.looped = None;
        self.seek(self.span().to);
        self.take_over();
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
        self.reporting.linked = None;
        self.reporting.minimized = None;
        self.reporting.dismiss_verdict();
        let was_looped = self.is_looping_clip();
        self.annotate_branch(|branch| branch.report = report);
        if was_looped {
            self.transport.looped = self.clip();
        }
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

    /// Whether there is a failure or a crash for a shorter run to keep.
    pub fn can_minimize(&self) -> bool {
        self.crash.is_some() || self.report().is_some_and(|report| !report.failure.trim().is_empty())
    }

    pub(in crate::model) fn minimize(&mut self) {
        self.stop_here();
        self.reporting.minimize(&self.document, &self.platform);
    }

    pub(in crate::model) fn verify(&mut self) {
        let (recording, catalog) =
            (self.document.recording().clone(), Catalog::of(self.backend().into_iter().collect()));
        self.pause();
        self.verdict = None;
        self.determinism_check = Some(BackgroundJob::spawn("Checking", &self.platform, move |job| {
            judge_as_recorded(&recording, &catalog, job)
        }));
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
