//! The best run so far, and trying a changed copy of it from the nearest snapshot.

use std::collections::HashMap;
use std::ops::{ControlFlow, Range};

use super::{Acceptance, Goal};
use crate::base::{Error, Job, Tick};
use crate::condition::Evaluator;
use crate::game::{Frame, Observation};
use crate::session::History;
use crate::sim::{Edit, Fault, Gather, Moment, Runner, Snapshot, Start, Step, Stop};
use crate::timeline::Timeline;

/// However long the run, it keeps about this many snapshots.
const CHECKPOINTS: usize = 128;
const CLOSEST_CHECKPOINTS: usize = 12;

/// One tick: the edits before it and its input, each as an index into a table.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Beat {
    frames: usize,
    edits: Option<usize>,
}

#[derive(Clone, Copy)]
pub enum Simplification {
    NoEdits,
    Release { player: usize, button: usize },
    Center { player: usize, axis: usize },
    Round { player: usize, axis: usize },
    NoPointer { player: usize },
    NoCommands { player: usize },
}

/// Ticks, then edits, then changes of input, then all that is held.
pub type Cost = [usize; 4];

#[derive(Clone)]
struct Judges {
    condition: Option<Evaluator>,
    /// Until it has held.
    given: Option<Evaluator>,
}

struct Checkpoint {
    snapshot: Snapshot,
    judges: Judges,
}

pub struct Trials<'a> {
    runner: Runner,
    timeline: &'a Timeline,
    job: &'a Job,
    start: Start,
    observation: Observation,
    /// Each with how much it holds.
    frames: Vec<(Vec<Frame>, usize)>,
    frame_indices: HashMap<Vec<Frame>, usize>,
    /// Their ticks are those of the original run.
    edits: Vec<Vec<Edit>>,
    best: Vec<Beat>,
    best_cost: Cost,
    /// The last `best` that was seen to reach the goal without a snapshot.
    confirmed: Vec<Beat>,
    /// Along `best`, from tick 0.
    checkpoints: Vec<Checkpoint>,
    /// False once a restored game has played differently.
    trusts_snapshots: bool,
    pub ticks_tried: u64,
}

impl<'a> Trials<'a> {
    /// Without the edits if that reaches the goal too: on the last level and tuning, or on the first.
    pub fn begin(timeline: &'a Timeline, goal: &Goal, job: &'a Job) -> Result<Option<Self>, Error> {
        let history = &timeline.history;
        let Some(edited) = Self::of(timeline, goal, history.start.clone(), history.edits(), job)? else {
            return Ok(None);
        };
        for start in [history.start_in_force(Tick(edited.len() as u32)), history.start.clone()] {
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
        let mut runner = Runner::new(timeline.engine(), job);
        runner.start(&start, observation)?;
        let mut judges = Judges {
            condition: goal.condition.as_ref().map(Evaluator::new),
            given: goal.given.as_ref().map(Evaluator::new),
        };
        let is_reached = runner.read(&[], |moment| judges.see(moment))?;
        let checkpoints = vec![Checkpoint { snapshot: runner.snapshot()?, judges }];
        let (frames, frame_indices, best, best_cost) = Default::default();
        let mut trials = Self {
            runner,
            timeline,
            job,
            start,
            observation,
            frames,
            frame_indices,
            edits: Vec::new(),
            best,
            best_cost,
            confirmed: Vec::new(),
            checkpoints,
            trusts_snapshots: false,
            ticks_tried: 0,
        };
        let mut beats = Vec::new();
        for (run, frames) in timeline.history.inputs.runs() {
            beats.resize(run.to.index(), Beat { frames: trials.intern(frames.to_vec()), edits: None });
        }
        for same_tick in edits.chunk_by(|a, b| a.tick == b.tick) {
            beats
                .iter_mut()
                .skip(same_tick[0].tick.index())
                .take(1)
                .for_each(|beat| beat.edits = Some(trials.edits.len()));
            trials.edits.push(same_tick.to_vec());
        }
        let Some(length) = is_reached.then_some(0).or_else(|| trials.play(&beats, beats.len())) else {
            return if job.is_cancelled() {
                Err(Error::new("it was stopped before it had replayed the run"))
            } else {
                Ok(None)
            };
        };
        beats.truncate(length);
        trials.best_cost = trials.cost_of(&beats);
        trials.trusts_snapshots = true;
        trials.trusts_snapshots = [0, length / 2].into_iter().all(|shared| trials.play(&beats, shared) == Some(length));
        trials.confirmed.clone_from(&beats);
        trials.best = beats;
        Ok(Some(trials))
    }

    pub fn len(&self) -> usize {
        self.best.len()
    }

    pub fn cost(&self) -> Cost {
        self.best_cost
    }

    pub fn simplifications(&self) -> Vec<Simplification> {
        use Simplification::*;
        let controls = &self.timeline.engine().facts().controls;
        let of_player = |player| {
            let buttons = (0..controls.buttons.len()).map(move |button| Release { player, button });
            let axes = (0..controls.axes.len()).flat_map(move |axis| [Center { player, axis }, Round { player, axis }]);
            buttons.chain(axes).chain([NoPointer { player }, NoCommands { player }])
        };
        [NoEdits].into_iter().chain((0..self.start.players).flat_map(of_player)).collect()
    }

    /// The input of a tick, without its edits.
    pub fn frames_of(&self, index: usize) -> Beat {
        Beat { edits: None, ..self.best[index] }
    }

    /// One of the inputs that have been met.
    pub fn known_frames(&self, any: usize) -> Beat {
        Beat { frames: any % self.frames.len(), edits: None }
    }

    pub fn simplified(&mut self, index: usize, simplification: Simplification) -> Beat {
        let (beat, mut frames) = (self.best[index], self.frames[self.best[index].frames].0.clone());
        match simplification {
            Simplification::NoEdits => return self.frames_of(index),
            Simplification::Release { player, button } => frames[player].pad.hold(button, false),
            Simplification::Center { player, axis } => frames[player].pad.set_axis(axis, 0.0),
            Simplification::Round { player, axis } => {
                let rounded = frames[player].pad.axis(axis).round();
                frames[player].pad.set_axis(axis, rounded);
            }
            Simplification::NoPointer { player } => frames[player].pad.set_pointer(None),
            Simplification::NoCommands { player } => frames[player].commands.clear(),
        }
        Beat { frames: self.intern(frames), ..beat }
    }

    fn intern(&mut self, frames: Vec<Frame>) -> usize {
        *self.frame_indices.entry(frames).or_insert_with_key(|frames| {
            self.frames
                .push((frames.clone(), frames.iter().map(|frame| frame.pad.effort() + frame.commands.len()).sum()));
            self.frames.len() - 1
        })
    }

    fn cost_of(&self, beats: &[Beat]) -> Cost {
        let changes = beats.array_windows().filter(|[a, b]| a.frames != b.frames).count();
        [
            beats.len(),
            beats.iter().filter(|beat| beat.edits.is_some()).count(),
            changes,
            beats.iter().map(|beat| self.frames[beat.frames].1).sum(),
        ]
    }

    /// Puts `beats` in the place of `span`, and keeps the result if it still reaches the goal.
    pub fn attempt(&mut self, span: Range<usize>, beats: &[Beat], acceptance: Acceptance) -> bool {
        if self.best[span.clone()] == *beats {
            return false;
        }
        let mut candidate = [&self.best[..span.start], beats, &self.best[span.end..]].concat();
        let Some(length) = self.play(&candidate, span.start) else { return false };
        candidate.truncate(length);
        let cost = self.cost_of(&candidate);
        let is_kept = cost < self.best_cost || (acceptance == Acceptance::NoLonger && cost[..2] <= self.best_cost[..2]);
        if is_kept {
            self.checkpoints.retain(|checkpoint| checkpoint.snapshot.tick.index() <= span.start);
            (self.best, self.best_cost) = (candidate, cost);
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
        let reached = self.new_game().and_then(|judges| self.play_on(judges, &best, 0));
        self.runner.set_job(self.job);
        if reached == Some(best.len()) {
            self.confirmed = best;
            return true;
        }
        self.trusts_snapshots = false;
        self.checkpoints.truncate(1);
        self.best.clone_from(&self.confirmed);
        self.best_cost = self.cost_of(&self.best);
        false
    }

    fn new_game(&mut self) -> Option<Judges> {
        self.runner.start(&self.start, self.observation).ok()?;
        Some(self.checkpoints.first()?.judges.clone())
    }

    fn restored_game(&mut self, latest: usize) -> Option<Judges> {
        let from = self.checkpoints.iter().rfind(|checkpoint| checkpoint.snapshot.tick.index() <= latest)?;
        self.runner.restore(&from.snapshot).ok()?;
        Some(from.judges.clone())
    }

    /// The tick on which `beats` reach the goal. The first `shared` are those of the best run.
    fn play(&mut self, beats: &[Beat], shared: usize) -> Option<usize> {
        let restored = if self.trusts_snapshots { self.restored_game(shared) } else { None };
        let judges = restored.or_else(|| self.new_game())?;
        self.play_on(judges, beats, shared)
    }

    /// Leaves snapshots along the part that is shared.
    fn play_on(&mut self, mut judges: Judges, beats: &[Beat], shared: usize) -> Option<usize> {
        let spacing = (beats.len() / CHECKPOINTS).max(CLOSEST_CHECKPOINTS);
        while self.runner.tick().index() < beats.len() {
            let from = self.runner.tick().index();
            let next_checkpoint = self.checkpoints.last()?.snapshot.tick.index() + spacing;
            let keeps_snapshot = (from + 1..=shared).contains(&next_checkpoint);
            let end = if keeps_snapshot { next_checkpoint } else { beats.len() };

            let steps = beats[from..end].iter().map(|beat| Step {
                edits: beat.edits.map_or(&[], |edits| &self.edits[edits]),
                frames: &self.frames[beat.frames].0,
            });
            let until_reached = |moment: &Moment<'_>| {
                if judges.see(moment) { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            let played = self.runner.run(steps, Gather { log: self.observation, checksum: None }, until_reached);
            let tick = self.runner.tick().index();
            self.ticks_tried += (tick - from) as u64;
            match played {
                Ok(ControlFlow::Continue(())) => {}
                Ok(ControlFlow::Break(())) => return Some(tick),
                Err(Stop::Crashed(crash)) if judges.want_a_crash() && self.is_the_crash(&crash.fault) => {
                    return Some(tick);
                }
                Err(_) => return None,
            }
            if keeps_snapshot {
                self.checkpoints.push(Checkpoint { snapshot: self.runner.snapshot().ok()?, judges: judges.clone() });
            }
        }
        None
    }

    /// A message often holds values, which differ in a shorter run; the place does not.
    fn is_the_crash(&self, fault: &Fault) -> bool {
        let words = |fault: &Fault| fault.message.replace(|c: char| !c.is_alphabetic(), "");
        self.timeline.history.crash.as_ref().is_some_and(|crash| {
            crash.fault.cause == fault.cause
                && (crash.fault.location == fault.location || words(&crash.fault) == words(fault))
        })
    }

    pub fn history(&self) -> History {
        let mut history = History::new(self.start.clone(), self.timeline.shape());
        for beat in &self.best {
            for edit in beat.edits.iter().flat_map(|edits| &self.edits[*edits]) {
                history.add_edit(Edit { tick: history.last_tick(), change: edit.change.clone() });
            }
            history.inputs.push(&self.frames[beat.frames].0, 1);
        }
        history
    }
}

impl Judges {
    fn want_a_crash(&self) -> bool {
        self.condition.is_none() && self.given.is_none()
    }

    /// Whether the goal is reached on this tick.
    fn see(&mut self, moment: &Moment<'_>) -> bool {
        for evaluator in self.condition.iter_mut().chain(&mut self.given) {
            evaluator.push(moment);
        }
        self.given.take_if(|given| given.holds());
        self.given.is_none() && self.condition.as_ref().is_some_and(Evaluator::holds)
    }
}
