//! Asking whether something can be reached.

use eframe::egui::{Button, DragValue, Grid, ProgressBar, Ui};

use super::View;
use crate::app::action::Request;
use crate::app::model::{Departure, Errand, Expedition};
use crate::app::widgets::{self, ExpressionField, Icon};
use crate::base::words;
use crate::condition::Expression;

const FIELD_WIDTH: f32 = 380.0;

pub struct Explorer {
    errand: Errand,
    feature: String,
}

impl Default for Explorer {
    fn default() -> Self {
        let errand =
            Errand { goal: String::new(), features: Vec::new(), most_ticks: 10_000_000, from: Departure::default() };
        Self { errand, feature: String::new() }
    }
}

impl Explorer {
    pub fn show(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        if !view.work.can_replay() {
            return widgets::empty_state(ui, "Exploring needs a session whose game is in this program.");
        }
        Grid::new("errand").num_columns(2).spacing([12.0, 6.0]).show(ui, |ui| {
            self.goal(ui, view);
            self.limits(ui);
            self.features(ui, view);
        });
        ui.separator();
        match &view.work.expedition {
            Some(expedition) => outcome(ui, view, expedition),
            None => widgets::empty_state(
                ui,
                "Can the level still be finished? The search plays at random, going back to each new situation to try on from there. \
                 What it finds becomes a branch, and the viewport shows where it has been.",
            ),
        }
    }

    fn goal(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let vocabulary = view.work.source().vocabulary();
        ui.label("Reach");
        ui.horizontal(|ui| {
            let field = ExpressionField {
                label: "Goal",
                hint: "A condition, such as won",
                vocabulary,
                parse: Expression::condition,
                width: FIELD_WIDTH,
            };
            let entry = field.show(ui, &mut self.errand.goal);
            let is_valid = Expression::condition(&self.errand.goal, vocabulary).is_ok();
            if ui.add_enabled(is_valid, Button::new("Search")).clicked() || entry.is_submitted {
                view.ask(Request::Explore(self.errand.clone()));
            }
            entry.mistake.iter().for_each(|mistake| widgets::show_mistake(ui, mistake));
        });
        ui.end_row();
    }

    fn limits(&mut self, ui: &mut Ui) {
        ui.label("From");
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.errand.from, Departure::Start, "The start")
                .on_hover_text("A new game, on the level and tuning in force at the cursor");
            ui.selectable_value(&mut self.errand.from, Departure::Cursor, "This tick");
            let mut millions = self.errand.most_ticks as f64 / 1e6;
            let limit =
                DragValue::new(&mut millions).range(0.01..=10_000.0).prefix("for up to ").suffix(" million ticks");
            ui.add(limit).accessible_name("Million ticks");
            self.errand.most_ticks = (millions * 1e6).round() as u64;
        });
        ui.end_row();
    }

    fn features(&mut self, ui: &mut Ui, view: &View<'_>) {
        let (vocabulary, hint) =
            (view.work.source().vocabulary(), "Optional: what makes a situation new, such as player.x / 20");
        ui.label("New by");
        ui.horizontal(|ui| {
            let entry =
                ExpressionField { label: "New by", hint, vocabulary, parse: Expression::parse, width: FIELD_WIDTH }
                    .show(ui, &mut self.feature);
            self.errand.features.extend(entry.is_submitted.then(|| std::mem::take(&mut self.feature)));
            self.errand.features.retain(|feature| {
                ui.monospace(feature);
                !Icon::Close.button(ui, &format!("Remove {feature}")).clicked()
            });
            entry.mistake.iter().for_each(|mistake| widgets::show_mistake(ui, mistake));
        });
        ui.end_row();
    }
}

fn outcome(ui: &mut Ui, view: &mut View<'_>, Expedition { goal, task, result, heat, .. }: &Expedition) {
    if let Some(task) = task {
        ui.horizontal(|ui| {
            ui.add(ProgressBar::new(task.job.fraction()).desired_width(FIELD_WIDTH).text("Searching"))
                .accessible_name("Searching");
            if ui.button("Stop").clicked() {
                view.ask(Request::StopExploring);
            }
        });
    }
    let found = match result {
        None => return,
        Some(Err(error)) => return drop(ui.colored_label(view.theme.error, error.to_string())),
        Some(Ok(found)) => found,
    };
    let effort = format!(
        "{}, which met {}",
        words::counted(found.ticks_tried, "tick"),
        words::counted(found.situations, "situation")
    );
    match &found.inputs {
        Some(inputs) => {
            let length = words::counted(inputs.last_tick().0, "tick");
            ui.colored_label(
                view.theme.accent,
                format!("Reached {goal} in {length}, on a new branch. The search took {effort}."),
            )
        }
        None => ui.colored_label(
            view.theme.changed,
            format!("Not found in {effort}. It may still be possible: search for longer, or say what is new."),
        ),
    };
    found
        .fault
        .iter()
        .for_each(|fault| drop(ui.colored_label(view.theme.error, format!("Some attempts were cut short: {fault}"))));
    if heat.is_some() && ui.button("Clear the heat map").clicked() {
        view.ask(Request::ForgetExploration);
    }
}
