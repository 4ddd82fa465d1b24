//! What a [`Runner`](super::Runner) hands to each call into a game, and how such a call can fail.

use std::time::Duration;

use super::{Fault, Phase, Stop};
use crate::base::{Error, Heartbeat, Job, Tick};

/// Just short of the watchdog's, so that a child is killed before its caller is left behind.
const CHILD_TIMEOUT: Duration = Duration::from_secs(8);

/// A linked game has no use for it. A call that waits for a child, or replays its way to a tick, looks here for
/// whether to go on, and says that it is not stuck.
pub struct Monitor {
    pub(super) job: Job,
    pub(super) heartbeat: Heartbeat,
    /// How long a child may take over one call before that counts as a hang.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub hang_timeout: Duration,
}

impl Monitor {
    pub fn new(job: &Job) -> Self {
        Self { job: job.clone(), heartbeat: job.watchdog().add(), hang_timeout: CHILD_TIMEOUT }
    }

    #[inline]
    pub fn is_cancelled(&self) -> bool {
        self.job.is_cancelled()
    }

    #[cfg(feature = "cli")]
    pub fn note_progress(&mut self) {
        self.heartbeat.renew();
    }
}

#[derive(Debug)]
pub enum CallError {
    /// Stored data does not fit this build of the game.
    BadData(Error),
    #[cfg(feature = "cli")]
    Fault(Box<Fault>),
    #[cfg(feature = "cli")]
    Cancelled,
    /// Not the game's doing, as when its process could not be started or broke the protocol.
    Failed(Error),
}

impl CallError {
    pub fn at(self, tick: Tick, phase: Phase) -> Stop {
        match self {
            Self::BadData(error) => Stop::crash(tick, Fault::bad_data(phase, error)),
            #[cfg(feature = "cli")]
            Self::Fault(fault) => Stop::crash(tick, *fault),
            #[cfg(feature = "cli")]
            Self::Cancelled => Stop::Cancelled,
            Self::Failed(error) => Stop::Failed(error),
        }
    }
}

impl From<Error> for CallError {
    fn from(error: Error) -> Self {
        Self::BadData(error)
    }
}
