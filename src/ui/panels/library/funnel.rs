//! The Funnel panel: how many runs get through each of several conditions, in order.

use eframe::egui::{Id, Key, Rect, ScrollArea, Sense, Ui, vec2};

use super::chart;
use crate::base::{Tick, words};
use crate::condition::Expression;
use crate::library::funnel_ticks;
use crate::model::{LibraryCommand, Run};
use crate::ui::library_view::{LibraryView, moment};
use crate::ui::panel::{LibraryPanel, PanelKind};
use crate::ui::theme;
use crate::ui::widgets::{self, ExpressionField, Icon, text_in};

pub const KIND: PanelKind = PanelKind::of_library::<FunnelPanel>(
    "Funnel",
    Key::Num4,
    "How many runs get through each of several conditions, in order",
);

const BAR_HEIGHT: f32 = 30.0;
const FIGURES_WIDTH: f32 = 230.0;

#[derive(Default)]
struct FunnelPanel {
    new_step: String,
}

/// A run, with the tick of each step that it gets through.
type Progress<'a> = (&'a Run, Vec<Tick>);

impl LibraryPanel for FunnelPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut LibraryView<'_>) {
        let library = view.library;
        if !chart::has_runs(ui, library) {
            return;
        }
        let steps = &library.funnel;
        let progress_of = |run| {
            let hits: Option<Vec<_>> = steps.iter().map(|step| Some(&Run::found(run, step)?.hits[..])).collect();
            Some((run, funnel_ticks(hits?)))
        };
        let runs: Vec<Progress<'_>> = library.charted().filter_map(progress_of).collect();
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if steps.is_empty() {
                widgets::empty_state(
                    ui,
                    "Add the steps that a player should take, in order. Each bar shows how many runs get that far.",
                );
            }
            for step in 0..steps.len() {
                show_step(ui, view, step, &runs);
            }
            ui.add_space(6.0);
            self.new_step(ui, view);
            let left_out = library.charted().count() - runs.len();
            if left_out > 0 && library.progress().is_none() {
                widgets::footnote(
                    ui,
                    view.theme.changed,
                    format!("{} could not be searched for every step.", words::counted(left_out, "run")),
                );
            }
        });
    }
}

impl FunnelPanel {
    fn new_step(&mut self, ui: &mut Ui, view: &mut LibraryView<'_>) {
        let library = view.library;
        let Some(setup) = library.setup() else { return };
        let hint = if library.funnel.is_empty() { "The first step, such as event(coin)" } else { "The next step" };
        let field = ExpressionField {
            label: "Next step",
            hint,
            symbols: &setup.symbols,
            parse: Expression::condition,
            width: 330.0,
        };
        let typed = field.show(ui, &mut self.new_step);
        if let Some(diagnostic) = typed.diagnostic {
            widgets::show_diagnostic(ui, &diagnostic);
        }
        if typed.is_submitted {
            let step = std::mem::take(&mut self.new_step).trim().to_owned();
            view.send(LibraryCommand::SetFunnel([&library.funnel[..], &[step]].concat()));
            typed.response.request_focus();
        }
    }
}

fn show_step(ui: &mut Ui, view: &mut LibraryView<'_>, step: usize, runs: &[Progress<'_>]) {
    let theme = view.theme;
    let steps = &view.library.funnel;
    let condition = &steps[step];
    ui.horizontal(|ui| {
        widgets::message(ui, theme.text, format!("{}. `{condition}`", step + 1));
        if Icon::Close.button(ui, &format!("Remove step {}", step + 1)).clicked() {
            view.send(LibraryCommand::SetFunnel([&steps[..step], &steps[step + 1..]].concat()));
        }
    });
    let through: Vec<_> = runs.iter().filter_map(|(run, ticks)| Some((*run, *ticks.get(step)?))).collect();
    let stuck: Vec<_> =
        runs.iter().filter(|(_, ticks)| ticks.len() == step).map(|(run, _)| (*run, run.last_tick())).collect();

    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), BAR_HEIGHT));
    let (track, figures) = rect.split_left_right_at_x((rect.right() - FIGURES_WIDTH).max(rect.left()));
    let x = |count: usize| track.left() + track.width() * count as f32 / runs.len().max(1) as f32;
    ui.painter().rect_filled(track, 3.0, theme.inset);
    let (reached, rest) = track.split_left_right_at_x(x(through.len()));
    let lost = rest.with_max_x(x(through.len() + stuck.len()));
    let parts: [(Rect, _, _, _); 2] = [
        (reached, &through, "reach", (theme.accent, theme.panel)),
        (lost, &stuck, "stop before", (theme.wash(theme.error), theme.error)),
    ];
    for (rect, runs, verb, (fill, ink)) in parts.into_iter().filter(|(_, runs, ..)| !runs.is_empty()) {
        let title = format!("Runs that {verb} step {}: {}", step + 1, runs.len());
        let response =
            widgets::labelled(ui, rect, Id::unique(("funnel", step, verb)), Sense::click(), || title.clone());
        ui.painter().rect_filled(
            rect,
            3.0,
            if response.hovered() { fill.lerp_to_gamma(theme.strong, 0.15) } else { fill },
        );
        let text = if verb == "reach" { runs.len().to_string() } else { format!("{} stuck", runs.len()) };
        text_in(ui.painter(), rect.shrink2(vec2(8.0, 0.0)), &text, theme::small_font(), ink);
        if response.on_hover_text(format!("{title}\nA click lists them")).clicked() {
            view.select(title, runs.iter().map(|(run, tick)| (moment(run, *tick), format!("tick {tick}"))));
        }
    }
    let mut ticks: Vec<_> = through.iter().map(|(_, tick)| *tick).collect();
    ticks.sort();
    let median = ticks.get(ticks.len().saturating_sub(1) / 2).map(|tick| format!(", median tick {tick}"));
    let share = (100.0 * through.len() as f32 / runs.len().max(1) as f32).round();
    let text = match runs.len() {
        0 => "no result yet".to_owned(),
        count => format!("{share}% of {}{}", words::counted(count, "run"), median.unwrap_or_default()),
    };
    text_in(ui.painter(), figures.shrink2(vec2(8.0, 0.0)), &text, theme::small_font(), theme.text);
}
