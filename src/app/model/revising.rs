//! Changing the inputs, level, tuning or state of the run. A recorded future is never overwritten.

use super::{Gesture, InputEdit, Workspace};
use crate::base::{Error, Tick};
use crate::inspect::{Path, Value};
use crate::session::{BranchId, History, Reach, Revision, Session};
use crate::sim::Assignment;

impl Workspace {
    /// The tick after which a change applies. In live play the cursor may trail the newest input.
    pub fn now(&self) -> Tick {
        if self.is_live() || self.is_shared() { self.source().span().to } else { self.cursor() }
    }

    /// The tuning in force.
    pub fn tuning_values(&self) -> Option<Value> {
        self.engine()?.tuning_value(&self.session()?.history().tuning_at(self.now()).content.document).ok()
    }

    pub(super) fn edit_inputs(&mut self, edit: &InputEdit, gesture: Gesture) {
        let Some(session) = self.session().filter(|_| self.can_replay()) else { return };
        let mut history = History::clone(session.history());
        history.replace_inputs(edit.applied_to(&history.inputs, history.start.players));
        self.seek(self.cursor());
        self.adopt_history(history, "inputs", gesture);
    }

    pub(super) fn revise(&mut self, revision: &Revision, gesture: Gesture) -> Result<(), Error> {
        let Some(timeline) = self.source().timeline() else { return Ok(()) };
        if let Revision::State(values) = revision {
            self.check_state_edit(values)?;
        }
        if self.is_shared() {
            return self.revise_for_all(revision);
        }
        let mut history = timeline.history.revised(revision, self.reach, self.now(), &**timeline.engine())?;
        if timeline.has_changed_shape() || timeline.mismatch().is_some() {
            history.forget_from(Tick::ZERO);
        }
        if let Some(parent) = self.adopt_history(history, revision.noun(), gesture).filter(|_| !self.is_live()) {
            self.compare_with_branch(parent);
        }
        Ok(())
    }

    /// Whether the state on screen would still be one of the game's with these values in it.
    pub fn check_state_edit(&self, values: &[Assignment]) -> Result<(), Error> {
        let (Some(engine), Some(shot), schema) = (self.engine(), &self.shot, self.source().schema()) else {
            return Ok(());
        };
        let mut state = shot.now.state.clone();
        if let Value::Struct(fields) = &mut state {
            fields.retain(|(name, _)| schema.alias(name).is_none());
        }
        let is_in_a_set =
            |path: &Path| schema.unordered.iter().any(|set| set.0.len() < path.0.len() && set.covers(&path.0));
        for Assignment { field, value } in values {
            if is_in_a_set(&schema.expand(field)) {
                return Err(Error::new("the elements of a set have no fixed place").mend("Edit the whole set."));
            }
            state.set(&schema.expand(field), value.clone())?;
        }
        engine.check_state(&state)
    }

    /// Makes `history` the head, and returns the branch that it forked from, if it had to.
    fn adopt_history(&mut self, history: History, purpose: &str, gesture: Gesture) -> Option<BranchId> {
        self.undo.gesture_has_changed &= gesture == Gesture::Continues;
        let session = self.session()?;
        let (old, head) = (session.history(), session.head);
        if (&history.start, history.edits(), &history.inputs) == (&old.start, old.edits(), &old.inputs) {
            return None;
        }
        let tick = history.shared_until(old);
        let changes_the_bug = session.report().is_some_and(|report| Some(report.tick) > tick);
        let is_own = self.undo.editing == Some(head) && !changes_the_bug;
        let keeps_the_record =
            old.last_tick() == Tick::ZERO || (tick == Some(old.last_tick()) && history.checksums == old.checksums);
        let is_in_place = is_own || (keeps_the_record && !self.is_following_a_file());
        let change = |session: &mut Session| {
            if is_in_place {
                *session.history_mut() = history;
                session
                    .branch_mut()
                    .fork
                    .iter_mut()
                    .for_each(|fork| fork.tick = fork.tick.min(tick.unwrap_or_default()));
            } else {
                session.fork(purpose, tick.unwrap_or_default(), history);
            }
        };
        (self.stamp.play, self.transport.wants_shot) = (self.stamp.play + 1, true);
        if std::mem::replace(&mut self.undo.gesture_has_changed, true) && is_in_place {
            self.change_session(change);
        } else {
            self.change_undoably(format!("the change to the {purpose}"), change);
        }
        if is_in_place {
            return None;
        }
        // What is played live from here on is a record of its own.
        self.undo.editing = self.session().map(|session| session.head).filter(|_| !self.is_live());
        Some(head)
    }

    pub(super) fn set_reach(&mut self, reach: Reach) {
        (self.reach, self.undo.editing) = (reach, None);
    }
}
