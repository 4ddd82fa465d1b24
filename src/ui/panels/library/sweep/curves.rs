//! A chart for each measure over the values of one field: a dot for each run, and a line through their mean.

use eframe::egui::{Id, Rect, ScrollArea, Sense, Stroke, Ui, pos2, vec2};

use super::results::{Results, select_values};
use crate::ui::library_view::LibraryView;
use crate::ui::panels::library::chart::{self, Chart};
use crate::ui::theme::{self, ROW_HEIGHT};
use crate::ui::widgets::{self, text_in};

const LEAST_SIZE: [f32; 2] = [230.0, 105.0];

pub fn show(ui: &mut Ui, view: &mut LibraryView<'_>, results: &Results) {
    let count = view.library.measures.len();
    if count == 0 {
        return widgets::empty_state(
            ui,
            "This game declares no measure. Add one in the table below, and it gets a curve.",
        );
    }
    let room = ui.available_size() - vec2(6.0, ROW_HEIGHT);
    let columns = ((room.x / LEAST_SIZE[0]) as usize).clamp(1, (count as f32).sqrt().ceil() as usize);
    let rows = count.div_ceil(columns);
    let size = vec2(room.x / columns as f32, (room.y / rows as f32).max(LEAST_SIZE[1]));
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let (_, all) = ui.allocate_space(vec2(room.x, size.y * rows as f32));
        for measure in 0..count {
            let corner = all.min + size * vec2((measure % columns) as f32, (measure / columns) as f32);
            curve(ui, view, results, measure, Rect::from_min_size(corner, size));
        }
        widgets::footnote(ui, view.theme.weak, "A dot is a run, and the line is the mean of those that have a value.");
    });
}

fn curve(ui: &Ui, view: &mut LibraryView<'_>, results: &Results, measure: usize, rect: Rect) {
    let LibraryView { library, theme, .. } = *view;
    let painter = ui.painter();
    let title = chart::title_of(&library.measures[measure]);
    let (heading, body) = rect.split_top_bottom_at_y(rect.top() + 16.0);
    text_in(painter, heading, &title, theme::small_font(), theme.strong);

    let all = || results.settings.iter().flat_map(|setting| setting.values.get(measure)).flatten().copied();
    let Some(range) = all().reduce(f64::min).zip(all().reduce(f64::max)) else {
        let text = if library.progress().is_some() { "Replaying…" } else { "No run has a value." };
        text_in(painter, body.shrink(12.0), text, theme::small_font(), theme.weak);
        return;
    };
    let chart = Chart::new(body.with_max_y(body.bottom() - 4.0), results.settings.len(), range.into());
    chart.paint_scale(painter, theme, if all().all(|value| value.fract() == 0.0) { 1.0 } else { 0.0 });
    let labels = library.sweep.axes[0].values.iter().enumerate();
    chart.paint_labels(painter, theme, labels.map(|(slot, label)| (chart.slot(slot).center().x, label.as_str())));

    for (slot, (setting, gathered)) in library.sweep.settings.iter().zip(&results.settings).enumerate() {
        let values = gathered.values.get(measure).map_or(&[][..], Vec::as_slice);
        let mean = gathered.mean(measure).map_or("none".to_owned(), chart::rounded);
        let label =
            || format!("{title} with {setting}: mean {mean}, from {} of {} runs", values.len(), gathered.finished);
        let response =
            widgets::labelled(ui, chart.slot(slot), Id::unique(("curve", measure, slot)), Sense::click(), label);
        if response.hovered() {
            painter.rect_filled(response.rect, 2.0, theme.accent.gamma_multiply(0.12));
        }
        // Runs that fall on one spot make it bolder.
        for spot in values.chunk_by(|one, other| chart.y(*one) as i32 / 2 == chart.y(*other) as i32 / 2) {
            let boldness = (spot.len() as f32 / values.len() as f32).sqrt();
            painter.circle_filled(
                pos2(chart.slot(slot).center().x, chart.y(spot[0])),
                1.6 + 1.6 * boldness,
                theme.weak.gamma_multiply(0.35 + 0.5 * boldness),
            );
        }
        if response.on_hover_text(format!("{}\nA click lists them", label())).clicked() {
            select_values(view, setting, measure);
        }
    }
    let means: Vec<_> = results
        .settings
        .iter()
        .enumerate()
        .map(|(slot, setting)| Some(chart.point(slot, setting.mean(measure)?)))
        .collect();
    for stretch in means.split(Option::is_none) {
        painter.line(stretch.iter().flatten().copied().collect(), Stroke::new(2.0, theme.accent));
    }
    for mean in means.into_iter().flatten() {
        painter.circle_filled(mean, 2.6, theme.accent);
    }
}
