//! Whole workflows, each written once for the window and the command line.
//!
//! A function here takes what the user asked for and a [`Job`](crate::base::Job), does all of the work on
//! the calling thread, and returns what there is to tell. It neither prints nor draws.

mod explore;
pub mod link;
mod minimize;
mod open;
mod picture;
mod report;
mod save;
mod trace_export;
mod warnings;
mod why;

#[cfg(feature = "window")]
pub use explore::Explored;
pub use explore::{EXPLORE_TIME_IF_SLOW, ExploreRequest, explore};
#[cfg(feature = "window")]
pub use minimize::Minimization;
pub use minimize::minimize;
pub use open::{OpenOptions, new_game, open};
pub use picture::{PictureTicks, save_picture};
pub use report::{ReportSummary, summarize_report, write_report};
#[cfg(feature = "window")]
pub use save::save;
pub use save::{excerpt, rewrite};
pub use trace_export::{Extra, TraceExport};
pub use warnings::warnings_after_pass;
pub use why::writes_of;
