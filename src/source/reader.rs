//! Seeking and reading on in any kind of source.

use std::ops::ControlFlow;
use std::sync::Arc;

#[cfg(feature = "cli")]
use super::trace::TraceReader;
use super::{KeyframeSource, Source};
use crate::base::{Job, Tick, TickRange};
#[cfg(feature = "cli")]
use crate::game::scene::Scene;
use crate::inspect::{Projection, Value};
#[cfg(feature = "cli")]
use crate::sim::{Fault, Phase};
use crate::sim::{Stop, TickContext};
use crate::timeline::{Cursor, ReadOptions};

/// A position in a [`Source`]. Seek before reading.
pub enum Reader {
    Replay(Cursor),
    #[cfg(feature = "cli")]
    Trace(TraceReader),
    Keyframes {
        keyframes: Arc<KeyframeSource>,
        index: usize,
    },
}

impl Reader {
    pub fn new(source: &Source, read_options: ReadOptions, job: &Job) -> Self {
        match source {
            Source::Replay(timeline) => Self::Replay(Cursor::new(timeline, read_options, job)),
            #[cfg(feature = "cli")]
            Source::Trace(trace) => Self::Trace(TraceReader::new(trace, job)),
            Source::Keyframes(keyframes) => Self::Keyframes { keyframes: Arc::clone(keyframes), index: 0 },
        }
    }

    /// Goes on with another source and job, and says whether it kept its place.
    #[cfg(feature = "cli")]
    pub fn switch_to(&mut self, source: &Source, read_options: ReadOptions, job: &Job) -> bool {
        match (&mut *self, source) {
            (Self::Replay(cursor), Source::Replay(timeline))
                if Arc::ptr_eq(cursor.timeline().backend(), timeline.backend()) =>
            {
                cursor.runner().set_job(job);
                cursor.read_options = read_options;
                cursor.switch_to(timeline)
            }
            (Self::Trace(reader), Source::Trace(trace)) if Arc::ptr_eq(&reader.trace, trace) => {
                reader.job = job.clone();
                true
            }
            _ => {
                *self = Self::new(source, read_options, job);
                false
            }
        }
    }

    /// Promises that only these paths are extracted from the states that `read_to` shows. `None` is all of them.
    pub fn limit_to(&mut self, paths: Option<Projection>) {
        if let Self::Replay(cursor) = self {
            cursor.paths = paths.map(Arc::new);
        }
    }

    /// Goes to the last state at or before `tick`, or to the first.
    pub fn seek(&mut self, tick: Tick) -> Result<(), Stop> {
        match self {
            Self::Replay(cursor) => cursor.seek(tick),
            #[cfg(feature = "cli")]
            Self::Trace(reader) => reader.seek(tick),
            Self::Keyframes { keyframes, index } => {
                *index = keyframes.states.partition_point(|(own, _)| *own <= tick).saturating_sub(1);
                Ok(())
            }
        }
    }

    /// Goes to the next state, unless there is none up to `limit`.
    #[inline]
    pub fn advance_within(&mut self, limit: Tick) -> Result<bool, Stop> {
        match self {
            Self::Replay(cursor) => Ok(cursor.tick() < limit && cursor.advance()?),
            #[cfg(feature = "cli")]
            Self::Trace(reader) => reader.advance_within(limit),
            Self::Keyframes { keyframes, index } => {
                let has_next = keyframes.states.get(*index + 1).is_some_and(|(tick, _)| *tick <= limit);
                *index += usize::from(has_next);
                Ok(has_next)
            }
        }
    }

    #[inline]
    pub fn read<T>(&mut self, read: impl FnOnce(&TickContext<'_>) -> T) -> Result<T, Stop> {
        let tick = self.tick();
        let state = match self {
            Self::Replay(cursor) => return cursor.read(read),
            #[cfg(feature = "cli")]
            Self::Trace(reader) => return reader.read(read),
            Self::Keyframes { keyframes, index } => {
                keyframes.states.get(*index).map_or(&Value::Null, |(_, state)| state)
            }
        };
        Ok(read(&TickContext::of_state(tick, state)))
    }

    pub fn state(&mut self) -> Result<Value, Stop> {
        self.read(|context| context.state.tree())
    }

    /// Goes on to `limit`, and shows each new state to `visit`, which may stop it there.
    #[inline]
    pub fn read_to(
        &mut self,
        limit: Tick,
        mut visit: impl FnMut(&TickContext<'_>) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        if let Self::Replay(cursor) = self {
            return cursor.read_to(limit, visit);
        }
        while self.advance_within(limit)? && self.read(&mut visit)?.is_continue() {}
        Ok(())
    }

    /// As [`Self::read_to`], from the state that a seek to the start of the range finds.
    #[inline]
    pub fn read_range(
        &mut self,
        range: TickRange,
        mut visit: impl FnMut(&TickContext<'_>) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        self.seek(range.from)?;
        if self.read(&mut visit)?.is_break() { Ok(()) } else { self.read_to(range.to, visit) }
    }

    #[inline]
    pub fn tick(&self) -> Tick {
        match self {
            Self::Replay(cursor) => cursor.tick(),
            #[cfg(feature = "cli")]
            Self::Trace(reader) => reader.tick,
            Self::Keyframes { keyframes, index } => keyframes.states.get(*index).map_or(Tick::ZERO, |(tick, _)| *tick),
        }
    }

    /// What the game or the trace draws. After a crash the scene has what was drawn until then.
    #[cfg(feature = "cli")]
    pub fn draw(&mut self, scene: &mut Scene) -> Result<(), Stop> {
        match self {
            Self::Replay(cursor) => cursor.runner().draw(scene),
            Self::Trace(reader) => {
                reader.draw(scene).map_err(|error| Stop::crash(reader.tick, Fault::bad_data(Phase::Draw, error)))
            }
            Self::Keyframes { .. } => Ok(()),
        }
    }

    #[cfg(feature = "cli")]
    pub fn cursor(&mut self) -> Option<&mut Cursor> {
        match self {
            Self::Replay(cursor) => Some(cursor),
            Self::Trace(_) | Self::Keyframes { .. } => None,
        }
    }
}
