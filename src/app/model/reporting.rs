//! From a marked tick to files for a ticket, and cutting the run down to what matters.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use eframe::egui::Context;

use super::{Halt, Stamp, Workspace};
use crate::analysis::folder::judge_path;
use crate::analysis::minimize::{Goal, minimize};
use crate::analysis::{Evidence, Status, Verdict, markdown, prepare_report};
use crate::app::task::Task;
use crate::base::{Error, Job, Output, Tick, files, lock, words};
use crate::render::{self, Format};
use crate::session::{Breakpoint, History, Report, Session, file};
use crate::sim::Catalog;
use crate::source::Source;
use crate::timeline::Timeline;

#[derive(Default)]
pub struct Reporting {
    pub filing: Option<Task<Filed>>,
    pub filed: Option<Result<Filed, Error>>,
    pub minimizing: Option<Task<Option<History>>>,
    /// The one that is being minimised, whichever branch the user goes to meanwhile.
    minimized_report: Report,
    pub shortest: Arc<Mutex<Tick>>,
    /// The lengths before and after.
    pub minimized: Option<Result<[Tick; 2], Error>>,
    /// Where this build leaves the record, and the fields that show it.
    pub evidence: Option<(Tick, Option<Evidence>)>,
    gathering: Option<Task<Option<Evidence>>>,
}

pub struct Filed {
    /// Each with its size.
    pub files: Vec<(PathBuf, u64)>,
    pub verdict: Verdict,
    pub markdown: String,
    stamp: Stamp,
}

impl Reporting {
    pub fn is_busy(&self) -> bool {
        self.filing.is_some() || self.minimizing.is_some() || self.gathering.is_some()
    }
}

impl Workspace {
    /// Marks this tick as the bug. A report that has been filed is done with, and another begins.
    pub(super) fn begin_report(&mut self) {
        let stopped_by = matches!(self.transport.halt, Some(Halt::Hit(_)))
            .then(|| self.fired_breakpoints(self.cursor()).first().copied());
        let failure = stopped_by
            .flatten()
            .filter(|(tick, _)| *tick == self.cursor())
            .map(|(_, breakpoint)| breakpoint.condition.clone());
        let draft = self.report().cloned().filter(|_| !matches!(self.reporting.filed, Some(Ok(_)))).unwrap_or_default();
        self.pause();
        self.set_report(Some(Report { tick: self.now(), failure: failure.unwrap_or(draft.failure), ..draft }));
    }

    pub(super) fn set_report(&mut self, mut report: Option<Report>) {
        if let Some(new) = &mut report {
            let old = self.report().cloned().unwrap_or_default();
            new.is_unconfirmed = old.is_unconfirmed || new.given != old.given || new.failure != old.failure;
        }
        (self.reporting.filed, self.reporting.minimized) = (None, None);
        self.annotate_branch(|branch| branch.report = report);
    }

    /// The breakpoints that have fired by `tick`, the latest first.
    pub fn fired_breakpoints(&self, tick: Tick) -> Vec<(Tick, &Breakpoint)> {
        let last_hit = |subject| {
            let hits = self.survey.hits(subject)?;
            Some(hits.ranges[..hits.begun_by(tick)].last()?.from)
        };
        let checked = self.annotations.breakpoints.iter().zip(&self.questions.breakpoints);
        let mut fired: Vec<_> =
            checked.filter_map(|(breakpoint, subject)| Some((last_hit(subject.as_ref().ok()?)?, breakpoint))).collect();
        fired.sort_by_key(|(tick, _)| std::cmp::Reverse(*tick));
        fired
    }

    pub(super) fn file_report(&mut self, folder: PathBuf, ctx: &Context) {
        let (Some(session), Some(timeline)) = (self.session_to_save(), self.source().timeline().cloned()) else {
            return;
        };
        let stamp = self.stamp;
        self.reporting.filed = None;
        self.reporting.filing =
            Some(Task::spawn(ctx, move |job| file_report(&session, &timeline, &folder, stamp, job)));
    }

    pub(super) fn minimize(&mut self, ctx: &Context) -> Result<(), Error> {
        self.seek(self.cursor());
        let (Some(session), Some(timeline)) = (self.session_to_save(), self.source().timeline().cloned()) else {
            return Ok(());
        };
        let (goal, shortest) = (Goal::of(&session, &timeline)?, Arc::new(Mutex::new(self.span().to)));
        (self.reporting.shortest, self.reporting.minimized) = (Arc::clone(&shortest), None);
        self.reporting.minimized_report = session.report().cloned().unwrap_or_default();
        let search = move |job: &Job| {
            Ok(minimize(&timeline, &goal, job, move |best| *lock(&shortest) = best.last_tick())?
                .map(|found| found.history))
        };
        self.reporting.minimizing = Some(Task::spawn(ctx, search));
        Ok(())
    }

    pub(super) fn update_reporting(&mut self, ctx: &Context) {
        if let Some(filed) = Task::finish(&mut self.reporting.filing) {
            // A report holds the head, so with no other branch all the play is now in a file.
            if let (Ok(filed), Some(1), None) =
                (&filed, self.session().map(|session| session.branches.len()), &self.path)
            {
                self.saved = filed.stamp;
            }
            self.reporting.filed = Some(filed);
        }
        if let Some(found) = Task::finish(&mut self.reporting.minimizing) {
            let unreached = || Error::new("the failure does not hold on this branch, so there is nothing to keep");
            self.reporting.minimized =
                Some(found.and_then(|found| found.ok_or_else(unreached)).map(|history| self.adopt_minimal(history)));
        }
        self.gather_evidence(ctx);
    }

    fn adopt_minimal(&mut self, history: History) -> [Tick; 2] {
        let report = std::mem::take(&mut self.reporting.minimized_report);
        let lengths = [self.source().span().to, history.last_tick()];
        self.seek(Tick::ZERO);
        self.stamp.play += 1;
        self.change_undoably("minimising".to_owned(), |session| {
            let report = Report { tick: history.last_tick(), lead_in: Tick::ZERO, ..report };
            session.fork("minimal", Tick::ZERO, history);
            session.branch_mut().report = Some(report);
        });
        self.reporting.filed = None;
        lengths
    }

    fn gather_evidence(&mut self, ctx: &Context) {
        let Some(timeline) = self.source().timeline().filter(|timeline| timeline.fidelity_warning().is_some()).cloned()
        else {
            (self.reporting.evidence, self.reporting.gathering) = (None, None);
            return;
        };
        let (from, Reporting { evidence, gathering, .. }) =
            (timeline.mismatch().unwrap_or_default(), &mut self.reporting);
        if evidence.as_ref().is_none_or(|(known, _)| *known != from) {
            (*evidence, *gathering) =
                (Some((from, None)), Some(Task::spawn(ctx, move |job| Ok(Evidence::first(&timeline, from, job)?))));
        }
        if let Some(found) = Task::finish(gathering) {
            *evidence = Some((from, found.ok().flatten()));
        }
    }
}

/// Writes the session, reads it back to verify it, and then draws its GIF.
fn file_report(session: &Session, timeline: &Timeline, folder: &Path, stamp: Stamp, job: &Job) -> Result<Filed, Error> {
    let report = prepare_report(session, timeline, job)?;
    let stem = report.report().map(|report| words::slug(&report.title)).filter(|stem| !stem.is_empty());
    files::create_folder(folder)?;
    let path = files::unused_path(folder, stem.as_deref().unwrap_or("bug"), &["ticks", "gif"]);
    file::save(&report, &path)?;

    let has_hung = report.history().crash.as_ref().is_some_and(|crash| crash.fault.cause == crate::sim::Cause::Hang);
    let mut verdict = if has_hung {
        Verdict::new(Status::Reproduces, "the game hung when it was recorded, and was not made to again")
    } else {
        judge_path(&path, &Catalog(vec![Arc::clone(timeline.engine())]), job)
    };
    verdict.warnings.extend(report.report().and_then(Report::warning));
    let gif = path.with_extension("gif");
    let range = render::bug_range(&report).ok_or_else(|| Error::new("the session has no report"))?;
    let drawn = render::render(&Source::Replay(timeline.clone()), range, Format::Gif, render::DEFAULT_WIDTH, job);
    drawn
        .and_then(|bytes| Output::file(&gif).write(&bytes))
        .map_err(|error| error.during("the session was saved, but not its GIF"))?;

    let markdown = markdown(&report, &files::name_of(&path), Some(&verdict));
    let sized = |path: PathBuf| (path.clone(), std::fs::metadata(path).map_or(0, |metadata| metadata.len()));
    Ok(Filed { files: [path, gif].map(sized).into(), verdict, markdown, stamp })
}
