//! Undoing changes to the branches.
//!
//! A step holds the branches as they were, but going back to it takes back only its own change. Play
//! and notes are never undone: what was recorded or written since is carried into the result.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::Workspace;
use crate::base::{Direction, TickRange};
use crate::session::{Branch, BranchId, Fork, History, Session};

/// Each step may hold a copy of a branch's inputs.
const MOST_UNDO_STEPS: usize = 100;

#[derive(Default)]
pub(super) struct UndoStack {
    done: Vec<Step>,
    undone: Vec<Step>,
    /// The names of the branches on which ticks have been recorded.
    played: BTreeSet<String>,
    /// The branch that an edit made, which further edits change in place.
    pub editing: Option<BranchId>,
    /// Whether the drag under way has its undo step yet.
    pub gesture_has_changed: bool,
}

struct Step {
    /// Follows "Undo".
    label: String,
    /// The branch that it changed in place, or deleted.
    subject: Option<String>,
    branches: Vec<Branch>,
    head: BranchId,
    editing: Option<BranchId>,
}

impl UndoStack {
    pub fn note_play(&mut self, branch: &Branch) {
        self.played.insert(branch.name.clone());
        self.undone.clear();
    }

    /// A redo that would remove the branch is given up, for the branch now has notes of its own.
    pub fn note_annotation(&mut self, branch: &Branch) {
        if self.undone.iter().any(|step| step.branches.iter().all(|other| other.name != branch.name)) {
            self.undone.clear();
        }
    }

    fn steps(&mut self, direction: Direction) -> &mut Vec<Step> {
        if direction == Direction::Backwards { &mut self.done } else { &mut self.undone }
    }

    /// Brings into `restored` whatever was played or noted in `current` and is not there.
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

impl Workspace {
    fn step_now(&self, label: String, subject: Option<String>) -> Option<Step> {
        let session = self.session()?;
        Some(Step {
            label,
            subject,
            branches: session.branches.clone(),
            head: session.head,
            editing: self.undo.editing,
        })
    }

    pub(super) fn change_undoably(&mut self, label: String, change: impl FnOnce(&mut Session)) {
        let Some(mut step) = self.step_now(label, None) else { return };
        self.change_session(change);
        let now = self.session().map_or(&[][..], |session| &session.branches);
        let is_untouched =
            |old: &Branch| now.iter().any(|new| new.name == old.name && Arc::ptr_eq(&new.history, &old.history));
        step.subject = step.branches.iter().find(|old| !is_untouched(old)).map(|old| old.name.clone());
        self.undo.done.push(step);
        self.undo.done.drain(..self.undo.done.len().saturating_sub(MOST_UNDO_STEPS));
        self.undo.undone.clear();
    }

    /// What Undo or Redo would change, such as "the tuning change".
    pub fn undo_label(&self, direction: Direction) -> Option<&str> {
        let steps = if direction == Direction::Backwards { &self.undo.done } else { &self.undo.undone };
        steps.last().map(|step| &*step.label)
    }

    pub(super) fn undo(&mut self, direction: Direction) {
        self.seek(self.cursor());
        let Some(current) = self.session().cloned() else { return };
        let Some(Step { label, subject, branches, head, editing }) = self.undo.steps(direction).pop() else { return };
        let opposite = self.step_now(label, subject.clone());

        let mut restored = Session { branches, head, ..current.clone() };
        for branch in &mut restored.branches {
            let Some(now) = current.branches.iter().find(|now| now.name == branch.name) else { continue };
            let history = if subject.as_ref() == Some(&branch.name) { &branch.history } else { &now.history };
            *branch = Branch { fork: branch.fork, history: Arc::clone(history), ..now.clone() };
        }
        if direction == Direction::Backwards {
            self.undo.keep_work(&mut restored, &current, subject.as_deref());
            self.undo.undone.extend(opposite);
        } else {
            self.undo.done.extend(opposite);
        }
        // A branch with play or a report of its own is no longer changed in place.
        let is_scratch = |branch: &Branch| !self.undo.played.contains(&branch.name) && branch.report.is_none();
        self.undo.editing = editing.filter(|id| is_scratch(&restored.branches[id.0]));
        self.stamp.play += 1;
        self.change_session(|session| *session = restored);
    }
}
