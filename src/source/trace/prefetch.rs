//! The values of the paths that a search is about to ask for, kept while the survey has each line at hand.

use crate::base::Tick;
use crate::inspect::{Path, Projection, Segment, Value};
use crate::timeline::{Budget, Changes};

/// Past this the values are dropped, and the search reads the lines again.
pub const BUDGET: Budget = Budget(256 << 20);

#[derive(Clone, Default)]
pub struct WantedPaths {
    pub paths: Vec<Path>,
    /// With a slot for each path.
    pub projection: Projection,
}

impl WantedPaths {
    /// An element that is picked by its id cannot be extracted in passing, and without it the rest are no use.
    pub fn new(paths: &[Path]) -> Self {
        let is_plain =
            |path: &Path| !path.0.is_empty() && !path.0.iter().any(|step| matches!(step, Segment::Id { .. }));
        let mut wanted = Self::default();
        for path in paths.iter().filter(|_| paths.iter().all(is_plain)) {
            wanted.projection.add(&path.0, wanted.paths.len(), None);
            wanted.paths.push(path.clone());
        }
        wanted
    }
}

#[derive(Clone, Default)]
pub struct Prefetched {
    /// One for each wanted path.
    pub columns: Vec<Changes>,
    last_tick: Option<Tick>,
    has_given_up: bool,
}

impl Prefetched {
    /// Columns hold single values, in the order of their ticks.
    pub fn add(&mut self, tick: Tick, row: Vec<Option<Value>>) {
        let bytes = self.columns.iter().map(Vec::capacity).sum::<usize>() * size_of::<(Tick, Option<Value>)>();
        self.has_given_up |= self.last_tick.replace(tick) >= Some(tick) || bytes > BUDGET.0 / 2;
        self.has_given_up |= row.iter().flatten().any(Value::is_container);
        self.columns.resize(if self.has_given_up { 0 } else { row.len() }, Vec::new());
        for (changes, value) in self.columns.iter_mut().zip(row) {
            if changes.last().is_none_or(|(_, last)| *last != value) {
                changes.push((tick, value));
            }
        }
    }
}
