use std::sync::Arc;

use super::trace::TraceReader;
use super::{Source, Stills};
use crate::base::{Job, Tick};
use crate::condition::Moment;
use crate::game::TickLog;
use crate::inspect::Value;
use crate::timeline::{Cursor, Needs, Stop};

/// A position in a [`Source`]. Seek before reading.
pub enum Reader {
    Replay(Cursor),
    Trace(TraceReader),
    Stills { stills: Arc<Stills>, index: usize },
}

impl Reader {
    pub fn new(source: &Source, needs: Needs, job: &Job) -> Self {
        match source {
            Source::Replay(timeline) => Self::Replay(Cursor::new(timeline, needs, job)),
            Source::Trace(trace) => Self::Trace(TraceReader::new(trace, job)),
            Source::Stills(stills) => Self::Stills { stills: Arc::clone(stills), index: 0 },
        }
    }

    /// Goes on with another source and job, and says whether it kept its place.
    pub fn switch_to(&mut self, source: &Source, needs: Needs, job: &Job) -> bool {
        match (&mut *self, source) {
            (Self::Replay(cursor), Source::Replay(timeline))
                if Arc::ptr_eq(cursor.timeline().engine(), timeline.engine()) =>
            {
                cursor.job = job.clone();
                cursor.switch_to(timeline)
            }
            (Self::Trace(reader), Source::Trace(trace)) if Arc::ptr_eq(&reader.trace, trace) => {
                reader.job = job.clone();
                true
            }
            _ => {
                *self = Self::new(source, needs, job);
                false
            }
        }
    }

    /// Goes to the last state at or before `tick`, or to the first.
    pub fn seek(&mut self, tick: Tick) -> Result<(), Stop> {
        match self {
            Self::Replay(cursor) => cursor.seek(tick),
            Self::Trace(reader) => reader.seek(tick),
            Self::Stills { stills, index } => {
                *index = stills.states.partition_point(|(own, _)| *own <= tick).saturating_sub(1);
                Ok(())
            }
        }
    }

    /// Goes to the next state, unless there is none up to `limit`.
    #[inline]
    pub fn advance_within(&mut self, limit: Tick) -> Result<bool, Stop> {
        match self {
            Self::Replay(cursor) => Ok(cursor.tick() < limit && cursor.advance()?),
            Self::Trace(reader) => reader.advance_within(limit),
            Self::Stills { stills, index } => {
                let has_next = stills.states.get(*index + 1).is_some_and(|(tick, _)| *tick <= limit);
                *index += usize::from(has_next);
                Ok(has_next)
            }
        }
    }

    #[inline]
    pub fn moment(&self) -> Moment<'_> {
        let (tick, state) = match self {
            Self::Replay(cursor) => return cursor.moment(),
            Self::Trace(reader) => (reader.current.0, &reader.current.1),
            Self::Stills { stills, index } => {
                stills.states.get(*index).map_or((Tick::ZERO, &Value::Null), |(tick, state)| (*tick, state))
            }
        };
        Moment { tick, state, frames: &[], log: TickLog::EMPTY }
    }

    #[inline]
    pub fn tick(&self) -> Tick {
        match self {
            Self::Replay(cursor) => cursor.tick(),
            _ => self.moment().tick,
        }
    }

    pub fn cursor(&mut self) -> Option<&mut Cursor> {
        match self {
            Self::Replay(cursor) => Some(cursor),
            Self::Trace(_) | Self::Stills { .. } => None,
        }
    }
}
