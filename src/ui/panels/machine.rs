//! The Machine panel: one state machine as a diagram of the transitions that were seen.

use std::f32::consts::TAU;
use std::sync::Arc;

use eframe::egui::epaint::QuadraticBezierShape;
use eframe::egui::{
    Align2, Color32, Id, Key, Label, Pos2, Rect, RichText, Sense, Shape, Stroke, StrokeKind, Ui, Vec2, vec2,
};

use crate::analysis::indexer::{Spans, StateId};
use crate::base::{Tick, words};
use crate::inspect::{Number, Path};
use crate::model::{QueryKey, WorkspaceCommand};
use crate::session::Breakpoint;
use crate::ui::action::Signal;
use crate::ui::colors::StateColors;
use crate::ui::panel::{Panel, PanelKind};
use crate::ui::theme::{self, ON_SERIES};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::widgets::{self, text_in};

pub const KIND: PanelKind =
    PanelKind::of::<MachinePanel>("Machine", Key::M, "A state machine as a diagram").showing_one_tick();

const NODE: Vec2 = vec2(66.0, 31.0);
/// More than this cannot be told apart on a ring; the longest-lived are kept.
const MAX_NODES: usize = 12;
const BOW_POINTS: f32 = 26.0;

#[derive(Default)]
struct MachinePanel {
    chosen: Option<Arc<Path>>,
    last_selection: Option<Path>,
}

struct MachineGraph<'a> {
    path: &'a Path,
    spans: &'a Spans,
    end: Tick,
    colors: StateColors<'a>,
}

impl Panel for MachinePanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, _: &mut TimeAxis) {
        let work = view.work;
        let (Some(overview), Some(end)) = (work.indexer().overview(), work.indexer().covered(&QueryKey::Overview))
        else {
            return;
        };
        let first_under = |path: &Path| {
            let under = overview.machines.iter().filter(|(own, spans)| path.covers(&own.0) && spans.has_changed());
            under.min_by_key(|(own, _)| own.0.len())
        };
        if self.last_selection != work.selection {
            self.last_selection.clone_from(&work.selection);
            self.chosen =
                work.selection.as_ref().and_then(first_under).map(|(path, _)| Arc::clone(path)).or(self.chosen.take());
        }
        let featured = || first_under(&work.frame()?.scene.featured(None)?.path);
        let chosen = self.chosen.as_ref().and_then(|path| overview.machines.get_key_value(path));
        let Some((path, spans)) = chosen.or_else(featured).or_else(|| first_under(&Path::default())) else {
            return widgets::empty_state(
                ui,
                "A state machine is drawn here once it has changed state. Every enum field in the state is one.",
            );
        };
        ui.add(Label::new(RichText::new(path.to_string()).monospace().strong()).truncate())
            .on_hover_text("Click another lane's name on the timeline to draw that one");
        ui.add(
            Label::new(RichText::new("Click a count to go there; right-click to break on it.").small().weak())
                .truncate(),
        );
        let (_, rect) = ui.allocate_space(ui.available_size());
        let machine = MachineGraph { path, spans, end, colors: StateColors::of(path, work.source().schema()) };
        let nodes = machine.place_nodes(rect);
        let place = |state| nodes.iter().find(|(own, _)| *own == state).map(|(_, rect)| *rect);
        let edges = spans.transitions().filter_map(|(pair, ticks)| {
            Some((pair, ticks, machine.paint_arrow(ui, view, pair, ticks, place(pair.0)?, place(pair.1)?)))
        });
        let edges: Vec<_> = edges.collect();
        for (state, rect) in nodes.iter() {
            machine.node(ui, view, *state, *rect);
        }
        for (pair, ticks, at) in edges {
            machine.count(ui, view, pair, ticks, at);
        }
    }

    fn on_signal(&mut self, signal: &Signal) -> bool {
        let Signal::ShowMachine(machine) = signal else { return false };
        self.chosen = Some(Arc::clone(machine));
        true
    }
}

impl MachineGraph<'_> {
    fn place_nodes(&self, rect: Rect) -> Vec<(StateId, Rect)> {
        let mut states: Vec<_> =
            self.spans.states().filter(|state| self.spans.ticks_in(*state, self.end) > 0).collect();
        states.sort_by_key(|state| std::cmp::Reverse(self.spans.ticks_in(*state, self.end)));
        states.truncate(MAX_NODES);
        states.sort();
        let around = |index: usize| {
            Vec2::angled(TAU * (index as f32 / states.len() as f32 + if states.len() == 2 { 0.5 } else { 0.75 }))
        };
        // Stretched so that the outermost nodes touch the edges, however many there are.
        let ring = Rect::from_points(&(0..states.len()).map(|index| around(index).to_pos2()).collect::<Vec<_>>());
        let room = (rect.size() - NODE - vec2(8.0, BOW_POINTS)).max(Vec2::ZERO) / ring.size().max(Vec2::splat(1.0));
        let node = |(index, state): (usize, &StateId)| {
            (*state, Rect::from_center_size(rect.center() + (around(index) - ring.center().to_vec2()) * room, NODE))
        };
        states.iter().enumerate().map(node).collect()
    }

    /// How a condition writes the state.
    fn literal(&self, state: StateId) -> String {
        let name = self.spans.name(state);
        let is_bare = Number::parse(name).is_some()
            || matches!(name, "true" | "false")
            || (words::is_identifier(name) && name.starts_with(char::is_uppercase));
        if is_bare { name.to_owned() } else { format!("{name:?}") }
    }

    fn node(&self, ui: &Ui, view: &mut View<'_>, state: StateId, rect: Rect) {
        let theme = view.theme;
        let name = self.spans.name(state);
        let ticks = self.spans.ticks_in(state, self.end);
        let is_current = self.spans.at(view.work.playhead(), self.end).is_some_and(|span| span.state == Some(state));
        let color = self.colors.get(name).unwrap_or(theme::series(0));
        let (fill, text) = if is_current { (color, ON_SERIES) } else { (theme.wash(color), theme.text) };
        ui.painter().rect(
            rect,
            7.0,
            fill,
            if is_current { (2.0, theme.strong) } else { (1.0, color) },
            StrokeKind::Inside,
        );
        let (upper, lower) = rect.shrink2(vec2(6.0, 2.0)).split_top_bottom_at_fraction(0.52);
        let share = 100.0 * f64::from(ticks) / f64::from(self.end.since(view.work.span().from) + 1);
        text_in(ui.painter(), upper, name, theme::small_font(), text);
        text_in(
            ui.painter(),
            lower,
            &if share < 1.0 { "< 1%".to_owned() } else { format!("{share:.0}%") },
            theme::small_font(),
            text.gamma_multiply(0.75),
        );
        let label =
            format!("State {name}{}: {}", if is_current { " (current)" } else { "" }, words::counted(ticks, "tick"));
        widgets::labelled(ui, rect, Id::unique(("node", state)), Sense::click(), || label.clone())
            .on_hover_text(&label)
            .context_menu(|ui| {
                if ui.button("Break on entering it").clicked() {
                    view.send(WorkspaceCommand::AddBreakpoint(Breakpoint::on(&format!(
                        "entered({}, {})",
                        self.path,
                        self.literal(state)
                    ))));
                }
            });
    }

    /// Returns where the count goes.
    fn paint_arrow(
        &self,
        ui: &Ui,
        view: &View<'_>,
        (source, _): (StateId, StateId),
        ticks: &[Tick],
        from: Rect,
        to: Rect,
    ) -> Pos2 {
        // Each direction bows to its own side.
        let control =
            from.center().lerp(to.center(), 0.5) + (to.center() - from.center()).normalized().rot90() * BOW_POINTS;
        let rim = |node: Rect| node.expand(2.0).intersects_ray_from_center((control - node.center()).normalized());
        let is_now = ticks.binary_search(&view.work.playhead()).is_ok();
        let color = if is_now {
            view.theme.strong
        } else {
            self.colors.get(self.spans.name(source)).unwrap_or(view.theme.weak).lerp_to_gamma(view.theme.weak, 0.45)
        };
        let curve = QuadraticBezierShape::from_points_stroke(
            [rim(from), control, rim(to)],
            false,
            Color32::TRANSPARENT,
            (if is_now { 2.2 } else { 1.1 }, color),
        );
        let tip = rim(to);
        let back = (control - rim(to)).normalized() * 8.0;
        ui.painter().add(Shape::convex_polygon(
            vec![tip, tip + back + back.rot90() * 0.42, tip + back - back.rot90() * 0.42],
            color,
            Stroke::NONE,
        ));
        let count_at = curve.sample(0.38);
        ui.painter().add(curve);
        count_at
    }

    fn count(&self, ui: &Ui, view: &mut View<'_>, (from, to): (StateId, StateId), ticks: &[Tick], at: Pos2) {
        let theme = view.theme;
        let count = ticks.len().to_string();
        let label =
            format!("{} to {}: {}", self.spans.name(from), self.spans.name(to), words::counted(ticks.len(), "time"));
        let rect = Rect::from_center_size(at, vec2(9.0 + 6.5 * count.len() as f32, 15.0));
        let response = widgets::labelled(ui, rect, Id::unique(("edge", from, to)), Sense::click(), || label.clone());
        ui.painter().rect(
            rect,
            7.0,
            if response.hovered() { theme.line } else { theme.panel },
            (1.0, theme.line),
            StrokeKind::Inside,
        );
        ui.painter().text(at, Align2::CENTER_CENTER, count, theme::small_font(), theme.text);
        // After the last, the next is the first.
        let next =
            WorkspaceCommand::Seek(ticks[ticks.partition_point(|tick| *tick <= view.work.playhead()) % ticks.len()]);
        response.context_menu(|ui| {
            if ui.button("Go to the next one").clicked() {
                view.send(next.clone());
            }
            if ui.button("Break on it").clicked() {
                let condition = format!(
                    "prev({path}) == {} && {path} == {}",
                    self.literal(from),
                    self.literal(to),
                    path = self.path
                );
                view.send(WorkspaceCommand::AddBreakpoint(Breakpoint::on(&condition)));
            }
        });
        if response.on_hover_text(&label).clicked() {
            view.send(next);
        }
    }
}
