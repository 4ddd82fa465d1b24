//! The fields behind the outcomes: what was changed, where two runs part, and how they differ at the playhead.

use eframe::egui::{Grid, Label, RichText, Sense, Ui};

use crate::inspect::{Difference, Value};
use crate::model::Comparison;
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::{View, own_name};
use crate::ui::widgets;

const MAX_ROWS: usize = 200;
/// Kept for the two columns of values, however long a path is.
const VALUES_WIDTH: f32 = 170.0;

pub fn show(ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis, examined: &mut Option<String>) {
    let work = view.work;
    let chosen = work.comparisons.iter().find(|comparison| Some(&comparison.name) == examined.as_ref());
    let Some(comparison) = chosen.or(work.comparisons.first()) else { return };
    ui.horizontal_wrapped(|ui| {
        ui.strong(format!("{} against", own_name(work)));
        for other in &work.comparisons {
            if work.comparisons.len() == 1 {
                ui.strong(&other.name);
            } else if widgets::choice(ui, other.name == comparison.name, &other.name).clicked() {
                *examined = Some(other.name.clone());
            }
        }
    });
    if let Some((theirs, ours)) = comparison.recording.session.as_ref().zip(work.session()) {
        for change in ours.history().changes_from(theirs.history()) {
            ui.label(change);
        }
    }
    ui.scope(|ui| first_difference(ui, view, axis, comparison));
    ui.add_space(4.0);
    ui.strong("At the playhead");
    match (&comparison.view.frame, work.frame()) {
        (Some(theirs), Some(ours)) if theirs.tick == ours.tick => {
            let schema = work.source().schema();
            let mut differ = schema.comparison();
            differ.ignored.extend(schema.aliases.iter().map(|(_, target)| target.clone()));
            table(ui, view, comparison, "now", &differ.differences(&theirs.now.state, &ours.now.state));
        }
        _ => {
            ui.weak(format!("{} has no state at this tick.", comparison.name));
        }
    }
}

fn first_difference(ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis, comparison: &Comparison) {
    let found = match &comparison.diff {
        None => {
            ui.weak("Comparing…");
            return;
        }
        Some(Err(error)) => {
            widgets::message(ui, view.theme.error, error);
            return;
        }
        Some(Ok(found)) => found,
    };
    ui.multiply_opacity(if comparison.diffing.is_some() { 0.6 } else { 1.0 });
    match found.first_tick {
        Some(tick) => axis.link(view, &ui.link(format!("They first differ at tick {tick}")), tick),
        None => {
            ui.label("The runs are the same throughout.");
        }
    }
    if !found.fields.is_empty() {
        table(ui, view, comparison, "first", &found.fields);
    }
    for note in &found.notes {
        widgets::footnote(ui, view.theme.weak, note);
    }
}

fn table(ui: &mut Ui, view: &mut View<'_>, comparison: &Comparison, salt: &str, fields: &[Difference]) {
    if fields.is_empty() {
        ui.weak("No difference.");
        return;
    }
    let path_width = (ui.available_width() - VALUES_WIDTH).max(VALUES_WIDTH / 2.0);
    Grid::new(salt).max_col_width(path_width).striped(true).min_row_height(17.0).spacing([14.0, 1.0]).show(ui, |ui| {
        ui.label("");
        ui.colored_label(view.theme.comparison(comparison.color), &comparison.name);
        ui.colored_label(view.theme.accent, own_name(view.work));
        ui.end_row();
        for Difference { path, a, b } in fields.iter().take(MAX_ROWS) {
            let name = ui.add(Label::new(RichText::new(path.to_string()).monospace()).wrap().sense(Sense::click()));
            name.context_menu(|ui| view.value_menu(ui, &path.to_string()));
            for value in [a, b].map(Option::as_ref) {
                let brief = value.map_or("absent".to_owned(), |value| {
                    if value.name().is_some() && !value.is_container() { value.plain() } else { value.brief() }
                });
                ui.monospace(brief).on_hover_ui(|ui| {
                    ui.monospace(value.map(Value::plain).unwrap_or_default());
                });
            }
            ui.end_row();
        }
    });
}
