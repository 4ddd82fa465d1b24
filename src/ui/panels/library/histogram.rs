//! The Histogram panel: how the runs are spread over the values of one column.

use std::collections::BTreeMap;

use eframe::egui::{Align2, Id, Key, Sense, Ui, vec2};

use super::chart::{self, Chart};
use crate::base::words;
use crate::inspect::Value;
use crate::model::{Column, Run};
use crate::ui::library_view::{LibraryView, moment};
use crate::ui::panel::{LibraryPanel, PanelKind};
use crate::ui::time_axis::round_step;
use crate::ui::{theme, widgets};

pub const KIND: PanelKind = PanelKind::of_library::<HistogramPanel>(
    "Histogram",
    Key::Num5,
    "How the runs are spread over the values of a measure",
);

const MAX_BINS: usize = 24;
/// One bar alone would fill the panel.
const MAX_BAR_WIDTH: f32 = 90.0;

#[derive(Default)]
struct HistogramPanel {
    /// The name of a column.
    chosen: String,
}

#[derive(Default)]
struct Bin<'a> {
    /// Under it.
    label: String,
    /// All that it holds, in words.
    span: String,
    runs: Vec<&'a (&'a Run, Value)>,
}

impl LibraryPanel for HistogramPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut LibraryView<'_>) {
        let library = view.library;
        if !chart::has_runs(ui, library) {
            return;
        }
        let mut columns = library.columns();
        columns.retain(Column::is_numeric);
        let has_values = |column: &Column| library.charted().any(|run| column.value(run, &library.catalog).is_some());
        let first_measure = columns.iter().find(|column| matches!(column, Column::Measure(_)) && has_values(column));
        let column =
            columns.iter().find(|column| column.name() == self.chosen).or(first_measure).unwrap_or(&Column::Length);
        ui.horizontal_wrapped(|ui| {
            for other in &columns {
                if widgets::choice(ui, other == column, other.name()).clicked() {
                    other.name().clone_into(&mut self.chosen);
                }
            }
        });
        let values: Vec<_> =
            library.charted().filter_map(|run| Some((run, column.value(run, &library.catalog)?))).collect();
        let without: Vec<_> = library.charted().filter(|run| column.value(run, &library.catalog).is_none()).collect();
        ui.horizontal(|ui| {
            ui.label(describe(column, &values));
            let title = format!("{} with no {}", words::counted(without.len(), "run"), column.name());
            if !without.is_empty() && library.progress().is_none() && ui.link(&title).clicked() {
                view.select(title, without.iter().map(|run| (moment(run, run.last_tick()), "at its end".to_owned())));
            }
        });
        if !values.is_empty() {
            bars(ui, view, column, &bins_of(&values));
        }
    }
}

fn describe(column: &Column, values: &[(&Run, Value)]) -> String {
    let title = match column {
        Column::Measure(measure) => chart::title_of(measure),
        Column::Length => "length, in ticks".to_owned(),
        _ => column.name().to_owned(),
    };
    let mut numbers: Vec<_> = values.iter().filter_map(|(_, value)| chart::finite(value)).collect();
    numbers.sort_by(f64::total_cmp);
    let runs = format!("{title}, of {}", words::counted(values.len(), "run"));
    let (Some(least), Some(most)) = (numbers.first(), numbers.last()) else { return format!("{runs}.") };
    let median = f64::midpoint(numbers[(numbers.len() - 1) / 2], numbers[numbers.len() / 2]);
    let mean = numbers.iter().sum::<f64>() / numbers.len() as f64;
    let [least, most, median, mean] = [*least, *most, median, mean].map(chart::rounded);
    format!("{runs}: from {least} to {most}. Median {median}, mean {mean}.")
}

/// Numbers go into equal ranges, and any other value has a bin of its own after them.
fn bins_of<'a>(values: &'a [(&'a Run, Value)]) -> Vec<Bin<'a>> {
    let number = |value: &Value| value.number().and_then(|_| chart::finite(value));
    let numbers = || values.iter().filter_map(|(_, value)| number(value));
    let least = numbers().fold(f64::INFINITY, f64::min);
    let most = numbers().fold(f64::NEG_INFINITY, f64::max);
    let are_whole = numbers().all(|number| number.fract() == 0.0);
    let wanted = (2 * values.len().isqrt()).clamp(8, MAX_BINS) as f64;
    let width = if most > least { round_step(most / wanted - least / wanted) } else { 1.0 };
    let width = if are_whole { width.max(1.0) } else { width };
    let is_exact = most <= least || (are_whole && width == 1.0);
    let start = if is_exact { least } else { (least / width).floor() * width };
    // The nudge keeps 0.3 out of the bin that ends at 0.3.
    let index = |number: f64| (((number - start) / width + 1e-9) as usize).min(MAX_BINS + 1);
    let range = |bin: usize| {
        let from = start + bin as f64 * width;
        let label = chart::brief(from);
        let span = match (is_exact, are_whole) {
            (true, _) => label.clone(),
            (_, true) => format!("{label} to {}", chart::brief(from + width - 1.0)),
            _ => format!("{label} to {}", chart::brief(from + width)),
        };
        Bin { label: span.replace(" to ", "–"), span, runs: Vec::new() }
    };
    let mut bins: Vec<_> = (0..if most >= least { index(most) + 1 } else { 0 }).map(range).collect();
    let mut others = BTreeMap::<String, Vec<_>>::new();
    for entry in values {
        match number(&entry.1) {
            Some(number) => bins[index(number)].runs.push(entry),
            None => others.entry(entry.1.plain()).or_default().push(entry),
        }
    }
    bins.extend(others.into_iter().map(|(label, runs)| Bin { span: label.clone(), label, runs }));
    bins
}

fn bars(ui: &mut Ui, view: &mut LibraryView<'_>, column: &Column, bins: &[Bin<'_>]) {
    let theme = view.theme;
    let (_, rect) = ui.allocate_space(ui.available_size());
    let most = bins.iter().map(|bin| bin.runs.len()).max().unwrap_or_default();
    let chart = Chart::new(rect, bins.len(), [0.0, most as f64 * 1.1]);
    chart.paint_scale(ui.painter(), theme, 1.0);
    chart.paint_labels(
        ui.painter(),
        theme,
        bins.iter().enumerate().map(|(index, bin)| (chart.slot(index).center().x, bin.label.as_str())),
    );
    for (index, bin) in bins.iter().enumerate().filter(|(_, bin)| !bin.runs.is_empty()) {
        let slot = chart.slot(index);
        let title = format!("{} with {} {}", words::counted(bin.runs.len(), "run"), column.name(), bin.span);
        let response = widgets::labelled(ui, slot, Id::unique(("bin", index)), Sense::click(), || title.clone());
        let margin = ((slot.width() - MAX_BAR_WIDTH) / 2.0).max(slot.width() * 0.04);
        let bar = slot.with_min_y(chart.y(bin.runs.len() as f64)).shrink2(vec2(margin, 0.0));
        ui.painter().rect_filled(bar, 2.0, theme.accent.gamma_multiply(if response.hovered() { 1.0 } else { 0.8 }));
        ui.painter().text(bar.center_top(), Align2::CENTER_BOTTOM, bin.runs.len(), theme::scale_font(), theme.text);
        if response.on_hover_text(format!("{title}\nA click lists them")).clicked() {
            let entry = |(run, value): &&(&Run, Value)| {
                let tick =
                    if let Column::Measure(measure) = column { chart::tick_of(measure, Some(value)) } else { None };
                (moment(run, tick.unwrap_or(run.last_tick())), value.brief())
            };
            view.select(title, bin.runs.iter().map(entry));
        }
    }
}
