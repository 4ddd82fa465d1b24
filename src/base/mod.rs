//! Small pieces that every other module needs: [`Error`], [`Tick`], the [`Job`] by which long work is cancelled and
//! watched, and reading and writing files.
//!
//! A web page has no disk and no threads. `browser` has the modules that stand in for them there.

#[cfg_attr(browser, path = "browser/disk.rs")]
pub mod disk;
mod error;
pub mod files;
mod fingerprint;
mod gate;
#[cfg(browser)]
#[path = "browser/host.rs"]
pub mod host;
#[cfg(feature = "serve")]
mod intern;
mod job;
pub mod memory;
#[cfg_attr(browser, path = "browser/output.rs")]
mod output;
mod scratch;
mod stack;
#[cfg_attr(browser, path = "browser/threads.rs")]
pub mod threads;
mod tick;
mod watchdog;
pub mod words;

pub use error::Error;
#[cfg(feature = "serve")]
pub use error::ErrorDetails;
pub use fingerprint::Fingerprint;
pub use gate::Gate;
#[cfg(feature = "window")]
pub use gate::Hold;
#[cfg(feature = "serve")]
pub use intern::intern;
pub use job::Job;
pub use output::Output;
pub use scratch::{Offset, Scratch};
pub use stack::{SourceLine, StackFrame, is_library_file};
pub use threads::lock;
#[cfg(feature = "cli")]
pub use tick::Direction;
pub use tick::{Tick, TickRange};
pub use watchdog::{Call, Heartbeat, Watchdog};

#[cfg(not(browser))]
pub use std::time::Instant;
#[cfg(browser)]
pub use web_time::Instant;
