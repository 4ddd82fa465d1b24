//! Searching for inputs that reach a condition, by returning to new situations and trying on from there.

mod heat;
mod novelty;
mod player;

pub use heat::{Heat, point_at};

use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

use super::find;
use super::folder::in_parallel;
use super::scan::core_count;
use crate::base::{Error, Job, Tick, TickRange, lock};
use crate::condition::{Evaluator, Expression, Moment};
use crate::game::Observation;
use crate::session::{History, Inputs};
use crate::sim::{Fault, Snapshot};
use crate::source::Source;
use crate::timeline::{Cursor, Needs, Stop, Timeline};
use novelty::Novelty;
use player::RandomPlayer;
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

pub struct Quest {
    pub goal: Expression,
    /// What makes a situation new; without any, that is learnt from a few random runs.
    pub features: Vec<Expression>,
    pub most_ticks: u64,
    pub most_time: Option<Duration>,
    pub heat: Option<Arc<Heat>>,
}

pub struct Exploration {
    pub inputs: Option<Inputs>,
    pub ticks_tried: u64,
    pub situations: usize,
    /// The first failure of the game that was met on the way.
    pub fault: Option<Fault>,
}

struct Situation {
    snapshot: Box<dyn Snapshot>,
    /// They carry what `prev` and `held` need of the past.
    evaluators: Mutex<(Evaluator, Novelty)>,
    tick: Tick,
    route: Option<Arc<Leg>>,
}

/// The inputs of one attempt, after those that led to where it began.
struct Leg {
    earlier: Option<Arc<Leg>>,
    inputs: Inputs,
}

#[derive(Default)]
struct Archive {
    seen: HashSet<u64>,
    /// Each with the number of times that it was picked.
    situations: Vec<(Arc<Situation>, u32)>,
    bytes: usize,
}

struct Search<'a> {
    timeline: &'a Timeline,
    archive: Mutex<Archive>,
    ticks_tried: AtomicU64,
    found: OnceLock<Inputs>,
    fault: OnceLock<Fault>,
}

/// Searches from the end of `timeline`, on all cores.
pub fn explore(timeline: &Timeline, quest: &Quest, job: &Job) -> Result<Exploration, Error> {
    let (start, deadline) =
        (&timeline.history.start, quest.most_time.and_then(|time| Instant::now().checked_add(time)));
    let search = Search {
        timeline,
        archive: Mutex::default(),
        ticks_tried: AtomicU64::new(0),
        found: OnceLock::new(),
        fault: OnceLock::new(),
    };
    search.begin(quest, job)?;

    job.begin(quest.most_ticks);
    let has_room = || {
        search.ticks_tried.load(Ordering::Relaxed) < quest.most_ticks
            && deadline.is_none_or(|deadline| Instant::now() < deadline)
    };
    let workers: Vec<_> = (0..core_count() as u64).collect();
    in_parallel(&workers, |worker| {
        let mut player = RandomPlayer::new(timeline, start.seed.wrapping_add(worker << 32));
        while search.found.get().is_none() && has_room() && !job.is_cancelled() {
            let (from, ticks) = search.pick(&mut player);
            search.ticks_tried.fetch_add(ticks.into(), Ordering::Relaxed);
            job.advance(ticks.into());
            if let Err(fault) = search.attempt(&from, ticks, &mut player, quest.heat.as_deref()) {
                let _ = search.fault.set(fault);
            }
        }
    });
    if let Some(inputs) = search.found.get() {
        confirm(timeline, inputs, &quest.goal)?;
    }
    let situations = lock(&search.archive).seen.len();
    Ok(Exploration {
        inputs: search.found.into_inner(),
        ticks_tried: search.ticks_tried.into_inner(),
        situations,
        fault: search.fault.into_inner(),
    })
}

/// The route was pieced together from snapshots, so it is played once without them.
fn confirm(timeline: &Timeline, inputs: &Inputs, goal: &Expression) -> Result<(), Error> {
    let mut history = History::clone(&timeline.history);
    history.inputs.append(inputs, TickRange::new(Tick::ZERO, Tick::LIMIT));
    let end = history.last_tick();
    let straight = timeline.with_history(Arc::new(history)).without_snapshots();
    let (hits, _) = find(&Source::Replay(straight), goal, &Job::default());
    if hits.ranges.last().is_some_and(|hit| hit.to == end) {
        return Ok(());
    }
    Err(Error::new("the inputs that were found reach the goal only by way of snapshots, and not when replayed")
        .mend("The game does not restore exactly. `verify --deep` on any session of it says why."))
}

impl Search<'_> {
    fn begin(&self, quest: &Quest, job: &Job) -> Result<(), Stop> {
        let (tick, mut goal) = (self.timeline.history.last_tick(), Evaluator::new(&quest.goal));
        let mut cursor = Cursor::new(self.timeline, Needs::EVERYTHING, job);
        cursor.seek(tick - quest.goal.look_back())?;
        goal.push(&cursor.moment());
        while cursor.advance()? {
            goal.push(&cursor.moment());
        }
        if goal.holds() {
            let _ = self.found.set(Inputs::new(self.timeline.history.start.players));
        }
        let failed = |fault| Stop::crash(tick, fault);
        let snapshot = match cursor.edited_copy()? {
            Some(mut edited) => edited.snapshot().map_err(failed)?,
            None => cursor.with_sim(|sim| sim.snapshot())?,
        };
        let mut novelty = match &quest.features[..] {
            [] => Novelty::learn(self.timeline, &*snapshot).map_err(failed)?,
            named => Novelty::named(named),
        };
        lock(&self.archive).seen.insert(novelty.key(&cursor.moment()));
        self.keep(Situation { snapshot, evaluators: Mutex::new((goal, novelty)), tick, route: None }, 0);
        Ok(())
    }

    fn attempt(
        &self,
        from: &Situation,
        ticks: u32,
        player: &mut RandomPlayer,
        heat: Option<&Heat>,
    ) -> Result<(), Fault> {
        let (mut coordinates, mut visited) = (heat.map(Heat::coordinates), Vec::new());

        let (mut goal, mut novelty) = lock(&from.evaluators).clone();
        let mut sim = from.snapshot.revive()?;
        let (mut inputs, mut last_key) = (Inputs::new(self.timeline.history.start.players), None);
        for tick in (1..=ticks).map(|played| from.tick + played) {
            let frames = player.next_frames(&mut *sim)?;
            inputs.push(frames, 1);
            sim.step(frames, Observation::On)?;
            let moment = Moment { tick, state: sim.state(), frames, log: sim.log() };
            visited.extend(coordinates.as_mut().and_then(|coordinates| point_at(coordinates, &moment)));
            let leg = || Leg { earlier: from.route.clone(), inputs: inputs.clone() };
            goal.push(&moment);
            if goal.holds() {
                let _ = self.found.set(leg().whole_route(self.timeline.history.start.players));
                break;
            }
            let key = novelty.key(&moment);
            if last_key.replace(key) != Some(key) && lock(&self.archive).seen.insert(key) {
                let route = Some(Arc::new(leg()));
                self.keep(
                    Situation {
                        snapshot: sim.snapshot()?,
                        evaluators: Mutex::new((goal.clone(), novelty.clone())),
                        tick,
                        route,
                    },
                    key,
                );
            }
        }
        heat.iter().for_each(|heat| heat.add(&visited));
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
        let (entry, mut archive) = ((Arc::new(situation), 0), lock(&self.archive));
        if archive.bytes < ARCHIVE_BYTES {
            archive.bytes += bytes;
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

impl Leg {
    fn whole_route(&self, players: usize) -> Inputs {
        let legs: Vec<_> = std::iter::successors(Some(self), |leg| leg.earlier.as_deref()).collect();
        let mut route = Inputs::new(players);
        legs.iter().rev().for_each(|leg| route.append(&leg.inputs, TickRange::new(Tick::ZERO, Tick::LIMIT)));
        route
    }
}

/// In a loop, for a long route would overflow the stack.
impl Drop for Leg {
    fn drop(&mut self) {
        let mut next = self.earlier.take();
        while let Some(mut leg) = next.and_then(Arc::into_inner) {
            next = leg.earlier.take();
        }
    }
}
