//! The Explore panel: the form that starts a search for inputs, and its result.

use eframe::egui::{Button, DragValue, Grid, ProgressBar, Ui};

use crate::base::words;
use crate::condition::Expression;
use crate::model::{ExploreFrom, ExploreRun, WorkspaceCommand};
use crate::ops::ExploreRequest;
use crate::ui::panel::{DockArea, Panel, PanelKind};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets::{self, ExpressionField, Icon};

pub const KIND: PanelKind = PanelKind::of::<ExplorePanel>("Explore", DockArea::Bottom);

const FIELD_WIDTH: f32 = 380.0;

struct ExplorePanel {
    form: ExploreRequest,
    from: ExploreFrom,
    feature: String,
}

impl Default for ExplorePanel {
    fn default() -> Self {
        let form = ExploreRequest {
            goal: String::new(),
            features: Vec::new(),
            max_ticks: 10_000_000,
            max_time: None,
            max_time_if_slow: None,
        };
        Self { form, from: ExploreFrom::default(), feature: String::new() }
    }
}

impl Panel for ExplorePanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, _: &mut TimeAxis) {
        if !view.work.can_replay() {
            return widgets::empty_state(ui, "Exploring needs a session whose game is in this program.");
        }
        Grid::new("errand").num_columns(2).spacing([12.0, 6.0]).show(ui, |ui| {
            self.goal(ui, view);
            self.limits(ui);
            self.features(ui, view);
        });
        ui.separator();
        match &view.work.exploration {
            Some(exploration) => outcome(ui, view, exploration),
            None => widgets::empty_state(
                ui,
                "Can the level still be finished? The search plays at random, going back to each new situation to try on from there. \
                 What it finds becomes a branch, and the viewport shows where it has been.",
            ),
        }
    }
}

impl ExplorePanel {
    fn goal(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let symbols = view.work.source().symbols();
        ui.label("Reach");
        ui.horizontal(|ui| {
            let field = ExpressionField {
                label: "Goal",
                hint: "A condition, such as won",
                symbols,
                parse: Expression::condition,
                width: FIELD_WIDTH,
            };
            let entry = field.show(ui, &mut self.form.goal);
            let is_valid = Expression::condition(&self.form.goal, symbols).is_ok();
            if ui.add_enabled(is_valid, Button::new("Search")).clicked() || entry.is_submitted {
                view.send(WorkspaceCommand::Explore(self.form.clone(), self.from));
            }
            if let Some(diagnostic) = &entry.diagnostic {
                widgets::show_diagnostic(ui, diagnostic);
            }
        });
        ui.end_row();
    }

    fn limits(&mut self, ui: &mut Ui) {
        ui.label("From");
        ui.horizontal(|ui| {
            ui.selectable_value(&mut self.from, ExploreFrom::Start, "The start")
                .on_hover_text("A new game, on the level and tuning in force at the playhead");
            ui.selectable_value(&mut self.from, ExploreFrom::Playhead, "This tick");
            let mut millions = self.form.max_ticks as f64 / 1e6;
            let limit =
                DragValue::new(&mut millions).range(0.01..=10_000.0).prefix("for up to ").suffix(" million ticks");
            ui.add(limit).accessible_name("Million ticks");
            self.form.max_ticks = (millions * 1e6).round() as u64;
        });
        ui.end_row();
    }

    fn features(&mut self, ui: &mut Ui, view: &View<'_>) {
        let symbols = view.work.source().symbols();
        let hint = "Optional: what makes a situation new, such as player.x / 20";
        ui.label("New by");
        ui.horizontal(|ui| {
            let entry =
                ExpressionField { label: "New by", hint, symbols, parse: Expression::parse, width: FIELD_WIDTH }
                    .show(ui, &mut self.feature);
            if entry.is_submitted {
                self.form.features.push(std::mem::take(&mut self.feature));
            }
            self.form.features.retain(|feature| {
                ui.monospace(feature);
                !Icon::Close.button(ui, &format!("Remove {feature}")).clicked()
            });
            if let Some(diagnostic) = &entry.diagnostic {
                widgets::show_diagnostic(ui, diagnostic);
            }
        });
        ui.end_row();
    }
}

fn outcome(ui: &mut Ui, view: &mut View<'_>, ExploreRun { goal, job, result, heat, from }: &ExploreRun) {
    if let Some(job) = job {
        ui.horizontal(|ui| {
            ui.add(
                ProgressBar::new(job.fraction())
                    .desired_width(FIELD_WIDTH)
                    .text(format!("Searching: {}", job.status())),
            )
            .accessible_name("Searching");
            if ui.button("Stop").clicked() {
                view.send(WorkspaceCommand::StopExploring);
            }
        });
    }
    let found = match result {
        None => return,
        Some(Err(error)) => {
            ui.colored_label(view.theme.error, error.to_string());
            return;
        }
        Some(Ok(found)) => found,
    };
    let effort = format!(
        "{}, which met {}",
        words::counted(found.ticks_tried, "tick"),
        words::counted(found.situations, "situation")
    );
    match &found.history {
        Some(history) => {
            let length = words::counted(history.last_tick().since(*from), "tick");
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
    if let Some(warning) = &found.warning {
        ui.colored_label(view.theme.error, warning);
    }
    if heat.is_some() && ui.button("Clear the heat map").clicked() {
        view.send(WorkspaceCommand::ForgetExploration);
    }
}
