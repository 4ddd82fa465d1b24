//! `explore`: searches for inputs that reach a condition, and saves them as a session.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::json;

use super::args::{RunArgs, SetupArgs, parse_seconds};
use super::console::{CommandResult, say, say_json, ticks_and_time, warn_of_all, with_progress};
use crate::base::{Error, Output, words};
use crate::ops::{self, ExploreRequest};
use crate::session::{Breakpoint, History, file};
use crate::sim::Catalog;
use crate::source::TraceOptions;
use crate::timeline::Budget;

const DEFAULT_TICKS: u64 = 10_000_000;

#[derive(Args)]
pub struct ExploreArgs {
    /// What to reach, such as "won"
    #[arg(allow_hyphen_values = true)]
    condition: String,
    /// The session to write, if it is reached
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Search on from the end of this session, to reach a far goal in steps
    #[arg(long, value_name = "SESSION")]
    after: Option<PathBuf>,
    /// Give up after trying this many ticks [default: 10000000, unless --seconds is given]
    #[arg(long, value_name = "N")]
    ticks: Option<u64>,
    /// Give up after this long [default: 120 for a slow game, unless --ticks is given]
    #[arg(long, value_name = "N", value_parser = parse_seconds)]
    seconds: Option<Duration>,
    /// What makes a situation new, such as "player.x / 20"; may be repeated
    #[arg(long = "by", value_name = "EXPRESSION", allow_hyphen_values = true)]
    features: Vec<String>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    setup: SetupArgs,
}

pub fn run(args: &ExploreArgs, catalog: &Catalog) -> CommandResult {
    let recording = match &args.after {
        Some(session) => RunArgs {
            session: session.clone(),
            branch: None,
            setup: args.setup.clone(),
            trace: TraceOptions::default(),
        }
        .open(catalog)?,
        None => {
            let recording = ops::new_game(
                &*args.setup.backend(catalog)?,
                &args.setup.for_new_game(catalog),
                catalog,
                Budget::NONE,
            )?;
            warn_of_all(&recording.warnings());
            recording
        }
    };
    let output = Output::session(&args.output)
        .refuse_if_among(args.setup.files(&recording.level_report))?
        .refuse_if_among(&args.after)?;
    let (session, timeline) = recording.session_to_replay(catalog)?;
    let mut session = session.head_alone();
    let request = ExploreRequest {
        goal: args.condition.clone(),
        features: args.features.clone(),
        max_ticks: args.ticks.unwrap_or(if args.seconds.is_some() { u64::MAX } else { DEFAULT_TICKS }),
        max_time: args.seconds,
        max_time_if_slow: (args.ticks.is_none() && args.seconds.is_none()).then_some(ops::EXPLORE_TIME_IF_SLOW),
    };
    let found = with_progress("Exploring", |job| ops::explore(timeline, &request, None, job))?;
    warn_of_all(&found.warning);

    let length = found.history.as_ref().map(History::last_tick);
    if let Some(history) = found.history {
        *session.history_mut() = history;
        session.annotations.note = format!("Found by a random search for `{}`.", args.condition);
        session.annotations.breakpoints.push(Breakpoint::on(&args.condition));
        with_progress("Recording", |job| timeline.finalize(&mut session, job)).map_err(Error::from)?;
        output.write(&file::encode(&session)?)?;
    }
    let effort = format!(
        "{}, which met {}",
        words::counted(found.ticks_tried, "tick"),
        words::counted(found.situations, "situation")
    );
    match length {
        _ if args.json => {
            say_json(&json!({ "ticks": length, "ticks_tried": found.ticks_tried, "situations": found.situations }))?
        }
        Some(tick) => say(format!(
            "Reached in {}, saved to {}. The search took {effort}.",
            ticks_and_time(tick.0, session.game.pace),
            args.output.display()
        ))?,
        None => say(format!(
            "Not found in {effort}. It may still be possible: try more --ticks or --seconds, or say what matters with --by."
        ))?,
    }
    Ok(length.is_some().into())
}
