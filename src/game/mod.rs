//! What a game implements and is handed.
//!
//! A [`Game`] describes itself in a [`Spec`], is stepped with a [`Setup`] and each player's [`Input`], and draws
//! into a scene. What it reports during a step goes through `context` into that tick's log.

mod context;
mod controls;
mod input;
mod keepsake;
mod loader;
mod log;
mod map_report;
mod meaning;
pub mod random;
mod raw_input;
mod replay_game;
pub mod scene;
mod setup;
mod spec;
mod step_handle;
mod terms;
mod view;
mod visual_log;
mod warnings;

pub use context::{
    EventField, StepContext, breakpoint, forced_breakpoint, record_event, report_command, report_event,
    report_event_from, report_stage, tick, transition,
};
pub use controls::{Bindings, Control, ControllerState, Controls, KeyBinding, PlayerInput};
pub use input::Input;
pub use keepsake::Keepsake;
#[cfg(feature = "serve")]
pub use loader::LayerReport;
pub use loader::{LevelReport, LevelRequest, Loader};
#[cfg(feature = "serve")]
pub use log::OutputLine;
pub use log::{AiCommand, CallSite, CodeBreak, Distribution, Draw, Event, Observation, Stage, TickLog, Transition};
pub use map_report::MapReport;
#[cfg(feature = "import")]
pub use map_report::{CellRun, Finding, Part, Piece, Subject};
pub use meaning::Meaning;
pub use raw_input::{RAW_INPUT_NAMES, RawInput};
pub use replay_game::{ReplayGame, ReplayOnly};
pub use setup::Setup;
#[cfg(feature = "serve")]
pub use spec::TuningHints;
pub use spec::{GameInfo, Pace, SnapshotMethod, Spec};
pub use step_handle::StepHandle;
pub use terms::{Goal, Terms};
pub use view::View;
#[cfg(feature = "serve")]
pub use visual_log::Figure;
pub use visual_log::{DebugShape, Listener, LogEntry, is_visual_log_on, record_log_entry};
#[cfg(feature = "cli")]
pub use warnings::Warnings;
pub use warnings::warn_once;
#[cfg(feature = "serve")]
pub use warnings::warnings;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::base::Error;
use scene::Scene;

/// A deterministic game. The type that implements it is the game's whole state.
///
/// The same level, tuning, seed and inputs must always give the same states. A session stores only
/// those, and every question about the past is answered by running the game again.
pub trait Game: Serialize + DeserializeOwned + Send + 'static {
    /// What the game is played on, shared by all ticks. `()` if there is nothing.
    type Level: Serialize + DeserializeOwned + Default + Send + Sync + 'static;
    /// The values that a designer adjusts. `()` if there are none.
    type Tuning: Serialize + DeserializeOwned + Default + Send + Sync + 'static;
    /// Structured orders, such as `MoveTo { id, to }`. `()` if buttons and axes are enough.
    type Command: Serialize + DeserializeOwned + Send + 'static;

    /// The game's name, controls and options.
    fn spec() -> Spec<Self>;

    /// The state at tick 0.
    fn new(setup: &Setup<Self>) -> Self;

    /// For a game that may refuse its set-up. The debugger and the recorder call this in place of `new`, and show
    /// the error.
    fn try_new(setup: &Setup<Self>) -> Result<Self, Error> {
        Ok(Self::new(setup))
    }

    /// Advances one tick, with one input for each player.
    fn step(&mut self, setup: &Setup<Self>, inputs: &[Input<Self::Command>]);

    /// Fills the viewport. If nothing is drawn, things with a position appear as labelled points.
    fn draw(&self, _setup: &Setup<Self>, _scene: &mut Scene) {}

    /// Commands that make sense now, which the window offers as buttons.
    fn offer_commands(&self, _setup: &Setup<Self>) -> Vec<Self::Command> {
        Vec::new()
    }

    /// Reads a level file, by default as RON. The result must embed all that `step` needs.
    fn load_level(loader: &mut Loader) -> Result<Self::Level, Error> {
        loader.ron()
    }

    /// The level when no file is named, or the one that `#NAME` picks: see [`Loader::choose`].
    fn built_in_level(loader: &mut Loader) -> Result<Self::Level, Error> {
        loader.choose(&[]).map(|_| Self::Level::default())
    }

    /// What to add to the game's [library](Loader::library) from a run in which it reported
    /// `event!("finished")`. `inputs` has every tick up to that one.
    /// An error says why the run is left out.
    fn keepsake(_setup: &Setup<Self>, _inputs: &[Vec<Input<Self::Command>>]) -> Result<Option<Keepsake>, Error> {
        Ok(None)
    }

    /// Called between two ticks after the level was replaced, to move things out of new walls, say.
    fn level_changed(&mut self, _setup: &Setup<Self>, _previous: &Self::Level) {}

    /// Called between two ticks after the tuning was replaced.
    fn tuning_changed(&mut self, _setup: &Setup<Self>) {}

    /// Called after the state was deserialised, to rebuild what serde skips.
    fn restored(&mut self, _setup: &Setup<Self>) {}
}
