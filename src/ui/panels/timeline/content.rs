//! What one lane shows, and what hovering it tells.

use super::rows::{Lane, LaneRow};
use crate::analysis::indexer::{Curve, EventLog, Spans, StateId};
use crate::base::{Tick, TickRange, words};
use crate::inspect::Number;
use crate::model::{QueryKey, Statistics};
use crate::ui::buckets;
use crate::ui::view::View;

pub enum LaneContent<'a> {
    Spans(&'a Spans, Tick),
    Curve(&'a Curve, Tick),
    Hits(&'a [TickRange]),
    EventLog(&'a EventLog),
    /// Those of one kind of event.
    Ticks(&'a [Tick]),
    Draws(&'a Statistics),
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
            (Lane::Events { .. }, _) => Some(Self::EventLog(&indexer.overview()?.events)),
            (Lane::EventKind(name), _) => Some(Self::Ticks(indexer.overview()?.event_ticks.get(name)?)),
            (Lane::Draws, _) => Some(Self::Draws(view.work.random_statistics.of_the_run()?)),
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

    /// The first mark or hit that ends at or after the tick.
    pub fn next_mark(&self, from: Tick) -> Option<TickRange> {
        let tick = match self {
            Self::Hits(ranges) => return buckets::next_range_in(ranges)(from),
            Self::EventLog(event_log) => return buckets::next_tick_in(&event_log.ticks)(from),
            Self::Ticks(ticks) => return buckets::next_tick_in(ticks)(from),
            Self::Draws(Statistics { report, .. }) => {
                report.draws.get(report.draws.partition_point(|drawn| drawn.tick < from))?.tick
            }
            Self::Notes(notes) => notes.iter().map(|(tick, _)| *tick).find(|tick| *tick >= from)?,
            Self::Spans(..) | Self::Curve(..) => return None,
        };
        Some(TickRange::new(tick, tick))
    }

    /// The tick of the mark or hit that begins in `near`, to which a click snaps.
    pub fn mark_in(&self, near: TickRange) -> Option<Tick> {
        self.next_mark(near.from).map(|mark| mark.from).filter(|tick| near.contains(*tick))
    }

    pub fn span_at(&self, tick: Tick) -> Option<TickRange> {
        match self {
            Self::Spans(spans, end) => Some(spans.at(tick, *end)?.ticks),
            _ => self.next_mark(tick).filter(|mark| mark.contains(tick)),
        }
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
            Self::Hits(_) | Self::Ticks(_) | Self::Draws(_) => self
                .next_mark(near.from)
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
        .known_pace()
        .and_then(|pace| pace.seconds(span.ticks.count()))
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
