use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::base::{Error, Tick, TickRange};
use crate::game::{Frame, Pad};

/// An analogue stick that moves on every tick for three days.
const MOST_FRAMES: usize = 1 << 24;

/// Every player's input for every tick, run-length encoded. Input *n* leads to tick *n*.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inputs {
    players: usize,
    last_tick: Tick,
    runs: Vec<Run>,
    /// `players` frames for each run.
    frames: Vec<Frame>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Run {
    from: Tick,
    /// A hash of this run and all before it.
    lineage: u64,
}

impl Inputs {
    pub fn new(players: usize) -> Self {
        Self { players, last_tick: Tick::ZERO, runs: Vec::new(), frames: Vec::new() }
    }

    pub fn last_tick(&self) -> Tick {
        self.last_tick
    }

    /// Appends the same frames for `ticks` ticks. Players without a frame are neutral.
    #[inline]
    pub fn push(&mut self, frames: &[Frame], ticks: u32) {
        if frames.len() != self.players {
            let padded = frames.iter().cloned().chain(std::iter::repeat_with(Frame::default));
            return self.push(&padded.take(self.players).collect::<Vec<_>>(), ticks);
        }
        if ticks > 0 && !self.frames.ends_with(frames) {
            let from = self.last_tick + 1;
            let mut lineage = xxh3_64_with_seed(&from.0.to_le_bytes(), self.runs.last().map_or(0, |run| run.lineage));
            for frame in frames {
                lineage = xxh3_64_with_seed(&frame.pad.to_bytes(), lineage);
                lineage =
                    frame.commands.iter().fold(lineage, |hash, command| xxh3_64_with_seed(command.as_bytes(), hash));
            }
            self.runs.push(Run { from, lineage });
            self.frames.extend_from_slice(frames);
        }
        self.last_tick = self.last_tick + ticks;
    }

    /// As [`Self::push`], for counts that come from a file.
    pub fn push_checked(&mut self, frames: &[Frame], ticks: u32) -> Result<(), Error> {
        self.check_room_for(ticks).map(|()| self.push(frames, ticks))
    }

    pub fn check_room_for(&self, ticks: u32) -> Result<(), Error> {
        if self.last_tick + ticks > Tick::LIMIT {
            return Err(Error::new(format!("the run is longer than the limit of {} ticks", Tick::LIMIT)));
        }
        if self.frames.len() >= MOST_FRAMES {
            return Err(Error::new(format!(
                "the run has more than the limit of {MOST_FRAMES} changes of input, counting each player"
            )));
        }
        Ok(())
    }

    pub fn size_bytes(&self) -> usize {
        size_of_val(&self.runs[..]) + size_of_val(&self.frames[..])
    }

    pub fn append(&mut self, other: &Self, range: TickRange) {
        other.runs_in(range).for_each(|(run, frames)| self.push(frames, run.count()));
    }

    fn run_at(&self, tick: Tick) -> Option<usize> {
        self.runs.partition_point(|run| run.from <= tick).checked_sub(1)
    }

    #[inline]
    fn frames_of(&self, run: usize) -> &[Frame] {
        &self.frames[run * self.players..][..self.players]
    }

    /// The frames that lead to `tick`: none for tick 0 or past the end.
    pub fn at(&self, tick: Tick) -> &[Frame] {
        self.run_at(tick).filter(|_| tick <= self.last_tick).map_or(&[], |run| self.frames_of(run))
    }

    /// As [`Self::at`] for a tick from 1 to the last, without a search when ticks come in order.
    #[inline]
    pub fn at_near(&self, tick: Tick, hint: &mut usize) -> &[Frame] {
        let begins = |run: usize| self.runs.get(run).is_some_and(|run| run.from <= tick);
        if !begins(*hint) || begins(*hint + 1) {
            *hint = if begins(*hint + 1) && !begins(*hint + 2) { *hint + 1 } else { self.run_at(tick).unwrap_or(0) };
        }
        self.frames_of(*hint)
    }

    /// The stretches of unchanging input that overlap `range`, cut to it.
    pub fn runs_in(&self, range: TickRange) -> impl Iterator<Item = (TickRange, &[Frame])> {
        (self.run_at(range.from).unwrap_or(0)..self.runs.len()).map_while(move |run| {
            let to = self.runs.get(run + 1).map_or(self.last_tick, |next| next.from - 1);
            let cut = TickRange::new(self.runs[run].from.max(range.from), to.min(range.to));
            (cut.from <= cut.to).then(|| (cut, self.frames_of(run)))
        })
    }

    pub fn runs(&self) -> impl Iterator<Item = (TickRange, &[Frame])> {
        self.runs_in(TickRange::new(Tick::ZERO, self.last_tick))
    }

    pub fn truncate(&mut self, last_tick: Tick) {
        self.last_tick = self.last_tick.min(last_tick);
        self.runs.truncate(self.run_at(self.last_tick).map_or(0, |run| run + 1));
        self.frames.truncate(self.runs.len() * self.players);
    }

    pub(super) fn lineage(&self, tick: Tick) -> u64 {
        self.run_at(tick).map_or(0, |run| self.runs[run].lineage)
    }

    pub fn for_players(&self, players: usize) -> Self {
        let mut resized = Self::new(players);
        self.runs().for_each(|(run, frames)| resized.push(frames, run.count()));
        resized
    }

    pub fn try_map_pads(&self, map: impl Fn(Pad) -> Result<Pad, Error>) -> Result<Self, Error> {
        let mut mapped = Self::new(self.players);
        for (run, frames) in self.runs() {
            let frames = frames.iter().map(|frame| Ok(Frame { pad: map(frame.pad)?, ..frame.clone() }));
            mapped.push(&frames.collect::<Result<Vec<_>, Error>>()?, run.count());
        }
        Ok(mapped)
    }
}
