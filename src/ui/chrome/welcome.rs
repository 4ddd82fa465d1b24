//! What is shown while nothing is open.

use eframe::egui::Ui;

use crate::model::ProjectFeed;
use crate::ui::action::{Message, WindowState};
use crate::ui::actions::file;

fn waiting_for_project(ui: &mut Ui, feed: &ProjectFeed) {
    let (heading, detail) = if feed.awaits_trust {
        ("Nothing has been run", "Answer the question above. It is asked again when the commands change.".to_owned())
    } else if feed.error().is_some() && !feed.is_building() {
        ("The project does not start", "It is built again when you save a watched file.".to_owned())
    } else {
        ("Building…", feed.project.commands().join("\n"))
    };
    ui.heading(heading);
    ui.weak(detail);
}

pub fn welcome(ui: &mut Ui, state: &WindowState<'_>, messages: &mut Vec<Message>) {
    ui.vertical_centered(|ui| {
        ui.add_space(ui.available_height() / 3.0);
        if state.model.file_jobs.progress().is_some() {
            ui.heading("Opening…");
            return;
        }
        if let Some(feed) = state.model.project.as_ref().filter(|feed| !feed.has_been_built) {
            return waiting_for_project(ui, feed);
        }
        ui.heading("Nothing is open");
        ui.weak("Drop a session, a trace or a level on this window.");
        ui.add_space(8.0);
        for action in [file::OPEN, file::NEW_GAME] {
            if (action.is_available)(state) {
                action.attach_to(ui.button(action.label), messages);
            }
        }
    });
}
