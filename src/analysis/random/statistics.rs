//! Three tests of fairness, and their verdicts in plain words.

use serde::Serialize;
use statrs::distribution::{ChiSquared, ContinuousCDF, Uniform};
use statrs::stats_tests::NaNPolicy;
use statrs::stats_tests::ks_test::{KSOneSampleAlternativeMethod, ks_onesample};

/// The usual least count at which the chi-square approximation holds.
const LEAST_EXPECTED: f64 = 5.0;
/// Where all cells are equally likely, it holds for fewer.
const LEAST_EXPECTED_PAIRS: usize = 2;
const FEWEST_FOR_KS: usize = 35;
const PAIR_GRID_SIDES: std::ops::RangeInclusive<usize> = 4..=32;
/// A session has many tests, so one in twenty would cry wolf.
const SUSPICIOUS_BELOW: f64 = 0.01;
const UNFAIR_BELOW: f64 = 0.001;

/// From least to most alarming.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Fairness {
    TooFew,
    Fair,
    Suspicious,
    Unfair,
}

impl Fairness {
    fn of(p: Option<f64>) -> Self {
        match p {
            None => Self::TooFew,
            Some(p) if p < UNFAIR_BELOW => Self::Unfair,
            Some(p) if p < SUSPICIOUS_BELOW => Self::Suspicious,
            Some(_) => Self::Fair,
        }
    }
    pub fn words(self) -> &'static str {
        match self {
            Self::TooFew => "too few draws to tell",
            Self::Fair => "looks fair",
            Self::Suspicious => "suspicious",
            Self::Unfair => "not fair",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TestResult {
    pub name: &'static str,
    #[serde(skip)]
    pub question: &'static str,
    pub samples: usize,
    pub statistic: Option<f64>,
    /// The chance that fair draws would look at least this odd.
    pub p: Option<f64>,
    pub verdict: Fairness,
}

impl TestResult {
    fn new(name: &'static str, question: &'static str, samples: usize, outcome: Option<(f64, f64)>) -> Self {
        let (statistic, p) = outcome.map(|(statistic, p)| (statistic, p.clamp(0.0, 1.0))).unzip();
        Self { name, question, samples, statistic, p, verdict: Fairness::of(p) }
    }

    /// Bonferroni's correction: of many fair sites, some are bound to look odd.
    pub fn allow_for(&mut self, sites: usize) {
        self.verdict = Fairness::of(self.p.map(|p| p * sites.max(1) as f64));
    }

    pub fn p_text(&self) -> String {
        match self.p {
            None => "-".to_owned(),
            Some(p) if p < 0.0001 => "< 0.0001".to_owned(),
            Some(p) => format!("{p:.4}"),
        }
    }
}

/// Each cell is an observed and an expected count. Rare cells are pooled with their neighbours.
pub fn chi_square(cells: &[(f64, f64)]) -> TestResult {
    let is_impossible = cells.iter().any(|&(observed, expected)| observed > 0.0 && expected == 0.0);
    let mut pooled: Vec<(f64, f64)> = Vec::new();
    for &(observed, expected) in cells {
        match pooled.last_mut().filter(|last| last.1 < LEAST_EXPECTED) {
            Some(last) => *last = (last.0 + observed, last.1 + expected),
            None => pooled.push((observed, expected)),
        }
    }
    if let (Some(rare), Some(last)) = (pooled.pop_if(|last| last.1 < LEAST_EXPECTED), pooled.last_mut()) {
        *last = (last.0 + rare.0, last.1 + rare.1);
    }
    let outcome = if is_impossible { Some((f64::MAX, 0.0)) } else { goodness_of_fit(&pooled) };
    let samples = cells.iter().map(|cell| cell.0).sum::<f64>() as usize;
    TestResult::new("chi-square", "Does each result come up as often as it should?", samples, outcome)
}

fn goodness_of_fit(cells: &[(f64, f64)]) -> Option<(f64, f64)> {
    let statistic = cells.iter().map(|(observed, expected)| (observed - expected).powi(2) / expected).sum();
    Some((statistic, ChiSquared::new(cells.len() as f64 - 1.0).ok()?.sf(statistic)))
}

/// `fractions` should be uniform from 0 to 1.
pub fn kolmogorov_smirnov(fractions: &[f64]) -> TestResult {
    let method = KSOneSampleAlternativeMethod::TwoSidedAsymptotic;
    let outcome = (fractions.len() >= FEWEST_FOR_KS)
        .then(|| ks_onesample(fractions.to_vec(), &Uniform::standard(), method, NaNPolicy::Error).ok());
    TestResult::new(
        "kolmogorov-smirnov",
        "Do the results lean high, low or to the middle?",
        fractions.len(),
        outcome.flatten(),
    )
}

/// Knuth's serial test: pairs that do not overlap should fill a grid evenly.
pub fn pairs(fractions: &[f64]) -> TestResult {
    let (pairs, _) = fractions.as_chunks::<2>();
    let side = (pairs.len() / LEAST_EXPECTED_PAIRS).isqrt().min(*PAIR_GRID_SIDES.end());
    let outcome = PAIR_GRID_SIDES.contains(&side).then(|| {
        let mut cells = vec![(0.0, pairs.len() as f64 / (side * side) as f64); side * side];
        let lane = |fraction: f64| ((fraction * side as f64) as usize).min(side - 1);
        for &[first, second] in pairs.iter() {
            cells[lane(first) * side + lane(second)].0 += 1.0;
        }
        goodness_of_fit(&cells)
    });
    TestResult::new("pairs", "Does one draw give away the next?", pairs.len(), outcome.flatten())
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Upper critical values of the chi-square distribution, as every statistics table gives them.
    #[test]
    fn chi_square_agrees_with_the_table() {
        for (freedom, critical, p) in [(1, 3.841, 0.05), (5, 15.086, 0.01), (9, 16.919, 0.05), (19, 43.820, 0.001)] {
            // Two cells that are each off by d, against 1,000 expected, give 2d²/1000.
            let off = f64::sqrt(critical * 500.0);
            let mut cells = vec![(1000.0, 1000.0); freedom + 1];
            cells[0].0 = 1000.0 + off;
            cells[1].0 = 1000.0 - off;
            let found = chi_square(&cells).p.unwrap();
            assert!((found / p - 1.0).abs() < 0.001, "{freedom} degrees of freedom: {found}");
        }
    }

    /// The large-sample critical values of D·√n.
    #[test]
    fn kolmogorov_smirnov_agrees_with_the_table() {
        for (critical, p) in [(1.224, 0.10), (1.358, 0.05), (1.628, 0.01)] {
            let squeezed: Vec<_> =
                (1..=10_000).map(|rank| f64::from(rank) / 10_000.0 * (1.0 - critical / 100.0)).collect();
            let found = kolmogorov_smirnov(&squeezed).p.unwrap();
            assert!((found / p - 1.0).abs() < 0.01, "D·√n = {critical}: {found}");
        }
    }

    #[test]
    fn a_few_draws_get_no_verdict_unless_one_is_impossible() {
        let verdicts =
            [chi_square(&[(4.0, 2.0), (0.0, 2.0)]), kolmogorov_smirnov(&[0.1; 20]), pairs(&[0.1; 60]), pairs(&[])];
        assert_eq!(verdicts.map(|test| test.verdict), [Fairness::TooFew; 4]);
        assert_eq!(chi_square(&[(1.0, 0.0), (1.0, 2.0)]).verdict, Fairness::Unfair);
    }
}
