//! From a goal that the user typed to a run that reaches it.

use std::sync::Arc;
use std::time::Duration;

use crate::analysis::explore::{self, ExploreOptions, Heat};
use crate::base::{Error, Job, Tick, TickRange};
use crate::condition::Expression;
use crate::session::History;
use crate::timeline::Timeline;

/// The usual number of ticks would take a slow game hours.
pub const EXPLORE_TIME_IF_SLOW: Duration = Duration::from_secs(120);

#[derive(Clone, Debug, PartialEq)]
pub struct ExploreRequest {
    pub goal: String,
    /// What makes a situation new.
    pub features: Vec<String>,
    pub max_ticks: u64,
    pub max_time: Option<Duration>,
    /// In place of `max_time`, for a game whose ticks are found to be slow.
    pub max_time_if_slow: Option<Duration>,
}

impl ExploreRequest {
    /// With the usual limit.
    pub fn for_goal(goal: &str) -> Self {
        let max_ticks = 10_000_000;
        Self { goal: goal.to_owned(), features: Vec::new(), max_ticks, max_time: None, max_time_if_slow: None }
    }
}

pub struct Explored {
    /// The run that was searched from, with the inputs that reach the goal after its own.
    pub history: Option<History>,
    pub ticks_tried: u64,
    pub situations: usize,
    pub warning: Option<String>,
}

/// Searches on from the end of the timeline. `heat` is filled with the places that are visited.
pub fn explore(
    timeline: &Timeline,
    request: &ExploreRequest,
    heat: Option<Arc<Heat>>,
    job: &Job,
) -> Result<Explored, Error> {
    let symbols = timeline.symbols();
    let parse_feature = |text: &String| Expression::parse(text, symbols).map_err(|diagnostic| diagnostic.explain(text));
    let options = ExploreOptions {
        goal: Expression::condition(&request.goal, symbols).map_err(|diagnostic| diagnostic.explain(&request.goal))?,
        features: request.features.iter().map(parse_feature).collect::<Result<_, _>>()?,
        max_ticks: request.max_ticks,
        max_time: request.max_time,
        max_time_if_slow: request.max_time_if_slow,
        heat,
    };
    let found = explore::explore(timeline, &options, job)?;
    let history = found.inputs.map(|inputs| {
        let mut history = History::clone(&timeline.history);
        history.inputs.append(&inputs, TickRange::new(Tick::ZERO, Tick::LIMIT));
        history
    });
    let warning = found.fault.map(|fault| format!("Some attempts were cut short: {fault}"));
    Ok(Explored { history, ticks_tried: found.ticks_tried, situations: found.situations, warning })
}
