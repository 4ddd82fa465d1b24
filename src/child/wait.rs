//! Whether to go on waiting for a child's reply.

use std::time::Duration;

use crate::base::Instant;
use crate::sim::Monitor;

/// How often to ask.
pub const READ_INTERVAL: Duration = Duration::from_millis(50);
/// A read that took longer was interrupted, as when the computer sleeps, and the child had no time either.
const LONGEST_COUNTED_WAIT: Duration = Duration::from_millis(500);
/// Cancelling a call costs its process, so one that is about to return is left to.
const WORTH_CANCELLING: Duration = Duration::from_millis(250);

/// How long to wait for a reply.
#[derive(Clone, Copy)]
pub enum Wait {
    /// The watchdog sees the wait, so the window can offer to abandon it.
    UntilHang,
    /// For work that is not one tick's, which the watchdog would blame on the wrong tick.
    Unwatched(Duration),
}

pub struct Waiting {
    wait: Wait,
    waited: Duration,
    since: Instant,
}

impl Waiting {
    pub fn begin(wait: Wait) -> Self {
        Self { wait, waited: Duration::ZERO, since: Instant::now() }
    }

    pub fn is_over(&mut self, monitor: &mut Monitor) -> bool {
        self.waited += std::mem::replace(&mut self.since, Instant::now()).elapsed().min(LONGEST_COUNTED_WAIT);
        let timeout = match self.wait {
            Wait::UntilHang => monitor.hang_timeout,
            Wait::Unwatched(timeout) => {
                monitor.note_progress();
                timeout
            }
        };
        self.waited >= timeout || (self.waited >= WORTH_CANCELLING && monitor.is_cancelled())
    }
}
