//! One line of play: all that decides its states, and what was recorded of them.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Checksums, Inputs, Samples};
use crate::base::{Error, Tick, TickRange};
use crate::game::{LevelReport, Spec};
use crate::inspect::{CborValue, HashVersion};
use crate::sim::{Backend, Change, Content, Crash, Edit, Overrides, SavedState, Start, Step};

#[derive(Clone, Debug, PartialEq)]
pub struct History {
    pub start: Start,
    pub inputs: Inputs,
    /// In the order in which they apply.
    pub(super) edits: Vec<Edit>,
    pub checksums: Checksums,
    /// The hash that the checksums use, including any that are added later.
    pub hash: HashVersion,
    pub samples: Samples,
    /// In order of tick.
    pub keyframes: Vec<Keyframe>,
    pub crash: Option<Crash>,
}

/// A state as it was recorded: evidence of what happened, whatever a later build replays.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Keyframe {
    pub tick: Tick,
    pub saved: SavedState,
}

impl Keyframe {
    const MOST: u32 = 8;
    const CLOSEST_TICKS: u32 = 64;

    /// A power of two, so that runs of any two lengths have keyframes on the same ticks.
    #[inline]
    pub fn spacing(last_tick: Tick) -> u32 {
        last_tick.0.div_ceil(Self::MOST).next_power_of_two().max(Self::CLOSEST_TICKS)
    }

    /// For a run that is still growing. The first test spares most ticks a division.
    #[inline]
    pub fn is_due_at(tick: Tick) -> bool {
        tick.0.is_multiple_of(Self::CLOSEST_TICKS) && tick.0.is_multiple_of(Self::spacing(tick))
    }
}

/// A hash of everything that leads to a tick. Histories that agree on it have the same state there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Lineage(u64);

impl History {
    pub fn new(start: Start, shape: u64) -> Self {
        let inputs = Inputs::new(start.players);
        Self {
            start,
            inputs,
            edits: Vec::new(),
            checksums: Checksums::new(shape),
            hash: HashVersion::NEWEST,
            samples: Samples::default(),
            keyframes: Vec::new(),
            crash: None,
        }
    }

    /// As [`Self::new`], for a start that comes from a file.
    pub fn checked(start: Start) -> Result<Self, Error> {
        let most = Spec::<()>::MAX_PLAYERS;
        if !(1..=most).contains(&start.players) {
            return Err(Error::new(format!("a run has 1 to {most} players, not {}", start.players)));
        }
        Ok(Self::new(start, 0))
    }

    pub fn last_tick(&self) -> Tick {
        self.inputs.last_tick()
    }

    /// The last tick that had a state when it was recorded.
    #[cfg(feature = "cli")]
    pub fn last_good_tick(&self) -> Tick {
        self.crash.as_ref().map_or(self.last_tick(), |crash| crash.tick - 1)
    }

    /// The tick after the last that has a checksum or a sample.
    pub fn end_of_record(&self) -> Tick {
        self.checksums.next_tick().max(self.samples.next_tick())
    }

    pub fn has_record_of(&self, tick: Tick) -> bool {
        tick < self.checksums.next_tick() || self.samples.at(tick).is_some()
    }

    /// Whether the record has another state at this tick.
    #[inline]
    pub fn contradicts(&self, tick: Tick, checksum: u64) -> bool {
        self.checksums.agrees(tick, checksum) == Some(false)
            || self.samples.at(tick).is_some_and(|sample| sample.checksum != checksum)
    }

    /// The last tick before this one that the record can vouch for.
    pub fn last_recorded_before(&self, tick: Tick) -> Option<Tick> {
        if self.samples.played_until >= Some(tick) {
            return self.samples.before(tick).last().map(|sample| sample.tick);
        }
        tick.0.checked_sub(1).map(Tick)
    }

    /// What was shown at the keyframes and the samples.
    pub fn recorded_views(&self) -> BTreeMap<Tick, &CborValue> {
        let of_keyframes = self.keyframes.iter().map(|keyframe| (keyframe.tick, keyframe.saved.shown()));
        of_keyframes.chain(self.samples.views.iter().map(|sample| (sample.tick, &sample.view))).collect()
    }

    pub fn edits(&self) -> &[Edit] {
        &self.edits
    }

    /// The edits that have applied by the time the state at `tick` exists.
    pub fn edits_before(&self, tick: Tick) -> &[Edit] {
        &self.edits[..self.edits.partition_point(|edit| edit.tick < tick)]
    }

    /// The edits between the state at `tick` and the next input.
    pub fn edits_at(&self, tick: Tick) -> &[Edit] {
        &self.edits_before(tick + 1)[self.edits_before(tick).len()..]
    }

    /// What takes a game from `from` to `to`.
    #[inline]
    pub fn steps(&self, from: Tick, to: Tick) -> impl Iterator<Item = Step<'_>> + Clone {
        let mut input_run = 0;
        (from.0..to.0).map(Tick).map(move |tick| Step {
            edits: if self.edits.is_empty() { &[] } else { self.edits_at(tick) },
            player_inputs: self.inputs.at_near(tick + 1, &mut input_run),
        })
    }

    /// A sentence for each tuning value that is ever NaN, which no comparison in a game is ready for.
    pub fn nan_warnings(&self) -> Vec<String> {
        let edited = self.edits.iter().filter_map(|edit| match &edit.change {
            Change::Tuning(tuning) => Some(tuning),
            _ => None,
        });
        let warnings: BTreeSet<_> = edited.chain([&self.start.tuning]).flat_map(Content::nan_warnings).collect();
        warnings.into_iter().collect()
    }

    /// The set-up with which the state at `tick` was reached.
    pub fn setup_at(&self, tick: Tick) -> Start {
        let mut start = self.start.clone();
        for edit in self.edits_before(tick) {
            start.absorb(&edit.change);
        }
        start
    }

    /// What was recorded after the edit no longer holds, and goes in the same step.
    pub fn add_edit(&mut self, edit: Edit) {
        self.forget_from(edit.tick + 1);
        self.restore_edit(edit);
    }

    /// Adds an edit that the record already reflects.
    pub(super) fn restore_edit(&mut self, edit: Edit) {
        self.edits.insert(self.edits_before(edit.tick + 1).len(), edit);
    }

    /// For a change that leaves every state as it is.
    #[cfg(feature = "cli")]
    pub fn levels_mut(&mut self) -> impl Iterator<Item = &mut Content> {
        let edited = self.edits.iter_mut().filter_map(|edit| match &mut edit.change {
            Change::Level(level) => Some(level),
            _ => None,
        });
        edited.chain([&mut self.start.level])
    }

    /// Replaces the inputs, keeping the record as far as they are the same.
    #[cfg(feature = "window")]
    pub fn replace_inputs(&mut self, inputs: Inputs) {
        let before = self.clone();
        self.inputs = inputs;
        self.forget_from(self.shared_until(&before).map_or(Tick::ZERO, |tick| tick + 1));
        self.truncate(self.last_tick());
    }

    /// Drops what was recorded of the states from `tick` on, so that a replay records them anew.
    pub fn forget_from(&mut self, tick: Tick) {
        self.checksums.cut_at(tick);
        self.samples.cut_at(tick);
        self.keyframes.retain(|keyframe| keyframe.tick < tick);
        self.crash.take_if(|crash| crash.tick >= tick);
    }

    pub fn truncate(&mut self, last_tick: Tick) {
        self.inputs.truncate(last_tick);
        self.edits.retain(|edit| edit.tick <= last_tick);
        self.forget_from(last_tick + 1);
    }

    pub fn until(&self, last_tick: Tick) -> Self {
        let mut cut = self.clone();
        cut.truncate(last_tick);
        cut
    }

    /// Exactly what leads to the state at `tick`: without the edits that follow it.
    pub fn leading_to(&self, tick: Tick) -> Self {
        let mut cut = self.until(tick);
        cut.keep_first_edits(self.edits_before(tick).len());
        cut
    }

    /// The ticks of `range` as a run of their own, from `saved`, the state at its start. Its record is empty.
    pub fn excerpt(&self, range: TickRange, saved: SavedState) -> Self {
        let mut part = Self::new(Start { snapshot: Some(saved), ..self.setup_at(range.from) }, self.checksums.shape);
        part.inputs.append(&self.inputs, TickRange::new(range.from + 1, range.to));
        let edits = self.edits.iter().filter(|edit| range.contains(edit.tick));
        part.edits = edits.map(|edit| Edit { tick: edit.tick - range.from.0, change: edit.change.clone() }).collect();
        part
    }

    pub(super) fn keep_first_edits(&mut self, count: usize) {
        self.edits.truncate(count);
    }

    pub fn add_keyframe(&mut self, keyframe: Keyframe) {
        if let Err(position) = self.keyframes.binary_search_by_key(&keyframe.tick, |own| own.tick) {
            self.keyframes.insert(position, keyframe);
        }
    }

    /// Keeps the regular keyframes, the last, and those at `marked` ticks.
    pub fn thin_keyframes(&mut self, marked: &[Tick]) {
        let spacing = Keyframe::spacing(self.last_tick());
        let last = self.keyframes.last().map(|keyframe| keyframe.tick);
        self.keyframes.retain(|Keyframe { tick, .. }| {
            tick.0.is_multiple_of(spacing) || Some(*tick) == last || marked.contains(tick)
        });
    }

    pub fn lineage(&self, tick: Tick) -> Lineage {
        let mix = |hash: u64, word: u64| xxh3_64_with_seed(&word.to_le_bytes(), hash);
        let Start { seed, players, level, tuning, snapshot } = &self.start;
        let snapshot = snapshot.as_ref().map_or(0, |saved| saved.state.fingerprint());
        let start = [*seed, *players as u64, level.cbor.fingerprint(), tuning.cbor.fingerprint(), snapshot];
        let edits = self.edits_before(tick).iter().flat_map(|edit| match &edit.change {
            Change::Level(level) => [edit.tick.0.into(), 0, level.cbor.fingerprint()],
            Change::Tuning(tuning) => [edit.tick.0.into(), 1, tuning.cbor.fingerprint()],
            Change::State { path, value, keeps_markers } => {
                let what = xxh3_64_with_seed(path.to_string().as_bytes(), (*keeps_markers).into());
                [edit.tick.0.into(), what, value.fingerprint()]
            }
        });
        let started = xxh3_64_with_seed(start.map(u64::to_le_bytes).as_flattened(), self.inputs.lineage(tick));
        Lineage(edits.fold(started, mix))
    }

    /// The last tick up to which both have the same states; `None` if they start differently.
    pub fn shared_until(&self, other: &Self) -> Option<Tick> {
        last_agreeing(self.last_tick().min(other.last_tick()), |tick| self.lineage(tick) == other.lineage(tick))
    }

    /// The same inputs under another set-up, which also overrides recorded edits of the same thing.
    /// The record is kept, to compare against. Returns the level loader's report too.
    pub fn overridden(&self, backend: &dyn Backend, overrides: &Overrides) -> Result<(Self, LevelReport), Error> {
        let (start, report) = overrides.apply(backend, self.start.clone())?;
        let mut edits = Vec::new();
        for Edit { tick, change } in self.edits.iter().cloned() {
            match change {
                Change::Level(_) if overrides.level.is_some() => {}
                Change::Tuning(_) if overrides.replaces_tuning() => {}
                Change::Tuning(tuning) => {
                    edits.push(Edit { tick, change: Change::Tuning(tuning.with_values(&overrides.values, backend)?) })
                }
                change => edits.push(Edit { tick, change }),
            }
        }
        Ok((Self { inputs: self.inputs.for_players(start.players), start, edits, ..self.clone() }, report))
    }
}

impl Lineage {
    pub const LEAST: Self = Self(0);
}

/// The last tick up to `ceiling` on which two runs agree, given that they never do again once they have parted.
pub(super) fn last_agreeing(mut ceiling: Tick, agree: impl Fn(Tick) -> bool) -> Option<Tick> {
    let mut agreed = Some(Tick::ZERO).filter(|&tick| agree(tick))?;
    while agreed < ceiling {
        let middle = agreed + ceiling.since(agreed).div_ceil(2);
        if agree(middle) { agreed = middle } else { ceiling = middle - 1 }
    }
    Some(agreed)
}
