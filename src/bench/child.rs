//! What a game costs in another process, and as a replay-only game.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::{Duration, Instant};

use super::indexing::index;
use super::{Loops, SEEKS, best_times, time};
use crate::analysis::find;
use crate::base::{Error, Job, Tick, memory};
use crate::condition::Expression;
use crate::game::Observation;
use crate::game::random::ParkMiller;
use crate::game::scene::Scene;
use crate::project::Project;
use crate::replay_only::{self, CACHED_BYTES, LIVE_STEPS};
use crate::session::Session;
use crate::sim::{Catalog, Stop};
use crate::source::{Recording, Source};
use crate::timeline::{Budget, ChecksumMode, Cursor, ReadOptions, Timeline};

/// As the window reads a run.
const OBSERVED: ReadOptions = ReadOptions { observation: Observation::On, checking: ChecksumMode::Sampled };

/// Times in seconds.
#[derive(serde::Serialize)]
pub struct ChildFigures {
    pub bare: f64,
    pub find_linked: f64,
    pub find_child: f64,
    /// In the child, treated as replay-only.
    pub find_replay_only: f64,
    pub start: f64,
    /// From the end of a build to the last tick's state and scene.
    pub reload: f64,
    pub replay_only: ReplayOnlyFigures,
}

#[derive(serde::Serialize)]
pub struct ReplayOnlyFigures {
    /// As many as could be indexed in the time.
    pub ticks: Tick,
    pub indexing: f64,
    /// In memory and on disk.
    pub cache_bytes: u64,
    pub seek_99th_percentile: f64,
    /// In all the seeks, each with a step back.
    pub steps_played: u64,
    pub grown_bytes: Option<usize>,
}

/// `linked` is the session's game in this program, and `project` serves the same game.
pub fn measure_child(
    session: &Session,
    linked: &Timeline,
    loops: Loops,
    project: &Project,
    condition: &Expression,
    (budget, duration): (Budget, Duration),
) -> Result<ChildFigures, Error> {
    let job = Job::default();
    let open =
        |catalog: &Catalog, budget| Recording::of_session(session.clone(), catalog, budget)?.replay(catalog).cloned();
    let connect = || project.connect(&Catalog::default(), &job);
    let search = |timeline: &Timeline| find(&Source::Replay(timeline.clone()), condition, &job).1.map_or(Ok(()), Err);
    let child = open(&connect()?, Budget::NONE)?;
    // First, because the system tells only the peak of the whole process.
    let replay_only = measure_replay_only(&child, budget, duration, &job)?;
    let reload = || -> Result<_, Error> {
        let timeline = open(&connect()?, budget)?;
        show(&mut Cursor::new(&timeline, OBSERVED, &job), timeline.history.last_tick())?;
        Ok(timeline)
    };
    let round = || {
        let bare = time(|| (loops.bare)(session.history()))?;
        let unrestored = as_replay_only(&child, Budget::NONE);
        let [find_linked, find_child, find_replay_only] =
            [linked, &child, &unrestored].map(|timeline| time(|| search(timeline)));
        Ok([bare, find_linked?, find_child?, find_replay_only?, time(connect)?, time(reload)?])
    };
    let [bare, find_linked, find_child, find_replay_only, start, reload] = best_times(duration, round)?;
    Ok(ChildFigures { bare, find_linked, find_child, find_replay_only, start, reload, replay_only })
}

fn as_replay_only(child: &Timeline, budget: Budget) -> Timeline {
    let game = Arc::clone(child.backend());
    let backend = if game.info().restores { replay_only::without_restoring(game) } else { game };
    Timeline::new(backend, Arc::clone(&child.history), budget)
}

/// Indexing and seeking each stop after `duration`, because an hour of a large view takes minutes.
fn measure_replay_only(
    child: &Timeline,
    budget: Budget,
    duration: Duration,
    job: &Job,
) -> Result<ReplayOnlyFigures, Error> {
    let resident = memory::resident_bytes();
    let timeline = as_replay_only(child, budget);
    let bytes_before = CACHED_BYTES.load(Ordering::Relaxed);
    let mut last = Tick::ZERO;
    let indexing = time(|| index(&timeline, duration).map(|reached| last = reached))?;
    let cache_bytes = CACHED_BYTES.load(Ordering::Relaxed) - bytes_before;
    let mut cursor = Cursor::new(&timeline, OBSERVED, job);
    let steps_before = LIVE_STEPS.load(Ordering::Relaxed);
    let mut random = ParkMiller::new(1);
    let mut seeks = Vec::new();
    let began = Instant::now();
    while seeks.is_empty() || (seeks.len() < SEEKS && began.elapsed() < duration) {
        let tick = Tick(random.next_up_to(last.0.into()) as u32);
        seeks.push(time(|| show(&mut cursor, tick))?);
        show(&mut cursor, tick - 1)?;
    }
    seeks.sort_by(f64::total_cmp);
    Ok(ReplayOnlyFigures {
        ticks: last,
        indexing,
        cache_bytes,
        seek_99th_percentile: seeks[seeks.len() * 99 / 100],
        steps_played: LIVE_STEPS.load(Ordering::Relaxed) - steps_before,
        grown_bytes: memory::peak_resident_bytes().zip(resident).map(|(peak, before)| peak.saturating_sub(before)),
    })
}

fn show(cursor: &mut Cursor, tick: Tick) -> Result<(), Stop> {
    cursor.seek(tick)?;
    cursor.runner().state()?;
    cursor.runner().draw(&mut Scene::new(tick, None))
}
