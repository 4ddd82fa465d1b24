//! `assert`: adds an assertion to a session where it lies.

use std::path::PathBuf;

use clap::{ArgGroup, Args};
use serde_json::json;

use super::console::{CommandResult, say, say_json, warn_of_all, with_progress};
use super::open::{open_as_recorded, parse_expression, print_pass_warnings};
use crate::analysis::judge_assertions;
use crate::base::Tick;
use crate::condition::Expression;
use crate::ops::rewrite;
use crate::session::{Assertion, AssertionKind};
use crate::sim::Catalog;

#[derive(Args)]
#[command(group(ArgGroup::new("promise").required(true).args(["always", "never", "eventually"])))]
pub struct AssertArgs {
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

pub fn run(args: &AssertArgs, catalog: &Catalog) -> CommandResult {
    let path = &args.session;

    let given = [
        (AssertionKind::Always, &args.always),
        (AssertionKind::Never, &args.never),
        (AssertionKind::Eventually { by: args.by.map(Tick) }, &args.eventually),
    ];
    let added: Vec<_> = given
        .into_iter()
        .filter_map(|(kind, condition)| Some(Assertion { kind, condition: condition.as_ref()?.trim().to_owned() }))
        .collect();
    let recording = with_progress("Reading", |job| open_as_recorded(path, None, None, catalog, job))?;
    let timeline = recording.replay(catalog).map_err(|error| error.in_file(path))?;
    for assertion in &added {
        parse_expression(&assertion.condition, |text| Expression::condition(text, timeline.symbols()))?;
    }
    let mut verdict = with_progress("Checking", |job| judge_assertions(&recording.source, &added, job))?;
    let is_new = rewrite(path, catalog, |current| {
        let mut session = current.session_to_replay(catalog)?.0.clone();
        let known = &mut session.annotations.assertions;
        let missing: Vec<_> = added.iter().filter(|assertion| !known.contains(assertion)).cloned().collect();
        known.extend_from_slice(&missing);
        Ok((!missing.is_empty()).then_some(session))
    })?;

    verdict.warnings.extend(recording.warnings());
    warn_of_all(&verdict.warnings);
    verdict.warnings.extend(print_pass_warnings(&recording.source, None, &[])?);
    if args.json {
        say_json(&json!({ "status": verdict.status, "first_tick": verdict.tick, "warnings": verdict.warnings }))?;
    } else {
        say(format!(
            "{} {}. As recorded, it is {verdict}",
            if is_new { "Added to" } else { "Already in" },
            path.display()
        ))?;
    }
    Ok(verdict.status.passes().into())
}
