//! Finding a condition's hits: from columns where its paths have been extracted before, else by replay.

use std::sync::Arc;

use super::hits::HitCollector;
use super::{Collector, Hits, Split, Template, scan_in_parallel};
use crate::base::{Job, Tick, TickRange};
use crate::condition::{Expression, FlatExpression, SeenNames};
use crate::inspect::{Inspect, Projection, Value};
#[cfg(feature = "cli")]
use crate::inspect::{Leaf, LeafFilter};
use crate::sim::{Stop, TickContext};
use crate::source::{Reader, Source};
use crate::timeline::{Changes, ReadOptions};

/// All hits in a source, as far as it can be read, and what ended the search early, if anything.
pub fn find(source: &Source, condition: &Expression, job: &Job) -> (Hits, Option<Stop>) {
    let mut hits = Hits::default();
    let stop = search(source, condition, source.span(), job, |_, piece| hits.append(piece)).err();
    (hits, stop)
}

/// A sentence for each thing that a pass over the source looked for and never met.
pub fn warnings(source: &Source, expression: &Expression, seen_names: &SeenNames) -> Vec<String> {
    if seen_names.warnings(expression, None).is_empty() {
        return Vec::new();
    }
    let mut reader = Reader::new(source, ReadOptions::default(), &Job::default());
    let sample = reader.seek(Tick::ZERO).and_then(|()| reader.state()).ok();
    seen_names.warnings(expression, sample.as_ref())
}

/// As [`scan_in_parallel`], for one condition.
pub fn search(
    source: &Source,
    condition: &Expression,
    range: TickRange,
    job: &Job,
    mut emit: impl FnMut(Tick, Hits),
) -> Result<(), Stop> {
    let collector = || HitCollector::new(condition, &Template::default());
    let split = Split::for_all_cores(source, range, collector().look_back());
    let Some(flat) = condition.flat().filter(|flat| source.keeps_columns_for(flat)) else {
        return scan_in_parallel(source, range, &split, job, collector, emit);
    };
    if let Some(columns) = flat
        .paths
        .iter()
        .map(|path| source.column(path, range.to))
        .collect::<Option<Vec<_>>>()
        .filter(|columns| !columns.is_empty())
    {
        return from_columns(source, &flat, &columns, range, job).map(|hits| emit(range.to, hits));
    }
    let flat = Arc::new(flat);
    let keeper = || ColumnCollector {
        hits: collector(),
        flat: Arc::clone(&flat),
        columns: vec![Some(Vec::new()); flat.paths.len()],
    };
    let mut from = range.from;
    scan_in_parallel(source, range, &split, job, keeper, |until, (hits, columns)| {
        for (path, changes) in flat.paths.iter().zip(columns).filter_map(|(path, changes)| Some((path, changes?))) {
            source.extend_column(path, TickRange::new(from, until), changes);
        }
        from = until + 1;
        emit(until, hits);
    })
}

fn from_columns(
    source: &Source,
    flat: &FlatExpression,
    columns: &[Arc<Changes>],
    range: TickRange,
    job: &Job,
) -> Result<Hits, Stop> {
    let mut collector = HitCollector::new(&flat.expression, &Template::default());
    let mut row = ColumnRow(vec![None; columns.len()]);
    let mut next = vec![0; columns.len()];
    let mut input_run = 0;
    let ticks = source.ticks(TickRange::new(source.earlier(range.from, collector.look_back()), range.to));
    for tick in ticks.take_while(|_| !job.is_cancelled()) {
        for ((value, next), changes) in row.0.iter_mut().zip(&mut next).zip(columns) {
            while let Some((_, new)) = changes.get(*next).filter(|(since, _)| *since <= tick) {
                *value = new.as_ref();
                *next += 1;
            }
        }
        let played = source.timeline().filter(|_| tick > Tick::ZERO);
        let player_inputs = played.map_or(&[][..], |timeline| timeline.history.inputs.at_near(tick, &mut input_run));
        let context = TickContext { player_inputs, ..TickContext::of_state(tick, &row) };
        if tick < range.from { collector.skip(&context) } else { collector.push(&context) }
    }
    if job.is_cancelled() { Err(Stop::Cancelled) } else { Ok(collector.take()) }
}

/// The state that a flat expression reads.
struct ColumnRow<'a>(Vec<Option<&'a Value>>);

impl Inspect for ColumnRow<'_> {
    /// A flat expression's slots for the row are its last.
    fn extract(&self, _: &Projection, slots: &mut [Option<Value>]) {
        for (slot, value) in slots.iter_mut().rev().zip(self.0.iter().rev()) {
            *slot = value.cloned();
        }
    }

    fn tree(&self) -> Value {
        Value::List(self.0.iter().map(|value| value.cloned().unwrap_or_default()).collect())
    }

    #[cfg(feature = "cli")]
    fn leaves(&self, filter: &LeafFilter, visit: &mut dyn FnMut(&Leaf<'_>)) {
        self.tree().leaves(filter, visit);
    }
}

/// Collects hits, and the columns of the paths that they came from.
struct ColumnCollector {
    hits: HitCollector,
    flat: Arc<FlatExpression>,
    /// `None` for a path that has held more than a single value.
    columns: Vec<Option<Changes>>,
}

impl Collector for ColumnCollector {
    type Piece = (Hits, Vec<Option<Changes>>);

    fn read_options(&self) -> ReadOptions {
        self.hits.read_options()
    }

    fn paths(&self) -> Option<Projection> {
        self.hits.paths()
    }

    fn look_back(&self) -> u32 {
        self.hits.look_back()
    }

    fn warm_up(&mut self, context: &TickContext<'_>) {
        self.hits.warm_up(context);
    }

    fn visit(&mut self, context: &TickContext<'_>) {
        self.hits.visit(context);
        for (column, value) in self.columns.iter_mut().zip(self.flat.row(self.hits.evaluator())) {
            column.take_if(|_| value.as_ref().is_some_and(Value::is_container));
            if let Some(changes) =
                column.as_mut().filter(|changes| changes.last().is_none_or(|(_, last)| *last != value))
            {
                changes.push((context.tick, value));
            }
        }
    }

    fn take(&mut self) -> Self::Piece {
        (self.hits.take(), self.columns.iter_mut().map(|column| column.as_mut().map(std::mem::take)).collect())
    }
}
