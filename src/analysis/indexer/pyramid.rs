//! Summaries of ever larger blocks of a list, as a texture has mipmaps, so that any range is summarised in a few
//! steps.

use std::ops::Range;

use crate::base::{Tick, TickRange};

const FAN_OUT: usize = 8;

pub trait Summary: Copy {
    const NOTHING: Self;

    fn merge(self, other: Self) -> Self;
}

/// Summaries of ever larger blocks of a growing list, so that any range is summarised in a few steps.
/// The items themselves stay with the caller.
#[derive(Clone, Debug)]
pub struct Pyramid<S> {
    /// Level *n* holds one summary for each whole block of `FAN_OUT`^(*n* + 1) items.
    levels: Vec<Vec<S>>,
}

impl<S> Default for Pyramid<S> {
    fn default() -> Self {
        Self { levels: Vec::new() }
    }
}

impl<S: Summary> Pyramid<S> {
    /// Called after each push, with the new number of items.
    pub fn grow(&mut self, mut length: usize, item: impl Fn(usize) -> S) {
        let mut level = 0;
        while length.is_multiple_of(FAN_OUT) {
            let summary = self.merge_at(level, length - FAN_OUT..length, &item);
            if level == self.levels.len() {
                self.levels.push(Vec::new());
            }
            self.levels[level].push(summary);
            length /= FAN_OUT;
            level += 1;
        }
    }

    pub fn truncate(&mut self, mut length: usize) {
        for level in &mut self.levels {
            length /= FAN_OUT;
            level.truncate(length);
        }
    }

    pub fn summarise(&self, mut range: Range<usize>, item: impl Fn(usize) -> S) -> S {
        let mut summary = S::NOTHING;
        let mut level = 0;
        loop {
            let blocks = range.start.div_ceil(FAN_OUT)..range.end / FAN_OUT;
            if blocks.is_empty() {
                return summary.merge(self.merge_at(level, range, &item));
            }
            summary = summary.merge(self.merge_at(level, range.start..blocks.start * FAN_OUT, &item));
            summary = summary.merge(self.merge_at(level, blocks.end * FAN_OUT..range.end, &item));
            range = blocks;
            level += 1;
        }
    }

    fn merge_at(&self, level: usize, range: Range<usize>, item: &impl Fn(usize) -> S) -> S {
        match level.checked_sub(1) {
            None => range.map(item).fold(S::NOTHING, S::merge),
            Some(below) => self.levels[below][range].iter().copied().fold(S::NOTHING, S::merge),
        }
    }
}

/// The entries in force during `range`, in a list of the ticks at which entries begin.
pub fn in_force(starts: &[Tick], range: TickRange) -> Range<usize> {
    let begun_by = |tick| starts.partition_point(|start| *start <= tick);
    begun_by(range.from).saturating_sub(1)..begun_by(range.to)
}
