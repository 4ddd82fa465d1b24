//! `debug`: starts the language's own debugger, stopped at the start of one tick's step.

use clap::Args;

use super::Games;
use super::args::{RunArgs, tick_within};
use super::console::{CommandResult, ExitStatus, Failure, print_error, print_message, watched, with_progress};
use crate::base::{Error, SourceLine, TickRange};
use crate::debuggee::{Debuggee, StopOptions};

#[derive(Args)]
pub struct DebugArgs {
    /// Stop in the step that leads to this tick
    #[arg(long, value_name = "N")]
    tick: u32,
    /// Stop on this line of that step, and not at its start
    #[arg(long, value_name = "FILE:LINE", value_parser = parse_line)]
    at: Option<SourceLine>,
    /// Start no debugger, and wait for an editor's to attach
    #[arg(long)]
    attach: bool,
    /// For a terminal that closes when this ends: after an error, wait for Enter
    #[arg(long, hide = true)]
    hold: bool,
    #[command(flatten)]
    run: RunArgs,
}

fn parse_line(text: &str) -> Result<SourceLine, &'static str> {
    SourceLine::parse(text).ok_or("write a file and a line, such as src/player.rs:88")
}

pub fn run(args: &DebugArgs, games: &Games<'_>) -> CommandResult {
    match stop(args, games) {
        Err(error) if args.hold => {
            print_error(format!("{error}\nPress Enter to close this."));
            std::io::stdin().read_line(&mut String::new())?;
            Ok(ExitStatus::Error)
        }
        stopped => stopped.map(|()| ExitStatus::Yes).map_err(Failure::Error),
    }
}

fn stop(args: &DebugArgs, games: &Games<'_>) -> Result<(), Error> {
    let recording = args.run.open(games.catalog)?;
    let timeline = recording.replay(games.catalog).map_err(|error| error.in_file(&args.run.session))?;
    let span = recording.source.span();
    // No step leads to tick 0.
    let tick = tick_within(Some(args.tick), TickRange::new(span.from + 1, span.to))?;
    let debuggee = with_progress("Building", |job| Debuggee::build(games.project, std::env::current_exe().ok(), job))?;
    let options = StopOptions { tick, at: args.at.clone(), attach: args.attach };
    watched(|job| debuggee.stop_in_debugger(timeline, &options, &|text| print_message("note", &text), job))
}
