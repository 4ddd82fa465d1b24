//! `bench`: prints what the debugger costs on a game.

use std::sync::Arc;
use std::time::Duration;

use clap::Args;
use serde::Serialize;

use super::Games;
use super::args::{DEFAULT_MEGABYTES, SetupArgs};
use super::console::{CommandResult, ExitStatus, say, say_json, with_progress};
use super::open::parse_expression;
use crate::analysis::explore::random_inputs;
use crate::base::{Error, Tick};
use crate::bench::{
    ChildFigures, Figures, LibraryFigures, TraceFigures, measure, measure_child, measure_library, measure_trace,
};
use crate::condition::Expression;
use crate::session::Session;
use crate::timeline::{Budget, Timeline};

#[derive(Args)]
pub struct BenchArgs {
    /// A condition to search for
    #[arg(allow_hyphen_values = true)]
    condition: String,
    /// Another on the same paths
    #[arg(allow_hyphen_values = true)]
    changed: String,
    /// How many ticks of random input to play
    #[arg(long, value_name = "N", default_value_t = 108_000, value_parser = clap::value_parser!(u32).range(1_000..=i64::from(Tick::LIMIT.0)))]
    ticks: u32,
    /// Repeat the measurements for this long; the best time of each counts
    #[arg(long, value_name = "N", default_value_t = 30)]
    seconds: u64,
    /// Measure a folder of this many sessions, each of --ticks, in place of one
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(10..))]
    sessions: Option<u16>,
    /// Measure the search of this trace, in place of a game
    #[arg(long, value_name = "FILE", conflicts_with = "sessions")]
    trace: Option<std::path::PathBuf>,
    /// Report as JSON, with times in seconds
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    setup: SetupArgs,
}

/// With a project, its game is measured against the same one linked.
pub fn run(args: &BenchArgs, Games { linked, loops, project, catalog }: &Games<'_>) -> CommandResult {
    let budget = Budget::megabytes(DEFAULT_MEGABYTES);
    if let Some(trace) = &args.trace {
        let figures = measure_trace(trace, [&args.condition, &args.changed], budget)?;
        return print(&figures, &trace_rows(&figures), args.json);
    }
    let name = args.setup.backend(catalog)?.info().name.clone();
    let backend = linked.find(&name).ok_or_else(|| {
        Error::new(format!("there is no bare loop to measure against, because this program does not contain `{name}`"))
            .help("Run `bench` with the game's own debugger.")
    })?;
    let loops = loops[linked.names().position(|own| own == name).unwrap_or_default()];
    let (mut session, _) = Session::begin(&*backend, &args.setup.for_new_game(catalog))?;
    let timeline = Timeline::new(backend, Arc::clone(session.history()), Budget::NONE);
    let parse = |text: &str| parse_expression(text, |text| Expression::condition(text, timeline.symbols()));
    let conditions = [parse(&args.condition)?, parse(&args.changed)?];
    if let Some(sessions) = args.sessions {
        let figures = measure_library(&timeline, loops, [sessions.into(), args.ticks as usize], &args.condition)?;
        return print(&figures, &library_rows(&figures), args.json);
    }
    session.history_mut().inputs = random_inputs(&timeline, args.ticks);
    with_progress("Recording", |job| timeline.finalize(&mut session, job)).map_err(Error::from)?;
    if let Some(crash) = &session.history().crash {
        return Err(Error::new(crash).help("Measure fewer --ticks.").into());
    }
    let timeline = timeline.with_history(Arc::clone(session.history()));
    let duration = Duration::from_secs(args.seconds);
    if let Some(project) = project {
        let figures = measure_child(&session, &timeline, loops, project, &conditions[0], (budget, duration))?;
        return print(&figures, &child_rows(&figures), args.json);
    }
    let figures = measure(&session, &timeline, loops, &conditions, budget, duration)?;
    print(&figures, &rows(&figures), args.json)
}

fn print(figures: &impl Serialize, rows: &[(&str, String)], as_json: bool) -> CommandResult {
    if as_json {
        say_json(figures)?;
    } else {
        rows.iter().try_for_each(|(label, figure)| say(format!("{label:<44}{figure:>12}")))?;
    }
    Ok(ExitStatus::Yes)
}

fn child_rows(figures: &ChildFigures) -> [(&'static str, String); 10] {
    let cached = &figures.replay_only;
    let ticks = f64::from(cached.ticks.0);
    [
        ("find as a child, in linked finds", format!("{:.2}x", figures.find_child / figures.find_linked)),
        ("a child's start", format!("{:.0} ms", figures.start * 1e3)),
        (
            "reload, without the start, in bare replays",
            format!("{:.2}x", (figures.reload - figures.start) / figures.bare),
        ),
        ("replay-only: find, in bare replays", format!("{:.2}x", figures.find_replay_only / figures.bare)),
        ("replay-only: ticks indexed in the time", cached.ticks.to_string()),
        ("replay-only: indexing a tick", format!("{:.2} ms", cached.indexing * 1e3 / ticks)),
        ("replay-only: stored for a tick", format!("{:.2} kB", cached.cache_bytes as f64 / 1e3 / ticks)),
        ("replay-only: seek, 99th percentile", format!("{:.1} ms", cached.seek_99th_percentile * 1e3)),
        ("replay-only: steps played in all seeks", cached.steps_played.to_string()),
        ("replay-only: memory grown", megabytes(cached.grown_bytes)),
    ]
}

fn library_rows(figures: &LibraryFigures) -> [(&'static str, String); 8] {
    let of_a_query = |seconds: f64| format!("{:.1}%", 100.0 * seconds / figures.query);
    [
        ("sessions", figures.sessions.to_string()),
        ("the bare loops", format!("{:.2} s", figures.bare)),
        ("a query, in CPU time", format!("{:.2}x", figures.query / figures.bare)),
        ("cores busy", format!("{:.2} of {}", figures.busy_cores, figures.cores)),
        ("listing the files, of a query", of_a_query(figures.listing)),
        ("reading their headers, of a query", of_a_query(figures.describing)),
        ("ten times the sessions", format!("{:.1}x", figures.query / figures.query_of_a_tenth)),
        ("memory grown", megabytes(figures.grown_bytes)),
    ]
}

fn trace_rows(&TraceFigures { opening, find, find_changed }: &TraceFigures) -> [(&'static str, String); 4] {
    [
        ("opening", format!("{opening:.3} s")),
        ("the first search", format!("{find:.3} s")),
        ("a changed condition, in the first search", format!("{:.3}x", find_changed / find)),
        ("a changed condition, in that with opening", format!("{:.3}x", find_changed / (opening + find))),
    ]
}

fn megabytes(bytes: Option<usize>) -> String {
    bytes.map_or("unknown".to_owned(), |bytes| format!("{} MB", bytes >> 20))
}

fn rows(figures: &Figures) -> [(&'static str, String); 15] {
    let step = figures.bare / f64::from(figures.ticks.0);
    let for_a_tick = |seconds: f64| format!("{:.0} ns", seconds * 1e9 / f64::from(figures.ticks.0));
    let ratio = |seconds: f64| seconds / figures.bare;
    [
        ("ticks", figures.ticks.to_string()),
        ("a bare step", for_a_tick(figures.bare)),
        ("find, one core", format!("{:.2}x", ratio(figures.find))),
        ("find, all cores, indexed", format!("{:.2}x", ratio(figures.find_indexed))),
        ("find, changed condition", format!("{:.3}x", ratio(figures.find_changed))),
        ("recording", format!("{:.2}x", ratio(figures.recording))),
        ("a hash of the whole state", for_a_tick(figures.hashing)),
        ("indexing a tick", for_a_tick(figures.indexing)),
        ("indexing, in (a step + 3 hashes)", format!("{:.2}x", figures.indexing / figures.indexing_target)),
        ("seek, 99th percentile", format!("{:.3}%", 100.0 * ratio(figures.seek_99th_percentile))),
        (
            "step back, in (10 steps + 2 restores)",
            format!("{:.2}x", figures.step_back / (10.0 * step + 2.0 * figures.restore)),
        ),
        ("saved", format!("{:.0} kB", figures.file_bytes as f64 / 1e3)),
        ("caches", format!("{} MB", figures.cache_bytes >> 20)),
        ("memory grown", megabytes(figures.grown_bytes)),
        ("find and recording together", format!("{:.3} s", figures.find + figures.recording)),
    ]
}
