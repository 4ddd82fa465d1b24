//! The Explore panel: whether the level can be finished, and a search for any other condition.

use eframe::egui::{Button, CollapsingHeader, DragValue, Key, ProgressBar, RichText, ScrollArea, Ui};

use crate::base::words;
use crate::condition::Expression;
use crate::model::{ExploreFrom, ExploreRun, WorkspaceCommand};
use crate::ops::{ExploreRequest, Explored};
use crate::ui::action::Signal;
use crate::ui::actions;
use crate::ui::panel::{Panel, PanelKind};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets::{self, ExpressionField, Icon};

pub const KIND: PanelKind = PanelKind::of::<ExplorePanel>(
    "Explore",
    Key::X,
    "Searches for a way to finish the level, or to reach any condition",
)
.beside(&["Inspector", "Compare"])
.for_replays();

struct ExplorePanel {
    form: ExploreRequest,
    from: ExploreFrom,
    feature: String,
}

impl Default for ExplorePanel {
    fn default() -> Self {
        Self { form: ExploreRequest::for_goal(""), from: ExploreFrom::default(), feature: String::new() }
    }
}

impl Panel for ExplorePanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis) {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let has_goal = view.work.terms.goal.is_some();
            if has_goal {
                let action = actions::debug::FINISH_LEVEL;
                action.attach_to(ui.add(widgets::main_button(ui, action.label)), view.messages);
            }
            match &view.work.exploration {
                Some(exploration) => outcome(ui, view, axis, exploration),
                None if has_goal => widgets::empty_state(
                    ui,
                    "A search plays at random, with the tuning in force. What it finds becomes a branch to watch.",
                ),
                None => widgets::empty_state(
                    ui,
                    "Can the level be finished? Say below what that means, or give the game a goal in its code or project. \
                     A search then plays at random, and what it finds becomes a branch to watch.",
                ),
            }
            let title = if has_goal { "Search for something else" } else { "Search for a condition" };
            CollapsingHeader::new(title).default_open(!has_goal).show_unindented(ui, |ui| {
                self.goal(ui, view);
                self.limits(ui);
                self.features(ui, view);
            });
        });
    }

    fn on_signal(&mut self, signal: &Signal) -> bool {
        *signal == Signal::SearchBegun
    }
}

impl ExplorePanel {
    fn goal(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let symbols = view.work.source().symbols();
        let row = ui.horizontal(|ui| {
            let width = ui.available_width() - 70.0;
            let field = ExpressionField {
                label: "Goal",
                hint: "A condition to reach",
                symbols,
                parse: Expression::condition,
                width,
            };
            let entry = field.show(ui, &mut self.form.goal);
            let is_valid = Expression::condition(&self.form.goal, symbols).is_ok();
            if ui.add_enabled(is_valid, Button::new("Search")).clicked() || entry.is_submitted {
                view.send(WorkspaceCommand::Explore(self.form.clone(), self.from));
            }
            entry.diagnostic
        });
        if let Some(diagnostic) = &row.inner {
            widgets::show_diagnostic(ui, diagnostic);
        }
    }

    fn limits(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            widgets::choose(ui, &mut self.from, ExploreFrom::Start, "From the level's start");
            widgets::choose(ui, &mut self.from, ExploreFrom::Playhead, "From this tick");
            let mut millions = self.form.max_ticks as f64 / 1e6;
            let limit =
                DragValue::new(&mut millions).range(0.01..=10_000.0).prefix("for up to ").suffix(" million ticks");
            ui.add(limit).accessible_name("Million ticks");
            self.form.max_ticks = (millions * 1e6).round() as u64;
        });
    }

    fn features(&mut self, ui: &mut Ui, view: &View<'_>) {
        ui.label(
            RichText::new("It tries on from each new situation. If it misses what matters, name that value:")
                .small()
                .weak(),
        );
        let field = ExpressionField {
            label: "What matters",
            hint: "Such as player.keys",
            symbols: view.work.source().symbols(),
            parse: Expression::parse,
            width: ui.available_width(),
        };
        let entry = field.show(ui, &mut self.feature);
        if entry.is_submitted {
            self.form.features.push(std::mem::take(&mut self.feature));
        }
        if let Some(diagnostic) = &entry.diagnostic {
            widgets::show_diagnostic(ui, diagnostic);
        }
        ui.horizontal_wrapped(|ui| {
            self.form.features.retain(|feature| {
                ui.monospace(feature);
                !Icon::Close.button(ui, &format!("Remove {feature}")).clicked()
            });
        });
    }
}

fn outcome(ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis, run: &ExploreRun) {
    if let Some(job) = &run.job {
        ui.horizontal(|ui| {
            if ui.button("Stop").clicked() {
                view.send(WorkspaceCommand::StopExploring);
            }
            ui.add(ProgressBar::new(job.fraction()).text(format!("Searching: {}", job.status())))
                .accessible_name("Searching");
        });
    }
    match &run.result {
        None => return,
        Some(Err(error)) => drop(widgets::message(ui, view.theme.error, error)),
        Some(Ok(found)) => answer(ui, view, axis, run, found),
    }
    if run.heat.is_some() && ui.button("Clear the heat map").clicked() {
        view.send(WorkspaceCommand::ForgetExploration);
    }
}

fn answer(ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis, run: &ExploreRun, found: &Explored) {
    let theme = view.theme;
    let goal = view.work.terms.goal.as_ref().filter(|goal| goal.condition == run.goal);
    match &found.history {
        Some(history) => {
            let ticks = history.last_tick().since(run.from);
            let seconds =
                view.work.pace().seconds(ticks).map(|seconds| format!(" ({seconds:.1} s)")).unwrap_or_default();
            let length = words::counted(ticks, "tick") + &seconds;
            let text = match goal {
                Some(goal) => format!("Yes. A run that {} in {length} is on a new branch.", goal.phrase),
                None => format!("Reached `{}` in {length}, on a new branch.", run.goal),
            };
            widgets::message(ui, theme.success, text);
            axis.link(view, &ui.link("Go to where it begins"), run.from);
        }
        None => {
            let text = "No way was found. That is no proof: the heat map shows how far the search came.";
            widgets::message(ui, theme.changed, text);
        }
    }
    let effort = [words::counted(found.ticks_tried, "tick"), words::counted(found.situations, "situation")];
    widgets::footnote(ui, theme.weak, format!("The search took {}, and met {}.", effort[0], effort[1]));
    if let Some(warning) = &found.warning {
        widgets::message(ui, theme.error, warning);
    }
}
