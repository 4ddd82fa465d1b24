//! `minimize`: saves the shortest run that still reaches a condition.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::json;

use super::args::{RunArgs, parse_seconds};
use super::console::{CommandResult, cancel_after, say, say_json, warn_of_all, with_progress};
use crate::analysis::minimize::minimal_session;
use crate::base::{Job, Output, words};
use crate::ops;
use crate::session::{History, file};
use crate::sim::Catalog;

#[derive(Args)]
pub struct MinimizeArgs {
    /// The session to write. It is kept up to date, so stopping early leaves the best so far
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Stop after this long, with the best so far
    #[arg(long, value_name = "N", value_parser = parse_seconds)]
    seconds: Option<Duration>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    run: RunArgs,
    /// What must still be reached [default: the report's failure, or the same panic]
    #[arg(allow_hyphen_values = true, help_heading = None)]
    condition: Option<String>,
}

pub fn run(args: &MinimizeArgs, catalog: &Catalog) -> CommandResult {
    let recording = match args.condition {
        Some(_) => args.run.open(catalog)?,
        None => args.run.open_at_report(catalog)?,
    };
    let output = Output::session(&args.output).refuse_if_among(args.run.files(&recording))?;
    let (session, timeline) = recording.session_to_replay(catalog).map_err(|error| error.in_file(&args.run.session))?;

    let save = {
        let session = session.clone();
        let timeline = timeline.clone();
        move |history: &History, job: &Job| {
            output.write(&file::encode(&minimal_session(&session, history.clone(), &timeline, job)?)?)
        }
    };
    let found = with_progress("Minimizing", |job| {
        let _timer = args.seconds.map(|limit| cancel_after(job, limit));
        let save = save.clone();
        // A failure to write is met again, and reported, at the end.
        ops::minimize(session, timeline, args.condition.as_deref(), job, move |best| {
            let _ = save(best, &Job::default());
        })
    })?;
    if let Some(shortest) = &found.shortest {
        with_progress("Recording", |job| save(shortest, job))?;
    }
    let warnings = found.warnings;
    warn_of_all(&warnings);
    let before = timeline.history.last_tick();
    let after = found.shortest.as_ref().map(History::last_tick);
    match after {
        _ if args.json => say_json(&json!({ "ticks": after, "ticks_before": before, "warnings": warnings }))?,
        Some(after) => say(format!(
            "Cut from {before} to {}, saved to {}",
            words::counted(after.0, "tick"),
            args.output.display()
        ))?,
        None => say("The run does not reach that, so there is nothing to minimize.")?,
    }
    Ok(after.is_some().into())
}
