//! Writing a bug report, and turning it into files for a ticket.

mod clip;
mod conditions;
mod filing;
mod linking;

use std::path::PathBuf;

use eframe::egui::{Button, CollapsingHeader, Key, ScrollArea, TextEdit, Ui};

use crate::model::WorkspaceCommand;
use crate::session::Report;
use crate::ui::action::{Signal, WindowState};
use crate::ui::panel::{Panel, PanelKind};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::{actions, widgets};

pub const KIND: PanelKind =
    PanelKind::of::<ReportPanel>("Report", Key::R, "A bug report: a sentence, a clip and a replay to attach")
        .beside(&["Inspector", "Compare"])
        .when(applies);

/// In Play, the game has the whole window until there is a report to write.
fn applies(state: &WindowState<'_>) -> bool {
    let is_being_written = state.work_is(|work| work.report().is_some() && !work.is_live());
    state.work_is(|work| work.can_replay()) && (is_being_written || !state.is_for_playing())
}

#[derive(Default)]
struct ReportPanel {
    wants_focus: bool,
    was_filed: bool,
    /// Where the user has put a file that is too long for a link.
    file_url: String,
}

impl Panel for ReportPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis) {
        let Some(original) = view.work.report() else {
            reports_elsewhere(ui, view);
            actions::edit::REPORT_BUG.attach_to(ui.button(actions::edit::REPORT_BUG.label), view.messages);
            return widgets::empty_state(
                ui,
                "Saw something odd? Press F8, even while playing. Type a sentence and press Enter, \
                 and you have a small replay and a GIF to attach to a ticket.",
            );
        };
        let mut report = original.clone();
        let mut wants_saving = false;
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            wants_saving = self.words(ui, view, &mut report);
            ui.add_space(4.0);
            ui.label("The clip");
            clip::show(ui, view, &mut report);
            ui.add_space(6.0);
            linking::show(ui, view, &mut self.file_url);
            wants_saving |= filing::saving(ui, view);
            let is_filed = view.work.reporting.filed.is_some();
            if !std::mem::replace(&mut self.was_filed, is_filed) && is_filed {
                ui.scroll_to_cursor(None);
            }
            ui.add_space(6.0);
            leaving(ui, view);
            ui.separator();
            let is_expected = !view.window.is_for_playing() || !original.failure.is_empty();
            let header = CollapsingHeader::new("Let a later build check for this bug").id_salt(is_expected);
            header.default_open(is_expected).show_unindented(ui, |ui| {
                place(ui, view, axis, &mut report);
                conditions::show(ui, view, &mut report);
                filing::minimizing(ui, view);
            });
        });
        if report != *original {
            view.send(WorkspaceCommand::SetReport(Some(report)));
        }
        if wants_saving && view.work.reporting.filing.is_none() {
            let folder = Some(view.report_folder.trim().trim_matches('"')).filter(|folder| !folder.is_empty());
            view.send(WorkspaceCommand::FileReport(PathBuf::from(folder.unwrap_or(filing::DEFAULT_FOLDER))));
        }
    }

    fn on_signal(&mut self, signal: &Signal) -> bool {
        let is_begun = *signal == Signal::ReportBegun;
        self.wants_focus |= is_begun;
        is_begun
    }
}

impl ReportPanel {
    /// Returns whether Enter was pressed.
    fn words(&mut self, ui: &mut Ui, view: &mut View<'_>, report: &mut Report) -> bool {
        let width = ui.available_width();
        ui.strong("What went wrong?");
        let title = widgets::search_field(ui, &mut report.title, "One sentence. Enter saves the report", width);
        if std::mem::take(&mut self.wants_focus) {
            title.request_focus();
        }
        let expected = widgets::search_field(ui, &mut report.expected, "What should have happened?", width);
        let mut note = view.work.annotations().note.clone();
        if ui
            .add(TextEdit::multiline(&mut note).hint_text("Anything else").desired_rows(2).desired_width(width))
            .accessible_name("Report notes")
            .changed()
        {
            view.send(WorkspaceCommand::SetNote(note));
        }
        widgets::was_submitted(&title) || widgets::was_submitted(&expected)
    }
}

fn reports_elsewhere(ui: &mut Ui, view: &mut View<'_>) {
    let Some(session) = view.work.session() else { return };
    for (id, report) in session.reports() {
        ui.horizontal_wrapped(|ui| {
            if ui.button("Go to it").clicked() {
                view.send(WorkspaceCommand::GoToReport(id));
            }
            ui.label(format!(
                "The branch {} has a report at tick {}: {}",
                session.branches[id.0].name, report.tick, report.title
            ));
        });
    }
}

fn place(ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis, report: &mut Report) {
    let playhead = view.work.playhead();
    ui.horizontal_wrapped(|ui| {
        ui.label("Seen at");
        axis.link(view, &ui.link(format!("tick {}", report.tick)), report.tick);
        if ui.add_enabled(playhead != report.tick, Button::new("Move it to the playhead")).clicked() {
            report.tick = playhead;
        }
        actions::edit::ADD_MARK.attach_to(ui.button("Mark another tick"), view.messages);
    });
}

fn leaving(ui: &mut Ui, view: &mut View<'_>) {
    ui.horizontal_wrapped(|ui| {
        if view.window.is_for_playing() {
            let shortcut = if view.work.is_looping_clip() { "F7" } else { "" };
            if ui.add(Button::new("Back to the game").shortcut_text(shortcut)).clicked() {
                view.send(WorkspaceCommand::PlayOn);
            }
        }
        if ui.button("Drop the report").clicked() {
            view.send(WorkspaceCommand::SetReport(None));
            if view.window.is_for_playing() {
                view.send(WorkspaceCommand::PlayOn);
            }
        }
    });
}
