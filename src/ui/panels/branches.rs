//! The Branches panel: the session's branches, each with what it changed.

use std::sync::Arc;

use eframe::egui::{Align, Key, Layout, ScrollArea, Ui};

use crate::base::words;
use crate::model::WorkspaceCommand;
use crate::session::{Branch, BranchId, History, Session};
use crate::ui::action::DialogKind;
use crate::ui::panel::{Panel, PanelKind};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets::{self, Icon};

pub const KIND: PanelKind =
    PanelKind::of::<BranchesPanel>("Branches", Key::H, "The other futures of this run, and what each changed")
        .beside(&["Explore", "Breakpoints"])
        .for_sessions();

#[derive(Default)]
struct BranchesPanel {
    /// What each history changed from its parent's, which takes decoding both tunings to tell.
    changes: Vec<([Arc<History>; 2], String)>,
}

impl Panel for BranchesPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis) {
        let Some(session) = view.work.session() else { return };
        let mut known = std::mem::take(&mut self.changes);
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            for (id, branch) in (0..).map(BranchId).zip(&session.branches) {
                branch_row(ui, view, axis, session, id, branch);
                let Some(fork) = branch.fork else { continue };
                let pair = [&session.branches[fork.parent.0].history, &branch.history];
                let is_same = |(own, _): &([Arc<History>; 2], String)| own.iter().zip(pair).all(|(a, b)| Arc::ptr_eq(a, b));
                let changes = match known.iter().position(is_same) {
                    Some(index) => known.swap_remove(index).1,
                    None => pair[1].changes_from(pair[0]).join("; "),
                };
                ui.indent(id, |ui| widgets::footnote(ui, view.theme.weak, if changes.is_empty() { "no change" } else { &changes }));
                self.changes.push((pair.map(Arc::clone), changes));
            }
            if session.branches.len() == 1 {
                widgets::empty_state(
                    ui,
                    "Take over from a past tick, or change the tuning or the inputs, and the new future becomes a branch. \
                     Nothing is overwritten.",
                );
            }
        });
    }
}

fn branch_row(ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis, session: &Session, id: BranchId, branch: &Branch) {
    ui.horizontal(|ui| {
        let name =
            widgets::choice(ui, id == session.head, &branch.name).accessible_name(format!("Branch {}", branch.name));
        name.context_menu(|ui| branch_menu(ui, view, id));
        if name.double_clicked() {
            view.send(DialogKind::RenameBranch(id));
        } else if name.on_hover_text("Click to open it, double-click to rename it").clicked() {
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

/// What a branch offers on right-click.
pub fn branch_menu(ui: &mut Ui, view: &mut View<'_>, id: BranchId) {
    let work = view.work;
    let Some((session, branch)) = work.session().and_then(|session| Some((session, session.branches.get(id.0)?)))
    else {
        return;
    };
    let is_other = id != session.head;
    let is_compared = work.comparison_with_branch(&branch.name).is_some();
    let offers = [
        (is_other, "Open it", WorkspaceCommand::SwitchBranch(id).into()),
        (true, "Rename it…", DialogKind::RenameBranch(id).into()),
        (is_other && !is_compared, "Compare with it", WorkspaceCommand::CompareWith(id).into()),
        (is_compared, "Stop comparing with it", WorkspaceCommand::StopComparing(Some(branch.name.clone())).into()),
        (branch.fork.is_some(), "Delete it", WorkspaceCommand::RemoveBranch(id).into()),
    ];
    for (_, label, message) in offers.into_iter().filter(|(applies, ..)| *applies) {
        if ui.button(label).clicked() {
            view.messages.push(message);
        }
    }
}
