//! The Compare panel: what came of each variant of the run, side by side, and then where they part.

mod differences;
mod outcomes;

use eframe::egui::{Button, Key, RichText, ScrollArea, Ui};

use crate::condition::Measure;
use crate::model::{Workspace, WorkspaceCommand};
use crate::session::BranchId;
use crate::ui::action::Signal;
use crate::ui::panel::{Panel, PanelKind};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets::ExpressionField;
use crate::ui::{actions, widgets};

pub const KIND: PanelKind =
    PanelKind::of::<ComparePanel>("Compare", Key::C, "What came of each variant, and where two runs first differ")
        .beside(&["Inspector", "Breakpoints"]);

#[derive(Default)]
struct ComparePanel {
    draft: String,
    /// The name of the comparison whose fields are shown, if not the first.
    examined: Option<String>,
}

impl Panel for ComparePanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis) {
        if view.work.lacks_outcomes() {
            view.send(WorkspaceCommand::MeasureRuns);
        }
        choices(ui, view);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            outcomes::show(ui, view, axis);
            self.new_measure(ui, view);
            if view.work.comparisons.is_empty() {
                return widgets::empty_state(
                    ui,
                    "Change a tuning value or pick a preset. The run from before stays beside it as a variant, \
                     with a ghost, a trail, a curve and a column of its own.",
                );
            }
            ui.separator();
            differences::show(ui, view, axis, &mut self.examined);
        });
    }

    fn on_signal(&mut self, signal: &Signal) -> bool {
        *signal == Signal::ComparedWithFile
    }
}

impl ComparePanel {
    fn new_measure(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let field = ExpressionField {
            label: "New measure",
            hint: "Add a measure, such as highest(player.y)",
            symbols: view.work.source().symbols(),
            parse: Measure::parse,
            width: ui.available_width(),
        };
        let entry = field.show(ui, &mut self.draft);
        if let Some(diagnostic) = &entry.diagnostic {
            widgets::show_diagnostic(ui, diagnostic);
        }
        if entry.is_submitted {
            view.send(WorkspaceCommand::AddMeasure(std::mem::take(&mut self.draft).trim().to_owned()));
        }
    }
}

fn choices(ui: &mut Ui, view: &mut View<'_>) {
    let work = view.work;
    ui.horizontal_wrapped(|ui| {
        let keep = actions::edit::KEEP_VARIANT;
        if (keep.is_available)(&view.window) {
            keep.attach_to(ui.button(keep.label), view.messages);
        }
        ui.menu_button("Compare with", |ui| other_runs(ui, view));
        if !work.comparisons.is_empty() && ui.button("Stop comparing").clicked() {
            view.send(WorkspaceCommand::StopComparing(None));
        }
    });
}

fn other_runs(ui: &mut Ui, view: &mut View<'_>) {
    let work = view.work;
    let Some(session) = work.session() else {
        return actions::file::COMPARE_WITH_FILE.attach_to(ui.button("A file…"), view.messages);
    };
    for (id, branch) in (0..).map(BranchId).zip(&session.branches).filter(|(id, _)| *id != session.head) {
        let is_compared = work.comparison_with_branch(&branch.name).is_some();
        let entry = ui.add(Button::selectable(is_compared, &branch.name));
        if entry.accessible_name(format!("Compare with {}", branch.name)).clicked() {
            let stop = WorkspaceCommand::StopComparing(Some(branch.name.clone()));
            view.send(if is_compared { stop } else { WorkspaceCommand::CompareWith(id) });
        }
    }
    actions::file::COMPARE_WITH_FILE.attach_to(ui.button("A file…"), view.messages);
    if work.comparisons.len() == Workspace::MAX_COMPARISONS {
        ui.label(RichText::new("Another takes the place of the second.").small().weak());
    }
}
