//! The Draws panel: the odds of each random outcome, over all the runs together.

use eframe::egui::{Key, ScrollArea, Ui};

use super::chart;
use crate::base::words;
use crate::model::LibraryCommand;
use crate::ui::library_view::LibraryView;
use crate::ui::panel::{LibraryPanel, PanelKind};
use crate::ui::panels::odds::show_odds;
use crate::ui::widgets;

pub const KIND: PanelKind = PanelKind::of_library::<DrawsPanel>(
    "Draws",
    Key::Num6,
    "The random draws of all runs together, against the odds that were meant",
);

#[derive(Default)]
struct DrawsPanel;

impl LibraryPanel for DrawsPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut LibraryView<'_>) {
        let library = view.library;
        if !library.pool.is_wanted {
            view.send(LibraryCommand::PoolDraws);
        }
        if !chart::has_runs(ui, library) {
            return;
        }
        let Some(pooled) = library.pool.latest.as_ref().filter(|pooled| !pooled.statistics.sites.is_empty()) else {
            let none = "These runs have rolled no dice. The outcomes of a game's random streams are counted here.";
            return widgets::empty_state(ui, if library.is_busy() { "Replaying…" } else { none });
        };
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            show_odds(ui, &pooled.statistics, &library.terms, |ui, place| drop(ui.weak(place.brief())));
            ui.add_space(4.0);
            let source = format!("From {}.", words::counted(pooled.runs.len(), "run"));
            widgets::footnote(ui, view.theme.weak, [&[source], &pooled.notes[..]].concat().join(" "));
        });
    }
}
