//! Many runs at once: a folder of sessions and traces.
//!
//! `listing` finds the files, and [`each_run`] does one piece of work for each on all cores. That work is to search
//! a run, to measure it under a [`Setting`] of a sweep, or to read its bug for `triage`. One file's failure is its own
//! result, and stops no other. The window also follows the `tracks` of runs, for a `map` of each level.

mod draws;
mod listing;
#[cfg(feature = "window")]
mod map;
mod measuring;
mod searching;
mod sweep;
mod table;
#[cfg(feature = "window")]
mod tracks;
mod triage;

pub use draws::{PooledDraws, RunDraws};
#[cfg(feature = "window")]
pub use listing::is_run_file;
pub use listing::{RunInfo, Shard, run_files, without_file};
#[cfg(feature = "window")]
pub use map::{LevelPicture, draw_trails};
#[cfg(feature = "window")]
pub use measuring::measure_run;
pub use measuring::{EXPLORE_TICKS, Trial, explore_from_start, try_setting};
#[cfg(feature = "window")]
pub use searching::funnel_ticks;
pub use searching::{Found, search_run};
pub use sweep::{Axis, Setting};
pub use table::{Table, csv_line, quoted};
#[cfg(feature = "window")]
pub use tracks::{Moments, PlaceKey, Trail, moments_of, trails_of};
pub use triage::{Bug, BugGroup, group_bugs, try_failures};

use std::path::Path;
use std::sync::Arc;

use crate::base::threads::in_parallel;
use crate::base::{Error, Job};
use crate::ops::{self, OpenOptions};
use crate::sim::{Catalog, Phase, Stop, guard, supervise};
use crate::source::{Recording, Source};
use crate::timeline::Budget;

/// One part of a job, in which a hang or a panic fails no other.
pub fn alone<R: Send + 'static>(
    job: &Job,
    work: impl FnOnce(&Job) -> Result<R, Error> + Send + 'static,
) -> Result<R, Error> {
    let part = job.part();
    if job.is_cancelled() {
        return Err(Stop::Cancelled.into());
    }
    let guarded = |job: &Job| guard(Phase::Load, || work(job)).map_err(Error::new).flatten();
    supervise("library run", &part, guarded).map_err(Error::new).flatten()
}

/// The results are in the order of the items.
pub fn each_run<T, R>(
    items: &[T],
    job: &Job,
    work: impl Fn(&T, &Job) -> Result<R, Error> + Send + Sync + 'static,
) -> Vec<Result<R, Error>>
where
    T: Clone + Send + Sync + 'static,
    R: Send + 'static,
{
    let work = Arc::new(work);
    job.begin(items.len() as u64);
    in_parallel("library", items, |item| {
        let item = item.clone();
        let work = Arc::clone(&work);
        let result = alone(job, move |job| work(&item, job));
        job.advance(1);
        result
    })
}

/// A run that has every state. It keeps no snapshots, since it is read once from its start.
pub fn open_run(path: &Path, options: &OpenOptions, catalog: &Catalog, job: &Job) -> Result<Recording, Error> {
    let recording = ops::open(path, &OpenOptions { budget: Budget::NONE, ..options.clone() }, catalog, job)?;
    if let Source::Keyframes(_) = recording.source {
        recording.replay(catalog)?;
    }
    Ok(recording)
}
