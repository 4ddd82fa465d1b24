//! A value of the state as a set of draws, for a game whose generator cannot be watched.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use super::{DrawLog, FairnessReport};
use crate::base::{Error, Job, Tick, TickRange, words};
use crate::condition::{Evaluator, Expression, SeenNames};
use crate::game::{CallSite, Distribution, Draw};
use crate::inspect::{Number, Value};
use crate::sim::Stop;
use crate::source::{Reader, Source};
use crate::timeline::ReadOptions;

/// An outcome, and how likely it should be.
#[derive(Clone, Debug)]
pub struct Weight {
    pub name: String,
    pub weight: f64,
}

impl std::str::FromStr for Weight {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parsed = text.rsplit_once('=').and_then(|(name, weight)| Some((name, weight.trim().parse::<f64>().ok()?)));
        let (name, weight) = parsed
            .filter(|(_, weight)| weight.is_finite() && *weight >= 0.0)
            .ok_or("write NAME=WEIGHT, such as Gold=3,Gem=1")?;
        Ok(Self { name: name.trim().to_owned(), weight })
    }
}

/// One for each tick on which it is present or, of a list, for each element.
#[derive(Default)]
pub struct LoggedValues {
    values: Vec<(Tick, Value)>,
    pub seen_names: [SeenNames; 2],
    pub stop: Option<Stop>,
}

pub struct LoggedTest {
    pub log: DrawLog,
    pub report: FairnessReport,
    /// What the values were tested against.
    pub expected: String,
    pub warning: Option<String>,
}

impl LoggedValues {
    pub fn of(source: &Source, [value, when]: [&Expression; 2], range: TickRange, job: &Job) -> Self {
        let mut evaluators = [value, when].map(Evaluator::new);
        let options =
            ReadOptions { observation: value.observation().max(when.observation()), ..ReadOptions::default() };
        let from = source.earlier(range.from, value.look_back().max(when.look_back()));
        let mut values = Vec::new();
        let read = Reader::new(source, options, job).read_range(TickRange::new(from, range.to), |context| {
            evaluators.iter_mut().for_each(|evaluator| evaluator.push(context));
            let found =
                match (context.tick >= range.from && evaluators[1].holds()).then(|| evaluators[0].value().to_value()) {
                    Some(Some(Value::List(items))) => items,
                    other => other.flatten().into_iter().collect(),
                };
            values.extend(
                found.into_iter().filter(|value| !matches!(value, Value::Null)).map(|value| (context.tick, value)),
            );
            ControlFlow::Continue(())
        });
        Self { values, seen_names: evaluators.each_ref().map(Evaluator::seen_names), stop: read.err() }
    }

    /// Without weights, numbers should be even over their range, and all else equally likely.
    pub fn test(&self, weights: &[Weight]) -> Result<LoggedTest, Error> {
        let numbers: Option<Vec<_>> = self.values.iter().map(|(_, value)| value.number()).collect();
        let (asked, results, names) = match numbers.filter(|_| weights.is_empty()) {
            _ if self.values.is_empty() => return Err(Error::new("--of has no value on any of the ticks")),
            Some(numbers) => (even_over(&numbers), numbers.iter().map(|number| number.to_f64()).collect(), Vec::new()),
            None => self.by_name(weights)?,
        };
        let mut log = DrawLog::default();
        let site = CallSite { file: "the state", line: 0, column: 0 };
        for ((tick, _), result) in self.values.iter().zip(&results) {
            log.push(*tick, Draw { stream: "value", site, raw: None, result: *result, asked: asked.clone() });
        }
        let mut report = FairnessReport::new(&log, log.draws.clone());
        for (bar, name) in report.bars.iter_mut().zip(&names).filter(|_| names.len() <= FairnessReport::MAX_OUTCOMES) {
            bar.label.clone_from(name);
        }
        let expected = match (&asked, weights) {
            (Distribution::Weighted(_), []) => format!("{}, equally likely", words::counted(names.len(), "outcome")),
            _ => asked.to_string(),
        };
        let repeats = results.windows(2).filter(|pair| pair[0] == pair[1]).count() as f64;
        let by_chance: f64 =
            report.bars.iter().map(|bar| (bar.count as f64).powi(2)).sum::<f64>() / results.len() as f64;
        let is_held = repeats > by_chance + (results.len() as f64 - by_chance) / 2.0;
        let advice = "The value mostly stays from one tick to the next, and each tick counts as a draw. Name the ticks of new draws with --when.";
        Ok(LoggedTest { log, report, expected, warning: is_held.then(|| advice.to_owned()) })
    }

    fn by_name(&self, weights: &[Weight]) -> Result<(Distribution, Vec<f64>, Vec<String>), Error> {
        let labels: Vec<_> =
            self.values.iter().map(|(_, value)| value.name().map_or_else(|| value.plain(), str::to_owned)).collect();
        let seen = || labels.iter().collect::<BTreeSet<_>>().into_iter().map(|name| (name.clone(), 1.0)).unzip();
        let given = || weights.iter().map(|Weight { name, weight }| (name.clone(), *weight)).unzip();
        let (names, shares): (Vec<String>, Vec<f64>) = if weights.is_empty() { seen() } else { given() };
        let indices: std::collections::HashMap<_, _> = names.iter().zip(0_u32..).collect();
        let index_of = |(label, (tick, _)): (&String, &(Tick, Value))| {
            let help = || {
                format!("{} To rule it out, add {label}=0.", words::suggest(label, names.iter().map(String::as_str)))
            };
            let missing = || Error::new(format!("--weights has no `{label}`, which comes at tick {tick}")).help(help());
            indices.get(label).map(|index| f64::from(*index)).ok_or_else(missing)
        };
        let results = labels.iter().zip(&self.values).map(index_of).collect::<Result<_, _>>()?;
        let asked = if weights.is_empty() && names.len() > FairnessReport::MAX_OUTCOMES {
            Distribution::Integer { low: 0, high: names.len() as i64 - 1 }
        } else {
            Distribution::Weighted(shares.into())
        };
        Ok((asked, results, names))
    }
}

fn even_over(numbers: &[Number]) -> Distribution {
    let floats = numbers.iter().map(|number| number.to_f64());
    let (low, high) = (floats.clone().fold(f64::INFINITY, f64::min), floats.clone().fold(f64::NEG_INFINITY, f64::max));
    if floats.into_iter().all(|number| number.fract() == 0.0) {
        Distribution::Integer { low: low as i64, high: high as i64 }
    } else if low >= 0.0 && high <= 1.0 {
        Distribution::Uniform { low: 0.0, high: 1.0 }
    } else {
        Distribution::Uniform { low, high }
    }
}
