//! The likely cause of a finding.
//!
//! The trial that showed a difference is often not its cause: any new copy may draw another hash order.
//! So the game is played to that tick again, in fresh processes and in this one, and the cause is read
//! from which of those runs agree.

use std::path::Path;

use serde::Serialize;

use super::lockstep::{Finding, TrialSnapshot};
use super::replay_process::Launcher;
use super::{CLOCK_GAP, Trial};
use crate::base::{Job, Tick, threads};
use crate::game::{GameInfo, Observation};
use crate::inspect::Value;
use crate::sim::{Runner, Stop};
use crate::timeline::Timeline;

/// Fewer would rise or fall in order by chance.
const FEWEST_SAMPLES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum LikelyCause {
    HashOrder,
    Clock,
    Static,
    SkippedField,
    LossySerde,
    IncompleteClone,
    Drawing,
    Batching,
    ChangedBuild,
}

/// One more run at the tick of a finding. One that failed on the way has no checksum.
#[derive(Default)]
struct Rerun {
    checksum: Option<u64>,
    state: Value,
}

impl LikelyCause {
    pub(super) fn of(
        finding: &Finding,
        timeline: &Timeline,
        program: Option<&Path>,
        repeats: usize,
        job: &Job,
    ) -> Self {
        if finding.trial == Trial::Batches {
            return Self::Batching;
        }
        let count = repeats.max(FEWEST_SAMPLES);
        let processes = in_fresh_processes(program, timeline, finding.tick, count, job);
        let runs: Vec<_> = (0..count).map(|_| in_this_process(timeline, finding.tick, job)).collect();
        let [reference, copy] = &finding.states;
        let is_reordered = |samples: &[Rerun]| samples.iter().any(|sample| has_other_order(reference, &sample.state));

        let is_fresh_run =
            matches!(finding.trial, Trial::BetweenProcesses | Trial::RunAgain | Trial::AgainstThisProcess);
        if is_fresh_run || runs.iter().chain(&processes).any(|sample| sample.checksum != Some(finding.checksum)) {
            let processes_agree = finding.trial != Trial::BetweenProcesses && all_agree(&processes);
            let first_in_process = processes.first().map(|sample| sample.checksum);
            let differing = runs.iter().filter(|run| Some(run.checksum) != first_in_process).count();
            let could_be_static = processes_agree && 2 * differing >= runs.len();
            let counts_up = runs_one_way(finding, timeline, &runs);
            let shows_order = has_other_order(reference, copy) || is_reordered(&runs);
            return if could_be_static && (first_in_process.is_some() || counts_up || !shows_order) {
                Self::Static
            } else if shows_order && !counts_up {
                Self::HashOrder
            } else {
                Self::Clock
            };
        }

        let Some(point) = &finding.restore_point else { return Self::Drawing };
        let restored: Vec<_> = (0..count).map(|_| from_restore_point(point, timeline, finding.tick, job)).collect();
        let is_repeatable = all_agree(&restored) && restored[0].checksum != Some(finding.checksum);
        // Where fresh runs agree whatever their order, the order is innocent.
        let is_order_guilty = if is_repeatable { point.tick() < finding.tick && !is_reordered(&runs) } else { true };
        match finding.trial {
            _ if is_order_guilty && is_reordered(&restored) => Self::HashOrder,
            Trial::Snapshot => Self::IncompleteClone,
            _ if !is_repeatable => Self::Clock,
            _ if point.tick() == finding.tick => Self::LossySerde,
            _ => Self::SkippedField,
        }
    }

    pub fn advice(self, game: &GameInfo) -> &'static str {
        if game.is_rust { self.advice_in_rust() } else { self.advice_in_other_languages() }
    }

    fn advice_in_other_languages(self) -> &'static str {
        match self {
            Self::HashOrder => "the order of a set or a dictionary. Iterate a list, or sort it first.",
            Self::Clock => {
                "the clock, a generator that no stream feeds, or the order of a set. Count ticks, and draw from the SDK's streams."
            }
            Self::Static => {
                "a global or a closure that outlives the state. Move it into the state, or make the game replay-only."
            }
            Self::SkippedField | Self::IncompleteClone => {
                "something that the step depends on and that is not saved, such as a global, a closure or a private field. Move it into the state, or make the game replay-only."
            }
            Self::LossySerde => {
                "these fields do not come back as they were saved. Make them plain data, or the game replay-only."
            }
            Self::Drawing => "drawing changes the state, or draws from a stream. Move that to the step.",
            Self::Batching | Self::ChangedBuild => self.advice_in_rust(),
        }
    }

    fn advice_in_rust(self) -> &'static str {
        match self {
            Self::HashOrder => {
                "the order of a HashMap or HashSet. Iterate a BTreeMap or a sorted list; a set that is only looked up can be declared with `Spec::unordered`."
            }
            Self::Clock => {
                "the clock, or else randomness from the system or a HashMap made inside `step`. Count ticks, and draw from `tickscope::rng`."
            }
            Self::Static => "a static or thread-local that outlives the state. Move it into the state.",
            Self::SkippedField => {
                "something that `step` depends on and that is not serialised, such as a skipped field. Serialise it, or rebuild it in `Game::restored`."
            }
            Self::LossySerde => {
                "the state does not read back as it was written, or `Game::restored` changes it. Make `Deserialize` the inverse of `Serialize` for these fields."
            }
            Self::IncompleteClone => {
                "a snapshot that shares or drops part of the state. Make `Clone` deep, or remove `clone_snapshots` or `compact_snapshots`."
            }
            Self::Drawing => "`draw` changes the state, through a `Cell` or the like. Move that change to `step`.",
            Self::Batching => {
                "something that happens between two batches, such as a frame, a timer or a physics thread. Do all of a tick's work in its step."
            }
            Self::ChangedBuild => {
                "this build agrees with itself, so the code, the set-up or the system's maths differ from the recording's, or the game reads something slow to change, such as the date or a file."
            }
        }
    }
}

fn in_fresh_processes(program: Option<&Path>, timeline: &Timeline, tick: Tick, count: usize, job: &Job) -> Vec<Rerun> {
    let Ok(Some(launcher)) = Launcher::new(timeline, program) else { return Vec::new() };
    let sample = |_| {
        let mut replay_process = launcher.start(job).ok()?;
        Some(Rerun { checksum: Some(replay_process.checksum_at(tick).ok()?), state: replay_process.state().ok()? })
    };
    (0..count).filter_map(sample).collect()
}

fn in_this_process(timeline: &Timeline, tick: Tick, job: &Job) -> Rerun {
    threads::sleep(CLOCK_GAP);
    let started = Runner::started(timeline.backend(), &timeline.history.start, job);
    started.and_then(|runner| sample_at(tick, runner, timeline)).unwrap_or_default()
}

fn from_restore_point(point: &TrialSnapshot, timeline: &Timeline, tick: Tick, job: &Job) -> Rerun {
    let mut runner = Runner::new(timeline.backend(), job);
    let restored = point.load_into(&mut runner, &timeline.history);
    restored.and_then(|()| sample_at(tick, runner, timeline)).unwrap_or_default()
}

fn sample_at(tick: Tick, mut runner: Runner, timeline: &Timeline) -> Result<Rerun, Stop> {
    runner.play(timeline.history.steps(runner.tick(), tick), Observation::Off)?;
    Ok(Rerun { checksum: Some(runner.newest_checksum()?), state: runner.state()? })
}

fn all_agree(samples: &[Rerun]) -> bool {
    samples.array_windows().all(|[a, b]| a.checksum == b.checksum)
}

/// A clock or a counter moves one way from run to run; hash order jumps about.
fn runs_one_way(finding: &Finding, timeline: &Timeline, runs: &[Rerun]) -> bool {
    finding.fields(timeline).iter().any(|field| {
        let path = timeline.symbols().schema.expand(&field.path);
        let states = [&finding.states[1]].into_iter().chain(runs.iter().map(|run| &run.state));
        let numbers: Option<Vec<_>> = states.map(|state| Some(state.get(&path.0)?.number()?.to_f64())).collect();
        numbers.is_some_and(|numbers| numbers.is_sorted_by(|a, b| a < b) || numbers.is_sorted_by(|a, b| a > b))
    })
}

/// Whether some map or list has the same keys or elements in both states, in another order.
fn has_other_order(a: &Value, b: &Value) -> bool {
    let ours = a.children(&[]);
    let theirs = b.children(&[]);
    if ours.len() != theirs.len() {
        return false;
    }
    if matches!(a, Value::List(_)) && a != b && sorted_items(a) == sorted_items(b) {
        return true;
    }
    if ours.iter().map(|(key, _)| key).eq(theirs.iter().map(|(key, _)| key)) {
        return ours.iter().zip(&theirs).any(|((_, a), (_, b))| has_other_order(a, b));
    }
    ours.iter().all(|(key, _)| b.child(key).is_some())
}

fn sorted_items(list: &Value) -> Vec<String> {
    let mut items: Vec<_> = list.children(&[]).iter().map(|(_, item)| item.to_string()).collect();
    items.sort();
    items
}
