//! Searching for inputs that reach a condition.
//!
//! The search keeps a snapshot of each new situation that it meets, goes back to one of them, and plays on at
//! random from there. `novelty` says when a situation is new, from the runs of `probing`, and `player` makes the inputs.

mod heat;
mod novelty;
mod player;
mod probing;

pub use heat::Heat;
#[cfg(feature = "window")]
pub use heat::point_at;

use std::collections::HashSet;
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::Duration;

use super::find;
use crate::base::threads::{core_count, in_parallel};
use crate::base::{Error, Instant, Job, Tick, TickRange, lock, words};
use crate::condition::{Evaluator, Expression};
use crate::session::{History, Inputs};
use crate::sim::{Fault, Runner, Snapshot, Stop, supervise};
use crate::source::Source;
use crate::timeline::{Cursor, Holdings, ReadOptions, Scale, Timeline};
use novelty::Novelty;
use player::RandomPlayer;
use probing::{ProbePlan, Prober};

pub use player::random_inputs;

/// Long enough for a jump or two, and short enough to try many places.
const TICKS_PER_ATTEMPT: u32 = 60;
/// A situation that has been tried often is tried for longer, to outlast a countdown or a cut scene.
const PICKS_PER_LENGTHENING: u32 = 8;
const LONGEST_ATTEMPT: u32 = 900;
/// The least picked of this many random situations is tried next.
const CANDIDATES_PER_PICK: usize = 8;
/// Past this, a new situation takes the place of a much-picked one.
const ARCHIVE_BYTES: usize = 256 << 20;
const STATUS_INTERVAL: Duration = Duration::from_millis(100);
/// An attempt reads the clock once in this many ticks.
const TICKS_PER_LOOK: u32 = 8;

#[derive(Clone)]
pub struct ExploreOptions {
    pub goal: Expression,
    /// What makes a situation new; without any, that is learnt from a few random runs.
    pub features: Vec<Expression>,
    pub max_ticks: u64,
    pub max_time: Option<Duration>,
    /// In place of `max_time`, for a game too slow to be probed in full.
    pub max_time_if_slow: Option<Duration>,
    pub heat: Option<Arc<Heat>>,
}

pub struct Exploration {
    pub inputs: Option<Inputs>,
    pub ticks_tried: u64,
    pub situations: usize,
    /// The hang that ended the search, or else the first failure of the game that was met on the way.
    pub fault: Option<Fault>,
}

struct Situation {
    snapshot: Snapshot,
    /// They carry what `prev` and `held` need of the past.
    evaluators: Mutex<(Evaluator, Novelty)>,
    route: Option<Arc<Attempt>>,
}

/// The inputs of one attempt, after those that led to where it began.
struct Attempt {
    earlier: Option<Arc<Attempt>>,
    inputs: Inputs,
}

#[derive(Default)]
struct Archive {
    seen: HashSet<u64>,
    /// Each with the number of times that it was picked.
    situations: Vec<(Arc<Situation>, u32)>,
    holdings: Holdings,
}

struct Explorer {
    timeline: Timeline,
    explore_options: ExploreOptions,
    began: Instant,
    archive: Mutex<Archive>,
    scale: Scale,
    ticks_tried: AtomicU64,
    found: OnceLock<Inputs>,
    fault: OnceLock<Fault>,
}

/// Searches from the end of `timeline`, on all cores.
pub fn explore(timeline: &Timeline, explore_options: &ExploreOptions, job: &Job) -> Result<Exploration, Error> {
    let search = Arc::new(Explorer {
        timeline: timeline.clone(),
        explore_options: explore_options.clone(),
        began: Instant::now(),
        archive: Mutex::default(),
        scale: Scale::default(),
        ticks_tried: AtomicU64::new(0),
        found: OnceLock::new(),
        fault: OnceLock::new(),
    });
    let running = Arc::clone(&search);
    let hang = match supervise("explore", job, move |job| running.run(job)) {
        Ok(ended) => ended.map(|()| None)?,
        Err(hang) => Some(hang.fault),
    };

    let inputs = search.found.get().cloned();
    if let Some(inputs) = inputs.clone() {
        job.set_status("checking what was found");
        let timeline = timeline.clone();
        let goal = explore_options.goal.clone();
        supervise("explore", job, move |job| confirm(&timeline, &inputs, &goal, &job.sibling()))
            .map_err(Error::new)??;
    }
    let situations = lock(&search.archive).seen.len();
    let ticks_tried = search.ticks_tried.load(Ordering::Relaxed);
    Ok(Exploration { inputs, ticks_tried, situations, fault: hang.or(search.fault.get().cloned()) })
}

/// The route was pieced together from snapshots, so it is played once without them.
fn confirm(timeline: &Timeline, inputs: &Inputs, goal: &Expression, job: &Job) -> Result<(), Error> {
    let mut history = History::clone(&timeline.history);
    history.inputs.append(inputs, TickRange::new(Tick::ZERO, Tick::LIMIT));
    let end = history.last_tick();
    let straight = timeline.with_history(Arc::new(history)).without_snapshots();
    let (hits, _) = find(&Source::Replay(straight), goal, job);
    if hits.ranges.last().is_some_and(|hit| hit.to == end) {
        return Ok(());
    }
    Err(Error::new("the inputs that were found reach the goal only by way of snapshots, and not when replayed")
        .help("The game does not restore exactly. `verify --deep` on any session of it says why."))
}

impl Explorer {
    fn run(&self, job: &Job) -> Result<(), Stop> {
        let max_time = self.begin(job)?;
        let deadline = self.deadline(max_time);
        let workers: Vec<_> = (0..core_count() as u64).collect();
        in_parallel("explore worker", &workers, |worker| {
            let mut player =
                RandomPlayer::new(&self.timeline, self.timeline.history.start.seed.wrapping_add(worker << 32));
            let mut runner = Runner::new(self.timeline.backend(), job);
            let mut status_due = Instant::now();
            while !self.is_over(deadline)
                && !job.is_cancelled()
                && self.ticks_tried.load(Ordering::Relaxed) < self.explore_options.max_ticks
            {
                if Instant::now() >= status_due {
                    self.show_progress(max_time, job);
                    status_due = Instant::now() + STATUS_INTERVAL;
                }
                let (from, ticks) = self.pick(&mut player);
                self.ticks_tried.fetch_add(ticks.into(), Ordering::Relaxed);
                if let Err(Stop::Crashed(crash)) = self.attempt(&from, ticks, deadline, &mut player, &mut runner) {
                    let _ = self.fault.set(crash.fault);
                }
            }
        });
        Ok(())
    }

    fn deadline(&self, max_time: Option<Duration>) -> Option<Instant> {
        self.began.checked_add(max_time?)
    }

    fn is_over(&self, deadline: Option<Instant>) -> bool {
        self.found.get().is_some() || deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }

    /// Towards whichever limit is nearer.
    fn show_progress(&self, max_time: Option<Duration>, job: &Job) {
        let ticks = self.ticks_tried.load(Ordering::Relaxed);
        let of_time = max_time.map_or(0.0, |limit| self.began.elapsed().div_duration_f64(limit));
        job.set_fraction(of_time.max(ticks as f64 / self.explore_options.max_ticks as f64));
        let situations = lock(&self.archive).seen.len();
        job.set_status(format!("{}, {}", words::counted(ticks, "tick"), words::counted(situations, "situation")));
    }

    /// Keeps the first situation. Returns the time limit, which may depend on what a tick costs.
    fn begin(&self, job: &Job) -> Result<Option<Duration>, Stop> {
        let ExploreOptions { goal, features, max_time, max_time_if_slow, .. } = &self.explore_options;
        let end = self.timeline.history.last_tick();
        let mut cursor = Cursor::new(&self.timeline, ReadOptions::EVERYTHING, job);
        job.set_status("replaying the run");
        self.seek_with_progress(&mut cursor, end - goal.look_back())?;
        let mut goal = Evaluator::new(goal);
        cursor.read(|context| goal.push(context))?;
        cursor.read_to(end, |context| {
            goal.push(context);
            ControlFlow::Continue(())
        })?;
        if goal.holds() {
            let _ = self.found.set(Inputs::new(self.timeline.history.start.players));
        }

        let snapshot = match cursor.edited_copy()? {
            Some(mut edited) => edited.snapshot()?,
            None => cursor.runner().snapshot()?,
        };
        job.set_status("learning what is new");
        job.set_fraction(0.0);
        let prober = Prober { timeline: &self.timeline, job, deadline: self.deadline(*max_time) };
        let plan = prober.plan(&snapshot, *max_time)?;
        let mut novelty = match &features[..] {
            [] if !goal.holds() => Novelty::learn(&prober, &snapshot, plan)?,
            named => Novelty::named(named),
        };
        let key = cursor.read(|context| novelty.key(context))?;
        lock(&self.archive).seen.insert(key);
        self.keep(Situation { snapshot, evaluators: Mutex::new((goal, novelty)), route: None }, 0);
        Ok(max_time_if_slow.filter(|_| plan != ProbePlan::FULL).or(*max_time))
    }

    fn seek_with_progress(&self, cursor: &mut Cursor, target: Tick) -> Result<(), Stop> {
        const SHORTEST_LEG_TICKS: u32 = 64;
        let known = self.timeline.store().latest_tick_in(TickRange::new(Tick::ZERO, target), &self.timeline.history);
        let from = known.unwrap_or_default();
        let leg = SHORTEST_LEG_TICKS.max(target.since(from) / 100);
        cursor.job().begin(target.since(from).into());
        for tick in (from.0 + leg..target.0).step_by(leg as usize) {
            cursor.seek(Tick(tick))?;
            cursor.job().advance(leg.into());
        }
        cursor.seek(target)
    }

    fn attempt(
        &self,
        from: &Situation,
        ticks: u32,
        deadline: Option<Instant>,
        player: &mut RandomPlayer,
        runner: &mut Runner,
    ) -> Result<(), Stop> {
        let players = self.timeline.history.start.players;
        let (mut goal, mut novelty) = lock(&from.evaluators).clone();
        let mut trail = self.explore_options.heat.as_deref().map(Heat::trail);
        let mut inputs = Inputs::new(players);
        let mut last_key = None;

        runner.restore(&from.snapshot)?;
        let end = runner.tick() + ticks;
        let mut is_over = false;
        while runner.tick() < end && !is_over {
            let mut new_key = None;
            player.play(runner, end.since(runner.tick()), |context| {
                inputs.push(context.player_inputs, 1);
                if let Some(trail) = &mut trail {
                    trail.push(context);
                }
                goal.push(context);
                let key = novelty.key(context);
                if last_key.replace(key) != Some(key) && lock(&self.archive).seen.insert(key) {
                    new_key = Some(key);
                }
                is_over = context.tick.0.is_multiple_of(TICKS_PER_LOOK) && self.is_over(deadline);
                let must_pause = goal.holds() || new_key.is_some() || is_over;
                if must_pause { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            })?;

            let attempt = || Attempt { earlier: from.route.clone(), inputs: inputs.clone() };
            if goal.holds() {
                let _ = self.found.set(attempt().whole_route(players));
                break;
            }
            if let Some(key) = new_key {
                let evaluators = Mutex::new((goal.clone(), novelty.clone()));
                let (snapshot, _) = self.scale.snapshot(runner, || lock(&self.archive).holdings)?;
                self.keep(Situation { snapshot, evaluators, route: Some(Arc::new(attempt())) }, key);
            }
        }
        if is_over {
            self.ticks_tried.fetch_sub(end.since(runner.tick()).into(), Ordering::Relaxed);
        }
        if let Some((heat, trail)) = self.explore_options.heat.as_ref().zip(trail) {
            heat.add(trail);
        }
        Ok(())
    }

    /// With the number of ticks to try from it.
    fn pick(&self, player: &mut RandomPlayer) -> (Arc<Situation>, u32) {
        let situations = &mut lock(&self.archive).situations;
        let candidates = [(); CANDIDATES_PER_PICK].map(|()| player.index_below(situations.len()));
        let index = candidates.into_iter().min_by_key(|index| situations[*index].1).unwrap_or(0);
        let (situation, picks) = &mut situations[index];
        *picks = picks.saturating_add(1);
        (
            Arc::clone(situation),
            TICKS_PER_ATTEMPT.saturating_mul(1 + *picks / PICKS_PER_LENGTHENING).min(LONGEST_ATTEMPT),
        )
    }

    fn keep(&self, situation: Situation, key: u64) {
        const OVERHEAD_BYTES: usize = 1_024;
        let bytes = situation.snapshot.size_bytes() + OVERHEAD_BYTES;
        let entry = (Arc::new(situation), 0);
        let mut archive = lock(&self.archive);
        if archive.holdings.bytes(self.scale.hidden_bytes()) < ARCHIVE_BYTES {
            archive.holdings.count += 1;
            archive.holdings.estimated_bytes += bytes;
            archive.situations.push(entry);
        } else {
            let first = key as usize % archive.situations.len();
            let nearby = archive.situations.iter_mut().skip(first).take(CANDIDATES_PER_PICK);
            if let Some(worn) = nearby.max_by_key(|(_, picks)| *picks) {
                *worn = entry;
            }
        }
    }
}

impl Attempt {
    fn whole_route(&self, players: usize) -> Inputs {
        let attempts: Vec<_> = std::iter::successors(Some(self), |attempt| attempt.earlier.as_deref()).collect();
        let mut route = Inputs::new(players);
        for attempt in attempts.iter().rev() {
            route.append(&attempt.inputs, TickRange::new(Tick::ZERO, Tick::LIMIT));
        }
        route
    }
}

/// In a loop, because a long route would overflow the stack.
impl Drop for Attempt {
    fn drop(&mut self) {
        let mut next = self.earlier.take();
        while let Some(mut attempt) = next.and_then(Arc::into_inner) {
            next = attempt.earlier.take();
        }
    }
}
