//! Messages across the top. Those with a cause stay until it is mended; the rest can be dismissed.

use std::path::{Path, PathBuf};
use std::time::Duration;

use eframe::egui::{Align, Frame, Label, Layout, Margin, Panel, Ui};

use super::Shell;
use crate::analysis::Evidence;
use crate::app::action::{Action, Request};
use crate::app::command::Command;
use crate::app::model::Workspace;
use crate::app::opening::Target;
use crate::app::widgets::Icon;
use crate::app::{journal, theme};
use crate::base::words;
use crate::inspect::Difference;
use crate::net::{Board, Link};
use crate::sim::Content;
use crate::timeline::Timeline;

const MOST_RELAY_WARNINGS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Hint,
    Warning,
    Error,
}

pub struct Notice {
    pub severity: Severity,
    text: String,
    remedies: Vec<(&'static str, Action)>,
}

impl Notice {
    pub fn new(severity: Severity, text: impl ToString) -> Self {
        const LONGEST: usize = 600;
        let mut text = text.to_string().replace(".\n", ". ").replace('\n', ". ");
        // Errors begin in lower case, or with a file's name, which must stay as it is.
        if text.split_once(' ').is_some_and(|(word, _)| word.bytes().all(|byte| byte.is_ascii_lowercase())) {
            text[..1].make_ascii_uppercase();
        }
        Self { severity, text: text[..text.floor_char_boundary(LONGEST)].to_owned(), remedies: Vec::new() }
    }

    pub fn offering(mut self, label: &'static str, action: impl Into<Action>) -> Self {
        self.remedies.insert(0, (label, action.into()));
        self
    }

    pub fn offers(&self, action: &Action) -> bool {
        self.remedies.iter().any(|(_, own)| own == action)
    }
}

pub fn banners(ui: &mut Ui, shell: &Shell<'_>, notices: &[&Notice], actions: &mut Vec<Action>) {
    let standing = shell.workspace.map(standing_notices).unwrap_or_default();
    let dismissible = notices.iter().enumerate().map(|(index, notice)| (*notice, Some(index)));
    let all: Vec<_> = standing.iter().map(|notice| (notice, None)).chain(dismissible).collect();
    if !all.is_empty() {
        Panel::top("banners").frame(Frame::NONE).show_separator_line(false).show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            all.into_iter().for_each(|(notice, index)| banner(ui, notice, index, actions));
        });
    }
}

/// An offer for each of the newest journals that no window has.
pub fn recoveries(folder: &Path) -> Vec<Notice> {
    const MOST_OFFERED: usize = 2;
    let offer = |(path, age): (PathBuf, Duration)| {
        let ago = match age.as_secs() / 60 {
            0 => "a moment".to_owned(),
            minutes @ ..120 => words::counted(minutes, "minute"),
            minutes => words::counted(minutes / 60, "hour"),
        };
        Notice::new(Severity::Warning, format!("Work from {ago} ago was not saved, but it was journalled."))
            .offering("Recover", Action::Open(Target::Journal(path.clone())))
            .offering("Delete it", Action::DiscardJournal(path))
    };
    journal::abandoned(folder).into_iter().take(MOST_OFFERED).map(offer).collect()
}

fn standing_notices(work: &Workspace) -> Vec<Notice> {
    let (error, warning) = (|text| Notice::new(Severity::Error, text), |text| Notice::new(Severity::Warning, text));
    let timeline = work.source().timeline();
    let crash = work.crash.as_ref().map(|crash| {
        let notice = error(format!(
            "At tick {} {}\nThe session keeps the fatal input, and reproduces this.",
            crash.tick, crash.fault
        ));
        if work.cursor() == work.span().to {
            notice.offering("Report it", Command::ReportBug).offering("Save the session…", Command::SaveAs)
        } else {
            notice.offering("Go to the last good tick", Request::Seek(work.span().to))
        }
    });
    let stuck = work.stuck.as_ref().map(|hang| hang.tick).map(|tick| {
        error(format!("The game has not returned from tick {tick}. The session is safe."))
            .offering("Abandon this step", Request::Abandon)
    });
    let fidelity = timeline.and_then(|timeline| {
        let evidence = work.reporting.evidence.as_ref().and_then(|(_, evidence)| evidence.as_ref());
        let fields = evidence.map(|Evidence { tick, fields }| {
            format!(
                " At the embedded snapshot of tick {tick}, as recorded and as replayed: {}",
                Difference::list(fields).trim().replace("\n    ", "; ")
            )
        });
        let notice = warning(timeline.fidelity_warning()? + &fields.unwrap_or_default());
        Some(match timeline.mismatch() {
            Some(tick) => notice.offering("Go there", Request::Seek(tick)),
            None => notice,
        })
    });
    let full = work.survey.is_full.then(|| warning("Lanes, plots and draws have filled their share of memory, and end early. Start with a larger --memory to see the rest.".to_owned()));
    let trouble = work.trouble.as_ref().map(|trouble| error(trouble.to_string()));
    let unloadable =
        work.reloader.errors().map(|cause| error(format!("{cause}\nThe last good version is still in use.")));
    let unjournalled =
        work.journal_error().map(|cause| warning(format!("Play goes on, but would not survive a crash. {cause}")));
    let relay =
        work.together.iter().flat_map(|together| relay_notices(&together.client.board(), together.warnings_read));
    let unrestorable = timeline.and_then(Timeline::restore_warning).map(warning);
    let tuning = timeline.map(|timeline| timeline.history.tuning_at(work.now()).content);
    let not_numbers = tuning.into_iter().flat_map(Content::nan_warnings).map(|text| warning(text.replace('`', "")));
    [
        stuck,
        crash,
        trouble,
        unjournalled,
        fidelity,
        unrestorable,
        work.file_warning().map(|text| warning(text.to_owned())),
        full,
    ]
    .into_iter()
    .flatten()
    .chain(unloadable)
    .chain(not_numbers)
    .chain(relay)
    .collect()
}

fn relay_notices(board: &Board, warnings_read: usize) -> Vec<Notice> {
    let link = match &board.link {
        Link::Connected => None,
        Link::Reconnecting => {
            Some(Notice::new(Severity::Warning, "The connection to the relay is lost. Trying again…"))
        }
        Link::Lost(error) => Some(
            Notice::new(Severity::Error, format!("{error}\nThe session so far is kept."))
                .offering("Save it…", Command::SaveAs)
                .offering("Leave", Command::Leave),
        ),
    };
    let drift = board.desync.as_ref().map(|desync| {
        Notice::new(Severity::Error, desync.to_string().replace(":\n    ", ": ").replace("\n    ", "; "))
            .offering("Go there", Request::Seek(desync.tick))
    });
    let unread = &board.warnings[warnings_read..];
    let warnings = (!unread.is_empty()).then(|| {
        let latest = &unread[unread.len().saturating_sub(MOST_RELAY_WARNINGS)..];
        Notice::new(Severity::Warning, latest.join(" "))
            .offering("Dismiss", Request::DismissRelayWarnings(board.warnings.len()))
    });
    link.into_iter().chain(drift).chain(warnings).collect()
}

fn banner(ui: &mut Ui, notice: &Notice, dismissible: Option<usize>, actions: &mut Vec<Action>) {
    let theme = theme::of(ui);
    let color = match notice.severity {
        Severity::Hint => theme.accent,
        Severity::Warning => theme.changed,
        Severity::Error => theme.error,
    };
    Frame::new().fill(theme.wash(color)).inner_margin(Margin::symmetric(10, 4)).show(ui, |ui| {
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            actions
                .extend(dismissible.filter(|_| Icon::Close.button(ui, "Dismiss").clicked()).map(Action::DismissNotice));
            actions.extend(
                notice
                    .remedies
                    .iter()
                    .filter(|(label, _)| ui.button(*label).clicked())
                    .map(|(_, action)| action.clone()),
            );
            ui.with_layout(Layout::top_down(Align::Min), |ui| {
                ui.add_space(2.0);
                ui.add(Label::new(&notice.text).wrap().selectable(true));
            });
        });
    });
}
