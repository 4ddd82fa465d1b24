//! Copies of a game, played in step until one differs.

use std::path::Path;

use super::replay_process::{Launcher, ReplayProcess};
use super::{CLOCK_GAP, Skipped, Trial};
use crate::base::{Job, Tick, threads};
use crate::game::Observation;
use crate::game::scene::Scene;
use crate::inspect::{Difference, Value};
use crate::session::History;
use crate::sim::{Fault, Phase, Runner, SavedState, Snapshot, Stop};
use crate::timeline::Timeline;

/// Copies are restored on every tick at first, to catch what is lost for one tick only.
const TICKS_RESTORED_EACH: u32 = 1_024;
/// After those. Short, so that a skipped field is likely to be in use when a stretch begins.
const STRETCH_TICKS: u32 = 32;
const TICKS_WITH_CLOCK_GAP: u32 = 16;
const MAX_BATCH_TICKS: u32 = 64;

pub struct Finding {
    pub trial: Trial,
    pub tick: Tick,
    /// The reference's and the copy's.
    pub states: [Value; 2],
    /// The reference's.
    pub checksum: u64,
    /// Where the copy failed, and the reference did not.
    pub fault: Option<Fault>,
    /// What the copy was last restored from.
    pub restore_point: Option<TrialSnapshot>,
}

impl Finding {
    pub fn fields(&self, timeline: &Timeline) -> Vec<Difference> {
        let schema = &timeline.symbols().schema;
        let [a, b] = self.states.clone();
        schema.differences(&schema.comparison(), a, b)
    }
}

pub enum TrialSnapshot {
    Snapshot(Snapshot),
    Serialised(Tick, SavedState),
}

impl TrialSnapshot {
    pub fn tick(&self) -> Tick {
        match self {
            Self::Snapshot(snapshot) => snapshot.tick,
            Self::Serialised(tick, _) => *tick,
        }
    }

    pub fn load_into(&self, runner: &mut Runner, history: &History) -> Result<(), Stop> {
        match self {
            Self::Snapshot(snapshot) => runner.restore(snapshot),
            Self::Serialised(tick, saved) => runner.resume(&history.setup_at(*tick), saved, *tick),
        }
    }
}

struct TrialCopy {
    trial: Trial,
    runner: Runner,
    restore_point: Option<TrialSnapshot>,
}

enum TrialResult {
    Agrees,
    Differs,
    CannotRestore(Fault),
}

pub struct Lockstep<'a> {
    timeline: &'a Timeline,
    program: Option<&'a Path>,
    job: &'a Job,
    copies: Vec<TrialCopy>,
    replay_processes: Option<[ReplayProcess; 2]>,
    skipped: Vec<Skipped>,
}

impl<'a> Lockstep<'a> {
    pub fn new(timeline: &'a Timeline, program: Option<&'a Path>, job: &'a Job) -> Self {
        Self { timeline, program, job, copies: Vec::new(), replay_processes: None, skipped: Vec::new() }
    }

    pub fn into_skipped(self) -> Vec<Skipped> {
        self.skipped
    }

    pub fn play(&mut self, end: Tick, repeats: usize) -> Result<Option<Finding>, Stop> {
        let mut reference = self.new_game()?;
        let repeated = std::iter::repeat_n(Trial::RunAgain, repeats);
        let others = [Trial::SerdeRoundTrip, Trial::Snapshot, Trial::Drawing, Trial::Batches];
        for trial in repeated.chain(others).filter(|trial| trial.applies_to(&**self.timeline.backend())) {
            self.copies.push(TrialCopy { trial, runner: self.new_game()?, restore_point: None });
        }
        self.start_replay_processes();

        self.job.begin(end.0.into());
        for tick in (0..=end.0).map(Tick) {
            reference.play(self.timeline.history.steps(tick - 1, tick), Observation::Off)?;
            if let Some(finding) = self.compare_with(&mut reference)? {
                return Ok(Some(finding));
            }
            self.job.advance(1);
        }
        Ok(None)
    }

    fn new_game(&self) -> Result<Runner, Stop> {
        threads::sleep(CLOCK_GAP);
        Runner::started(self.timeline.backend(), &self.timeline.history.start, self.job)
    }

    fn start_replay_processes(&mut self) {
        let start_pair = |launcher: Launcher| Ok([launcher.start(self.job)?, launcher.start(self.job)?]);
        match Launcher::new(self.timeline, self.program).and_then(|launcher| launcher.map(start_pair).transpose()) {
            Ok(pair) => self.replay_processes = pair,
            Err(error) => self.skip(Trial::BetweenProcesses, Tick::ZERO, &error),
        }
    }

    fn skip(&mut self, check: Trial, tick: Tick, reason: &dyn std::fmt::Display) {
        self.skipped.push(Skipped { check, tick, reason: reason.to_string().replace('\n', ". ") });
    }

    /// Every copy is tried before any finding is returned, so that one hides no other's failure to run.
    fn compare_with(&mut self, reference: &mut Runner) -> Result<Option<Finding>, Stop> {
        let tick = reference.tick();
        let checksum = reference.newest_checksum()?;
        let finding = |trial, states| Finding { trial, tick, states, checksum, fault: None, restore_point: None };
        let mut findings = Vec::new();
        match self.ask_replay_processes(reference, checksum) {
            Ok(difference) => findings.extend(difference.map(|(trial, states)| finding(trial, states))),
            Err(Stop::Failed(error)) => {
                self.replay_processes = None;
                self.skip(Trial::BetweenProcesses, tick, &error);
            }
            Err(stop) => return Err(stop),
        }

        let_the_clock_move(tick);
        for mut copy in std::mem::take(&mut self.copies) {
            match copy.reach(tick, checksum, &self.timeline.history) {
                Ok(TrialResult::Agrees) => self.copies.push(copy),
                Ok(TrialResult::CannotRestore(fault)) => self.skip(copy.trial, tick, &fault.message),
                Ok(TrialResult::Differs) => {
                    let states = [reference.state()?, copy.runner.state()?];
                    findings.push(Finding { restore_point: copy.restore_point, ..finding(copy.trial, states) });
                }
                // After a fault, the copy has no state to show.
                Err(Stop::Crashed(crash)) if crash.fault.phase != Phase::Draw => {
                    let failed = finding(copy.trial, [reference.state()?, reference.state()?]);
                    findings.push(Finding { fault: Some(crash.fault), restore_point: copy.restore_point, ..failed });
                }
                Err(stop) => return Err(stop),
            }
        }
        Ok(findings.into_iter().min_by_key(|finding| finding.trial as u8))
    }

    fn ask_replay_processes(
        &mut self,
        reference: &mut Runner,
        expected: u64,
    ) -> Result<Option<(Trial, [Value; 2])>, Stop> {
        let Some([first, second]) = &mut self.replay_processes else { return Ok(None) };
        let tick = reference.tick();
        let_the_clock_move(tick);
        let checksum = first.checksum_at(tick)?;
        let_the_clock_move(tick);
        Ok(if second.checksum_at(tick)? != checksum {
            Some((Trial::BetweenProcesses, [first.state()?, second.state()?]))
        } else if checksum != expected {
            Some((Trial::AgainstThisProcess, [reference.state()?, first.state()?]))
        } else {
            None
        })
    }
}

fn let_the_clock_move(tick: Tick) {
    if tick.0 < TICKS_WITH_CLOCK_GAP || tick.0 % 256 == 1 {
        threads::sleep(CLOCK_GAP);
    }
}

impl TrialCopy {
    fn reach(&mut self, tick: Tick, expected: u64, history: &History) -> Result<TrialResult, Stop> {
        // The others play one tick at a time. These batches grow, and then begin again from two ticks.
        let batch_ticks = 2 + self.runner.tick().0.isqrt() % MAX_BATCH_TICKS;
        if self.trial == Trial::Batches
            && tick.since(self.runner.tick()) < batch_ticks
            && tick < history.last_good_tick()
        {
            return Ok(TrialResult::Agrees);
        }
        // Observing must not matter either.
        self.runner.play(history.steps(self.runner.tick(), tick), Observation::On)?;
        if self.trial == Trial::Drawing {
            self.runner.draw(&mut Scene::new(tick, None))?;
        }
        let mut agrees = self.runner.newest_checksum()? == expected;

        let is_due = tick.0 < TICKS_RESTORED_EACH || tick.0.is_multiple_of(STRETCH_TICKS);
        if agrees && is_due && matches!(self.trial, Trial::SerdeRoundTrip | Trial::Snapshot) {
            if let Err(stop) = self.restore(history) {
                return Ok(TrialResult::CannotRestore(stop.into_fault()?));
            }
            agrees = self.runner.newest_checksum()? == expected;
        }
        Ok(if agrees { TrialResult::Agrees } else { TrialResult::Differs })
    }

    fn restore(&mut self, history: &History) -> Result<(), Stop> {
        let point = match self.trial {
            Trial::Snapshot => TrialSnapshot::Snapshot(self.runner.snapshot()?),
            _ => TrialSnapshot::Serialised(self.runner.tick(), self.runner.save()?),
        };
        self.restore_point.insert(point).load_into(&mut self.runner, history)
    }
}
