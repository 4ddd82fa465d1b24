//! A number over time, for a plot. Its least and greatest value in any range are found without visiting each tick.

use super::pyramid::{Pyramid, Summary, in_force};
use crate::base::{Tick, TickRange};

/// A number over time, kept as the ticks at which it changes. NaN stands for no finite value.
#[derive(Clone, Debug, Default)]
pub struct Curve {
    starts: Vec<Tick>,
    values: Vec<f64>,
    extents: Pyramid<Extent>,
}

#[derive(Clone, Copy, Debug)]
struct Extent(f64, f64);

impl Summary for Extent {
    const NOTHING: Self = Self(f64::NAN, f64::NAN);

    fn merge(self, other: Self) -> Self {
        Self(self.0.min(other.0), self.1.max(other.1))
    }
}

impl Curve {
    pub(super) fn push(&mut self, tick: Tick, value: f64) {
        let value = if value.is_finite() { value } else { f64::NAN };
        if self.values.last().is_none_or(|last| last.to_bits() != value.to_bits()) {
            self.starts.push(tick);
            self.values.push(value);
            self.extents.grow(self.values.len(), |index| Extent(self.values[index], self.values[index]));
        }
    }

    pub(super) fn truncate(&mut self, last_tick: Tick) {
        let length = self.starts.partition_point(|start| *start <= last_tick);
        self.starts.truncate(length);
        self.values.truncate(length);
        self.extents.truncate(length);
    }

    pub fn at(&self, tick: Tick) -> Option<f64> {
        self.values[in_force(&self.starts, TickRange::new(tick, tick))].first().copied().filter(|value| !value.is_nan())
    }

    /// The least and greatest value in the range, so that no spike is lost when zoomed out.
    pub fn extent(&self, range: TickRange) -> Option<[f64; 2]> {
        let Extent(least, greatest) = self
            .extents
            .summarise(in_force(&self.starts, range), |index| Extent(self.values[index], self.values[index]));
        (!least.is_nan()).then_some([least, greatest])
    }

    pub(super) fn size_bytes(&self) -> usize {
        self.values.len() * (size_of::<Tick>() + size_of::<f64>() + size_of::<Extent>() / 4)
    }
}
