//! The odds of the random draws of all the runs that are shown, tested together in the background.

use std::sync::Arc;

use crate::library::{PooledDraws, RunDraws};
use crate::model::job::BackgroundJob;
use crate::model::platform::Platform;
use crate::model::random_statistics::{Statistics, StatisticsSource, test_draws};

#[derive(Default)]
pub struct Pool {
    pub is_wanted: bool,
    pub latest: Option<Pooled>,
    pub(super) runs: Vec<Arc<RunDraws>>,
    job: Option<BackgroundJob<Pooled>>,
}

pub struct Pooled {
    pub statistics: Statistics,
    /// What was left out.
    pub notes: Vec<String>,
    pub runs: Vec<Arc<RunDraws>>,
}

impl Pool {
    pub(super) fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    pub(super) fn update(&mut self, platform: &Arc<dyn Platform>) {
        if let Some(Ok(pooled)) = BackgroundJob::finish(&mut self.job) {
            self.latest = Some(pooled);
        }
        let is_current = |latest: &Pooled| latest.runs.iter().map(Arc::as_ptr).eq(self.runs.iter().map(Arc::as_ptr));
        if !self.is_wanted || self.is_busy() || self.latest.as_ref().is_some_and(is_current) {
            return;
        }
        let runs = self.runs.clone();
        self.job = Some(BackgroundJob::spawn("Testing draws", platform, move |_| {
            let pooled = PooledDraws::of(runs.iter().map(Arc::as_ref));
            let notes = pooled.notes();
            Ok(Pooled { statistics: test_draws(&StatisticsSource::ALL_DRAWS, Arc::new(pooled.log), 0), notes, runs })
        }));
    }
}
