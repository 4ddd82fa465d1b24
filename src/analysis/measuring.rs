//! Taking the measures of a run, all in one pass.

use super::{Collector, scan};
use crate::base::Job;
use crate::condition::{Expression, Measure, Tally};
use crate::inspect::{Projection, Value};
use crate::sim::{Crash, Stop, TickContext};
use crate::source::Source;
use crate::timeline::ReadOptions;

#[derive(Clone, Debug, PartialEq)]
pub struct Measured {
    /// In the order of the measures.
    pub values: Vec<Option<Value>>,
    /// The values are those of the ticks before it.
    pub crash: Option<Crash>,
}

/// The pass is not split between threads, so that a sum is the same on any number of cores.
pub fn measure(source: &Source, measures: &[Measure], job: &Job) -> Result<Measured, Stop> {
    let mut collector = MeasureCollector { measures, tallies: measures.iter().map(Measure::tallies).collect() };
    let mut values = collector.take();
    let crash = match scan(source, source.span(), job, collector, |_, so_far| values = so_far) {
        Ok(()) => None,
        Err(Stop::Crashed(crash)) => Some(*crash),
        Err(stop) => return Err(stop),
    };
    Ok(Measured { values, crash })
}

struct MeasureCollector<'a> {
    measures: &'a [Measure],
    tallies: Vec<Vec<Tally>>,
}

impl MeasureCollector<'_> {
    fn expressions(&self) -> impl Iterator<Item = &Expression> {
        self.measures.iter().flat_map(Measure::expressions)
    }
}

impl Collector for MeasureCollector<'_> {
    type Piece = Vec<Option<Value>>;

    fn read_options(&self) -> ReadOptions {
        let observation = self.expressions().map(Expression::observation).max().unwrap_or_default();
        ReadOptions { observation, ..ReadOptions::default() }
    }

    fn paths(&self) -> Option<Projection> {
        Some(Projection::union(self.expressions().map(Expression::projection)))
    }

    /// It begins at the first tick.
    fn look_back(&self) -> u32 {
        0
    }

    fn warm_up(&mut self, _: &TickContext<'_>) {}

    fn visit(&mut self, context: &TickContext<'_>) {
        for tally in self.tallies.iter_mut().flatten() {
            tally.push(context);
        }
    }

    fn take(&mut self) -> Self::Piece {
        self.measures.iter().zip(&self.tallies).map(|(measure, tallies)| measure.value(tallies)).collect()
    }
}
