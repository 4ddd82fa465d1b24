//! Whole-run results that grow tick by tick: hits, lanes, curves, the event log and the draws.
//!
//! Each is built to be read at any zoom for a cost that follows the pixels, not the ticks.

// Without the window, only `bench` indexes, and it reads no results.
#![cfg_attr(not(feature = "window"), expect(dead_code))]

mod curve;
mod event_log;
mod overview;
mod pyramid;
mod spans;
mod tracker;

pub use curve::Curve;
pub use event_log::{EventLog, LineKind, LogLine};
pub use overview::Overview;
pub use spans::{Spans, StateId};

use super::{Collector, HitCollector, Hits, Template};
use crate::base::Tick;
use crate::condition::{Evaluator, Expression, ValueRef};
use crate::inspect::Projection;
use crate::inspect::{Name, Value};
use crate::sim::TickContext;
use crate::source::Source;
use crate::timeline::ReadOptions;
use tracker::{OverviewCollector, OverviewPiece};

#[derive(Clone, Debug)]
pub enum Query {
    /// State machines, events, draws and checksums.
    Overview,
    Hits(Expression, Template),
    Curve(Expression),
    Lane(Expression),
}

pub enum QueryResult {
    Overview(Box<Overview>),
    Hits(Hits),
    Curve(Curve),
    Lane(Spans),
}

pub enum PartialResult {
    Overview(Box<OverviewPiece>),
    Hits(Hits),
    Values(Vec<(Tick, Sample)>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Sample {
    Absent,
    /// As bits, so that NaN equals itself.
    Number(u64),
    Label(Name),
}

impl QueryResult {
    pub fn blank(query: &Query) -> Self {
        match query {
            Query::Overview => Self::Overview(Box::default()),
            Query::Hits(..) => Self::Hits(Hits::default()),
            Query::Curve(_) => Self::Curve(Curve::default()),
            Query::Lane(_) => Self::Lane(Spans::default()),
        }
    }

    pub fn append(&mut self, piece: PartialResult) {
        match (self, piece) {
            (Self::Overview(overview), PartialResult::Overview(piece)) => overview.append(*piece),
            (Self::Hits(hits), PartialResult::Hits(piece)) => hits.append(piece),
            (Self::Curve(curve), PartialResult::Values(values)) => {
                for (tick, sample) in values {
                    match sample {
                        Sample::Number(bits) => curve.push(tick, f64::from_bits(bits)),
                        _ => curve.push(tick, f64::NAN),
                    }
                }
            }
            (Self::Lane(spans), PartialResult::Values(values)) => {
                for (tick, sample) in values {
                    match sample {
                        Sample::Label(label) => spans.push(tick, Some(&label), ""),
                        _ => spans.push(tick, None, ""),
                    }
                }
            }
            _ => debug_assert!(false, "a piece of another query's result"),
        }
    }

    pub fn truncate(&mut self, last_tick: Tick) {
        match self {
            Self::Overview(overview) => overview.truncate(last_tick),
            Self::Hits(hits) => hits.truncate(last_tick),
            Self::Curve(curve) => curve.truncate(last_tick),
            Self::Lane(spans) => spans.truncate(last_tick),
        }
    }

    pub fn size_bytes(&self) -> usize {
        match self {
            Self::Overview(overview) => overview.size_bytes(),
            Self::Hits(hits) => hits.size_bytes(),
            Self::Curve(curve) => curve.size_bytes(),
            Self::Lane(spans) => spans.size_bytes(),
        }
    }
}

/// Collects the results of several queries in one pass.
pub struct QueryCollector(Vec<SingleCollector>);

enum SingleCollector {
    Overview(Box<OverviewCollector>),
    Hits(HitCollector),
    Values(Sampler),
}

struct Sampler {
    expression: Expression,
    evaluator: Evaluator,
    sample: fn(ValueRef<'_>) -> Sample,
    changes: Vec<(Tick, Sample)>,
}

fn as_number(item: ValueRef<'_>) -> Sample {
    match item {
        ValueRef::Number(number) => Sample::Number(number.to_f64().to_bits()),
        _ => Sample::Absent,
    }
}

fn as_label(item: ValueRef<'_>) -> Sample {
    match item {
        ValueRef::Absent => Sample::Absent,
        ValueRef::Bool(value) => Sample::Label(Name::Borrowed(if value { "true" } else { "false" })),
        ValueRef::Other(Value::Variant(name, _)) => Sample::Label(Name::Borrowed(name)),
        ValueRef::Text(text) => Sample::Label(text.to_owned().into()),
        ValueRef::Number(number) => Sample::Label(number.brief().into()),
        ValueRef::Other(value) => Sample::Label(value.name().map_or_else(|| value.brief(), str::to_owned).into()),
    }
}

impl QueryCollector {
    pub fn new(queries: &[Query], source: &Source) -> Self {
        let sampler = |expression: &Expression, sample| {
            SingleCollector::Values(Sampler {
                expression: expression.clone(),
                evaluator: Evaluator::new(expression),
                sample,
                changes: Vec::new(),
            })
        };
        let single = |query: &Query| match query {
            Query::Overview => SingleCollector::Overview(Box::new(OverviewCollector::new(source))),
            Query::Hits(condition, name) => SingleCollector::Hits(HitCollector::new(condition, name)),
            Query::Curve(expression) => sampler(expression, as_number),
            Query::Lane(expression) => sampler(expression, as_label),
        };
        Self(queries.iter().map(single).collect())
    }
}

impl SingleCollector {
    fn demands(&self) -> (ReadOptions, u32) {
        match self {
            Self::Overview(_) => (ReadOptions::EVERYTHING, 1),
            Self::Hits(collector) => (collector.read_options(), collector.look_back()),
            Self::Values(Sampler { expression, .. }) => (
                ReadOptions { observation: expression.observation(), ..ReadOptions::default() },
                expression.look_back(),
            ),
        }
    }
}

impl Collector for QueryCollector {
    type Piece = Vec<PartialResult>;

    fn read_options(&self) -> ReadOptions {
        let both = |a: ReadOptions, b: ReadOptions| ReadOptions {
            observation: a.observation.max(b.observation),
            checking: a.checking.max(b.checking),
        };
        self.0.iter().map(|single| single.demands().0).fold(ReadOptions::default(), both)
    }

    fn paths(&self) -> Option<Projection> {
        let of_single = |single: &SingleCollector| match single {
            SingleCollector::Overview(_) => None,
            SingleCollector::Hits(collector) => collector.paths(),
            SingleCollector::Values(sampler) => Some(sampler.expression.projection().clone()),
        };
        Some(Projection::union(&self.0.iter().map(of_single).collect::<Option<Vec<_>>>()?))
    }

    fn look_back(&self) -> u32 {
        self.0.iter().map(|single| single.demands().1).max().unwrap_or(0)
    }

    fn warm_up(&mut self, context: &TickContext<'_>) {
        for single in &mut self.0 {
            match single {
                SingleCollector::Overview(tracker) => tracker.warm_up(context),
                SingleCollector::Hits(collector) => collector.warm_up(context),
                SingleCollector::Values(sampler) => sampler.evaluator.push(context),
            }
        }
    }

    fn visit(&mut self, context: &TickContext<'_>) {
        for single in &mut self.0 {
            match single {
                SingleCollector::Overview(tracker) => tracker.visit(context),
                SingleCollector::Hits(collector) => collector.visit(context),
                SingleCollector::Values(sampler) => {
                    sampler.evaluator.push(context);
                    let sample = (sampler.sample)(sampler.evaluator.value());
                    if sampler.changes.last().is_none_or(|(_, last)| *last != sample) {
                        sampler.changes.push((context.tick, sample));
                    }
                }
            }
        }
    }

    fn take(&mut self) -> Vec<PartialResult> {
        let piece = |single: &mut SingleCollector| match single {
            SingleCollector::Overview(tracker) => PartialResult::Overview(Box::new(tracker.take())),
            SingleCollector::Hits(collector) => PartialResult::Hits(collector.take()),
            SingleCollector::Values(sampler) => PartialResult::Values(std::mem::take(&mut sampler.changes)),
        };
        self.0.iter_mut().map(piece).collect()
    }
}
