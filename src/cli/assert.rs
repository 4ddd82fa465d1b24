use std::path::PathBuf;

use clap::{ArgGroup, Args};
use serde_json::json;

use super::console::{say, say_json, with_progress};
use super::{Outcome, open_as_recorded, parse_expression};
use crate::analysis::judge_assertions;
use crate::base::Tick;
use crate::condition::Expression;
use crate::session::{Assertion, Promise};
use crate::sim::Catalog;

#[derive(Args)]
#[command(group(ArgGroup::new("promise").required(true).args(["always", "never", "eventually"])))]
pub struct Options {
    /// The .ticks file to add it to
    session: PathBuf,
    /// It holds on every tick
    #[arg(long, value_name = "CONDITION", allow_hyphen_values = true)]
    always: Option<String>,
    /// It holds on no tick
    #[arg(long, value_name = "CONDITION", allow_hyphen_values = true)]
    never: Option<String>,
    /// It holds on some tick
    #[arg(long, value_name = "CONDITION", allow_hyphen_values = true)]
    eventually: Option<String>,
    /// The last tick for --eventually
    #[arg(long, value_name = "TICK", conflicts_with_all = ["always", "never"])]
    by: Option<u32>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(options: &Options, catalog: &Catalog) -> Outcome {
    let path = &options.session;
    let recording = with_progress("Reading", |job| open_as_recorded(path, None, None, catalog, job))?;
    let timeline = recording.replay(catalog).map_err(|error| error.in_file(path))?;
    let mut session = recording.session_to_replay(catalog)?.0.clone();
    let given = [
        (Promise::Always, &options.always),
        (Promise::Never, &options.never),
        (Promise::Eventually { by: options.by.map(Tick) }, &options.eventually),
    ];
    let added: Vec<_> = given
        .into_iter()
        .filter_map(|(promise, condition)| {
            Some(Assertion { promise, condition: condition.as_ref()?.trim().to_owned() })
        })
        .collect();
    for assertion in &added {
        parse_expression(&assertion.condition, |text| Expression::condition(text, timeline.vocabulary()))?;
    }
    let verdict = with_progress("Checking", |job| judge_assertions(&recording.source, &added, job))?;
    session.annotations.assertions.retain(|known| !added.contains(known));
    session.annotations.assertions.extend(added);
    super::rewrite(&session, &recording, path)?;
    if options.json {
        say_json(&json!({ "status": verdict.status, "first_tick": verdict.tick }))?;
    } else {
        say(format!("Added to {}. As recorded, it is {verdict}", path.display()))?;
    }
    Ok(verdict.status.passes().into())
}
