//! Questions about a whole run.

mod alarms;
mod evidence;
mod hits;
mod scan;
mod template;
mod verify;

pub use alarms::{Alarm, Alarms, CodeBreaks, Firing, Searcher};
pub use evidence::Evidence;
pub use hits::{HitCollector, Hits, find};
pub use scan::{Collector, Split, scan};
pub use template::Template;
pub use verify::{Status, Verdict, verify};
