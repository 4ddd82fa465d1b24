//! The one caller of a running game's code.
//!
//! A [`Runner`] holds one copy of a game. It starts, restores, steps, reads and hashes it, always under the
//! panic guard and with a heartbeat for its job's watchdog, so any of its calls can fail with a
//! [`Crash`](super::Crash) at an exact tick. It steps in batches: a series of [`Step`]s, and what to read after each.

use std::iter;
use std::ops::ControlFlow;
use std::sync::Arc;
#[cfg(feature = "cli")]
use std::time::Duration;

#[cfg(feature = "serve")]
use super::Change;
use super::{
    Backend, CallError, Edit, Fault, Instance, InstanceSnapshot, Monitor, Phase, SavedState, Start, Stop, guard,
};
use crate::base::{Call, Job, Tick};
#[cfg(feature = "serve")]
use crate::game::scene::Scene;
use crate::game::{Observation, PlayerInput, TickLog};
use crate::inspect::{HashVersion, Inspect, Projection, Value};

/// What leads from one tick to the next.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    /// Applied first.
    pub edits: &'a [Edit],
    /// One for each player.
    pub player_inputs: &'a [PlayerInput],
}

/// What a batch gathers on each tick.
#[derive(Clone, Copy, Default)]
pub struct BatchOptions<'a> {
    pub log: Observation,
    pub checksum: Option<HashVersion>,
    /// All that will be extracted from the state, so that a child need send no more. `None` is the whole state.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub paths: Option<&'a Projection>,
    /// Whether each tick will be drawn too.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub scenes: bool,
}

impl BatchOptions<'_> {
    pub const NOTHING: Self =
        Self { log: Observation::Off, checksum: None, paths: Some(Projection::NONE), scenes: false };
}

/// All that can be known of one tick.
#[derive(Clone, Copy)]
pub struct TickContext<'a> {
    pub tick: Tick,
    pub state: &'a dyn Inspect,
    /// The inputs that led to this tick; none at tick 0.
    pub player_inputs: &'a [PlayerInput],
    pub log: &'a TickLog,
    /// Where it was asked for.
    pub checksum: Option<u64>,
}

impl<'a> TickContext<'a> {
    /// Of a state that was not played here.
    pub fn of_state(tick: Tick, state: &'a dyn Inspect) -> Self {
        Self { tick, state, player_inputs: &[], log: TickLog::EMPTY, checksum: None }
    }
}

/// A game at some tick, kept in memory.
pub struct Snapshot {
    pub tick: Tick,
    copy: Box<dyn InstanceSnapshot>,
}

impl Snapshot {
    pub fn size_bytes(&self) -> usize {
        self.copy.size_bytes()
    }

    pub fn is_clone(&self) -> bool {
        self.copy.is_clone()
    }
}

pub struct Runner {
    backend: Arc<dyn Backend>,
    /// `None` before the first start, and after a step or an edit has failed.
    instance: Option<Box<dyn Instance>>,
    tick: Tick,
    monitor: Monitor,
}

impl Runner {
    pub fn new(backend: &Arc<dyn Backend>, job: &Job) -> Self {
        Self { backend: Arc::clone(backend), instance: None, tick: Tick::ZERO, monitor: Monitor::new(job) }
    }

    pub fn started(backend: &Arc<dyn Backend>, start: &Start, job: &Job) -> Result<Self, Stop> {
        let mut runner = Self::new(backend, job);
        runner.start(start, Observation::Off)?;
        Ok(runner)
    }

    pub fn job(&self) -> &Job {
        &self.monitor.job
    }

    #[cfg(feature = "cli")]
    pub fn set_job(&mut self, job: &Job) {
        if !std::ptr::eq(job.watchdog(), self.job().watchdog()) {
            self.monitor.heartbeat = job.watchdog().add();
        }
        self.monitor.job = job.clone();
    }

    /// How long a child may take over one call. Returns the time that it had.
    #[cfg(feature = "cli")]
    pub fn set_hang_timeout(&mut self, timeout: Duration) -> Duration {
        std::mem::replace(&mut self.monitor.hang_timeout, timeout)
    }

    pub fn tick(&self) -> Tick {
        self.tick
    }

    pub fn has_game(&self) -> bool {
        self.instance.is_some()
    }

    /// If so, a snapshot is likely to be the quicker way to its tick.
    pub fn has_run_ahead(&self) -> bool {
        self.instance.as_ref().is_some_and(|instance| instance.has_run_ahead())
    }

    pub fn drop_game(&mut self) {
        self.instance = None;
    }

    pub fn start(&mut self, start: &Start, log: Observation) -> Result<(), Stop> {
        match &start.snapshot {
            Some(saved) => self.resume(start, saved, Tick::ZERO),
            None => self.load(Tick::ZERO, Phase::New, |backend, monitor| backend.start(start, log, monitor)),
        }
    }

    /// From a state as a file holds it. `start` has the level and tuning in force there.
    pub fn resume(&mut self, start: &Start, saved: &SavedState, tick: Tick) -> Result<(), Stop> {
        self.load(tick, Phase::Serde, |backend, monitor| backend.resume(start, saved, monitor))
    }

    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Stop> {
        self.load(snapshot.tick, Phase::Serde, |_, monitor| snapshot.copy.restore(monitor))
    }

    fn load(
        &mut self,
        tick: Tick,
        phase: Phase,
        make: impl FnOnce(&dyn Backend, &mut Monitor) -> Result<Box<dyn Instance>, CallError>,
    ) -> Result<(), Stop> {
        self.instance = None;
        self.tick = tick;
        self.instance = Some(watched(&mut self.monitor, tick, phase, |monitor| make(&*self.backend, monitor))?);
        Ok(())
    }

    /// Plays the steps, and shows each tick to `visit`, which may end the batch there.
    #[inline]
    pub fn run<'a>(
        &mut self,
        mut steps: impl Iterator<Item = Step<'a>> + Clone,
        options: BatchOptions<'_>,
        mut visit: impl FnMut(&TickContext<'_>) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>, Stop> {
        let Self { instance: Some(instance), tick, monitor, .. } = self else { return Err(Stop::Cancelled) };
        let mut phase = Phase::Step;
        // One guard for the whole batch, because `visit` runs the game's `Serialize`.
        let played = guard(Phase::Step, || {
            let mut prepared = 0;
            while let Some(Step { edits, player_inputs }) = steps.next() {
                if monitor.is_cancelled() {
                    return Ok(None);
                }
                *tick = *tick + 1;
                monitor.heartbeat.enter(Call { tick: *tick, kind: Phase::Step as u8 });
                phase = Phase::Edit;
                for edit in edits {
                    instance.apply(&edit.change, monitor)?;
                }
                phase = Phase::Step;
                if prepared == 0 {
                    let until_an_edit = steps.clone().take_while(|step| step.edits.is_empty());
                    let mut upcoming = iter::once(player_inputs).chain(until_an_edit.map(|step| step.player_inputs));
                    prepared = instance.prepare(&mut upcoming, options, monitor)?;
                }
                prepared -= 1;
                instance.step(player_inputs, options.log, monitor)?;
                phase = Phase::Serde;
                let checksum = options.checksum.map(|version| instance.checksum(version, monitor)).transpose()?;
                monitor.heartbeat.leave();
                let context =
                    TickContext { tick: *tick, state: instance.state(), player_inputs, log: instance.log(), checksum };
                if visit(&context).is_break() {
                    return Ok(Some(ControlFlow::Break(())));
                }
            }
            Ok::<_, CallError>(Some(ControlFlow::Continue(())))
        });
        monitor.heartbeat.leave();
        let stop = match played {
            Ok(Ok(flow)) => return flow.ok_or(Stop::Cancelled),
            Ok(Err(error)) => error.at(self.tick, phase),
            Err(fault) => Stop::crash(self.tick, Fault { phase, ..fault }),
        };
        self.instance = None;
        Err(stop)
    }

    /// As [`Self::run`], where only the last tick matters.
    pub fn play<'a>(&mut self, steps: impl Iterator<Item = Step<'a>> + Clone, log: Observation) -> Result<(), Stop> {
        self.run(steps, BatchOptions { log, ..BatchOptions::NOTHING }, |_| ControlFlow::Continue(())).map(drop)
    }

    /// Applies an edit without stepping on.
    #[cfg(feature = "serve")]
    pub fn apply(&mut self, change: &Change) -> Result<(), Stop> {
        self.call(Phase::Edit, |instance, monitor| instance.apply(change, monitor))
            .inspect_err(|_| self.instance = None)
    }

    /// Shows the current tick to `read`. `player_inputs` led to it.
    pub fn read<T>(
        &mut self,
        player_inputs: &[PlayerInput],
        read: impl FnOnce(&TickContext<'_>) -> T,
    ) -> Result<T, Stop> {
        self.call(Phase::Serde, |instance, monitor| instance.load_state(monitor))?;
        let instance = self.instance.as_ref().ok_or(Stop::Cancelled)?;
        let context = TickContext {
            tick: self.tick,
            state: instance.state(),
            player_inputs,
            log: instance.log(),
            checksum: None,
        };
        guard(Phase::Serde, || read(&context)).map_err(|fault| Stop::crash(self.tick, fault))
    }

    pub fn state(&mut self) -> Result<Value, Stop> {
        self.call(Phase::Serde, |instance, monitor| {
            instance.load_state(monitor)?;
            Ok(instance.state().tree())
        })
    }

    pub fn checksum(&mut self, version: HashVersion) -> Result<u64, Stop> {
        self.call(Phase::Serde, |instance, monitor| instance.checksum(version, monitor))
    }

    /// By the newest hash, which tells the most states apart.
    pub fn newest_checksum(&mut self) -> Result<u64, Stop> {
        self.checksum(HashVersion::NEWEST)
    }

    /// Makes a replay-only game ready to step on, where its tick came from the view cache.
    #[cfg(feature = "window")]
    pub fn wake(&mut self) -> Result<(), Stop> {
        self.call(Phase::Step, |instance, monitor| instance.wake(monitor))
    }

    pub fn snapshot(&mut self) -> Result<Snapshot, Stop> {
        Ok(Snapshot { tick: self.tick, copy: self.call(Phase::Serde, |instance, monitor| instance.copy(monitor))? })
    }

    /// The state as a file can hold it.
    pub fn save(&mut self) -> Result<SavedState, Stop> {
        self.call(Phase::Serde, |instance, monitor| instance.save(monitor))
    }

    /// After a failure, the scene holds what was drawn until then.
    #[cfg(feature = "serve")]
    pub fn draw(&mut self, scene: &mut Scene) -> Result<(), Stop> {
        self.call(Phase::Draw, |instance, monitor| instance.draw(scene, monitor))
    }

    #[cfg(feature = "serve")]
    pub fn offered_commands(&mut self) -> Result<Vec<String>, Stop> {
        self.call(Phase::Draw, |instance, monitor| instance.offered_commands(monitor))
    }

    fn call<T>(
        &mut self,
        phase: Phase,
        work: impl FnOnce(&mut dyn Instance, &mut Monitor) -> Result<T, CallError>,
    ) -> Result<T, Stop> {
        let instance = self.instance.as_deref_mut().ok_or(Stop::Cancelled)?;
        watched(&mut self.monitor, self.tick, phase, |monitor| work(instance, monitor))
    }
}

fn watched<T>(
    monitor: &mut Monitor,
    tick: Tick,
    phase: Phase,
    work: impl FnOnce(&mut Monitor) -> Result<T, CallError>,
) -> Result<T, Stop> {
    monitor.heartbeat.enter(Call { tick, kind: phase as u8 });
    let result = guard(phase, || work(monitor));
    monitor.heartbeat.leave();
    result.map_err(|fault| Stop::crash(tick, fault))?.map_err(|error| error.at(tick, phase))
}
