//! The notices that have a cause in the project or the workspace, and stay until it is gone.

use super::builds::ResumeFrom;
use super::command::{Command, WorkspaceCommand};
use super::feeds::{ProjectFeed, RelayFeed};
use super::notice::{Notice, Severity};
use super::platform::FilePurpose;
use super::reporting::ReportVerdict;
use super::state::Model;
use super::workspace::Workspace;
use crate::analysis::{Evidence, Status};
use crate::base::SourceLine;
use crate::inspect::Difference;
use crate::relay::Connection;
use crate::sim::{Crash, Fault};
use crate::timeline::Timeline;

/// `verify` lists more.
const MAX_FIELDS_TOLD: usize = 3;

const MAX_RELAY_WARNINGS: usize = 3;
const INDEX_IS_FULL: &str = "Lanes, plots and draws have filled their share of memory, and end early. \
    Start with a larger --memory to see the rest.";

/// The gravest first. `work` is the run, if it is in view.
pub fn persistent_notices(model: &Model, work: Option<&Workspace>) -> Vec<Notice> {
    let of_project = model.project.as_ref().and_then(project_notice);
    of_project.into_iter().chain(work.into_iter().flat_map(workspace_notices)).collect()
}

fn project_notice(feed: &ProjectFeed) -> Option<Notice> {
    if feed.awaits_trust {
        let question = format!(
            "The project in {} runs these commands, which can do anything that you can. Do you trust it?",
            feed.project.folder.display()
        );
        let notice = Notice { output: feed.project.commands().join("\n"), ..warning(question) };
        return Some(
            notice.offering("Trust and run", Command::TrustProject).offering("Do not run", Command::DistrustProject),
        );
    }
    let mut notice = Notice::of_error(feed.error().filter(|_| !feed.is_building())?);
    if feed.has_been_built {
        notice.text = format!("{}. The old build runs on.", notice.text.trim_end_matches('.'));
    }
    Some(notice.offering("Build again", Command::RebuildProject))
}

fn workspace_notices(work: &Workspace) -> Vec<Notice> {
    let mut notices = Vec::new();
    if let Some(hang) = &work.hang {
        let text = format!("The game has not returned from tick {}. The session is safe.", hang.tick);
        notices.push(error(text).offering("Abandon this step", WorkspaceCommand::AbandonHang));
    }
    notices.extend(report_notice(work));
    notices.extend(build_notice(work));
    if let Some(crash) = &work.crash {
        notices.push(crash_notice(work, crash));
    }
    if let Some(cause) = work.read_error.as_ref().or(work.document.error.as_ref()) {
        notices.push(Notice::of_error(cause));
    }
    if let Some(cause) = work.autosave.error() {
        notices.push(warning(format!("Play goes on, but would not survive a crash. {cause}")));
    }
    if let Some(timeline) = work.source().timeline() {
        // Beside the old build, the Compare panel tells more of a change that was meant.
        if work.old_build().is_none() {
            notices.extend(mismatch_notice(work, timeline));
        }
        notices.extend(timeline.restore_warning().map(warning));
        let tuning = timeline.history.tuning_at(work.now()).content;
        notices.extend(tuning.nan_warnings().into_iter().map(warning));
    }
    // While a file grows, its end is bound to be cut short.
    if !work.has_live_source() {
        notices.extend(work.document.recording().warning.as_ref().map(warning));
    }
    notices.extend(work.source().trace().and_then(|trace| trace.reading.damage.as_ref()).map(warning));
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
    let summary = Fault { output: String::new(), ..fault.clone() };
    let notice = error(format!("At tick {tick} {summary}\nThe session keeps the fatal input, and reproduces this."));
    let mut notice = Notice { output: fault.output.clone(), ..notice };
    if let Some(place) = fault.location.as_deref().and_then(SourceLine::parse).filter(|_| !cfg!(browser)) {
        notice = notice.offering("Show the line", Command::ShowSource(place));
    }
    if work.playhead() == work.span().to {
        notice
            .offering("Report it", WorkspaceCommand::BeginReport(None))
            .offering("Save the session…", Command::ChooseFile(FilePurpose::Save))
    } else {
        notice.offering("Go to the last good tick", WorkspaceCommand::Seek(work.span().to))
    }
}

/// What becomes of a report's bug in this build, for whoever has just opened it.
fn report_notice(work: &Workspace) -> Option<Notice> {
    let verdict = work.reporting.verdict.as_ref()?;
    let session = work.session()?;
    let (id, report) = session.reports().next()?;
    let (severity, headline, reason) = match verdict {
        ReportVerdict::Pending(_) => (Severity::Hint, "Looking for this bug", None),
        ReportVerdict::Known(verdict) => match verdict.status {
            Status::Reproduces => (Severity::Warning, "Still in this build", None),
            Status::Fixed => (Severity::Success, "Fixed in this build", None),
            Status::Ok => (Severity::Hint, "Replays as it was recorded", None),
            _ => (Severity::Warning, "Not known to be fixed", Some(&verdict.summary)),
        },
    };
    let branch =
        if id == session.head { String::new() } else { format!(" of the branch {}", session.branches[id.0].name) };
    let title = if report.title.is_empty() { "A bug" } else { report.title.trim_end_matches('.') };
    let reason = reason.map(|reason| format!(" In this build, {reason}.")).unwrap_or_default();
    let notice = Notice::new(severity, format!("{headline}: {title}, at tick {}{branch}.{reason}", report.tick));
    let notice = notice.offering("Go to the bug", WorkspaceCommand::GoToReport(id));
    Some(notice.offering("Dismiss", WorkspaceCommand::DismissReportVerdict))
}

/// What a new build did to the bug, and to the run.
fn build_notice(work: &Workspace) -> Option<Notice> {
    let diff = work.old_build().and_then(|comparison| comparison.diff.as_ref()?.as_ref().ok());
    let verdict = work.builds.verdict();
    let (severity, headline) = match verdict.map(|verdict| (verdict.status, &verdict.summary)) {
        Some((Status::Fixed, summary)) => (Severity::Success, Some(format!("Fixed in this build: {summary}."))),
        Some((Status::Reproduces, summary)) => (Severity::Warning, Some(format!("Still in this build: {summary}."))),
        // The crash has a notice of its own.
        _ if verdict.is_some_and(|verdict| verdict.has_new_fault && verdict.status == Status::Diverged) => {
            (Severity::Warning, Some("Not known to be fixed: this build crashes.".to_owned()))
        }
        Some((_, summary)) => {
            // The rest compares with the record, which the old build does better.
            let reason = summary.split("; ").next().unwrap_or_default();
            (Severity::Warning, Some(format!("Not known to be fixed: {reason}.")))
        }
        None if work.builds.is_judging() => (Severity::Hint, Some("Looking for the bug in this build…".to_owned())),
        None => (Severity::Hint, None),
    };
    let difference = diff.filter(|_| !work.builds.is_dismissed).map(|diff| match diff.first_tick {
        Some(tick) => format!("The new build first differs from the old at tick {tick}."),
        None => "The new build plays this run as the old one did.".to_owned(),
    });
    let parts: Vec<_> = [headline, difference, work.builds.note.clone()].into_iter().flatten().collect();
    if parts.is_empty() {
        return None;
    }
    let mut notice = Notice::new(severity, parts.join(" "));
    if let Some(tick) = diff.and_then(|diff| diff.first_tick) {
        notice = notice.offering("Go to the difference", WorkspaceCommand::Seek(tick));
    }
    let is_in_doubt = verdict.is_some_and(|verdict| verdict.status == Status::Diverged && !verdict.has_new_fault);
    for (label, from) in
        [("Start from the old state", ResumeFrom::OldBuild), ("Start from the snapshot", ResumeFrom::Snapshot)]
    {
        if is_in_doubt && work.resume_tick(from).is_some() {
            notice = notice.offering(label, WorkspaceCommand::Resume(from));
        }
    }
    Some(notice.offering("Dismiss", WorkspaceCommand::DismissBuildVerdict))
}

fn mismatch_notice(work: &Workspace, timeline: &Timeline) -> Option<Notice> {
    let mut text = timeline.fidelity_warning()?;
    if let Some(Evidence { tick, fields }) = work.reporting.evidence() {
        let fields = Difference::list(&fields[..fields.len().min(MAX_FIELDS_TOLD)]).trim().replace("\n    ", "; ");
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
