//! Passing quickly over the ticks in which two replays agree.
//!
//! A diff looks at one tick of each run in turn, which costs a child several round trips. This reads both in
//! batches instead, and leaves the diff to look closely where they part.

use std::ops::ControlFlow;

use crate::base::Tick;
use crate::game::Draw;
use crate::inspect::{HashVersion, Value};
use crate::sim::Stop;
use crate::timeline::{ChecksumMode, Cursor};

const CHUNK_TICKS: u32 = 256;

/// What must be the same on a tick that is passed over.
pub struct Agreement<'a> {
    pub states: Option<SameState<'a>>,
    pub draws: bool,
}

#[derive(Clone, Copy)]
pub enum SameState<'a> {
    Exactly,
    By(&'a dyn Fn(Value, Value) -> bool),
}

struct Sample {
    checksum: Option<u64>,
    state: Value,
    draws: Vec<Draw>,
}

impl Agreement<'_> {
    /// Moves both cursors from their common tick to the last of the agreeing ticks that follow it.
    pub fn fast_forward(&self, mut cursors: [&mut Cursor; 2]) -> Result<(), Stop> {
        loop {
            let from = cursors[0].tick();
            let ours = self.sample(cursors[0], from + CHUNK_TICKS)?;
            let theirs = self.sample(cursors[1], from + CHUNK_TICKS)?;
            let agreeing =
                ours.into_iter().zip(theirs).map(|(a, b)| self.holds(a, b)).take_while(|holds| *holds).count() as u32;
            cursors[0].job().advance(agreeing.into());
            if agreeing < CHUNK_TICKS {
                return cursors.iter_mut().try_for_each(|cursor| cursor.seek(from + agreeing));
            }
        }
    }

    /// A crash only ends the samples. The diff meets it again.
    fn sample(&self, cursor: &mut Cursor, last: Tick) -> Result<Vec<Sample>, Stop> {
        let needs_states = matches!(self.states, Some(SameState::By(_)));
        let is_hashed =
            matches!(self.states, Some(SameState::Exactly)) && cursor.timeline().history.hash == HashVersion::NEWEST;
        let checking = if is_hashed { ChecksumMode::EveryTick } else { ChecksumMode::Sampled };
        let usual_checking = std::mem::replace(&mut cursor.read_options.checking, checking);
        cursor.paths = (!needs_states).then(Default::default);
        let mut samples = Vec::new();
        let read = cursor.read_to(last, |context| {
            let state = if needs_states { context.state.tree() } else { Value::Null };
            samples.push(Sample { checksum: context.checksum, state, draws: context.log.draws.clone() });
            ControlFlow::Continue(())
        });
        cursor.read_options.checking = usual_checking;
        cursor.paths = None;
        read.or_else(|stop| stop.into_fault().map(drop)).map(|()| samples)
    }

    fn holds(&self, a: Sample, b: Sample) -> bool {
        let have_same_state = match self.states {
            None => true,
            Some(SameState::Exactly) => a.checksum.is_some() && a.checksum == b.checksum,
            Some(SameState::By(are_same)) => are_same(a.state, b.state),
        };
        have_same_state && (!self.draws || a.draws == b.draws)
    }
}
