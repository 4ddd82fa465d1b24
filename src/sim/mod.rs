//! Running a game whose type is not known.
//!
//! A [`Backend`] stands for a game type, and an `Instance` for one copy of the game. The [`Runner`] is the only
//! caller of an instance. No module that uses this one is generic over the game, but for the recorder.

mod catalog;
mod compact;
mod fault;
mod hang;
mod monitor;
mod native;
#[cfg(feature = "cli")]
mod route;
mod runner;
mod running;
mod start;

pub use catalog::Catalog;
pub use fault::{Cause, Crash, Fault, Phase, Stop, guard};
pub use hang::supervise;
#[cfg(feature = "cli")]
pub use hang::{HANG_TIMEOUT, WATCH_INTERVAL, find_hang};
pub use monitor::{CallError, Monitor};
pub use native::NativeBackend;
#[cfg(feature = "cli")]
pub use route::{Move, Route, RouteKey};
pub use runner::{BatchOptions, Runner, Snapshot, Step, TickContext};
pub use running::{GameSnapshot, RunningGame, SharedSpec};
#[cfg(feature = "cli")]
pub use start::Assignment;
pub use start::{Change, Content, Edit, Overrides, SavedState, Start};

#[cfg(feature = "cli")]
use std::sync::Arc;

use crate::base::Error;
use crate::game::scene::Scene;
use crate::game::{GameInfo, Keepsake, LevelReport, LevelRequest, Observation, PlayerInput, TickLog};
use crate::inspect::{CborValue, HashVersion, Inspect, Shape, Value};

/// A game type: it loads files and starts runs.
pub trait Backend: Send + Sync {
    fn info(&self) -> &GameInfo;
    /// The shape that the state's `Deserialize` reads, corrected by what its `Serialize` writes.
    fn written_shape(&self) -> &Shape;

    #[cfg_attr(not(feature = "serve"), expect(dead_code))]
    fn default_start(&self) -> Result<Start, Error>;

    fn load_level(&self, request: &LevelRequest) -> (Result<Content, Error>, LevelReport);

    fn parse_tuning(&self, text: &str) -> Result<CborValue, Error>;

    /// Checks that `value` is a tuning of this game.
    fn encode_tuning(&self, value: &Value) -> Result<CborValue, Error>;

    /// The tuning as its type serialises it, with every default filled in.
    fn tuning_value(&self, tuning: &CborValue) -> Result<Value, Error>;
    #[cfg_attr(not(feature = "serve"), expect(dead_code))]
    fn tuning_text(&self, tuning: &CborValue) -> Result<String, Error>;
    /// Checks that `value` is a state of this game.
    #[cfg_attr(not(feature = "serve"), expect(dead_code))]
    fn check_state(&self, value: &Value) -> Result<(), Error>;
    #[cfg_attr(not(feature = "serve"), expect(dead_code))]
    fn keepsake(
        &self,
        start: &Start,
        player_inputs: &mut dyn Iterator<Item = &[PlayerInput]>,
    ) -> Result<Option<Keepsake>, Error>;
    /// Checks a command, and writes it in its usual form.
    fn parse_command(&self, text: &str) -> Result<String, Error>;

    fn command_names(&self) -> Vec<String>;

    /// Whether the game runs in other processes, where a call is dear and a hang can be ended.
    fn is_child(&self) -> bool {
        false
    }

    /// Whether the game is of a kind that has a browser build: one in Rust that can be restored.
    #[cfg(feature = "cli")]
    fn runs_in_a_page(&self) -> bool {
        self.info().restores
    }

    /// For a child: the same game, with none of the processes that this backend has used.
    #[cfg(feature = "cli")]
    fn in_fresh_processes(&self) -> Option<Arc<dyn Backend>> {
        None
    }

    /// What has gone wrong without changing any result, such as a child that died once and then did not.
    #[cfg(feature = "cli")]
    fn warnings(&self) -> Vec<String> {
        Vec::new()
    }

    /// For a replay-only game: the same, remembering what it has shown in this many bytes and then on disk.
    #[cfg(feature = "cli")]
    fn with_view_cache(&self, _bytes: usize) -> Option<Arc<dyn Backend>> {
        None
    }

    /// For [`Runner`] alone, as is `resume`.
    fn start(&self, start: &Start, log: Observation, monitor: &mut Monitor) -> Result<Box<dyn Instance>, CallError>;
    fn resume(&self, start: &Start, saved: &SavedState, monitor: &mut Monitor) -> Result<Box<dyn Instance>, CallError>;
}

/// The inputs of the ticks that are about to be played.
pub type Upcoming<'a, 'inputs> = &'a mut dyn Iterator<Item = &'inputs [PlayerInput]>;

/// A game at some tick. Only a [`Runner`] holds one, because any of these calls may panic or hang.
pub trait Instance: Send {
    /// Announces steps, so that a child can play many in one go. Returns how many of them, at least one, may now
    /// be taken. The caller may stop short of that.
    fn prepare(&mut self, _: Upcoming<'_, '_>, _: BatchOptions<'_>, _: &mut Monitor) -> Result<u32, CallError> {
        Ok(u32::MAX)
    }

    /// Whether it has played prepared steps that were then not taken, and must replay to be drawn or saved.
    fn has_run_ahead(&self) -> bool {
        false
    }

    fn step(&mut self, inputs: &[PlayerInput], log: Observation, monitor: &mut Monitor) -> Result<(), CallError>;
    fn apply(&mut self, change: &Change, monitor: &mut Monitor) -> Result<(), CallError>;

    /// Makes the whole of `state` readable. After a step, only the paths of its batch are.
    fn load_state(&mut self, _: &mut Monitor) -> Result<(), CallError> {
        Ok(())
    }

    fn state(&self) -> &dyn Inspect;
    /// What the last step reported, if it was observed.
    fn log(&self) -> &TickLog;
    fn checksum(&mut self, version: HashVersion, monitor: &mut Monitor) -> Result<u64, CallError>;
    #[cfg_attr(not(feature = "serve"), expect(dead_code))]
    fn draw(&mut self, scene: &mut Scene, monitor: &mut Monitor) -> Result<(), CallError>;
    #[cfg_attr(not(feature = "serve"), expect(dead_code))]
    fn offered_commands(&mut self, monitor: &mut Monitor) -> Result<Vec<String>, CallError>;

    /// False where `draw` would cost a replay, because a batch has run ahead and brought no scene of this tick.
    #[cfg(feature = "cli")]
    fn can_draw_now(&self) -> bool {
        true
    }

    /// In place of `draw`, where a batch brought the scene packed: its bytes, and its images by their ids.
    #[cfg(feature = "cli")]
    fn take_packed_scene(&mut self) -> Option<(Vec<u8>, std::collections::HashMap<String, crate::game::scene::Image>)> {
        None
    }

    #[cfg(feature = "window")]
    fn wake(&mut self, _: &mut Monitor) -> Result<(), CallError> {
        Ok(())
    }

    fn copy(&mut self, monitor: &mut Monitor) -> Result<Box<dyn InstanceSnapshot>, CallError>;
    fn save(&mut self, monitor: &mut Monitor) -> Result<SavedState, CallError>;
}

/// What a [`Snapshot`] holds.
pub trait InstanceSnapshot: Send + Sync {
    fn restore(&self, monitor: &mut Monitor) -> Result<Box<dyn Instance>, CallError>;
    fn size_bytes(&self) -> usize;

    /// If so, its size is an estimate that misses what serde skips.
    fn is_clone(&self) -> bool {
        false
    }
}
