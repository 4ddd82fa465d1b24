//! The background jobs of a bug report: writing its files, minimizing its run, and finding the fields in
//! which this build diverges from the record.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::document::{Document, DocumentVersion};
use super::job::BackgroundJob;
use super::platform::Platform;
use crate::analysis::verify_file::judge_as_recorded;
use crate::analysis::{Evidence, Status, Verdict};
use crate::base::{Error, Job, Output, Tick, disk, files, lock, words};
use crate::ops::link::Linked;
use crate::ops::{self, Minimization, PictureTicks, ReportSummary};
use crate::render;
use crate::session::{History, Report, Session};
use crate::sim::Catalog;
use crate::source::Recording;
use crate::timeline::Timeline;

#[derive(Default)]
pub struct Reporting {
    pub filing: Option<BackgroundJob<FiledReport>>,
    pub filed: Option<Result<FiledReport, Error>>,
    pub linking: Option<BackgroundJob<Linked>>,
    pub linked: Option<Result<Linked, Error>>,
    pub minimizing: Option<BackgroundJob<Minimization>>,
    /// The length of the best run so far.
    pub shortest: Arc<Mutex<Tick>>,
    pub minimized: Option<Result<MinimizedRun, Error>>,
    /// Of the report that the session was opened with, until the user has read it or changed the report.
    pub(super) verdict: Option<ReportVerdict>,
    /// The report and the length that are being minimized, whichever branch the user goes to meanwhile.
    original: (Report, Tick),
    /// The mismatch that `evidence` is about.
    evidence_for: Option<Tick>,
    evidence: Option<Evidence>,
    finding_evidence: Option<BackgroundJob<Option<Evidence>>>,
}

pub(super) enum ReportVerdict {
    Pending(Option<BackgroundJob<Verdict>>),
    Known(Box<Verdict>),
}

pub struct FiledReport {
    /// Each with its size.
    pub files: Vec<(PathBuf, u64)>,
    pub summary: ReportSummary,
    version: DocumentVersion,
}

pub struct MinimizedRun {
    pub ticks_before: Tick,
    pub ticks: Tick,
    pub warnings: Vec<String>,
}

impl Reporting {
    pub(super) fn is_busy(&self) -> bool {
        let is_judging = matches!(self.verdict, Some(ReportVerdict::Pending(_)));
        let is_writing = self.filing.is_some() || self.linking.is_some();
        is_judging || is_writing || self.minimizing.is_some() || self.finding_evidence.is_some()
    }

    pub(super) fn judge_as_opened(&mut self, recording: &Recording, catalog: &Catalog, platform: &Arc<dyn Platform>) {
        let has_report = recording.session.as_ref().is_some_and(|session| session.reports().next().is_some());
        if !has_report || recording.source.timeline().is_none() {
            return;
        }
        let recording = recording.clone();
        let catalog = catalog.clone();
        let judging =
            BackgroundJob::spawn("Judging", platform, move |job| judge_as_recorded(&recording, &catalog, job));
        self.verdict = Some(ReportVerdict::Pending(Some(judging)));
    }

    pub(super) fn collect_verdict(&mut self) {
        if let Some(ReportVerdict::Pending(judging)) = &mut self.verdict
            && let Some(result) = BackgroundJob::finish(judging)
        {
            let verdict = result.unwrap_or_else(|error| Verdict::new(Status::Error, error));
            self.verdict = Some(ReportVerdict::Known(Box::new(verdict)));
        }
    }

    pub(super) fn dismiss_verdict(&mut self) {
        self.verdict = None;
    }

    pub(super) fn file(&mut self, document: &Document, folder: PathBuf, platform: &Arc<dyn Platform>) {
        let (Some(session), Some(timeline)) = (document.session().cloned(), document.source().timeline().cloned())
        else {
            return;
        };
        let recording = document.recording().clone();
        let version = document.version();
        self.filed = None;
        self.filing = Some(BackgroundJob::spawn("Reporting", platform, move |job| {
            let (paths, summary) = write_files(recording, &session, &timeline, &folder, job)?;
            let with_size = |path: PathBuf| {
                let size = disk::stamp(&path).map_or(0, |(size, _)| size);
                (path, size)
            };
            Ok(FiledReport { files: paths.map(with_size).into(), summary, version })
        }));
    }

    /// The version of the document that has just been filed.
    pub(super) fn collect_filed(&mut self) -> Option<DocumentVersion> {
        let filed = self.filed.insert(BackgroundJob::finish(&mut self.filing)?);
        Some(filed.as_ref().ok()?.version)
    }

    pub(super) fn minimize(&mut self, document: &Document, platform: &Arc<dyn Platform>) {
        let (Some(session), Some(timeline)) = (document.session().cloned(), document.source().timeline().cloned())
        else {
            return;
        };
        let length = session.history().last_tick();
        let shortest = Arc::new(Mutex::new(length));
        self.shortest = Arc::clone(&shortest);
        self.minimized = None;
        self.original = (session.report().cloned().unwrap_or_default(), length);
        self.minimizing = Some(BackgroundJob::spawn("Minimizing", platform, move |job| {
            ops::minimize(&session, &timeline, None, job, move |best| *lock(&shortest) = best.last_tick())
        }));
    }

    pub(super) fn stop_minimizing(&self) {
        if let Some(job) = &self.minimizing {
            job.cancel();
        }
    }

    /// The shortest run with its report, when that has just been found.
    pub(super) fn collect_minimized(&mut self) -> Option<(History, Report)> {
        let error = match BackgroundJob::finish(&mut self.minimizing)? {
            Ok(Minimization { shortest: Some(history), warnings }) => {
                let (report, ticks_before) = std::mem::take(&mut self.original);
                let ticks = history.last_tick();
                self.minimized = Some(Ok(MinimizedRun { ticks_before, ticks, warnings }));
                self.filed = None;
                self.linked = None;
                return Some((history, Report { tick: ticks, lead_in: Tick::ZERO, clip: None, ..report }));
            }
            Ok(Minimization { warnings, .. }) => {
                Error::new("the failure does not hold on this branch, so there is nothing to keep")
                    .help(warnings.join(" "))
            }
            Err(error) => error,
        };
        self.minimized = Some(Err(error));
        None
    }

    /// The fields that show where this build diverges from the record.
    pub(super) fn evidence(&self) -> Option<&Evidence> {
        self.evidence.as_ref()
    }

    pub(super) fn update_evidence(&mut self, timeline: &Timeline, platform: &Arc<dyn Platform>) {
        let mismatch = timeline.fidelity_warning().map(|_| timeline.mismatch().unwrap_or_default());
        if self.evidence_for != mismatch {
            self.evidence_for = mismatch;
            self.evidence = None;
            self.finding_evidence = mismatch.map(|from| {
                let timeline = timeline.clone();
                BackgroundJob::spawn("Comparing snapshots", platform, move |job| {
                    Ok(Evidence::first(&timeline, from, job)?)
                })
            });
        }
        if let Some(found) = BackgroundJob::finish(&mut self.finding_evidence) {
            self.evidence = found.ok().flatten();
        }
    }
}

/// Writes the session, reads it back to verify it, and then draws its GIF.
fn write_files(
    recording: Recording,
    session: &Session,
    timeline: &Timeline,
    folder: &Path,
    job: &Job,
) -> Result<([PathBuf; 2], ReportSummary), Error> {
    let stem = session.report().map(|report| words::slug(&report.title)).filter(|stem| !stem.is_empty());
    files::create_folder(folder)?;
    let path = files::unused_path(folder, stem.as_deref().unwrap_or("bug"), &["ticks", "gif"]);
    let written = ops::write_report(session, timeline, &Output::session(&path), job)?;
    let summary = ops::summarize_report(&path, None, &Catalog::of(vec![Arc::clone(timeline.backend())]), job)?;
    let gif = path.with_extension("gif");
    let reported = Recording { session: Some(written), ..recording };
    ops::save_picture(&reported, PictureTicks::Default, render::DEFAULT_WIDTH, &gif, &[], job)
        .map_err(|error| error.during("the session was saved, but not its GIF"))?;
    Ok(([path, gif], summary))
}
