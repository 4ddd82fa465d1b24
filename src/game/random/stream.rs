//! The named streams that a game draws from. Each has its own generator, so that a new draw in one leaves the
//! others as they were.

use std::convert::Infallible;
use std::ops::{Bound, Range, RangeBounds};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::ParkMiller;
use crate::base::Tick;
use crate::game::controls::is_default;
use crate::game::{CallSite, Distribution, Draw, StepContext};
use crate::inspect::Name;

/// The generators of the streams used so far, and the tick that the game has reached. Every snapshot includes them.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Streams {
    seed: u64,
    generators: Vec<(Name, ParkMiller)>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tick: Tick,
}

impl Streams {
    pub fn new(seed: u64) -> Self {
        Self { seed, generators: Vec::new(), tick: Tick::ZERO }
    }

    #[cfg(feature = "serve")]
    pub fn resumed(seed: u64, generators: Vec<(Name, ParkMiller)>, tick: Tick) -> Self {
        Self { seed, generators, tick }
    }

    #[cfg(feature = "serve")]
    pub fn generators(&self) -> &[(Name, ParkMiller)] {
        &self.generators
    }

    #[inline]
    pub fn advance_tick(&mut self) {
        self.tick = self.tick + 1;
    }

    pub fn sort(&mut self) {
        self.generators.sort_by(|(a, _), (b, _)| a.cmp(b));
    }

    #[inline]
    fn generator(&mut self, name: &'static str) -> &mut ParkMiller {
        let position = self.generators.iter().position(|(own, _)| own == name).unwrap_or_else(|| {
            // Hashed, because the sequences from seeds 1 and 2 are multiples of each other.
            let generator = ParkMiller::new(xxh3_64_with_seed(name.as_bytes(), self.seed));
            self.generators.push((Name::Borrowed(name), generator));
            self.generators.len() - 1
        });
        &mut self.generators[position].1
    }
}

/// The random stream of this name. Drawing from one stream never changes another.
///
/// ```no_run
/// let damage = tickscope::rng("combat").int(1..=6);
/// let critical = tickscope::rng("combat").chance(0.1);
/// ```
#[track_caller]
pub fn rng(name: &'static str) -> Stream {
    Stream { name, opened_at: CallSite::of_caller() }
}

/// A named random stream, from [`rng`]. It is also a `rand` 0.10 generator.
///
/// # Panics
///
/// Drawing panics outside the game's `new`, `step` and change hooks, where it could not be replayed.
#[derive(Clone, Copy, Debug)]
pub struct Stream {
    name: &'static str,
    /// Stands for the call site of draws made through `rand`, whose own lines would say nothing.
    opened_at: CallSite,
}

impl Stream {
    /// A number from 0 up to but not including 1.
    #[track_caller]
    pub fn float(self) -> f64 {
        self.between(0.0..1.0)
    }

    /// A number from the start of `range` up to its end.
    #[track_caller]
    pub fn between(self, range: Range<f64>) -> f64 {
        let low = range.start;
        let high = range.end;
        let roll = |generator: &mut ParkMiller| low + (high - low) * generator.next_float();
        self.draw(CallSite::of_caller(), roll, |result| (result, Distribution::Uniform { low, high }))
    }

    /// An integer in `range`, each equally likely. Panics if the range is empty.
    #[track_caller]
    pub fn int(self, range: impl RangeBounds<i64>) -> i64 {
        let limit = |bound: Bound<&i64>, inwards: i64, open: i64| match bound {
            Bound::Included(&value) => Some(value),
            Bound::Excluded(&value) => value.checked_add(inwards),
            Bound::Unbounded => Some(open),
        };
        let limits = limit(range.start_bound(), 1, i64::MIN).zip(limit(range.end_bound(), -1, i64::MAX));
        match limits {
            Some((low, high)) if low <= high => self.int_at(CallSite::of_caller(), low, high),
            _ => panic!("a random integer was asked for in an empty range"),
        }
    }

    /// True with this probability.
    #[track_caller]
    pub fn chance(self, probability: f64) -> bool {
        let roll = |generator: &mut ParkMiller| generator.next_float() < probability;
        self.draw(CallSite::of_caller(), roll, |result| (u8::from(result).into(), Distribution::Chance(probability)))
    }

    /// An index into `weights`, in proportion to its weight. Panics if no weight is positive.
    #[track_caller]
    pub fn weighted(self, weights: &[f64]) -> usize {
        let Some(last) = weights.iter().rposition(|&weight| weight > 0.0) else {
            panic!("a weighted draw needs a positive weight, but was given {weights:?}");
        };
        let roll = |generator: &mut ParkMiller| {
            let mut left = generator.next_float() * weights.iter().map(|weight| weight.max(0.0)).sum::<f64>();
            let reaches = |weight: &f64| {
                left -= weight.max(0.0);
                left < 0.0
            };
            weights.iter().position(reaches).unwrap_or(last)
        };
        self.draw(CallSite::of_caller(), roll, |index| (index as f64, Distribution::Weighted(weights.into())))
    }

    #[track_caller]
    fn int_at(self, site: CallSite, low: i64, high: i64) -> i64 {
        let roll = |generator: &mut ParkMiller| low.wrapping_add_unsigned(generator.next_up_to(high.abs_diff(low)));
        self.draw(site, roll, |result| (result as f64, Distribution::Integer { low, high }))
    }

    #[inline]
    #[track_caller]
    fn draw<T: Copy>(
        self,
        site: CallSite,
        roll: impl FnOnce(&mut ParkMiller) -> T,
        describe: impl FnOnce(T) -> (f64, Distribution),
    ) -> T {
        let drawn = StepContext::with(|context| {
            let generator = context.streams.generator(self.name);
            let value = roll(generator);
            let raw = Some(generator.last_raw());
            if let Some(log) = context.observed_log() {
                let (result, asked) = describe(value);
                log.draws.push(Draw { stream: self.name, site, raw, result, asked });
            }
            value
        });
        drawn.expect("random streams can only be drawn from in `new`, `step` and the change hooks")
    }
}

impl rand_core::TryRng for Stream {
    type Error = Infallible;

    fn try_next_u32(&mut self) -> Result<u32, Infallible> {
        Ok(self.int_at(self.opened_at, 0, u32::MAX.into()) as u32)
    }

    fn try_next_u64(&mut self) -> Result<u64, Infallible> {
        Ok(self.int_at(self.opened_at, i64::MIN, i64::MAX).cast_unsigned())
    }

    fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), Infallible> {
        rand_core::utils::fill_bytes_via_next_word(bytes, || self.try_next_u32())
    }
}

#[cfg(test)]
mod tests {
    use rand_core::Rng;

    use super::*;
    use crate::game::Observation;

    fn playing<R>(seed: u64, work: impl FnOnce() -> R) -> (R, Vec<Draw>) {
        let mut context = StepContext::new(Streams::new(seed));
        context.observe(Observation::On, &std::sync::Arc::new(crate::inspect::HashRules::new(&[], &[])));
        let mut home = Some(context);
        (StepContext::lend(&mut home, work), home.unwrap().log.draws)
    }

    fn floats(seed: u64, name: &'static str) -> Vec<f64> {
        playing(seed, || (0..10_000).map(|_| rng(name).float() - 0.5).collect()).0
    }

    #[test]
    fn neighbouring_names_and_seeds_do_not_correlate() {
        let base = floats(1, "a");
        for other in [floats(1, "b"), floats(2, "a"), floats(0, "a")] {
            // A uniform value has variance 1/12; four standard errors of 10,000 pairs are 0.04.
            let correlation = base.iter().zip(&other).map(|(a, b)| a * b).sum::<f64>() * 12.0 / 10_000.0;
            assert!(correlation.abs() < 0.04, "{correlation}");
        }
    }

    #[test]
    fn a_stream_is_untouched_by_draws_from_another() {
        let alone = playing(5, || rng("loot").int(0..1000)).0;
        assert_eq!(playing(5, || (rng("sparks").float(), rng("loot").int(0..1000))).0.1, alone);
    }

    #[test]
    fn a_draw_is_traced_to_the_games_line_also_through_rand() {
        let (line, draws) = playing(1, || (line!(), rng("a").int(1..7), rng("a").float(), rng("a").next_u32()).0);
        assert_eq!(draws[0].asked, Distribution::Integer { low: 1, high: 6 });
        let sites: Vec<_> = draws.iter().map(|draw| draw.site.to_string()).collect();
        assert_eq!(sites, vec![format!("src/game/random/stream.rs:{line}"); 3]);
    }

    #[test]
    fn weights_are_followed_and_zero_is_never_drawn() {
        let (picks, _) = playing(3, || (0..4000).map(|_| rng("w").weighted(&[3.0, 0.0, 1.0])).collect::<Vec<_>>());
        let count = |index| picks.iter().filter(|&&pick| pick == index).count();
        assert_eq!(count(1), 0);
        assert!((2900..3100).contains(&count(0)), "{}", count(0));
    }
}
