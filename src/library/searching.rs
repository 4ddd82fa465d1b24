//! A condition in one run of many, and several conditions in order.

use crate::analysis;
use crate::base::{Error, Job, TickRange};
use crate::condition::Expression;
use crate::ops;
use crate::source::{Recording, Source};

#[derive(Clone, Debug, PartialEq)]
pub struct Found {
    pub hits: Vec<TickRange>,
    /// About the run: that it is cut short, crashes, or is not what was recorded.
    pub warnings: Vec<String>,
    /// About the condition: what it names and this run never had. Of one run among many, that is no news.
    pub doubts: Vec<String>,
}

pub fn search_run(recording: &Recording, text: &str, job: &Job) -> Result<Found, Error> {
    let source = &recording.source;
    let condition = condition_in(source, text)?;
    let (hits, stop) = analysis::find(source, &condition, job);
    if hits.ranges.is_empty() {
        source.refuse_if_damaged("there is no hit")?;
    }
    let mut warnings = recording.warnings();
    warnings.extend(ops::warnings_after_pass(source, stop, &[], job)?);
    Ok(Found { doubts: analysis::warnings(source, &condition, &hits.seen_names), hits: hits.ranges, warnings })
}

pub(super) fn condition_in(source: &Source, text: &str) -> Result<Expression, Error> {
    Expression::condition(text, source.symbols()).map_err(|diagnostic| diagnostic.explain(text))
}

/// Given each step's hits: for as many steps as the run gets through, the first tick after the step before on which it holds.
#[cfg(feature = "window")]
pub fn funnel_ticks<'a>(steps: impl IntoIterator<Item = &'a [TickRange]>) -> Vec<crate::base::Tick> {
    let mut earliest = crate::base::Tick::ZERO;
    let reached = steps.into_iter().map_while(|hits| {
        let tick = hits.iter().find(|hit| hit.to >= earliest)?.from.max(earliest);
        earliest = tick + 1;
        Some(tick)
    });
    reached.collect()
}

#[cfg(all(test, feature = "window"))]
#[test]
fn a_funnel_takes_its_steps_in_order() {
    use crate::base::Tick;
    let hits = |ranges: &[(u32, u32)]| {
        ranges.iter().map(|(from, to)| TickRange::new(Tick(*from), Tick(*to))).collect::<Vec<_>>()
    };
    let [coins, key, door] = [hits(&[(3, 3), (9, 9)]), hits(&[(0, 20)]), hits(&[(5, 5)])];
    assert_eq!(funnel_ticks([&coins[..], &coins, &key, &door, &key]), [Tick(3), Tick(9), Tick(10)]);
}
