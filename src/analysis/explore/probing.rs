//! The random runs from which an exploration learns what is new, and how many of them a game can afford.

use std::ops::ControlFlow;
use std::time::Duration;

use super::player::RandomPlayer;
use crate::base::threads::{core_count, in_parallel};
use crate::base::{Instant, Job};
use crate::inspect::{Path, Value};
use crate::sim::{Runner, Snapshot, Stop};
use crate::timeline::Timeline;

/// A game that can do all its probes in this time does them all, so that its search does not depend on the clock.
const PROBING_TIME: Duration = Duration::from_secs(1);
/// Where a search has a time limit, a slow game probes for one part in this many of it.
const SEARCH_TO_PROBING: u32 = 8;
const STRIDE_TICKS: u32 = 30;

/// A leaf's value at each tick of each probe.
pub type Samples = Vec<Vec<Option<Value>>>;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ProbePlan {
    probes: u64,
    /// Of each probe, with the one that it starts from.
    ticks: u32,
    /// How far to look for the end of a countdown, and how many inputs to try in each stride.
    strides: u64,
    tries_per_stride: u64,
}

impl ProbePlan {
    pub const FULL: Self = Self { probes: 16, ticks: 90, strides: 30, tries_per_stride: 8 };
    /// Less cannot tell what the player changes from what changes anyway.
    const LEAST: Self = Self { probes: 4, ticks: 16, strides: 1, tries_per_stride: 2 };

    pub fn affordable(tick_cost: Duration, max_time: Option<Duration>, threads: usize) -> Self {
        let Self { probes: most_probes, ticks: most_ticks, .. } = Self::FULL;
        if tick_cost * most_ticks * most_probes as u32 <= PROBING_TIME {
            return Self::FULL;
        }
        let time = max_time.map_or(PROBING_TIME, |limit| PROBING_TIME.min(limit / SEARCH_TO_PROBING));
        let serial_ticks = time.div_duration_f64(tick_cost);
        // Fewer and shorter alike.
        let share = (serial_ticks * threads as f64 / (most_probes as f64 * f64::from(most_ticks))).sqrt().min(1.0);
        // Probes in a countdown would learn nothing, so leaving it is worth a few times their cost.
        let strides = 3 * serial_ticks as u64 / (Self::LEAST.tries_per_stride * u64::from(STRIDE_TICKS));
        Self {
            probes: Self::LEAST.probes.max((most_probes as f64 * share) as u64),
            ticks: Self::LEAST.ticks.max((f64::from(most_ticks) * share) as u32),
            strides: strides.clamp(Self::LEAST.strides, Self::FULL.strides),
            ..Self::LEAST
        }
    }
}

pub struct Prober<'a> {
    pub timeline: &'a Timeline,
    pub job: &'a Job,
    pub deadline: Option<Instant>,
}

impl Prober<'_> {
    pub fn runner(&self) -> Runner {
        Runner::new(self.timeline.backend(), self.job)
    }

    fn flow(&self) -> ControlFlow<()> {
        let is_late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        if is_late { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
    }

    pub fn plan(&self, from: &Snapshot, max_time: Option<Duration>) -> Result<ProbePlan, Stop> {
        const TIMED_TICKS: u32 = 8;
        const TIMINGS: u64 = 3;
        let threads = if self.timeline.backend().info().single_threaded { 1 } else { core_count() };
        let mut runner = self.runner();
        let mut fastest = Duration::MAX;
        if !self.timeline.backend().info().restores {
            // Uses up the copy that is paused there, since every later probe must start a new one.
            runner.restore(from)?;
            let _ = RandomPlayer::new(self.timeline, 0).play(&mut runner, 1, |_| self.flow());
        }
        // The least of a few timings, so that a busy machine does not make a fast game slow.
        for seed in 0..TIMINGS {
            runner.restore(from)?;
            let began = Instant::now();
            let _ = RandomPlayer::new(self.timeline, seed).play(&mut runner, TIMED_TICKS, |context| {
                context.state.tree();
                self.flow()
            });
            fastest = fastest.min(began.elapsed() / runner.tick().since(from.tick).max(1));
            if began.elapsed() > PROBING_TIME / 2 {
                break;
            }
        }
        tracing::debug!(?fastest, "timed a tick");
        Ok(ProbePlan::affordable(fastest, max_time, threads))
    }

    /// The state from which inputs first make a difference, if they make none for a while, as in a countdown.
    pub fn first_responsive(&self, from: &Snapshot, plan: ProbePlan) -> Option<Snapshot> {
        let mut runner = self.runner();
        let mut later = None;
        for stride in 0..plan.strides {
            let checksum_after = |seed: u64| {
                runner.restore(later.as_ref().unwrap_or(from)).ok()?;
                let mut player = RandomPlayer::new(self.timeline, stride * ProbePlan::FULL.probes + seed);
                player.play(&mut runner, STRIDE_TICKS, |_| self.flow()).ok()?;
                runner.newest_checksum().ok()
            };
            let mut checksums = (0..plan.tries_per_stride).map(checksum_after);
            let Some(first @ Some(_)) = checksums.next() else { break };
            if checksums.any(|checksum| checksum != first) || self.flow().is_break() {
                break;
            }
            later = runner.snapshot().ok();
        }
        later
    }

    /// Follows each path through the probes, on all cores.
    pub fn sample(&self, from: &Snapshot, paths: &[Path], plan: ProbePlan) -> Result<Vec<Samples>, Stop> {
        let seeds: Vec<_> = (0..plan.probes).collect();
        self.job.begin(plan.probes * u64::from(plan.ticks));
        let mut samples = vec![Samples::new(); paths.len()];
        for probe in in_parallel("explore worker", &seeds, |seed| self.probe(from, paths, *seed, plan.ticks)) {
            for (of_path, values) in samples.iter_mut().zip(probe?) {
                of_path.push(values);
            }
        }
        Ok(samples)
    }

    /// Each path's value at each tick.
    fn probe(&self, from: &Snapshot, paths: &[Path], seed: u64, ticks: u32) -> Result<Vec<Vec<Option<Value>>>, Stop> {
        let mut values = vec![Vec::new(); paths.len()];
        let mut note = |state: Value| {
            for (path, values) in paths.iter().zip(&mut values) {
                values.push(state.get(&path.0).cloned());
            }
            self.job.advance(1);
        };
        let mut runner = self.runner();
        runner.restore(from)?;
        note(runner.state()?);
        // A probe that crashes has still shown something; the search reports the crash.
        let _ = RandomPlayer::new(self.timeline, seed).play(&mut runner, ticks - 1, |context| {
            note(context.state.tree());
            self.flow()
        });
        Ok(values)
    }
}

#[test]
fn a_slow_game_probes_what_fits_the_time() {
    let plan = |microseconds, seconds: Option<u64>, threads| {
        let plan =
            ProbePlan::affordable(Duration::from_micros(microseconds), seconds.map(Duration::from_secs), threads);
        (plan.probes, plan.ticks, plan.strides)
    };
    assert_eq!(plan(0, None, 1), (16, 90, 30));
    assert_eq!(plan(600, Some(1), 1), (16, 90, 30));
    assert_eq!(plan(4_000, None, 2), (9, 53, 12));
    assert_eq!(plan(4_000, Some(2), 2), (4, 26, 3));
    assert_eq!(plan(4_000, None, 16), (16, 90, 12));
    assert_eq!(plan(500_000, None, 2), (4, 16, 1));
}
