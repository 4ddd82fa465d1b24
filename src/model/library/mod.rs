//! A folder of runs in the window.
//!
//! The [`Library`] has a [`Run`] for each file, which keeps every answer that it has given. Whenever the user or the
//! folder changes something, `asking` lists the questions that are still open, and the `workers` answer them on all
//! cores. The rows, the maps, the pooled draws and the groups of bugs follow from the answers so far.

mod asking;
mod columns;
mod command;
mod export;
mod filter;
mod folder;
mod maps;
mod pool;
mod question;
mod run;
mod state;
mod sweep;
mod workers;

pub use columns::{Column, NamedMeasure};
pub use command::LibraryCommand;
pub use maps::Place;
pub use run::Run;
pub use state::Library;
pub use sweep::Fate;
