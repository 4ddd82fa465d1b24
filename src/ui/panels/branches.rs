//! The Branches panel: the session's branches, to switch to or delete.

use eframe::egui::{Align, Layout, ScrollArea, Ui};

use crate::base::words;
use crate::model::WorkspaceCommand;
use crate::session::BranchId;
use crate::ui::panel::{DockArea, Panel, PanelKind};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets::{self, Icon};

pub const KIND: PanelKind = PanelKind::of::<BranchesPanel>("Branches", DockArea::TopRight);

#[derive(Default)]
struct BranchesPanel;

impl Panel for BranchesPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis) {
        let Some(session) = view.work.session() else {
            return widgets::empty_state(
                ui,
                "A trace is one line of states. Branches need a session, which can be replayed.",
            );
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        for (id, branch) in (0..).map(BranchId).zip(&session.branches) {
            ui.horizontal(|ui| {
                if ui.selectable_label(id == session.head, &branch.name).accessible_name(format!("Branch {}", branch.name)).clicked() {
                    view.send(WorkspaceCommand::SwitchBranch(id));
                }
                ui.weak(words::counted(branch.history.last_tick().0, "tick"));
                let Some(fork) = branch.fork else { return };
                let origin = ui.link(format!("from {} at {}", session.branches[fork.parent.0].name, fork.tick));
                axis.link(view, &origin, fork.tick);
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    if Icon::Close.button(ui, &format!("Delete the branch {}", branch.name)).clicked() {
                        view.send(WorkspaceCommand::RemoveBranch(id));
                    }
                });
            });
        }
        if session.branches.len() == 1 {
            widgets::empty_state(ui, "Take over from a past tick, or edit the inputs, and the new future becomes a branch. Nothing is overwritten.");
        }
    });
    }
}
