//! What searching a trace costs in the window, where the values that a condition reads are kept.

use std::path::Path;

use super::library::cpu_time;
use crate::analysis::find;
use crate::base::{Error, Job};
use crate::condition::Expression;
use crate::source::{Source, Trace, TraceOptions};
use crate::timeline::Budget;

const ROUNDS: usize = 5;

/// Seconds of CPU time, each the least of several.
#[derive(serde::Serialize)]
pub struct TraceFigures {
    pub opening: f64,
    pub find: f64,
    pub find_changed: f64,
}

pub fn measure_trace(path: &Path, conditions: [&str; 2], budget: Budget) -> Result<TraceFigures, Error> {
    let job = Job::default();
    let open = || Trace::open(path, &TraceOptions::default(), budget, &job);
    let mut least = [f64::INFINITY; 3];
    for _ in 0..ROUNDS {
        let source = Source::Trace(open()?);
        let search = |text: &str| {
            let condition = Expression::condition(text, source.symbols()).map_err(|wrong| wrong.explain(text))?;
            cpu_time(|| find(&source, &condition, &job).1.map_or(Ok(()), |stop| Err(stop.into())))
        };
        let times = [cpu_time(|| open().map(drop))?, search(conditions[0])?, search(conditions[1])?];
        least = std::array::from_fn(|index| least[index].min(times[index]));
    }
    let [opening, find, find_changed] = least;
    Ok(TraceFigures { opening, find, find_changed })
}
