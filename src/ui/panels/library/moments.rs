//! The Moments panel: what was clicked in a chart, or else every hit of the condition. A click opens one.

use std::sync::Arc;

use eframe::egui::{Align, Id, Key, Layout, Rect, Sense, Ui, vec2};

use crate::base::words;
use crate::model::{Moment, TableKind};
use crate::ui::action::{Selection, Signal};
use crate::ui::library_view::{LibraryView, moment};
use crate::ui::panel::{LibraryPanel, PanelKind};
use crate::ui::theme;
use crate::ui::widgets::{self, Icon, text_in};

pub const KIND: PanelKind = PanelKind::of_library::<MomentsPanel>(
    "Moments",
    Key::Num8,
    "The runs and ticks behind what you clicked in a chart",
);

#[derive(Default)]
struct MomentsPanel {
    selection: Option<Arc<Selection>>,
    /// The condition and the filter. When they change, the selection is out of date.
    asked: [String; 2],
    last_opened: Option<Moment>,
}

impl LibraryPanel for MomentsPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut LibraryView<'_>) {
        let library = view.library;
        let asked = [library.condition.clone(), library.filter.clone()];
        if std::mem::replace(&mut self.asked, asked) != self.asked {
            self.selection = None;
        }
        if let Some(selection) = self.selection.clone() {
            self.heading(ui, view, &selection.title);
            return self.list(ui, view, selection.moments.len(), |index| selection.moments[index].clone());
        }
        if library.condition.is_empty() {
            return widgets::empty_state(
                ui,
                "Type a condition above, or click in a chart. Its moments are listed here, and a click opens one.",
            );
        }
        let found = library.charted().filter_map(|run| Some((run, &run.found(&library.condition)?.hits)));
        // Each run with the number of hits before it.
        let mut count = 0;
        let mut runs = Vec::new();
        for (run, hits) in found {
            runs.push((count, run, hits));
            count += hits.len();
        }
        widgets::message(ui, view.theme.strong, format!("{} of `{}`", words::counted(count, "hit"), library.condition));
        self.list(ui, view, count, |index| {
            let (before, run, hits) = runs[runs.partition_point(|(before, ..)| *before <= index) - 1];
            let hit = hits[index - before];
            (moment(run, hit.from), format!("tick {}", hit.from))
        });
    }

    fn show_beside_tab(&mut self, ui: &mut Ui, view: &mut LibraryView<'_>) {
        if self.selection.is_none() {
            ui.add_space(6.0);
            view.export_button(ui, TableKind::Hits);
        }
    }

    fn on_signal(&mut self, signal: &Signal) -> bool {
        let Signal::Selected(selection) = signal else { return false };
        self.selection = Some(Arc::clone(selection));
        true
    }
}

impl MomentsPanel {
    fn heading(&mut self, ui: &mut Ui, view: &LibraryView<'_>, title: &str) {
        ui.with_layout(Layout::right_to_left(Align::Min), |ui| {
            if Icon::Close.button(ui, "Clear the selection").clicked() {
                self.selection = None;
            }
            ui.with_layout(Layout::top_down(Align::Min), |ui| widgets::message(ui, view.theme.strong, title));
        });
    }

    fn list(
        &mut self,
        ui: &mut Ui,
        view: &mut LibraryView<'_>,
        count: usize,
        entry: impl Fn(usize) -> (Moment, String),
    ) {
        let folder = &view.library.folder;
        widgets::rows(ui, "moments", count, None, |ui, index, rect: Rect| {
            let (moment, detail) = entry(index);
            let name = moment.file.strip_prefix(folder).unwrap_or(&moment.file).display().to_string();
            let label = || format!("{name}: {detail}");
            let response = widgets::labelled(ui, rect, Id::unique(("moment", index)), Sense::click(), label);
            widgets::highlight_row(ui, &response, self.last_opened.as_ref() == Some(&moment));
            let room = rect.shrink2(vec2(4.0, 0.0));
            let end = text_in(
                ui.painter(),
                room.with_max_x(room.left() + room.width() * 0.6),
                &name,
                theme::small_font(),
                view.theme.accent,
            );
            text_in(ui.painter(), room.with_min_x(end + 8.0), &detail, theme::small_font(), view.theme.text);
            if response.on_hover_text(label()).clicked() {
                view.open(self.last_opened.insert(moment).clone());
            }
        });
    }
}
