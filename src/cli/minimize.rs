use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::json;

use super::args::{RunArgs, parse_seconds};
use super::console::{cancel_after, say, say_json, with_progress};
use super::{Outcome, conclude, parse_expression};
use crate::analysis::find;
use crate::analysis::minimize::{Goal, minimal_session, minimize};
use crate::base::{Job, Output, words};
use crate::condition::Expression;
use crate::session::{History, file};
use crate::sim::Catalog;

#[derive(Args)]
pub struct Options {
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

pub fn run(options: &Options, catalog: &Catalog) -> Outcome {
    let recording = match options.condition {
        Some(_) => options.run.open(catalog)?,
        None => options.run.open_at_report(catalog)?,
    };
    let output = Output::session(&options.output).apart_from(options.run.files(&recording))?;
    let (session, timeline) =
        recording.session_to_replay(catalog).map_err(|error| error.in_file(&options.run.session))?;
    let goal = match &options.condition {
        Some(text) => Goal {
            condition: Some(parse_expression(text, |text| Expression::condition(text, timeline.vocabulary()))?),
            given: None,
        },
        None => Goal::of(session, timeline)?,
    };
    let save = {
        let (session, timeline) = (session.clone(), timeline.clone());
        move |history: &History| {
            output.write(&file::encode(&minimal_session(&session, history.clone(), &timeline, &Job::default())?)?)
        }
    };
    let found = with_progress("Minimising", |job| {
        let _timer = options.seconds.map(|limit| cancel_after(job, limit));
        let save = save.clone();
        // A failure to write is met again, and reported, at the end.
        minimize(timeline, &goal, job, move |best| drop(save(best)))
    })?;
    let (before, after) = (timeline.history.last_tick(), found.as_ref().map(|found| found.history.last_tick()));
    if let Some(found) = &found {
        save(&found.history)?;
        found.hang.iter().for_each(|hang| super::warn(format!("The search ended early, for in a shorter run, {hang}")));
    }
    let mut warnings = Vec::new();
    if let (None, Some(condition)) = (after, &goal.condition) {
        let (hits, stop) = with_progress("Searching", |job| find(&recording.source, condition, job));
        warnings = conclude(&recording.source, stop, &[(condition, hits.sightings)])?;
    }
    match after {
        _ if options.json => say_json(&json!({ "ticks": after, "ticks_before": before, "warnings": warnings }))?,
        Some(after) => say(format!(
            "Cut from {before} to {}, saved to {}",
            words::counted(after.0, "tick"),
            options.output.display()
        ))?,
        None => say("The run does not reach that, so there is nothing to minimise.")?,
    }
    Ok(after.is_some().into())
}
