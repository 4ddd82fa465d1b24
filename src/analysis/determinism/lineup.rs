//! Copies of a game, played in step until one differs.

use std::path::Path;
use std::thread;

use super::witness::{SessionFile, Witness};
use super::{CLOCK_GAP, Skipped, Trial};
use crate::base::{Error, Job, Tick};
use crate::game::Observation;
use crate::game::scene::Scene;
use crate::inspect::{Difference, Value};
use crate::sim::{Fault, Sim};
use crate::timeline::{Stop, Timeline};

/// Copies are restored on every tick at first, to catch what is lost for one tick only.
const TICKS_RESTORED_EACH: u32 = 1_024;
/// After those. Short, so that a skipped field is likely to be in use when a stretch begins.
const STRETCH_TICKS: u32 = 32;
const TICKS_WITH_CLOCK_GAP: u32 = 16;

pub struct Finding<'a> {
    pub trial: Trial,
    pub tick: Tick,
    /// The reference's and the copy's.
    pub states: [Value; 2],
    /// The reference's.
    pub checksum: u64,
    /// Where the copy failed, and the reference did not.
    pub fault: Option<Fault>,
    pub origin: Option<Origin<'a>>,
}

impl Finding<'_> {
    pub fn fields(&self, timeline: &Timeline) -> Vec<Difference> {
        let schema = &timeline.vocabulary().schema;
        let [a, b] = self.states.clone();
        schema.differences(&schema.comparison(), a, b)
    }
}

/// What a copy was last restored from.
pub struct Origin<'a> {
    pub tick: Tick,
    pub restore: Box<dyn Fn() -> Result<Box<dyn Sim>, Fault> + 'a>,
}

struct TrialCopy<'a> {
    trial: Trial,
    sim: Box<dyn Sim>,
    origin: Option<Origin<'a>>,
}

enum Mishap {
    Differs(Option<Fault>),
    CannotRestore(Fault),
    CannotDraw(Fault),
}

pub struct Lineup<'a> {
    timeline: &'a Timeline,
    program: Option<&'a Path>,
    copies: Vec<TrialCopy<'a>>,
    witnesses: Option<[Witness; 2]>,
    skipped: Vec<Skipped>,
}

impl<'a> Lineup<'a> {
    pub fn new(timeline: &'a Timeline, program: Option<&'a Path>) -> Self {
        Self { timeline, program, copies: Vec::new(), witnesses: None, skipped: Vec::new() }
    }

    pub fn into_skipped(self) -> Vec<Skipped> {
        self.skipped
    }

    pub fn play(&mut self, end: Tick, repeats: usize, job: &Job) -> Result<Option<Finding<'a>>, Stop> {
        let mut reference = self.new_game()?;
        let repeated = std::iter::repeat_n(Trial::RunAgain, repeats);
        for trial in repeated.chain([Trial::SerdeRoundTrip, Trial::Snapshot, Trial::Drawing]) {
            self.copies.push(TrialCopy { trial, sim: self.new_game()?, origin: None });
        }
        self.start_witnesses();

        job.begin(end.0.into());
        for tick in (0..=end.0).map(Tick) {
            if job.is_cancelled() {
                return Err(Stop::Cancelled);
            }
            if tick > Tick::ZERO {
                let stepped = self.timeline.history.step_into(tick, &mut *reference, Observation::Off);
                stepped.map_err(|fault| Stop::crash(tick, fault))?;
            }
            if let Some(finding) = self.compare_at(tick, &mut *reference)? {
                return Ok(Some(finding));
            }
            job.advance(1);
        }
        Ok(None)
    }

    fn new_game(&self) -> Result<Box<dyn Sim>, Stop> {
        thread::sleep(CLOCK_GAP);
        let started = self.timeline.engine().start(&self.timeline.history.start, Observation::Off);
        started.map_err(|fault| Stop::crash(Tick::ZERO, fault))
    }

    fn start_witnesses(&mut self) {
        let Some(program) = self.program else { return };
        let pair = SessionFile::of(self.timeline)
            .and_then(|session| Ok([Witness::start(program, &session)?, Witness::start(program, &session)?]));
        match pair {
            Ok(pair) => self.witnesses = Some(pair),
            Err(error) => self.skip(Trial::BetweenProcesses, Tick::ZERO, &error),
        }
    }

    fn skip(&mut self, check: Trial, tick: Tick, reason: &dyn std::fmt::Display) {
        self.skipped.push(Skipped { check, tick, reason: reason.to_string().replace('\n', ". ") });
    }

    /// Every copy is tried before any finding is returned, so that one hides no other's failure to run.
    fn compare_at(&mut self, tick: Tick, reference: &mut dyn Sim) -> Result<Option<Finding<'a>>, Stop> {
        let checksum = reference.checksum();
        let finding = |trial, states| Finding { trial, tick, states, checksum, fault: None, origin: None };
        let mut findings = Vec::new();
        match self.ask_witnesses(tick, reference, checksum) {
            Ok(difference) => findings.extend(difference.map(|(trial, states)| finding(trial, states))),
            Err(error) => {
                self.witnesses = None;
                self.skip(Trial::BetweenProcesses, tick, &error);
            }
        }

        let_the_clock_move(tick);
        for mut copy in std::mem::take(&mut self.copies) {
            match copy.reach(tick, checksum, self.timeline) {
                Ok(()) => self.copies.push(copy),
                Err(Mishap::CannotRestore(fault)) => self.skip(copy.trial, tick, &fault.message),
                Err(Mishap::CannotDraw(fault)) => return Err(Stop::crash(tick, fault)),
                Err(Mishap::Differs(fault)) => {
                    // After a fault, the copy's state is unusable.
                    let other = if fault.is_some() { reference.state() } else { copy.sim.state() };
                    let states = [reference.state().tree(), other.tree()];
                    findings.push(Finding { fault, origin: copy.origin, ..finding(copy.trial, states) });
                }
            }
        }
        Ok(findings.into_iter().min_by_key(|finding| finding.trial as u8))
    }

    fn ask_witnesses(
        &mut self,
        tick: Tick,
        reference: &dyn Sim,
        expected: u64,
    ) -> Result<Option<(Trial, [Value; 2])>, Error> {
        let Some([first, second]) = &mut self.witnesses else { return Ok(None) };
        let_the_clock_move(tick);
        let checksum = first.checksum_at(tick)?;
        let_the_clock_move(tick);
        Ok(if second.checksum_at(tick)? != checksum {
            Some((Trial::BetweenProcesses, [first.state()?, second.state()?]))
        } else if checksum != expected {
            Some((Trial::AgainstThisProcess, [reference.state().tree(), first.state()?]))
        } else {
            None
        })
    }
}

fn let_the_clock_move(tick: Tick) {
    if tick.0 < TICKS_WITH_CLOCK_GAP || tick.0 % 256 == 1 {
        thread::sleep(CLOCK_GAP);
    }
}

impl<'a> TrialCopy<'a> {
    fn reach(&mut self, tick: Tick, expected: u64, timeline: &'a Timeline) -> Result<(), Mishap> {
        if tick > Tick::ZERO {
            // Observing must not matter either.
            let stepped = timeline.history.step_into(tick, &mut *self.sim, Observation::On);
            stepped.map_err(|fault| Mishap::Differs(Some(fault)))?;
        }
        if self.trial == Trial::Drawing {
            self.sim.draw(&mut Scene::new(tick, None)).map_err(Mishap::CannotDraw)?;
        }
        self.expect(expected)?;

        let is_due = tick.0 < TICKS_RESTORED_EACH || tick.0.is_multiple_of(STRETCH_TICKS);
        if is_due && matches!(self.trial, Trial::SerdeRoundTrip | Trial::Snapshot) {
            self.restore(tick, timeline).map_err(Mishap::CannotRestore)?;
            self.expect(expected)?;
        }
        Ok(())
    }

    fn expect(&mut self, checksum: u64) -> Result<(), Mishap> {
        if self.sim.checksum() == checksum { Ok(()) } else { Err(Mishap::Differs(None)) }
    }

    fn restore(&mut self, tick: Tick, timeline: &'a Timeline) -> Result<(), Fault> {
        let origin = if self.trial == Trial::Snapshot {
            let snapshot = self.sim.snapshot()?;
            Origin { tick, restore: Box::new(move || snapshot.revive()) }
        } else {
            let saved = self.sim.save()?;
            let start = timeline.history.start_in_force(tick);
            Origin { tick, restore: Box::new(move || timeline.engine().resume(&start, &saved)) }
        };
        self.sim = (origin.restore)()?;
        self.origin = Some(origin);
        Ok(())
    }
}
