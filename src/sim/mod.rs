//! A registered game behind object-safe traits. Nothing after this module is generic over the game.

mod catalog;
mod compact;
mod fault;
mod hang;
mod hosted;
mod runner;
mod running;
mod start;

pub use catalog::Catalog;
pub use fault::{Cause, Crash, Fault, Phase, Stop, guard};
pub use hang::{HANG_PATIENCE, WATCH_INTERVAL, find_hang, supervise};
pub use hosted::Hosted;
pub use runner::{Gather, Moment, Runner, Snapshot, Step};
pub use running::{Rules, Running, Saved};
pub use start::{Assignment, Change, Content, Edit, Overrides, SavedState, Start};

use crate::base::Error;
use crate::game::scene::Scene;
use crate::game::{Facts, Frame, Keepsake, LevelReport, LevelRequest, Observation, TickLog};
use crate::inspect::{Document, HashVersion, Inspect, Shape, Value};

/// A game type: it loads files and starts runs.
pub trait Engine: Send + Sync {
    fn facts(&self) -> &Facts;
    /// The shape in the facts, which is what the state reads, corrected by what it writes.
    fn written_shape(&self) -> &Shape;

    fn default_start(&self) -> Result<Start, Error>;

    fn load_level(&self, request: &LevelRequest) -> (Result<Content, Error>, LevelReport);

    fn parse_tuning(&self, text: &str) -> Result<Document, Error>;

    /// Checks that `value` is a tuning of this game.
    fn encode_tuning(&self, value: &Value) -> Result<Document, Error>;

    /// The tuning as its type serialises it, with every default filled in.
    fn tuning_value(&self, tuning: &Document) -> Result<Value, Error>;
    fn tuning_text(&self, tuning: &Document) -> Result<String, Error>;
    /// Checks that `value` is a state of this game.
    fn check_state(&self, value: &Value) -> Result<(), Error>;
    fn keepsake(&self, start: &Start, frames: &mut dyn Iterator<Item = &[Frame]>) -> Result<Option<Keepsake>, Error>;
    /// Checks a command, and writes it in its usual form.
    fn parse_command(&self, text: &str) -> Result<String, Error>;

    fn command_names(&self) -> Vec<String>;

    /// For [`Runner`] alone, as is `resume`.
    fn start(&self, start: &Start, observation: Observation) -> Result<Box<dyn Sim>, Error>;
    fn resume(&self, start: &Start, saved: &SavedState) -> Result<Box<dyn Sim>, Error>;
}

/// A game at some tick. Only a [`Runner`] holds one, for any of these calls may panic or hang.
pub trait Sim: Send {
    fn step(&mut self, frames: &[Frame], observation: Observation) -> Result<(), Error>;
    fn apply(&mut self, change: &Change) -> Result<(), Error>;
    fn state(&self) -> &dyn Inspect;
    /// What the last step reported, if it was observed.
    fn log(&self) -> &TickLog;
    fn checksum(&mut self, version: HashVersion) -> u64;
    fn draw(&mut self, scene: &mut Scene) -> Result<(), Error>;
    fn offered_commands(&mut self) -> Result<Vec<String>, Error>;
    fn copy(&mut self) -> Result<Box<dyn SimCopy>, Error>;
    fn save(&mut self) -> Result<SavedState, Error>;
}

/// What a [`Snapshot`] holds.
pub trait SimCopy: Send + Sync {
    fn revive(&self) -> Result<Box<dyn Sim>, Error>;
    fn size_bytes(&self) -> usize;
}
