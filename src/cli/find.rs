//! `find`: lists the ranges of ticks in which a condition holds, in a run or in each of a folder.

use std::path::PathBuf;

use clap::Args;
use serde_json::json;

use super::args::RunArgs;
use super::console::{CommandResult, ExitStatus, say, say_json, warn_of_all, with_progress};
use super::folder::{ShardArgs, print_by_message};
use super::open::{parse_expression, print_pass_warnings};
use crate::analysis;
use crate::base::{Error, words};
use crate::condition::Expression;
use crate::library::{Found, Table, each_run, open_run, search_run, without_file};
use crate::ops::OpenOptions;
use crate::sim::Catalog;

#[derive(Args)]
pub struct FindArgs {
    /// Report as JSON
    #[arg(long)]
    json: bool,
    /// Report as CSV, with a row for each hit
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    #[command(flatten)]
    shard: ShardArgs,
    #[command(flatten)]
    run: RunArgs,
    /// Such as "player.y > 150 && player.vy >= 5"
    #[arg(allow_hyphen_values = true, help_heading = None)]
    condition: String,
}

pub fn run(args: &FindArgs, catalog: &Catalog) -> CommandResult {
    let options = OpenOptions { condition: Some(args.condition.clone()), ..args.run.options() };
    if args.run.session.is_dir() || args.csv || args.shard.shard.is_some() {
        return search_each(args, options, catalog);
    }
    let recording = args.run.open_states_with(options, catalog)?;
    let source = &recording.source;
    let condition = parse_expression(&args.condition, |text| Expression::condition(text, source.symbols()))?;
    let (hits, stop) = with_progress("Searching", |job| analysis::find(source, &condition, job));
    let mut warnings = recording.warnings();
    warnings.extend(print_pass_warnings(source, stop, &[(&condition, hits.seen_names)])?);
    if hits.ranges.is_empty() {
        source.refuse_if_damaged("there is no hit")?;
    }
    if args.json {
        say_json(&json!({ "hits": hits.ranges, "warnings": warnings }))?;
    } else {
        hits.ranges.iter().try_for_each(say)?;
        say(format!("{} in {}", words::counted(hits.ranges.len(), "hit"), source.span()))?;
    }
    Ok((!hits.ranges.is_empty()).into())
}

type FileResult = (PathBuf, Result<Found, Error>);

fn search_each(args: &FindArgs, options: OpenOptions, catalog: &Catalog) -> CommandResult {
    let files = args.shard.runs_in(std::slice::from_ref(&args.run.session))?;
    let catalog = catalog.clone();
    let condition = args.condition.clone();
    let search = move |file: &PathBuf, job: &_| search_run(&open_run(file, &options, &catalog, job)?, &condition, job);
    let results = with_progress("Searching", |job| each_run(&files, job, search));
    let results: Vec<FileResult> = files.into_iter().zip(results).collect();

    let searched = || results.iter().filter_map(|(file, found)| Some((file.as_path(), found.as_ref().ok()?)));
    let failed =
        || results.iter().filter_map(|(file, found)| Some((file.as_path(), without_file(file, found.as_ref().err()?))));
    print_by_message(
        "warning",
        searched().flat_map(|(file, found)| found.warnings.iter().map(move |text| (file, text.clone()))),
    );
    if searched().all(|(_, found)| !found.doubts.is_empty()) {
        warn_of_all(searched().take(1).flat_map(|(_, found)| &found.doubts));
    }
    print_by_message("error", failed());

    let with_hits = || searched().filter(|(_, found)| !found.hits.is_empty());
    if args.json {
        say_json(&json!({ "results": results.iter().map(result_json).collect::<Vec<_>>() }))?;
    } else if args.csv {
        let hits = with_hits().flat_map(|(file, found)| found.hits.iter().map(move |hit| (file, hit)));
        let rows =
            hits.map(|(file, hit)| vec![Table::text(file.display()), Table::count(hit.from.0), Table::count(hit.to.0)]);
        say(Table { columns: ["file", "from", "to"].map(str::to_owned).into(), rows: rows.collect() }.to_csv())?;
    } else {
        for (file, found) in with_hits() {
            say(format!("{}: {}", file.display(), words::listed(&found.hits)))?;
        }
        let hits = words::counted(searched().map(|(_, found)| found.hits.len()).sum::<usize>(), "hit");
        let unsearched = failed().next().map(|_| format!("; {} could not be searched", failed().count()));
        say(format!(
            "{hits} in {} of {}{}",
            with_hits().count(),
            words::counted(searched().count(), "run"),
            unsearched.unwrap_or_default()
        ))?;
    }
    // "No" needs every file.
    let has_hit = with_hits().next().is_some();
    Ok(if !has_hit && failed().next().is_some() { ExitStatus::Error } else { has_hit.into() })
}

fn result_json((file, found): &FileResult) -> serde_json::Value {
    let name = file.display().to_string();
    match found {
        Ok(Found { hits, warnings, doubts }) => {
            json!({ "file": name, "hits": hits, "warnings": ([&warnings[..], doubts].concat()), "error": null })
        }
        Err(error) => json!({ "file": name, "hits": [], "warnings": [], "error": without_file(file, error) }),
    }
}
