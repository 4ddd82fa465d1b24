use std::path::PathBuf;
use std::sync::Arc;

use clap::Args;
use serde_json::json;

use super::console::{say, say_json, warn, with_progress};
use super::{Answer, Outcome};
use crate::base::Error;
use crate::game::{LevelReport, LevelRequest};
use crate::sim::{Catalog, Engine, Runner, Start};

#[derive(Args)]
pub struct Options {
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

pub fn run(options: &Options, catalog: &Catalog) -> Outcome {
    let request = LevelRequest { mapping: options.mapping.clone(), ..LevelRequest::new(&options.level) };
    let engine = catalog.choose_for(options.game.as_deref(), Some(&request))?;
    let mut reports = vec![check(&engine, &request)?];
    for part in reports[0].parts.clone().into_iter().skip(1).filter(|_| request.part.is_none()) {
        reports.push(check(&engine, &LevelRequest { part: Some(part), ..request.clone() })?);
    }
    if options.json {
        say_json(&json!({ "game": engine.facts().name, "levels": reports }))?;
        return Ok(Answer::Yes);
    }
    for LevelReport { name, imported_from, layers, notes, warnings, .. } in &reports {
        say(format!("{name}{}", imported_from.map(|editor| format!(" (imported from {editor})")).unwrap_or_default()))?;
        for layer in layers {
            say(format!("  layer {}: {} by {}, {} filled", layer.name, layer.width, layer.height, layer.filled))?;
        }
        notes.iter().try_for_each(|note| say(format!("  {note}")))?;
        warnings.iter().for_each(|warning| warn(format!("{name}: {warning}")));
    }
    Ok(Answer::Yes)
}

/// A level that loads but cannot be started on is no good either.
fn check(engine: &Arc<dyn Engine>, request: &LevelRequest) -> Result<LevelReport, Error> {
    let (level, report) = engine.load_level(request);
    let start = Start { level: level?, ..engine.default_start()? };
    let started = with_progress("Starting", |job| Runner::started(engine, &start, job));
    started.map_err(|stop| Error::from(stop).in_file(&request.path))?;
    Ok(report)
}
