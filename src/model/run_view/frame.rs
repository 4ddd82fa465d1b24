//! What the frame worker is asked, and what it answers.
//!
//! A [`FrameRequest`] says how to move. Its [`FrameResult`] says where the move ended, and holds the
//! [`Frame`] of that tick.

use std::sync::Arc;

use crate::analysis::{ArmedBreakpoints, Hit};
use crate::base::Tick;
use crate::condition::Expression;
use crate::game::LogEntry;
use crate::game::scene::{Area, Freshness, Point, Scene};
use crate::inspect::Value;
use crate::sim::{Fault, Stop};
use crate::source::Source;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Seek(Tick),
    /// Stops early if a breakpoint fires after `from`.
    PlayTo {
        from: Tick,
        to: Tick,
    },
    /// As `PlayTo` over ticks that are new, whose checksums it reports.
    Record {
        from: Tick,
        to: Tick,
    },
    /// As `PlayTo`, but returns to `return_to` if nothing fires.
    Search {
        from: Tick,
        to: Tick,
        return_to: Tick,
    },
}

impl Motion {
    /// Where it ends if no breakpoint fires.
    pub fn destination(self) -> Tick {
        match self {
            Self::Seek(to) | Self::PlayTo { to, .. } | Self::Record { to, .. } => to,
            Self::Search { return_to, .. } => return_to,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Detail {
    /// Compares with the previous tick only if that was just shown.
    Quick,
    Full,
}

#[derive(Clone)]
pub struct FrameRequest {
    pub source: Source,
    pub motion: Motion,
    pub armed_breakpoints: Arc<ArmedBreakpoints>,
    pub watches: Arc<Vec<Expression>>,
    pub area: Option<Area>,
    pub detail: Detail,
    pub freshness: Freshness,
    pub wants_visual_log: bool,
    /// The coordinates to follow around the tick.
    pub trajectory: Option<Arc<[Expression; 2]>>,
}

pub struct FrameResult {
    pub motion: Motion,
    /// False if the user has gone elsewhere since it was requested.
    pub is_wanted: bool,
    pub reached: Tick,
    pub checksums: Vec<u64>,
    pub hit: Option<Hit>,
    /// The game reported its `finished` event on one of the new ticks.
    pub has_finished: bool,
    pub stop: Option<Stop>,
    pub frame: Option<Frame>,
}

/// All that is shown of one tick.
pub struct Frame {
    pub tick: Tick,
    pub now: Arc<TickValues>,
    pub before: Option<Arc<TickValues>>,
    pub scene: Scene,
    /// What the step into it reported, if the visual log was wanted.
    pub log: Vec<LogEntry>,
    pub draw_fault: Option<Fault>,
    pub offered_commands: Vec<String>,
    /// Taken with the picture, so that it is there at once while a value is dragged.
    pub trajectory: Vec<(Tick, Point)>,
}

pub struct TickValues {
    pub state: Value,
    /// Each watch's text and value.
    pub watches: Vec<(String, Option<Value>)>,
}

impl TickValues {
    /// The outer `None` is an expression that this frame was not asked for.
    pub fn watch(&self, text: &str) -> Option<Option<&Value>> {
        self.watches.iter().find(|(own, _)| own == text).map(|(_, value)| value.as_ref())
    }
}
