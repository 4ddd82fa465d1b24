//! The requests by which a process is brought to the end of a [`Route`], and what a reply's kinds mean.

use std::time::Duration;

use super::backend::ChildGame;
use super::process::Process;
use super::program::Attempt;
use super::read_ahead::check_lengths;
use super::wait::Wait;
use crate::base::Error;
use crate::game::{Observation, PlayerInput, TickLog};
use crate::protocol::{
    Batch, Created, Gather, HeldInputs, Reply, Request, WireChange, WireObservation, WireSavedState, WireSetup,
};
use crate::sim::{CallError, Change, Monitor, Move, Phase, Route, Start};

pub const MAX_BATCH_TICKS: usize = 4_096;
/// Short enough for progress and cancelling to feel prompt.
const BATCH_TIME: Duration = Duration::from_millis(100);

impl ChildGame {
    pub fn run_request(&self, steps: &[&[PlayerInput]], gather: Gather) -> Request {
        let steps = HeldInputs::runs(steps, &self.info.controls);
        Request::Run { steps, gather, milliseconds: BATCH_TIME.as_millis() as u64 }
    }

    pub fn edit_request(&self, change: &Change) -> Result<Request, Error> {
        Ok(Request::Edit { change: WireChange::of(change, self.description.reads_cbor)? })
    }
}

pub fn follow_route(
    game: &ChildGame,
    route: &Route,
    attempt: Attempt,
    monitor: &mut Monitor,
) -> Result<Process, CallError> {
    let (mut process, _) = create_in_process(game, &route.start, Observation::Off, attempt, monitor)?;
    let mut steps = Vec::new();
    for next in route.moves() {
        match next {
            Move::Hold { inputs, ticks } => steps.extend(std::iter::repeat_n(&inputs[..], *ticks as usize)),
            Move::Edit(change) => {
                replay_steps(game, &std::mem::take(&mut steps), &mut process, monitor)?;
                let reply = process.ask(&game.edit_request(change)?, Phase::Edit, Wait::UntilHang, monitor)?;
                required::<()>(reply, "edit", Phase::Edit)?;
            }
        }
    }
    replay_steps(game, &steps, &mut process, monitor)?;
    Ok(process)
}

fn replay_steps(
    game: &ChildGame,
    mut steps: &[&[PlayerInput]],
    process: &mut Process,
    monitor: &mut Monitor,
) -> Result<(), CallError> {
    while !steps.is_empty() {
        if monitor.is_cancelled() {
            return Err(CallError::Cancelled);
        }
        let sent = &steps[..steps.len().min(MAX_BATCH_TICKS)];
        let wait = Wait::Unwatched(monitor.hang_timeout);
        let reply = process.ask(&game.run_request(sent, Gather::default()), Phase::Step, wait, monitor)?;
        let batch: Batch = required(reply, "run", Phase::Step)?;
        check_lengths(&batch, &Gather::default(), sent.len()).map_err(|error| process.broke_protocol(error))?;
        game.program.note_warnings(batch.warnings);
        if let Some(fault) = batch.fault {
            let fault = fault.into_fault(Phase::Step);
            let error = Error::new(format!("in a tick that it has played before, {fault}"));
            return Err(CallError::Failed(error.help("The game is not deterministic. `verify --deep` may say why.")));
        }
        steps = &steps[batch.ticks as usize..];
    }
    Ok(())
}

pub fn create_in_process(
    game: &ChildGame,
    start: &Start,
    log: Observation,
    attempt: Attempt,
    monitor: &mut Monitor,
) -> Result<(Process, TickLog), CallError> {
    let reads_cbor = game.description.reads_cbor;
    let from = start.snapshot.as_ref().map(|saved| WireSavedState::of(saved, reads_cbor)).transpose()?;
    let phase = if from.is_some() { Phase::Serde } else { Phase::New };
    let log = WireObservation::of(log);
    let request = Request::Create { game: game.info.name.clone(), setup: WireSetup::of(start, reads_cbor)?, from, log };
    let mut process = game.program.take_process(attempt, monitor)?;
    process.images.clear();
    let created: Created = required(process.ask(&request, phase, Wait::UntilHang, monitor)?, "create", phase)?;
    game.program.note_warnings(created.warnings);
    let mut tick_log = created.log.into_log().map_err(|error| process.broke_protocol(error))?;
    if log.is_on() {
        tick_log.output.extend(process.output_by_tick().concat());
    }
    Ok((process, tick_log))
}

pub fn optional<T>(reply: Reply<T>, phase: Phase) -> Result<Option<T>, CallError> {
    match reply {
        Reply::Ok(value) => Ok(Some(value)),
        Reply::Unsupported => Ok(None),
        Reply::Error(details) => Err(CallError::BadData(Error::from_details(details))),
        Reply::Fault(fault) => Err(CallError::Fault(Box::new(fault.into_fault(phase)))),
    }
}

pub fn required<T>(reply: Reply<T>, request: &str, phase: Phase) -> Result<T, CallError> {
    optional(reply, phase)?.ok_or_else(|| unsupported(request))
}

pub fn unsupported(request: &str) -> CallError {
    CallError::Failed(Error::new(format!(
        "the game's program does not support the request `{request}`, which this needs"
    )))
}
