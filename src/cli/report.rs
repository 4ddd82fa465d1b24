//! `report`: makes a session a bug report or amends one, and prints its summary.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::console::{CommandResult, ExitStatus, say, say_json, warn_of_all, with_progress};
use super::open::open_as_recorded;
use crate::analysis::prepare_report;
use crate::base::{Error, Job, Output, Tick, files};
use crate::ops::{self, ReportSummary, rewrite};
use crate::session::Session;
use crate::sim::Catalog;
use crate::source::Recording;

#[derive(Args)]
pub struct ReportArgs {
    /// With no other argument, its summary is printed as Markdown
    session: PathBuf,
    /// What went wrong, in a sentence
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    title: Option<String>,
    /// What should have happened
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    expected: Option<String>,
    /// Where it was seen [default: where the failure holds, or else the end]
    #[arg(long, value_name = "TICK")]
    tick: Option<u32>,
    /// The situation in which the bug can happen; without reaching it, a run is not "fixed"
    #[arg(long, value_name = "CONDITION", allow_hyphen_values = true)]
    given: Option<String>,
    /// What holds when the bug happens
    #[arg(long, value_name = "CONDITION", allow_hyphen_values = true)]
    failure: Option<String>,
    /// Write the report here, and leave the session as it is
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// The branch that it is about [default: the one that has a report, or else the head]
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &ReportArgs, catalog: &Catalog) -> CommandResult {
    let path = &args.session;
    let copy = args.output.as_ref().filter(|output| !files::is_same_file(output, path));
    with_progress("Recording", |job| match copy {
        Some(copy) => {
            let output = Output::session(copy).refuse_if_among([path])?;
            let mut recording = open_as_recorded(path, None, None, catalog, job)?;
            let session = args.with_report(&mut recording, catalog)?;
            ops::write_report(&session, recording.replay(catalog)?, &output, job).map(drop)
        }
        None if args.amends() => rewrite(path, catalog, |recording| args.amended(recording, catalog, job)).map(drop),
        None => Ok(()),
    })?;

    let written = copy.unwrap_or(path);
    // A copy has the report's branch alone.
    let branch = if copy.is_some() { None } else { args.branch.clone() };
    let ReportSummary { report, verdict, markdown } =
        with_progress("Verifying", |job| ops::summarize_report(written, branch, catalog, job))?;
    warn_of_all(&verdict.warnings);
    if args.json {
        say_json(&json!({
            "report": report, "status": verdict.status, "conclusive": verdict.is_conclusive,
            "markdown": markdown,
            "warnings": verdict.warnings,
        }))?;
    } else {
        say(markdown)?;
    }
    Ok(ExitStatus::Yes)
}

impl ReportArgs {
    fn amends(&self) -> bool {
        let texts = [&self.title, &self.expected, &self.given, &self.failure];
        texts.iter().any(|text| text.is_some()) || self.tick.is_some() || self.output.is_some()
    }

    /// The session with the report as the flags have it. The recording is left on the report's branch.
    fn with_report(&self, recording: &mut Recording, catalog: &Catalog) -> Result<Session, Error> {
        let in_file = |error: Error| error.in_file(&self.session);
        match &self.branch {
            Some(name) => recording.switch_to_branch(name).map_err(in_file)?,
            None => recording.switch_to_report()?,
        }
        let (original, _) = recording.session_to_replay(catalog).map_err(in_file)?;
        let mut session = original.clone();
        let report = session.report_or_new();
        report.tick = self.tick.map_or(report.tick, Tick);
        let texts = [
            (&mut report.title, &self.title),
            (&mut report.expected, &self.expected),
            (&mut report.given, &self.given),
            (&mut report.failure, &self.failure),
        ];
        for (field, new) in texts {
            if let Some(new) = new {
                new.trim().clone_into(field);
            }
        }
        Ok(session)
    }

    /// The session with its report made ready, and its other branches kept.
    fn amended(&self, mut recording: Recording, catalog: &Catalog, job: &Job) -> Result<Option<Session>, Error> {
        let session = self.with_report(&mut recording, catalog)?;
        let filed = prepare_report(&session, recording.replay(catalog)?, job)?;
        Ok(recording.session.map(|mut session| {
            session.branch_mut().history = filed.history().clone();
            session.branch_mut().report = filed.report().cloned();
            session
        }))
    }
}
