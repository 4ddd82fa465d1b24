//! Where the line of each tick is. Lines that follow each other at an even step of ticks share one entry.

use std::collections::BTreeMap;

use super::text::BUFFER_BYTES;
use crate::base::{Tick, TickRange};

#[derive(Clone, Copy, Debug)]
pub struct Stretch {
    pub first: Tick,
    step: u32,
    count: u32,
    pub offset: u64,
    /// The lines at `offset` that a rollback has replaced.
    pub skip: u32,
    pub has_prefix: bool,
}

impl Stretch {
    fn last(self) -> Tick {
        self.first + self.step * (self.count - 1)
    }

    /// How many of its states are at or before `tick`.
    pub fn count_until(self, tick: Tick) -> u32 {
        if tick < self.first { 0 } else { (tick.since(self.first) / self.step + 1).min(self.count) }
    }

    pub fn tick_at(self, position: u32) -> Option<Tick> {
        (position < self.count).then(|| self.first + self.step * position)
    }
}

/// One run, by the first tick of each stretch. It is never empty.
#[derive(Clone, Default)]
pub struct Index {
    stretches: BTreeMap<Tick, Stretch>,
    pub state_count: u32,
    /// The lines that have replaced an earlier one, or came out of order.
    pub repeats: u32,
}

impl Index {
    /// `follows` says that the line before was the state that was added last.
    pub fn add(&mut self, tick: Tick, offset: u64, has_prefix: bool, follows: bool) {
        self.state_count += 1;
        match self.stretches.values_mut().next_back() {
            Some(last) if tick <= last.last() => {
                self.repeats += 1;
                self.remove(tick);
            }
            Some(last) => {
                let step = tick.since(last.last());
                let is_near = offset - last.offset < BUFFER_BYTES as u64;
                if follows && is_near && last.has_prefix == has_prefix && (last.count == 1 || last.step == step) {
                    (last.step, last.count) = (step, last.count + 1);
                    return;
                }
            }
            None => {}
        }
        self.stretches.insert(tick, Stretch { first: tick, step: 1, count: 1, offset, skip: 0, has_prefix });
    }

    /// Splits the stretch that spans `tick`, and leaves out that tick's state.
    fn remove(&mut self, tick: Tick) {
        let Some(old) = self.stretches.range(..=tick).next_back().map(|(_, old)| *old) else { return };
        let until = old.count_until(tick);
        let before = until - u32::from(old.tick_at(until - 1) == Some(tick));
        self.state_count -= until - before;
        self.stretches.remove(&old.first);
        self.stretches.extend((before > 0).then_some((old.first, Stretch { count: before, ..old })));
        if let Some(first) = old.tick_at(until) {
            self.stretches.insert(first, Stretch { first, count: old.count - until, skip: old.skip + until, ..old });
        }
    }

    pub fn span(&self) -> TickRange {
        let mut stretches = self.stretches.values();
        let first = stretches.clone().next().map(|first| first.first);
        TickRange::new(first.unwrap_or_default(), stretches.next_back().map(|last| last.last()).unwrap_or_default())
    }

    /// The one that has the last state at or before `tick`, or else the first.
    pub fn stretch_at(&self, tick: Tick) -> Option<Stretch> {
        self.stretches.range(..=tick).next_back().or(self.stretches.first_key_value()).map(|(_, found)| *found)
    }

    pub fn stretch_after(&self, tick: Tick) -> Option<Stretch> {
        self.stretches.range(tick + 1..).next().map(|(_, found)| *found)
    }

    /// The tick of the state that is `states` before the one shown at `tick`, or of the first.
    pub fn earlier(&self, tick: Tick, mut states: u32) -> Tick {
        for (_, stretch) in self.stretches.range(..=tick).rev() {
            let count = stretch.count_until(tick);
            if let Some(position) = (count - 1).checked_sub(states) {
                return stretch.first + stretch.step * position;
            }
            states -= count;
        }
        self.span().from
    }

    /// Those that have a state.
    pub fn ticks(&self, range: TickRange) -> impl Iterator<Item = Tick> {
        let first = self.stretch_at(range.from).map_or(range.from, |stretch| stretch.first);
        let of_stretch = |(_, own): (_, &Stretch)| (own.first.0..=own.last().0).step_by(own.step as usize).map(Tick);
        let all = self.stretches.range(first..).flat_map(of_stretch);
        all.skip_while(move |tick| *tick < range.from).take_while(move |tick| *tick <= range.to)
    }

    /// The first tick whose line begins a stretch at or after `offset`.
    pub fn first_written_since(&self, offset: u64) -> Option<Tick> {
        self.stretches.values().find(|stretch| stretch.offset >= offset).map(|stretch| stretch.first)
    }
}
