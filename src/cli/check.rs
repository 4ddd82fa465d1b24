//! `check`: loads a level, and says how it was understood.

use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use serde_json::json;

use super::console::{CommandResult, ExitStatus, say, say_json, warn, with_progress};
use crate::base::{Error, Job, files};
use crate::game::{LevelReport, LevelRequest};
use crate::sim::{Backend, Catalog, Runner, Start};
use crate::source::{FileKind, Trace, TraceOptions};
use crate::timeline::Budget;

#[derive(Args)]
pub struct CheckArgs {
    /// A level; every level in the file, unless FILE#NAME picks one
    level: PathBuf,
    /// What the layers and tiles of an imported map mean [default: NAME.mapping.ron or mapping.ron beside it]
    #[arg(long, value_name = "FILE")]
    mapping: Option<PathBuf>,
    /// Which of this program's games
    #[arg(long, value_name = "NAME")]
    game: Option<String>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: &CheckArgs, catalog: &Catalog) -> CommandResult {
    let request = LevelRequest { mapping: args.mapping.clone(), ..LevelRequest::new(&args.level) };
    let backend = catalog.choose_for(args.game.as_deref(), Some(&request))?;
    let mut reports = vec![check(&backend, &request).map_err(|error| as_trace(&request.path).unwrap_or(error))?];
    if request.part.is_none() {
        for part in reports[0].parts.clone().into_iter().skip(1) {
            reports.push(check(&backend, &LevelRequest { part: Some(part), ..request.clone() })?);
        }
    }
    if args.json {
        say_json(&json!({ "game": backend.info().name, "levels": reports.iter().map(to_json).collect::<Vec<_>>() }))?;
        return Ok(ExitStatus::Yes);
    }
    for LevelReport { name, imported_from, layers, notes, warnings, .. } in &reports {
        say(format!("{name}{}", imported_from.map(|editor| format!(" (imported from {editor})")).unwrap_or_default()))?;
        for layer in layers {
            say(format!("  layer {}: {} by {}, {} filled", layer.name, layer.width, layer.height, layer.filled))?;
        }
        notes.iter().try_for_each(|note| say(format!("  {note}")))?;
        for warning in warnings.iter() {
            warn(format!("{name}: {warning}"));
        }
    }
    Ok(ExitStatus::Yes)
}

fn to_json(report: &LevelReport) -> serde_json::Value {
    let mut level = json!(report);
    if let Some(map) = &report.map {
        let findings = map.findings.iter().map(|finding| {
            json!({
                "layer": finding.layer, "name": finding.name, "count": finding.count, "meaning": finding.meaning,
                "reason": finding.reason, "guess": finding.is_guess,
            })
        });
        let cell = [0, 1].map(|axis| map.start[axis] + map.origin[axis]);
        level["findings"] = findings.collect();
        level["start"] = json!({ "cell": cell, "reason": map.start_reason, "guess": map.is_start_guessed });
    }
    level
}

/// For a file that is no level, because it is a log of several states.
fn as_trace(path: &std::path::Path) -> Option<Error> {
    FileKind::of(path).ok().filter(|kind| {
        *kind == FileKind::Trace || (*kind == FileKind::Other && files::has_extension(path, &["json"]))
    })?;
    let trace = Trace::open(path, &TraceOptions::default(), Budget::NONE, &Job::default()).ok()?;
    let is_clean = trace.state_count() > 1 && trace.reading.damaged == 0;
    is_clean.then(|| Error::new("this is a trace, not a level").help("`info` tells how it is read.").in_file(path))
}

/// A level that loads but cannot be started on is no good either.
fn check(backend: &Arc<dyn Backend>, request: &LevelRequest) -> Result<LevelReport, Error> {
    let (level, report) = backend.load_level(request);
    let start = Start { level: level?, ..backend.default_start()? };
    let started = with_progress("Starting", |job| Runner::started(backend, &start, job));
    started.map_err(|stop| Error::from(stop).in_file(&request.path))?;
    Ok(report)
}
