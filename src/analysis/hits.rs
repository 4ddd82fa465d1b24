//! The ticks on which a condition holds.
//!
//! A [`Trigger`] follows a condition from tick to tick, and a [`HitCollector`] turns that into the ranges of
//! [`Hits`].

use super::template::TemplateWriter;
use super::{Collector, Template};
use crate::base::{Tick, TickRange};
use crate::condition::{Evaluator, Expression, SeenNames};
use crate::inspect::Projection;
use crate::sim::TickContext;
use crate::timeline::ReadOptions;

#[derive(Clone, Debug, Default)]
pub struct Hits {
    pub ranges: Vec<TickRange>,
    /// The filled-in name for each range, if the name has values in it.
    pub messages: Vec<String>,
    /// In a piece: the last tick of a hit that began in an earlier piece.
    continued_to: Option<Tick>,
    pub seen_names: SeenNames,
}

impl Hits {
    /// The last tick on which it holds, also in a piece where no hit begins.
    #[cfg(feature = "cli")]
    pub fn last_tick(&self) -> Option<Tick> {
        self.ranges.last().map(|hit| hit.to).or(self.continued_to)
    }

    pub fn append(&mut self, mut piece: Self) {
        if let (Some(last), Some(to)) = (self.ranges.last_mut(), piece.continued_to) {
            last.to = to;
        }
        self.ranges.append(&mut piece.ranges);
        self.messages.append(&mut piece.messages);
        self.seen_names.merge(piece.seen_names);
    }

    #[cfg(feature = "cli")]
    pub fn truncate(&mut self, last_tick: Tick) {
        self.ranges.truncate(self.begun_by(last_tick));
        self.messages.truncate(self.ranges.len());
        if let Some(last) = self.ranges.last_mut() {
            last.to = last.to.min(last_tick);
        }
    }

    /// How many hits begin at or before `tick`.
    #[cfg(feature = "cli")]
    pub fn begun_by(&self, tick: Tick) -> usize {
        self.ranges.partition_point(|range| range.from <= tick)
    }

    #[cfg(feature = "cli")]
    pub fn size_bytes(&self) -> usize {
        size_of_val(self.ranges.as_slice()) + self.messages.len() * 64
    }
}

/// Follows a condition from tick to tick, and tells when it becomes true.
pub(super) struct Trigger {
    pub evaluator: Evaluator,
    pub name: TemplateWriter,
    pub look_back: u32,
    pub read_options: ReadOptions,
    pub paths: Projection,
    held: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Edge {
    Low,
    Rising,
    High,
}

impl Trigger {
    pub fn new(condition: &Expression, name: &Template) -> Self {
        let expressions = || name.expressions().chain([condition]);
        Self {
            evaluator: Evaluator::new(condition),
            name: TemplateWriter::new(name),
            // One more, to know whether it held already.
            look_back: expressions().map(Expression::look_back).max().unwrap_or(0) + 1,
            read_options: ReadOptions {
                observation: expressions().map(Expression::observation).max().unwrap_or_default(),
                ..ReadOptions::default()
            },
            paths: Projection::union(expressions().map(Expression::projection)),
            held: false,
        }
    }

    #[inline]
    pub fn push(&mut self, context: &TickContext<'_>) -> Edge {
        self.evaluator.push(context);
        self.name.push(context);
        let holds = self.evaluator.holds();
        match (std::mem::replace(&mut self.held, holds), holds) {
            (_, false) => Edge::Low,
            (false, true) => Edge::Rising,
            (true, true) => Edge::High,
        }
    }
}

pub struct HitCollector {
    trigger: Trigger,
    hits: Hits,
}

impl HitCollector {
    pub fn new(condition: &Expression, name: &Template) -> Self {
        Self { trigger: Trigger::new(condition, name), hits: Hits::default() }
    }

    /// Where it began, unless that was in a piece that has been taken.
    #[cfg(feature = "window")]
    pub fn latest_hit(&self) -> Option<Tick> {
        self.hits.ranges.last().map(|hit| hit.from)
    }

    pub(super) fn evaluator(&self) -> &Evaluator {
        &self.trigger.evaluator
    }

    /// A tick before those whose hits are wanted.
    pub(super) fn skip(&mut self, context: &TickContext<'_>) {
        self.trigger.push(context);
    }

    #[inline]
    pub(super) fn push(&mut self, context: &TickContext<'_>) {
        match (self.trigger.push(context), self.hits.ranges.last_mut()) {
            (Edge::Low, _) => {}
            (Edge::High, Some(last)) => last.to = context.tick,
            (Edge::High, None) => self.hits.continued_to = Some(context.tick),
            (Edge::Rising, _) => {
                self.hits.ranges.push(TickRange::new(context.tick, context.tick));
                if self.trigger.name.has_values() {
                    self.hits.messages.push(self.trigger.name.text());
                }
            }
        }
    }
}

impl Collector for HitCollector {
    type Piece = Hits;

    fn read_options(&self) -> ReadOptions {
        self.trigger.read_options
    }

    fn paths(&self) -> Option<Projection> {
        Some(self.trigger.paths.clone())
    }

    fn look_back(&self) -> u32 {
        self.trigger.look_back
    }

    fn warm_up(&mut self, context: &TickContext<'_>) {
        self.skip(context);
    }

    #[inline]
    fn visit(&mut self, context: &TickContext<'_>) {
        self.push(context);
    }

    fn take(&mut self) -> Hits {
        Hits { seen_names: self.trigger.evaluator.seen_names(), ..std::mem::take(&mut self.hits) }
    }
}
