//! Everything that is found out by replaying a run.
//!
//! `scan` is the pass that the rest build on: it splits the ticks between threads, and shows each to a
//! [`Collector`]. `search`, `indexer` and `random` collect; `verify`, `diff` and `determinism` compare; `minimize`
//! and `explore` play changed runs of their own.

mod assertions;
#[cfg(feature = "cli")]
mod breakpoint_search;
mod bug;
#[cfg(feature = "window")]
pub mod builds;
#[cfg(feature = "cli")]
mod clip;
#[cfg(feature = "cli")]
mod determinism;
#[cfg(feature = "cli")]
mod diff;
mod evidence;
#[cfg(feature = "cli")]
pub mod explore;
#[cfg(feature = "cli")]
mod fast_forward;
#[cfg(feature = "cli")]
mod filing;
mod hits;
#[cfg(feature = "cli")]
pub mod indexer;
#[cfg(feature = "cli")]
mod keepsake;
#[cfg(feature = "cli")]
mod last_change;
#[cfg(feature = "cli")]
mod measuring;
#[cfg(feature = "cli")]
pub mod minimize;
#[cfg(feature = "cli")]
pub mod random;
mod scan;
mod search;
#[cfg(feature = "cli")]
mod summary;
mod template;
mod verify;
pub mod verify_file;

pub use assertions::judge_assertions;
#[cfg(feature = "window")]
pub use breakpoint_search::Hit;
#[cfg(feature = "cli")]
pub use breakpoint_search::{ArmedBreakpoint, ArmedBreakpoints, BreakpointSearch, CodeBreaks};
#[cfg(feature = "cli")]
pub use clip::clip;
#[cfg(feature = "cli")]
pub use determinism::{LikelyCause, REPLAY_PROCESS_COMMAND, Skipped, serve_replay, verify_deeply};
#[cfg(feature = "window")]
pub use diff::diff_as_replayed;
#[cfg(feature = "cli")]
pub use diff::{Basis, DiffOptions, RunDiff, diff};
pub use evidence::Evidence;
#[cfg(feature = "cli")]
pub use filing::{accept, prepare_report};
#[cfg(feature = "cli")]
pub use hits::HitCollector;
pub use hits::Hits;
#[cfg(feature = "window")]
pub use keepsake::FINISHED_EVENT;
#[cfg(feature = "cli")]
pub use keepsake::keep_in_library;
#[cfg(feature = "cli")]
pub use last_change::{LastChange, last_change};
#[cfg(feature = "cli")]
pub use measuring::{Measured, measure};
#[cfg(feature = "cli")]
pub use scan::scan;
pub use scan::{Collector, Split, scan_in_parallel};
#[cfg(feature = "cli")]
pub use search::search;
pub use search::{find, warnings};
#[cfg(feature = "cli")]
pub use summary::markdown;
pub use template::Template;
pub use verify::{Status, Verdict, verify};
