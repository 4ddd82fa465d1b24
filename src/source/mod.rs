//! Something to read states from. Every panel and command that only reads goes through this.

mod open;
mod reader;
mod stills;
mod trace;
mod trace_line;

pub use open::{FileKind, Recording};
pub use reader::Reader;
pub use stills::Stills;
pub use trace::Trace;

use std::sync::Arc;

use crate::base::{Direction, Tick, TickRange};
use crate::condition::Vocabulary;
use crate::inspect::Schema;
use crate::timeline::Timeline;

#[derive(Clone)]
pub enum Source {
    /// A session and its game: every tick, with inputs, events and draws.
    Replay(Timeline),
    /// A file of states, which may skip ticks.
    Trace(Arc<Trace>),
    /// The embedded snapshots of a session whose game is not at hand.
    Stills(Arc<Stills>),
}

impl Source {
    pub fn span(&self) -> TickRange {
        match self {
            Self::Replay(timeline) => TickRange::new(Tick::ZERO, timeline.history.last_tick()),
            Self::Trace(trace) => trace.span(),
            Self::Stills(stills) => TickRange::new(Tick::ZERO, stills.last_tick),
        }
    }

    pub fn vocabulary(&self) -> &Vocabulary {
        match self {
            Self::Replay(timeline) => timeline.vocabulary(),
            Self::Trace(trace) => &trace.vocabulary,
            Self::Stills(stills) => &stills.vocabulary,
        }
    }

    pub fn schema(&self) -> &Schema {
        &self.vocabulary().schema
    }

    pub fn timeline(&self) -> Option<&Timeline> {
        match self {
            Self::Replay(timeline) => Some(timeline),
            Self::Trace(_) | Self::Stills(_) => None,
        }
    }

    /// A tick from which at least `states` states come before `tick`, or the first.
    pub fn earlier(&self, tick: Tick, states: u32) -> Tick {
        match self {
            Self::Replay(_) => tick - states,
            Self::Trace(trace) => trace.earlier(tick, states),
            Self::Stills(_) => Tick::ZERO,
        }
    }

    /// Where one step goes: to the next tick, or to the next embedded snapshot.
    pub fn neighbour(&self, tick: Tick, direction: Direction) -> Tick {
        let Self::Stills(stills) = self else { return direction.advance(tick, 1) };
        let mut ticks = stills.states.iter().map(|(tick, _)| *tick);
        match direction {
            Direction::Forwards => ticks.find(|other| *other > tick),
            Direction::Backwards => ticks.rfind(|other| *other < tick),
        }
        .unwrap_or(tick)
    }

    /// The latest tick in `range` at which reading can begin cheaply.
    pub fn entry_point(&self, range: TickRange) -> Option<Tick> {
        match self {
            Self::Replay(timeline) if timeline.engine().facts().single_threaded => None,
            Self::Replay(timeline) => timeline.store().latest_tick_in(range, &timeline.history),
            Self::Trace(trace) => trace.entry_point(range),
            Self::Stills(_) => None,
        }
    }

    /// The last tick up to which `self` has the states of `earlier`, an older form of it.
    pub fn shared_until(&self, earlier: &Self) -> Option<Tick> {
        match (self, earlier) {
            (Self::Replay(now), Self::Replay(before)) => now.history.shared_until(&before.history),
            (Self::Trace(now), Self::Trace(before)) => now.continues(before).then(|| before.span().to),
            (Self::Stills(now), Self::Stills(before)) => Arc::ptr_eq(now, before).then_some(now.last_tick),
            _ => None,
        }
    }
}
