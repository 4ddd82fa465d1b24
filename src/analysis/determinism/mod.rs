//! Is the game deterministic? Copies of it run side by side, each treated in a way that should not matter.

mod cause;
mod witness;

pub use cause::Suspect;
pub use witness::{WITNESS_COMMAND, testify};

use std::path::Path;
use std::thread;
use std::time::Duration;

use super::{Evidence, Status, Verdict, verify};
use crate::base::{Error, Job, Tick};
use crate::game::Observation;
use crate::game::scene::Scene;
use crate::inspect::Value;
use crate::session::History;
use crate::sim::{Fault, Phase, Sim};
use crate::timeline::{Stop, Timeline};
use witness::Witness;

/// Short, so that a skipped field is likely to be in use when a stretch begins.
const STRETCH_TICKS: u32 = 32;
/// A game that reads the clock in milliseconds must see different times in different copies.
const CLOCK_GAP: Duration = Duration::from_millis(2);
const TICKS_WITH_CLOCK_GAP: u32 = 16;

/// What a copy of the game goes through. Earlier ones explain later ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trial {
    /// Two more processes, compared with each other.
    BetweenProcesses,
    RunAgain,
    AgainstThisProcess,
    SerdeRoundTrip,
    Snapshot,
    Drawing,
}

impl Trial {
    fn describe(self) -> &'static str {
        match self {
            Self::BetweenProcesses => "two fresh processes differ",
            Self::RunAgain => "a second run in the same process differs",
            Self::AgainstThisProcess => "a run in a second process differs",
            Self::SerdeRoundTrip => "a run from a serde round trip differs",
            Self::Snapshot => "a run from a snapshot differs",
            Self::Drawing => "a run that draws each tick differs",
        }
    }
}

struct Finding {
    trial: Trial,
    tick: Tick,
    /// The reference's and the copy's.
    states: [Value; 2],
    /// The same tick in the copies that had not reached it yet, each a moment later than the last.
    later: Vec<Value>,
}

/// As [`verify`], after checking that the game is deterministic. `program` is run for the second process.
pub fn verify_deeply(timeline: &Timeline, program: Option<&Path>, job: &Job) -> Verdict {
    let plain = verify(timeline, job);
    if plain.status == Status::Error {
        return plain;
    }
    let end = if plain.status == Status::Reproduces { plain.tick.map(|tick| tick - 1) } else { None };
    match first_finding(timeline, end.unwrap_or(timeline.history.last_good_tick()), program, job) {
        Ok(Some(finding)) => report(timeline, finding),
        Ok(None) if plain.status == Status::Diverged => Verdict { suspect: Some(Suspect::ChangedBuild), ..plain },
        Ok(None) => {
            let processes = if program.is_some() { " and in other processes" } else { "" };
            let summary = format!(
                "{}; also when run again, from snapshots, through serde, while drawing{processes}",
                plain.summary
            );
            Verdict { summary, ..plain }
        }
        Err(Stop::Crashed(_)) if !plain.status.passes() => plain,
        Err(Stop::Crashed(crash)) if crash.fault.phase == Phase::Draw => {
            Verdict { tick: Some(crash.tick), ..Verdict::new(Status::Reproduces, crash) }
        }
        Err(stop) => Verdict::new(Status::Error, Error::from(stop)),
    }
}

fn report(timeline: &Timeline, Finding { trial, tick, states, later }: Finding) -> Verdict {
    let schema = &timeline.vocabulary().schema;
    let [a, b] = states.clone();
    let fields = schema.differences(&schema.comparison(), a, b);
    let suspect =
        Suspect::of(trial, &states, &later, &fields.iter().map(|field| schema.expand(&field.path)).collect::<Vec<_>>());
    let summary = format!("the game is not deterministic: at tick {tick} {}", trial.describe());
    Verdict {
        status: Status::Diverged,
        summary,
        tick: Some(tick),
        evidence: Some(Evidence { tick, fields }),
        suspect: Some(suspect),
        has_new_fault: true,
        warnings: Vec::new(),
        from_snapshot: None,
    }
}

fn first_finding(timeline: &Timeline, end: Tick, program: Option<&Path>, job: &Job) -> Result<Option<Finding>, Stop> {
    let mut lineup = Lineup::new(timeline, program)?;
    job.begin(end.0.into());
    for tick in (0..=end.0).map(Tick) {
        if job.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        if let Some(finding) = lineup.reach(tick)? {
            return Ok(Some(finding));
        }
        job.advance(1);
    }
    Ok(None)
}

struct Lineup<'a> {
    timeline: &'a Timeline,
    reference: Box<dyn Sim>,
    copies: Vec<(Trial, Box<dyn Sim>)>,
    witnesses: Option<[Witness; 2]>,
}

impl<'a> Lineup<'a> {
    fn new(timeline: &'a Timeline, program: Option<&Path>) -> Result<Self, Stop> {
        let start = || {
            thread::sleep(CLOCK_GAP);
            timeline
                .engine()
                .start(&timeline.history.start, Observation::Off)
                .map_err(|fault| Stop::crash(Tick::ZERO, fault))
        };
        let trials = [Trial::RunAgain, Trial::SerdeRoundTrip, Trial::Snapshot, Trial::Drawing];
        Ok(Self {
            timeline,
            reference: start()?,
            copies: trials.into_iter().map(|trial| Ok((trial, start()?))).collect::<Result<_, Stop>>()?,
            witnesses: program.map(|program| Witness::pair(program, timeline)).transpose()?,
        })
    }

    fn finding(
        &mut self,
        trial: Trial,
        tick: Tick,
        states: [Value; 2],
        first_unstepped: usize,
    ) -> Result<Option<Finding>, Stop> {
        let later = self.copies[first_unstepped..].iter_mut().map(|(_, copy)| {
            thread::sleep(CLOCK_GAP);
            step_to(&mut **copy, &self.timeline.history, tick, Observation::Off).map(|()| copy.state().tree())
        });
        let later = later.collect::<Result<_, _>>().map_err(|fault| Stop::crash(tick, fault))?;
        Ok(Some(Finding { trial, tick, states, later }))
    }

    fn reach(&mut self, tick: Tick) -> Result<Option<Finding>, Stop> {
        let (history, crashed) = (&self.timeline.history, |fault| Stop::crash(tick, fault));
        let pause = || {
            thread::sleep(if tick.0 < TICKS_WITH_CLOCK_GAP || tick.0 % 256 == 1 { CLOCK_GAP } else { Duration::ZERO })
        };
        step_to(&mut *self.reference, history, tick, Observation::Off).map_err(crashed)?;
        let expected = self.reference.checksum();
        let mut testimony = [expected; 2];
        for (witness, checksum) in self.witnesses.iter_mut().flatten().zip(&mut testimony) {
            pause();
            *checksum = witness.checksum_at_next_tick()?;
        }
        if let Some([a, b]) = self.witnesses.as_mut().filter(|_| testimony[0] != testimony[1]) {
            let states = [a.state()?, b.state()?];
            return self.finding(Trial::BetweenProcesses, tick, states, 0);
        }
        pause();
        for (index, (trial, copy)) in self.copies.iter_mut().enumerate() {
            // Observing must not matter either.
            step_to(&mut **copy, history, tick, Observation::On).map_err(crashed)?;
            match trial {
                Trial::Drawing => copy.draw(&mut Scene::new(tick, None)).map_err(crashed)?,
                _ if !tick.0.is_multiple_of(STRETCH_TICKS) || copy.checksum() != expected => {}
                Trial::Snapshot => *copy = copy.snapshot().and_then(|snapshot| snapshot.revive()).map_err(crashed)?,
                Trial::SerdeRoundTrip => {
                    let resumed = copy
                        .save()
                        .and_then(|saved| self.timeline.engine().resume(&history.start_in_force(tick), &saved));
                    *copy = resumed.map_err(crashed)?;
                }
                _ => {}
            }
            if copy.checksum() != expected {
                let (trial, states) = (*trial, [self.reference.state().tree(), copy.state().tree()]);
                return self.finding(trial, tick, states, index + 1);
            }
        }
        match self.witnesses.as_mut().filter(|_| testimony[0] != expected) {
            Some([witness, _]) => Ok(Some(Finding {
                trial: Trial::AgainstThisProcess,
                tick,
                states: [self.reference.state().tree(), witness.state()?],
                later: Vec::new(),
            })),
            None => Ok(None),
        }
    }
}

fn step_to(sim: &mut dyn Sim, history: &History, tick: Tick, observation: Observation) -> Result<(), Fault> {
    if tick == Tick::ZERO {
        return Ok(());
    }
    history.edits_at(tick - 1).iter().try_for_each(|edit| sim.apply(&edit.change))?;
    sim.step(history.inputs.at(tick), observation)
}
