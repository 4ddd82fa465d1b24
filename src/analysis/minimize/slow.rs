//! Minimizing a game whose ticks are dear.
//!
//! A trial replays all that follows the change, so these passes work back from the end, where that is short and has
//! been shortened already. Each is bounded in ticks played, from what a tick was measured to cost.

use std::ops::Range;
use std::time::Duration;

use super::trial::{TickInput, Trials};
use super::{Acceptance, Minimizer};

/// A stage ends when it has gained nothing for this long,
const PATIENCE: Duration = Duration::from_secs(5);
/// or, if that is longer, for this many replays of the best run.
const PATIENCE_IN_REPLAYS: u64 = 16;
/// The first pass plays at most this many ticks for each that a trial could remove; later ones, this many times more.
const PRICE_STEP: usize = 4;

/// When the search last gained, in ticks played.
pub struct Patience {
    least_ticks: u64,
    last_gain: u64,
}

impl Patience {
    pub fn new(tick_cost: Duration) -> Self {
        Self { least_ticks: PATIENCE.div_duration_f64(tick_cost) as u64, last_gain: 0 }
    }

    pub fn renew(&mut self, trials: &Trials<'_>) {
        self.last_gain = trials.effort();
    }

    pub fn share_spent(&self, trials: &Trials<'_>) -> f64 {
        let ticks = self.least_ticks.max(PATIENCE_IN_REPLAYS * trials.len() as u64);
        (trials.effort() - self.last_gain) as f64 / ticks.max(1) as f64
    }
}

impl Minimizer<'_> {
    pub(super) fn shrink_slow_game(&mut self) {
        self.stage(|search| search.until_stable(Self::backward_passes));
        let before = self.trials.cost();
        self.stage(|search| search.until_stable(Self::delete_windows));
        self.stage(Self::wander);
        if self.trials.cost() != before {
            self.stage(|search| search.until_stable(Self::backward_passes));
        }
    }

    fn stage(&mut self, pass: impl FnOnce(&mut Self)) {
        if let Some(patience) = &mut self.patience {
            patience.renew(&self.trials);
        }
        pass(self);
    }

    fn backward_passes(&mut self) {
        let mut price = 1;
        while price <= self.trials.len() && !self.is_over() {
            price *= PRICE_STEP;
            self.sweep_backwards(1, price, |_, _| Vec::new());
        }
        self.stage(|search| {
            for simplification in search.trials.simplifications() {
                search.sweep_backwards(usize::MAX, price, |trials, span| {
                    span.map(|index| trials.simplified(index, simplification)).collect()
                });
            }
            search.sweep_backwards(1, price, Self::held_from_after);
            search.sweep_backwards(1, price, Self::held_from_before);
        });
    }

    /// Tries `replacement` on the span before a place that moves from the end to the start. The span doubles while
    /// that works and halves when it does not, but is never so short that a tick of it costs more than `price` ticks.
    fn sweep_backwards(
        &mut self,
        mut size: usize,
        price: usize,
        replacement: impl Fn(&mut Trials<'_>, Range<usize>) -> Vec<TickInput>,
    ) {
        let length = self.trials.len();
        let mut end = length;
        let mut is_growing = true;
        while end > 0 && !self.is_over() {
            let trial_ticks = self.trials.len() - end + self.trials.checkpoint_spacing(self.trials.len());
            // A power of two, so that players who take turns keep them.
            let shortest = (trial_ticks / price).next_power_of_two();
            size = size.max(shortest).min(end);
            let span = end - size..end;
            let tick_inputs = replacement(&mut self.trials, span.clone());
            let is_done = self.trials.has(span.clone(), &tick_inputs)
                || self.trials.attempt(span, &tick_inputs, Acceptance::Better);
            if is_done || size <= shortest {
                end -= size;
                is_growing |= size <= shortest;
            } else {
                is_growing = false;
            }
            size = if is_done && is_growing { size * 2 } else { size / 2 };
            self.after_attempt();
            end = end.min(self.trials.len());
            self.job.set_fraction(1.0 - end as f64 / length as f64);
        }
    }
}
