//! Whole-run results that grow tick by tick: hits, lanes, curves, the event log and the draws.
//!
//! Each is built to be read at any zoom for a cost that follows the pixels, not the ticks.

mod curve;
mod journal;
mod overview;
mod pyramid;
mod spans;
mod tracker;

pub use curve::Curve;
pub use journal::{Journal, Line, LineKind};
pub use overview::Overview;
pub use spans::{Spans, StateId};

use super::{Collector, HitCollector, Hits, Template};
use crate::base::Tick;
use crate::condition::{Evaluator, Expression, Item};
use crate::inspect::{Name, Value};
use crate::sim::Moment;
use crate::source::Source;
use crate::timeline::Needs;
use tracker::{OverviewPiece, Tracker};

#[derive(Clone, Debug)]
pub enum Question {
    /// State machines, events, draws and checksums.
    Overview,
    Hits(Expression, Template),
    Curve(Expression),
    Lane(Expression),
}

pub enum Answer {
    Overview(Box<Overview>),
    Hits(Hits),
    Curve(Curve),
    Lane(Spans),
}

pub enum Piece {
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

impl Answer {
    pub fn blank(question: &Question) -> Self {
        match question {
            Question::Overview => Self::Overview(Box::default()),
            Question::Hits(..) => Self::Hits(Hits::default()),
            Question::Curve(_) => Self::Curve(Curve::default()),
            Question::Lane(_) => Self::Lane(Spans::default()),
        }
    }

    pub fn append(&mut self, piece: Piece) {
        match (self, piece) {
            (Self::Overview(overview), Piece::Overview(piece)) => overview.append(*piece),
            (Self::Hits(hits), Piece::Hits(piece)) => hits.append(piece),
            (Self::Curve(curve), Piece::Values(values)) => values.into_iter().for_each(|(tick, sample)| match sample {
                Sample::Number(bits) => curve.push(tick, f64::from_bits(bits)),
                _ => curve.push(tick, f64::NAN),
            }),
            (Self::Lane(spans), Piece::Values(values)) => values.into_iter().for_each(|(tick, sample)| match sample {
                Sample::Label(label) => spans.push(tick, Some(&label), ""),
                _ => spans.push(tick, None, ""),
            }),
            _ => debug_assert!(false, "a piece of another question's answer"),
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

/// Answers several questions in one pass.
pub struct Surveyor(Vec<Gatherer>);

enum Gatherer {
    Overview(Box<Tracker>),
    Hits(HitCollector),
    Values(Sampler),
}

struct Sampler {
    expression: Expression,
    evaluator: Evaluator,
    sample: fn(Item<'_>) -> Sample,
    changes: Vec<(Tick, Sample)>,
}

fn as_number(item: Item<'_>) -> Sample {
    match item {
        Item::Number(number) => Sample::Number(number.to_f64().to_bits()),
        _ => Sample::Absent,
    }
}

fn as_label(item: Item<'_>) -> Sample {
    match item {
        Item::Absent => Sample::Absent,
        Item::Bool(value) => Sample::Label(Name::Borrowed(if value { "true" } else { "false" })),
        Item::Other(Value::Variant(name, _)) => Sample::Label(Name::Borrowed(name)),
        Item::Text(text) => Sample::Label(text.to_owned().into()),
        Item::Number(number) => Sample::Label(number.brief().into()),
        Item::Other(value) => Sample::Label(value.name().map_or_else(|| value.brief(), str::to_owned).into()),
    }
}

impl Surveyor {
    pub fn new(questions: &[Question], source: &Source) -> Self {
        let sampler = |expression: &Expression, sample| {
            Gatherer::Values(Sampler {
                expression: expression.clone(),
                evaluator: Evaluator::new(expression),
                sample,
                changes: Vec::new(),
            })
        };
        let gatherer = |question: &Question| match question {
            Question::Overview => Gatherer::Overview(Box::new(Tracker::new(source))),
            Question::Hits(condition, name) => Gatherer::Hits(HitCollector::new(condition, name)),
            Question::Curve(expression) => sampler(expression, as_number),
            Question::Lane(expression) => sampler(expression, as_label),
        };
        Self(questions.iter().map(gatherer).collect())
    }
}

impl Gatherer {
    fn demands(&self) -> (Needs, u32) {
        match self {
            Self::Overview(_) => (Needs::EVERYTHING, 1),
            Self::Hits(collector) => (collector.needs(), collector.look_back()),
            Self::Values(Sampler { expression, .. }) => {
                (Needs { observation: expression.observation(), ..Needs::default() }, expression.look_back())
            }
        }
    }
}

impl Collector for Surveyor {
    type Piece = Vec<Piece>;

    fn needs(&self) -> Needs {
        let both = |a: Needs, b: Needs| Needs {
            observation: a.observation.max(b.observation),
            checking: a.checking.max(b.checking),
        };
        self.0.iter().map(|gatherer| gatherer.demands().0).fold(Needs::default(), both)
    }

    fn look_back(&self) -> u32 {
        self.0.iter().map(|gatherer| gatherer.demands().1).max().unwrap_or(0)
    }

    fn warm_up(&mut self, moment: &Moment<'_>) {
        for gatherer in &mut self.0 {
            match gatherer {
                Gatherer::Overview(tracker) => tracker.warm_up(moment),
                Gatherer::Hits(collector) => collector.warm_up(moment),
                Gatherer::Values(sampler) => sampler.evaluator.push(moment),
            }
        }
    }

    fn visit(&mut self, moment: &Moment<'_>) {
        for gatherer in &mut self.0 {
            match gatherer {
                Gatherer::Overview(tracker) => tracker.visit(moment),
                Gatherer::Hits(collector) => collector.visit(moment),
                Gatherer::Values(sampler) => {
                    sampler.evaluator.push(moment);
                    let sample = (sampler.sample)(sampler.evaluator.value());
                    if sampler.changes.last().is_none_or(|(_, last)| *last != sample) {
                        sampler.changes.push((moment.tick, sample));
                    }
                }
            }
        }
    }

    fn take(&mut self) -> Vec<Piece> {
        let piece = |gatherer: &mut Gatherer| match gatherer {
            Gatherer::Overview(tracker) => Piece::Overview(Box::new(tracker.take())),
            Gatherer::Hits(collector) => Piece::Hits(collector.take()),
            Gatherer::Values(sampler) => Piece::Values(std::mem::take(&mut sampler.changes)),
        };
        self.0.iter_mut().map(piece).collect()
    }
}
