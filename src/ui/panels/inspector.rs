//! The Inspector panel: the part of the state that is the selected entity.

use eframe::egui::{Key, Label, RichText, Ui};

use super::state::StatePanel;
use crate::model::WorkspaceCommand;
use crate::ui::colors::KindColors;
use crate::ui::panel::{Panel, PanelKind};
use crate::ui::subject::subject;
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets::{self, Icon};

pub const KIND: PanelKind = PanelKind::of::<InspectorPanel>("Inspector", Key::P, "The values of what is selected")
    .beside(&["Watches", "Compare"])
    .showing_one_tick();

#[derive(Default)]
struct InspectorPanel(StatePanel);

impl Panel for InspectorPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, _: &mut TimeAxis) {
        let work = view.work;
        let Some(frame) = work.frame() else {
            return widgets::empty_state(ui, "The values of what you select appear here.");
        };
        let subject = subject(work);
        ui.horizontal(|ui| match &subject {
            Some(path) => {
                let color = KindColors::of(&frame.scene, view.theme).get(path);
                let name = RichText::new(path.to_string()).monospace().size(14.0).color(color);
                ui.add(Label::new(name).truncate());
                if work.selection.is_none() {
                    ui.add(Label::new(RichText::new("Click any other thing to see it here").small().weak()).truncate());
                } else if Icon::Close.button(ui, "Select nothing").clicked() {
                    view.send(WorkspaceCommand::Select(None));
                }
            }
            None => drop(ui.weak("The whole state")),
        });
        self.0.show_part(ui, view, subject.unwrap_or_default());
    }
}
