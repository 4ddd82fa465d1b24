//! The command that serves a project's games, and those of its processes that wait for work.

use std::sync::Mutex;
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::Launch;
use super::process::Process;
use super::wait::Wait;
use crate::base::{Error, Job, Tick, lock, threads, words};
use crate::game::Warnings;
use crate::protocol::{Description, Games, Reply, Request};
use crate::sim::{CallError, Cause, Fault, Monitor, Phase};

/// Loading a level may rightly wait for a disk.
const LOADING_TIMEOUT: Duration = Duration::from_secs(60);
/// Idle processes, besides one for each core.
const SPARE_PROCESSES: usize = if cfg!(browser) { 6 } else { 2 };
/// How long to wait for a process that is in use, where no other can be started.
const TURN_TIMEOUT: Duration = Duration::from_secs(5);
const TURN_INTERVAL: Duration = Duration::from_millis(2);

pub struct Program {
    // First, so that the processes end before the copy that they run is removed.
    idle: Mutex<Vec<Process>>,
    pub launch: Launch,
    /// The first death that a second try did not repeat.
    stray_death: Mutex<Option<Fault>>,
    /// What its games have warned of.
    game_warnings: Warnings,
}

/// Whether a process that has been waiting will do.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Attempt {
    First,
    /// Whatever ended the first process may have ended the idle ones too.
    InFreshProcess,
}

impl Program {
    pub fn new(launch: Launch) -> Self {
        Self { idle: Mutex::default(), launch, stray_death: Mutex::default(), game_warnings: Warnings::new() }
    }

    pub fn take_process(&self, attempt: Attempt, monitor: &mut Monitor) -> Result<Process, CallError> {
        let waiting = if attempt == Attempt::First { self.take_idle() } else { None };
        if let Some(process) = waiting {
            return Ok(process);
        }
        if self.launch.is_intact() {
            return Process::start(&self.launch, monitor);
        }
        self.wait_for_process(monitor)
    }

    fn take_idle(&self) -> Option<Process> {
        let mut idle = lock(&self.idle);
        idle.retain_mut(Process::is_running);
        idle.pop()
    }

    /// A build whose files have changed has only the processes that were running, so their users take turns.
    fn wait_for_process(&self, monitor: &mut Monitor) -> Result<Process, CallError> {
        for _ in 0..TURN_TIMEOUT.div_duration_f32(TURN_INTERVAL) as u32 {
            if let Some(process) = self.take_idle() {
                return Ok(process);
            }
            if monitor.is_cancelled() {
                return Err(CallError::Cancelled);
            }
            monitor.note_progress();
            threads::sleep(TURN_INTERVAL);
        }
        let problem =
            format!("`{}` cannot be started again, because the files of this build have changed", self.launch);
        Err(CallError::Failed(Error::new(problem)))
    }

    pub fn give_back(&self, process: Process) {
        let mut idle = lock(&self.idle);
        if idle.len() < threads::games_at_once() + SPARE_PROCESSES {
            idle.push(process);
        }
    }

    /// A death is the game's fault only if it happens twice, since anyone may kill a process.
    pub fn try_twice<T>(&self, mut work: impl FnMut(Attempt) -> Result<T, CallError>) -> Result<T, CallError> {
        match work(Attempt::First) {
            Err(CallError::Fault(fault)) if fault.cause == Cause::Death => {
                work(Attempt::InFreshProcess).inspect(|_| self.note_stray_death(*fault))
            }
            result => result,
        }
    }

    pub fn note_stray_death(&self, fault: Fault) {
        tracing::warn!(%fault, "a child died once");
        lock(&self.stray_death).get_or_insert(fault);
    }

    pub fn note_warnings(&self, warnings: Vec<String>) {
        for warning in warnings {
            self.game_warnings.add(words::printable(&warning));
        }
    }

    pub fn warnings(&self) -> Vec<String> {
        let warning = |fault: &Fault| format!("Once, and not when it was tried again, {fault}");
        lock(&self.stray_death).iter().map(warning).chain(self.game_warnings.all()).collect()
    }

    /// At least one game.
    pub fn describe(&self, job: &Job) -> Result<Vec<Description>, Error> {
        match self.ask(&Request::Describe, job)? {
            Some(Games { games }) if !games.is_empty() => Ok(games),
            _ => Err(self.launch.error("it serves no game", "").help("Its reply to `describe` must list one.")),
        }
    }

    /// A request that needs no running game. `None` if the child does not support it.
    pub fn ask<T: DeserializeOwned>(&self, request: &Request, job: &Job) -> Result<Option<T>, Error> {
        let monitor = &mut Monitor::new(job);
        let answer = self.try_twice(|attempt| {
            let mut process = self.take_process(attempt, monitor)?;
            let reply = process.ask(request, Phase::Load, Wait::Unwatched(LOADING_TIMEOUT), monitor)?;
            self.give_back(process);
            Ok(reply)
        });
        match answer {
            Ok(Reply::Ok(value)) => Ok(Some(value)),
            Ok(Reply::Unsupported) => Ok(None),
            Ok(Reply::Error(details)) => Err(Error::from_details(details)),
            Ok(Reply::Fault(fault)) => Err(Error::new(fault.into_fault(Phase::Load))),
            Err(CallError::Fault(fault)) => Err(Error::new(format!("`{}` failed: {fault}", self.launch))),
            Err(error) => Err(error.at(Tick::ZERO, Phase::Load).into()),
        }
    }
}
