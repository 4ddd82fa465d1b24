//! Small pieces that every other module needs: [`Error`], [`Tick`], the [`Job`] by which long work is cancelled and
//! watched, and reading and writing files.

mod error;
pub mod files;
mod gate;
#[cfg(feature = "serve")]
mod intern;
mod job;
pub mod memory;
mod output;
mod scratch;
mod stack;
pub mod threads;
mod tick;
mod watchdog;
pub mod words;

pub use error::Error;
#[cfg(feature = "serve")]
pub use error::ErrorDetails;
pub use gate::Gate;
#[cfg(feature = "window")]
pub use gate::Hold;
#[cfg(feature = "serve")]
pub use intern::intern;
pub use job::Job;
pub use output::{Fingerprint, Output};
pub use scratch::{Offset, Scratch};
pub use stack::{SourceLine, StackFrame, is_library_file};
#[cfg(feature = "cli")]
pub use tick::Direction;
pub use tick::{Tick, TickRange};
pub use watchdog::{Call, Heartbeat, Watchdog};

/// A panic in game code is reported where it happens, and need not spread through the locks.
pub fn lock<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}
