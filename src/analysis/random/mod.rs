//! Testing a run's random draws for fairness.
//!
//! `draws` logs each with its stream and line of code, `statistics` has the tests, and `report` applies them.

mod draws;
#[cfg(feature = "cli")]
mod logged;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "cli")]
mod statistics;

pub use draws::{DrawFilter, DrawLog, DrawSource, LoggedDraw};
#[cfg(feature = "cli")]
pub use logged::{LoggedTest, LoggedValues, Weight};
#[cfg(feature = "cli")]
pub use report::{Bar, Experiment, FairnessReport};
#[cfg(feature = "cli")]
pub use statistics::Fairness;
