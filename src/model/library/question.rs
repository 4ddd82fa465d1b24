//! What can be asked of one run, each of which takes one reading or replay of it.

use std::path::Path;
use std::sync::Arc;

use super::run::{Run, RunSetup, Way};
use crate::analysis::verify_file::judge_path;
use crate::analysis::{Status, Verdict};
use crate::base::{Error, Job, TickRange};
use crate::library::{self, Bug, RunDraws, RunInfo, Setting};
use crate::ops::OpenOptions;
use crate::session::file;
use crate::sim::{Catalog, Overrides};
use crate::source::Recording;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Question {
    Info,
    Setup,
    Verdict,
    Measures(Vec<String>),
    Moments(String),
    Trails,
    /// Its share of them, among this many runs.
    Draws(usize),
    Trial(Setting, Vec<String>),
    /// In a search of this many ticks.
    Way(Setting, u64),
    Bug,
    /// Those of other reports, near this one's mark.
    Failures(TickRange, Vec<String>),
}

/// Notes an answer in its run.
pub type Answer = Box<dyn FnOnce(&mut Run) + Send>;

struct Asking<'a> {
    path: &'a Path,
    catalog: &'a Catalog,
    job: &'a Job,
}

impl Asking<'_> {
    fn of_file<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Path, &Catalog, &Job) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        let path = self.path.to_owned();
        let catalog = self.catalog.clone();
        library::alone(self.job, move |job| work(&path, &catalog, job))
    }

    fn of_run<T: Send + 'static>(
        &self,
        work: impl FnOnce(&Recording, &Catalog, &Job) -> Result<T, Error> + Send + 'static,
    ) -> Result<T, Error> {
        self.of_file(|path, catalog, job| {
            work(&library::open_run(path, &OpenOptions::default(), catalog, job)?, catalog, job)
        })
    }
}

impl Question {
    pub fn answer(self, path: &Path, catalog: &Catalog, job: &Job) -> Answer {
        let ask = Asking { path, catalog, job };
        match self {
            Self::Info => {
                let info = ask.of_file(|path, _, job| RunInfo::read(path, job));
                Box::new(|run| run.info = Some(info))
            }
            Self::Setup => {
                let setup = ask.of_run(|recording, _, _| setup_of(recording).map(Arc::new));
                Box::new(|run| run.setup = Some(setup))
            }
            Self::Verdict => {
                let verdict = ask.of_file(|path, catalog, job| Ok(judge_path(path, catalog, job)));
                Box::new(|run| run.verdict = Some(verdict.unwrap_or_else(|hang| Verdict::new(Status::Error, hang))))
            }
            Self::Measures(texts) => {
                let asked = texts.clone();
                let measured = ask.of_run(move |run, catalog, job| library::measure_run(run, &asked, catalog, job));
                // The verdict says why a run has none.
                let values = measured.map_or_else(|_| vec![None; texts.len()], |measured| measured.values);
                Box::new(|run| run.measures.extend(texts.into_iter().zip(values)))
            }
            Self::Moments(text) => {
                let asked = text.clone();
                let moments = ask.of_run(move |run, _, job| library::moments_of(run, &asked, job));
                Box::new(|run| drop(run.moments.insert(text, moments)))
            }
            Self::Trails => {
                let trails = ask.of_run(|run, _, job| library::trails_of(run, job));
                Box::new(|run| run.trails = Some(Arc::new(trails.unwrap_or_default())))
            }
            Self::Draws(runs) => {
                let draws = ask.of_run(move |run, catalog, job| RunDraws::of(run, runs, catalog, job).map(Arc::new));
                Box::new(|run| run.draws = Some(draws))
            }
            Self::Trial(setting, texts) => {
                let overrides = setting.over(&Overrides::default());
                let asked = texts.clone();
                let trial =
                    ask.of_run(move |run, catalog, job| library::try_setting(run, &overrides?, &asked, catalog, job));
                Box::new(|run| drop(run.trials.insert(setting, (texts, trial))))
            }
            Self::Way(setting, ticks) => {
                let overrides = setting.over(&Overrides::default());
                let way = ask.of_run(move |run, catalog, job| find_way(run, &overrides?, ticks, catalog, job));
                Box::new(move |run| drop(run.ways.insert(setting, (ticks, way))))
            }
            Self::Bug => {
                let read = ask.of_file(|path, catalog, job| Ok(Bug::read(path, catalog, job)));
                let bug = read.unwrap_or_else(|hang| Some(Bug::unreadable(path, hang)));
                Box::new(|run| run.bug = Some(bug))
            }
            Self::Failures(near, failures) => {
                let asked = failures.clone();
                let tried =
                    ask.of_file(move |path, catalog, job| library::try_failures(path, near, &asked, catalog, job));
                let ticks = tried.unwrap_or_else(|_| vec![None; failures.len()]);
                Box::new(|run| run.near_mark.extend(failures.into_iter().zip(ticks)))
            }
        }
    }
}

fn setup_of(recording: &Recording) -> Result<RunSetup, Error> {
    let timeline = recording.source.timeline();
    let tuning = timeline.map(|timeline| timeline.backend().tuning_value(&timeline.history.start.tuning.cbor));
    Ok(RunSetup { symbols: recording.source.symbols().clone(), tuning: tuning.transpose()?.unwrap_or_default() })
}

fn find_way(
    run: &Recording,
    overrides: &Overrides,
    ticks: u64,
    catalog: &Catalog,
    job: &Job,
) -> Result<Option<Way>, Error> {
    let Some(session) = library::explore_from_start(run, overrides, None, ticks, catalog, job)? else {
        return Ok(None);
    };
    Ok(Some(Way { last_tick: session.history().last_tick(), session: file::encode(&session)?.into() }))
}
