//! The command line.
//!
//! A command is one module, with its arguments and a `run` that prints what it finds and returns the exit
//! status. The list below gives it its name and its line in the help. `args` has the flags that commands
//! share, `open` opens what those name, and `console` prints.

mod args;
mod assert;
mod bench;
mod check;
mod completions;
mod console;
mod debug;
mod diff;
mod explore;
mod export;
mod find;
mod folder;
mod info;
mod init;
mod join;
mod junit;
mod link;
mod measure;
mod minimize;
mod open;
mod render;
mod replay_process;
mod report;
mod rng;
mod run;
mod serve;
mod trace;
mod triage;
mod verify;
mod why;

pub use args::WindowArgs;

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

use crate::analysis::REPLAY_PROCESS_COMMAND;
use crate::base::{Error, words};
use crate::bench::Loops;
use crate::project::Project;
use crate::sim::Catalog;
use console::{CommandResult, ExitStatus, Failure, with_progress};

/// What a command can play.
struct Games<'a> {
    /// The project's, or else those that are linked.
    catalog: &'a Catalog,
    project: Option<&'a Project>,
    linked: &'a Catalog,
    /// In the order of `linked`.
    loops: &'a [Loops],
}

/// Makes the enum that clap parses, and the function that runs it, from one list.
macro_rules! commands {
    (|$args:ident, $catalog:ident, $games:ident| $($(#[$attribute:meta])* $name:ident($type:ty) => $run:expr,)*) => {
        #[derive(Subcommand)]
        enum CliCommand {
            $($(#[$attribute])* $name($type),)*
        }

        fn dispatch(command: CliCommand, $games: &Games<'_>) -> CommandResult {
            let $catalog = $games.catalog;
            match command {
                $(CliCommand::$name($args) => $run,)*
            }
        }
    };
}

commands! { |args, catalog, games|
    /// Write a starting project in JavaScript, Python or C#, with its SDK
    Init(init::InitArgs) => init::run(&args),
    /// Record a session from an input script
    Run(run::RecordArgs) => run::run(&args, catalog),
    /// Say what is in a session or trace
    Info(info::InfoArgs) => info::run(&args, catalog),
    /// Print the values of expressions at each tick, as CSV
    Trace(trace::TraceArgs) => trace::run(&args, catalog),
    /// List the tick ranges in which a condition holds, in a run or in a folder of runs
    Find(find::FindArgs) => find::run(&args, catalog),
    /// Print measures of each run as CSV, also with a tuning value swept
    Measure(measure::MeasureArgs) => measure::run(&args, catalog),
    /// List a folder's bug reports with their verdicts, duplicates together
    Triage(triage::TriageArgs) => triage::run(&args, catalog),
    /// List the lines of code that last changed a value
    Why(why::WhyArgs) => why::run(&args, games),
    /// Start the language's own debugger, stopped in one tick's step
    Debug(debug::DebugArgs) => debug::run(&args, games),
    /// Add an assertion to a session, for verify to check
    Assert(assert::AssertArgs) => assert::run(&args, catalog),
    /// Replay sessions and compare them with what was recorded
    Verify(verify::VerifyArgs) => verify::run(&args, catalog),
    /// Find the first tick at which two runs differ, and the fields
    Diff(diff::DiffArgs) => diff::run(&args, catalog),
    /// Make a session a bug report, amend one, or print its summary for a ticket
    Report(report::ReportArgs) => report::run(&args, catalog),
    /// Print a link that opens a run in a browser, and holds the run itself
    Link(link::LinkArgs) => link::run(&args, games),
    /// Find the shortest, simplest inputs that still reach a condition
    Minimize(minimize::MinimizeArgs) => minimize::run(&args, catalog),
    /// Draw a PNG of one tick or a GIF of a range
    Render(render::RenderArgs) => render::run(&args, catalog),
    /// Search for inputs that reach a condition
    Explore(explore::ExploreArgs) => explore::run(&args, catalog),
    /// Load a level and report how it was understood
    Check(check::CheckArgs) => check::run(&args, catalog),
    /// Test a session's random draws, or the bare generator, for fairness
    Rng(rng::RngArgs) => rng::run(&args, catalog),
    /// Write a session as text, as its input script, or as its states
    Export(export::ExportArgs) => export::run(&args, catalog),
    /// Run the input relay, through which people play and debug together
    Serve(serve::ServeArgs) => serve::run(&args),
    /// Join a game on a relay, or create it; in the window, or headless with -o
    Join(join::JoinArgs) => join::run(&args, catalog),
    /// Measure what the debugger costs on a game, against a bare loop over its step
    Bench(bench::BenchArgs) => bench::run(&args, games),
    /// Print a script that completes these commands in a shell
    Completions(completions::CompletionsArgs) => completions::run(&args, Arguments::command()),
    #[command(name = REPLAY_PROCESS_COMMAND, hide = true)]
    ServeReplay(replay_process::ServeReplayArgs) => replay_process::run(&args, catalog),
}

const EXAMPLES: &str = r#"Examples:
  tickscope bug.ticks
  tickscope run --level level.ron --inputs inputs.txt -o run.ticks
  tickscope find run.ticks "player.y > 150 && player.vy >= 5"
  tickscope find run.ticks "entered(player.motion, Fall) and event(died)"
  tickscope find run.ticks "any(patrols, p => abs(p.x - player.x) < 12)"
  tickscope trace run.ticks "player.y" "player.motion" --from 200 --to 240
  tickscope find playtests "event(died)"
  tickscope measure playtests --of "times(event(died))" --vary gravity=0.3..0.7:9
  tickscope triage bug-reports
  tickscope why run.ticks player.y --tick 232 --project .
  tickscope diff run.ticks --set gravity=0.4
  tickscope explore "won" --level level.ron -o won.ticks
  tickscope check "world.ldtk#Cave"
  tickscope report run.ticks --title "Dies for no reason" --failure "event(died)"
  tickscope link run.ticks --viewer https://example.com/viewer/
  tickscope minimize run.ticks "player.keys == 1" -o short.ticks
  tickscope render run.ticks --from 200 --to 260 -o bug.gif
  tickscope rng run.ticks --stream loot
  tickscope serve
  tickscope join 127.0.0.1 --name "bug 12" --players 2
  tickscope verify --deep replays
  tickscope init js my-game
  tickscope --project my-game bug.ticks --tick 40000

Exit status: 0 yes, 1 no (no hit, diverged, differs), 2 error."#;

/// A time-travel debugger and replay inspector for deterministic games
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
struct Arguments {
    #[command(subcommand)]
    command: Option<CliCommand>,
    /// A tickscope.ron, or its folder: build that project, and run its game in another process
    #[arg(long, global = true, value_name = "PATH", display_order = 0)]
    project: Option<PathBuf>,
    #[command(flatten)]
    window: WindowArgs,
}

pub fn main(
    catalog: &Catalog,
    loops: &[Loops],
    open_window: impl FnOnce(WindowArgs, &Catalog) -> Result<(), Error>,
) -> ExitCode {
    start_logging();
    let status = match parse_and_run(catalog, loops, open_window) {
        Ok(status) => status,
        Err(Failure::ClosedPipe) => ExitStatus::Yes,
        Err(Failure::Error(error)) => {
            console::print_error(&error);
            ExitStatus::Error
        }
    };
    ExitCode::from(status as u8)
}

fn parse_and_run(
    linked: &Catalog,
    loops: &[Loops],
    open_window: impl FnOnce(WindowArgs, &Catalog) -> Result<(), Error>,
) -> CommandResult {
    refuse_mistyped_command()?;
    let Arguments { command, project, window } = Arguments::parse_from(command_first(std::env::args_os().collect()));
    let project = project.as_deref().map(Project::load).transpose();
    let Some(command) = command else {
        open_window(WindowArgs { project: project?, ..window }, linked)?;
        return Ok(ExitStatus::Yes);
    };
    let start = |project: &Project| with_progress("Building", |job| project.start(linked, job));
    let catalog = match (project.clone().and_then(|project| project.as_ref().map(start).transpose()), &command) {
        (Err(error), CliCommand::Verify(args)) if args.bisect => {
            console::print_error(&error);
            return Ok(ExitStatus::Skip);
        }
        (started, _) => started?.unwrap_or_else(|| linked.clone()),
    };
    let status = match command {
        CliCommand::Join(args) if args.wants_the_window() => {
            open_window(args.into_window_args(&catalog)?, &catalog)?;
            Ok(ExitStatus::Yes)
        }
        command => dispatch(command, &Games { catalog: &catalog, project: project?.as_ref(), linked, loops }),
    };
    // A program's games all have the same warnings.
    console::warn_of_all(&catalog.games.first().map(|game| game.warnings()).unwrap_or_default());
    status
}

/// clap takes whatever follows a flag for the window's file, so `--project PATH` is moved behind a command.
fn command_first(mut arguments: Vec<OsString>) -> Vec<OsString> {
    let position = match arguments.get(1).and_then(|first| first.to_str()) {
        Some("--project") => 3,
        Some(flag) if flag.starts_with("--project=") => 2,
        _ => return arguments,
    };
    if arguments.get(position).is_some_and(|word| Arguments::command().find_subcommand(word).is_some()) {
        arguments[1..=position].rotate_right(1);
    }
    arguments
}

/// `TICKSCOPE_LOG=debug` prints what the debugger does to standard error. A game's own subscriber is left in place.
fn start_logging() {
    let Ok(level) = std::env::var("TICKSCOPE_LOG") else { return };
    let Ok(level) = level.parse::<tracing::Level>() else {
        return console::warn("TICKSCOPE_LOG must be error, warn, info, debug or trace.");
    };
    let printer =
        tracing_subscriber::fmt().with_max_level(level).with_thread_names(true).with_writer(std::io::stderr).finish();
    let _ = printer.with(Targets::new().with_target("tickscope", level)).try_init();
}

/// A first argument that is no command is taken for a file, which would hide a slip such as `fnid`.
fn refuse_mistyped_command() -> Result<(), Error> {
    let first = std::env::args_os()
        .nth(1)
        .filter(|first| !Path::new(first).exists())
        .and_then(|first| first.into_string().ok());
    let Some(typed) = first.as_deref().filter(|first| words::is_identifier(first)) else { return Ok(()) };
    let definition = Arguments::command();
    match words::closest(
        typed,
        definition.get_subcommands().filter(|command| !command.is_hide_set()).map(clap::Command::get_name),
    ) {
        Some(command) if command != typed => {
            Err(Error::new(format!("`{typed}` is neither a command nor a file"))
                .help(format!("Did you mean `{command}`?")))
        }
        _ => Ok(()),
    }
}
