//! What users type. These names are a contract.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, CommandFactory, Parser, Subcommand, ValueEnum};

use crate::analysis::WITNESS_COMMAND;
use crate::base::{Error, Tick, TickRange, words};
use crate::game::{LevelReport, LevelRequest};
use crate::net::Application;
use crate::sim::{Assignment, Catalog, Engine, Overrides};

const EXAMPLES: &str = r#"Examples:
  tickscope bug.ticks
  tickscope run --level level.ron --inputs inputs.txt -o run.ticks
  tickscope find run.ticks "player.y > 150 && player.vy >= 5"
  tickscope find run.ticks "entered(player.motion, Fall) and event(died)"
  tickscope find run.ticks "any(patrols, p => abs(p.x - player.x) < 12)"
  tickscope trace run.ticks "player.y" "player.motion" --from 200 --to 240
  tickscope diff run.ticks --set gravity=0.4
  tickscope explore "won" --level level.ron -o won.ticks
  tickscope check "world.ldtk#Cave"
  tickscope report run.ticks --title "Dies for no reason" --failure "event(died)"
  tickscope minimize run.ticks "player.keys == 1" -o short.ticks
  tickscope render run.ticks --from 200 --to 260 -o bug.gif
  tickscope rng run.ticks --stream loot
  tickscope serve
  tickscope join 127.0.0.1 --name "bug 12" --players 2
  tickscope verify --deep replays

Exit status: 0 yes, 1 no (no hit, diverged, differs), 2 error."#;

/// A time-travel debugger and replay inspector for deterministic games
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true, after_help = EXAMPLES)]
pub struct Arguments {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub window: WindowArgs,
}

#[derive(Subcommand)]
pub enum Command {
    /// Record a session from an input script
    Run(super::run::Options),
    /// Say what is in a session or trace
    Info(super::info::Options),
    /// Print the values of expressions at each tick, as CSV
    Trace(super::trace::Options),
    /// List the tick ranges in which a condition holds
    Find(super::find::Options),
    /// Add an assertion to a session, for verify to check
    Assert(super::assert::Options),
    /// Replay sessions and compare them with what was recorded
    Verify(super::verify::Options),
    /// Find the first tick at which two runs differ, and the fields
    Diff(super::diff::Options),
    /// Make a session a bug report, amend one, or print its summary for a ticket
    Report(super::report::Options),
    /// Find the shortest, simplest inputs that still reach a condition
    Minimize(super::minimize::Options),
    /// Draw a PNG of one tick or a GIF of a range
    Render(super::render::Options),
    /// Search for inputs that reach a condition
    Explore(super::explore::Options),
    /// Load a level and report how it was understood
    Check(super::check::Options),
    /// Test a session's random draws, or the bare generator, for fairness
    Rng(super::rng::Options),
    /// Write a session as text, as its input script, or as its states
    Export(super::export::Options),
    /// Run the input relay, through which people play and debug together
    Serve(super::serve::Options),
    /// Join a game on a relay, or create it; in the window, or headless with -o
    Join(super::join::Options),
    /// Measure what the debugger costs on a game, against a bare loop over its step
    Bench(super::bench::Options),
    /// Print a script that completes these commands in a shell
    Completions { shell: clap_complete::Shell },
    #[command(name = WITNESS_COMMAND, hide = true)]
    Witness { session: PathBuf },
}

pub const DEFAULT_MEGABYTES: usize = 256;

#[derive(Args)]
pub struct WindowArgs {
    /// The game on a relay to open.
    #[arg(skip)]
    pub application: Option<Box<Application>>,
    /// A session, trace or level to open in the window; without one, a demo plays
    pub file: Option<PathBuf>,
    /// Open this branch instead of the head
    #[arg(long, value_name = "NAME", requires = "file")]
    pub branch: Option<String>,
    /// A RON file that binds keys to the game's controls
    #[arg(long, value_name = "FILE")]
    pub bindings: Option<PathBuf>,
    /// The memory that snapshots, lanes and plots may take
    #[arg(long, value_name = "MEGABYTES", default_value_t = DEFAULT_MEGABYTES)]
    pub memory: usize,
    #[command(flatten)]
    pub setup: SetupArgs,
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Set-up (with a session: replay its inputs with this instead)")]
pub struct SetupArgs {
    /// Which of this program's games
    #[arg(long, value_name = "NAME")]
    pub game: Option<String>,
    /// The level; FILE#NAME picks one of several, and #NAME a built-in one
    #[arg(long, value_name = "FILE")]
    level: Option<PathBuf>,
    /// What the layers and tiles of an imported map mean [default: NAME.mapping.ron or mapping.ron beside it]
    #[arg(long, value_name = "FILE")]
    pub mapping: Option<PathBuf>,
    /// A RON file of tuning values
    #[arg(long, value_name = "FILE")]
    tuning: Option<PathBuf>,
    /// One of the game's own tunings, by name
    #[arg(long, value_name = "NAME", conflicts_with = "tuning")]
    preset: Option<String>,
    /// One tuning value, applied last; may be repeated
    #[arg(long, value_name = "FIELD=VALUE")]
    set: Vec<Assignment>,
    /// The seed of the random streams
    #[arg(long, value_name = "N")]
    pub seed: Option<u64>,
    /// A folder in which the game keeps things between runs, such as the racer's ghosts
    #[arg(long, value_name = "FOLDER")]
    library: Option<PathBuf>,
    /// The number of players
    #[arg(long, value_name = "N")]
    players: Option<usize>,
}

impl SetupArgs {
    /// Those that the flags name, and those that the level led to.
    pub fn files(&self, level: &LevelReport) -> Vec<PathBuf> {
        let named = self.level.iter().map(|typed| LevelRequest::new(typed).path);
        named.chain(self.mapping.iter().chain(&self.tuning).chain(&level.files).cloned()).collect()
    }

    pub fn engine(&self, catalog: &Catalog) -> Result<Arc<dyn Engine>, Error> {
        catalog.choose_for(self.game.as_deref(), self.overrides().level.as_ref())
    }

    pub fn overrides(&self) -> Overrides {
        let Self { level, tuning, preset, set, seed, players, library, .. } = self.clone();
        let level = level.map(|typed| LevelRequest { mapping: self.mapping.clone(), ..LevelRequest::new(&typed) });
        Overrides { level, tuning, preset, values: set, seed, players, library }
    }
}

/// One run to read.
#[derive(Args)]
pub struct RunArgs {
    /// A session, its RON export, or a JSON Lines trace
    pub session: PathBuf,
    /// Read this branch instead of the head
    #[arg(long, value_name = "NAME")]
    pub branch: Option<String>,
    #[command(flatten)]
    pub setup: SetupArgs,
}

#[derive(Args)]
pub struct RangeArgs {
    /// The first tick
    #[arg(long, value_name = "TICK")]
    from: Option<u32>,
    /// The last tick
    #[arg(long, value_name = "TICK")]
    to: Option<u32>,
}

impl RangeArgs {
    pub fn is_whole(&self) -> bool {
        self.from.is_none() && self.to.is_none()
    }

    pub fn within(&self, span: TickRange) -> Result<TickRange, Error> {
        let range = TickRange::new(
            self.from.map_or(span.from, Tick).max(span.from),
            self.to.map_or(span.to, Tick).min(span.to),
        );
        let empty = || Error::new("--from and --to leave no tick").mend(format!("The run has {span}."));
        (range.count() > 0).then_some(range).ok_or_else(empty)
    }
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
pub enum ExportFormat {
    /// The whole session, which reads back the same
    Ron,
    /// A session file, for a range or another set-up
    Ticks,
    /// Its input script
    Inputs,
    /// Its state at each tick, one JSON object a line
    Jsonl,
}

/// A first argument that is no command is taken for a file, which would hide a slip such as `fnid`.
pub fn refuse_mistyped_command() -> Result<(), Error> {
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
                .mend(format!("Did you mean `{command}`?")))
        }
        _ => Ok(()),
    }
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("write a number of seconds, such as 30")
}
