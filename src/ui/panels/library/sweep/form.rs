//! Choosing the fields of a sweep and their values.

use eframe::egui::{Button, ComboBox, Ui};

use crate::base::Error;
use crate::game::TuningHints;
use crate::inspect::{Number, Path, Shape, Value};
use crate::library::{Axis, EXPLORE_TICKS};
use crate::model::LibraryCommand;
use crate::ui::library_view::LibraryView;
use crate::ui::time_axis::round_step;
use crate::ui::widgets::{self, Icon};

const MAX_FIELDS_OFFERED: usize = 300;

#[derive(Default)]
pub struct Form {
    /// One or two fields, each with its values as they were typed.
    axes: Vec<(String, String)>,
}

impl Form {
    pub fn show(&mut self, ui: &mut Ui, view: &mut LibraryView<'_>) {
        let library = view.library;
        let (Some(setup), Some(backend)) = (library.setup(), library.backend()) else { return };
        let offers = offers(&setup.tuning, &backend.info().tuning);
        if self.axes.is_empty() {
            self.axes.extend(offers.first().cloned());
        }
        let mut error = None;
        ui.horizontal_wrapped(|ui| {
            let mut is_submitted = false;
            for (index, axis) in self.axes.iter_mut().enumerate() {
                ui.label(["Vary", "and"][index]);
                is_submitted |= axis_fields(ui, index, axis, &offers);
            }
            self.second_axis_button(ui, &offers);
            let parsed: Result<Vec<Axis>, Error> =
                self.axes.iter().map(|(field, values)| format!("{field}={values}").parse()).collect();
            let is_pressed = ui
                .add_enabled(parsed.is_ok(), widgets::main_button(ui, "Sweep"))
                .accessible_name("Start the sweep")
                .clicked();
            match parsed {
                Ok(axes) if is_pressed || is_submitted => view.send(LibraryCommand::Sweep(axes)),
                parsed => error = parsed.err(),
            }
            sweep_controls(ui, view);
        });
        if let Some(error) = error {
            widgets::footnote(ui, view.theme.error, error.as_sentences());
        }
    }

    fn second_axis_button(&mut self, ui: &mut Ui, offers: &[(String, String)]) {
        if self.axes.len() > 1 {
            if Icon::Close.button(ui, "Vary one field only").clicked() {
                self.axes.pop();
            }
        } else if let Some(other) = offers.iter().find(|(field, _)| *field != self.axes[0].0)
            && ui.button("Add a field").on_hover_text("Two fields give a grid").clicked()
        {
            self.axes.push(other.clone());
        }
    }
}

/// Returns whether Enter was pressed.
fn axis_fields(ui: &mut Ui, index: usize, axis: &mut (String, String), offers: &[(String, String)]) -> bool {
    let chooser = ComboBox::from_id_salt(("field", index)).selected_text(&axis.0).height(320.0).show_ui(ui, |ui| {
        for offer in offers {
            if ui.selectable_label(offer.0 == axis.0, &offer.0).clicked() {
                axis.clone_from(offer);
            }
        }
    });
    chooser.response.accessible_name(["Field to vary", "Second field"][index]);
    let values = widgets::search_field(ui, &mut axis.1, ["Values", "Values of the second field"][index], 130.0);
    widgets::was_submitted(&values.on_hover_text("A list such as 1, 2, 5, or FROM..TO:COUNT"))
}

fn sweep_controls(ui: &mut Ui, view: &mut LibraryView<'_>) {
    let library = view.library;
    if library.sweep.axes.is_empty() {
        return;
    }
    let sweep = &library.sweep;
    let is_busy = library.progress().is_some();
    if let Some(goal) = &library.terms.goal {
        let help = format!(
            "Recorded inputs make no sense once a path parts. For each level and value, this searches for new ones with which a run {}.",
            goal.phrase
        );
        let button = Button::new("Can it still be finished?").selected(sweep.search_ticks.is_some());
        if ui.add(button).on_hover_text(help).clicked() {
            view.send(LibraryCommand::Explore(sweep.search_ticks.xor(Some(EXPLORE_TICKS))));
        }
    }
    let was_not_found = |run| sweep.settings.iter().any(|setting| matches!(sweep.way(run, setting), Some(Ok(None))));
    match sweep.search_ticks {
        None if is_busy && ui.button("Stop").clicked() => view.send(LibraryCommand::Sweep(Vec::new())),
        Some(ticks) if !is_busy && library.levels().any(|(_, run)| was_not_found(run)) => {
            let longer = ticks.saturating_mul(5);
            if ui.button("Search longer").on_hover_text(format!("Up to {longer} ticks for each ?")).clicked() {
                view.send(LibraryCommand::Explore(Some(longer)));
            }
        }
        _ => {}
    }
}

/// Each field that can be varied, with values to begin with. The numbers come first.
fn offers(tuning: &Value, hints: &TuningHints) -> Vec<(String, String)> {
    let mut leaves = Vec::new();
    collect_leaves(Path::default(), tuning, &mut leaves);
    leaves.sort_by_key(|(_, value)| value.number().is_none());
    let offer = |(path, value): (Path, &Value)| {
        let values = match (value, path.0.iter().try_fold(&hints.shape, Shape::child)) {
            (Value::Number(number), _) => around(*number),
            (Value::Bool(_), _) => "false, true".to_owned(),
            (_, Some(variants @ Shape::Enum(_))) => variants.names().join(", "),
            _ => value.to_string(),
        };
        (path.to_string(), values)
    };
    let mut offers: Vec<_> = leaves.into_iter().map(offer).collect();
    offers.push(("seed".to_owned(), "1..9".to_owned()));
    let presets: Vec<_> = hints.presets.iter().map(|(name, _)| name.as_str()).collect();
    offers.extend((!presets.is_empty()).then(|| ("preset".to_owned(), presets.join(", "))));
    offers
}

fn collect_leaves<'a>(path: Path, value: &'a Value, leaves: &mut Vec<(Path, &'a Value)>) {
    if leaves.len() >= MAX_FIELDS_OFFERED {
        return;
    }
    if !value.is_container() && !path.0.is_empty() {
        leaves.push((path.clone(), value));
    }
    for (step, child) in value.children(&[]) {
        collect_leaves(path.join(step), child, leaves);
    }
}

/// Nine values in round steps, with this one in the middle where that keeps their sign.
fn around(number: Number) -> String {
    let value = number.to_f64();
    let step = if value.is_normal() { round_step(value.abs() / 16.0) } else { 1.0 };
    let step = if number.is_float() { step } else { step.max(1.0) };
    let from = if value >= 0.0 { (value - 4.0 * step).max(0.0) } else { value - 4.0 * step };
    // A float of 32 bits has this many digits.
    let text = |end: f64| format!("{end:.5e}").parse::<f64>().unwrap_or(end).to_string();
    format!("{}..{}:9", text(from), text(from + 8.0 * step))
}

#[test]
fn the_values_on_offer_lie_around_the_one_in_force() {
    let offered = |text| around(Number::parse(text).unwrap());
    assert_eq!(offered("0.5"), "0.3..0.7:9");
    assert_eq!(offered("6.0"), "4..8:9");
    assert_eq!(offered("2"), "0..8:9");
    assert_eq!(offered("-45"), "-65..-25:9");
}
