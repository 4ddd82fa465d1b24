//! The record of a run: the state's hash on each tick.

use serde::{Deserialize, Serialize};

use crate::base::{Error, Tick};

/// All 64 bits are kept this often; in between, one byte a tick names the first that differs.
const FULL_EVERY_TICKS: usize = 256;

/// The recorded state hashes, from tick 0 without a gap. They may end before the inputs do.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Checksums {
    /// The fingerprint of the state's fields when these were made.
    pub shape: u64,
    #[serde(with = "serde_bytes")]
    bytes: Vec<u8>,
    full: Vec<u64>,
    /// All 64 bits of the last one, where known.
    last: Option<u64>,
}

impl Checksums {
    pub fn new(shape: u64) -> Self {
        Self { shape, ..Self::default() }
    }

    /// The first tick that has none.
    pub fn next_tick(&self) -> Tick {
        Tick(self.bytes.len() as u32)
    }

    #[inline]
    pub fn push(&mut self, hash: u64) {
        if self.bytes.len().is_multiple_of(FULL_EVERY_TICKS) {
            self.full.push(hash);
        }
        self.bytes.push(hash as u8);
        self.last = Some(hash);
    }

    /// Takes those of `hashes`, which begin at `from`, that continue the record.
    #[cfg(feature = "cli")]
    pub fn extend(&mut self, from: Tick, hashes: &[u64]) {
        if from <= self.next_tick() {
            for &hash in hashes.iter().skip(self.next_tick().since(from) as usize) {
                self.push(hash);
            }
        }
    }

    /// `None` if nothing was recorded for the tick.
    #[inline]
    pub fn agrees(&self, tick: Tick, hash: u64) -> Option<bool> {
        let byte = *self.bytes.get(tick.index())?;
        Some(byte == hash as u8 && self.full_at(tick).is_none_or(|full| full == hash))
    }

    #[inline]
    fn full_at(&self, tick: Tick) -> Option<u64> {
        if tick.index().is_multiple_of(FULL_EVERY_TICKS) {
            self.full.get(tick.index() / FULL_EVERY_TICKS).copied()
        } else {
            if tick + 1 == self.next_tick() { self.last } else { None }
        }
    }

    /// The first tick that both have and on which they disagree.
    #[cfg(feature = "cli")]
    pub fn first_difference(&self, other: &Self) -> Option<Tick> {
        (0..self.bytes.len().min(other.bytes.len())).map(|index| Tick(index as u32)).find(|&tick| {
            let fulls = self.full_at(tick).zip(other.full_at(tick));
            self.bytes[tick.index()] != other.bytes[tick.index()] || fulls.is_some_and(|(a, b)| a != b)
        })
    }

    /// Zeroes the short ones before about `tick`, so that they pack to nothing. Returns the first that is left.
    #[cfg(feature = "cli")]
    pub fn thin_before(&mut self, tick: Tick) -> Tick {
        let end = tick.min(self.next_tick()).index() / FULL_EVERY_TICKS * FULL_EVERY_TICKS;
        self.bytes[..end].fill(0);
        Tick(end as u32)
    }

    /// Undoes [`Self::thin_before`] from a replay. Returns the ticks among which that first differs, if it does there.
    #[cfg(feature = "window")]
    pub fn fill_before(&mut self, end: Tick, replayed: &Self) -> Option<crate::base::TickRange> {
        let end = end.min(self.next_tick());
        for (byte, found) in self.bytes[..end.index()].iter_mut().zip(&replayed.bytes) {
            *byte = *found;
        }
        for (byte, full) in self.bytes.iter_mut().step_by(FULL_EVERY_TICKS).zip(&self.full) {
            *byte = *full as u8;
        }
        let last = self.first_difference(replayed).filter(|tick| *tick > Tick::ZERO && *tick <= end)?;
        Some(crate::base::TickRange::new(last - (FULL_EVERY_TICKS as u32 - 1), last))
    }

    /// Drops those from `tick` on.
    pub fn cut_at(&mut self, tick: Tick) {
        if tick < self.next_tick() {
            self.bytes.truncate(tick.index());
            self.full.truncate(tick.index().div_ceil(FULL_EVERY_TICKS));
            self.last = None;
        }
    }

    /// Those from `from` up to but not including `until`, for [`Self::append`].
    pub fn part(&self, from: Tick, until: Tick) -> Self {
        let until = until.min(self.next_tick());
        let full_before = |tick: Tick| tick.index().div_ceil(FULL_EVERY_TICKS);
        let from = from.min(until);
        Self {
            shape: self.shape,
            bytes: self.bytes[from.index()..until.index()].to_vec(),
            full: self.full[full_before(from)..full_before(until)].to_vec(),
            last: if until == self.next_tick() { self.last } else { None },
        }
    }

    pub fn append(&mut self, part: &Self) -> Result<(), Error> {
        if self.full.len() + part.full.len() != (self.bytes.len() + part.bytes.len()).div_ceil(FULL_EVERY_TICKS) {
            return Err(Error::new("the short and the full checksums differ in number"));
        }
        self.bytes.extend(&part.bytes);
        self.full.extend(&part.full);
        self.shape = part.shape;
        self.last = part.last;
        Ok(())
    }
}
