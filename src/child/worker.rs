//! In a page, a child's process is a Web Worker that runs the page's own program.

use std::fmt::Display;
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::Launch;
use super::wait::{READ_INTERVAL, Wait, Waiting};
use crate::base::{Error, host, threads};
use crate::game::OutputLine;
use crate::protocol::{Encoding, Images, MAX_MESSAGE_BYTES, Reply, Request, framed, read_message};
use crate::sim::{CallError, Cause, Fault, Monitor, Phase};

const START_TIMEOUT: Duration = Duration::from_secs(30);

pub struct Process {
    worker: host::GameWorker,
    /// Those of the last scene that it sent.
    pub images: Images,
}

impl Process {
    pub fn start(_: &Launch, monitor: &mut Monitor) -> Result<Self, CallError> {
        let process = Self { worker: host::start_worker(), images: Images::new() };
        match process.receive(Phase::Load, Wait::Unwatched(START_TIMEOUT), monitor) {
            Err(CallError::Fault(fault)) => Err(CallError::Failed(Error::new(fault).during("a worker did not start"))),
            ready => ready.map(|_| process),
        }
    }

    pub fn is_running(&mut self) -> bool {
        self.worker.death().is_none()
    }

    /// After an error the worker is of no more use.
    pub fn ask<T: DeserializeOwned>(
        &mut self,
        request: &Request,
        phase: Phase,
        wait: Wait,
        monitor: &mut Monitor,
    ) -> Result<Reply<T>, CallError> {
        self.ask_during(request, phase, wait, monitor, || ())
    }

    pub fn ask_during<T: DeserializeOwned>(
        &mut self,
        request: &Request,
        phase: Phase,
        wait: Wait,
        monitor: &mut Monitor,
        meanwhile: impl FnOnce(),
    ) -> Result<Reply<T>, CallError> {
        let request = framed(Encoding::Json, request).map_err(|error| self.broke_protocol(error))?;
        self.worker.send(&request);
        meanwhile();
        let reply = self.receive(phase, wait, monitor)?;
        monitor.note_progress();
        read_message(&reply[..], MAX_MESSAGE_BYTES).map_err(|error| self.broke_protocol(error))
    }

    pub fn hang_up(self) {}

    /// A worker has no output.
    pub fn output_by_tick(&mut self) -> Vec<Vec<OutputLine>> {
        Vec::new()
    }

    pub fn broke_protocol(&mut self, problem: impl Display) -> CallError {
        CallError::Failed(Error::new(problem).during("the game's worker failed"))
    }

    fn receive(&self, phase: Phase, wait: Wait, monitor: &mut Monitor) -> Result<Vec<u8>, CallError> {
        let poll = || self.worker.take_reply().map(Ok).or_else(|| self.fault(phase).map(Err));
        let mut waiting = Waiting::begin(wait);
        loop {
            if let Some(outcome) = threads::wait_for(Some(READ_INTERVAL), poll) {
                return outcome.map_err(|fault| CallError::Fault(Box::new(fault)));
            }
            if waiting.is_over(monitor) {
                let hang = CallError::Fault(Box::new(Fault::hang(phase)));
                return Err(if monitor.is_cancelled() { CallError::Cancelled } else { hang });
            }
        }
    }

    fn fault(&self, phase: Phase) -> Option<Fault> {
        let death = self.worker.death()?;
        let panic = self.worker.panic().and_then(|json| serde_json::from_str(&json).ok());
        Some(Fault { phase, ..panic.unwrap_or_else(|| Fault::new(Cause::Death, phase, death)) })
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.worker.terminate();
    }
}
