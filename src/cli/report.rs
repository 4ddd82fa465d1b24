use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::console::{say, say_json, warn, with_progress};
use super::rewrite::rewrite;
use super::{Answer, Outcome, open_as_recorded};
use crate::analysis::folder::judge_file;
use crate::analysis::{Status, Verdict, markdown, prepare_report, verify};
use crate::base::{Error, Job, Output, Tick, files};
use crate::session::{Report, Session, file};
use crate::sim::{Catalog, Overrides};
use crate::source::Recording;

#[derive(Args)]
pub struct Options {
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

pub fn run(options: &Options, catalog: &Catalog) -> Outcome {
    let path = &options.session;
    let copy = options.output.as_ref().filter(|output| !files::is_same_file(output, path));
    with_progress("Recording", |job| match copy {
        Some(copy) => {
            let output = Output::session(copy).apart_from([path])?;
            let mut recording = open_as_recorded(path, None, None, catalog, job)?;
            output.write(&file::encode(&options.filed(&mut recording, catalog, job)?)?)
        }
        None if options.amends() => {
            rewrite(path, catalog, job, |recording| options.amended(recording, catalog, job)).map(drop)
        }
        None => Ok(()),
    })?;

    let written = copy.unwrap_or(path);
    let branch = options.branch.as_deref().filter(|_| copy.is_none());
    let mut recording = with_progress("Reading", |job| open_as_recorded(written, branch, None, catalog, job))?;
    recording.switch_to_report()?;
    let mut session = recording.session_to_replay(catalog).map_err(|error| error.in_file(written))?.0.clone();
    let verdict = with_progress("Verifying", |job| {
        judge_file(&recording, &Overrides::default(), catalog, job, |timeline| verify(timeline, job))
    })
    .unwrap_or_else(|error| Verdict::new(Status::Error, error));
    let report = report_in(&mut session).clone();
    let warnings: Vec<_> = verdict.warnings.iter().cloned().chain(report.warning()).collect();
    warnings.iter().for_each(warn);

    let summary = markdown(&session, &files::name_of(written), Some(&verdict));
    if options.json {
        say_json(&json!({
            "report": report, "status": verdict.status, "conclusive": verdict.is_conclusive,
            "markdown": summary, "warnings": warnings,
        }))?;
    } else {
        say(summary)?;
    }
    Ok(Answer::Yes)
}

/// The head's, or else a new one at its end.
fn report_in(session: &mut Session) -> &mut Report {
    let tick = session.history().last_tick();
    session.branch_mut().report.get_or_insert(Report { tick, ..Report::default() })
}

impl Options {
    fn amends(&self) -> bool {
        let texts = [&self.title, &self.expected, &self.given, &self.failure];
        texts.iter().any(|text| text.is_some()) || self.tick.is_some() || self.output.is_some()
    }

    /// The report's branch alone. The recording is left on that branch.
    fn filed(&self, recording: &mut Recording, catalog: &Catalog, job: &Job) -> Result<Session, Error> {
        let in_file = |error: Error| error.in_file(&self.session);
        match &self.branch {
            Some(name) => recording.switch_to_branch(name).map_err(in_file)?,
            None => recording.switch_to_report()?,
        }
        let (original, timeline) = recording.session_to_replay(catalog).map_err(in_file)?;
        let mut session = original.clone();
        let report = report_in(&mut session);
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
        prepare_report(&session, timeline, job)
    }

    /// As [`Self::filed`], with the other branches kept.
    fn amended(&self, mut recording: Recording, catalog: &Catalog, job: &Job) -> Result<Option<Session>, Error> {
        let filed = self.filed(&mut recording, catalog, job)?;
        Ok(recording.session.map(|mut session| {
            session.branch_mut().history = filed.history().clone();
            session.branch_mut().report = filed.report().cloned();
            session
        }))
    }
}
