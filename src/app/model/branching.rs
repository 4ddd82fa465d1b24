//! Changes to the branches, and undoing them.

use super::{Mode, Workspace};
use crate::base::{Direction, Tick};
use crate::session::{Branch, BranchId, Crash, Session};
use crate::sim::Fault;

/// Each step may hold a copy of a branch's inputs.
const MOST_UNDO_STEPS: usize = 100;

#[derive(Default)]
pub(super) struct UndoStack {
    done: Vec<Version>,
    undone: Vec<Version>,
    /// The branch that an edit made, which further edits change in place.
    pub editing: Option<BranchId>,
    /// Whether the drag under way has its undo step yet.
    pub gesture_has_changed: bool,
}

struct Version {
    branches: Vec<Branch>,
    head: BranchId,
    editing: Option<BranchId>,
}

impl Workspace {
    fn version(&self) -> Option<Version> {
        self.session().map(|session| Version {
            branches: session.branches.clone(),
            head: session.head,
            editing: self.undo.editing,
        })
    }

    pub(super) fn change_undoably(&mut self, change: impl FnOnce(&mut Session)) {
        self.undo.done.extend(self.version());
        self.undo.done.drain(..self.undo.done.len().saturating_sub(MOST_UNDO_STEPS));
        self.undo.undone.clear();
        self.change_session(change);
    }

    pub fn can_undo(&self, direction: Direction) -> bool {
        !(if direction == Direction::Backwards { &self.undo.done } else { &self.undo.undone }).is_empty()
    }

    pub(super) fn undo(&mut self, direction: Direction) {
        self.seek(self.cursor());
        let (current, UndoStack { done, undone, .. }) = (self.version(), &mut self.undo);
        let (from, to) = if direction == Direction::Backwards { (done, undone) } else { (undone, done) };
        let Some(Version { mut branches, head, editing }) = from.pop() else { return };
        to.extend(current);
        self.undo.editing = editing;
        self.stamp.play += 1;
        self.change_session(|session| {
            // Marks are notes, not play, and are not undone with it.
            for branch in &mut branches {
                session
                    .branches
                    .iter()
                    .filter(|now| now.name == branch.name)
                    .for_each(|now| branch.marks.clone_from(&now.marks));
            }
            (session.branches, session.head) = (branches, head);
        });
    }

    pub(super) fn take_over(&mut self) {
        let (tick, Some(timeline)) = (self.cursor(), self.source().timeline()) else { return };
        // A branch that goes on from what this build makes of the past must not keep a record that says otherwise.
        let is_misrecorded =
            timeline.has_changed_shape() || timeline.mismatch().is_some_and(|mismatch| mismatch <= tick);
        let is_growing =
            self.is_following_a_file() && self.session().is_some_and(|session| session.head == BranchId(0));
        let needs_a_branch = is_misrecorded || is_growing || tick < timeline.history.last_tick();
        self.seek(tick);
        // A game that has only just begun has nothing to take back.
        if needs_a_branch || tick > Tick::ZERO {
            self.change_undoably(|session| {
                if needs_a_branch {
                    let mut history = session.history().until(tick);
                    history.forget_from(if is_misrecorded { Tick::ZERO } else { tick + 1 });
                    session.fork("take", tick, history);
                }
            });
        }
        if is_misrecorded {
            self.survey.truncate(None);
        }
        (self.undo.editing, self.transport.is_live, self.transport.looped) = (None, true, None);
        self.transport.begin(if self.waits_for_turns() { Mode::Paused } else { Mode::Playing(Direction::Forwards) });
    }

    pub(super) fn switch_branch(&mut self, id: BranchId) {
        self.seek(self.cursor());
        let Some(left) = self.session().filter(|session| id.0 < session.branches.len()).map(|session| session.head)
        else {
            return;
        };
        let was_the_rival = self.rival_branch() == Some(id);
        self.change_session(|session| session.head = id);
        if was_the_rival {
            self.compare_with_branch(left);
        }
    }

    pub(super) fn remove_branch(&mut self, id: BranchId) {
        self.seek(self.cursor());
        self.stamp.play += 1;
        self.change_undoably(|session| session.remove_branch(id));
        self.undo.editing = None;
    }

    /// The threads inside the step cannot be stopped, so they are left behind and replaced.
    pub(super) fn abandon(&mut self, tick: Tick) {
        let (crash, was_live) = (Crash { tick, fault: Fault::hang() }, self.is_live());
        self.stamp.play += 1;
        self.change_session(|session| {
            if was_live {
                session.history_mut().truncate(tick);
            }
            session.history_mut().crash = Some(crash.clone());
        });
        self.source().timeline().iter().for_each(|timeline| timeline.activity().abandon());
        self.stage.restart(&self.recording.source);
        self.survey.truncate(tick.0.checked_sub(1).map(Tick));
        (self.crash, self.stuck) = (Some(crash), None);
        self.seek(tick - 1);
    }
}
