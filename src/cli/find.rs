//! `find`: lists the ranges of ticks in which a condition holds.

use clap::Args;
use serde_json::json;

use super::args::RunArgs;
use super::console::{CommandResult, say, say_json, with_progress};
use super::open::{parse_expression, print_pass_warnings};
use crate::analysis;
use crate::base::words;
use crate::condition::Expression;
use crate::sim::Catalog;

#[derive(Args)]
pub struct FindArgs {
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    run: RunArgs,
    /// Such as "player.y > 150 && player.vy >= 5"
    #[arg(allow_hyphen_values = true, help_heading = None)]
    condition: String,
}

pub fn run(args: &FindArgs, catalog: &Catalog) -> CommandResult {
    let source = args.run.open_states(catalog)?;
    let condition = parse_expression(&args.condition, |text| Expression::condition(text, source.symbols()))?;
    let (hits, stop) = with_progress("Searching", |job| analysis::find(&source, &condition, job));
    let warnings = print_pass_warnings(&source, stop, &[(&condition, hits.seen_names)])?;
    if args.json {
        say_json(&json!({ "hits": hits.ranges, "warnings": warnings }))?;
    } else {
        hits.ranges.iter().try_for_each(say)?;
        say(format!("{} in {}", words::counted(hits.ranges.len(), "hit"), source.span()))?;
    }
    Ok((!hits.ranges.is_empty()).into())
}
