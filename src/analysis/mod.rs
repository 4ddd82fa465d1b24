//! Questions about a whole run.

mod alarms;
mod assertions;
mod bug;
mod clip;
mod determinism;
mod diff;
mod evidence;
pub mod explore;
pub mod folder;
mod hits;
mod keepsake;
pub mod minimize;
pub mod random;
mod scan;
mod search;
mod summary;
pub mod survey;
mod template;
mod verify;

pub use alarms::{Alarm, Alarms, CodeBreaks, Firing, Searcher};
pub use assertions::judge_assertions;
pub use bug::{accept, prepare_report};
pub use clip::clip;
pub use determinism::{Skipped, Suspect, WITNESS_COMMAND, testify, verify_deeply};
pub use diff::{Basis, DiffOptions, RunDiff, diff, diff_as_replayed};
pub use evidence::Evidence;
pub use hits::{HitCollector, Hits};
pub use keepsake::{FINISHED_EVENT, keep_in_library};
pub use scan::{Collector, Split, scan};
pub use search::{doubts, find, search};
pub use summary::markdown;
pub use template::Template;
pub use verify::{Status, Verdict, verify};
