//! The Sweep panel: every run played again with each value of one tuning field, or of two.
//!
//! `form` asks what to vary. For one field, `curves` has a chart of each measure and `fates` says which run breaks
//! where; for two there is a `grid`. All read the `results`.

mod curves;
mod fates;
mod form;
mod grid;
mod results;

use eframe::egui::{Key, Ui, UiBuilder};

use super::chart;
use crate::model::TableKind;
use crate::ui::library_view::LibraryView;
use crate::ui::panel::{LibraryPanel, PanelKind};
use crate::ui::widgets;
use form::Form;
use grid::Grid;
use results::Results;

pub const KIND: PanelKind =
    PanelKind::of_library::<SweepPanel>("Sweep", Key::Num3, "Every run played again with each value of a tuning field");

#[derive(Default)]
struct SweepPanel {
    form: Form,
    results: Results,
    grid: Grid,
}

impl LibraryPanel for SweepPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut LibraryView<'_>) {
        let library = view.library;
        if !chart::has_runs(ui, library) {
            return;
        }
        if library.sessions().next().is_none() {
            return widgets::empty_state(ui, "A sweep plays sessions again, and these runs are traces.");
        }
        self.form.show(ui, view);
        self.results.update(library);
        match library.sweep.axes.len() {
            0 => widgets::empty_state(
                ui,
                "Choose a field, and press Sweep. Every run is played again with each value, and each measure gets a curve.",
            ),
            1 => {
                let (_, rect) = ui.allocate_space(ui.available_size());
                let (left, right) = rect.split_left_right_at_fraction(0.54);
                curves::show(&mut ui.new_child(UiBuilder::new().id_salt("curves").max_rect(left)), view, &self.results);
                let right = right.with_min_x(right.left() + 8.0);
                fates::show(&mut ui.new_child(UiBuilder::new().id_salt("fates").max_rect(right)), view, &self.results);
            }
            _ => self.grid.show(ui, view, &self.results),
        }
    }

    fn show_beside_tab(&mut self, ui: &mut Ui, view: &mut LibraryView<'_>) {
        ui.add_space(6.0);
        view.export_button(ui, TableKind::Sweep);
    }
}
