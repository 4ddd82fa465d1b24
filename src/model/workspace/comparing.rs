//! The other runs that are shown beside the head: variants, files and the old build.

use std::sync::Arc;

use super::Workspace;
use crate::base::Error;
use crate::model::comparison::{ComparedRun, Comparison};
use crate::model::outcomes::{Outcomes, Questions};
use crate::session::{BranchId, Session};
use crate::sim::HANG_TIMEOUT;
use crate::source::{Recording, Source};

impl Workspace {
    /// Each has a colour, and a thread of its own.
    pub const MAX_COMPARISONS: usize = 5;

    pub fn comparison_with_branch(&self, name: &str) -> Option<&Comparison> {
        self.comparisons.iter().find(|comparison| comparison.origin == ComparedRun::Branch && comparison.name == name)
    }

    pub(in crate::model) fn old_build(&self) -> Option<&Comparison> {
        self.comparisons.iter().find(|comparison| comparison.origin == ComparedRun::OldBuild)
    }

    pub(in crate::model) fn compare_with_branch(&mut self, id: BranchId) {
        let Some(session) = self.session().filter(|session| id.0 < session.branches.len()) else { return };
        let name = session.branches[id.0].name.clone();
        let mut recording =
            Recording { session: Some(Session { head: id, ..session.clone() }), ..self.document.recording().clone() };
        self.read_error = recording.follow_head().err();
        self.compare(name, ComparedRun::Branch, recording);
    }

    pub(in crate::model) fn compare_with_file(&mut self, name: String, recording: Recording) {
        self.compare(name, ComparedRun::File, recording);
    }

    /// It takes the place of one with its name. Where there is no room, the oldest but the first goes.
    pub(super) fn compare(&mut self, name: String, origin: ComparedRun, recording: Recording) {
        let same = self.comparisons.iter().position(|other| other.name == name && other.origin == origin);
        let replaced = same.or((self.comparisons.len() == Self::MAX_COMPARISONS).then_some(1));
        let freed_color = replaced.map(|index| self.comparisons.remove(index).color);
        let unused_color =
            (0..Self::MAX_COMPARISONS).find(|color| self.comparisons.iter().all(|other| other.color != *color));
        let color = freed_color.or(unused_color).unwrap_or_default();
        let comparison = Comparison::new(name, origin, recording, color, self.budget, &self.platform);
        self.comparisons.insert(same.unwrap_or(self.comparisons.len()), comparison);
        self.view.invalidate_frame();
    }

    pub(in crate::model) fn stop_comparing(&mut self, name: Option<&str>) {
        self.comparisons.retain(|comparison| name.is_some_and(|name| comparison.name != name));
    }

    pub(super) fn update_comparisons(&mut self) {
        self.follow_compared_branches();
        let detail = self.detail();
        let is_recording = self.is_recording();
        self.comparisons.retain_mut(|comparison| {
            if let Some(hang) = comparison.view.find_hang(HANG_TIMEOUT) {
                let problem = format!("the comparison with {} has ended, because {hang}", comparison.name);
                self.read_error = Some(Error::new(problem));
                return false;
            }
            comparison.update_frame(&self.view, detail, self.visible_area, &self.queries);
            comparison.update_curves(&self.queries);
            comparison.update_diff(self.document.recording(), is_recording, &self.platform);
            comparison.outcomes.collect();
            true
        });
        self.outcomes.collect();
    }

    /// A branch may have changed, gone, or become the head, by an undo or a deletion.
    pub(super) fn follow_compared_branches(&mut self) {
        let Some(session) = self.document.session() else { return };
        let mut changed = Vec::new();
        self.comparisons.retain(|comparison| {
            if comparison.origin != ComparedRun::Branch {
                return true;
            }
            let Some(id) = session.branch_named(&comparison.name).filter(|id| *id != session.head) else {
                return false;
            };
            let shown = comparison.recording.session.as_ref().map(Session::history);
            changed
                .extend(shown.is_none_or(|shown| !Arc::ptr_eq(shown, &session.branches[id.0].history)).then_some(id));
            true
        });
        for id in changed {
            self.compare_with_branch(id);
        }
    }

    /// The head, and then each comparison.
    pub fn outcomes_of_runs(&self) -> impl Iterator<Item = (&Source, &Outcomes)> {
        let others = self.comparisons.iter().map(|comparison| (&comparison.recording.source, &comparison.outcomes));
        [(self.source(), &self.outcomes)].into_iter().chain(others)
    }

    /// Live play changes the head on every tick, so it is measured when it pauses.
    pub fn lacks_outcomes(&self) -> bool {
        !self.is_recording()
            && self.outcomes_of_runs().any(|(source, outcomes)| !outcomes.is_asked(source, &self.questions))
    }

    pub(in crate::model) fn measure_runs(&mut self) {
        self.outcomes.ask(self.document.source(), &self.questions, &self.platform);
        for comparison in &mut self.comparisons {
            comparison.outcomes.ask(&comparison.recording.source, &self.questions, &self.platform);
        }
    }

    pub(super) fn check_questions(&mut self) {
        self.questions = Questions::new(&self.terms, self.annotations(), self.source().symbols());
    }

    pub fn is_recording(&self) -> bool {
        self.is_live() && !self.playback().is_paused()
    }
}
