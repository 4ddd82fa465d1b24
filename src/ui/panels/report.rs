//! Writing a bug report, and turning it into files for a ticket.

use std::path::PathBuf;

use eframe::egui::{Button, Grid, Label, ProgressBar, RichText, ScrollArea, TextEdit, Ui};

use crate::base::{files, lock, words};
use crate::condition::Expression;
use crate::model::{FiledReport, QueryKey, WorkspaceCommand};
use crate::session::Report;
use crate::ui::action::{Message, Signal};
use crate::ui::actions;
use crate::ui::panel::{DockArea, Panel, PanelKind};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets::{self, ExpressionField};

pub const KIND: PanelKind = PanelKind::of::<ReportPanel>("Report", DockArea::Bottom);

const DEFAULT_FOLDER: &str = "bug-reports";
const LABEL_WIDTH: f32 = 74.0;
const MAX_OFFERS: usize = 3;

#[derive(Default)]
struct ReportPanel {
    wants_focus: bool,
}

impl Panel for ReportPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis) {
        if !view.work.can_replay() {
            return widgets::empty_state(ui, "A bug report needs a session whose game is in this program.");
        }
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
            let width = (ui.available_width() * 0.58 - LABEL_WIDTH).max(120.0);
            ui.horizontal_top(|ui| {
                Grid::new("report").num_columns(2).min_col_width(LABEL_WIDTH - 8.0).spacing([8.0, 5.0]).show(
                    ui,
                    |ui| {
                        wants_saving = self.words(ui, view, &mut report, width);
                        place(ui, view, axis, &mut report);
                        conditions(ui, view, &mut report, width);
                    },
                );
                ui.add_space(12.0);
                ui.vertical(|ui| {
                    wants_saving |= saving(ui, view);
                    ui.separator();
                    minimizing(ui, view, &report);
                });
            });
        });
        if report != *original {
            view.send(WorkspaceCommand::SetReport(Some(report)));
        }
        if wants_saving && view.work.reporting.filing.is_none() {
            let folder = Some(view.report_folder.trim().trim_matches('"')).filter(|folder| !folder.is_empty());
            view.send(WorkspaceCommand::FileReport(PathBuf::from(folder.unwrap_or(DEFAULT_FOLDER))));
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
    fn words(&mut self, ui: &mut Ui, view: &mut View<'_>, report: &mut Report, width: f32) -> bool {
        ui.label("Title");
        let title = widgets::search_field(ui, &mut report.title, "What went wrong? Enter saves the report", width);
        if std::mem::take(&mut self.wants_focus) {
            title.request_focus();
        }
        ui.end_row();
        ui.label("Expected");
        let expected = widgets::search_field(ui, &mut report.expected, "What should have happened?", width);
        ui.end_row();
        ui.label("Notes");
        let mut note = view.work.annotations().note.clone();
        if ui
            .add(TextEdit::multiline(&mut note).hint_text("Anything else").desired_rows(2).desired_width(width))
            .accessible_name("Report notes")
            .changed()
        {
            view.send(WorkspaceCommand::SetNote(note));
        }
        ui.end_row();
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
    ui.label("Seen at");
    ui.horizontal(|ui| {
        axis.link(view, &ui.link(format!("tick {}", report.tick)), report.tick);
        if ui.add_enabled(playhead != report.tick, Button::new("Move it to the playhead")).clicked() {
            report.tick = playhead;
        }
        actions::edit::ADD_MARK.attach_to(ui.button("Mark another tick"), view.messages);
        if ui.button("Drop the report").clicked() {
            view.send(WorkspaceCommand::SetReport(None));
        }
    });
    ui.end_row();
}

fn conditions(ui: &mut Ui, view: &View<'_>, report: &mut Report, width: f32) {
    let [given, failure] = &view.work.queries.report;
    condition(
        ui,
        view,
        ("Failure", "Optional: what holds when it goes wrong"),
        &mut report.failure,
        failure.as_ref(),
        width,
    );
    if report.failure.trim().is_empty() {
        ui.label("");
        ui.vertical(|ui| {
            ui.set_max_width(width);
            let fired = view.work.fired_breakpoints(report.tick).into_iter().take(MAX_OFFERS);
            for (tick, breakpoint) in fired {
                if ui
                    .add(Button::new(format!("Use the breakpoint of tick {tick}: {}", breakpoint.title())).truncate())
                    .clicked()
                {
                    report.failure.clone_from(&breakpoint.condition);
                }
            }
            let advice = match &view.work.crash {
                Some(crash) => format!("The crash at tick {} is the failure.", crash.tick),
                None => {
                    "Or right-click a value and choose \"This value is wrong\". A marked tick alone will do.".to_owned()
                }
            };
            ui.label(RichText::new(advice).small().weak());
        });
        ui.end_row();
    }
    condition(ui, view, ("Given", "Optional: the situation that it needs"), &mut report.given, given.as_ref(), width);
}

fn condition(
    ui: &mut Ui,
    view: &View<'_>,
    (label, hint): (&str, &'static str),
    text: &mut String,
    query_key: Option<&QueryKey>,
    width: f32,
) {
    let work = view.work;
    ui.label(label);
    ui.vertical(|ui| {
        ui.set_max_width(width);
        let field = ExpressionField {
            label: &format!("{label} condition"),
            hint,
            symbols: work.source().symbols(),
            parse: Expression::condition,
            width,
        };
        if let Some(diagnostic) = &field.show(ui, text).diagnostic {
            widgets::show_diagnostic(ui, diagnostic);
        }
        let hits = query_key
            .filter(|query_key| work.indexer().covered(query_key) >= Some(work.span().to))
            .and_then(|query_key| work.indexer().hits(query_key));
        if hits.is_some_and(|hits| hits.ranges.is_empty()) {
            ui.colored_label(view.theme.changed, "It never holds in this run.");
        }
    });
    ui.end_row();
}

/// Returns whether the button was pressed.
fn saving(ui: &mut Ui, view: &mut View<'_>) -> bool {
    let reporting = &view.work.reporting;
    let is_pressed = ui.horizontal(|ui| {
        let is_pressed = ui.add_enabled(reporting.filing.is_none(), Button::new("Save the report")).clicked();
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
            ui.colored_label(view.theme.error, error.to_string());
        }
        None => {}
    }
    is_pressed.inner
}

fn saved(ui: &mut Ui, view: &View<'_>, FiledReport { files: written, summary, .. }: &FiledReport) {
    let crate::ops::ReportSummary { verdict, markdown, .. } = summary;
    for (path, bytes) in written {
        ui.add(
            Label::new(RichText::new(format!("{} ({:.1} kB)", files::name_of(path), *bytes as f64 / 1e3)).monospace())
                .truncate(),
        );
    }
    let is_sound = verdict.status <= crate::analysis::Status::Reproduces;
    ui.colored_label(
        if is_sound { view.theme.accent } else { view.theme.error },
        format!("Saved, read back and verified. {verdict}"),
    );
    for warning in &verdict.warnings {
        ui.colored_label(view.theme.changed, warning);
    }
    ui.horizontal_wrapped(|ui| {
        if ui.button("Copy the summary").on_hover_text("As Markdown, for the ticket").clicked() {
            ui.copy_text(markdown.clone());
        }
        let folder = std::path::absolute(files::folder_of(&written[0].0)).unwrap_or_default().display().to_string();
        if ui.button("Copy the folder's path").on_hover_text(&folder).clicked() {
            ui.copy_text(folder);
        }
    });
}

fn minimizing(ui: &mut Ui, view: &mut View<'_>, report: &Report) {
    let reporting = &view.work.reporting;
    let has_goal = !report.failure.trim().is_empty() || view.work.crash.is_some();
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
            ui.colored_label(
                view.theme.accent,
                format!("Cut from {} ticks to {}, on a new branch.", run.ticks_before, run.ticks),
            );
            for warning in &run.warnings {
                ui.colored_label(view.theme.changed, warning);
            }
        }
        Some(Err(error)) => {
            ui.colored_label(view.theme.error, error.to_string());
        }
        None => {}
    }
}
