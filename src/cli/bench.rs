//! `bench`: prints what the debugger costs on a game.

use std::sync::Arc;
use std::time::Duration;

use clap::Args;

use super::args::{DEFAULT_MEGABYTES, SetupArgs};
use super::console::{CommandResult, ExitStatus, say, say_json, with_progress};
use super::open::parse_expression;
use crate::analysis::explore::random_inputs;
use crate::base::{Error, Tick};
use crate::bench::{Figures, Loops, measure};
use crate::condition::Expression;
use crate::session::Session;
use crate::sim::Catalog;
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
    /// Report as JSON, with times in seconds
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    setup: SetupArgs,
}

/// `loops` are in the order of the catalog.
pub fn run(args: &BenchArgs, catalog: &Catalog, loops: &[Loops]) -> CommandResult {
    let backend = args.setup.backend(catalog)?;
    let loops = loops[catalog.names().position(|name| name == backend.info().name).unwrap_or_default()];
    let (mut session, _) = Session::begin(&*backend, &args.setup.overrides())?;
    let timeline = Timeline::new(backend, Arc::clone(session.history()), Budget::NONE);
    let parse = |text: &str| parse_expression(text, |text| Expression::condition(text, timeline.symbols()));
    let conditions = [parse(&args.condition)?, parse(&args.changed)?];
    session.history_mut().inputs = random_inputs(&timeline, args.ticks);
    with_progress("Recording", |job| timeline.finalize(&mut session, job)).map_err(Error::from)?;
    if let Some(crash) = &session.history().crash {
        return Err(Error::new(crash).help("Measure fewer --ticks.").into());
    }
    let timeline = timeline.with_history(Arc::clone(session.history()));
    let budget = Budget::megabytes(DEFAULT_MEGABYTES);
    let duration = Duration::from_secs(args.seconds);
    let figures = measure(&session, &timeline, loops, &conditions, budget, duration)?;
    if args.json {
        say_json(&figures)?;
    } else {
        rows(&figures).iter().try_for_each(|(label, figure)| say(format!("{label:<44}{figure:>12}")))?;
    }
    Ok(ExitStatus::Yes)
}

fn rows(figures: &Figures) -> [(&'static str, String); 12] {
    let step = figures.bare / f64::from(figures.ticks.0);
    let ratio = |seconds: f64| seconds / figures.bare;
    [
        ("ticks", figures.ticks.to_string()),
        ("a bare step", format!("{:.0} ns", step * 1e9)),
        ("find, one core", format!("{:.2}x", ratio(figures.find))),
        ("find, all cores, indexed", format!("{:.2}x", ratio(figures.find_indexed))),
        ("find, changed condition", format!("{:.3}x", ratio(figures.find_changed))),
        ("recording", format!("{:.2}x", ratio(figures.recording))),
        ("seek, 99th percentile", format!("{:.3}%", 100.0 * ratio(figures.seek_99th_percentile))),
        (
            "step back, in (10 steps + 2 restores)",
            format!("{:.2}x", figures.step_back / (10.0 * step + 2.0 * figures.restore)),
        ),
        ("saved", format!("{:.0} kB", figures.file_bytes as f64 / 1e3)),
        ("caches", format!("{} MB", figures.cache_bytes >> 20)),
        ("memory grown", figures.grown_bytes.map_or("unknown".to_owned(), |bytes| format!("{} MB", bytes >> 20))),
        ("find and recording together", format!("{:.3} s", figures.find + figures.recording)),
    ]
}
