//! Games in another process.
//!
//! A `Program` is the [`Launch`] that serves them, with the processes that wait for work. A `ChildBackend` is one of
//! its games, and a `ChildInstance` a copy of that game, which has a `Process` to itself. Above this module a child
//! is a [`Backend`] like any other, but for a [`HeldGame`]. In a page, a process is a Web Worker.

mod backend;
mod browser;
mod command_line;
mod connection;
mod defaults;
mod held_game;
#[cfg(browser)]
mod in_workers;
mod instance;
mod launch;
mod output;
#[cfg_attr(browser, path = "worker.rs")]
mod process;
mod program;
mod read_ahead;
mod requests;
mod site;
#[cfg(test)]
mod tests;
mod tether;
mod wait;

pub use command_line::{Build, CommandLine};
pub use held_game::HeldGame;
#[cfg(browser)]
pub use in_workers::in_workers;
pub use launch::{Launch, Page};
pub use output::OutputFile;
pub use tether::Tethered;

use std::sync::Arc;

use crate::base::{Error, Job};
use crate::replay_only;
use crate::sim::Backend;
use backend::ChildBackend;
use program::Program;

/// Starts the program or the page, and returns the games that it serves.
pub fn connect(launch: Launch, job: &Job) -> Result<Vec<Arc<dyn Backend>>, Error> {
    let program = Arc::new(Program::new(launch));
    let backend = |description| {
        let backend =
            ChildBackend::new(&program, Arc::new(description)).map_err(|error| program.launch.error(error, ""))?;
        Ok(replay_only::adapt(Arc::new(backend)))
    };
    program.describe(job)?.into_iter().map(backend).collect()
}
