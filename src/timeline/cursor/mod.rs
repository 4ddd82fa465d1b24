//! A running game that can be moved to any tick of its timeline.

mod restoring;

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Timeline;
use super::activity::Pulse;
use super::scout::Scout;
use crate::base::{Error, Job, Tick, TickRange};
use crate::condition::Moment;
use crate::game::{Observation, TickLog};
use crate::inspect::{HashVersion, Value};
use crate::session::Crash;
use crate::sim::{Cause, Fault, Sim, Snapshot};

/// Sampling this often finds a divergence at a few percent of the cost of hashing every tick.
const SAMPLE_EVERY_TICKS: u32 = 64;
const BREADCRUMB_SPACING: u32 = 4;

/// Why a reader did not get where it was sent.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Stop {
    Crashed(Box<Crash>),
    Cancelled,
    Failed(Error),
}

impl From<Stop> for Error {
    fn from(stop: Stop) -> Self {
        match stop {
            Stop::Crashed(crash) => Self::new(crash),
            Stop::Cancelled => Self::new("it was cancelled"),
            Stop::Failed(error) => error,
        }
    }
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

impl Stop {
    pub fn crash(tick: Tick, fault: Fault) -> Self {
        Self::Crashed(Box::new(Crash { tick, fault }))
    }
}

/// How often a replay is compared with the recorded checksums.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Checking {
    /// Every 64th tick, the last, and wherever a longer seek ends.
    #[default]
    Sampled,
    EveryTick,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Needs {
    pub observation: Observation,
    pub checking: Checking,
}

impl Needs {
    pub const EVERYTHING: Self = Self { observation: Observation::On, checking: Checking::EveryTick };
    pub const CHECKSUMS: Self = Self { observation: Observation::Off, checking: Checking::EveryTick };
}

pub struct Cursor {
    timeline: Timeline,
    needs: Needs,
    pub job: Job,
    pulse: Pulse,
    /// `None` before the first seek and after a fault.
    sim: Option<Box<dyn Sim>>,
    tick: Tick,
    /// Whether the sim's log is that of `tick`.
    has_log: bool,
    checksum: Option<u64>,
    input_run: usize,
    /// Of the last step that was timed.
    step_cost: Option<Duration>,
    /// The snapshot that `sim` came from, which the next steps back are likely to start from too.
    origin: Option<(Tick, Arc<dyn Snapshot>)>,
    scout: Scout,
}

impl Cursor {
    /// A way back this short is likely to be followed by another, so it leaves snapshots close together.
    pub(super) const SHORT_WAY_TICKS: u32 = 128;

    pub fn new(timeline: &Timeline, needs: Needs, job: &Job) -> Self {
        Self {
            timeline: timeline.clone(),
            needs,
            job: job.clone(),
            pulse: timeline.activity().join(),
            sim: None,
            tick: Tick::ZERO,
            has_log: false,
            checksum: None,
            input_run: 0,
            step_cost: None,
            origin: None,
            scout: Scout::default(),
        }
    }

    /// Moves to another timeline, and says whether its own tick is the same there.
    pub fn switch_to(&mut self, timeline: &Timeline) -> bool {
        let history = &timeline.history;
        if self.tick > history.last_tick() || history.lineage(self.tick) != self.timeline.history.lineage(self.tick) {
            (self.sim, self.origin) = (None, None);
        }
        self.timeline = timeline.clone();
        self.checksum = None;
        self.sim.is_some()
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn tick(&self) -> Tick {
        self.tick
    }

    pub fn seek(&mut self, target: Tick) -> Result<(), Stop> {
        let target = target.min(self.timeline.history.last_tick());
        let observed = self.needs.observation == Observation::On;
        if self.sim.is_some() && self.tick == target && (self.has_log || !observed) {
            return Ok(());
        }
        if self.sim.is_some() && (1..=Self::SHORT_WAY_TICKS).contains(&self.tick.since(target)) {
            // Its ticks were just checked, and a hash would cost more than the steps.
            return if self.take_scouts_place(target) { Ok(()) } else { self.go_leaving_breadcrumbs(target) };
        }
        self.go(target, |_| Ok(()))?;
        self.check()
    }

    fn go(&mut self, target: Tick, mut after_step: impl FnMut(&mut Self) -> Result<(), Stop>) -> Result<(), Stop> {
        // A tick's log comes from stepping into it.
        let observed = self.needs.observation == Observation::On;
        self.rewind_to_at_most(if observed { target.0.checked_sub(1).map(Tick) } else { Some(target) })?;
        while self.tick < target {
            self.step(if self.tick + 1 == target { self.needs.observation } else { Observation::Off })?;
            after_step(self)?;
        }
        Ok(())
    }

    pub(super) fn go_leaving_breadcrumbs(&mut self, target: Tick) -> Result<(), Stop> {
        self.go(target, |cursor| {
            let is_near = target.since(cursor.tick) <= Self::SHORT_WAY_TICKS;
            if is_near && cursor.tick.0.is_multiple_of(BREADCRUMB_SPACING) {
                cursor.keep_snapshot(None)
            } else {
                Ok(())
            }
        })
    }

    fn take_scouts_place(&mut self, target: Tick) -> bool {
        if !self.timeline.store().costs.are_snapshots_costly() || self.timeline.engine().facts().single_threaded {
            return false;
        }
        let left_behind =
            Self { sim: self.sim.take(), tick: self.tick, ..Self::new(&self.timeline, self.needs, &self.job) };
        let Some(mut there) = self.scout.meet_at(target, left_behind) else { return false };
        // The past may have been changed since it set out.
        let is_same_past = there.switch_to(&self.timeline);
        if is_same_past {
            (self.sim, self.tick, self.has_log, self.checksum) = (there.sim, there.tick, there.has_log, there.checksum);
            self.origin = there.origin;
        }
        is_same_past
    }

    /// Steps one tick, or returns false at the end.
    #[inline]
    pub fn advance(&mut self) -> Result<bool, Stop> {
        let has_next = self.sim.is_some() && self.tick < self.timeline.history.last_tick();
        if has_next {
            self.step(self.needs.observation)?;
        }
        Ok(has_next)
    }

    /// Goes to the best place from which to step on: where it is, a snapshot, or a new game.
    fn rewind_to_at_most(&mut self, latest: Option<Tick>) -> Result<(), Stop> {
        if self.origin.is_some() && self.timeline.store().bad_restore().is_some() {
            (self.sim, self.origin) = (None, None);
        }
        let history = &self.timeline.history;
        let can_stay = self.sim.is_some() && Some(self.tick) <= latest;
        let earliest = if can_stay { self.tick + BREADCRUMB_SPACING } else { Tick::ZERO };
        let snapshot = latest.and_then(|latest| {
            let is_close = |(tick, _): &mut (Tick, _)| (*tick..*tick + BREADCRUMB_SPACING).contains(&latest);
            let origin = self.origin.take_if(|origin| !can_stay && is_close(origin));
            origin.or_else(|| self.timeline.store().latest_in(TickRange::new(earliest, latest), history))
        });
        if can_stay && snapshot.is_none() {
            return Ok(());
        }
        (self.sim, self.checksum, self.has_log) = (None, None, snapshot.is_none());
        self.tick = snapshot.as_ref().map_or(Tick::ZERO, |(tick, _)| *tick);
        let sim = match &snapshot {
            Some((_, snapshot)) => match snapshot.revive() {
                Ok(sim) => Ok(sim),
                Err(fault) => {
                    self.timeline.store().distrust_snapshots(fault.message);
                    return self.rewind_to_at_most(latest);
                }
            },
            None => self.refuse_hang(Tick::ZERO).and_then(|()| {
                self.pulse.during(Tick::ZERO, || self.timeline.engine().start(&history.start, self.needs.observation))
            }),
        };
        self.origin = snapshot;
        self.sim = Some(sim.map_err(|fault| Stop::crash(self.tick, fault))?);
        if self.origin.is_none() { self.arrive() } else { Ok(()) }
    }

    /// A step that is known never to return is not taken again.
    #[inline]
    fn refuse_hang(&self, tick: Tick) -> Result<(), Fault> {
        match &self.timeline.history.crash {
            Some(crash) if crash.tick == tick && crash.fault.cause == Cause::Hang => Err(crash.fault.clone()),
            _ => Ok(()),
        }
    }

    #[inline]
    fn step(&mut self, observation: Observation) -> Result<(), Stop> {
        if self.job.is_cancelled() {
            return Err(Stop::Cancelled);
        }
        let next = self.tick + 1;
        self.refuse_hang(next).map_err(|fault| Stop::crash(next, fault))?;
        let (history, Some(sim)) = (&self.timeline.history, &mut self.sim) else { return Err(Stop::Cancelled) };
        let frames = history.inputs.at_near(next, &mut self.input_run);
        let timer = self.timeline.store().wants(next).then(Instant::now);
        let stepped = self.pulse.during(next, || {
            if !history.edits().is_empty() {
                history.edits_at(self.tick).iter().try_for_each(|edit| sim.apply(&edit.change))?;
            }
            sim.step(frames, observation)
        });
        if let Err(fault) = stepped {
            self.sim = None;
            return Err(Stop::crash(next, fault));
        }
        if let Some(timer) = timer {
            self.step_cost = Some(timer.elapsed()).filter(|cost| !cost.is_zero());
        }
        (self.tick, self.checksum, self.has_log) = (next, None, observation == Observation::On);
        self.arrive()
    }

    #[inline]
    fn arrive(&mut self) -> Result<(), Stop> {
        let is_sample =
            self.tick.0.is_multiple_of(SAMPLE_EVERY_TICKS) || self.tick == self.timeline.history.last_tick();
        if is_sample || self.needs.checking == Checking::EveryTick {
            self.check()?;
        }
        if self.timeline.store().wants(self.tick) { self.keep_snapshot(self.step_cost) } else { Ok(()) }
    }

    fn check(&mut self) -> Result<(), Stop> {
        if self.tick < self.timeline.history.checksums.next_tick() && !self.timeline.has_changed_shape() {
            let checksum = self.checksum();
            if self.timeline.history.checksums.agrees(self.tick, checksum) == Some(false) {
                return self.explain_mismatch();
            }
        }
        Ok(())
    }

    /// With the cost of a step, the store also learns how far apart to keep them.
    fn keep_snapshot(&mut self, step_cost: Option<Duration>) -> Result<(), Stop> {
        let (store, history) = (self.timeline.store(), &self.timeline.history);
        let lineage = history.lineage(self.tick);
        let Some(sim) = self.sim.as_mut().filter(|_| store.would_keep(self.tick, lineage)) else { return Ok(()) };
        let timed = step_cost.map(|cost| (cost, Instant::now()));
        store.insert((self.tick, lineage), history, sim.snapshot().map_err(|fault| Stop::crash(self.tick, fault))?);
        if let Some((step_cost, began)) = timed {
            store.costs.learn(step_cost, began.elapsed());
        }
        if self.origin.is_none() && store.is_audit_due() { self.audit_snapshots() } else { Ok(()) }
    }

    /// The hash of the state at the cursor.
    #[inline]
    pub fn checksum(&mut self) -> u64 {
        let version = self.timeline.history.hash;
        *self.checksum.get_or_insert_with(|| self.sim.as_mut().map_or(0, |sim| sim.checksum_by(version)))
    }

    /// As [`Self::checksum`], by the hash that sees the most, whichever the record has.
    pub fn exact_checksum(&mut self) -> u64 {
        if self.timeline.history.hash == HashVersion::NEWEST {
            return self.checksum();
        }
        self.sim.as_mut().map_or(0, |sim| sim.checksum())
    }

    #[inline]
    pub fn moment(&self) -> Moment<'_> {
        let Some(sim) = &self.sim else {
            return Moment { tick: self.tick, state: &Value::Null, frames: &[], log: TickLog::EMPTY };
        };
        let frames = if self.tick == Tick::ZERO {
            &[]
        } else {
            self.timeline.history.inputs.at_near(self.tick, &mut { self.input_run })
        };
        Moment { tick: self.tick, state: sim.state(), frames, log: sim.log() }
    }

    /// A copy of the game with the edits that follow this tick, if there are any.
    pub fn edited_copy(&mut self) -> Result<Option<Box<dyn Sim>>, Stop> {
        let (history, tick) = (Arc::clone(&self.timeline.history), self.tick);
        if history.edits_at(tick).is_empty() {
            return Ok(None);
        }
        let mut copy = self.copy_of_game()?;
        // An edit that fails is met again by the next step, which reports it.
        Ok(history.edits_at(tick).iter().try_for_each(|edit| copy.apply(&edit.change)).ok().map(|()| copy))
    }

    /// Works on the game at the cursor, which `work` must leave as it is.
    pub fn with_sim<T>(&mut self, work: impl FnOnce(&mut dyn Sim) -> Result<T, Fault>) -> Result<T, Stop> {
        let sim = self.sim.as_deref_mut().ok_or(Stop::Cancelled)?;
        work(sim).map_err(|fault| Stop::crash(self.tick, fault))
    }
}
