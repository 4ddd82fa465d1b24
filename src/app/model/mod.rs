//! The open session or trace and all that is known about it. Nothing here draws.

mod branching;
mod crew;
mod exploring;
mod follow;
mod input_edit;
mod playback;
mod questions;
mod reload;
mod reporting;
mod requests;
mod revising;
mod rival;
mod saving;
mod stage;
mod survey;
mod together;
mod transport;
mod tuning_file;
mod undo;

pub use exploring::{Departure, Errand, Expedition};
pub use input_edit::{Gesture, InputEdit};
pub use questions::Questions;
pub use reload::{Links, Reloader};
pub use reporting::{Filed, Reporting};
pub use rival::Rival;
pub use saving::{Safekeeping, Stamp};
pub use stage::{Reading, Shot};
pub use survey::{Subject, Survey};
pub use together::Together;
pub use transport::{Halt, Mode, Speed, Transport};

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use eframe::egui::Context;

use super::keyboard::Keyboard;
use super::task::Task;
use crate::analysis::{Alarms, Status, Verdict};
use crate::base::{Direction, Error, Tick, TickRange};
use crate::game::Pace;
use crate::game::scene::Area;
use crate::inspect::Path;
use crate::session::{Annotations, Reach, Report, Session};
use crate::sim::Crash;
use crate::source::{Recording, Source};
use crate::timeline::{Budget, Timeline};
use follow::Follower;
use stage::{Motion, Stage};
use undo::UndoStack;

/// After this long in one step, the user is offered to abandon it.
const HANG_PATIENCE: Duration = Duration::from_secs(2);
/// How often the window looks at work that is under way.
const BUSY_INTERVAL: Duration = Duration::from_millis(100);

pub struct Origin {
    pub name: String,
    pub path: Option<PathBuf>,
    pub opening: Opening,
    pub links: Links,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Opening {
    Paused,
    Looping,
    Live,
    /// Paused, on a file that may still be being written.
    Growing,
    /// Paused at its end, and not saved.
    Recovered,
}

pub struct Workspace {
    pub name: String,
    path: Option<PathBuf>,
    recording: Recording,
    /// Kept beside the session, for a trace has none to keep them in.
    pub annotations: Annotations,
    pub questions: Questions,
    pub transport: Transport,
    pub survey: Survey,
    /// The tick on screen, which trails the cursor while it is being computed.
    pub shot: Option<Shot>,
    /// The one before it, to move smoothly from.
    pub earlier_shot: Option<Shot>,
    pub selection: Option<Path>,
    /// Where replaying fails, once that has been met.
    pub crash: Option<Crash>,
    /// The tick of a step that has not returned for a while.
    pub stuck: Option<Crash>,
    /// What went wrong in reading or following the file.
    pub trouble: Option<Error>,
    pub check: Option<Task<Verdict>>,
    pub verdict: Option<Verdict>,
    pub reach: Reach,
    pub together: Option<Together>,
    pub reporting: Reporting,
    safekeeping: Safekeeping,
    pub reloader: Reloader,
    pub rival: Option<Rival>,
    pub expedition: Option<Expedition>,
    shots_taken: u64,
    /// The cursor that `shot` was taken for, unless the run has changed before it since.
    shown_for: Option<Tick>,
    trailing_since: Option<Instant>,
    /// Whether what was read by way of a bad restore has been dropped.
    has_dropped_restored: bool,
    stage: Stage,
    /// A search that waits for the stage to be free.
    search: Option<(Motion, Arc<Alarms>)>,
    covered_area: Option<Area>,
    follower: Option<Follower>,
    undo: UndoStack,
    stamp: Stamp,
    saved: Stamp,
}

impl Workspace {
    pub fn new(
        recording: Recording,
        Origin { name, path, opening, links }: Origin,
        safekeeping: Safekeeping,
        budget: Budget,
        ctx: &Context,
    ) -> Self {
        let source = &recording.source;
        let stamp = Stamp::first();
        let follower = path
            .as_ref()
            .filter(|_| opening == Opening::Growing)
            .map(|path| Follower::start(path, source, ctx))
            .transpose();
        let mut work = Self {
            name,
            path,
            annotations: recording.session.as_ref().map(|session| session.annotations.clone()).unwrap_or_default(),
            questions: Questions::default(),
            transport: Transport::at(source.span().from),
            survey: Survey::new(budget),
            shot: None,
            earlier_shot: None,
            selection: None,
            crash: None,
            stuck: None,
            trouble: follower.as_ref().err().cloned(),
            check: None,
            verdict: None,
            reach: Reach::default(),
            together: None,
            reporting: Reporting::default(),
            safekeeping,
            reloader: Reloader::default(),
            rival: None,
            expedition: None,
            shots_taken: 0,
            shown_for: None,
            trailing_since: None,
            has_dropped_restored: false,
            stage: Stage::new(source, ctx),
            search: None,
            covered_area: None,
            follower: follower.ok().flatten(),
            undo: UndoStack::default(),
            stamp,
            saved: stamp,
            recording,
        };
        work.recheck();

        work.reloader.level_report = work.recording.level_report.clone();
        work.link(links, ctx);
        match opening {
            Opening::Paused => work.seek(work.report().map_or(work.cursor(), |report| report.lead_in)),
            Opening::Growing => {}
            Opening::Recovered => {
                work.stamp.play += 1;
                work.seek(work.span().to);
            }
            Opening::Live => work.take_over(),
            Opening::Looping => {
                work.transport.looped = Some(work.span());
                work.transport.begin(Mode::Playing(Direction::Forwards));
            }
        }
        work
    }

    /// A new game goes on with what the user was looking at in the last one.
    pub fn carry_over(&mut self, last: &Self) {
        if self.session().map(|session| &session.game.name) != last.session().map(|session| &session.game.name) {
            return;
        }
        let Annotations { breakpoints, watches, tracks, .. } = last.annotations.clone();
        self.annotations = Annotations { breakpoints, watches, tracks, ..Annotations::default() };
        self.questions.is_silenced = last.questions.is_silenced;
        self.reloader.changed_in_file.clone_from(&last.reloader.changed_in_file);
        self.recheck();
    }

    pub fn play_together(&mut self, together: Together) {
        self.together = Some(together);
        self.rejoin_the_others();
    }

    /// Collects what the workers have done, moves time on, and gives them more.
    pub fn update(&mut self, ctx: &Context, keyboard: &mut Keyboard) {
        self.take_file_updates();
        self.update_together(ctx, keyboard);
        self.take_reloads(keyboard);
        self.collect_exploration();
        // On a relay, whoever sits here uses the first player's keys.
        keyboard.keep_players(if self.is_shared() { 1 } else { self.source().vocabulary().players });
        self.drop_what_was_badly_restored();
        self.play(ctx, keyboard);
        self.note_trailing();
        self.update_survey(ctx);
        self.update_rival(ctx);
        self.update_reporting(ctx);
        self.keep_journal(ctx);
        if let Some(result) = Task::finish(&mut self.check) {
            self.verdict = Some(result.unwrap_or_else(|error| Verdict::new(Status::Error, error)));
        }
        self.stuck = [&self.stage.job, &self.survey.job]
            .into_iter()
            .filter_map(|job| crate::sim::find_hang(job, HANG_PATIENCE))
            .min_by_key(|hang| hang.tick);
        if self.is_busy() {
            ctx.request_repaint_after(BUSY_INTERVAL);
        }
    }

    fn drop_what_was_badly_restored(&mut self) {
        let is_bad = self.source().timeline().is_some_and(|timeline| timeline.store().bad_restore().is_some());
        if is_bad && !std::mem::replace(&mut self.has_dropped_restored, true) {
            self.survey.truncate(None);
            self.transport.wants_shot = true;
        }
    }

    fn update_survey(&mut self, ctx: &Context) {
        let news = self.survey.collect();
        for (from, hashes) in news.checksums {
            self.record_checksums(from, &hashes);
        }
        if let Some(stop) = news.stop {
            self.note_stop(stop);
        }
        let had_course = self.questions.course.as_ref().map(Arc::as_ptr);
        self.questions.follow_selection(
            self.selection.as_ref(),
            self.shot.as_ref(),
            self.recording.source.vocabulary(),
        );
        self.transport.wants_shot |=
            self.rival.is_some() && had_course != self.questions.course.as_ref().map(Arc::as_ptr);
        self.survey.ask(&self.questions.subjects, &self.recording.source, self.span(), ctx);
    }

    pub fn is_busy(&self) -> bool {
        let is_moving = self.transport.wants_shot || self.search.is_some() || !self.transport.single_steps.is_empty();
        let is_exploring = self.expedition.as_ref().is_some_and(|expedition| expedition.task.is_some());
        is_exploring
            || self.reporting.is_busy()
            || self.rival.as_ref().is_some_and(Rival::is_busy)
            || is_moving
            || self.stage.is_busy()
            || self.survey.progress(self.span()).is_some()
            || self.check.is_some()
    }

    pub fn source(&self) -> &Source {
        &self.recording.source
    }

    pub fn session(&self) -> Option<&Session> {
        self.recording.session.as_ref()
    }

    /// The head's.
    pub fn report(&self) -> Option<&Report> {
        self.session()?.report()
    }

    /// The ticks that have a state.
    pub fn span(&self) -> TickRange {
        let span = self.source().span();
        TickRange::new(span.from, self.crash.as_ref().map_or(span.to, |crash| span.clamp(crash.tick - 1)))
    }

    pub fn cursor(&self) -> Tick {
        self.transport.cursor
    }

    pub fn pace(&self) -> Pace {
        self.session().map_or(Pace::OF_A_TRACE, |session| session.game.pace)
    }

    pub fn is_live(&self) -> bool {
        self.transport.is_live
    }

    pub fn can_replay(&self) -> bool {
        self.source().timeline().is_some()
    }

    /// Checks the user's expressions again, after they or the names available changed.
    fn recheck(&mut self) {
        let report = self.recording.session.as_ref().and_then(Session::report);
        self.questions.check(&self.annotations, report, self.recording.source.vocabulary());
        self.transport.wants_shot = true;
    }

    /// Changes the session, and drops whatever was known of ticks that are no longer the same.
    fn change_session(&mut self, change: impl FnOnce(&mut Session)) {
        let Some(session) = &mut self.recording.session else { return };
        let (before, history) = (self.recording.source.clone(), Arc::clone(session.history()));
        let report = session.report().cloned();
        change(session);
        let has_other_report = session.report() != report.as_ref();
        if !Arc::ptr_eq(&history, session.history()) {
            self.trouble = self.recording.follow_head().err();
            self.source_changed(&before);
        }
        if has_other_report {
            self.recheck();
        }
    }

    fn source_changed(&mut self, before: &Source) {
        let shared_until = self.source().shared_until(before);
        if shared_until != Some(before.span().to) {
            self.survey.truncate(shared_until);
            self.crash.take_if(|crash| Some(crash.tick) > shared_until);
            (self.verdict, self.check) = (None, None);
        }
        let is_same_run = shared_until == Some(before.span().to) && self.source().span() == before.span();
        self.transport.halt.take_if(|halt| match halt {
            Halt::Hit(firing) => Some(firing.tick) > shared_until,
            Halt::End(_) | Halt::NoHit(_) => !is_same_run,
        });
        self.shown_for.take_if(|tick| Some(*tick) > shared_until);
        if let (None, Some(rival)) = (shared_until, &mut self.rival) {
            rival.forget_diff();
        }
        if Some(self.cursor()) > shared_until {
            self.seek_quietly(self.cursor());
        }
        if !self.can_replay() || self.source().vocabulary().players != before.vocabulary().players {
            self.recheck();
        }
    }

    fn record_checksums(&mut self, from: Tick, hashes: &[u64]) {
        let Some(shape) =
            self.source().timeline().filter(|timeline| !timeline.has_changed_shape()).map(Timeline::shape)
        else {
            return;
        };
        self.change_session(|session| {
            let history = session.history_mut();
            history.checksums.shape = shape;
            history.checksums.extend(from, hashes);
            history.checksums.cut_at(history.last_tick() + 1);
        });
    }
}
