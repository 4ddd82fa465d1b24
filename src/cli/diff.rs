//! `diff`: the first tick at which two runs differ.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::args::SetupArgs;
use super::console::{CommandResult, fields_json, say, say_json, warn, with_progress};
use crate::analysis::{self, Basis, DiffOptions, RunDiff};
use crate::base::Error;
use crate::game::Draw;
use crate::inspect::{Difference, Path};
use crate::ops::{self, OpenOptions};
use crate::sim::Catalog;
use crate::source::TraceOptions;

#[derive(Args)]
pub struct DiffArgs {
    /// A session or trace
    a: PathBuf,
    /// Another; without it, A is compared with itself under the set-up flags or on --against
    b: Option<PathBuf>,
    /// Numbers this close count as equal
    #[arg(long, default_value_t = 0.0, value_parser = parse_tolerance)]
    tolerance: f64,
    /// Leave out this path, in which [*] is every element; may be repeated
    #[arg(long, value_name = "PATH", value_parser = Path::parse)]
    ignore: Vec<Path>,
    /// The branch of A, instead of its head
    #[arg(long, value_name = "NAME")]
    branch: Option<String>,
    /// The branch of B, instead of its head
    #[arg(long, value_name = "NAME")]
    against: Option<String>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    setup: SetupArgs,
    #[command(flatten)]
    trace: TraceOptions,
}

fn parse_tolerance(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|tolerance| *tolerance >= 0.0).ok_or("write a number from 0 up, such as 0.001")
}

pub fn run(args: &DiffArgs, catalog: &Catalog) -> CommandResult {
    let overrides = args.setup.overrides();
    if args.b.is_none() && overrides.is_empty() && args.against.is_none() && args.branch.is_none() {
        let help = "Give a second run, a branch with --against, or a change such as --set gravity=0.4.";
        return Err(Error::new("there is nothing to compare it with").help(help).in_file(&args.a).into());
    }
    let open = |path, branch: Option<&String>| {
        let (game, trace) = (args.setup.game.clone(), args.trace.clone());
        let options = OpenOptions { branch: branch.cloned(), game, trace, ..OpenOptions::default() };
        with_progress("Reading", |job| ops::open(path, &options, catalog, job))
    };
    let same_branch = if args.b.is_none() && !overrides.is_empty() { args.branch.as_ref() } else { None };
    let b_path = args.b.as_ref().unwrap_or(&args.a);
    let a = open(&args.a, args.branch.as_ref())?;
    let mut b = open(b_path, args.against.as_ref().or(same_branch))?;
    b.replay_with(&overrides, catalog).map_err(|error| error.in_file(b_path))?;
    for (side, run) in [("A", &a), ("B", &b)] {
        for warning in run.warnings() {
            warn(format!("in {side}: {warning}"));
        }
    }

    let comparison = DiffOptions { tolerance: args.tolerance, ignored: args.ignore.clone() };
    let found = with_progress("Comparing", |job| analysis::diff([&a, &b], &comparison, job))?;
    if found.first_tick.is_none() {
        [&a, &b].iter().try_for_each(|run| run.source.refuse_if_damaged("the runs are the same"))?;
    }
    if args.json {
        say_json(&to_json(&found))?
    } else {
        say(describe(&found))?
    }
    Ok(found.first_tick.is_none().into())
}

fn to_json(found: &RunDiff) -> serde_json::Value {
    let draw = |draw: &Draw| json!({ "stream": draw.stream, "site": draw.site.to_string(), "raw": draw.raw, "result": draw.result });
    let first_draw = found.first_draw.as_ref().map(|first| {
        json!({ "tick": first.tick, "a": first.draws[0].as_ref().map(draw), "b": first.draws[1].as_ref().map(draw) })
    });
    let has_counts = found.basis == Basis::States;
    json!({
        "first_tick": found.first_tick, "fields": fields_json(&found.fields), "fields_tick": found.fields_tick,
        "basis": found.basis, "first_draw": first_draw, "last_ticks": found.ends, "notes": found.notes,
        "compared_ticks": has_counts.then_some(found.coverage.compared),
        "unmatched_ticks": has_counts.then_some(found.coverage.unmatched),
    })
}

fn describe(found: &RunDiff) -> String {
    let basis = match found.basis {
        Basis::States => "",
        Basis::Checksums => ", by their recorded checksums",
        Basis::Snapshots => ", judged at their embedded snapshots alone",
    };
    let mut lines = vec![match found.first_tick {
        Some(tick) => format!("The runs first differ at tick {tick}{basis}."),
        None if found.coverage.unmatched != [0; 2] => "The runs agree on the ticks that both have.".to_owned(),
        None => format!("The runs are the same up to their end at tick {}{basis}.", found.ends[0]),
    }];
    if let Some(tick) = found.fields_tick {
        let origin = if found.basis == Basis::States { "" } else { "the embedded snapshot of " };
        lines.push(format!("  at {origin}tick {tick}, in A and in B:{}", Difference::list(&found.fields)));
    }
    if let Some(first) = &found.first_draw {
        let [a, b] = first.draws.each_ref().map(|draw| match draw {
            Some(draw) => draw.to_string(),
            None => "no draw".to_owned(),
        });
        lines.push(format!("The first random draw that differs is at tick {}:\n    A: {a}\n    B: {b}", first.tick));
    }
    lines.extend(found.notes.iter().cloned());
    lines.join("\n")
}
