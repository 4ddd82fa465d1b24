//! What changes the run from outside: a file that grows, the relay, level and tuning files, and the game's code.
//!
//! Each feed listens in the background, wakes the model, and is then polled for its events. None touches
//! the document; the workspace does that.

mod growing_file;
mod project;
mod relay;
mod reload;
mod watched_file;

pub use growing_file::{FileGrowth, GrowingFileFeed};
pub use project::ProjectFeed;
pub use relay::RelayFeed;
pub use reload::{LinkedFiles, Reloader};
pub use watched_file::WatchedFile;
