//! The stage of a step, such as a system, after which two runs first differ.

use super::CLOCK_GAP;
use crate::base::{Job, Tick, threads};
use crate::game::{Observation, Stage};
use crate::sim::{Runner, Stop};
use crate::timeline::Timeline;

/// A difference may be a coin's toss, which so many runs seldom all call alike.
const MAX_RUNS: usize = 8;

/// `None` if the game reports no stages, or these runs agree.
pub fn first_to_differ(timeline: &Timeline, tick: Tick, job: &Job) -> Option<String> {
    let first = stages_of(timeline, tick, job).ok().filter(|stages| !stages.is_empty())?;
    (1..MAX_RUNS).find_map(|_| {
        let other = stages_of(timeline, tick, job).ok()?;
        first.iter().zip(other).find(|(own, other)| *own != other).map(|(own, _)| own.name.clone())
    })
}

fn stages_of(timeline: &Timeline, tick: Tick, job: &Job) -> Result<Vec<Stage>, Stop> {
    threads::sleep(CLOCK_GAP);
    let history = &timeline.history;
    let backend = timeline.backend().in_fresh_processes().unwrap_or_else(|| timeline.backend().clone());
    let mut runner = Runner::new(&backend, job);
    runner.start(&history.start, if tick == Tick::ZERO { Observation::WithStages } else { Observation::Off })?;
    runner.play(history.steps(Tick::ZERO, tick - 1), Observation::Off)?;
    runner.play(history.steps(tick - 1, tick), Observation::WithStages)?;
    runner.read(&[], |context| context.log.stages.clone())
}
