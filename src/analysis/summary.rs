//! A report as Markdown for a ticket. What people typed is quoted, so that it cannot become markup.

use super::Verdict;
use crate::base::words;
use crate::session::Session;

pub fn markdown(session: &Session, file_name: &str, verdict: Option<&Verdict>) -> String {
    let history = session.history();
    let notes = &session.annotations;
    let report = session.report().cloned().unwrap_or_default();
    let start = history.setup_at(report.tick);
    let time = session.game.pace.seconds(report.tick.0).map(|seconds| format!(" ({})", words::clock_time(seconds)));
    let marks: Vec<_> =
        session.branch().marks.iter().map(|mark| format!("tick {}: {}", mark.tick, mark.text)).collect();

    let mut lines =
        vec![format!("### {}\n", escaped(if report.title.trim().is_empty() { "Bug report" } else { &report.title }))];
    let info = [
        ("Replay", file_name.to_owned()),
        ("Game", session.game.title()),
        ("System", session.game.system.clone()),
        ("Level", start.level.label()),
        ("Tuning", start.tuning.label()),
        ("Seed", start.seed.to_string()),
        ("Seen at", format!("tick {} of {}{}", report.tick, history.last_tick(), time.unwrap_or_default())),
        ("Given", report.given.clone()),
        ("Failure", report.failure.clone()),
        ("Crash", history.crash.as_ref().map(ToString::to_string).unwrap_or_default()),
        ("Verified", verdict.map(verdict_in_brief).unwrap_or_default()),
    ];
    lines.extend(
        info.iter()
            .filter(|(_, text)| !text.trim().is_empty())
            .map(|(label, text)| format!("- {label}: {}", code_span(text))),
    );
    for (label, text) in [("Expected", &report.expected), ("Notes", &notes.note), ("Marks", &marks.join("\n"))] {
        let fence = fence_for(text, 3);
        if !text.trim().is_empty() {
            lines.push(format!("\n**{label}**\n\n{fence}text\n{}\n{fence}", text.trim()));
        }
    }
    lines.join("\n")
}

fn verdict_in_brief(verdict: &Verdict) -> String {
    let caveat = if verdict.is_conclusive { "" } else { ", but it cannot tell whether the bug is fixed" };
    format!("{}{caveat}", verdict.status.word())
}

fn one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// Trackers link `@name` and `#12` even when escaped, but not in code.
fn escaped(text: &str) -> String {
    let escape =
        |c: char| if c.is_ascii_punctuation() && !",'\"?".contains(c) { format!("\\{c}") } else { c.to_string() };
    let word =
        |word: &str| if word.contains(['@', '#', '/']) { code_span(word) } else { word.chars().map(escape).collect() };
    text.split_whitespace().map(word).collect::<Vec<_>>().join(" ")
}

fn code_span(text: &str) -> String {
    let fence = fence_for(text, 1);
    let padding = if text.contains('`') { " " } else { "" };
    format!("{fence}{padding}{}{padding}{fence}", one_line(text))
}

/// More backticks in a row than the text has.
fn fence_for(text: &str, least: usize) -> String {
    "`".repeat(text.split(|c| c != '`').map(|run| run.len() + 1).fold(least, usize::max))
}
