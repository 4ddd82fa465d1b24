//! `info`: says what is in a session or trace.

use clap::Args;
use serde_json::json;

use super::args::RunArgs;
use super::console::{CommandResult, ExitStatus, json_of, say, say_json, ticks_and_time};
use crate::base::{Error, words};
use crate::session::Session;
use crate::session::file::Ending;
use crate::sim::Catalog;
use crate::source::{Recording, Source, Trace};

#[derive(Args)]
pub struct InfoArgs {
    /// Report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    run: RunArgs,
}

/// The same facts for a person and for a program.
struct Info {
    rows: Vec<(&'static str, String)>,
    json: serde_json::Value,
}

pub fn run(args: &InfoArgs, catalog: &Catalog) -> CommandResult {
    let recording = args.run.open(catalog)?;
    let mut report = match (&recording.session, &recording.source) {
        (Some(session), _) => of_session(session, &recording)?,
        (None, Source::Trace(trace)) => of_trace(trace),
        (None, _) => return Err(Error::new("there is nothing in it").into()),
    };
    if args.json {
        report.json["warnings"] = json!(recording.warnings());
        say_json(&report.json)?;
    } else {
        for (label, text) in report.rows.iter().filter(|(_, text)| !text.is_empty()) {
            say(format!("{label:<12}{}", text.replace('\n', &format!("\n{:12}", ""))))?;
        }
    }
    Ok(ExitStatus::Yes)
}

fn of_trace(trace: &Trace) -> Info {
    let span = trace.span();
    let reading = &trace.reading;
    Info {
        rows: trace.facts(),
        json: json!({
            "kind": "trace", "game": null, "ticks": span.to, "first_tick": span.from,
            "states": trace.state_count(), "fields": trace.field_names(), "tick_field": reading.tick_field,
            "skipped": reading.skipped, "damaged": reading.damaged, "repeated": reading.repeated,
        }),
    }
}

fn of_session(session: &Session, recording: &Recording) -> Result<Info, Error> {
    let game = &session.game;
    let history = session.history();
    let notes = &session.annotations;
    let start = &history.start;
    let marks = &session.branch().marks;
    let can_replay = recording.source.timeline().is_some();
    let tuning = start.tuning.cbor.value()?;
    let snapshots: Vec<_> = history.keyframes.iter().map(|keyframe| keyframe.tick).collect();
    let name_of = |id: crate::session::BranchId| &session.branches[id.0].name;
    let branch_lines = session.branches.iter().map(|branch| {
        let origin = branch.fork.map(|fork| format!(", from {} at tick {}", name_of(fork.parent), fork.tick));
        let head = if branch.name == session.branch().name { " (head)" } else { "" };
        format!(
            "{}: {}{}{head}",
            branch.name,
            words::counted(branch.history.last_tick().0, "tick"),
            origin.unwrap_or_default()
        )
    });
    let breakpoint_lines = notes.breakpoints.iter().map(|breakpoint| match breakpoint.name.as_str() {
        "" => breakpoint.condition.clone(),
        name => format!("{name}: {}", breakpoint.condition),
    });
    let rows = vec![
        (
            "game",
            game.title() + if can_replay { "" } else { " (not in this program: it is needed to replay the session)" },
        ),
        ("recorded on", game.system.clone()),
        ("length", ticks_and_time(history.last_tick().0, game.pace)),
        ("players", start.players.to_string()),
        ("seed", start.seed.to_string()),
        ("level", start.level.label()),
        ("tuning", start.tuning.label()),
        ("begins", start.snapshot.as_ref().map(|_| "at a snapshot from a longer run".to_owned()).unwrap_or_default()),
        (
            "bug",
            lines(
                session
                    .reports()
                    .map(|(id, report)| describe_report(report, (id != session.head).then(|| name_of(id)))),
            ),
        ),
        ("note", notes.note.clone()),
        ("marks", lines(marks.iter().map(|mark| format!("tick {}: {}", mark.tick, mark.text)))),
        ("crash", history.crash.as_ref().map(ToString::to_string).unwrap_or_default()),
        ("edits", lines(history.edits().iter().map(|edit| format!("tick {}: {}", edit.tick, edit.change)))),
        ("breakpoints", lines(breakpoint_lines)),
        ("assertions", lines(notes.assertions.iter().map(ToString::to_string))),
        ("branches", lines(branch_lines)),
        (
            "snapshots",
            if snapshots.is_empty() { String::new() } else { format!("at ticks {}", words::listed(&snapshots)) },
        ),
    ];
    let branches = session.branches.iter().map(|branch| {
        json!({
            "name": branch.name, "ticks": branch.history.last_tick(),
            "parent": branch.fork.map(|fork| name_of(fork.parent)), "fork_tick": branch.fork.map(|fork| fork.tick),
        })
    });
    let report = session.reports().next();
    let json = json!({
        "kind": "session", "game": game.name, "version": game.version, "build": game.build, "system": game.system,
        "can_replay": can_replay, "complete": recording.ending == Ending::Complete,
        "ticks": history.last_tick(), "seconds": game.pace.seconds(history.last_tick().0),
        "players": start.players, "seed": start.seed, "level": start.level.name, "tuning": json_of(Some(&tuning)),
        "hash": game.hash,
        "note": notes.note, "report": report.map(|(_, report)| report), "report_branch": report.map(|(id, _)| name_of(id)), "breakpoints": notes.breakpoints, "assertions": notes.assertions, "crash": history.crash, "snapshots": snapshots,
        "marks": marks.iter().map(|mark| json!({ "tick": mark.tick, "text": mark.text, "screenshot": mark.screenshot.is_some() })).collect::<Vec<_>>(),
        "edits": history.edits().iter().map(|edit| json!({ "tick": edit.tick, "change": edit.change.to_string() })).collect::<Vec<_>>(),
        "head": session.branch().name, "branches": branches.collect::<Vec<_>>(),
    });
    Ok(Info { rows, json })
}

fn describe_report(report: &crate::session::Report, other_branch: Option<&String>) -> String {
    let place = other_branch.map(|name| format!(" of {name}")).unwrap_or_default();
    let parts = [("expected", &report.expected), ("given", &report.given), ("failure", &report.failure)];
    let stated = parts.into_iter().filter(|(_, text)| !text.is_empty()).map(|(label, text)| format!("{label}: {text}"));
    lines([format!("tick {}{place}: {}", report.tick, report.title)].into_iter().chain(stated))
}

fn lines(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<_>>().join("\n")
}
