//! What a folder of sessions costs, against the bare loops of all of them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::Loops;
use crate::analysis::explore::random_inputs;
use crate::base::{Error, Job, memory, threads};
use crate::library::{RunInfo, each_run, open_run, run_files, search_run};
use crate::ops::OpenOptions;
use crate::session::{Session, file};
use crate::sim::{Catalog, Start};
use crate::timeline::Timeline;

const ROUNDS: usize = 3;

/// Times in seconds of CPU.
#[derive(serde::Serialize)]
pub struct LibraryFigures {
    pub sessions: usize,
    pub bare: f64,
    pub query: f64,
    pub busy_cores: f64,
    pub cores: usize,
    /// Finding the files, which is when their rows appear.
    pub listing: f64,
    /// Reading each one's game, build, level and length.
    pub describing: f64,
    pub query_of_a_tenth: f64,
    pub grown_bytes: Option<usize>,
}

/// Records `sessions` runs of random input like `model`, each with its own seed.
pub fn measure_library(
    model: &Timeline,
    loops: Loops,
    [sessions, ticks]: [usize; 2],
    condition: &str,
) -> Result<LibraryFigures, Error> {
    let scratch = tempfile::tempdir().map_err(Error::new)?;
    let folder = scratch.path();
    let seeds: Vec<_> = (1..=sessions as u64).collect();
    threads::in_parallel("library", &seeds, |seed| record(model, *seed, ticks as u32, folder))
        .into_iter()
        .collect::<Result<(), _>>()?;

    let files = run_files(folder)?;
    let catalog = Catalog::of(vec![Arc::clone(model.backend())]);
    let resident = memory::resident_bytes();
    let mut best = [f64::INFINITY; 6];
    for _ in 0..ROUNDS {
        let bare = files.iter().map(|path| {
            let (session, _) = file::parse(&crate::base::files::read_bytes(path)?)?;
            cpu_time(|| (loops.bare)(session.history()))
        });
        let bare = bare.sum::<Result<f64, Error>>()?;
        let began = Instant::now();
        let query = cpu_time(|| search(&files, condition, &catalog))?;
        let wall_per_cpu = began.elapsed().as_secs_f64() / query;
        let listing =
            cpu_time(|| run_files(folder)?.iter().try_for_each(|path| path.metadata().map(drop).map_err(Error::new)))?;
        let describing = cpu_time(|| {
            threads::in_parallel("library", &files, |path| RunInfo::read(path, &Job::default()).map(drop))
                .into_iter()
                .collect()
        })?;
        let tenths = files.chunks(sessions.div_ceil(10)).map(|tenth| cpu_time(|| search(tenth, condition, &catalog)));
        let tenth = tenths.sum::<Result<f64, Error>>()? / 10.0;
        for (best, time) in best.iter_mut().zip([bare, query, wall_per_cpu, listing, describing, tenth]) {
            *best = best.min(time);
        }
    }
    let [bare, query, wall_per_cpu, listing, describing, query_of_a_tenth] = best;
    let grown_bytes = memory::peak_resident_bytes().zip(resident).map(|(peak, before)| peak.saturating_sub(before));
    let cores = threads::core_count();
    Ok(LibraryFigures {
        sessions,
        bare,
        query,
        busy_cores: wall_per_cpu.recip(),
        cores,
        listing,
        describing,
        query_of_a_tenth,
        grown_bytes,
    })
}

fn record(model: &Timeline, seed: u64, ticks: u32, folder: &Path) -> Result<(), Error> {
    let mut session = Session::starting(model.backend().info(), Start { seed, ..model.history.start.clone() });
    let timeline = model.with_history(Arc::clone(session.history()));
    session.history_mut().inputs = random_inputs(&timeline, ticks);
    timeline.finalize(&mut session, &Job::default())?;
    std::fs::write(folder.join(format!("{seed}.ticks")), file::encode(&session)?).map_err(Error::new)
}

fn search(files: &[PathBuf], condition: &str, catalog: &Catalog) -> Result<(), Error> {
    let catalog = catalog.clone();
    let condition = condition.to_owned();
    let search = move |path: &PathBuf, job: &_| {
        search_run(&open_run(path, &OpenOptions::default(), &catalog, job)?, &condition, job)
    };
    each_run(files, &Job::default(), search).into_iter().try_for_each(|found| found.map(drop))
}

/// Of all threads together.
pub(super) fn cpu_time(work: impl FnOnce() -> Result<(), Error>) -> Result<f64, Error> {
    let began = cpu_time::ProcessTime::now();
    work()?;
    Ok(began.elapsed().as_secs_f64())
}
