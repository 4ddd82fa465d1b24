//! The best run so far, and trying a changed copy of it from the nearest snapshot.

use std::collections::{HashMap, HashSet};
use std::hash::{BuildHasher, RandomState};
use std::ops::{ControlFlow, Range};
use std::time::Duration;

use super::{Acceptance, Goal};
use crate::base::{Error, Instant, Job, Tick};
use crate::condition::{Evaluator, Expression};
use crate::game::{Observation, PlayerInput};
use crate::inspect::Projection;
use crate::session::History;
use crate::sim::{BatchOptions, Edit, Fault, Runner, Snapshot, Start, Step, Stop, TickContext};
use crate::timeline::Timeline;

/// However long the run, it keeps about this many snapshots.
const CHECKPOINTS: usize = 128;
const CLOSEST_CHECKPOINTS: usize = 12;
const CLOSEST_CHECKPOINTS_IF_SLOW: usize = 3;
/// A game is slow if its ticks take this long on average.
const SLOW_TICK: Duration = Duration::from_micros(500);
/// A replay that takes this long is not repeated in full to test the snapshots; only its last ticks are.
const LONG_REPLAY: Duration = Duration::from_secs(1);
const TICKS_TO_TEST_SNAPSHOTS: usize = 64;
/// The result is confirmed with the usual, far longer time.
const TRIAL_HANG_TIMEOUT: Duration = Duration::from_millis(200);

/// One tick: the edits before it and its input, each as an index into a table.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TickInput {
    player_inputs: usize,
    edits: Option<usize>,
}

#[derive(Clone, Copy)]
pub enum Simplification {
    NoEdits,
    Release {
        player: usize,
        button: usize,
    },
    Center {
        player: usize,
        axis: usize,
    },
    Round {
        player: usize,
        axis: usize,
    },
    NoPointer {
        player: usize,
    },
    NoCommands {
        player: usize,
    },
    /// By its position among the keys that the run has.
    ReleaseKey {
        player: usize,
        key: usize,
    },
    NoMotion {
        player: usize,
    },
    NoWheel {
        player: usize,
    },
    NoText {
        player: usize,
    },
    UsualTimeStep {
        player: usize,
    },
}

/// Compared in order: the numbers of ticks, of edits, of changes of input, and of buttons and axes in use.
pub type Cost = [usize; 4];

#[derive(Clone)]
struct GoalEvaluators {
    condition: Option<Evaluator>,
    /// The precondition; `None` once it has been true.
    given: Option<Evaluator>,
}

struct PrefixSnapshot {
    snapshot: Snapshot,
    evaluators: GoalEvaluators,
}

pub struct Trials<'a> {
    runner: Runner,
    timeline: &'a Timeline,
    job: &'a Job,
    start: Start,
    observation: Observation,
    /// All that the goal reads.
    paths: Projection,
    /// Set where the goal is a hang: the time after which a trial is taken to have hung.
    hang_timeout: Option<Duration>,
    /// Every distinct input met so far, with the number of buttons, axes and commands in it.
    player_inputs: Vec<(Vec<PlayerInput>, usize)>,
    input_indices: HashMap<Vec<PlayerInput>, usize>,
    /// The undeclared keys of the original run.
    keys: Vec<String>,
    /// Their ticks are those of the original run.
    edits: Vec<Vec<Edit>>,
    best: Vec<TickInput>,
    best_cost: Cost,
    /// The last `best` that was seen to reach the goal without a snapshot.
    confirmed: Vec<TickInput>,
    /// Along `best`, from tick 0.
    checkpoints: Vec<PrefixSnapshot>,
    /// False once a restored game has played differently.
    trusts_snapshots: bool,
    pub ticks_tried: u64,
    /// The ticks that restoring a replay-only game has played again, at most.
    ticks_restored: u64,
    /// What a tick costs, in a slow game.
    pub slow_tick: Option<Duration>,
    /// In a slow game, the hashes of the runs that missed the goal. Deleting any part of a held input gives the same run.
    misses: HashSet<u64>,
    hasher: RandomState,
}

impl<'a> Trials<'a> {
    /// Without the edits if that reaches the goal too: on the last level and tuning, or on the first.
    pub fn begin(timeline: &'a Timeline, goal: &Goal, job: &'a Job) -> Result<Option<Self>, Error> {
        let history = &timeline.history;
        let Some(edited) = Self::of(timeline, goal, history.start.clone(), history.edits(), job)? else {
            return Ok(None);
        };
        for start in [history.setup_at(Tick(edited.len() as u32)), history.start.clone()] {
            if !history.edits().is_empty()
                && let Ok(Some(clean)) = Self::of(timeline, goal, start, &[], job)
            {
                return Ok(Some(clean));
            }
        }
        Ok(Some(edited))
    }

    fn of(
        timeline: &'a Timeline,
        goal: &Goal,
        start: Start,
        edits: &[Edit],
        job: &'a Job,
    ) -> Result<Option<Self>, Error> {
        let observation =
            goal.condition.iter().chain(&goal.given).map(|condition| condition.observation()).max().unwrap_or_default();
        let mut runner = Runner::new(timeline.backend(), job);
        runner.start(&start, observation)?;
        let mut evaluators = GoalEvaluators {
            condition: goal.condition.as_ref().map(Evaluator::new),
            given: goal.given.as_ref().map(Evaluator::new),
        };
        let is_reached = runner.read(&[], |context| evaluators.push(context))?;
        let checkpoints = vec![PrefixSnapshot { snapshot: runner.snapshot()?, evaluators }];
        let mut trials = Self {
            runner,
            timeline,
            job,
            start,
            observation,
            paths: Projection::union(goal.condition.iter().chain(&goal.given).map(Expression::projection)),
            hang_timeout: goal.is_a_hang(timeline).then_some(TRIAL_HANG_TIMEOUT),
            player_inputs: Default::default(),
            input_indices: Default::default(),
            keys: timeline.history.inputs.key_names(),
            edits: Vec::new(),
            best: Default::default(),
            best_cost: Default::default(),
            confirmed: Vec::new(),
            checkpoints,
            trusts_snapshots: false,
            ticks_tried: 0,
            ticks_restored: 0,
            slow_tick: None,
            misses: HashSet::new(),
            hasher: RandomState::new(),
        };
        let mut tick_inputs = Vec::new();
        for (run, player_inputs) in timeline.history.inputs.runs() {
            tick_inputs.resize(
                run.to.index(),
                TickInput { player_inputs: trials.intern(player_inputs.to_vec()), edits: None },
            );
        }
        for same_tick in edits.chunk_by(|a, b| a.tick == b.tick) {
            for tick_input in tick_inputs.iter_mut().skip(same_tick[0].tick.index()).take(1) {
                tick_input.edits = Some(trials.edits.len());
            }
            trials.edits.push(same_tick.to_vec());
        }
        job.begin(tick_inputs.len() as u64);
        let began = Instant::now();
        let Some(length) = is_reached.then_some(0).or_else(|| trials.play(&tick_inputs, tick_inputs.len())) else {
            return if job.is_cancelled() {
                Err(Error::new("it was stopped before it had replayed the run"))
            } else {
                Ok(None)
            };
        };
        tick_inputs.truncate(length);
        trials.best_cost = trials.cost_of(&tick_inputs);
        trials.test_snapshots(&tick_inputs, began.elapsed());
        trials.confirmed.clone_from(&tick_inputs);
        trials.best = tick_inputs;
        Ok(Some(trials))
    }

    /// Plays the run again from snapshots. The least of the timings says whether the game is slow, so that a busy
    /// machine does not change the search for a fast one.
    fn test_snapshots(&mut self, tick_inputs: &[TickInput], first_replay: Duration) {
        let length = tick_inputs.len();
        let mut tick_cost = first_replay / length.max(1) as u32;
        let is_long = first_replay >= LONG_REPLAY && tick_cost >= SLOW_TICK;
        let starts = if is_long { vec![length.saturating_sub(TICKS_TO_TEST_SNAPSHOTS)] } else { vec![0, length / 2] };
        self.trusts_snapshots = true;
        self.trusts_snapshots = starts.into_iter().all(|shared| {
            let began = Instant::now();
            let played_before = self.effort();
            let reached = self.play(tick_inputs, shared);
            if !is_long {
                tick_cost = tick_cost.min(began.elapsed() / (self.effort() - played_before).max(1) as u32);
            }
            reached == Some(length)
        });
        // The wait for a hang is no part of a tick.
        self.slow_tick = (tick_cost >= SLOW_TICK && self.hang_timeout.is_none()).then_some(tick_cost);
    }

    /// The ticks that the game has been made to play.
    pub fn effort(&self) -> u64 {
        self.ticks_tried + self.ticks_restored
    }

    pub fn checkpoint_spacing(&self, length: usize) -> usize {
        let closest = if self.slow_tick.is_some() { CLOSEST_CHECKPOINTS_IF_SLOW } else { CLOSEST_CHECKPOINTS };
        closest.max(length / CHECKPOINTS)
    }

    pub fn has(&self, span: Range<usize>, tick_inputs: &[TickInput]) -> bool {
        self.best[span] == *tick_inputs
    }

    pub fn len(&self) -> usize {
        self.best.len()
    }

    pub fn cost(&self) -> Cost {
        self.best_cost
    }

    pub fn simplifications(&self) -> Vec<Simplification> {
        use Simplification::*;
        let controls = &self.timeline.backend().info().controls;
        let of_player = |player| {
            let buttons = (0..controls.buttons.len()).map(move |button| Release { player, button });
            let axes = (0..controls.axes.len()).flat_map(move |axis| [Center { player, axis }, Round { player, axis }]);
            let keys = (0..self.keys.len()).map(move |key| ReleaseKey { player, key });
            let raw = [NoMotion { player }, NoWheel { player }, NoText { player }, UsualTimeStep { player }];
            let raw = keys.chain(raw).filter(|_| controls.raw);
            buttons.chain(axes).chain([NoPointer { player }, NoCommands { player }]).chain(raw)
        };
        [NoEdits].into_iter().chain((0..self.start.players).flat_map(of_player)).collect()
    }

    /// The input of a tick, without its edits.
    pub fn input_of(&self, index: usize) -> TickInput {
        TickInput { edits: None, ..self.best[index] }
    }

    /// One of the inputs that have been met.
    pub fn known_input(&self, any: usize) -> TickInput {
        TickInput { player_inputs: any % self.player_inputs.len(), edits: None }
    }

    pub fn simplified(&mut self, index: usize, simplification: Simplification) -> TickInput {
        let tick_input = self.best[index];
        let mut player_inputs = self.player_inputs[self.best[index].player_inputs].0.clone();
        match simplification {
            Simplification::NoEdits => return self.input_of(index),
            Simplification::Release { player, button } => player_inputs[player].controller.hold(button, false),
            Simplification::Center { player, axis } => player_inputs[player].controller.set_axis(axis, 0.0),
            Simplification::Round { player, axis } => {
                let rounded = player_inputs[player].controller.axis(axis).round();
                player_inputs[player].controller.set_axis(axis, rounded);
            }
            Simplification::NoPointer { player } => player_inputs[player].controller.set_pointer(None),
            Simplification::NoCommands { player } => player_inputs[player].commands.clear(),
            Simplification::ReleaseKey { player, key } => {
                let _ = player_inputs[player].change_raw(|raw| raw.hold(&self.keys[key], false));
            }
            Simplification::NoMotion { player } => player_inputs[player].change_raw(|raw| raw.set_motion([0.0; 2])),
            Simplification::NoWheel { player } => player_inputs[player].change_raw(|raw| raw.set_wheel([0.0; 2])),
            Simplification::NoText { player } => player_inputs[player].change_raw(|raw| raw.text.clear()),
            Simplification::UsualTimeStep { player } => player_inputs[player].change_raw(|raw| raw.set_time_step(None)),
        }
        TickInput { player_inputs: self.intern(player_inputs), ..tick_input }
    }

    fn intern(&mut self, player_inputs: Vec<PlayerInput>) -> usize {
        *self.input_indices.entry(player_inputs).or_insert_with_key(|player_inputs| {
            self.player_inputs.push((
                player_inputs.clone(),
                player_inputs
                    .iter()
                    .map(|player_input| {
                        player_input.controller.effort()
                            + player_input.commands.len()
                            + player_input.raw().words().len()
                    })
                    .sum(),
            ));
            self.player_inputs.len() - 1
        })
    }

    fn cost_of(&self, tick_inputs: &[TickInput]) -> Cost {
        let changes = tick_inputs.array_windows().filter(|[a, b]| a.player_inputs != b.player_inputs).count();
        [
            tick_inputs.len(),
            tick_inputs.iter().filter(|tick_input| tick_input.edits.is_some()).count(),
            changes,
            tick_inputs.iter().map(|tick_input| self.player_inputs[tick_input.player_inputs].1).sum(),
        ]
    }

    /// Puts `tick_inputs` in the place of `span`, and keeps the result if it still reaches the goal.
    pub fn attempt(&mut self, span: Range<usize>, tick_inputs: &[TickInput], acceptance: Acceptance) -> bool {
        if self.has(span.clone(), tick_inputs) {
            return false;
        }
        let mut candidate = [&self.best[..span.start], tick_inputs, &self.best[span.end..]].concat();
        let hash = self.slow_tick.map(|_| self.hasher.hash_one(&candidate));
        if hash.is_some_and(|hash| self.misses.contains(&hash)) {
            return false;
        }
        let Some(length) = self.play(&candidate, span.start) else {
            self.misses.extend(hash);
            return false;
        };
        candidate.truncate(length);
        let cost = self.cost_of(&candidate);
        let is_kept = cost < self.best_cost || (acceptance == Acceptance::NoLonger && cost[..2] <= self.best_cost[..2]);
        if is_kept {
            self.checkpoints.retain(|checkpoint| checkpoint.snapshot.tick.index() <= span.start);
            self.best = candidate;
            self.best_cost = cost;
        }
        is_kept
    }

    /// Plays the best run from a new game. If it reached the goal only by way of a snapshot, it is given
    /// up for the last that did without, and no snapshot is used again.
    pub fn confirm(&mut self) -> bool {
        if self.best == self.confirmed {
            return true;
        }
        let best = self.best.clone();
        // Also when the search has been cancelled.
        self.runner.set_job(&self.job.sibling());
        let reached = self.new_game().and_then(|evaluators| self.play_on(evaluators, &best, 0));
        self.runner.set_job(self.job);
        if reached == Some(best.len()) {
            self.confirmed = best;
            return true;
        }
        self.trusts_snapshots = false;
        self.checkpoints.truncate(1);
        self.misses.clear();
        self.best.clone_from(&self.confirmed);
        self.best_cost = self.cost_of(&self.best);
        false
    }

    fn new_game(&mut self) -> Option<GoalEvaluators> {
        self.runner.start(&self.start, self.observation).ok()?;
        Some(self.checkpoints.first()?.evaluators.clone())
    }

    fn restored_game(&mut self, latest: usize) -> Option<GoalEvaluators> {
        let from = self.checkpoints.iter().rfind(|checkpoint| checkpoint.snapshot.tick.index() <= latest)?;
        self.runner.restore(&from.snapshot).ok()?;
        if !self.timeline.backend().info().restores {
            self.ticks_restored += u64::from(from.snapshot.tick.0);
        }
        Some(from.evaluators.clone())
    }

    /// The tick on which `tick_inputs` reach the goal. The first `shared` are those of the best run.
    fn play(&mut self, tick_inputs: &[TickInput], shared: usize) -> Option<usize> {
        let restored = if self.trusts_snapshots { self.restored_game(shared) } else { None };
        let evaluators = restored.or_else(|| self.new_game())?;
        let usual_timeout = self.hang_timeout.map(|short| self.runner.set_hang_timeout(short));
        let reached = self.play_on(evaluators, tick_inputs, shared);
        if let Some(timeout) = usual_timeout {
            self.runner.set_hang_timeout(timeout);
        }
        reached
    }

    /// Leaves snapshots along the part that is shared.
    fn play_on(&mut self, mut evaluators: GoalEvaluators, tick_inputs: &[TickInput], shared: usize) -> Option<usize> {
        let spacing = self.checkpoint_spacing(tick_inputs.len());
        while self.runner.tick().index() < tick_inputs.len() {
            let from = self.runner.tick().index();
            let next_checkpoint = self.checkpoints.last()?.snapshot.tick.index() + spacing;
            let keeps_snapshot = (from + 1..=shared).contains(&next_checkpoint);
            let end = if keeps_snapshot { next_checkpoint } else { tick_inputs.len() };

            let steps = tick_inputs[from..end].iter().map(|tick_input| Step {
                edits: tick_input.edits.map_or(&[], |edits| &self.edits[edits]),
                player_inputs: &self.player_inputs[tick_input.player_inputs].0,
            });
            let until_reached = |context: &TickContext<'_>| {
                if evaluators.push(context) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            let options = BatchOptions { log: self.observation, paths: Some(&self.paths), ..BatchOptions::default() };
            let played = self.runner.run(steps, options, until_reached);
            let tick = self.runner.tick().index();
            self.ticks_tried += (tick - from) as u64;
            // Later passes count their own progress.
            if self.best.is_empty() {
                self.job.advance((tick - from) as u64);
            }
            match played {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(())) => return Some(tick),
                Err(Stop::Crashed(crash)) if evaluators.want_a_crash() && self.is_the_crash(&crash.fault) => {
                    return Some(tick);
                }
                Err(_) => return None,
            }
            if keeps_snapshot {
                self.checkpoints
                    .push(PrefixSnapshot { snapshot: self.runner.snapshot().ok()?, evaluators: evaluators.clone() });
            }
        }
        None
    }

    /// A message often holds values, which differ in a shorter run; the place does not.
    fn is_the_crash(&self, fault: &Fault) -> bool {
        let words = |fault: &Fault| fault.message.replace(|c: char| !c.is_alphabetic(), "");
        self.timeline.history.crash.as_ref().is_some_and(|crash| {
            let is_at_same_line = fault.location.is_some() && crash.fault.location == fault.location;
            crash.fault.cause == fault.cause && (is_at_same_line || words(&crash.fault) == words(fault))
        })
    }

    pub fn history(&self) -> History {
        let mut history = History::new(self.start.clone(), self.timeline.shape_fingerprint());
        for tick_input in &self.best {
            for edit in tick_input.edits.iter().flat_map(|edits| &self.edits[*edits]) {
                history.add_edit(Edit { tick: history.last_tick(), change: edit.change.clone() });
            }
            history.inputs.push(&self.player_inputs[tick_input.player_inputs].0, 1);
        }
        history
    }
}

impl GoalEvaluators {
    fn want_a_crash(&self) -> bool {
        self.condition.is_none() && self.given.is_none()
    }

    /// Whether the goal is reached on this tick.
    fn push(&mut self, context: &TickContext<'_>) -> bool {
        for evaluator in self.condition.iter_mut().chain(&mut self.given) {
            evaluator.push(context);
        }
        self.given.take_if(|given| given.holds());
        self.given.is_none() && self.condition.as_ref().is_some_and(Evaluator::holds)
    }
}
