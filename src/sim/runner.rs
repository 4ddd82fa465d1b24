//! The one caller of a running game's code.
//!
//! A [`Runner`] holds one copy of a game. It starts, restores, steps, reads and hashes it, always under the
//! panic guard and with a heartbeat for its job's watchdog, so any of its calls can fail with a
//! [`Crash`] at an exact tick. It steps in batches: a series of [`Step`]s, and what to read after each.

use std::ops::ControlFlow;
use std::sync::Arc;

#[cfg(feature = "cli")]
use super::Change;
use super::{Backend, Crash, Edit, Fault, Instance, InstanceSnapshot, Phase, SavedState, Start, Stop, guard};
use crate::base::{Call, Error, Heartbeat, Job, Tick};
#[cfg(feature = "cli")]
use crate::game::scene::Scene;
use crate::game::{Observation, PlayerInput, TickLog};
use crate::inspect::{HashVersion, Inspect, Value};

/// What leads from one tick to the next.
#[derive(Clone, Copy)]
pub struct Step<'a> {
    /// Applied first.
    pub edits: &'a [Edit],
    /// One for each player.
    pub player_inputs: &'a [PlayerInput],
}

/// What a batch gathers on each tick. The state's paths are read only as they are asked for.
#[derive(Clone, Copy, Default)]
pub struct BatchOptions {
    pub log: Observation,
    pub checksum: Option<HashVersion>,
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
}

pub struct Runner {
    backend: Arc<dyn Backend>,
    /// `None` before the first start, and after a step or an edit has failed.
    instance: Option<Box<dyn Instance>>,
    tick: Tick,
    job: Job,
    heartbeat: Heartbeat,
}

impl Runner {
    pub fn new(backend: &Arc<dyn Backend>, job: &Job) -> Self {
        Self {
            backend: Arc::clone(backend),
            instance: None,
            tick: Tick::ZERO,
            job: job.clone(),
            heartbeat: job.watchdog().add(),
        }
    }

    pub fn started(backend: &Arc<dyn Backend>, start: &Start, job: &Job) -> Result<Self, Stop> {
        let mut runner = Self::new(backend, job);
        runner.start(start, Observation::Off)?;
        Ok(runner)
    }

    pub fn job(&self) -> &Job {
        &self.job
    }

    #[cfg(feature = "cli")]
    pub fn set_job(&mut self, job: &Job) {
        if !std::ptr::eq(job.watchdog(), self.job.watchdog()) {
            self.heartbeat = job.watchdog().add();
        }
        self.job = job.clone();
    }

    pub fn tick(&self) -> Tick {
        self.tick
    }

    pub fn has_game(&self) -> bool {
        self.instance.is_some()
    }

    pub fn drop_game(&mut self) {
        self.instance = None;
    }

    pub fn start(&mut self, start: &Start, log: Observation) -> Result<(), Stop> {
        match &start.snapshot {
            Some(saved) => self.resume(start, saved, Tick::ZERO),
            None => self.load(Tick::ZERO, Phase::New, |backend| backend.start(start, log)),
        }
    }

    /// From a state as a file holds it. `start` has the level and tuning in force there.
    pub fn resume(&mut self, start: &Start, saved: &SavedState, tick: Tick) -> Result<(), Stop> {
        self.load(tick, Phase::Serde, |backend| backend.resume(start, saved))
    }

    pub fn restore(&mut self, snapshot: &Snapshot) -> Result<(), Stop> {
        self.load(snapshot.tick, Phase::Serde, |_| snapshot.copy.restore())
    }

    fn load(
        &mut self,
        tick: Tick,
        phase: Phase,
        make: impl FnOnce(&dyn Backend) -> Result<Box<dyn Instance>, Error>,
    ) -> Result<(), Stop> {
        self.instance = None;
        self.tick = tick;
        self.instance = Some(watched(&mut self.heartbeat, tick, phase, || make(&*self.backend))?);
        Ok(())
    }

    /// Plays the steps, and shows each tick to `visit`, which may end the batch there.
    #[inline]
    pub fn run<'a>(
        &mut self,
        steps: impl IntoIterator<Item = Step<'a>>,
        options: BatchOptions,
        mut visit: impl FnMut(&TickContext<'_>) -> ControlFlow<()>,
    ) -> Result<ControlFlow<()>, Stop> {
        let Self { instance: Some(instance), tick, job, heartbeat, .. } = self else { return Err(Stop::Cancelled) };
        let mut phase = Phase::Step;
        // One guard for the whole batch, because `visit` runs the game's `Serialize`.
        let played = guard(Phase::Step, || {
            for Step { edits, player_inputs } in steps {
                if job.is_cancelled() {
                    return Ok(None);
                }
                *tick = *tick + 1;
                heartbeat.enter(Call { tick: *tick, kind: Phase::Step as u8 });
                phase = Phase::Edit;
                for edit in edits {
                    instance.apply(&edit.change)?;
                }
                phase = Phase::Step;
                instance.step(player_inputs, options.log)?;
                phase = Phase::Serde;
                let checksum = options.checksum.map(|version| instance.checksum(version));
                heartbeat.leave();
                if visit(&TickContext {
                    tick: *tick,
                    state: instance.state(),
                    player_inputs,
                    log: instance.log(),
                    checksum,
                })
                .is_break()
                {
                    return Ok(Some(ControlFlow::Break(())));
                }
            }
            Ok::<_, Error>(Some(ControlFlow::Continue(())))
        });
        heartbeat.leave();
        let fault = match played {
            Ok(Ok(flow)) => return flow.ok_or(Stop::Cancelled),
            Ok(Err(error)) => Fault::bad_data(phase, error),
            Err(fault) => Fault { phase, ..fault },
        };
        self.instance = None;
        Err(Stop::crash(self.tick, fault))
    }

    /// As [`Self::run`], where only the last tick matters.
    pub fn play<'a>(&mut self, steps: impl IntoIterator<Item = Step<'a>>, log: Observation) -> Result<(), Stop> {
        self.run(steps, BatchOptions { log, checksum: None }, |_| ControlFlow::Continue(())).map(drop)
    }

    /// Applies an edit without stepping on.
    #[cfg(feature = "cli")]
    pub fn apply(&mut self, change: &Change) -> Result<(), Stop> {
        self.call(Phase::Edit, |instance| instance.apply(change)).inspect_err(|_| self.instance = None)
    }

    /// Shows the current tick to `read`. `player_inputs` led to it.
    pub fn read<T>(&self, player_inputs: &[PlayerInput], read: impl FnOnce(&TickContext<'_>) -> T) -> Result<T, Stop> {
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
        self.call(Phase::Serde, |instance| Ok(instance.state().tree()))
    }

    pub fn checksum(&mut self, version: HashVersion) -> Result<u64, Stop> {
        self.call(Phase::Serde, |instance| Ok(instance.checksum(version)))
    }

    /// By the newest hash, which tells the most states apart.
    pub fn newest_checksum(&mut self) -> Result<u64, Stop> {
        self.checksum(HashVersion::NEWEST)
    }

    pub fn snapshot(&mut self) -> Result<Snapshot, Stop> {
        Ok(Snapshot { tick: self.tick, copy: self.call(Phase::Serde, |instance| instance.copy())? })
    }

    /// The state as a file can hold it.
    pub fn save(&mut self) -> Result<SavedState, Stop> {
        self.call(Phase::Serde, |instance| instance.save())
    }

    /// After a failure, the scene holds what was drawn until then.
    #[cfg(feature = "cli")]
    pub fn draw(&mut self, scene: &mut Scene) -> Result<(), Stop> {
        self.call(Phase::Draw, |instance| instance.draw(scene))
    }

    #[cfg(feature = "cli")]
    pub fn offered_commands(&mut self) -> Result<Vec<String>, Stop> {
        self.call(Phase::Draw, |instance| instance.offered_commands())
    }

    fn call<T>(&mut self, phase: Phase, work: impl FnOnce(&mut dyn Instance) -> Result<T, Error>) -> Result<T, Stop> {
        let instance = self.instance.as_deref_mut().ok_or(Stop::Cancelled)?;
        watched(&mut self.heartbeat, self.tick, phase, || work(instance))
    }
}

fn watched<T>(
    heartbeat: &mut Heartbeat,
    tick: Tick,
    phase: Phase,
    work: impl FnOnce() -> Result<T, Error>,
) -> Result<T, Stop> {
    heartbeat.enter(Call { tick, kind: phase as u8 });
    let result = guard(phase, work);
    heartbeat.leave();
    let result = result.and_then(|returned| returned.map_err(|error| Fault::bad_data(phase, error)));
    result.map_err(|fault| Stop::Crashed(Box::new(Crash { tick, fault })))
}
