//! Games in another process.
//!
//! A `Program` is the command that serves them, with the processes that wait for work. A `ChildBackend` is one of
//! its games, and a `ChildInstance` a copy of that game, which has a `Process` to itself. Above this module a child
//! is a [`Backend`] like any other.

mod backend;
mod command_line;
mod defaults;
mod instance;
mod output;
mod process;
mod program;
mod read_ahead;
mod tether;

pub use command_line::{Build, CommandLine};
pub use output::OutputFile;
pub use tether::Tethered;

use std::sync::Arc;

use crate::base::{Error, Job};
use crate::protocol::{Games, Request};
use crate::replay_only;
use crate::sim::Backend;
use backend::ChildBackend;
use program::Program;

/// Starts the command, and returns the games that it serves.
pub fn connect(command: CommandLine, job: &Job) -> Result<Vec<Arc<dyn Backend>>, Error> {
    let program = Arc::new(Program::new(command));
    let described: Option<Games> = program.ask(&Request::Describe, job)?;
    let Some(Games { games }) = described.filter(|described| !described.games.is_empty()) else {
        return Err(program.command.error("it serves no game", "").help("Register one with `Debugger::game`."));
    };
    let backend = |description| {
        let backend =
            ChildBackend::new(&program, Arc::new(description)).map_err(|error| program.command.error(error, ""))?;
        Ok(replay_only::adapt(Arc::new(backend)))
    };
    games.into_iter().map(backend).collect()
}
