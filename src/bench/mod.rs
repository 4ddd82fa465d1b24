//! What the debugger costs, as multiples of a bare loop over a game's `step`.

mod child;
mod indexing;
mod library;
mod trace;

pub use child::{ChildFigures, measure_child};
pub use library::{LibraryFigures, measure_library};
pub use trace::{TraceFigures, measure_trace};

use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::analysis::find;
use crate::base::{Error, Job, Tick, memory};
use crate::condition::Expression;
use crate::game::random::{ParkMiller, Streams};
use crate::game::{Game, Input, StepContext};
use crate::inspect::{HashRules, HashVersion, state_hash};
use crate::session::record::Recorder;
use crate::session::{History, Session, file};
use crate::sim::{Runner, Stop};
use crate::source::Source;
use crate::timeline::{Budget, Cursor, ReadOptions, Timeline};

const SEEKS: usize = 500;
/// Steps back are spread over the run, because the cost of a step varies along it.
const MAX_PLACES: u32 = 64;
const STEPS_BACK_AT_A_PLACE: u32 = 250;
const RESTORES_AT_A_PLACE: u32 = 20;
const HASH_EVERY_TICKS: u32 = 250;
/// So many that reading the clock does not count.
const HASHES_AT_A_TICK: u32 = 16;
/// Indexing may cost a bare step and this many hashes of the whole state, a tick.
const HASHES_IN_INDEXING_TARGET: f64 = 3.0;

/// The loops that must know the game's type.
#[derive(Clone, Copy)]
pub struct Loops {
    bare: fn(&History) -> Result<(), Error>,
    recording: fn(&History) -> Result<(), Error>,
    /// The seconds that it would take to hash the whole state on every tick.
    hashing: fn(&History) -> Result<f64, Error>,
}

impl Loops {
    pub fn of<G: Game>() -> Self {
        Self { bare: bare::<G>, recording: recording::<G>, hashing: hashing::<G> }
    }
}

fn bare<G: Game>(history: &History) -> Result<(), Error> {
    play::<G>(history, |_| {})
}

/// With no part left out, whatever the game declares as unhashed.
fn hashing<G: Game>(history: &History) -> Result<f64, Error> {
    let mut ticks = 0u32;
    let mut hashes = 0;
    let mut spent = Duration::ZERO;
    play::<G>(history, |game| {
        ticks += 1;
        if ticks.is_multiple_of(HASH_EVERY_TICKS) {
            let began = Instant::now();
            for _ in 0..HASHES_AT_A_TICK {
                black_box(state_hash(black_box(game), HashRules::NONE, HashVersion::NEWEST));
            }
            spent += began.elapsed();
            hashes += HASHES_AT_A_TICK;
        }
    })?;
    Ok(spent.as_secs_f64() / f64::from(hashes) * f64::from(ticks))
}

#[inline]
fn play<G: Game>(history: &History, mut after_step: impl FnMut(&G)) -> Result<(), Error> {
    let setup = history.start.decode::<G>()?;
    let controls = Arc::new(G::spec().info.controls);
    let mut inputs: Vec<_> = (0..setup.players()).map(|_| Input::neutral(&controls)).collect();
    StepContext::lend(&mut Some(StepContext::new(Streams::new(setup.seed()))), || {
        let mut game = G::new(&setup);
        for (run, player_inputs) in history.inputs.runs() {
            inputs.iter_mut().zip(player_inputs).try_for_each(|(input, player_input)| input.load(player_input))?;
            for _ in 0..run.count() {
                black_box(&mut game).step(&setup, black_box(&inputs));
                after_step(&game);
            }
        }
        Ok(())
    })
}

fn recording<G: Game>(history: &History) -> Result<(), Error> {
    let mut recorder = Recorder::<G>::in_memory(history.start.decode()?)?;
    for (run, player_inputs) in history.inputs.runs() {
        for _ in 0..run.count() {
            player_inputs
                .iter()
                .enumerate()
                .try_for_each(|(player, player_input)| recorder.input(player).load(player_input))?;
            recorder.step()?;
        }
    }
    Ok(())
}

/// Times in seconds.
#[derive(serde::Serialize)]
pub struct Figures {
    pub ticks: Tick,
    pub bare: f64,
    pub find: f64,
    pub find_indexed: f64,
    pub find_changed: f64,
    pub recording: f64,
    /// Of the whole state, on every tick.
    pub hashing: f64,
    /// The window's overview, on one core.
    pub indexing: f64,
    pub indexing_target: f64,
    pub seek_99th_percentile: f64,
    pub step_back: f64,
    pub restore: f64,
    pub file_bytes: usize,
    pub cache_bytes: usize,
    pub budget_bytes: usize,
    /// The most by which the process's resident memory grew, where the system tells.
    pub grown_bytes: Option<usize>,
}

/// Each round measures everything, so that a busy moment on the machine does not fall on one figure alone.
fn best_times<const N: usize>(
    duration: Duration,
    mut round: impl FnMut() -> Result<[f64; N], Error>,
) -> Result<[f64; N], Error> {
    let began = Instant::now();
    let mut best = round()?;
    while began.elapsed() < duration {
        for (best, time) in best.iter_mut().zip(round()?) {
            *best = best.min(time);
        }
    }
    Ok(best)
}

fn time<T, E: Into<Error>>(work: impl FnOnce() -> Result<T, E>) -> Result<f64, Error> {
    let began = Instant::now();
    // Dropping the result is not part of the time.
    let _result = black_box(work().map_err(Into::into)?);
    Ok(began.elapsed().as_secs_f64())
}

/// `session` is finalized. The second condition reads the same paths as the first. Rounds are repeated for `duration`.
pub fn measure(
    session: &Session,
    plain: &Timeline,
    loops: Loops,
    [condition, changed]: &[Expression; 2],
    budget: Budget,
    duration: Duration,
) -> Result<Figures, Error> {
    let history = session.history();
    let job = Job::default();
    let search = |timeline: &Timeline, condition| {
        find(&Source::Replay(timeline.clone()), condition, &job).1.map_or(Ok(()), |stop| Err(Error::from(stop)))
    };

    let resident = memory::resident_bytes();
    let mut cache_bytes = 0;
    let round = || {
        let bare = time(|| (loops.bare)(history))?;
        // Without snapshots there is nowhere to split, so this is one core.
        let find = time(|| search(plain, condition))?;
        let recording = time(|| (loops.recording)(history))?;
        let indexed = Timeline::new(Arc::clone(plain.backend()), Arc::clone(history), budget);
        let mut cursor = Cursor::new(&indexed, ReadOptions::default(), &job);
        cursor.seek(history.last_tick())?;
        let find_indexed = time(|| search(&indexed, condition))?;
        let find_changed = time(|| search(&indexed, changed))?;
        let seek = seek_99th_percentile(&mut cursor)?;
        let (step_back, restore) = step_back_and_restore(&mut cursor)?;
        cache_bytes = indexed.store().used_bytes().max(cache_bytes);
        Ok([bare, find, recording, find_indexed, find_changed, seek, step_back, restore])
    };
    let [bare, find, recording, find_indexed, find_changed, seek_99th_percentile, step_back, restore] =
        best_times(duration / 3 * 2, round)?;
    let grown_bytes = memory::peak_resident_bytes().zip(resident).map(|(peak, before)| peak.saturating_sub(before));

    // In rounds of its own, because here nothing holds its results to the budget.
    let round = || {
        let timeline = Timeline::new(Arc::clone(plain.backend()), Arc::clone(history), budget);
        let indexing = time(|| indexing::index(&timeline, Duration::MAX))?;
        Ok([time(|| (loops.bare)(history))?, (loops.hashing)(history)?, indexing])
    };
    let [steps, hashing, indexing] = best_times(duration / 3, round)?;
    let ticks = history.last_tick();
    let file_bytes = file::encode(session)?.len();
    Ok(Figures {
        ticks,
        bare,
        find,
        find_indexed,
        find_changed,
        recording,
        hashing,
        indexing,
        indexing_target: steps + HASHES_IN_INDEXING_TARGET * hashing,
        seek_99th_percentile,
        step_back,
        restore,
        file_bytes,
        cache_bytes,
        budget_bytes: budget.0,
        grown_bytes,
    })
}

fn seek_99th_percentile(cursor: &mut Cursor) -> Result<f64, Error> {
    let ticks = cursor.timeline().history.last_tick().0;
    let mut random = ParkMiller::new(1);
    let seek = |_| time(|| cursor.seek(Tick(random.next_up_to(ticks.into()) as u32)));
    let mut seeks = (0..SEEKS).map(seek).collect::<Result<Vec<_>, _>>()?;
    seeks.sort_by(f64::total_cmp);
    Ok(seeks[SEEKS * 99 / 100])
}

/// The focus follows, as it does in the window.
fn go_to(cursor: &mut Cursor, tick: Tick) -> Result<(), Stop> {
    cursor.timeline().store().focus_on(tick);
    cursor.seek(tick)
}

/// The mean time of each.
fn step_back_and_restore(cursor: &mut Cursor) -> Result<(f64, f64), Error> {
    let ticks = cursor.timeline().history.last_tick().0;
    let places = MAX_PLACES.min(ticks / STEPS_BACK_AT_A_PLACE);
    let mut step_back = 0.0;
    let mut restore = 0.0;
    for from in (1..=places).map(|place| Tick(ticks / places * place)) {
        go_to(cursor, from)?;
        let snapshot = cursor.runner().snapshot()?;
        let mut spare = Runner::new(cursor.timeline().backend(), cursor.job());
        restore += time(|| (0..RESTORES_AT_A_PLACE).try_for_each(|_| spare.restore(&snapshot)))?;
        step_back += time(|| (1..=STEPS_BACK_AT_A_PLACE).try_for_each(|back| go_to(cursor, from - back)))?;
    }
    Ok((step_back / f64::from(places * STEPS_BACK_AT_A_PLACE), restore / f64::from(places * RESTORES_AT_A_PLACE)))
}
