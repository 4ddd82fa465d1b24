//! The edits that make or change a branch. A recorded future is never overwritten: it stays on the branch
//! that had it.

use super::input_edit::Gesture;
use super::{Document, EditKind};
use crate::base::{Error, Tick};
use crate::session::{BranchId, History, Session};

impl Document {
    /// Makes the head end at `tick`, for live play to go on from. `is_read_only` says that another
    /// program is adding to the head.
    pub fn prepare_to_play_from(&mut self, tick: Tick, is_read_only: bool) {
        let Some(timeline) = self.source().timeline() else { return };
        // If this build replays the past differently, the new branch must drop the old checksums.
        let is_misrecorded = timeline.is_misrecorded_at(tick);
        if is_misrecorded || is_read_only || tick < timeline.history.last_tick() {
            self.edit(EditKind::TakeOver, |session| {
                let mut history = session.history().until(tick);
                history.forget_from(if is_misrecorded { Tick::ZERO } else { tick + 1 });
                session.fork("take", tick, history);
            });
        }
        self.fork_on_next_change();
    }

    /// Ends the run of changes that go to one branch in place.
    pub fn fork_on_next_change(&mut self) {
        self.undo.scratch_branch = None;
    }

    pub fn remove_branch(&mut self, id: BranchId) {
        let Some(branch) = self.session().and_then(|session| session.branches.get(id.0)) else { return };
        self.edit(EditKind::Undoable(format!("deleting {}", branch.name)), |session| session.remove_branch(id));
        self.fork_on_next_change();
    }

    /// Returns the name that it had. It is no step to undo, so the steps are given the new name too.
    pub fn rename_branch(&mut self, id: BranchId, name: &str) -> Result<Option<String>, Error> {
        let name = name.trim();
        let Some((session, branch)) = self.session().and_then(|session| Some((session, session.branches.get(id.0)?)))
        else {
            return Ok(None);
        };
        if name.is_empty() || session.branch_named(name).is_some_and(|other| other != id) {
            return Err(
                Error::new(format!("`{name}` cannot name this branch")).help("Give it a name that no other has.")
            );
        }
        let old = branch.name.clone();
        self.undo.swap_names(&old, name);
        self.undo.scratch_branch.take_if(|scratch| *scratch == id);
        self.edit(EditKind::Annotations, |session| name.clone_into(&mut session.branches[id.0].name));
        Ok(Some(old))
    }

    /// Makes `history` the head's, and returns the branch that it forked from, if it had to. `subject`
    /// is what was changed, such as "tuning".
    pub fn adopt_history(
        &mut self,
        history: History,
        subject: &str,
        gesture: Gesture,
        is_read_only: bool,
    ) -> Option<BranchId> {
        if gesture == Gesture::Begins {
            self.undo.gesture_has_step = false;
        }
        let session = self.session()?;
        let old = session.history();
        let head = session.head;
        if history.start == old.start && history.edits() == old.edits() && history.inputs == old.inputs {
            return None;
        }
        let shared_until = history.shared_until(old);
        let changes_the_bug = session.report().is_some_and(|report| Some(report.tick) > shared_until);
        let is_scratch = self.undo.scratch_branch == Some(head) && !changes_the_bug;
        let only_adds = shared_until == Some(old.last_tick()) && history.checksums == old.checksums;
        let keeps_the_record = old.last_tick() == Tick::ZERO || only_adds;
        let is_in_place = is_scratch || (keeps_the_record && !is_read_only);

        let kind = if is_in_place && self.undo.gesture_has_step {
            EditKind::Work
        } else {
            EditKind::Undoable(format!("the change to the {subject}"))
        };
        self.undo.gesture_has_step = true;
        let tick = shared_until.unwrap_or_default();
        if is_in_place {
            self.edit(kind, |session| replace_history(session, history, tick));
            return None;
        }
        self.edit(kind, |session| session.fork(subject, tick, history));
        self.undo.scratch_branch = self.session().map(|session| session.head);
        Some(head)
    }
}

fn replace_history(session: &mut Session, history: History, shared_until: Tick) {
    *session.history_mut() = history;
    if let Some(fork) = &mut session.branch_mut().fork {
        fork.tick = fork.tick.min(shared_until);
    }
}
