//! Telling whether an exploration has met a new situation: by the user's expressions, or else by fields of the
//! state that are picked from a few random runs.

use std::collections::BTreeSet;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::probing::{ProbePlan, Prober, Samples};
use crate::condition::{Evaluator, Expression, ValueRef};
use crate::inspect::{Path, Schema, Value};
use crate::sim::{Snapshot, Stop, TickContext};

/// A value that changes on a smaller share of ticks than this marks progress.
const RARELY: f64 = 0.03;
/// A count such as deaths must not make every place new again without end.
const MAX_COUNTED: f64 = 3.0;
const STEPS_PER_BUCKET: f64 = 8.0;
/// Each multiplies the number of situations, so a large state keeps only its shallowest.
const MAX_BUCKETED: usize = 6;
const MAX_FEATURES: usize = 48;

#[derive(Clone, Copy, Debug)]
enum Resolution {
    Exact,
    /// The distance from where it began, up to [`MAX_COUNTED`].
    Count {
        start: f64,
    },
    Bucket {
        width: f64,
    },
}

#[derive(Clone)]
pub struct Novelty {
    grains: Arc<[Resolution]>,
    features: Vec<Evaluator>,
}

impl Novelty {
    /// Numbers count as new by their whole part.
    pub fn named(features: &[Expression]) -> Self {
        Self {
            grains: vec![Resolution::Bucket { width: 1.0 }; features.len()].into(),
            features: features.iter().map(Evaluator::new).collect(),
        }
    }

    /// From the leaves of the state at which inputs begin to count.
    pub fn learn(prober: &Prober<'_>, from: &Snapshot, plan: ProbePlan) -> Result<Self, Stop> {
        let symbols = prober.timeline.symbols();
        let responsive = prober.first_responsive(from, plan);
        let from = responsive.as_ref().unwrap_or(from);
        let mut runner = prober.runner();
        runner.restore(from)?;
        let mut paths = BTreeSet::new();
        add_leaves(&runner.state()?, &Path::default(), &symbols.schema, &mut paths);
        drop(runner);

        let paths = Vec::from_iter(paths);
        let samples = prober.sample(from, &paths, plan)?;
        let mut leaves: Vec<_> = paths
            .into_iter()
            .zip(samples)
            .filter_map(|(path, samples)| Some((path, resolution_for(&samples)?)))
            .collect();
        leaves.sort_by_key(|(path, _)| path.0.len());
        let mut bucketed = 0;
        leaves.retain(|(_, resolution)| {
            let is_bucketed = matches!(resolution, Resolution::Bucket { .. });
            bucketed += usize::from(is_bucketed);
            !is_bucketed || bucketed <= MAX_BUCKETED
        });
        let feature = |(path, resolution): (Path, Resolution)| {
            Some((resolution, Evaluator::new(&Expression::parse(&path.to_string(), symbols).ok()?)))
        };
        let (grains, features): (Vec<_>, _) = leaves.into_iter().filter_map(feature).take(MAX_FEATURES).unzip();
        Ok(Self { grains: grains.into(), features })
    }

    /// Equal for situations that count as the same. Must be given each tick in turn.
    pub fn key(&mut self, context: &TickContext<'_>) -> u64 {
        self.features.iter_mut().zip(&*self.grains).fold(0, |key, (feature, resolution)| {
            feature.push(context);
            let level = match (feature.value(), *resolution) {
                (ValueRef::Number(number), Resolution::Count { start }) => {
                    (number.to_f64() - start).clamp(-MAX_COUNTED, MAX_COUNTED)
                }
                (ValueRef::Number(number), Resolution::Bucket { width }) => (number.to_f64() / width).floor(),
                (ValueRef::Bool(value), _) => u8::from(value).into(),
                (ValueRef::Absent, _) => f64::MIN,
                (ValueRef::Other(Value::Variant(name, _)), _) => return xxh3_64_with_seed(name.as_bytes(), key),
                (other, _) => {
                    return xxh3_64_with_seed(other.to_value().unwrap_or_default().to_string().as_bytes(), key);
                }
            };
            xxh3_64_with_seed(&(level as i64).to_le_bytes(), key)
        })
    }
}

fn add_leaves(value: &Value, path: &Path, schema: &Schema, leaves: &mut BTreeSet<Path>) {
    /// Bounds the probes' memory for a state as large as a physics world.
    const MAX_LEAVES: usize = 2_000;
    if leaves.len() >= MAX_LEAVES || schema.unhashed.iter().any(|pattern| pattern.covers(&path.0)) {
        return;
    }
    match value {
        Value::Null => {}
        _ if value.is_container() => {
            for (step, child) in value.children(&schema.id_fields) {
                add_leaves(child, &path.join(step), schema, leaves);
            }
        }
        _ => {
            leaves.insert(path.clone());
        }
    }
}

/// `None` for a leaf that says nothing of what the player has done.
fn resolution_for(samples: &Samples) -> Option<Resolution> {
    let steps = || samples.iter().flat_map(|run| run.windows(2));
    let changes: Vec<_> = steps().filter(|pair| pair[0] != pair[1]).collect();
    if !changes.is_empty() && samples.iter().all(|run| run.iter().zip(&samples[0]).all(|(a, b)| a == b)) {
        return None;
    }
    let is_rare = (changes.len() as f64) < RARELY * steps().count() as f64;
    let Some(start) = samples.first()?.first()?.as_ref()?.number() else { return is_rare.then_some(Resolution::Exact) };
    if is_rare && !start.is_float() {
        return Some(Resolution::Count { start: start.to_f64() });
    }
    let size = |pair: &[Option<Value>]| {
        Some((pair[1].as_ref()?.number()?.to_f64() - pair[0].as_ref()?.number()?.to_f64()).abs())
    };
    let width = STEPS_PER_BUCKET * changes.iter().filter_map(|pair| size(pair)).sum::<f64>() / changes.len() as f64;
    width.is_normal().then_some(Resolution::Bucket { width })
}
