//! Small pieces that every other module needs.

mod error;
pub mod files;
mod tick;
pub mod words;

pub use error::Error;
pub use tick::{Direction, Tick, TickRange};
