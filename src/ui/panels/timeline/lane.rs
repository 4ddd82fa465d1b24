//! Painting one lane, and what hovering it tells.

use eframe::egui::{Color32, Mesh, Rect, Response, Shape, Ui, vec2};
use egui_plot::Line;

use super::rows::{Lane, LaneRow};
use crate::analysis::indexer::{Curve, EventLog, Spans, StateId};
use crate::base::{Tick, TickRange, words};
use crate::inspect::Number;
use crate::model::QueryKey;
use crate::ui::buckets;
use crate::ui::buckets::{Block, Cached, paint_stretches};
use crate::ui::theme::{self, ON_SERIES};
use crate::ui::time_axis::Scale;
use crate::ui::view::View;
use crate::ui::widgets::{still_plot, text_in};

/// The pointer need only be this near a mark to read it or to land on it.
pub const SNAP_POINTS: f32 = 4.0;
/// A narrower span is not named, and a wider one is, even if the name must be cut.
const NAME_WIDTHS: std::ops::Range<f32> = 16.0..60.0;

#[derive(Default)]
pub struct LanePainter {
    blocks: Cached<String, Vec<Block>>,
    outlines: Cached<String, Vec<Vec<[f64; 2]>>>,
    stretches: Cached<Lane, Vec<TickRange>>,
}

/// What a lane shows.
pub enum LaneContent<'a> {
    Spans(&'a Spans, Tick),
    Curve(&'a Curve, Tick),
    Hits(&'a [TickRange]),
    EventLog(&'a EventLog),
    Notes(Vec<(Tick, String)>),
}

impl<'a> LaneContent<'a> {
    pub fn of(row: &LaneRow, view: &View<'a>) -> Option<Self> {
        let indexer = view.work.indexer();
        match (&row.lane, row.query_key(view.work)) {
            (Lane::Machine(path), _) => {
                Some(Self::Spans(indexer.overview()?.machines.get(path)?, indexer.covered(&QueryKey::Overview)?))
            }
            (Lane::Ai(who), _) => {
                Some(Self::Spans(indexer.overview()?.commands.get(who)?, indexer.covered(&QueryKey::Overview)?))
            }
            (Lane::Events, _) => Some(Self::EventLog(&indexer.overview()?.events)),
            (Lane::CodeBreaks, _) => Some(Self::EventLog(&indexer.overview()?.code_breaks)),
            (Lane::Notes, _) => Some(Self::Notes(crate::ui::view::notes(view.work))),
            (_, Some(query_key @ QueryKey::Curve(_))) => {
                Some(Self::Curve(indexer.curve(query_key)?, indexer.covered(query_key)?))
            }
            (_, Some(query_key @ QueryKey::Spans(_))) => {
                Some(Self::Spans(indexer.lane(query_key)?, indexer.covered(query_key)?))
            }
            (_, query_key) => Some(Self::Hits(&indexer.hits(query_key?)?.ranges)),
        }
    }

    /// The tick of the mark or hit that begins in `near`, to which a click snaps.
    pub fn mark_in(&self, near: TickRange) -> Option<Tick> {
        let found = match self {
            Self::Hits(ranges) => buckets::next_range_in(ranges)(near.from)?.from,
            Self::EventLog(event_log) => buckets::next_tick_in(&event_log.ticks)(near.from)?.from,
            Self::Notes(notes) => notes.iter().map(|(tick, _)| *tick).find(|tick| *tick >= near.from)?,
            Self::Spans(..) | Self::Curve(..) => return None,
        };
        near.contains(found).then_some(found)
    }

    pub fn value_at(&self, tick: Tick) -> Option<String> {
        match self {
            Self::Spans(spans, end) => Some(spans.name(spans.at(tick, *end)?.state?).to_owned()),
            Self::Curve(curve, end) if tick <= *end => Some(Number::Double(curve.at(tick)?).brief()),
            _ => None,
        }
    }

    pub fn describe(&self, view: &View<'_>, title: &str, tick: Tick, near: TickRange) -> Vec<String> {
        const MAX_LINES: usize = 8;
        match self {
            Self::Spans(spans, end) => describe_span(view, spans, title, tick, *end),
            Self::Curve(..) => {
                vec![format!("{title} = {} at tick {tick}", self.value_at(tick).as_deref().unwrap_or("absent"))]
            }
            Self::Hits(ranges) => buckets::next_range_in(ranges)(near.from)
                .filter(|hit| hit.from <= near.to)
                .map(|hit| format!("{title}: {hit}"))
                .into_iter()
                .collect(),
            Self::Notes(notes) => notes
                .iter()
                .filter(|(tick, _)| near.contains(*tick))
                .map(|(tick, text)| format!("tick {tick}: {text}"))
                .collect(),
            Self::EventLog(event_log) => {
                let line = |entry| {
                    format!(
                        "tick {}: {}  {}",
                        event_log.ticks[entry],
                        event_log.line(entry).subject,
                        event_log.line(entry).detail
                    )
                };
                event_log.within(near).take(MAX_LINES).map(line).collect()
            }
        }
    }
}

fn describe_span(view: &View<'_>, spans: &Spans, title: &str, tick: Tick, end: Tick) -> Vec<String> {
    let Some(span) = spans.at(tick, end) else { return Vec::new() };
    let name = |state: Option<StateId>| state.map_or("absent", |state| spans.name(state));
    let because = |reason: &str| if reason.is_empty() { String::new() } else { format!(": {reason}") };
    let seconds = view
        .work
        .session()
        .and_then(|_| view.work.pace().seconds(span.ticks.count()))
        .map(|seconds| format!(", {seconds:.2} s"));
    let mut lines = vec![
        format!("{title}: {}", name(span.state)),
        format!("{} ({}{})", span.ticks, words::counted(span.ticks.count(), "tick"), seconds.unwrap_or_default()),
    ];
    if !span.entered_because.is_empty() {
        lines.push(format!("Entered{}", because(span.entered_because)));
    }
    lines.extend(span.left.map(|(next, reason)| format!("Left for {}{}", name(next), because(reason))));
    lines
}

/// `None` for false, which is left blank.
pub fn state_color(spans: &Spans, state: StateId) -> Option<Color32> {
    match spans.name(state) {
        "false" => None,
        "true" => Some(theme::series(1)),
        _ => Some(theme::series(state.0.into())),
    }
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
        let revision = view.work.indexer().generation;
        let theme = view.theme;
        let mut stretches =
            |compute: &dyn Fn() -> Vec<TickRange>| self.stretches.get(row.lane.clone(), revision, scale, compute);
        match (content, &row.lane) {
            (LaneContent::Spans(spans, end), _) => paint_blocks(
                ui,
                spans,
                &self.blocks.get(row.title.clone(), revision, scale, || buckets::blocks(spans, scale, *end)),
                rect,
                scale,
            ),
            (LaneContent::Curve(curve, end), _) => {
                let lines =
                    self.outlines.get(row.title.clone(), revision, scale, || buckets::outline(curve, scale, *end));
                let comparison = view.work.comparison.as_ref().zip(row.query_key(view.work));
                let theirs = comparison.and_then(|(comparison, query_key)| {
                    Some((comparison.view.indexer.curve(query_key)?, comparison.view.indexer.covered(query_key)?))
                });
                let extents = [*curve]
                    .into_iter()
                    .chain(theirs.map(|(curve, _)| curve))
                    .filter_map(|curve| curve.extent(scale.visible()));
                let extent = extents.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]);
                let their_lines = theirs.map(|(curve, end)| buckets::outline(curve, scale, end)).unwrap_or_default();
                paint_curves(
                    ui,
                    &row.title,
                    &[(&their_lines, theme.comparison()), (&lines, theme.accent)],
                    extent,
                    rect,
                    scale,
                );
            }
            (LaneContent::Hits(ranges), lane) => {
                let color = if let Lane::Hits(index) = lane { theme.ink(*index) } else { theme.accent };
                paint_stretches(
                    ui,
                    rect,
                    scale,
                    &stretches(&|| buckets::occupied(scale, buckets::next_range_in(ranges))),
                    color,
                );
            }
            (LaneContent::EventLog(event_log), lane) => {
                let color = if *lane == Lane::Events { theme.ink(2) } else { theme.error };
                paint_stretches(
                    ui,
                    rect,
                    scale,
                    &stretches(&|| buckets::occupied(scale, buckets::next_tick_in(&event_log.ticks))),
                    color,
                );
            }
            (LaneContent::Notes(notes), _) => {
                let shown = notes.iter().map(|(tick, _)| *tick).filter(|tick| scale.visible().contains(*tick));
                paint_stretches(
                    ui,
                    rect,
                    scale,
                    &shown.map(|tick| TickRange::new(tick, tick)).collect::<Vec<_>>(),
                    theme.changed,
                );
            }
        }
    }
}

fn paint_blocks(ui: &Ui, spans: &Spans, blocks: &[Block], rect: Rect, scale: Scale) {
    let painter = ui.painter_at(rect);
    let colors: Vec<_> = spans.states().map(|state| state_color(spans, state)).collect();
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

/// The unbroken stretches of a curve.
type CurveShape = [Vec<[f64; 2]>];

pub fn paint_curves(
    ui: &mut Ui,
    title: &str,
    curves: &[(&CurveShape, Color32)],
    extent: Option<[f64; 2]>,
    rect: Rect,
    scale: Scale,
) {
    let Some([low, high]) = extent else { return };
    let margin = if low == high { low.abs().max(1.0) } else { high * 0.08 - low * 0.08 };
    let bounds = [
        [scale.first, scale.first + scale.count],
        [(low - margin).max(f64::MIN / 4.0), (high + margin).min(f64::MAX / 4.0)],
    ];
    still_plot(ui, title, rect, bounds, |plot| {
        for (lines, color) in curves {
            for line in lines.iter() {
                plot.line(Line::new("", line.clone()).color(*color).width(1.3).allow_hover(false));
            }
        }
    });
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
