//! A sweep of two fields: one figure for each pair of values, as a colour.

use eframe::egui::{Align2, Id, Rect, Sense, Stroke, StrokeKind, Ui, pos2, vec2};

use super::results::{Results, select_fates, select_values};
use crate::model::Library;
use crate::ui::library_view::LibraryView;
use crate::ui::panels::library::chart;
use crate::ui::theme;
use crate::ui::widgets::{self, text_in};

const LABEL_WIDTH: f32 = 90.0;
const LABEL_HEIGHT: f32 = 34.0;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Figure {
    #[default]
    Broken,
    /// The mean of the measure at this index.
    Mean(usize),
    Ways,
}

#[derive(Default)]
pub struct Grid {
    figure: Figure,
}

impl Figure {
    fn name(self, library: &Library) -> String {
        match self {
            Self::Broken => "runs that break".to_owned(),
            Self::Mean(measure) => format!("mean {}", library.measures[measure].name),
            Self::Ways => "levels that can be finished".to_owned(),
        }
    }

    fn of(self, setting: usize, library: &Library, results: &Results) -> Option<f64> {
        let gathered = results.settings.get(setting)?;
        match self {
            Self::Broken => (gathered.finished > 0).then_some(gathered.broken as f64),
            Self::Mean(measure) => gathered.mean(measure),
            Self::Ways => {
                let ways = library.levels().map(|(_, run)| library.sweep.way(run, &library.sweep.settings[setting]));
                ways.map(|way| Some(f64::from(matches!(way?, Ok(Some(_)))))).sum()
            }
        }
    }
}

impl Grid {
    pub fn show(&mut self, ui: &mut Ui, view: &mut LibraryView<'_>, results: &Results) {
        let LibraryView { library, theme, .. } = *view;
        let [down, across] = &library.sweep.axes[..] else { return };
        self.choose_figure(ui, library);
        let figures: Vec<_> =
            (0..library.sweep.settings.len()).map(|setting| self.figure.of(setting, library, results)).collect();
        let least = figures.iter().flatten().copied().fold(f64::INFINITY, f64::min);
        let most = figures.iter().flatten().copied().fold(f64::NEG_INFINITY, f64::max);

        let (_, rect) = ui.allocate_space(ui.available_size());
        let area = Rect::from_min_max(rect.min + vec2(LABEL_WIDTH, LABEL_HEIGHT), rect.max);
        let size = area.size() / vec2(across.values.len() as f32, down.values.len() as f32);
        let cell_at =
            |row: usize, column: usize| Rect::from_min_size(area.min + size * vec2(column as f32, row as f32), size);
        let painter = ui.painter();
        let ink = if self.figure == Figure::Broken { theme.error } else { theme.accent };
        let font = theme::small_font();
        painter.text(pos2(area.center().x, rect.top()), Align2::CENTER_TOP, &across.field, font.clone(), theme.strong);
        text_in(
            painter,
            Rect::from_min_max(pos2(rect.left(), area.top() - 18.0), area.min),
            &down.field,
            font.clone(),
            theme.strong,
        );
        for (column, value) in across.values.iter().enumerate().step_by((40.0 / size.x).ceil().max(1.0) as usize) {
            painter.text(
                cell_at(0, column).center_top() - vec2(0.0, 2.0),
                Align2::CENTER_BOTTOM,
                value,
                font.clone(),
                theme.weak,
            );
        }
        for (row, value) in down.values.iter().enumerate().step_by((14.0 / size.y).ceil().max(1.0) as usize) {
            painter.text(
                cell_at(row, 0).left_center() - vec2(6.0, 0.0),
                Align2::RIGHT_CENTER,
                value,
                font.clone(),
                theme.weak,
            );
        }
        for (index, (setting, figure)) in library.sweep.settings.iter().zip(figures).enumerate() {
            let cell = cell_at(index / across.values.len(), index % across.values.len()).shrink(1.0);
            let warmth =
                figure.map(|figure| if most > least { ((figure - least) / (most - least)) as f32 } else { 0.0 });
            let text = figure.map_or(if library.progress().is_some() { "" } else { "none" }.to_owned(), chart::rounded);
            painter.rect_filled(
                cell,
                2.0,
                warmth.map_or(theme.inset, |warmth| theme.stripe.lerp_to_gamma(ink, 0.55 * warmth)),
            );
            if cell.height() > 12.0 && cell.width() > 7.0 * text.len() as f32 {
                painter.text(
                    cell.center(),
                    Align2::CENTER_CENTER,
                    &text,
                    font.clone(),
                    if figure.is_some() { theme.strong } else { theme.weak },
                );
            }
            let label = || format!("With {setting}, {}: {text}", self.figure.name(library));
            let response = widgets::labelled(ui, cell, Id::unique(("grid", index)), Sense::click(), label);
            if response.hovered() {
                painter.rect_stroke(cell, 2.0, Stroke::new(2.0, theme.strong), StrokeKind::Inside);
            }
            match (response.on_hover_ui(|ui| drop(ui.label(label()))).clicked(), self.figure) {
                (false, _) => {}
                (true, Figure::Mean(measure)) => select_values(view, setting, measure),
                (true, _) => select_fates(view, setting),
            }
        }
    }

    fn choose_figure(&mut self, ui: &mut Ui, library: &Library) {
        let means = (0..library.measures.len()).map(Figure::Mean);
        let figures: Vec<_> =
            [Figure::Broken].into_iter().chain(means).chain(library.sweep.search_ticks.map(|_| Figure::Ways)).collect();
        if !figures.contains(&self.figure) {
            self.figure = Figure::Broken;
        }
        ui.horizontal_wrapped(|ui| {
            for figure in figures {
                widgets::choose(ui, &mut self.figure, figure, figure.name(library));
            }
        });
    }
}
