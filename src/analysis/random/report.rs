//! A set of draws as a histogram, a lattice and three tests.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::statistics::{self, Fairness, TestResult};
use super::{DrawFilter, DrawLog, DrawSource, LoggedDraw};
use crate::base::Tick;
use crate::game::random::ParkMiller;
use crate::game::{CallSite, Distribution, Draw};
use crate::inspect::Number;

const EVEN_BARS: usize = 20;
/// Nineteen fair bars in twenty lie within this many standard deviations.
const BAND_DEVIATIONS: f64 = 1.96;

#[derive(Clone, Debug)]
pub struct FairnessReport {
    pub draws: Vec<LoggedDraw>,
    /// Where each draw fell in its own distribution, from 0 to 1, so that unlike draws can be pooled.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub fractions: Vec<f64>,
    /// For each draw, an index into `bars`.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    pub bar_of: Vec<u8>,
    pub bars: Vec<Bar>,
    /// The distribution, if all the draws asked for the same.
    pub asked: Option<Distribution>,
    pub tests: [TestResult; 3],
}

#[derive(Clone, Debug, serde::Serialize)]
pub struct Bar {
    pub label: String,
    pub count: usize,
    pub expected: f64,
    /// Where a fair count lies 95 times in 100.
    pub band: [f64; 2],
}

impl FairnessReport {
    /// Up to this many outcomes each get a bar of their own.
    pub const MAX_OUTCOMES: usize = 64;

    pub fn new(log: &DrawLog, draws: Vec<LoggedDraw>) -> Self {
        let asked = draws
            .first()
            .map(|first| log.asked(first))
            .filter(|first| draws.iter().all(|drawn| log.asked(drawn) == *first));
        let salt = draws.iter().fold(0, |hash, drawn| xxh3_64_with_seed(&drawn.result.to_le_bytes(), hash));
        let noise = (0_u64..).map(|index| xxh3_64_with_seed(&index.to_le_bytes(), salt));
        let fractions: Vec<_> =
            draws.iter().zip(noise).map(|(drawn, noise)| fraction(log.asked(drawn), drawn.result, noise)).collect();
        let (mut shares, mut bar_of): (Vec<_>, Vec<_>) = match asked.and_then(outcomes) {
            Some((first, shares)) => {
                let named = shares.into_iter().zip(first..).map(|(share, outcome)| (outcome.to_string(), share));
                (named.collect(), draws.iter().map(|drawn| (drawn.result - first as f64) as u8).collect())
            }
            None => (
                even_bars(asked),
                fractions
                    .iter()
                    .map(|fraction| ((fraction * EVEN_BARS as f64) as u8).min(EVEN_BARS as u8 - 1))
                    .collect(),
            ),
        };
        let outside = shares.len() as u8;
        for (bar, _) in bar_of.iter_mut().zip(&draws).filter(|(_, drawn)| !is_possible(log.asked(drawn), drawn.result))
        {
            *bar = outside;
        }
        if bar_of.contains(&outside) {
            shares.push(("outside".to_owned(), 0.0));
        }
        let bars = count_bars(shares, &bar_of);
        let cells: Vec<_> = bars.iter().map(|bar| (bar.count as f64, bar.expected)).collect();
        let tests =
            [statistics::chi_square(&cells), statistics::kolmogorov_smirnov(&fractions), statistics::pairs(&fractions)];
        Self { draws, fractions, bar_of, bars, asked: asked.cloned(), tests }
    }

    /// One for each call site that the filter admits, judged as one of that many.
    pub fn of_each_site(log: &DrawLog, filter: &DrawFilter) -> Vec<(DrawSource, Self)> {
        let origins = log.origins.iter().map(|(origin, _)| *origin).filter(|origin| filter.admits(origin));
        let mut sites: Vec<_> = origins
            .map(|origin| (origin, Self::new(log, log.select(&DrawFilter::only(&origin, filter.ticks)))))
            .collect();
        let tested = sites.iter().filter(|(_, report)| report.verdict() != Fairness::TooFew).count();
        for test in sites.iter_mut().flat_map(|(_, report)| &mut report.tests) {
            test.allow_for(tested);
        }
        sites
    }

    pub fn verdict(&self) -> Fairness {
        self.tests.iter().map(|test| test.verdict).max().unwrap_or(Fairness::TooFew)
    }

    /// Whether each bar is one result, and not a range of them.
    #[cfg(feature = "window")]
    pub fn counts_each_outcome(&self) -> bool {
        self.asked.as_ref().and_then(outcomes).is_some()
    }

    pub fn last_raw(&self) -> Option<u32> {
        self.draws.last()?.raw
    }
}

fn count_bars(shares: Vec<(String, f64)>, bar_of: &[u8]) -> Vec<Bar> {
    let total = bar_of.len() as f64;
    let mut counts = vec![0; shares.len()];
    for &bar in bar_of.iter() {
        counts[usize::from(bar)] += 1;
    }
    let bar = |((label, share), count): ((String, f64), usize)| {
        let expected = total * share;
        let margin = BAND_DEVIATIONS * (total * share * (1.0 - share)).sqrt();
        Bar { label, count, expected, band: [(expected - margin).max(0.0), expected + margin] }
    };
    shares.into_iter().zip(counts).map(bar).collect()
}

/// For a distribution of a few whole numbers: the first, and the probability of each.
fn outcomes(asked: &Distribution) -> Option<(i64, Vec<f64>)> {
    let (first, count) = match asked {
        Distribution::Uniform { .. } => return None,
        Distribution::Integer { low, high } => (*low, usize::try_from(high.abs_diff(*low)).ok()?.checked_add(1)?),
        Distribution::Chance(_) => (0, 2),
        Distribution::Weighted(weights) => (0, weights.len()),
    };
    let share = |offset| share_of(asked, first as f64 + offset as f64).1;
    // Results are kept as floats, which tell whole numbers apart only so far.
    (count <= FairnessReport::MAX_OUTCOMES && first.unsigned_abs() < 1 << 52)
        .then(|| (first, (0..count).map(share).collect()))
}

fn even_bars(asked: Option<&Distribution>) -> Vec<(String, f64)> {
    let label = |bar: usize| {
        let share = bar as f64 / EVEN_BARS as f64;
        match asked {
            Some(Distribution::Uniform { low, high }) => Number::Double(low + (high - low) * share).brief(),
            Some(Distribution::Integer { low, high }) => {
                Number::Double((*low as f64 + (*high as f64 - *low as f64 + 1.0) * share).ceil()).brief()
            }
            _ => format!("{:.0}%", share * 100.0),
        }
    };
    (0..EVEN_BARS).map(|bar| (label(bar), 1.0 / EVEN_BARS as f64)).collect()
}

/// The probability of a smaller result, and of this one.
fn share_of(asked: &Distribution, result: f64) -> (f64, f64) {
    match asked {
        // A range of one value gives every draw the same result, which says nothing of fairness.
        Distribution::Uniform { low, high } if low == high => (0.0, 1.0),
        Distribution::Uniform { low, high } => ((result - low) / (high - low), 0.0),
        Distribution::Integer { low, high } => {
            let count = *high as f64 - *low as f64 + 1.0;
            ((result - *low as f64) / count, 1.0 / count)
        }
        Distribution::Chance(probability) => {
            let probability = if probability.is_nan() { 0.0 } else { probability.clamp(0.0, 1.0) };
            if result == 0.0 { (0.0, 1.0 - probability) } else { (1.0 - probability, probability) }
        }
        Distribution::Weighted(weights) => {
            let sum = |count: usize| weights.iter().take(count).map(|weight| weight.max(0.0)).sum::<f64>();
            let index = result as usize;
            let total = sum(weights.len()).max(f64::MIN_POSITIVE);
            (sum(index) / total, weights.get(index).map_or(0.0, |weight| weight.max(0.0)) / total)
        }
    }
}

fn is_possible(asked: &Distribution, result: f64) -> bool {
    let (below, own) = share_of(asked, result);
    (0.0..=1.0).contains(&below) && (own > 0.0 || matches!(asked, Distribution::Uniform { .. }))
}

/// A whole-number result is spread over its share by noise, which makes fair draws exactly uniform.
fn fraction(asked: &Distribution, result: f64, noise: u64) -> f64 {
    let (below, own) = share_of(asked, result);
    let spread = noise as f64 / u64::MAX as f64;
    Some(below + own * spread).filter(|fraction| !fraction.is_nan()).map_or(0.0, |fraction| fraction.clamp(0.0, 1.0))
}

/// The bare generator, with a multiplier of one's choosing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Experiment {
    pub seed: u64,
    pub multiplier: u32,
    pub count: u32,
}

impl Default for Experiment {
    fn default() -> Self {
        Self { seed: 1, multiplier: ParkMiller::MULTIPLIER, count: 10_000 }
    }
}

impl Experiment {
    pub const MAX_DRAWS: u32 = 10_000_000;

    /// The draws, numbered from 1 in place of their ticks.
    pub fn run(self) -> DrawLog {
        let mut generator = ParkMiller::new(self.seed);
        let mut log = DrawLog::default();
        let site = CallSite::of_caller();
        for number in 1..=self.count {
            let raw = generator.next_raw_with(self.multiplier);
            let asked = Distribution::Uniform { low: 0.0, high: 1.0 };
            log.push(
                Tick(number),
                Draw { stream: "generator", site, raw: Some(raw), result: ParkMiller::to_float(raw), asked },
            );
        }
        log
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn report_of(log: &DrawLog) -> FairnessReport {
        FairnessReport::new(log, log.draws.clone())
    }

    #[test]
    fn multiplier_ten_fails_the_pairs_test_and_the_standard_one_passes() {
        for count in [1_000, 10_000] {
            let pairs = |multiplier| report_of(&Experiment { seed: 1, multiplier, count }.run()).tests[2].verdict;
            assert_eq!((pairs(10), pairs(16_807)), (Fairness::Unfair, Fairness::Fair), "{count} draws");
        }
    }

    #[test]
    fn fair_draws_of_mixed_kinds_are_rarely_accused() {
        let mut random = fastrand::Rng::with_seed(4);
        let mut below_a_tenth = [0; 3];
        for _ in 0..300 {
            let mut log = DrawLog::default();
            for _ in 0..600 {
                let (result, asked) = match random.u8(..3) {
                    0 => (random.u8(1..=6).into(), Distribution::Integer { low: 1, high: 6 }),
                    1 => (u8::from(random.f64() < 0.2).into(), Distribution::Chance(0.2)),
                    _ => (u8::from(random.f64() < 0.75).into(), Distribution::Weighted([1.0, 3.0].into())),
                };
                log.push(Tick::ZERO, Draw { stream: "mixed", site: CallSite::of_caller(), raw: None, result, asked });
            }
            for (count, test) in below_a_tenth.iter_mut().zip(report_of(&log).tests) {
                *count += usize::from(test.p.unwrap() < 0.1);
            }
        }
        assert!(
            below_a_tenth.iter().all(|count| (15..=45).contains(count)),
            "{below_a_tenth:?} of 300, where 30 are expected"
        );
    }

    #[test]
    fn a_result_outside_its_distribution_gets_a_bar_and_fails() {
        let mut log = DrawLog::default();
        log.push(
            Tick::ZERO,
            Draw {
                stream: "own",
                site: CallSite::of_caller(),
                raw: None,
                result: 300.0,
                asked: Distribution::Weighted([1.0; 2].into()),
            },
        );
        let report = report_of(&log);
        assert_eq!(
            (report.bars[2].label.as_str(), report.bars[2].count, report.verdict()),
            ("outside", 1, Fairness::Unfair)
        );
    }
}
