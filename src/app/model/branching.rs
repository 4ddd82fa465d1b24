//! Making, choosing and deleting branches.

use super::{Mode, Workspace};
use crate::base::{Direction, Tick};
use crate::session::BranchId;

impl Workspace {
    pub(super) fn take_over(&mut self) {
        let (tick, Some(timeline)) = (self.cursor(), self.source().timeline()) else { return };
        // A branch that goes on from what this build makes of the past must not keep a record that says otherwise.
        let is_misrecorded =
            timeline.has_changed_shape() || timeline.mismatch().is_some_and(|mismatch| mismatch <= tick);
        let is_growing =
            self.is_following_a_file() && self.session().is_some_and(|session| session.head == BranchId(0));
        let needs_a_branch = is_misrecorded || is_growing || tick < timeline.history.last_tick();
        self.seek(tick);
        if needs_a_branch {
            self.change_undoably("taking over".to_owned(), |session| {
                let mut history = session.history().until(tick);
                history.forget_from(if is_misrecorded { Tick::ZERO } else { tick + 1 });
                session.fork("take", tick, history);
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
        let Some(branch) = self.session().and_then(|session| session.branches.get(id.0)) else { return };
        self.change_undoably(format!("deleting {}", branch.name), |session| session.remove_branch(id));
        self.stamp.play += 1;
        self.undo.editing = None;
    }

    /// The threads inside the step cannot be stopped, so they are left behind and replaced.
    pub(super) fn abandon(&mut self) {
        let Some(crash) = self.stuck.take() else { return };
        let (tick, was_live) = (crash.tick, self.is_live());
        if crash.fault.phase == crate::sim::Phase::Draw {
            self.stage.restart(&self.recording.source, Some(tick));
            return self.seek(tick);
        }
        self.stamp.play += 1;
        self.change_session(|session| {
            if was_live {
                session.history_mut().truncate(tick);
            }
            session.history_mut().crash = Some(crash.clone());
        });
        self.survey.job = Default::default();
        self.stage.restart(&self.recording.source, None);
        self.survey.truncate(tick.0.checked_sub(1).map(Tick));
        (self.crash, self.stuck) = (Some(crash), None);
        self.seek(tick - 1);
    }
}
