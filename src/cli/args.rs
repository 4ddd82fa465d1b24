//! The flags that several commands share. Their names are a contract with users' scripts.

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use clap::{Args, ValueEnum};

use crate::base::{Error, Tick, TickRange};
use crate::game::{LevelReport, LevelRequest};
use crate::project::{LayoutKind, Project};
use crate::relay::JoinOptions;
use crate::sim::{Assignment, Backend, Catalog, Overrides};
use crate::source::TraceOptions;

pub const DEFAULT_MEGABYTES: usize = 256;

#[derive(Args)]
pub struct WindowArgs {
    /// The game on a relay to open.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    #[arg(skip)]
    pub join_options: Option<Box<JoinOptions>>,
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    #[arg(skip)]
    pub project: Option<Project>,
    /// A session, trace, level, link or folder of runs to open in the window; without one, a demo plays
    pub file: Option<PathBuf>,
    /// Open this branch instead of the head
    #[arg(long, value_name = "NAME", requires = "file")]
    pub branch: Option<String>,
    /// Open at this tick
    #[arg(long, value_name = "N", requires = "file")]
    pub tick: Option<u32>,
    /// Start in this layout, and not in the one that was used last
    #[arg(long, value_name = "NAME")]
    pub layout: Option<LayoutKind>,
    /// A RON file that binds keys to the game's controls
    #[arg(long, value_name = "FILE")]
    pub bindings: Option<PathBuf>,
    /// The memory that snapshots, lanes and plots may take
    #[arg(long, value_name = "MEGABYTES", default_value_t = DEFAULT_MEGABYTES)]
    pub memory: usize,
    #[command(flatten)]
    pub setup: SetupArgs,
    #[command(flatten)]
    pub trace: TraceOptions,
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
    /// A file of tuning values: RON for a Rust game, or else JSON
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

    pub fn backend(&self, catalog: &Catalog) -> Result<Arc<dyn Backend>, Error> {
        catalog.choose_for(self.game.as_deref(), self.for_new_game(catalog).level.as_ref())
    }

    pub fn for_new_game(&self, catalog: &Catalog) -> Overrides {
        catalog.for_new_game(&self.overrides())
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
    /// A session, its RON export, or a trace; - is standard input
    pub session: PathBuf,
    /// Read this branch instead of the head
    #[arg(long, value_name = "NAME")]
    pub branch: Option<String>,
    #[command(flatten)]
    pub setup: SetupArgs,
    #[command(flatten)]
    pub trace: TraceOptions,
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
        let empty = || Error::new("--from and --to leave no tick").help(format!("The run has {span}."));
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

/// The one that `--tick` names, or else the last.
pub fn tick_within(asked: Option<u32>, span: TickRange) -> Result<Tick, Error> {
    let tick = asked.map_or(span.to, Tick);
    let outside = || Error::new(format!("--tick {tick} is outside the run")).help(format!("Name one of {span}."));
    span.contains(tick).then_some(tick).ok_or_else(outside)
}

pub fn parse_seconds(text: &str) -> Result<Duration, &'static str> {
    text.parse()
        .ok()
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or("write a number of seconds, such as 30")
}
