//! Running a game whose type is not known.
//!
//! A [`Backend`] stands for a game type, and an `Instance` for one copy of the game. The [`Runner`] is the only
//! caller of an instance. No module that uses this one is generic over the game, but for the recorder.

mod catalog;
mod compact;
mod fault;
mod hang;
mod native;
mod runner;
mod running;
mod start;

pub use catalog::Catalog;
pub use fault::{Cause, Crash, Fault, Phase, Stop, guard};
pub use hang::supervise;
#[cfg(feature = "cli")]
pub use hang::{HANG_TIMEOUT, WATCH_INTERVAL, find_hang};
pub use native::NativeBackend;
pub use runner::{BatchOptions, Runner, Snapshot, Step, TickContext};
pub use running::{GameSnapshot, RunningGame, SharedSpec};
#[cfg(feature = "cli")]
pub use start::Assignment;
pub use start::{Change, Content, Edit, Overrides, SavedState, Start};

use crate::base::Error;
use crate::game::scene::Scene;
use crate::game::{GameInfo, Keepsake, LevelReport, LevelRequest, Observation, PlayerInput, TickLog};
use crate::inspect::{CborValue, HashVersion, Inspect, Shape, Value};

/// A game type: it loads files and starts runs.
pub trait Backend: Send + Sync {
    fn info(&self) -> &GameInfo;
    /// The shape that the state's `Deserialize` reads, corrected by what its `Serialize` writes.
    fn written_shape(&self) -> &Shape;

    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    fn default_start(&self) -> Result<Start, Error>;

    fn load_level(&self, request: &LevelRequest) -> (Result<Content, Error>, LevelReport);

    fn parse_tuning(&self, text: &str) -> Result<CborValue, Error>;

    /// Checks that `value` is a tuning of this game.
    fn encode_tuning(&self, value: &Value) -> Result<CborValue, Error>;

    /// The tuning as its type serialises it, with every default filled in.
    fn tuning_value(&self, tuning: &CborValue) -> Result<Value, Error>;
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    fn tuning_text(&self, tuning: &CborValue) -> Result<String, Error>;
    /// Checks that `value` is a state of this game.
    #[cfg_attr(not(feature = "window"), expect(dead_code))]
    fn check_state(&self, value: &Value) -> Result<(), Error>;
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    fn keepsake(
        &self,
        start: &Start,
        player_inputs: &mut dyn Iterator<Item = &[PlayerInput]>,
    ) -> Result<Option<Keepsake>, Error>;
    /// Checks a command, and writes it in its usual form.
    fn parse_command(&self, text: &str) -> Result<String, Error>;

    fn command_names(&self) -> Vec<String>;

    /// For [`Runner`] alone, as is `resume`.
    fn start(&self, start: &Start, observation: Observation) -> Result<Box<dyn Instance>, Error>;
    fn resume(&self, start: &Start, saved: &SavedState) -> Result<Box<dyn Instance>, Error>;
}

/// A game at some tick. Only a [`Runner`] holds one, because any of these calls may panic or hang.
pub trait Instance: Send {
    fn step(&mut self, player_inputs: &[PlayerInput], observation: Observation) -> Result<(), Error>;
    fn apply(&mut self, change: &Change) -> Result<(), Error>;
    fn state(&self) -> &dyn Inspect;
    /// What the last step reported, if it was observed.
    fn log(&self) -> &TickLog;
    fn checksum(&mut self, version: HashVersion) -> u64;
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    fn draw(&mut self, scene: &mut Scene) -> Result<(), Error>;
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    fn offered_commands(&mut self) -> Result<Vec<String>, Error>;
    fn copy(&mut self) -> Result<Box<dyn InstanceSnapshot>, Error>;
    fn save(&mut self) -> Result<SavedState, Error>;
}

/// What a [`Snapshot`] holds.
pub trait InstanceSnapshot: Send + Sync {
    fn restore(&self) -> Result<Box<dyn Instance>, Error>;
    fn size_bytes(&self) -> usize;
}
