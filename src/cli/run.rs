//! `run`: records a session from an input script.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::args::SetupArgs;
use super::console::{CommandResult, say, say_json, ticks_and_time, warn, warn_of_all, with_progress};
use super::open::parse_expression;
use crate::analysis::keep_in_library;
use crate::base::{Error, Output, files};
use crate::condition::{Expression, SymbolTable};
use crate::session::script::ScriptParser;
use crate::session::{Annotations, Breakpoint, Session, file};
use crate::sim::Catalog;
use crate::source::Recording;
use crate::timeline::Budget;

#[derive(Args)]
pub struct RecordArgs {
    /// The input script: lines such as `20 right jump`
    #[arg(long, value_name = "FILE")]
    inputs: PathBuf,
    /// The session to write
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Save a breakpoint in it, as "CONDITION" or "NAME: CONDITION"; may be repeated
    #[arg(long = "break", value_name = "CONDITION", allow_hyphen_values = true)]
    breakpoints: Vec<String>,
    /// Save a watch in it; may be repeated
    #[arg(long = "watch", value_name = "EXPRESSION", allow_hyphen_values = true)]
    watches: Vec<String>,
    /// Save a plot or lane in it; may be repeated
    #[arg(long = "track", value_name = "EXPRESSION", allow_hyphen_values = true)]
    tracks: Vec<String>,
    /// Save a note for whoever opens it
    #[arg(long, value_name = "TEXT")]
    note: Option<String>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    setup: SetupArgs,
}

pub fn run(args: &RecordArgs, catalog: &Catalog) -> CommandResult {
    let backend = args.setup.backend(catalog)?;
    let (mut session, report) = Session::begin(&*backend, &args.setup.for_new_game(catalog))?;
    let output =
        Output::session(&args.output).refuse_if_among(args.setup.files(&report))?.refuse_if_among([&args.inputs])?;
    let warnings = [report.warnings, session.history().nan_warnings()].concat();
    warn_of_all(&warnings);
    let parser = ScriptParser {
        controls: &backend.info().controls,
        backend: Some(&*backend),
        players: session.history().start.players,
    };
    let inputs = parser.parse(&files::read_text(&args.inputs)?).map_err(|error| error.in_file(&args.inputs))?;
    session.history_mut().inputs = inputs;

    let timeline = Recording::of_session(session.clone(), catalog, Budget::NONE)?.replay(catalog)?.clone();
    session.annotations = annotations(args, timeline.symbols())?;
    with_progress("Recording", |job| timeline.finalize(&mut session, job)).map_err(Error::from)?;
    if let Some(fatal) = session.history().crash.as_ref().map(|crash| crash.tick) {
        session.history_mut().truncate(fatal);
    }
    output.write(&file::encode(&session)?)?;

    let library = args.setup.overrides().library;
    let kept = library
        .map(|library| with_progress("Keeping", |job| keep_in_library(&timeline, &library, job)))
        .transpose()?
        .flatten();
    let history = session.history();
    if let Some(crash) = &history.crash {
        warn(format!("The session ends early, and reproduces this: {crash}"));
    }
    if args.json {
        say_json(
            &json!({ "file": args.output.display().to_string(), "ticks": history.last_tick(), "crash": history.crash, "library": kept, "warnings": warnings }),
        )?;
    } else {
        say(format!(
            "Recorded {} to {}",
            ticks_and_time(history.last_tick().0, session.game.pace),
            args.output.display()
        ))?;
        kept.iter().try_for_each(say)?;
    }
    Ok(history.crash.is_none().into())
}

fn annotations(args: &RecordArgs, symbols: &SymbolTable) -> Result<Annotations, Error> {
    let breakpoint = |text: &String| {
        let named = text.split_once(':').filter(|(name, _)| !name.contains(['"', '\'', '=']));
        let (name, condition) = named.unwrap_or(("", text));
        parse_expression(condition.trim(), |text| Expression::condition(text, symbols))?;
        Ok(Breakpoint { name: name.trim().to_owned(), ..Breakpoint::on(condition) })
    };
    for text in args.watches.iter().chain(&args.tracks) {
        parse_expression(text, |text| Expression::parse(text, symbols))?;
    }
    Ok(Annotations {
        note: args.note.clone().unwrap_or_default(),
        breakpoints: args.breakpoints.iter().map(breakpoint).collect::<Result<_, Error>>()?,
        assertions: Vec::new(),
        measures: Vec::new(),
        watches: args.watches.clone(),
        tracks: args.tracks.clone(),
    })
}
