//! Named random streams whose every draw can be traced.

mod park_miller;
mod report;
mod stream;

pub use park_miller::ParkMiller;
pub use report::{report_draw, report_outcome};
pub use stream::{Stream, Streams, rng};
