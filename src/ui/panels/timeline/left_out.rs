//! The line that tells which values have no lane because they change too often, and offers to add them.

use eframe::egui::{RichText, ScrollArea, Ui};

use crate::base::words;
use crate::model::WorkspaceCommand;
use crate::ui::view::View;

pub fn show(ui: &mut Ui, view: &mut View<'_>) {
    let work = view.work;
    let noisy = work.indexer().overview().into_iter().flat_map(|overview| overview.noisy_machines());
    let paths: Vec<_> =
        noisy.map(ToString::to_string).filter(|path| !work.annotations().tracks.contains(path)).collect();
    if paths.is_empty() {
        return;
    }
    ui.horizontal(|ui| {
        let note = format!("Left out for changing on nearly every tick: {}.", words::counted(paths.len(), "value"));
        ui.label(RichText::new(note).weak());
        ui.menu_button("Add a lane", |ui| {
            ScrollArea::vertical().show(ui, |ui| {
                for path in paths {
                    if ui.button(&path).clicked() {
                        view.send(WorkspaceCommand::AddTrack(path));
                    }
                }
            });
        });
    });
}
