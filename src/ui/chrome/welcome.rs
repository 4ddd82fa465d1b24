//! What is shown while nothing is open.

use eframe::egui::Ui;

use crate::ui::action::{Message, WindowState};
use crate::ui::actions::file;

pub fn welcome(ui: &mut Ui, state: &WindowState<'_>, messages: &mut Vec<Message>) {
    ui.vertical_centered(|ui| {
        ui.add_space(ui.available_height() / 3.0);
        if state.model.file_jobs.progress().is_some() {
            ui.heading("Opening…");
            return;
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
