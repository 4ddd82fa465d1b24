//! Another run on the same playhead: its picture, its curves, and where it first differs.

use std::sync::Arc;

use eframe::egui::Context;

use super::stage::{Detail, Motion, Order, Stage};
use super::{Mode, Shot, Subject, Survey, Workspace};
use crate::analysis::{self, DiffOptions, RunDiff};
use crate::app::task::Task;
use crate::base::{Error, Tick};
use crate::session::{BranchId, Lineage, Session};
use crate::source::{Recording, Source};

pub struct Rival {
    pub name: String,
    is_branch: bool,
    pub recording: Recording,
    pub survey: Survey,
    pub shot: Option<Shot>,
    /// The last answer, which stays on screen while the next is computed.
    pub diff: Option<Result<RunDiff, Error>>,
    pub diffing: Option<Task<RunDiff>>,
    /// What the head was when `diffing` began.
    diffed: Option<(Tick, Option<Lineage>)>,
    stage: Stage,
    /// The head's picture that the latest order is to go with.
    ordered_for: Option<u64>,
}

impl Rival {
    /// A trace that has begun again may be as long as it was.
    pub(super) fn forget_diff(&mut self) {
        self.diffed = None;
    }

    pub fn is_busy(&self) -> bool {
        self.diffing.is_some() || self.stage.is_busy() || self.survey.progress(self.recording.source.span()).is_some()
    }
}

impl Workspace {
    pub fn rival_branch(&self) -> Option<BranchId> {
        let name = &self.rival.as_ref().filter(|rival| rival.is_branch)?.name;
        self.session()?.branches.iter().position(|branch| branch.name == *name).map(BranchId)
    }

    pub(super) fn compare_with_branch(&mut self, id: BranchId) {
        let Some(session) = self.session().filter(|session| id.0 < session.branches.len()) else { return };
        let name = session.branches[id.0].name.clone();
        let mut recording =
            Recording { session: Some(Session { head: id, ..session.clone() }), ..self.recording.clone() };
        self.trouble = recording.follow_head().err();
        self.begin_comparing(name, true, recording);
    }

    pub fn compare_with_file(&mut self, name: String, recording: Recording) {
        self.begin_comparing(name, false, recording);
    }

    fn begin_comparing(&mut self, name: String, is_branch: bool, recording: Recording) {
        let (stage, survey) = (self.stage.another(&recording.source), self.survey.another());
        let (shot, diff, diffing, diffed, ordered_for) = Default::default();
        self.rival =
            Some(Rival { name, is_branch, recording, survey, shot, diff, diffing, diffed, stage, ordered_for });
        self.transport.wants_shot = true;
    }

    pub(super) fn update_rival(&mut self, ctx: &Context) {
        self.follow_rival_branch();
        let Some(mut rival) = self.rival.take() else { return };
        let source = rival.recording.source.clone();
        self.picture(&mut rival, &source);

        // A crash ends its curves where it ends the run.
        let stop = rival.survey.collect().stop;
        rival.survey.give_up_if(stop.is_some());
        let curves = self.questions.subjects.iter().filter(|(subject, _)| matches!(subject, Subject::Curve(_)));
        rival.survey.ask(&curves.cloned().collect::<Vec<_>>(), &source, source.span(), ctx);

        rival.diff = Task::finish(&mut rival.diffing).or(rival.diff);
        self.diff(&mut rival, ctx);
        self.rival = Some(rival);
    }

    /// The branch may have changed, gone, or become the head, by an undo or a deletion.
    fn follow_rival_branch(&mut self) {
        let (Some(rival), Some(session)) = (self.rival.as_ref().filter(|rival| rival.is_branch), self.session()) else {
            return;
        };
        let shown = rival.recording.session.as_ref().map(Session::history);
        match self.rival_branch().filter(|id| *id != session.head) {
            Some(id) if shown.is_some_and(|shown| Arc::ptr_eq(shown, &session.branches[id.0].history)) => {}
            Some(id) => self.compare_with_branch(id),
            None => self.rival = None,
        }
    }

    fn picture(&self, rival: &mut Rival, source: &Source) {
        let mut outcome = rival.stage.collect();
        if let Some(shot) =
            self.shot.as_ref().filter(|_| !rival.stage.is_busy() && rival.ordered_for != Some(self.shots_taken))
        {
            let detail = if self.transport.mode == Mode::Paused { Detail::Full } else { Detail::Quick };
            let (motion, alarms, watches) =
                (Motion::Seek(source.span().clamp(shot.tick)), Arc::default(), Arc::default());
            let course = self.questions.course.clone();
            rival.stage.send(Order {
                source: source.clone(),
                motion,
                alarms,
                watches,
                area: self.covered_area,
                detail,
                course,
            });
            rival.ordered_for = Some(self.shots_taken);
            outcome = rival.stage.collect_soon().or(outcome);
        }
        if let Some(shot) = outcome.and_then(|outcome| outcome.shot) {
            rival.shot = Some(shot);
        }
    }

    fn diff(&self, rival: &mut Rival, ctx: &Context) {
        let last = self.source().span().to;
        let head = (last, self.source().timeline().map(|timeline| timeline.history.lineage(last)));
        // Live play changes the head on every tick, and would never let an answer finish.
        if rival.diffed == Some(head)
            || (self.is_live() && self.transport.mode != Mode::Paused && rival.diffed.is_some())
        {
            return;
        }
        let (runs, is_branch) = ([rival.recording.clone(), self.recording.clone()], rival.is_branch);
        rival.diffed = Some(head);
        // Dropping the older task cancels it.
        rival.diffing = Some(Task::spawn(ctx, move |job| {
            let compare = if is_branch { analysis::diff_as_replayed } else { analysis::diff };
            compare(runs.each_ref(), &DiffOptions::default(), job)
        }));
    }
}
