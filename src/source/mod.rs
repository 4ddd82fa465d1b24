//! A run to read states from: a replay, a trace, or a session's keyframes.
//!
//! Every panel and command that only reads takes a [`Source`], and moves through it with a [`Reader`]. A
//! [`Recording`] is a source with the file that it came from.

mod keyframes;
mod open;
mod reader;
#[cfg(feature = "cli")]
mod trace;

pub use keyframes::KeyframeSource;
#[cfg(feature = "cli")]
pub use open::FileKind;
pub use open::Recording;
pub use reader::Reader;
#[cfg(feature = "window")]
pub use trace::{DecimalMark, NO_TICK_FIELD, TraceChoices};
#[cfg(feature = "cli")]
pub use trace::{Trace, TraceOptions};

use std::sync::Arc;

#[cfg(feature = "window")]
use crate::base::Direction;
#[cfg(feature = "cli")]
use crate::base::{Error, words};
use crate::base::{Tick, TickRange};
use crate::condition::{FlatExpression, SymbolTable};
#[cfg(feature = "cli")]
use crate::game::Pace;
use crate::inspect::Path;
#[cfg(feature = "cli")]
use crate::inspect::Schema;
use crate::timeline::{Changes, Timeline};

#[derive(Clone)]
pub enum Source {
    /// A session and its game: every tick, with inputs, events and draws.
    Replay(Timeline),
    /// A file of states, which may skip ticks.
    #[cfg(feature = "cli")]
    Trace(Arc<Trace>),
    /// The embedded snapshots of a session whose game is not at hand.
    Keyframes(Arc<KeyframeSource>),
}

impl Source {
    pub fn span(&self) -> TickRange {
        match self {
            Self::Replay(timeline) => TickRange::new(Tick::ZERO, timeline.history.last_tick()),
            #[cfg(feature = "cli")]
            Self::Trace(trace) => trace.span(),
            Self::Keyframes(keyframes) => TickRange::new(Tick::ZERO, keyframes.last_tick),
        }
    }

    pub fn symbols(&self) -> &SymbolTable {
        match self {
            Self::Replay(timeline) => timeline.symbols(),
            #[cfg(feature = "cli")]
            Self::Trace(trace) => &trace.symbols,
            Self::Keyframes(keyframes) => &keyframes.symbols,
        }
    }

    /// Whether it is a clone of `other`, and not merely equal.
    #[cfg(feature = "window")]
    pub fn is_same(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Replay(a), Self::Replay(b)) => {
                Arc::ptr_eq(&a.history, &b.history) && Arc::ptr_eq(a.backend(), b.backend())
            }
            (Self::Trace(a), Self::Trace(b)) => Arc::ptr_eq(a, b),
            (Self::Keyframes(a), Self::Keyframes(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }

    #[cfg(feature = "cli")]
    pub fn schema(&self) -> &Schema {
        &self.symbols().schema
    }

    pub fn timeline(&self) -> Option<&Timeline> {
        match self {
            Self::Replay(timeline) => Some(timeline),
            _ => None,
        }
    }

    #[cfg(feature = "cli")]
    pub fn trace(&self) -> Option<&Arc<Trace>> {
        if let Self::Trace(trace) = self { Some(trace) } else { None }
    }

    /// "No" needs every state. `answer` is what would have been said.
    #[cfg(feature = "cli")]
    pub fn refuse_if_damaged(&self, answer: &str) -> Result<(), Error> {
        let Some(trace) = self.trace().filter(|trace| trace.reading.damaged > 0) else { return Ok(()) };
        let lines = words::counted(trace.reading.damaged, "damaged line");
        let error = Error::new(format!("{answer} in what could be read, but that leaves out {lines}"));
        Err(error.help("Mend or remove the damage.").in_file(&trace.path))
    }

    /// `None` where it is not known.
    #[cfg(feature = "cli")]
    pub fn pace(&self) -> Option<Pace> {
        self.timeline().map(|timeline| timeline.backend().info().pace).or_else(|| self.trace()?.pace())
    }

    /// Whether the values that the expression reads can be kept, and are then all that it needs.
    #[cfg_attr(not(feature = "cli"), expect(unused_variables))]
    pub fn keeps_columns_for(&self, expression: &FlatExpression) -> bool {
        match self {
            Self::Replay(timeline) => timeline.store().keeps_anything(),
            #[cfg(feature = "cli")]
            Self::Trace(trace) => trace.keeps_columns() && !expression.reads_inputs(),
            Self::Keyframes(_) => false,
        }
    }

    pub fn column(&self, path: &Path, until: Tick) -> Option<Arc<Changes>> {
        match self {
            Self::Replay(timeline) => timeline.store().column(path, &timeline.history, until),
            #[cfg(feature = "cli")]
            Self::Trace(trace) => trace.column(path, until),
            Self::Keyframes(_) => None,
        }
    }

    pub fn extend_column(&self, path: &Path, range: TickRange, changes: Changes) {
        match self {
            Self::Replay(timeline) => timeline.store().extend_column(path, &timeline.history, range, changes),
            #[cfg(feature = "cli")]
            Self::Trace(trace) => trace.extend_column(path, range, changes),
            Self::Keyframes(_) => {}
        }
    }

    /// Those in the range that have a state.
    pub fn ticks(&self, range: TickRange) -> Box<dyn Iterator<Item = Tick> + '_> {
        match self {
            Self::Replay(_) => Box::new((range.from.0..=range.to.0).map(Tick)),
            #[cfg(feature = "cli")]
            Self::Trace(trace) => Box::new(trace.ticks(range)),
            Self::Keyframes(keyframes) => {
                Box::new(keyframes.states.iter().map(|(tick, _)| *tick).filter(move |tick| range.contains(*tick)))
            }
        }
    }

    /// A tick from which at least `states` states come before `tick`, or the first.
    pub fn earlier(&self, tick: Tick, states: u32) -> Tick {
        match self {
            Self::Replay(_) => tick - states,
            #[cfg(feature = "cli")]
            Self::Trace(trace) => trace.earlier(tick, states),
            Self::Keyframes(_) => Tick::ZERO,
        }
    }

    /// Where one step goes: to the next tick, or to the next embedded snapshot.
    #[cfg(feature = "window")]
    pub fn neighbour(&self, tick: Tick, direction: Direction) -> Tick {
        let Self::Keyframes(keyframes) = self else { return direction.advance(tick, 1) };
        let mut ticks = keyframes.states.iter().map(|(tick, _)| *tick);
        match direction {
            Direction::Forwards => ticks.find(|other| *other > tick),
            Direction::Backwards => ticks.rfind(|other| *other < tick),
        }
        .unwrap_or(tick)
    }

    /// The latest tick in `range` at which reading can begin cheaply.
    pub fn entry_point(&self, range: TickRange) -> Option<Tick> {
        match self {
            Self::Replay(timeline) if timeline.backend().info().single_threaded => None,
            Self::Replay(timeline) if !timeline.backend().info().restores => None,
            Self::Replay(timeline) => timeline.store().latest_tick_in(range, &timeline.history),
            #[cfg(feature = "cli")]
            Self::Trace(trace) => trace.entry_point(range),
            Self::Keyframes(_) => None,
        }
    }

    /// The last tick up to which `self` has the states of `earlier`, an older form of it.
    #[cfg(feature = "cli")]
    pub fn shared_until(&self, earlier: &Self) -> Option<Tick> {
        match (self, earlier) {
            // Another build may play the same inputs differently.
            (Self::Replay(now), Self::Replay(before)) if Arc::ptr_eq(now.backend(), before.backend()) => {
                now.history.shared_until(&before.history)
            }
            (Self::Trace(now), Self::Trace(before)) => now.shared_until(before),
            (Self::Keyframes(now), Self::Keyframes(before)) => Arc::ptr_eq(now, before).then_some(now.last_tick),
            _ => None,
        }
    }
}
