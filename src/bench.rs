//! What the debugger costs, as multiples of a bare loop over a game's `step`.

use std::hint::black_box;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crate::analysis::find;
use crate::base::{Error, Job, Tick};
use crate::condition::Expression;
use crate::game::random::{ParkMiller, Streams};
use crate::game::{Context, Game, Input};
use crate::session::record::Recorder;
use crate::session::{History, Session, file};
use crate::source::Source;
use crate::timeline::{Budget, Cursor, Needs, Timeline};

const SEEKS: usize = 500;
const STEPS_BACK: u32 = 2_000;
/// Rounds are repeated for this long, and the best time of each counts.
const TIME_FOR_REPEATS: Duration = Duration::from_secs(20);

/// The two loops that must know the game's type.
#[derive(Clone, Copy)]
pub struct Loops {
    bare: fn(&History) -> Result<(), Error>,
    recording: fn(&History) -> Result<(), Error>,
}

impl Loops {
    pub fn of<G: Game>() -> Self {
        Self { bare: bare::<G>, recording: recording::<G> }
    }
}

fn bare<G: Game>(history: &History) -> Result<(), Error> {
    let (setup, controls) = (history.start.decode::<G>()?, Arc::new(G::spec().facts.controls));
    let mut inputs: Vec<_> = (0..setup.players()).map(|_| Input::neutral(&controls)).collect();
    Context::lend(&mut Some(Context::new(Streams::new(setup.seed()))), || {
        let mut game = G::new(&setup);
        for (run, frames) in history.inputs.runs() {
            inputs.iter_mut().zip(frames).try_for_each(|(input, frame)| input.load(frame))?;
            (0..run.count()).for_each(|_| black_box(&mut game).step(&setup, black_box(&inputs)));
        }
        Ok(())
    })
}

fn recording<G: Game>(history: &History) -> Result<(), Error> {
    let mut recorder = Recorder::<G>::in_memory(history.start.decode()?)?;
    for (run, frames) in history.inputs.runs() {
        for _ in 0..run.count() {
            frames.iter().enumerate().try_for_each(|(player, frame)| recorder.input(player).load(frame))?;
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
    pub seek_99th_percentile: f64,
    pub step_back: f64,
    pub restore: f64,
    pub file_bytes: usize,
    pub cache_bytes: usize,
    pub budget_bytes: usize,
}

/// In turns, so that a busy moment on the machine does not fall on one of them alone.
fn best_times<const N: usize>(works: [&dyn Fn() -> Result<(), Error>; N]) -> Result<[f64; N], Error> {
    let (began, mut best) = (Instant::now(), [f64::MAX; N]);
    while best[0] == f64::MAX || began.elapsed() < TIME_FOR_REPEATS {
        for (best, work) in best.iter_mut().zip(works) {
            *best = best.min(time(work)?);
        }
    }
    Ok(best)
}

fn time<T, E: Into<Error>>(work: impl FnOnce() -> Result<T, E>) -> Result<f64, Error> {
    let began = Instant::now();
    work().map(|result| drop(black_box(result))).map_err(Into::into)?;
    Ok(began.elapsed().as_secs_f64())
}

/// `session` is sealed. The second condition reads the same paths as the first.
pub fn measure(
    session: &Session,
    plain: &Timeline,
    loops: Loops,
    [condition, changed]: &[Expression; 2],
    budget: Budget,
) -> Result<Figures, Error> {
    let (history, job) = (session.history(), Job::default());
    let search = |timeline: &Timeline, condition| {
        find(&Source::Replay(timeline.clone()), condition, &job).1.map_or(Ok(()), |stop| Err(Error::from(stop)))
    };

    let indexed = Timeline::new(Arc::clone(plain.engine()), Arc::clone(history), budget);
    Cursor::new(&indexed, Needs::default(), &job).seek(history.last_tick())?;
    let [bare, find, recording, find_indexed, find_changed] = best_times([
        &|| (loops.bare)(history),
        // Without snapshots there is nowhere to split, so this is one core.
        &|| search(plain, condition),
        &|| (loops.recording)(history),
        &|| {
            indexed.store().forget_columns();
            search(&indexed, condition)
        },
        &|| search(&indexed, changed),
    ])?;

    let (mut cursor, mut random) = (Cursor::new(&indexed, Needs::default(), &job), ParkMiller::new(1));
    let mut seek = |_| time(|| cursor.seek(Tick(random.next_up_to(history.last_tick().0.into()) as u32)));
    let mut seeks = (0..SEEKS).map(&mut seek).collect::<Result<Vec<_>, _>>()?;
    seeks.sort_by(f64::total_cmp);

    // Spread over the run, for the cost of a step varies along it.
    let (mut step_back, mut restore) = (0.0, 0.0);
    const PLACES: u32 = 8;
    for place in 1..=PLACES {
        let from = Tick(history.last_tick().0 / PLACES * place);
        indexed.store().focus_on(from);
        cursor.seek(from)?;
        let snapshot = cursor.with_sim(|sim| sim.snapshot())?;
        restore += time(|| (0..20).try_for_each(|_| snapshot.revive().map(drop).map_err(Error::new)))?
            / f64::from(20 * PLACES);
        step_back +=
            time(|| (1..=STEPS_BACK / PLACES).try_for_each(|back| cursor.seek(from - back)))? / f64::from(STEPS_BACK);
    }
    let (seek_99th_percentile, file_bytes, cache_bytes) =
        (seeks[SEEKS * 99 / 100], file::encode(session)?.len(), indexed.store().used_bytes());
    let ticks = history.last_tick();
    Ok(Figures {
        ticks,
        bare,
        find,
        find_indexed,
        find_changed,
        recording,
        seek_99th_percentile,
        step_back,
        restore,
        file_bytes,
        cache_bytes,
        budget_bytes: budget.0,
    })
}
