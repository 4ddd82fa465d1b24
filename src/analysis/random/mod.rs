//! Are the dice fair, and which line rolled them?

mod draws;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod statistics;

pub use draws::{DrawFilter, DrawLog, DrawSource, LoggedDraw};
#[cfg(feature = "cli")]
pub use report::{Bar, Experiment, FairnessReport};
#[cfg(feature = "cli")]
pub use statistics::Fairness;
