//! A search for inputs that reach a goal, run in the background with a heat map of where it has been.

use std::sync::Arc;

use super::job::BackgroundJob;
use super::platform::Platform;
use crate::analysis::explore::Heat;
use crate::base::{Error, Tick};
use crate::ops::{self, ExploreRequest, Explored};
use crate::session::History;
use crate::timeline::Timeline;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum ExploreFrom {
    /// Where the run came into its level or, in the first, a new game on the level and tuning that are in force.
    #[default]
    Start,
    Playhead,
}

pub struct ExploreRun {
    pub goal: String,
    pub heat: Option<Arc<Heat>>,
    pub job: Option<BackgroundJob<Explored>>,
    pub result: Option<Result<Explored, Error>>,
    /// The tick that it searches on from.
    pub from: Tick,
    /// The name of the level's file, off any other of which its heat is kept.
    pub level: String,
}

impl ExploreRun {
    pub(super) fn start(
        timeline: Timeline,
        request: ExploreRequest,
        heat: Option<Arc<Heat>>,
        platform: &Arc<dyn Platform>,
    ) -> Self {
        let mut run = Self {
            goal: request.goal.clone(),
            heat: heat.clone(),
            job: None,
            result: None,
            from: timeline.history.last_tick(),
            level: timeline.history.setup_at(Tick::LIMIT).level.name,
        };
        run.job =
            Some(BackgroundJob::spawn("Exploring", platform, move |job| ops::explore(&timeline, &request, heat, job)));
        run
    }

    /// The run that reaches the goal, when it has just been found.
    pub(super) fn collect(&mut self) -> Option<History> {
        let result = self.result.insert(BackgroundJob::finish(&mut self.job)?);
        result.as_ref().ok()?.history.clone()
    }
}
