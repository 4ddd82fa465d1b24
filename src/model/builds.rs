//! What a workspace knows of the build before this one, and the work that a reload has under way.

use std::sync::Arc;

use super::job::BackgroundJob;
use crate::analysis::Verdict;
use crate::analysis::builds::{Bug, Resumed};
use crate::base::Tick;
use crate::session::History;
use crate::source::Recording;
use crate::timeline::Timeline;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ResumeFrom {
    OldBuild,
    /// The nearest that the session embeds.
    Snapshot,
}

#[derive(Default)]
pub struct Builds {
    /// On the bug, with the head's history that it is about.
    pub(super) verdict: Option<(Verdict, Arc<History>)>,
    /// What the user should know of a resumed run.
    pub note: Option<String>,
    pub is_dismissed: bool,
    pub(super) loading: Option<BackgroundJob<Timeline>>,
    /// The run that becomes the comparison once the playhead's tick is on screen.
    pub(super) arriving: Option<Recording>,
    /// The last build in which the bug was still there.
    pub(super) baseline: Option<Baseline>,
    pub(super) judging: Option<BackgroundJob<(Verdict, Arc<History>)>>,
    pub(super) resuming: Option<BackgroundJob<ResumedRuns>>,
    /// Where the user was, which a build that crashes earlier cannot reach.
    pub(super) wanted_tick: Tick,
}

pub(super) struct Baseline {
    pub(super) timeline: Timeline,
    pub(super) bug: Option<Bug>,
}

pub(super) struct ResumedRuns {
    pub(super) from: Tick,
    pub(super) new: Resumed,
    pub(super) old: Option<Timeline>,
}

impl Builds {
    pub(super) fn is_arriving(&self) -> bool {
        self.arriving.is_some()
    }

    pub(super) fn is_busy(&self) -> bool {
        self.is_arriving() || self.loading.is_some() || self.judging.is_some() || self.resuming.is_some()
    }

    pub fn is_judging(&self) -> bool {
        self.judging.is_some()
    }

    pub fn verdict(&self) -> Option<&Verdict> {
        self.verdict.as_ref().map(|(verdict, _)| verdict)
    }

    pub(super) fn dismiss_verdict(&mut self) {
        self.is_dismissed = true;
        self.judging = None;
        self.verdict = None;
        self.note = None;
    }
}
