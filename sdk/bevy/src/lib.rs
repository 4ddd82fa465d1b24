//! Records a Bevy game, and serves it to the Tickscope debugger.
//!
//! ```no_run
//! use bevy::prelude::*;
//! use tickscope_bevy::TickscopePlugin;
//!
//! fn main() -> AppExit {
//!     App::new().add_plugins(TickscopePlugin::new("my-game", game)).run()
//! }
//!
//! fn game(app: &mut App) {
//!     app.add_systems(FixedUpdate, || {});
//! }
//! ```
//!
//! A tick is one run of the fixed schedules. In the game's window, the plugin records each tick's input and the
//! checksum of a view of the world. Started by the debugger, it plays the same game headless instead.

#![warn(missing_docs)]

mod assets;
mod checks;
mod draw;
mod events;
mod headless;
mod input;
mod plugin;
mod record;
mod report;
mod simulation;
mod spec;
mod states;
mod systems;
#[cfg(all(test, not(feature = "window")))]
mod tests;
mod trace;
mod tuning;
mod types;
mod view;

pub use draw::Plane;
pub use plugin::TickscopePlugin;
pub use tickscope::{breakpoint, event, rng, tick};
