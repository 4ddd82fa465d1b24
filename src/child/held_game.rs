//! A game in a process of its own that waits before one step, for that to be watched or taken in a debugger.

use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::Launch;
use super::backend::ChildGame;
use super::process::Process;
use super::program::{Attempt, Program};
use super::requests::{follow_route, optional, required};
use super::wait::Wait;
use crate::base::{Error, Job, SourceLine, Tick};
use crate::game::PlayerInput;
use crate::inspect::{HashVersion, Path, Value, state_hash};
use crate::protocol::{
    Batch, DebugTarget, Decimal, Gather, HeldInputs, Located, Request, WatchedStep, WireSteps, WireValue,
};
use crate::sim::{CallError, Change, Monitor, Phase, Route, Stop};

/// An unoptimised step under a tracer may take a hundred times as long as it should.
const TIMEOUT: Duration = Duration::from_secs(60);

pub struct HeldGame {
    process: Process,
    game: ChildGame,
    monitor: Monitor,
    /// The tick that its next step leads to.
    tick: Tick,
}

impl HeldGame {
    /// `route` leads to the tick before `tick`.
    pub fn start(launch: &Launch, name: &str, route: &Route, tick: Tick, job: &Job) -> Result<Self, Stop> {
        let program = Arc::new(Program::new(launch.clone()));
        let description = program.describe(job)?.into_iter().find(|game| game.name.eq_ignore_ascii_case(name));
        let description = description.ok_or_else(|| Error::new(format!("`{launch}` serves no game `{name}`")))?;
        let game = ChildGame::new(&program, Arc::new(description))?;
        // Under a watchdog of its own, because a debugger may hold the process for any time.
        let mut monitor = Monitor::new(&job.with_own_watchdog());
        monitor.hang_timeout = TIMEOUT;
        let process = follow_route(&game, route, Attempt::First, &mut monitor);
        Ok(Self { process: process.map_err(|error| error.at(tick - 1, Phase::Step))?, game, monitor, tick })
    }

    pub fn view(&mut self) -> Result<Value, Stop> {
        self.require(&Request::View).map(|WireValue(view)| view)
    }

    pub fn checksum(&mut self, version: HashVersion) -> Result<u64, Stop> {
        if self.game.description.hashes {
            self.require(&Request::Checksum { hash: version.name().to_owned() }).map(|Decimal(checksum)| checksum)
        } else {
            Ok(state_hash(&self.view()?, &self.game.hash_rules, version))
        }
    }

    pub fn edit(&mut self, change: &Change) -> Result<(), Stop> {
        self.require(&self.game.edit_request(change)?)
    }

    /// `None` unless it is a Rust game.
    pub fn locate(&mut self, path: &Path) -> Result<Option<Located>, Stop> {
        self.ask(&Request::Locate { path: WireSteps::of(path) }, TIMEOUT, || ())
    }

    /// Takes the step, while `meanwhile` drives any debugger. `None` if it cannot watch one.
    pub fn watch(
        &mut self,
        path: &Path,
        inputs: &[PlayerInput],
        meanwhile: impl FnOnce(),
    ) -> Result<Option<WatchedStep>, Stop> {
        let inputs = HeldInputs::of(inputs, 1, &self.game.info.controls).inputs;
        self.ask(&Request::Watch { path: WireSteps::of(path), inputs }, TIMEOUT, meanwhile)
    }

    /// `None` if it has no debugger. It waits for as long as one holds the process.
    pub fn debug_target(&mut self, at: Option<&SourceLine>, attach: bool) -> Result<Option<DebugTarget>, Stop> {
        let at = at.map(|at| (at.file.clone(), at.line));
        self.ask(&Request::Debug { at, attach }, Duration::MAX, || ())
    }

    /// Takes the step, however long the user stays in it, and ends the process.
    pub fn finish(mut self, inputs: &[PlayerInput]) -> Result<(), Stop> {
        let batch: Option<Batch> =
            self.ask(&self.game.run_request(&[inputs], Gather::default()), Duration::MAX, || ())?;
        self.process.hang_up();
        batch
            .and_then(|batch| batch.fault)
            .map_or(Ok(()), |fault| Err(Stop::crash(self.tick, fault.into_fault(Phase::Step))))
    }

    fn ask<T: DeserializeOwned>(
        &mut self,
        request: &Request,
        timeout: Duration,
        meanwhile: impl FnOnce(),
    ) -> Result<Option<T>, Stop> {
        let wait = Wait::Unwatched(timeout);
        let reply = self.process.ask_during(request, Phase::Step, wait, &mut self.monitor, meanwhile);
        reply.and_then(|reply| optional(reply, Phase::Step)).map_err(|error| self.stop(error))
    }

    fn require<T: DeserializeOwned>(&mut self, request: &Request) -> Result<T, Stop> {
        let reply = self.process.ask(request, Phase::Serde, Wait::Unwatched(TIMEOUT), &mut self.monitor);
        reply.and_then(|reply| required(reply, &request.name(), Phase::Serde)).map_err(|error| self.stop(error))
    }

    /// A refusal is the child's word to the user, and no crash of the game.
    fn stop(&self, error: CallError) -> Stop {
        match error {
            CallError::BadData(error) => Stop::Failed(error),
            other => other.at(self.tick, Phase::Step),
        }
    }
}
