//! The states that something was in over time, for a lane of the timeline.

use std::collections::BTreeMap;

use super::pyramid::{Pyramid, Summary, in_force};
use crate::base::{Tick, TickRange};

/// Past this many distinct values a lane is free text, and the rest share the last state.
const MAX_STATES: usize = 63;
const ALL_THE_REST: &str = "(other)";
/// Of the ticks. A pick among four states at random changes more often, and a toss of a coin less.
const NOISY_SHARE: f64 = 2.0 / 3.0;
/// A brief flicker is no noise, and may be the bug.
const FEWEST_NOISY_CHANGES: usize = 100;
/// A text that never repeats, such as a time stamp, shows itself sooner.
const FEWEST_NEW_STATES: usize = 16;

/// A state of one lane, numbered in order of first appearance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct StateId(pub u8);

/// Which state something was in over time.
#[derive(Clone, Debug, Default)]
pub struct Spans {
    starts: Vec<Tick>,
    entries: Vec<StateEntry>,
    names: Vec<String>,
    reasons: Vec<&'static str>,
    present: Pyramid<StateSet>,
    /// The ticks spent in each state, in spans that have ended.
    closed_ticks: Vec<u32>,
    transitions: BTreeMap<(StateId, StateId), Vec<Tick>>,
}

#[derive(Clone, Copy, Debug)]
struct StateEntry {
    state: Option<StateId>,
    reason: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct StateSpan {
    pub ticks: TickRange,
    /// `None` while the path is absent.
    pub state: Option<StateId>,
    pub entered_because: &'static str,
    /// The state that followed, and why.
    pub left: Option<(Option<StateId>, &'static str)>,
}

#[derive(Clone, Copy, Debug)]
struct StateSet(u64);

impl Summary for StateSet {
    const NOTHING: Self = Self(0);

    fn merge(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

impl StateEntry {
    fn as_set(self) -> StateSet {
        StateSet(self.state.map_or(0, |state| 1 << state.0))
    }
}

impl Spans {
    pub(super) fn push(&mut self, tick: Tick, name: Option<&str>, reason: &'static str) {
        let state = name.map(|name| self.intern(name));
        let last = self.latest_state();
        if state == last {
            return;
        }
        if let (Some(last), Some(start)) = (last, self.starts.last()) {
            self.closed_ticks[usize::from(last.0)] += tick.since(*start);
        }
        if let Some(pair) = last.zip(state) {
            self.transitions.entry(pair).or_default().push(tick);
        }
        let reason = self.reasons.iter().position(|known| *known == reason).unwrap_or_else(|| {
            self.reasons.push(reason);
            self.reasons.len() - 1
        });
        self.starts.push(tick);
        self.entries.push(StateEntry { state, reason: reason as u16 });
        self.present.grow(self.entries.len(), |index| self.entries[index].as_set());
    }

    fn intern(&mut self, name: &str) -> StateId {
        let position = self.names.iter().position(|known| known == name).unwrap_or(self.names.len().min(MAX_STATES));
        if position == self.names.len() {
            self.names.push(if position == MAX_STATES { ALL_THE_REST } else { name }.to_owned());
            self.closed_ticks.push(0);
        }
        StateId(position as u8)
    }

    /// States keep their numbers, and so their colours.
    pub(super) fn truncate(&mut self, last_tick: Tick) {
        while let Some(tick) = self.starts.pop_if(|start| *start > last_tick) {
            let state = self.entries.pop().and_then(|entry| entry.state);
            let before = self.entries.last().and_then(|entry| entry.state);
            if let (Some(before), Some(start)) = (before, self.starts.last()) {
                self.closed_ticks[usize::from(before.0)] -= tick.since(*start);
            }
            if let Some(ticks) = before.zip(state).and_then(|pair| self.transitions.get_mut(&pair)) {
                ticks.pop();
            }
        }
        self.transitions.retain(|_, ticks| !ticks.is_empty());
        self.present.truncate(self.entries.len());
    }

    pub fn name(&self, state: StateId) -> &str {
        &self.names[usize::from(state.0)]
    }

    pub fn states(&self) -> impl Iterator<Item = StateId> {
        (0..self.names.len() as u8).map(StateId)
    }

    pub fn has_changed(&self) -> bool {
        !self.transitions.is_empty()
    }

    pub(super) fn latest_state(&self) -> Option<StateId> {
        self.entries.last()?.state
    }

    /// Whether it has changed in nearly every state since it appeared.
    pub(super) fn is_noisy(&self, ticks_per_state: f64) -> bool {
        let (Some(first), Some(last)) = (self.starts.first(), self.starts.last()) else { return false };
        let changes = self.starts.len() - 1;
        let fewest = if self.names.len() > changes { FEWEST_NEW_STATES } else { FEWEST_NOISY_CHANGES };
        changes >= fewest && changes as f64 * ticks_per_state > NOISY_SHARE * f64::from(last.since(*first))
    }

    /// The span that holds `tick`. The last one ends at `end`.
    pub fn at(&self, tick: Tick, end: Tick) -> Option<StateSpan> {
        if tick > end {
            return None;
        }
        self.span(in_force(&self.starts, TickRange::new(tick, tick)).next()?, end)
    }

    fn span(&self, index: usize, end: Tick) -> Option<StateSpan> {
        let entry = self.entries.get(index)?;
        let reason = |entry: &StateEntry| self.reasons[usize::from(entry.reason)];
        Some(StateSpan {
            ticks: TickRange::new(self.starts[index], self.starts.get(index + 1).map_or(end, |next| *next - 1)),
            state: entry.state,
            entered_because: reason(entry),
            left: self.entries.get(index + 1).map(|next| (next.state, reason(next))),
        })
    }

    /// One bit for each state that occurs in the range, however briefly.
    pub fn states_in(&self, range: TickRange) -> u64 {
        self.present.summarise(in_force(&self.starts, range), |index| self.entries[index].as_set()).0
    }

    pub fn ticks_in(&self, state: StateId, end: Tick) -> u32 {
        let open = self.span(self.entries.len().wrapping_sub(1), end).filter(|span| span.state == Some(state));
        self.closed_ticks[usize::from(state.0)] + open.map_or(0, |span| span.ticks.count())
    }

    /// Each observed transition, with the ticks at which it was taken.
    pub fn transitions(&self) -> impl Iterator<Item = ((StateId, StateId), &[Tick])> {
        self.transitions.iter().map(|(pair, ticks)| (*pair, ticks.as_slice()))
    }

    pub(super) fn size_bytes(&self) -> usize {
        size_of::<Self>()
            + self.entries.len() * (2 * size_of::<Tick>() + size_of::<StateEntry>() + size_of::<StateSet>() / 4)
    }
}
