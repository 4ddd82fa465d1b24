//! The players' inputs for a whole run, kept as runs of equal ticks.

use std::hash::Hash;

use xxhash_rust::xxh3::{Xxh3, xxh3_64_with_seed};

use crate::base::{Error, Tick, TickRange};
use crate::game::{ControllerState, PlayerInput};

/// An analogue stick that moves on every tick for three days.
const MAX_INPUT_CHANGES: usize = 1 << 24;

/// Every player's input for every tick, run-length encoded. Input *n* leads to tick *n*.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Inputs {
    players: usize,
    last_tick: Tick,
    runs: Vec<InputRun>,
    /// `players` inputs for each run.
    player_inputs: Vec<PlayerInput>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct InputRun {
    from: Tick,
    /// A hash of this run and all before it.
    lineage: u64,
}

impl Inputs {
    pub fn new(players: usize) -> Self {
        Self { players, last_tick: Tick::ZERO, runs: Vec::new(), player_inputs: Vec::new() }
    }

    pub fn last_tick(&self) -> Tick {
        self.last_tick
    }

    /// Appends the same inputs for `ticks` ticks. Players without an input are neutral.
    #[inline]
    pub fn push(&mut self, player_inputs: &[PlayerInput], ticks: u32) {
        if player_inputs.len() != self.players {
            let padded = player_inputs.iter().cloned().chain(std::iter::repeat_with(PlayerInput::default));
            return self.push(&padded.take(self.players).collect::<Vec<_>>(), ticks);
        }
        if ticks > 0 && !self.player_inputs.ends_with(player_inputs) {
            let from = self.last_tick + 1;
            let mut lineage = xxh3_64_with_seed(&from.0.to_le_bytes(), self.runs.last().map_or(0, |run| run.lineage));
            for player_input in player_inputs {
                lineage = xxh3_64_with_seed(&player_input.controller.to_bytes(), lineage);
                lineage = player_input
                    .commands
                    .iter()
                    .fold(lineage, |hash, command| xxh3_64_with_seed(command.as_bytes(), hash));
                if let Some(raw) = &player_input.raw {
                    let mut hasher = Xxh3::with_seed(lineage);
                    raw.hash(&mut hasher);
                    lineage = hasher.digest();
                }
            }
            self.runs.push(InputRun { from, lineage });
            self.player_inputs.extend_from_slice(player_inputs);
        }
        self.last_tick = self.last_tick + ticks;
    }

    /// As [`Self::push`], for counts that come from a file.
    pub fn push_checked(&mut self, player_inputs: &[PlayerInput], ticks: u32) -> Result<(), Error> {
        self.check_room_for(ticks).map(|()| self.push(player_inputs, ticks))
    }

    pub fn check_room_for(&self, ticks: u32) -> Result<(), Error> {
        if self.last_tick + ticks > Tick::LIMIT {
            return Err(Error::new(format!("the run is longer than the limit of {} ticks", Tick::LIMIT)));
        }
        if self.player_inputs.len() >= MAX_INPUT_CHANGES {
            return Err(Error::new(format!(
                "the run has more than the limit of {MAX_INPUT_CHANGES} changes of input, counting each player"
            )));
        }
        Ok(())
    }

    pub fn size_bytes(&self) -> usize {
        let on_the_heap: usize = self.player_inputs.iter().map(PlayerInput::heap_bytes).sum();
        size_of_val(&self.runs[..]) + size_of_val(&self.player_inputs[..]) + on_the_heap
    }

    /// Every undeclared key that is ever held.
    #[cfg(feature = "cli")]
    pub fn key_names(&self) -> Vec<String> {
        let names: std::collections::BTreeSet<_> =
            self.player_inputs.iter().flat_map(|input| input.raw().keys()).collect();
        names.into_iter().map(str::to_owned).collect()
    }

    #[cfg(feature = "window")]
    pub fn ever_moves(&self, axis: usize) -> bool {
        self.player_inputs.iter().any(|input| input.controller.axis(axis) != 0.0)
    }

    pub fn has_raw_input(&self) -> bool {
        self.player_inputs.iter().any(|player_input| player_input.raw.is_some())
    }

    pub fn append(&mut self, other: &Self, range: TickRange) {
        for (run, player_inputs) in other.runs_in(range) {
            self.push(player_inputs, run.count());
        }
    }

    fn run_at(&self, tick: Tick) -> Option<usize> {
        self.runs.partition_point(|run| run.from <= tick).checked_sub(1)
    }

    #[inline]
    fn input_of(&self, run: usize) -> &[PlayerInput] {
        &self.player_inputs[run * self.players..][..self.players]
    }

    /// The inputs that lead to `tick`: none for tick 0 or past the end.
    pub fn at(&self, tick: Tick) -> &[PlayerInput] {
        if tick > self.last_tick {
            return &[];
        }
        self.run_at(tick).map_or(&[], |run| self.input_of(run))
    }

    /// As [`Self::at`] for a tick from 1 to the last, without a search when ticks come in order.
    #[inline]
    pub fn at_near(&self, tick: Tick, hint: &mut usize) -> &[PlayerInput] {
        let begins = |run: usize| self.runs.get(run).is_some_and(|run| run.from <= tick);
        if !begins(*hint) || begins(*hint + 1) {
            *hint = if begins(*hint + 1) && !begins(*hint + 2) { *hint + 1 } else { self.run_at(tick).unwrap_or(0) };
        }
        self.input_of(*hint)
    }

    /// The stretches of unchanging input that overlap `range`, cut to it.
    pub fn runs_in(&self, range: TickRange) -> impl Iterator<Item = (TickRange, &[PlayerInput])> {
        (self.run_at(range.from).unwrap_or(0)..self.runs.len()).map_while(move |run| {
            let to = self.runs.get(run + 1).map_or(self.last_tick, |next| next.from - 1);
            let cut = TickRange::new(self.runs[run].from.max(range.from), to.min(range.to));
            (cut.from <= cut.to).then(|| (cut, self.input_of(run)))
        })
    }

    pub fn runs(&self) -> impl Iterator<Item = (TickRange, &[PlayerInput])> {
        self.runs_in(TickRange::new(Tick::ZERO, self.last_tick))
    }

    pub fn truncate(&mut self, last_tick: Tick) {
        self.last_tick = self.last_tick.min(last_tick);
        self.runs.truncate(self.run_at(self.last_tick).map_or(0, |run| run + 1));
        self.player_inputs.truncate(self.runs.len() * self.players);
    }

    pub(super) fn lineage(&self, tick: Tick) -> u64 {
        self.run_at(tick).map_or(0, |run| self.runs[run].lineage)
    }

    pub fn for_players(&self, players: usize) -> Self {
        let mut resized = Self::new(players);
        for (run, player_inputs) in self.runs() {
            resized.push(player_inputs, run.count());
        }
        resized
    }

    pub fn try_map_controllers(
        &self,
        map: impl Fn(ControllerState) -> Result<ControllerState, Error>,
    ) -> Result<Self, Error> {
        let mut mapped = Self::new(self.players);
        for (run, player_inputs) in self.runs() {
            let player_inputs = player_inputs.iter().map(|player_input| {
                Ok(PlayerInput { controller: map(player_input.controller)?, ..player_input.clone() })
            });
            mapped.push(&player_inputs.collect::<Result<Vec<_>, Error>>()?, run.count());
        }
        Ok(mapped)
    }
}
