use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::console::{say, say_json, with_progress};
use super::{Answer, Outcome, open_as_recorded, rewrite};
use crate::analysis::folder::judge_path;
use crate::analysis::{markdown, prepare_report};
use crate::base::{Tick, files};
use crate::session::{Report, file};
use crate::sim::Catalog;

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
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options, catalog: &Catalog) -> Outcome {
    let Options { session: path, title, expected, tick, given, failure, output, json } = options;
    let recording = with_progress("Reading", |job| open_as_recorded(path, None, None, catalog, job))?;
    let (original, timeline) = recording.session_to_replay(catalog).map_err(|error| error.in_file(path))?;
    let mut session = original.clone();
    let report =
        session.annotations.report.get_or_insert(Report { tick: timeline.history.last_tick(), ..Report::default() });
    let texts = [
        (&mut report.title, title),
        (&mut report.expected, expected),
        (&mut report.given, given),
        (&mut report.failure, failure),
    ];
    let amended =
        texts.into_iter().filter_map(|(field, new)| new.as_ref().map(|new| new.trim().clone_into(field))).count();
    report.tick = tick.map_or(report.tick, Tick);

    if amended > 0 || tick.is_some() || output.is_some() {
        let filed = with_progress("Recording", |job| prepare_report(&session, timeline, job))?;
        if let Some(output) = output {
            session = filed;
            file::save(&session, output)?;
        } else {
            // In place, the other branches stay.
            (session.annotations, session.branch_mut().history) = (filed.annotations.clone(), filed.history().clone());
            rewrite(&session, &recording, path)?;
        }
    }
    let written = output.as_ref().unwrap_or(path);
    let verdict = with_progress("Verifying", |job| judge_path(written, catalog, job));
    let summary = markdown(&session, &files::name_of(written), Some(&verdict));
    if *json {
        say_json(&json!({ "report": session.annotations.report, "status": verdict.status, "markdown": summary }))?;
    } else {
        say(summary)?;
    }
    Ok(Answer::Yes)
}
