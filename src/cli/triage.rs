//! `triage`: the bug reports of a folder with their verdicts, duplicates together.

use std::collections::HashMap;
use std::path::PathBuf;

use clap::Args;
use serde_json::{Value as JsonValue, json};

use super::console::{CommandResult, ExitStatus, say, say_json, with_progress};
use crate::analysis::Status;
use crate::base::{Job, words};
use crate::library::{Bug, BugGroup, each_run, group_bugs, run_files, try_failures};
use crate::sim::Catalog;

#[derive(Args)]
pub struct TriageArgs {
    /// A folder of reports
    folder: PathBuf,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    /// Report as CSV, with a row for each report
    #[arg(long, conflicts_with = "json")]
    csv: bool,
}

pub fn run(args: &TriageArgs, catalog: &Catalog) -> CommandResult {
    let files = run_files(&args.folder)?;
    let bugs = with_progress("Verifying", |job| read_bugs(&files, catalog, job));
    let groups = with_progress("Comparing", |job| compare(&bugs, catalog, job));
    let without_report = files.len() - bugs.len();
    if args.json {
        say_json(
            &json!({ "groups": groups.iter().map(group_json).collect::<Vec<_>>(), "without_report": without_report }),
        )?;
    } else if args.csv {
        say(BugGroup::table(&groups).to_csv())?;
    } else {
        groups.iter().try_for_each(|group| say(describe(group)))?;
        let others =
            (without_report > 0).then(|| format!("; {} with no report", words::counted(without_report, "other run")));
        say(format!(
            "{} in {}{}",
            words::counted(bugs.len(), "report"),
            words::counted(groups.len(), "group"),
            others.unwrap_or_default()
        ))?;
    }
    Ok(ExitStatus::Yes)
}

fn read_bugs(files: &[PathBuf], catalog: &Catalog, job: &Job) -> Vec<Bug> {
    let catalog = catalog.clone();
    let read = each_run(files, job, move |file, job| Ok(Bug::read(file, &catalog, job)));
    files
        .iter()
        .zip(read)
        .filter_map(|(file, bug)| bug.unwrap_or_else(|hang| Some(Bug::unreadable(file, hang))))
        .collect()
}

fn compare(bugs: &[Bug], catalog: &Catalog, job: &Job) -> Vec<BugGroup> {
    let trials: Vec<_> = bugs.iter().map(|bug| (bug.clone(), Vec::from_iter(bug.failures_to_try(bugs)))).collect();
    let catalog = catalog.clone();
    let results = each_run(&trials, job, move |(bug, failures), job| {
        try_failures(&bug.file, bug.near_mark(), failures, &catalog, job)
    });
    let mut near = HashMap::new();
    for ((bug, failures), ticks) in trials.iter().zip(results) {
        near.extend(failures.iter().map(|failure| (&bug.file, failure.as_str())).zip(ticks.unwrap_or_default()));
    }
    group_bugs(&Vec::from_iter(bugs), |bug, failure| near.get(&(&bug.file, failure)).copied().flatten())
}

fn describe(group: &BugGroup) -> String {
    let mut lines = vec![format!("{}: {}", group.word(), group.title().replace('\n', " "))];
    for bug in &group.bugs {
        let keep =
            if group.keeper().is_some_and(|keeper| keeper.file == bug.file) { "  <- the one to keep" } else { "" };
        let facts = [
            bug.verdict.word().to_owned(),
            words::counted(bug.last_tick.0, "tick"),
            bug.build.clone(),
            bug.age().map(words::ago).unwrap_or_default(),
        ];
        lines.push(format!(
            "  {}: {}{keep}",
            bug.file.display(),
            words::listed(facts.iter().filter(|fact| !fact.is_empty()))
        ));
        if bug.title != group.title() {
            lines.push(format!("    {}", bug.title.replace('\n', " ")));
        }
        if bug.verdict.status > Status::Reproduces {
            lines.push(format!("    {}", bug.verdict.summary.replace('\n', " ")));
        }
    }
    if !group.reasons.is_empty() {
        lines.push(format!("  They have {}.", group.reasons.join("; ")));
    }
    lines.extend(group.suggestions.iter().map(|suggestion| format!("  {suggestion}.")));
    lines.join("\n") + "\n"
}

fn group_json(group: &BugGroup) -> JsonValue {
    let name = |bug: &Bug| bug.file.display().to_string();
    let report = |bug: &Bug| {
        json!({
            "file": name(bug), "title": bug.title, "status": bug.verdict.status, "conclusive": bug.verdict.is_conclusive,
            "message": bug.verdict.summary, "build": bug.build, "ticks": bug.last_tick, "tick": bug.mark,
            "age_seconds": bug.age().map(|age| age.as_secs()),
        })
    };
    let suggestions = group.suggestions.iter().map(|suggestion| {
        json!({
            "title": suggestion.other_title, "failure": suggestion.failure,
            "file": suggestion.file.display().to_string(), "tick": suggestion.tick,
        })
    });
    json!({
        "title": group.title(),
        "status": group.status(),
        "conclusive": group.is_conclusive(),
        "files": group.bugs.iter().map(name).collect::<Vec<_>>(),
        "keep": group.keeper().map(name),
        "reasons": group.reasons,
        "suggestions": suggestions.collect::<Vec<_>>(),
        "reports": group.bugs.iter().map(report).collect::<Vec<_>>(),
    })
}
