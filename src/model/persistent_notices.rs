//! The notices that have a cause in the workspace, and stay until it is gone.

use super::command::{Command, WorkspaceCommand};
use super::feeds::RelayFeed;
use super::notice::{Notice, Severity};
use super::platform::FilePurpose;
use super::workspace::Workspace;
use crate::analysis::Evidence;
use crate::inspect::Difference;
use crate::relay::Connection;
use crate::sim::Crash;
use crate::timeline::Timeline;

const MAX_RELAY_WARNINGS: usize = 3;
const INDEX_IS_FULL: &str = "Lanes, plots and draws have filled their share of memory, and end early. \
    Start with a larger --memory to see the rest.";

/// The gravest first.
pub fn persistent_notices(work: &Workspace) -> Vec<Notice> {
    let mut notices = Vec::new();
    if let Some(hang) = &work.hang {
        let text = format!("The game has not returned from tick {}. The session is safe.", hang.tick);
        notices.push(error(text).offering("Abandon this step", WorkspaceCommand::AbandonHang));
    }
    if let Some(crash) = &work.crash {
        notices.push(crash_notice(work, crash));
    }
    if let Some(cause) = work.read_error.as_ref().or(work.document.error.as_ref()) {
        notices.push(error(cause));
    }
    if let Some(cause) = work.autosave.error() {
        notices.push(warning(format!("Play goes on, but would not survive a crash. {cause}")));
    }
    if let Some(timeline) = work.source().timeline() {
        notices.extend(mismatch_notice(work, timeline));
        notices.extend(timeline.restore_warning().map(warning));
        let tuning = timeline.history.tuning_at(work.now()).content;
        notices.extend(tuning.nan_warnings().into_iter().map(|text| warning(text.replace('`', ""))));
    }
    // While a file grows, its end is bound to be cut short.
    if !work.has_live_source() {
        notices.extend(work.document.recording().warning.as_ref().map(warning));
    }
    if work.indexer().is_full {
        notices.push(warning(INDEX_IS_FULL));
    }
    for cause in work.reloader.errors() {
        notices.push(error(format!("{cause}\nThe last good version is still in use.")));
    }
    if let Some(relay) = &work.relay {
        add_relay_notices(relay, &mut notices);
    }
    notices
}

fn error(text: impl ToString) -> Notice {
    Notice::new(Severity::Error, text)
}

fn warning(text: impl ToString) -> Notice {
    Notice::new(Severity::Warning, text)
}

fn crash_notice(work: &Workspace, Crash { tick, fault }: &Crash) -> Notice {
    let notice = error(format!("At tick {tick} {fault}\nThe session keeps the fatal input, and reproduces this."));
    if work.playhead() == work.span().to {
        notice
            .offering("Report it", WorkspaceCommand::BeginReport(None))
            .offering("Save the session…", Command::ChooseFile(FilePurpose::Save))
    } else {
        notice.offering("Go to the last good tick", WorkspaceCommand::Seek(work.span().to))
    }
}

fn mismatch_notice(work: &Workspace, timeline: &Timeline) -> Option<Notice> {
    let mut text = timeline.fidelity_warning()?;
    if let Some(Evidence { tick, fields }) = work.reporting.evidence() {
        let fields = Difference::list(fields).trim().replace("\n    ", "; ");
        text += &format!(" At the embedded snapshot of tick {tick}, as recorded and as replayed: {fields}");
    }
    Some(match timeline.mismatch() {
        Some(tick) => warning(text).offering("Go there", WorkspaceCommand::Seek(tick)),
        None => warning(text),
    })
}

fn add_relay_notices(relay: &RelayFeed, notices: &mut Vec<Notice>) {
    let state = relay.client.state();
    match &state.connection {
        Connection::Connected => {}
        Connection::Reconnecting => notices.push(warning("The connection to the relay is lost. Trying again…")),
        Connection::Lost(cause) => notices.push(
            error(format!("{cause}\nThe session so far is kept."))
                .offering("Save it…", Command::ChooseFile(FilePurpose::Save))
                .offering("Leave", WorkspaceCommand::LeaveRelay),
        ),
    }
    if let Some(desync) = &state.desync {
        let text = desync.to_string().replace(":\n    ", ": ").replace("\n    ", "; ");
        notices.push(error(text).offering("Go there", WorkspaceCommand::Seek(desync.tick)));
    }
    let unread = &state.warnings[relay.warnings_read..];
    if !unread.is_empty() {
        let latest = &unread[unread.len().saturating_sub(MAX_RELAY_WARNINGS)..];
        notices.push(
            warning(latest.join(" ")).offering("Dismiss", WorkspaceCommand::DismissRelayWarnings(state.warnings.len())),
        );
    }
}
