//! Undoing changes to the branches.
//!
//! A step holds the branches as they were, but going back to it takes back only its own change. Play
//! and notes are never undone: what was recorded or written since is carried into the result.

use std::collections::BTreeSet;
use std::sync::Arc;

use crate::base::{Direction, TickRange};
use crate::session::{Branch, BranchId, Fork, History, Session};

/// Each step may hold a copy of a branch's inputs.
const MAX_UNDO_STEPS: usize = 100;

#[derive(Default)]
pub(super) struct UndoStack {
    done: Vec<UndoStep>,
    undone: Vec<UndoStep>,
    /// The names of the branches on which ticks have been recorded.
    played: BTreeSet<String>,
    /// The branch that an edit made, which further edits change in place.
    pub scratch_branch: Option<BranchId>,
    /// Whether the drag under way has its undo step yet.
    pub gesture_has_step: bool,
}

struct UndoStep {
    /// Follows "Undo".
    label: String,
    /// The branch that it changed in place, or deleted.
    subject: Option<String>,
    branches: Vec<Branch>,
    head: BranchId,
    scratch_branch: Option<BranchId>,
}

impl UndoStack {
    pub fn note_play(&mut self, branch: &Branch) {
        self.played.insert(branch.name.clone());
        self.undone.clear();
    }

    /// A redo that would remove the branch is given up, because the branch now has notes of its own.
    pub fn note_annotation(&mut self, branch: &Branch) {
        if self.undone.iter().any(|step| step.branches.iter().all(|other| other.name != branch.name)) {
            self.undone.clear();
        }
    }

    /// Both ways, because a deleted branch may have had the new name.
    pub fn swap_names(&mut self, one: &str, other: &str) {
        let swap = |name: &mut String| {
            if name == one || name == other {
                *name = if name == one { other } else { one }.to_owned();
            }
        };
        for step in self.done.iter_mut().chain(&mut self.undone) {
            step.branches.iter_mut().map(|branch| &mut branch.name).chain(&mut step.subject).for_each(swap);
        }
        let mut played: Vec<_> = std::mem::take(&mut self.played).into_iter().collect();
        played.iter_mut().for_each(swap);
        self.played.extend(played);
    }

    /// Makes the change, as a step to undo.
    pub fn record(&mut self, label: &str, session: &mut Session, change: impl FnOnce(&mut Session)) {
        let mut step = self.step_back_to(session, label.to_owned(), None);
        change(session);
        let is_untouched = |old: &Branch| {
            session.branches.iter().any(|new| new.name == old.name && Arc::ptr_eq(&new.history, &old.history))
        };
        step.subject = step.branches.iter().find(|old| !is_untouched(old)).map(|old| old.name.clone());
        self.done.push(step);
        self.done.drain(..self.done.len().saturating_sub(MAX_UNDO_STEPS));
        self.undone.clear();
    }

    fn step_back_to(&self, session: &Session, label: String, subject: Option<String>) -> UndoStep {
        UndoStep {
            label,
            subject,
            branches: session.branches.clone(),
            head: session.head,
            scratch_branch: self.scratch_branch,
        }
    }

    pub fn label(&self, direction: Direction) -> Option<&str> {
        let steps = if direction == Direction::Backwards { &self.done } else { &self.undone };
        Some(&steps.last()?.label)
    }

    /// The session after one step of undo, or forwards, of redo.
    pub fn step(&mut self, direction: Direction, current: &Session) -> Option<Session> {
        let steps = if direction == Direction::Backwards { &mut self.done } else { &mut self.undone };
        let UndoStep { label, subject, branches, head, scratch_branch } = steps.pop()?;
        let opposite = self.step_back_to(current, label, subject.clone());
        let mut restored = Session { branches, head, ..current.clone() };
        for branch in &mut restored.branches {
            let Some(now) = current.branches.iter().find(|now| now.name == branch.name) else { continue };
            let history = if subject.as_ref() == Some(&branch.name) { &branch.history } else { &now.history };
            *branch = Branch { fork: branch.fork, history: Arc::clone(history), ..now.clone() };
        }
        if direction == Direction::Backwards {
            self.keep_work(&mut restored, current, subject.as_deref());
            self.undone.push(opposite);
        } else {
            self.done.push(opposite);
        }
        // A branch with play or a report of its own is no longer changed in place.
        let is_scratch = |branch: &Branch| !self.played.contains(&branch.name) && branch.report.is_none();
        self.scratch_branch = scratch_branch.filter(|id| is_scratch(&restored.branches[id.0]));
        Some(restored)
    }

    /// Brings into `restored` whatever was played or noted in `current` and is not there.
    ///
    /// If ticks were played after the change that is undone, the restored branch gets their inputs. Without the
    /// change those make another run, so the run that the user saw is also kept, as the branch "as played".
    fn keep_work(&mut self, restored: &mut Session, current: &Session, subject: Option<&str>) {
        for branch in &current.branches {
            let is_played = self.played.contains(&branch.name) && !has_run(restored, &branch.history);
            match restored.branch_named(&branch.name) {
                Some(id) if is_played && subject == Some(&branch.name) => {
                    let is_only_copy = !current.branches.iter().any(|other| {
                        other.name != branch.name
                            && self.played.contains(&other.name)
                            && other.history.inputs == branch.history.inputs
                    });
                    let fork = Fork {
                        parent: id,
                        tick: branch.history.shared_until(&restored.branches[id.0].history).unwrap_or_default(),
                    };
                    play_on(Arc::make_mut(&mut restored.branches[id.0].history), &branch.history);
                    if is_only_copy {
                        let name = current.unused_branch_name("as played");
                        self.played.insert(name.clone());
                        restored.branches.push(Branch { name, fork: Some(fork), ..branch.clone() });
                    }
                }
                None if is_played || has_own_notes(branch, restored) => {
                    let fork = branch.fork.map(|Fork { parent, tick }| Fork {
                        parent: restored.branch_named(&current.branches[parent.0].name).unwrap_or_default(),
                        tick,
                    });
                    restored.branches.push(Branch { fork, ..branch.clone() });
                }
                _ => {}
            }
        }
    }
}

fn has_run(session: &Session, history: &History) -> bool {
    session.branches.iter().any(|branch| branch.history.shared_until(history) == Some(history.last_tick()))
}

fn has_own_notes(branch: &Branch, session: &Session) -> bool {
    let has_own_mark = branch.marks.iter().any(|mark| session.branches.iter().all(|other| !other.marks.contains(mark)));
    has_own_mark
        || branch
            .report
            .as_ref()
            .is_some_and(|report| session.reports().all(|(_, other)| !other.is_of_same_bug(report)))
}

/// Appends the inputs that `later` has beyond those of `history`, if it begins with the same.
fn play_on(history: &mut History, later: &History) {
    let end = history.last_tick();
    if later.until(end).inputs == history.inputs {
        history.inputs.append(&later.inputs, TickRange::new(end + 1, later.last_tick()));
    }
}
