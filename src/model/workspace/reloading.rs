//! Going over to a new build of the game.
//!
//! The session stays, and only its timeline is replaced. The playhead's tick is reached first. Then the old build
//! becomes the comparison, and the bug that the user was looking at is judged.

use std::sync::Arc;

use super::Workspace;
use crate::analysis::Status;
use crate::analysis::builds::{self, Bug};
use crate::base::{Error, Tick};
use crate::model::builds::{Baseline, Builds, ResumeFrom, ResumedRuns};
use crate::model::comparison::ComparedRun;
use crate::model::document::EditKind;
use crate::model::job::BackgroundJob;
use crate::model::playback::Playback;
use crate::model::run_view::RunView;
use crate::session::{History, Report, Session};
use crate::sim::Catalog;
use crate::source::{Recording, Source};
use crate::timeline::Timeline;

/// How long before the bug a resumed run begins.
const LEAD_IN_SECONDS: f64 = 2.0;

impl Workspace {
    pub(in crate::model) fn use_build(&mut self, catalog: &Catalog) {
        let Some(session) = self.session().cloned() else { return };
        let catalog = catalog.clone();
        let budget = self.budget;
        self.builds.loading = Some(BackgroundJob::spawn("Reloading", &self.platform, move |_| {
            Recording::of_session(session, &catalog, budget)?.replay(&catalog).cloned()
        }));
    }

    /// Whether it has just gone over to a new build. After an error the old one stays.
    pub(in crate::model) fn collect_new_build(&mut self) -> Result<bool, Error> {
        let Some(loaded) = BackgroundJob::finish(&mut self.builds.loading) else { return Ok(false) };
        self.switch_to_build(loaded).map(|()| true).map_err(|error| error.during("the new build is not used"))
    }

    fn switch_to_build(&mut self, loaded: Result<Timeline, Error>) -> Result<(), Error> {
        if self.is_on_a_relay() {
            return Err(
                Error::new("everyone on a relay must play the same one").help("Leave, and choose Debug > Rebuild.")
            );
        }
        let old = self.document.recording().clone();
        let baseline = self.next_baseline();
        let was_cut_short = self.crash.is_some() && self.playhead() == self.span().to;
        let tick = if was_cut_short { self.builds.wanted_tick.max(self.playhead()) } else { self.playhead() };
        self.document.use_build(loaded?)?;
        tracing::info!(%tick, "going over to a new build");
        self.builds = Builds { arriving: Some(old), baseline, wanted_tick: tick, ..Builds::default() };
        self.forget_old_build();
        let was_playing = matches!(self.playback(), Playback::Playing(_) | Playback::Following);
        if was_playing {
            self.move_playhead(tick)
        } else {
            self.seek(tick)
        }
        Ok(())
    }

    /// The old picture stays on screen, dimmed, until the new one is there.
    fn forget_old_build(&mut self) {
        let frame = self.view.frame.take();
        let truncation_count = self.indexer().truncation_count;
        self.view = RunView::new(self.document.source(), self.budget, &self.platform);
        self.view.frame = frame;
        self.view.indexer.truncation_count = truncation_count + 1;
        self.comparisons.clear();
        self.outcomes = Default::default();
        self.odds = Default::default();
        self.crash = None;
        self.read_error = None;
        self.verdict = None;
        self.determinism_check = None;
        self.exploration = None;
        self.reporting = Default::default();
        self.random_statistics = Default::default();
        self.has_handled_bad_restore = false;
        self.check_queries();
        if let Some(backend) = self.backend() {
            self.reloader.use_backend(backend, &self.platform);
        }
    }

    /// The bug on screen or else, if the user has not moved on, the one of the last reload.
    fn next_baseline(&mut self) -> Option<Baseline> {
        let timeline = self.source().timeline()?.clone();
        let is_gone = self.builds.verdict().is_some_and(|verdict| verdict.status != Status::Reproduces);
        let has_stayed =
            self.playhead() == self.span().clamp(self.builds.wanted_tick) && self.condition_stopped_on().is_none();
        let is_same_run =
            |last: &Baseline| last.timeline.history.shared_until(&timeline.history) >= Some(self.playhead());
        let last = self.builds.baseline.as_ref().filter(|last| has_stayed && last.bug.is_some() && is_same_run(last));
        Some(match last {
            Some(last) if is_gone || self.builds.is_busy() => {
                Baseline { timeline: last.timeline.clone(), bug: last.bug.clone() }
            }
            Some(last) => Baseline { timeline, bug: last.bug.clone() },
            None => Baseline { timeline, bug: self.bug_in_hand() },
        })
    }

    fn bug_in_hand(&self) -> Option<Bug> {
        let reported = self.report().filter(|report| !report.failure.trim().is_empty()).cloned();
        let stopped_on =
            || Some(Report { tick: self.playhead(), failure: self.condition_stopped_on()?, ..Report::default() });
        reported.or_else(stopped_on).map(Bug::Condition).or_else(|| self.crash.clone().map(Bug::Crash))
    }

    pub(super) fn update_builds(&mut self) {
        let has_arrived = self.view.shown_for.is_some() || !self.is_moving();
        if let Some(old) = self.builds.arriving.take_if(|_| has_arrived) {
            if old.source.timeline().is_some() {
                self.compare("old build".to_owned(), ComparedRun::OldBuild, old);
            }
            self.judge_build();
        }
        match BackgroundJob::finish(&mut self.builds.judging) {
            Some(Ok(verdict)) => self.builds.verdict = Some(verdict),
            Some(Err(error)) => self.builds.note = Some(format!("The bug cannot be judged in this build: {error}")),
            None => {}
        }
        match BackgroundJob::finish(&mut self.builds.resuming) {
            Some(Ok(resumed)) => self.adopt_resumed(resumed),
            Some(Err(error)) => self.builds.note = Some(format!("This build cannot start from that state: {error}")),
            None => {}
        }
        // It says nothing of other inputs or another tuning.
        let head = self.document.source().timeline().map(|timeline| &timeline.history);
        self.builds
            .verdict
            .take_if(|(_, judged)| head.is_none_or(|head| head.shared_until(judged) != Some(judged.last_tick())));
    }

    fn judge_build(&mut self) {
        let (Some(Baseline { timeline: old, bug: Some(bug) }), Some(new)) =
            (&self.builds.baseline, self.source().timeline())
        else {
            return;
        };
        let bug = bug.clone();
        let [old, new] = [old, new].map(Timeline::clone);
        self.builds.judging = Some(BackgroundJob::spawn("Judging", &self.platform, move |job| {
            Ok((bug.judge(&old, &new, job)?, new.history))
        }));
    }

    /// The tick that a run resumed in this way would begin at.
    pub fn resume_tick(&self, from: ResumeFrom) -> Option<Tick> {
        let timeline = self.source().timeline().filter(|timeline| timeline.backend().info().restores)?;
        let baseline = self.builds.baseline.as_ref();
        let lead = (LEAD_IN_SECONDS * self.pace().playback_ticks_per_second()) as u32;
        let bug = baseline
            .and_then(|baseline| baseline.bug.as_ref())
            .map(Bug::tick)
            .or(self.report().map(|report| report.tick));
        let latest = bug.map_or(self.playhead(), |bug| bug - lead);
        let tick = match from {
            ResumeFrom::OldBuild => {
                (baseline?.timeline.history.shared_until(&timeline.history) >= Some(latest)).then_some(latest)
            }
            ResumeFrom::Snapshot => {
                timeline.history.keyframes.iter().map(|keyframe| keyframe.tick).rfind(|tick| *tick <= latest)
            }
        };
        tick.filter(|tick| *tick > Tick::ZERO)
    }

    pub(in crate::model) fn resume_from(&mut self, source: ResumeFrom) {
        let (Some(from), Some(new)) = (self.resume_tick(source), self.source().timeline().cloned()) else { return };
        let old =
            self.builds.baseline.as_ref().map(|baseline| baseline.timeline.with_history(Arc::clone(&new.history)));
        self.stop_here();
        self.builds.resuming = Some(BackgroundJob::spawn("Resuming", &self.platform, move |job| {
            let embedded = new.history.keyframes.iter().find(|keyframe| keyframe.tick == from);
            let saved = match (source, &old, embedded) {
                (ResumeFrom::Snapshot, _, Some(keyframe)) => keyframe.saved.clone(),
                (_, old, _) => old.as_ref().unwrap_or(&new).saved_at(from, job)?,
            };
            let old = old.map(|old| builds::rest_of(&old, saved.clone(), from));
            Ok(ResumedRuns { from, new: builds::resume_in(&new, saved, from, job)?, old })
        }));
    }

    fn adopt_resumed(&mut self, ResumedRuns { from, new, old }: ResumedRuns) {
        let tick = self.builds.wanted_tick.max(self.playhead()) - from.0;
        let report = self.report().map(|report| report.counted_from(from));
        let bug = self.builds.baseline.take().and_then(|baseline| Some(baseline.bug?.counted_from(from)));
        self.edit(EditKind::Undoable("resuming".to_owned()), |session| {
            session.fork("resumed", Tick::ZERO, new.history);
            session.branch_mut().marks.clear();
            session.branch_mut().report = report;
        });
        self.seek(tick);
        let counting = format!("This branch begins with the state of tick {from}, and counts its ticks from there.");
        self.builds = Builds {
            note: Some([counting].into_iter().chain(new.note).collect::<Vec<_>>().join(" ")),
            arriving: old.clone().map(|old| self.recording_of(old)),
            baseline: old.map(|timeline| Baseline { timeline, bug }),
            wanted_tick: tick,
            ..Builds::default()
        };
    }

    fn recording_of(&self, timeline: Timeline) -> Recording {
        let session =
            self.session().map(|session| Session::new(session.game.clone(), History::clone(&timeline.history)));
        Recording { source: Source::Replay(timeline), session, ..self.document.recording().clone() }
    }
}
