//! `rng`: tests a session's random draws, or the bare generator, for fairness.

use std::path::PathBuf;

use clap::{Args, value_parser};
use serde_json::json;

use super::args::{RangeArgs, RunArgs, SetupArgs};
use super::console::{CommandResult, say, say_json, warn_of_all, with_progress};
use super::folder::print_by_message;
use super::open::{parse_expression, print_pass_warnings};
use crate::analysis::random::{
    Bar, DrawFilter, DrawLog, DrawSource, Experiment, Fairness, FairnessReport, LoggedDraw, LoggedTest, LoggedValues,
    Weight,
};
use crate::base::{Error, TickRange, words};
use crate::condition::Expression;
use crate::game::random::ParkMiller;
use crate::library::{PooledDraws, RunDraws, each_run, open_run, run_files, without_file};
use crate::session::record::keys;
use crate::sim::Catalog;
use crate::source::TraceOptions;

const BAR_COLUMNS: f64 = 40.0;

#[derive(Args)]
pub struct RngArgs {
    /// A session, a trace, or a folder whose draws are pooled; without either, the bare generator is tested from --seed
    session: Option<PathBuf>,
    /// How many values the bare generator draws [default: 10000]
    #[arg(long, value_name = "N", conflicts_with = "session", value_parser = value_parser!(u32).range(1..=i64::from(Experiment::MAX_DRAWS)))]
    count: Option<u32>,
    /// The bare generator's multiplier [default: 16807]
    #[arg(long, value_name = "A", conflicts_with = "session", value_parser = value_parser!(u32).range(1..i64::from(ParkMiller::MODULUS)))]
    multiplier: Option<u32>,
    /// Only the draws from this stream
    #[arg(long, value_name = "NAME", requires = "session")]
    stream: Option<String>,
    /// Only the draws made at this line
    #[arg(long, value_name = "FILE:LINE", requires = "session")]
    site: Option<String>,
    /// Test this value of the state, on each tick that has it, in place of the draws
    #[arg(long, value_name = "EXPRESSION", requires = "session", conflicts_with_all = ["stream", "site"])]
    of: Option<String>,
    /// Only the ticks on which this holds
    #[arg(long, value_name = "CONDITION", requires = "of")]
    when: Option<String>,
    /// How likely each value should be [default: all equally]
    #[arg(long, value_name = "NAME=W,...", value_delimiter = ',', requires = "of")]
    weights: Vec<Weight>,
    #[command(flatten)]
    range: RangeArgs,
    /// List every draw too
    #[arg(long)]
    list: bool,
    /// Exit with 1 if any verdict is "not fair"
    #[arg(long)]
    strict: bool,
    /// Read this branch instead of the head
    #[arg(long, value_name = "NAME", requires = "session")]
    branch: Option<String>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    setup: SetupArgs,
    #[command(flatten)]
    trace: TraceOptions,
}

impl RngArgs {
    fn run_args(&self) -> Option<RunArgs> {
        let session = self.session.clone()?;
        Some(RunArgs { session, branch: self.branch.clone(), setup: self.setup.clone(), trace: self.trace.clone() })
    }
}

pub fn run(args: &RngArgs, catalog: &Catalog) -> CommandResult {
    if let Some((text, run)) = args.of.as_ref().zip(args.run_args()) {
        return test_value(text, args, &run, catalog);
    }
    let (log, filter) = gather(args, catalog)?;
    let pooled = FairnessReport::new(&log, log.select(&filter));
    let sites = if args.session.is_some() { FairnessReport::of_each_site(&log, &filter) } else { Vec::new() };
    let is_listed = |drawn: &&LoggedDraw| {
        args.list && filter.admits(log.origin(drawn)) && filter.ticks.is_none_or(|ticks| ticks.contains(drawn.tick))
    };
    let listed = log.draws.iter().filter(is_listed);
    let verdict = sites.iter().map(|(_, report)| report.verdict()).fold(pooled.verdict(), Fairness::max);
    if args.json {
        let mut json = to_json(&pooled, None);
        json["verdict"] = json!(verdict);
        json["sites"] = sites.iter().map(|(origin, report)| to_json(report, Some(origin))).collect();
        if args.list {
            json["list"] = listed.map(|drawn| draw_json(&log, drawn)).collect();
        }
        say_json(&json)?;
    } else {
        for drawn in listed {
            say(format!("tick {}: {}", drawn.tick, log.in_full(drawn)))?;
        }
        for (DrawSource { stream, site, is_reported }, report) in &sites {
            say(format!(
                "{} `{stream}` at {site}\n{}\n",
                if *is_reported { "Reported as" } else { "Stream" },
                describe(report)
            ))?;
        }
        if sites.len() != 1 {
            say(format!(
                "{}\n{}",
                if sites.is_empty() { "All draws" } else { "All draws from streams together" },
                describe(&pooled)
            ))?;
        }
    }
    Ok((!args.strict || verdict != Fairness::Unfair).into())
}

fn test_value(text: &str, args: &RngArgs, run: &RunArgs, catalog: &Catalog) -> CommandResult {
    let source = run.open_states(catalog)?.source;
    let value = parse_expression(text, |text| Expression::parse(text, source.symbols()))?;
    let when =
        parse_expression(args.when.as_deref().unwrap_or("true"), |text| Expression::condition(text, source.symbols()))?;
    let range = args.range.within(source.span())?;
    let mut values = with_progress("Reading", |job| LoggedValues::of(&source, [&value, &when], range, job));
    let searched: Vec<_> = [&value, &when].into_iter().zip(values.seen_names.clone()).collect();
    print_pass_warnings(&source, values.stop.take(), &searched)?;
    let LoggedTest { log, mut report, expected, warning } = values.test(&args.weights)?;
    warn_of_all(&warning);
    let listed = log.draws.iter().filter(|_| args.list);
    if args.json {
        let mut json = to_json(&report, None);
        json["asked"] = json!(expected);
        json["sites"] = json!([]);
        if args.list {
            json["list"] = listed.map(|drawn| draw_json(&log, drawn)).collect();
        }
        say_json(&json)?;
    } else {
        listed.into_iter().try_for_each(|drawn| say(format!("tick {}: {}", drawn.tick, drawn.result)))?;
        report.asked = None;
        say(format!("`{text}` against {expected}\n{}", describe(&report)))?;
    }
    Ok((!args.strict || report.verdict() != Fairness::Unfair).into())
}

fn gather(args: &RngArgs, catalog: &Catalog) -> Result<(DrawLog, DrawFilter), Error> {
    let Some(run) = args.run_args() else {
        let usual = Experiment::default();
        let seed = args.setup.seed.unwrap_or(usual.seed);
        let multiplier = args.multiplier.unwrap_or(usual.multiplier);
        if !args.range.is_whole() {
            return Err(Error::new("--from and --to need a session").help("Use --count for the bare generator."));
        }
        return Ok((
            Experiment { seed, multiplier, count: args.count.unwrap_or(usual.count) }.run(),
            DrawFilter::default(),
        ));
    };
    let session = &run.session;
    let (log, ticks) =
        if session.is_dir() { (pooled_draws(args, &run, catalog)?, None) } else { own_draws(args, &run, catalog)? };
    let filter = DrawFilter { stream: args.stream.clone(), site: args.site.clone(), ticks };
    if (filter.stream.is_some() || filter.site.is_some())
        && !log.origins.iter().any(|(origin, _)| filter.admits(origin))
    {
        let known =
            words::listed(log.origins.iter().map(|(origin, _)| format!("`{}` at {}", origin.stream, origin.site)));
        let help = if known.is_empty() {
            "The session has no draws at all.".to_owned()
        } else {
            format!("Choose from {known}.")
        };
        return Err(Error::new("nothing was drawn from that stream or at that site").help(help).in_file(session));
    }
    Ok((log, filter))
}

fn own_draws(args: &RngArgs, run: &RunArgs, catalog: &Catalog) -> Result<(DrawLog, Option<TickRange>), Error> {
    let recording = run.open(catalog)?;
    match recording.source.trace() {
        Some(trace) if trace.carries(keys::RNG) => {}
        Some(_) => {
            let help = "Name a logged value to test with --of, or log the draws in `@rng`.";
            return Err(Error::new("this is a trace without random draws").help(help).in_file(&run.session));
        }
        None => drop(recording.replay(catalog).map_err(|error| error.in_file(&run.session))?),
    }
    let ticks = args.range.within(recording.source.span())?;
    let (log, stop) = with_progress("Replaying", |job| DrawLog::of(&recording.source, job));
    print_pass_warnings(&recording.source, stop, &[])?;
    Ok((log, Some(ticks)))
}

fn pooled_draws(args: &RngArgs, run: &RunArgs, catalog: &Catalog) -> Result<DrawLog, Error> {
    if args.list || !args.range.is_whole() {
        return Err(Error::new("--list, --from and --to need one session, not a folder"));
    }
    let files = run_files(&run.session)?;
    let count = files.len();
    let options = run.options();
    let catalog = catalog.clone();
    let draws_of =
        move |file: &PathBuf, job: &_| RunDraws::of(&open_run(file, &options, &catalog, job)?, count, &catalog, job);
    let runs = with_progress("Replaying", |job| each_run(&files, job, draws_of));
    let failed = files
        .iter()
        .zip(&runs)
        .filter_map(|(file, draws)| Some((file.as_path(), without_file(file, draws.as_ref().err()?))));
    print_by_message("warning", failed);
    if runs.iter().all(Result::is_err) {
        return Err(Error::new("no session of the folder can be replayed").in_file(&run.session));
    }
    let pooled = PooledDraws::of(runs.iter().flatten());
    warn_of_all(&pooled.notes());
    Ok(pooled.log)
}

fn to_json(report: &FairnessReport, origin: Option<&DrawSource>) -> serde_json::Value {
    json!({
        "stream": origin.map(|origin| origin.stream), "site": origin.map(|origin| origin.site.to_string()),
        "draws": report.draws.len(), "last": report.last_raw(), "asked": report.asked.as_ref().map(ToString::to_string),
        "verdict": report.verdict(), "tests": report.tests, "histogram": report.bars,
    })
}

fn draw_json(log: &DrawLog, drawn: &LoggedDraw) -> serde_json::Value {
    let DrawSource { stream, site, .. } = log.origin(drawn);
    json!({
        "tick": drawn.tick, "stream": stream, "site": site.to_string(),
        "raw": drawn.raw, "result": drawn.result, "asked": log.asked(drawn).to_string(),
    })
}

fn describe(report: &FairnessReport) -> String {
    let asked = report.asked.as_ref().map(|asked| format!(", {asked}")).unwrap_or_default();
    let last = report.last_raw().map(|raw| format!("; last raw value {raw}")).unwrap_or_default();
    let mut lines =
        vec![format!("  {}{asked}{last}: {}", words::counted(report.draws.len(), "draw"), report.verdict().words())];
    lines.extend(report.tests.iter().map(|test| {
        format!("  {:<20}n {:<9}p {:<10}{}", test.name, test.samples, test.p_text(), test.verdict.words())
    }));
    let tallest = report.bars.iter().map(|bar| bar.count).max().unwrap_or(0);
    let row = |Bar { label, count, band: [low, high], .. }: &Bar| {
        let bar = "#".repeat((*count as f64 / tallest as f64 * BAR_COLUMNS).round() as usize);
        let outside = if (*low..=*high).contains(&(*count as f64)) {
            String::new()
        } else {
            format!("  (expected {low:.0} to {high:.0})")
        };
        format!("  {label:>8} {count:>7} {bar}{outside}")
    };
    if report.verdict() != Fairness::TooFew {
        lines.extend(report.bars.iter().map(row));
    }
    lines.join("\n")
}
