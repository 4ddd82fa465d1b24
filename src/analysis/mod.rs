//! Everything that is found out by replaying a run.
//!
//! `scan` is the pass that the rest build on: it splits the ticks between threads, and shows each to a
//! [`Collector`]. `search`, `indexer` and `random` collect; `verify`, `diff` and `determinism` compare; `minimize`
//! and `explore` play changed runs of their own.

mod armed_breakpoints;
mod assertions;
mod bug;
mod clip;
mod determinism;
mod diff;
mod evidence;
pub mod explore;
pub mod folder;
mod hits;
pub mod indexer;
mod keepsake;
pub mod minimize;
pub mod random;
mod scan;
mod search;
mod summary;
mod template;
mod verify;

pub use armed_breakpoints::{ArmedBreakpoint, ArmedBreakpoints, BreakpointSearch, CodeBreaks, Hit};
pub use assertions::judge_assertions;
pub use bug::{accept, prepare_report};
pub use clip::clip;
pub use determinism::{LikelyCause, REPLAY_PROCESS_COMMAND, Skipped, serve_replay, verify_deeply};
pub use diff::{Basis, DiffOptions, RunDiff, diff, diff_as_replayed};
pub use evidence::Evidence;
pub use hits::{HitCollector, Hits};
pub use keepsake::{FINISHED_EVENT, keep_in_library};
pub use scan::{Collector, Split, scan};
pub use search::{find, search, warnings};
pub use summary::markdown;
pub use template::Template;
pub use verify::{Status, Verdict, verify};
