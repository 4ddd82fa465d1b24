//! The values that paths have been seen to take, so that another condition on them needs no replay.

use std::sync::Arc;

use crate::base::{Tick, TickRange};
use crate::inspect::{Path, Value};
use crate::session::History;

/// The ticks on which a value changes, with what it becomes. `None` is absent.
pub type Changes = Vec<(Tick, Option<Value>)>;

/// The most recently used last.
pub struct Columns<P>(Vec<Column<P>>);

/// What a column was extracted from.
pub trait Past {
    fn shared_until(&self, other: &Self) -> Option<Tick>;
}

impl Past for History {
    fn shared_until(&self, other: &Self) -> Option<Tick> {
        self.shared_until(other)
    }
}

struct Column<P> {
    path: Path,
    /// It holds for whatever past another history shares with this one.
    history: Arc<P>,
    until: Tick,
    changes: Arc<Changes>,
}

impl<P: Past> Column<P> {
    fn holds_until(&self, history: &P) -> Option<Tick> {
        history.shared_until(&self.history).map(|shared| shared.min(self.until))
    }
}

impl<P> Default for Columns<P> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<P: Past> Columns<P> {
    pub fn get(&mut self, path: &Path, history: &P, until: Tick) -> Option<Arc<Changes>> {
        let column = self
            .0
            .extract_if(.., |column| column.path == *path && column.holds_until(history) >= Some(until))
            .next()?;
        Some(Arc::clone(&self.0.push_mut(column).changes))
    }

    /// Keeps what continues the column without a gap, within `room` bytes for all.
    pub fn extend(&mut self, path: &Path, history: &Arc<P>, range: TickRange, new: Changes, room: usize) {
        let known = self.0.extract_if(.., |column| column.path == *path).next();
        let known_until = known.as_ref().and_then(|column| column.holds_until(history));
        if known_until >= Some(range.to) || known_until.map_or(Tick::ZERO, |until| until + 1) < range.from {
            return self.0.extend(known);
        }
        let mut changes = known.map(|column| Arc::unwrap_or_clone(column.changes)).unwrap_or_default();
        changes.truncate(changes.partition_point(|(tick, _)| *tick < range.from));
        if changes.is_empty() {
            changes = new
        } else {
            changes.extend(new)
        }
        self.0.push(Column {
            path: path.clone(),
            history: Arc::clone(history),
            until: range.to,
            changes: Arc::new(changes),
        });
        while self.size_bytes() > room {
            self.0.remove(0);
        }
    }

    pub fn size_bytes(&self) -> usize {
        self.0.iter().map(|column| column.changes.capacity() * size_of::<(Tick, Option<Value>)>()).sum()
    }
}
