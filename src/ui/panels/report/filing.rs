//! Saving a report as files for a ticket, and cutting its run down.

use eframe::egui::{Button, Label, ProgressBar, RichText, TextEdit, Ui};

use crate::analysis::Status;
use crate::base::{files, lock, words};
use crate::model::{Command, FiledReport, WorkspaceCommand};
use crate::ui::action::Message;
use crate::ui::view::View;
use crate::ui::widgets;

pub const DEFAULT_FOLDER: &str = "bug-reports";

/// Returns whether the button was pressed.
pub fn saving(ui: &mut Ui, view: &mut View<'_>) -> bool {
    let reporting = &view.work.reporting;
    let is_pressed = ui.horizontal(|ui| {
        let is_pressed =
            ui.add_enabled(reporting.filing.is_none(), widgets::main_button(ui, "Save the report")).clicked();
        if cfg!(browser) {
            return is_pressed;
        }
        let mut folder = view.report_folder.to_owned();
        ui.weak("in");
        let field =
            TextEdit::singleline(&mut folder).hint_text(DEFAULT_FOLDER).desired_width(ui.available_width() - 8.0);
        if ui.add(field).accessible_name("Report folder").changed() {
            view.send(Message::SetReportFolder(folder));
        }
        is_pressed
    });
    if let Some(job) = &reporting.filing {
        ui.add(ProgressBar::new(job.fraction()).text("Saving and verifying")).accessible_name("Saving and verifying");
    }
    match &reporting.filed {
        Some(Ok(filed)) => saved(ui, view, filed),
        Some(Err(error)) => {
            widgets::message(ui, view.theme.error, error);
        }
        None => {}
    }
    is_pressed.inner
}

fn saved(ui: &mut Ui, view: &mut View<'_>, FiledReport { files: written, summary, .. }: &FiledReport) {
    let crate::ops::ReportSummary { verdict, markdown, .. } = summary;
    for (path, bytes) in written {
        ui.add(
            Label::new(RichText::new(format!("{} ({:.1} kB)", files::name_of(path), *bytes as f64 / 1e3)).monospace())
                .truncate(),
        );
    }
    let folder = std::path::absolute(files::folder_of(&written[0].0)).unwrap_or_default();
    let path = folder.display().to_string();
    let place = if cfg!(browser) { "your downloads" } else { &path };
    ui.add(Label::new(RichText::new(format!("in {place}")).small().weak()).truncate());
    let (color, text) = match verdict.status {
        Status::Ok => (view.theme.success, "It replays exactly. Attach both files to the ticket.".to_owned()),
        Status::Reproduces => {
            (view.theme.success, format!("Attach both files to the ticket. In the replay, {}.", verdict.summary))
        }
        Status::Fixed => (view.theme.changed, verdict.to_string()),
        _ => (view.theme.error, verdict.to_string()),
    };
    widgets::message(ui, color, format!("Saved and read back. {text}"));
    for warning in &verdict.warnings {
        widgets::message(ui, view.theme.changed, warning);
    }
    ui.horizontal_wrapped(|ui| {
        if ui.button("Copy the summary").on_hover_text("As Markdown, for the ticket").clicked() {
            ui.copy_text(markdown.clone());
        }
        if cfg!(browser) {
            return;
        }
        if ui.button("Open the folder").on_hover_text(&path).clicked() {
            view.send(Command::ShowFolder(folder));
        }
        if ui.button("Copy its path").on_hover_text(&path).clicked() {
            ui.copy_text(path);
        }
    });
}

pub fn minimizing(ui: &mut Ui, view: &mut View<'_>) {
    let reporting = &view.work.reporting;
    let has_goal = view.work.can_minimize();
    ui.horizontal(|ui| match &reporting.minimizing {
        Some(job) => {
            if ui.button("Stop, and keep it").clicked() {
                view.send(WorkspaceCommand::StopMinimizing);
            }
            let so_far = format!("{} so far", words::counted(lock(&reporting.shortest).0, "tick"));
            ui.add(ProgressBar::new(job.fraction()).text(so_far)).accessible_name("Minimizing");
        }
        None => {
            if ui.add_enabled(has_goal, Button::new("Minimize")).clicked() {
                view.send(WorkspaceCommand::Minimize);
            }
            let about = if has_goal {
                "Removes every input that the bug does not need."
            } else {
                "Needs a failure condition or a crash."
            };
            ui.add(Label::new(RichText::new(about).small().weak()).wrap());
        }
    });
    match &reporting.minimized {
        Some(Ok(run)) => {
            widgets::message(
                ui,
                view.theme.accent,
                format!("Cut from {} ticks to {}, on a new branch.", run.ticks_before, run.ticks),
            );
            for warning in &run.warnings {
                widgets::message(ui, view.theme.changed, warning);
            }
        }
        Some(Err(error)) => {
            widgets::message(ui, view.theme.error, error);
        }
        None => {}
    }
}
