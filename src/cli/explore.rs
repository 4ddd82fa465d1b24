use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::json;

use super::args::{RunArgs, SetupArgs, parse_seconds};
use super::console::{say, say_json, warn, with_progress};
use super::{Outcome, parse_expression, ticks_and_time};
use crate::analysis::explore::{Quest, explore};
use crate::base::{Error, Output, Tick, TickRange, words};
use crate::condition::Expression;
use crate::session::{Breakpoint, Session, file};
use crate::sim::Catalog;
use crate::source::Recording;
use crate::timeline::Budget;

const DEFAULT_TICKS: u64 = 10_000_000;

#[derive(Args)]
pub struct Options {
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
    /// Give up after this long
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

pub fn run(options: &Options, catalog: &Catalog) -> Outcome {
    let recording = match &options.after {
        Some(session) => {
            RunArgs { session: session.clone(), branch: None, setup: options.setup.clone() }.open(catalog)?
        }
        None => {
            let (session, report) = Session::begin(&*options.setup.engine(catalog)?, &options.setup.overrides())?;
            let recording =
                Recording { level_report: report, ..Recording::of_session(session, catalog, Budget::NONE)? };
            recording.warnings().iter().for_each(warn);
            recording
        }
    };
    let output = Output::session(&options.output)
        .apart_from(options.setup.files(&recording.level_report))?
        .apart_from(&options.after)?;
    let (session, timeline) = recording.session_to_replay(catalog)?;
    let mut session = session.head_alone();
    let feature = |text: &String| parse_expression(text, |text| Expression::parse(text, timeline.vocabulary()));
    let quest = Quest {
        goal: parse_expression(&options.condition, |text| Expression::condition(text, timeline.vocabulary()))?,
        features: options.features.iter().map(feature).collect::<Result<_, _>>()?,
        most_ticks: options.ticks.unwrap_or(if options.seconds.is_some() { u64::MAX } else { DEFAULT_TICKS }),
        most_time: options.seconds,
        heat: None,
    };
    let found = with_progress("Exploring", |job| explore(timeline, &quest, job))?;
    found.fault.iter().for_each(|fault| warn(format!("Some attempts were cut short: {fault}")));

    let length = found.inputs.as_ref().map(|inputs| timeline.history.last_tick() + inputs.last_tick().0);
    if let Some(inputs) = found.inputs {
        session.history_mut().inputs.append(&inputs, TickRange::new(Tick::ZERO, Tick::LIMIT));
        session.annotations.note = format!("Found by a random search for `{}`.", options.condition);
        session.annotations.breakpoints.push(Breakpoint::on(&options.condition));
        with_progress("Recording", |job| timeline.seal(&mut session, job)).map_err(Error::from)?;
        output.write(&file::encode(&session)?)?;
    }
    let effort = format!(
        "{}, which met {}",
        words::counted(found.ticks_tried, "tick"),
        words::counted(found.situations, "situation")
    );
    match length {
        _ if options.json => {
            say_json(&json!({ "ticks": length, "ticks_tried": found.ticks_tried, "situations": found.situations }))?
        }
        Some(tick) => say(format!(
            "Reached in {}, saved to {}. The search took {effort}.",
            ticks_and_time(tick.0, session.game.pace),
            options.output.display()
        ))?,
        None => say(format!(
            "Not found in {effort}. It may still be possible: try more --ticks, or say what matters with --by."
        ))?,
    }
    Ok(length.is_some().into())
}
