//! Writing a bug report, and summarising the written file for a ticket.

use std::path::Path;

use super::open::{OpenOptions, open};
use crate::analysis::verify_file::judge_as_recorded;
use crate::analysis::{Status, Verdict, markdown, prepare_report};
use crate::base::{Error, Job, Output, files};
use crate::session::{Report, Session, file};
use crate::sim::Catalog;
use crate::timeline::Timeline;

pub struct ReportSummary {
    pub report: Report,
    /// With the report's own warning among the others.
    pub verdict: Verdict,
    pub markdown: String,
}

/// Writes the head alone, and returns it as it was written.
pub fn write_report(session: &Session, timeline: &Timeline, output: &Output, job: &Job) -> Result<Session, Error> {
    let prepared = prepare_report(session, timeline, job)?;
    output.write(&file::encode(&prepared)?)?;
    Ok(prepared)
}

/// It goes by the file, which is all that the ticket's reader will have.
pub fn summarize_report(
    path: &Path,
    branch: Option<String>,
    catalog: &Catalog,
    job: &Job,
) -> Result<ReportSummary, Error> {
    let recording = open(path, &OpenOptions { branch, prefers_report: true, ..OpenOptions::default() }, catalog, job)?;
    let mut session = recording.session_to_replay(catalog).map_err(|error| error.in_file(path))?.0.clone();
    let report = session.report_or_new().clone();
    let judged = judge_as_recorded(&recording, catalog, job);
    let mut verdict = judged.unwrap_or_else(|error| Verdict::new(Status::Error, error));
    let markdown = markdown(&session, &files::name_of(path), Some(&verdict));
    verdict.warnings.extend(report.warning());
    Ok(ReportSummary { report, verdict, markdown })
}
