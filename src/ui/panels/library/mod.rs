//! The panels of the Library layout. A click in any chart lists its runs in `moments`, where a click opens one.

mod chart;
pub mod draws;
pub mod funnel;
pub mod histogram;
pub mod inbox;
pub mod map;
pub mod moments;
pub mod runs;
pub mod sweep;
