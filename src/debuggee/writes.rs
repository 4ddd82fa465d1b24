//! The writes to one value in one step, and what is not known of them.

use std::fmt;

use crate::base::{SourceLine, StackFrame};
use crate::inspect::{Path, Value};

/// A value as it was between two writes.
#[derive(Clone, Debug, PartialEq)]
pub enum Seen {
    Value(Value),
    Absent,
    /// Its bytes were seen, but only serde could read them.
    Unreadable,
}

impl Seen {
    pub fn value(&self) -> Option<&Value> {
        if let Self::Value(value) = self { Some(value) } else { None }
    }

    #[cfg(feature = "window")]
    pub fn brief(&self) -> String {
        self.value().map_or_else(|| self.to_string(), Value::brief)
    }
}

impl From<Option<Value>> for Seen {
    fn from(value: Option<Value>) -> Self {
        value.map_or(Self::Absent, Self::Value)
    }
}

impl fmt::Display for Seen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value(value) if value.is_container() => f.write_str(&value.brief()),
            Self::Value(value) => value.fmt(f),
            Self::Absent => f.write_str("absent"),
            Self::Unreadable => f.write_str("?"),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Write {
    pub old: Seen,
    pub new: Seen,
    /// The game's own frames, the innermost first.
    pub stack: Vec<StackFrame>,
    /// The text of its line.
    pub code: Option<String>,
    /// Such as a Bevy system.
    pub stage: Option<String>,
}

impl Write {
    /// From no known place.
    pub fn new(old: impl Into<Seen>, new: impl Into<Seen>) -> Self {
        Self { old: old.into(), new: new.into(), stack: Vec::new(), code: None, stage: None }
    }

    pub fn place(&self) -> Option<&SourceLine> {
        self.stack.first()?.place.as_ref()
    }
}

#[derive(Clone, Debug)]
pub struct Writes {
    pub path: Path,
    /// They lead from the old value to the new without a gap.
    pub writes: Vec<Write>,
    /// A sentence for each thing that could not be found out.
    pub missing: Vec<String>,
}

impl Writes {
    /// Adds a write from no known place wherever one does not begin with what the one before left.
    /// Returns whether there was such a gap.
    pub(super) fn fill_gaps(&mut self, old: &Seen, new: &Seen) -> bool {
        let seen = self.writes.len();
        let mut value = old.clone();
        for write in std::mem::take(&mut self.writes) {
            if write.old != value {
                self.writes.push(Write::new(value, write.old.clone()));
            }
            value = write.new.clone();
            self.writes.push(write);
        }
        if value != *new {
            self.writes.push(Write::new(value, new.clone()));
        }
        self.writes.len() > seen
    }

    /// `by_stage` has one write for each stage that changed the value.
    pub(super) fn name_stages(&mut self, by_stage: &[Write]) {
        let mut stages = by_stage.iter().peekable();
        for write in &mut self.writes {
            write.stage = stages.peek().and_then(|stage| stage.stage.clone());
            stages.next_if(|stage| stage.new == write.new);
        }
    }
}
