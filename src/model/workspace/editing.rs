//! The user's changes to the document: notes, branches, inputs, level, tuning and state.
//!
//! The document decides which branch a change goes to. These methods add what playback and the
//! comparison must do about it.

use super::Workspace;
use crate::base::{Direction, Error, Tick};
use crate::inspect::{Path, Value};
use crate::model::comparison::{ComparedRun, Comparison};
use crate::model::document::{EditKind, Gesture, InputEdit};
use crate::model::playback::{Playback, StopReason};
use crate::session::{Annotations, Branch, BranchId, History, Mark, Revision, RevisionScope};
use crate::sim::Assignment;

impl Workspace {
    pub(in crate::model) fn annotate(&mut self, change: impl FnOnce(&mut Annotations)) {
        self.document.annotate(EditKind::Annotations, change);
        // "No hit" was about the breakpoints as they were before.
        self.transport.stop_reason.take_if(|reason| matches!(reason, StopReason::NoHit(_)));
        self.check_queries();
    }

    pub(in crate::model) fn annotate_branch(&mut self, change: impl FnOnce(&mut Branch)) {
        self.edit(EditKind::BranchNotes, |session| change(session.branch_mut()));
    }

    pub(in crate::model) fn change_marks(&mut self, change: impl FnOnce(&mut Vec<Mark>)) {
        self.document.change_marks(change);
    }

    pub(in crate::model) fn add_mark(&mut self) {
        let tick = self.playhead();
        self.change_marks(|marks| {
            let position = marks.partition_point(|mark| mark.tick <= tick);
            marks.insert(position, Mark { tick, text: String::new(), screenshot: None });
        });
    }

    pub(in crate::model) fn undo(&mut self, direction: Direction) {
        self.stop_here();
        self.change_document(|document| document.undo(direction));
    }

    pub(in crate::model) fn take_over(&mut self) {
        let Some(timeline) = self.source().timeline() else { return };
        let tick = self.playhead();
        let is_misrecorded = timeline.is_misrecorded_at(tick);
        let is_read_only = self.has_live_source() && self.session().is_some_and(|session| session.head == BranchId(0));
        self.stop_here();
        self.change_document(|document| document.prepare_to_play_from(tick, is_read_only));
        // The indexer makes the new record.
        if is_misrecorded {
            self.view.indexer.truncate(None);
        }
        self.transport.looped = None;
        let is_running = self.pace() != crate::game::Pace::Turns;
        self.transport.begin(Playback::Live { is_running, steps: Vec::new() });
    }

    /// If it was a comparison, the two change places.
    pub(in crate::model) fn switch_branch(&mut self, id: BranchId) {
        self.stop_here();
        let Some(session) = self.session().filter(|session| id.0 < session.branches.len()) else { return };
        let left = session.head;
        let was_compared = self.comparison_with_branch(&session.branches[id.0].name).is_some();
        self.edit(EditKind::Bookkeeping, |session| session.head = id);
        if was_compared {
            self.follow_compared_branches();
            self.compare_with_branch(left);
        }
    }

    /// A branch that has been named is a variant to keep, so the next change makes another.
    pub(in crate::model) fn rename_branch(&mut self, id: BranchId, name: &str) -> Result<(), Error> {
        let Some(old) = self.document.rename_branch(id, name)? else { return Ok(()) };
        let is_of_branch =
            |comparison: &&mut Comparison| comparison.origin == ComparedRun::Branch && comparison.name == old;
        if let Some(comparison) = self.comparisons.iter_mut().find(is_of_branch) {
            name.trim().clone_into(&mut comparison.name);
        }
        Ok(())
    }

    /// Outside live play, each preset becomes a variant of its own name.
    pub(in crate::model) fn use_preset(&mut self, name: &str, revision: &Revision) -> Result<(), Error> {
        let head = self.session().map(|session| session.head);
        self.document.fork_on_next_change();
        self.revise(revision, Gesture::Begins)?;
        self.reloader.note_change_by_user(revision);
        let Some(session) = self.session().filter(|session| Some(session.head) != head) else { return Ok(()) };
        let name =
            if session.branch_named(name).is_none() { name.to_owned() } else { session.unused_branch_name(name) };
        self.rename_branch(session.head, &name)
    }

    pub(in crate::model) fn remove_branch(&mut self, id: BranchId) {
        self.stop_here();
        self.change_document(|document| document.remove_branch(id));
    }

    pub(in crate::model) fn edit_inputs(&mut self, edit: &InputEdit, gesture: Gesture) {
        let Some(timeline) = self.source().timeline() else { return };
        let mut history = History::clone(&timeline.history);
        history.replace_inputs(edit.applied_to(&history.inputs, history.start.players));
        self.stop_here();
        if let Some(parent) = self.adopt_history(history, "inputs", gesture) {
            self.compare_with_branch(parent);
        }
    }

    pub(in crate::model) fn revise(&mut self, revision: &Revision, gesture: Gesture) -> Result<(), Error> {
        let Some(timeline) = self.source().timeline() else { return Ok(()) };
        if let Revision::State(values) = revision {
            self.check_state_edit(values)?;
        }
        if self.edits_go_to_relay() {
            return self.revise_for_all(revision);
        }
        let mut history = timeline.history.revised(revision, self.revision_scope, self.now(), &**timeline.backend())?;
        if timeline.contradicts_record_by(Tick::LIMIT) {
            history.forget_from(Tick::ZERO);
        }
        if let Some(parent) = self.adopt_history(history, revision.noun(), gesture)
            && !self.is_live()
        {
            self.compare_with_branch(parent);
        }
        Ok(())
    }

    /// Whether the state on screen would still be one of the game's with these values in it.
    pub fn check_state_edit(&self, values: &[Assignment]) -> Result<(), Error> {
        let (Some(backend), Some(frame)) = (self.backend(), self.frame()) else { return Ok(()) };
        let schema = self.source().schema();
        let mut state = frame.now.state.clone();
        if let Value::Struct(fields) = &mut state {
            fields.retain(|(name, _)| schema.alias(name).is_none());
        }
        let is_in_a_set =
            |path: &Path| schema.unordered.iter().any(|set| set.0.len() < path.0.len() && set.covers(&path.0));
        for Assignment { field, value } in values {
            let path = schema.expand(field);
            if is_in_a_set(&path) {
                return Err(Error::new("the elements of a set have no fixed place").help("Edit the whole set."));
            }
            state.set(&path, value.clone())?;
        }
        backend.check_state(&state)
    }

    fn adopt_history(&mut self, history: History, subject: &str, gesture: Gesture) -> Option<BranchId> {
        let is_read_only = self.has_live_source();
        let parent = self.change_document(|document| document.adopt_history(history, subject, gesture, is_read_only));
        // What is played live from here on is a record of its own.
        if self.is_live() {
            self.document.fork_on_next_change();
        }
        self.view.invalidate_frame();
        parent
    }

    pub(in crate::model) fn set_revision_scope(&mut self, scope: RevisionScope) {
        self.revision_scope = scope;
        self.document.fork_on_next_change();
    }
}
