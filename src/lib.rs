//! A time-travel debugger and replay inspector for deterministic games.
//!
//! Implement [`Game`] for your game's state. Then:
//!
//! - `Debugger` gives it the window and the command line;
//! - [`Recorder`] records it from inside your own loop, with `default-features = false`;
//! - [`verify`] replays a folder of sessions as a test.
//!
//! A game whose state cannot be saved implements [`ReplayGame`] instead, and records with [`EngineRecorder`].
//!
//! [`TraceWriter`] needs no trait and no determinism: it logs states for the debugger to inspect.
//!
//! Inside `new` and `step`, at any depth, a game can call [`rng`], [`event!`], [`transition`],
//! [`visual_log!`] and [`breakpoint`]. Its worker threads do so through a [`StepHandle`].

#![deny(unsafe_code)]
#![warn(missing_docs)]
#![cfg_attr(browser, allow(dead_code, unused_imports, reason = "a page has no command line, which uses the rest"))]

mod analysis;
mod base;
#[cfg(all(feature = "cli", not(browser)))]
mod bench;
#[cfg(feature = "cli")]
mod child;
#[cfg(all(feature = "cli", not(browser)))]
mod cli;
mod condition;
#[cfg(feature = "cli")]
mod debuggee;
#[cfg(feature = "serve")]
mod debugger;
mod game;
#[cfg(feature = "import")]
mod import;
mod inspect;
#[cfg(feature = "cli")]
mod library;
#[cfg(feature = "window")]
mod model;
#[cfg(feature = "cli")]
mod ops;
#[cfg(feature = "cli")]
mod project;
#[cfg(feature = "serve")]
mod protocol;
#[cfg(feature = "cli")]
mod relay;
#[cfg(feature = "cli")]
mod render;
#[cfg(feature = "cli")]
mod replay_only;
#[cfg(feature = "serve")]
mod server;
mod session;
mod sim;
mod source;
mod timeline;
#[cfg(feature = "window")]
mod ui;
#[cfg(feature = "window")]
mod watch;

pub use analysis::verify_file::verify_path as verify;
pub use base::{Error, Tick};
#[cfg(feature = "serve")]
pub use debugger::Debugger;
#[cfg(feature = "import")]
pub use game::Meaning;
pub use game::random::{Stream, report_draw, report_outcome, rng};
pub use game::scene::{Color, Image, Point, Scene, Sprite};
pub use game::{
    DebugShape, Game, Input, Keepsake, Loader, ReplayGame, ReplayOnly, Setup, Spec, StepHandle, breakpoint,
    forced_breakpoint, is_visual_log_on, report_command, report_event, report_stage, tick, transition, warn_once,
};
#[cfg(feature = "import")]
pub use import::{MapArt, MapObject, TileMap};
pub use session::record::{Checkpoint, EngineRecorder, Recorder, TraceWriter};

/// Keeps the guide's code compiling.
#[cfg(all(doctest, feature = "cli"))]
#[doc = include_str!("../docs/embedding.md")]
struct EmbeddingGuide;

/// For the macros and the Bevy plugin alone.
#[doc(hidden)]
pub mod __private {
    pub use crate::game::{EventField, record_event, record_log_entry, report_event_from};
}

#[cfg(all(any(test, fuzzing), feature = "cli", feature = "import"))]
#[doc(hidden)]
pub mod fuzz;

// The built-in games name this crate as any other game does.
#[cfg(test)]
extern crate self as tickscope;
#[cfg(test)]
mod tests;
