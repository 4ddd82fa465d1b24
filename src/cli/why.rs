//! `why`: lists the writes to a value in the last tick that changed it.

use clap::Args;
use serde_json::{Value as JsonValue, json};

use super::Games;
use super::args::{RunArgs, tick_within};
use super::console::{CommandResult, ExitStatus, json_of, say, say_json, with_progress};
use super::open::print_pass_warnings;
use crate::analysis::{LastChange, last_change};
use crate::base::{SourceLine, StackFrame};
use crate::debuggee::{Seen, Write, Writes};
use crate::game::LogEntry;
use crate::inspect::Path;
use crate::ops;
use crate::protocol::WireFigure;

#[derive(Args)]
pub struct WhyArgs {
    /// Look back from this tick [default: the last]
    #[arg(long, value_name = "N")]
    tick: Option<u32>,
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    run: RunArgs,
    /// Such as player.y
    #[arg(help_heading = None)]
    path: String,
}

pub fn run(args: &WhyArgs, games: &Games<'_>) -> CommandResult {
    let path = Path::parse(&args.path)?;
    let source = args.run.open_states(games.catalog)?.source;
    let until = tick_within(args.tick, source.span())?;
    let change = with_progress("Searching", |job| last_change(&source, &path, until, job))?;
    let warnings = print_pass_warnings(&source, None, &[])?;
    let Some(change) = change else {
        if args.json {
            say_json(&json!({ "path": path, "tick": null, "writes": [], "warnings": warnings }))?;
        } else {
            say(format!("{path} has not changed by tick {until}"))?;
        }
        return Ok(ExitStatus::No);
    };
    let own_program = std::env::current_exe().ok();
    let writes = with_progress("Watching", |job| ops::writes_of(&change, &source, games.project, own_program, job));
    if args.json {
        say_json(&json!({
            "path": writes.path,
            "tick": change.tick.0,
            "writes": writes.writes.iter().map(write_json).collect::<Vec<_>>(),
            "also_changed": change.also_changed,
            "missing": writes.missing,
            "log": change.log.iter().map(entry_json).collect::<Vec<_>>(),
            "warnings": warnings,
        }))?;
    } else {
        say(describe(&change, &writes).join("\n"))?;
    }
    Ok(ExitStatus::Yes)
}

fn describe(change: &LastChange, Writes { writes, missing, .. }: &Writes) -> Vec<String> {
    let [old, new] = [&change.old, &change.new].map(|value| Seen::from(value.clone()));
    let mut lines = vec![format!("{} went from {old} to {new} in tick {}", change.path, change.tick)];
    for write in writes.iter().filter(|write| writes.len() > 1 || write.stage.is_some() || !write.stack.is_empty()) {
        let place = write.place().map(|place| format!(" at {place}")).unwrap_or_default();
        let stage = write.stage.as_ref().map(|stage| format!(", by {stage}")).unwrap_or_default();
        lines.push(format!("\n{} to {}{place}{stage}", write.old, write.new));
        lines.extend(write.code.iter().map(|code| format!("    {code}")));
        lines.extend(write.stack.iter().map(|frame| format!("  in {frame}")));
    }
    if !change.also_changed.is_empty() {
        lines.push(format!("\nAlso changed: {}", crate::base::words::listed(&change.also_changed)));
    }
    if !change.log.is_empty() {
        lines.push(format!("\nThe log of tick {}:", change.tick));
    }
    for entry in &change.log {
        let site = entry.site.map(|site| format!("  ({site})")).unwrap_or_default();
        lines.push(format!("  {}: {}{site}", entry.category, entry.description()));
    }
    lines.extend(missing.iter().map(|sentence| format!("\n{sentence}")));
    lines
}

fn write_json(write: &Write) -> JsonValue {
    let frame = |frame: &StackFrame| with_place(json!({ "function": frame.function }), frame.place.as_ref());
    let fields = json!({
        "old": json_of(write.old.value()),
        "new": json_of(write.new.value()),
        "code": write.code,
        "system": write.stage,
        "stack": write.stack.iter().map(frame).collect::<Vec<_>>(),
    });
    with_place(fields, write.place())
}

fn entry_json(entry: &LogEntry) -> JsonValue {
    let fields = json!({ "category": entry.category, "text": entry.text, "shape": entry.figure.map(WireFigure::of) });
    with_place(fields, entry.site.map(|site| site.source_line()).as_ref())
}

fn with_place(mut fields: JsonValue, place: Option<&SourceLine>) -> JsonValue {
    fields["file"] = json!(place.map(|place| &place.file));
    fields["line"] = json!(place.map(|place| place.line));
    fields
}
