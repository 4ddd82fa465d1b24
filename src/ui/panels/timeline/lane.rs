//! Painting one lane.

use eframe::egui::{Align2, Mesh, Rect, Response, Shape, Ui, vec2};
use egui_plot::Line;

use super::content::LaneContent;
use super::rows::{Lane, LaneRow};
use crate::analysis::indexer::{Curve, Spans, StateId};
use crate::base::{Tick, TickRange};
use crate::inspect::Number;
use crate::ui::buckets::{self, Block, Cached, paint_stretches};
use crate::ui::colors::{self, StateColors};
use crate::ui::theme::{self, ON_SERIES};
use crate::ui::time_axis::Scale;
use crate::ui::view::View;
use crate::ui::widgets::{still_plot, text_in};

/// A narrower span is not named, and a wider one is, even if the name must be cut.
const NAME_WIDTHS: std::ops::Range<f32> = 16.0..60.0;
const HEAD_WIDTH: f32 = 1.5;
const COMPARISON_WIDTH: f32 = 0.9;

/// The unbroken stretches of a curve.
type Outline = Vec<Vec<[f64; 2]>>;

#[derive(Default)]
pub struct LanePainter {
    blocks: Cached<String, Vec<Block>>,
    /// By the lane's title and, for a comparison, its colour.
    outlines: Cached<(String, Option<usize>), Outline>,
    stretches: Cached<Lane, Vec<TickRange>>,
    draws: Cached<(), Vec<TickRange>>,
}

impl LanePainter {
    pub fn paint(
        &mut self,
        ui: &mut Ui,
        view: &View<'_>,
        row: &LaneRow,
        content: &LaneContent<'_>,
        rect: Rect,
        scale: Scale,
    ) {
        let theme = view.theme;
        let revision = view.work.indexer().generation;
        let color = match (content, &row.lane) {
            (LaneContent::Spans(spans, end), lane) => {
                let blocks =
                    self.blocks.get(row.title.clone(), revision, scale, || buckets::blocks(spans, scale, *end));
                let colors = match lane {
                    Lane::Machine(path) => StateColors::of(path, view.work.source().schema()),
                    _ => StateColors::default(),
                };
                return paint_blocks(ui, spans, &colors, &blocks, rect, scale);
            }
            (LaneContent::Curve(curve, end), _) => return self.paint_plot(ui, view, row, (curve, *end), rect, scale),
            (_, Lane::Events { .. }) => return self.paint_events(ui, view, content, rect, scale),
            (_, Lane::Hits(index)) => theme.ink(*index),
            (_, Lane::EventKind(name)) => colors::of_event(theme, name),
            (_, Lane::CodeBreaks) => theme.error,
            (_, Lane::Notes) => theme.changed,
            _ => theme.accent,
        };
        let occupied = || buckets::occupied(scale, |from| content.next_mark(from));
        match content {
            // They are few, and change without the index.
            LaneContent::Notes(_) => paint_stretches(ui, rect, scale, &occupied(), color),
            LaneContent::Draws(statistics) => {
                paint_stretches(ui, rect, scale, &self.draws.get((), statistics.serial, scale, occupied), color)
            }
            _ => paint_stretches(
                ui,
                rect,
                scale,
                &self.stretches.get(row.lane.clone(), revision, scale, occupied),
                color,
            ),
        }
    }

    /// Each kind in its colour. Harm is the tallest, and on top.
    fn paint_events(&mut self, ui: &Ui, view: &View<'_>, all: &LaneContent<'_>, rect: Rect, scale: Scale) {
        let indexer = view.work.indexer();
        let low = rect.with_min_y(rect.center().y - 2.0);
        let mut paint = |lane: Lane, content: &LaneContent<'_>, rect, color| {
            let occupied = || buckets::occupied(scale, |from| content.next_mark(from));
            paint_stretches(ui, rect, scale, &self.stretches.get(lane, indexer.generation, scale, occupied), color);
        };
        paint(Lane::Events { is_open: false }, all, low, view.theme.weak);
        let mut kinds: Vec<_> = indexer.overview().into_iter().flat_map(|overview| &overview.event_ticks).collect();
        kinds.sort_by_key(|(name, ticks)| (colors::is_harm(name), std::cmp::Reverse(ticks.len())));
        for (name, ticks) in kinds {
            let rect = if colors::is_harm(name) { rect } else { low };
            paint(Lane::EventKind(name.clone()), &LaneContent::Ticks(ticks), rect, colors::of_event(view.theme, name));
        }
    }

    fn paint_plot(
        &mut self,
        ui: &mut Ui,
        view: &View<'_>,
        row: &LaneRow,
        head: (&Curve, Tick),
        rect: Rect,
        scale: Scale,
    ) {
        let work = view.work;
        let theirs = work.comparisons.iter().filter_map(|comparison| {
            let indexer = &comparison.view.indexer;
            let query_key = row.query_key(work)?;
            Some((Some(comparison.color), (indexer.curve(query_key)?, indexer.covered(query_key)?)))
        });
        let runs: Vec<_> = theirs.chain([(None, head)]).collect();
        let extents = runs.iter().filter_map(|(_, (curve, _))| curve.extent(scale.visible()));
        let Some([low, high]) = extents.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]) else { return };
        let indexers = work.comparisons.iter().map(|comparison| &comparison.view.indexer).chain([work.indexer()]);
        let revision =
            indexers.fold(0, |sum: u64, indexer| sum.wrapping_mul(0x9E37_79B9).wrapping_add(indexer.generation + 1));
        let margin = if low == high { low.abs().max(1.0) } else { high * 0.08 - low * 0.08 };
        let bounds = [
            [scale.first, scale.first + scale.count],
            [(low - margin).max(f64::MIN / 4.0), (high + margin).min(f64::MAX / 4.0)],
        ];
        still_plot(ui, &row.title, rect, bounds, |plot| {
            for (color, (curve, end)) in runs {
                let outline = self
                    .outlines
                    .get((row.title.clone(), color), revision, scale, || buckets::outline(curve, scale, end));
                let (color, width) = color
                    .map_or((view.theme.accent, HEAD_WIDTH), |color| (view.theme.comparison(color), COMPARISON_WIDTH));
                for line in outline.iter() {
                    plot.line(Line::new("", line.clone()).color(color).width(width).allow_hover(false));
                }
            }
        });
        paint_scale(ui, rect, [low, high]);
    }
}

fn paint_scale(ui: &Ui, plot: Rect, [low, high]: [f64; 2]) {
    let theme = theme::of(ui);
    let ends = [(high, plot.left_top(), Align2::LEFT_TOP), (low, plot.left_bottom(), Align2::LEFT_BOTTOM)];
    for (value, corner, anchor) in ends {
        let galley = ui.painter().layout_no_wrap(Number::Double(value).brief(), theme::scale_font(), theme.weak);
        let place = anchor.anchor_size(corner + vec2(2.0, 0.0), galley.size());
        ui.painter().rect_filled(place.expand2(vec2(2.0, 0.0)), 2.0, theme.inset.gamma_multiply(0.8));
        ui.painter().galley(place.min, galley, theme.weak);
    }
}

fn paint_blocks(ui: &Ui, spans: &Spans, colors: &StateColors<'_>, blocks: &[Block], rect: Rect, scale: Scale) {
    let painter = ui.painter_at(rect);
    let colors: Vec<_> = spans.states().map(|state| colors.get(spans.name(state))).collect();
    // One mesh, because a dense lane has thousands of stripes.
    let mut mesh = Mesh::default();
    let backdrop = painter.add(Shape::Noop);
    for block in blocks {
        let left = scale.x(block.ticks.from).max(rect.left()).min(rect.right() - 2.0);
        let area = rect.with_min_x(left).with_max_x(scale.x(block.ticks.to + 1).min(rect.right()).max(left + 2.0));
        // States too brief to draw side by side are stacked, so that none is lost.
        let height = area.height() / block.states.count_ones() as f32;
        let present = colors.iter().enumerate().filter(|(state, _)| block.states >> state & 1 == 1);
        for (layer, (_, color)) in present.enumerate() {
            let top = area.top() + layer as f32 * height;
            for color in color.iter() {
                mesh.add_colored_rect(area.with_min_y(top).with_max_y(top + height), *color);
            }
        }
        let name = block.states.is_power_of_two().then(|| spans.name(StateId(block.states.ilog2() as u8)));
        let room = area.shrink2(vec2(2.0, 0.0));
        let width_of = |name: &str| painter.layout_no_wrap(name.to_owned(), theme::small_font(), ON_SERIES).size().x;
        let fits = |name: &&str| {
            room.width() >= NAME_WIDTHS.start && room.width() >= (width_of(name) + 1.0).min(NAME_WIDTHS.end)
        };
        if let Some(name) = name.filter(fits).filter(|name| !matches!(*name, "true" | "false")) {
            text_in(&painter, room, name, theme::small_font(), ON_SERIES);
        }
    }
    painter.set(backdrop, mesh);
}

pub fn hover(response: Response, lines: &[String]) {
    if let [first, rest @ ..] = lines {
        response.on_hover_ui_at_pointer(|ui| {
            ui.strong(first);
            for line in rest.iter() {
                ui.label(line);
            }
        });
    }
}
