//! A running game that can be moved to any tick of its timeline.
//!
//! A [`Cursor`] goes to the nearest snapshot before a tick, and has its [`Runner`] play on from there. It
//! plays in batches, and between two it compares the state with the record and leaves a snapshot.

mod restoring;

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use super::{Timeline, costs};
use crate::base::{Instant, Job, Tick, TickRange};
use crate::game::Observation;
use crate::inspect::Projection;
use crate::sim::{BatchOptions, Runner, Snapshot, Stop, TickContext};

/// Sampling this often finds a divergence at a few percent of the cost of hashing every tick.
const SAMPLE_EVERY_TICKS: u32 = 64;
/// A way back this short is likely to be followed by another, so it leaves snapshots close together.
const SHORT_WAY_TICKS: u32 = 128;
const CLOSE_SPACING: u32 = 4;

/// How often a replay is hashed, and compared with the record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ChecksumMode {
    /// Every 64th tick or, for a child, at the end of each batch; the last, and wherever a longer seek ends.
    #[default]
    Sampled,
    /// Each tick is also shown with its checksum.
    EveryTick,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ReadOptions {
    pub observation: Observation,
    pub checking: ChecksumMode,
}

impl ReadOptions {
    #[cfg(feature = "cli")]
    pub const EVERYTHING: Self = Self { observation: Observation::On, checking: ChecksumMode::EveryTick };
    pub const CHECKSUMS: Self = Self { observation: Observation::Off, checking: ChecksumMode::EveryTick };
}

pub struct Cursor {
    timeline: Timeline,
    pub read_options: ReadOptions,
    /// All that is extracted from the states that `read_to` shows. `None` is the whole of them.
    pub paths: Option<Arc<Projection>>,
    runner: Runner,
    /// How much of its tick's log the game has.
    logged: Observation,
    checksum: Option<u64>,
    /// The snapshot that the game came from, which the next steps back are likely to start from too.
    origin: Option<Arc<Snapshot>>,
}

fn ignore(_: &TickContext<'_>) -> ControlFlow<()> {
    ControlFlow::Continue(())
}

impl Cursor {
    pub fn new(timeline: &Timeline, read_options: ReadOptions, job: &Job) -> Self {
        let runner = Runner::new(&timeline.shared.cached_backend, job);
        Self {
            timeline: timeline.clone(),
            read_options,
            paths: None,
            runner,
            logged: Observation::Off,
            checksum: None,
            origin: None,
        }
    }

    /// Moves to another timeline, and says whether its own tick is the same there.
    #[cfg(feature = "cli")]
    pub fn switch_to(&mut self, timeline: &Timeline) -> bool {
        let tick = self.tick();
        if tick > timeline.history.last_tick() || timeline.history.lineage(tick) != self.timeline.history.lineage(tick)
        {
            self.drop_game();
        }
        self.timeline = timeline.clone();
        self.checksum = None;
        self.runner.has_game()
    }

    fn drop_game(&mut self) {
        self.runner.drop_game();
        self.origin = None;
    }

    #[cfg(feature = "cli")]
    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn tick(&self) -> Tick {
        self.runner.tick()
    }

    pub fn job(&self) -> &Job {
        self.runner.job()
    }

    /// To save, draw or copy the game. It must be left on its tick.
    pub fn runner(&mut self) -> &mut Runner {
        &mut self.runner
    }

    pub fn seek(&mut self, target: Tick) -> Result<(), Stop> {
        let target = target.min(self.timeline.history.last_tick());
        let wants_log = self.read_options.observation.is_on();
        if self.runner.has_run_ahead() {
            self.drop_game();
        }
        if self.runner.has_game() && self.tick() == target && self.logged >= self.read_options.observation {
            return Ok(());
        }
        let is_short_way_back = self.runner.has_game() && (1..=SHORT_WAY_TICKS).contains(&self.tick().since(target));

        // A tick's log comes from stepping into it.
        let latest = if wants_log { target.0.checked_sub(1).map(Tick) } else { Some(target) };
        self.rewind_to_at_most(latest)?;
        let unobserved_until = latest.unwrap_or_default();
        if is_short_way_back && self.timeline.backend().info().restores {
            self.play_leaving_snapshots(unobserved_until)?;
        }
        self.pass_to(unobserved_until, Observation::Off)?;
        self.pass_to(target, self.read_options.observation)?;
        // Those ticks were just checked, and a hash would cost more than the steps.
        if is_short_way_back { Ok(()) } else { self.check() }
    }

    fn play_leaving_snapshots(&mut self, target: Tick) -> Result<(), Stop> {
        let first = (self.tick() + 1).max(target - SHORT_WAY_TICKS).0.next_multiple_of(CLOSE_SPACING);
        for tick in (first..=target.0).step_by(CLOSE_SPACING as usize) {
            self.pass_to(Tick(tick), Observation::Off)?;
            self.keep_snapshot(None)?;
        }
        Ok(())
    }

    /// Steps on to `limit` or the end, and shows each new tick to `visit`, which may stop it there.
    #[inline]
    pub fn read_to(
        &mut self,
        limit: Tick,
        mut visit: impl FnMut(&TickContext<'_>) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        let paths = self.paths.clone();
        let options =
            BatchOptions { log: self.read_options.observation, paths: paths.as_deref(), ..BatchOptions::default() };
        self.play_to(limit.min(self.timeline.history.last_tick()), options, &mut visit)
    }

    fn pass_to(&mut self, target: Tick, log: Observation) -> Result<(), Stop> {
        self.play_to(target, BatchOptions { log, ..BatchOptions::NOTHING }, &mut ignore)
    }

    /// Steps one tick, or returns false at the end.
    pub fn advance(&mut self) -> Result<bool, Stop> {
        let tick = self.tick();
        self.read_to(tick + 1, ignore)?;
        Ok(self.tick() > tick)
    }

    /// Shows the tick at the cursor.
    pub fn read<T>(&mut self, read: impl FnOnce(&TickContext<'_>) -> T) -> Result<T, Stop> {
        let checksum =
            if self.read_options.checking == ChecksumMode::EveryTick { Some(self.checksum()?) } else { None };
        self.runner
            .read(self.timeline.history.inputs.at(self.tick()), |context| read(&TickContext { checksum, ..*context }))
    }

    /// Goes to the best place from which to step on: where it is, a snapshot, or a new game.
    fn rewind_to_at_most(&mut self, latest: Option<Tick>) -> Result<(), Stop> {
        if self.origin.is_some() && self.timeline.store().bad_restore().is_some() {
            self.drop_game();
        }
        let can_stay = self.runner.has_game() && Some(self.tick()) <= latest;
        let snapshot = latest.and_then(|latest| self.best_snapshot(latest, can_stay));
        if can_stay && snapshot.is_none() {
            return Ok(());
        }

        self.drop_game();
        self.checksum = None;
        if let Some(snapshot) = snapshot {
            match self.runner.restore(&snapshot) {
                Ok(()) => {
                    self.logged = Observation::Off;
                    self.origin = Some(snapshot);
                    return Ok(());
                }
                Err(stop) => self.timeline.store().distrust_snapshots(stop.into_fault()?.message),
            }
        }
        if let Some(hang) = self.timeline.known_hang().filter(|hang| hang.tick == Tick::ZERO) {
            return Err(hang.clone().into());
        }
        self.runner.start(&self.timeline.history.start, self.read_options.observation)?;
        self.logged = self.read_options.observation;
        self.arrive(None)
    }

    fn best_snapshot(&mut self, latest: Tick, can_stay: bool) -> Option<Arc<Snapshot>> {
        let is_close = |origin: &mut Arc<Snapshot>| (origin.tick..origin.tick + CLOSE_SPACING).contains(&latest);
        let earliest = if can_stay { self.tick() + CLOSE_SPACING } else { Tick::ZERO };
        let origin = if can_stay { None } else { self.origin.take_if(is_close) };
        origin.or_else(|| self.timeline.store().latest_in(TickRange::new(earliest, latest), &self.timeline.history))
    }

    #[inline]
    fn play_to(
        &mut self,
        target: Tick,
        options: BatchOptions<'_>,
        visit: &mut impl FnMut(&TickContext<'_>) -> ControlFlow<()>,
    ) -> Result<(), Stop> {
        while self.tick() < target {
            let spacing =
                self.timeline.store().spacing().unwrap_or_else(|| costs::batch_ticks(&**self.timeline.backend()));
            let mut end = Tick((self.tick().0 | (spacing - 1)) + 1).min(target);
            if let Some(hang) = self.timeline.known_hang().filter(|hang| hang.tick > self.tick()) {
                if hang.tick == self.tick() + 1 {
                    return Err(hang.clone().into());
                }
                end = end.min(hang.tick - 1);
            }
            if self.play_batch(end, options, visit)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    #[inline]
    fn play_batch(
        &mut self,
        end: Tick,
        options: BatchOptions<'_>,
        visit: &mut impl FnMut(&TickContext<'_>) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>, Stop> {
        let from = self.tick();
        let history = &self.timeline.history;
        let checksum = (self.read_options.checking == ChecksumMode::EveryTick).then_some(history.hash);
        let options = BatchOptions { checksum, ..options };
        let is_compared = options.checksum.is_some()
            && from < history.end_of_record()
            && !self.timeline.has_changed_shape()
            && self.timeline.mismatch().is_none_or(|known| known > from);
        let timer = self.wants_snapshot_at(end).then(Instant::now);

        let mut is_mismatch = false;
        let played = self.runner.run(history.steps(from, end), options, |context| {
            self.checksum = context.checksum;
            is_mismatch = is_compared && context.checksum.is_some_and(|hash| history.contradicts(context.tick, hash));
            if is_mismatch { ControlFlow::Break(()) } else { visit(context) }
        });
        if self.tick() > from {
            self.logged = options.log;
        }
        let mut flow = played?;
        let step_cost = timer.map(|timer| timer.elapsed() / self.tick().since(from)).filter(|cost| !cost.is_zero());
        if is_mismatch {
            self.explain_mismatch()?;
            flow = self.read(visit)?;
        }
        if !self.runner.has_run_ahead() {
            self.arrive(step_cost)?;
        }
        Ok(flow)
    }

    fn arrive(&mut self, step_cost: Option<Duration>) -> Result<(), Stop> {
        let tick = self.tick();
        if tick.0.is_multiple_of(SAMPLE_EVERY_TICKS) || tick == self.timeline.history.last_tick() {
            self.check()?;
        }
        if self.wants_snapshot_at(tick) { self.keep_snapshot(step_cost) } else { Ok(()) }
    }

    fn wants_snapshot_at(&self, tick: Tick) -> bool {
        self.timeline.store().spacing().is_some_and(|spacing| tick.0 & (spacing - 1) == 0)
    }

    fn has_record(&self) -> bool {
        self.timeline.history.has_record_of(self.tick()) && !self.timeline.has_changed_shape()
    }

    fn check(&mut self) -> Result<(), Stop> {
        if !self.has_record() {
            return Ok(());
        }
        let checksum = self.checksum()?;
        if self.timeline.history.contradicts(self.tick(), checksum) { self.explain_mismatch() } else { Ok(()) }
    }

    /// With the cost of a step, the store also learns how far apart to keep them.
    fn keep_snapshot(&mut self, step_cost: Option<Duration>) -> Result<(), Stop> {
        let store = self.timeline.store();
        let history = &self.timeline.history;
        let key = (self.tick(), history.lineage(self.tick()));
        if !store.would_keep(key.0, key.1) {
            return Ok(());
        }
        let snapshot_cost = store.keep(key, history, &mut self.runner)?;
        if let Some(step_cost) = step_cost {
            store.costs.learn(step_cost, snapshot_cost);
        }
        let can_restore_badly = self.timeline.backend().info().restores;
        if can_restore_badly && self.origin.is_none() && store.is_audit_due() { self.audit_snapshots() } else { Ok(()) }
    }

    /// The hash of the state at the cursor, as the record would have it.
    pub fn checksum(&mut self) -> Result<u64, Stop> {
        match self.checksum {
            Some(known) => Ok(known),
            None => Ok(*self.checksum.insert(self.runner.checksum(self.timeline.history.hash)?)),
        }
    }

    /// A copy of the game with the edits that follow this tick, if there are any.
    #[cfg(feature = "cli")]
    pub fn edited_copy(&mut self) -> Result<Option<Runner>, Stop> {
        let history = Arc::clone(&self.timeline.history);
        let edits = history.edits_at(self.tick());
        if edits.is_empty() {
            return Ok(None);
        }
        let mut copy = self.copy_of_game()?;
        // An edit that fails is met again by the next step, which reports it.
        Ok(edits.iter().all(|edit| copy.apply(&edit.change).is_ok()).then_some(copy))
    }
}
