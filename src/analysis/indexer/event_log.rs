//! The events, transitions, code breakpoints and output of a run, in order of tick.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use crate::base::{Tick, TickRange};
use crate::game::CallSite;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LineKind {
    Event,
    Transition,
    Breakpoint,
    ForcedBreakpoint,
    /// A line that a child printed.
    Output,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct LogLine {
    pub kind: LineKind,
    /// The event's name, the machine's path, the breakpoint's message, or the printed line.
    pub subject: String,
    pub detail: String,
    pub site: Option<CallSite>,
}

#[cfg(feature = "window")]
impl LogLine {
    pub fn detail_and_site(&self) -> String {
        match self.site {
            Some(site) if self.detail.is_empty() => site.to_string(),
            Some(site) => format!("{}  ·  {site}", self.detail),
            None => self.detail.clone(),
        }
    }
}

/// Things that happened, in order. A line that repeats is stored once.
#[derive(Clone, Debug, Default)]
pub struct EventLog {
    pub ticks: Vec<Tick>,
    /// For each tick above, an index into `lines`.
    pub entries: Vec<u32>,
    pub lines: Vec<Arc<LogLine>>,
    known: HashMap<Arc<LogLine>, u32>,
    text_bytes: usize,
}

impl EventLog {
    pub(super) fn push(&mut self, tick: Tick, line: LogLine) {
        let index = self.index_of(line);
        self.push_known(tick, index);
    }

    pub(super) fn index_of(&mut self, line: LogLine) -> u32 {
        self.known.get(&line).copied().unwrap_or_else(|| {
            self.text_bytes += 2 * size_of::<LogLine>() + line.subject.len() + line.detail.len();
            let line = Arc::new(line);
            let index = self.lines.len() as u32;
            self.known.insert(Arc::clone(&line), index);
            self.lines.push(line);
            index
        })
    }

    pub(super) fn push_known(&mut self, tick: Tick, index: u32) {
        self.ticks.push(tick);
        self.entries.push(index);
    }

    pub(super) fn truncate(&mut self, last_tick: Tick) {
        self.ticks.truncate(self.within(TickRange::new(Tick::ZERO, last_tick)).end);
        self.entries.truncate(self.ticks.len());
    }

    pub fn line(&self, entry: usize) -> &Arc<LogLine> {
        &self.lines[self.entries[entry] as usize]
    }

    pub fn within(&self, range: TickRange) -> Range<usize> {
        self.ticks.partition_point(|tick| *tick < range.from)..self.ticks.partition_point(|tick| *tick <= range.to)
    }

    pub(super) fn size_bytes(&self) -> usize {
        self.text_bytes + self.ticks.len() * (size_of::<Tick>() + size_of::<u32>())
    }
}
