//! One open run, with all that is known about it and done to it.
//!
//! The [`Workspace`] holds the parts and keeps them in step: when the document changes, what was computed
//! of the old ticks is dropped. Its methods are grouped by what the user does:
//!
//! - `moving` seeks, steps, plays and searches, and `playing` turns that into frame requests;
//! - `editing` changes branches, inputs, tuning and state;
//! - `feeding` takes in a growing file and reloads, and `sharing` the relay;
//! - `reloading` goes over to a new build of the game;
//! - `comparing` shows other runs beside it, and `investigating` explores, reports and checks.

mod comparing;
mod editing;
mod feeding;
mod investigating;
mod moving;
mod playing;
mod reloading;
mod sharing;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::autosave::Autosave;
use super::builds::Builds;
use super::comparison::Comparison;
use super::document::{Document, DocumentVersion, EditKind};
use super::exploring::ExploreRun;
use super::feeds::{GrowingFileFeed, LinkedFiles, RelayFeed, Reloader};
use super::input_lanes::{controls_with_lanes, needs_more_lanes};
use super::job::BackgroundJob;
use super::launch::Launch;
use super::outcomes::{Outcomes, Questions};
use super::platform::{InputDevice, Platform};
use super::playback::{Playback, StopReason, Transport};
use super::queries::Queries;
use super::random_statistics::RandomStatistics;
use super::reporting::Reporting;
use super::run_view::{Frame, Indexer, RunView};
use super::target::{NewGame, OpenTarget};
use super::trace_notes::{TraceNotes, TraceNotesFile};
use super::why::Why;
use crate::analysis::Verdict;
use crate::base::{Direction, Error, Fingerprint, Instant, Tick, TickRange};
use crate::game::scene::Area;
use crate::game::{Pace, Terms};
use crate::inspect::{self, Value};
use crate::session::{Annotations, Report, RevisionScope, Session};
use crate::sim::{Backend, Catalog, Crash, Overrides, Start};
use crate::source::{Recording, Source};
use crate::timeline::Budget;

/// This long in one call to the game is worth asking the user about.
const OFFER_TO_ABANDON_AFTER: Duration = Duration::from_secs(2);
/// How often work that is under way is looked at.
const BUSY_INTERVAL: Duration = Duration::from_millis(100);

pub struct DocumentOrigin {
    pub name: String,
    pub path: Option<PathBuf>,
    pub start_mode: StartMode,
    pub links: LinkedFiles,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StartMode {
    Paused,
    Looping,
    Live,
    /// Paused, on a file that may still be being written.
    Growing,
    /// Paused at its end, and not saved.
    Recovered,
}

pub struct Workspace {
    pub document: Document,
    pub transport: Transport,
    pub view: RunView,
    pub queries: Queries,
    pub selection: Option<inspect::Path>,
    pub revision_scope: RevisionScope,
    pub shows_visual_log: bool,
    pub why: Option<Why>,

    /// Where replaying fails, once that has been met.
    pub crash: Option<Crash>,
    /// A call into the game that has not returned for a while.
    pub(super) hang: Option<Crash>,
    /// What went wrong in reading the run or its comparison, or in following the file.
    pub(super) read_error: Option<Error>,

    growing_file: Option<GrowingFileFeed>,
    trace_notes: Option<TraceNotesFile>,
    pub relay: Option<RelayFeed>,
    pub reloader: Reloader,

    pub builds: Builds,
    /// The first is the one that the others are measured against.
    pub comparisons: Vec<Comparison>,
    /// The game's, with its project's.
    pub terms: Terms,
    pub questions: Questions,
    pub outcomes: Outcomes,
    pub exploration: Option<ExploreRun>,
    pub reporting: Reporting,
    pub random_statistics: RandomStatistics,
    /// Always of all the run's draws.
    pub odds: RandomStatistics,
    pub determinism_check: Option<BackgroundJob<Verdict>>,
    pub verdict: Option<Verdict>,
    pub(super) autosave: Autosave,
    keeping_in_library: Option<BackgroundJob<Option<String>>>,

    /// For a replay-only game, with the number of the frame that it is for.
    pausing_a_copy: Option<(u64, BackgroundJob<()>)>,
    /// The part of the world that frames must show.
    visible_area: Option<Area>,
    trailing_since: Option<Instant>,
    /// Set once the index and the frame have been thrown away because the snapshots restore badly.
    has_handled_bad_restore: bool,
    budget: Budget,
    platform: Arc<dyn Platform>,
}

impl Workspace {
    pub(super) fn new(
        recording: Recording,
        origin: DocumentOrigin,
        autosave: Autosave,
        launch: &Launch,
        platform: &Arc<dyn Platform>,
    ) -> Self {
        let budget = launch.budget;
        let growing_file = match (&origin.path, origin.start_mode) {
            (Some(path), StartMode::Growing) => Some(GrowingFileFeed::start(path, &recording.source, platform)),
            _ => None,
        };
        let mut work = Self {
            transport: Transport::at(recording.source.span().from),
            view: RunView::new(&recording.source, budget, platform),
            document: Document::new(recording, origin.name, origin.path),
            queries: Queries::default(),
            selection: None,
            revision_scope: RevisionScope::default(),
            shows_visual_log: false,
            why: None,
            crash: None,
            hang: None,
            read_error: None,
            growing_file,
            trace_notes: None,
            relay: None,
            reloader: Reloader::default(),
            builds: Builds::default(),
            comparisons: Vec::new(),
            terms: Terms::default(),
            questions: Questions::default(),
            outcomes: Outcomes::default(),
            odds: RandomStatistics::default(),
            exploration: None,
            reporting: Reporting::default(),
            random_statistics: RandomStatistics::default(),
            determinism_check: None,
            verdict: None,
            autosave,
            keeping_in_library: None,
            pausing_a_copy: None,
            visible_area: None,
            trailing_since: None,
            has_handled_bad_restore: false,
            budget,
            platform: Arc::clone(platform),
        };
        work.use_terms(&launch.catalog);
        work.link(origin.links);
        work.start(origin.start_mode);
        work.reporting.judge_as_opened(work.document.recording(), &launch.catalog, platform);
        work
    }

    pub(super) fn use_terms(&mut self, catalog: &Catalog) {
        let of_game = self.backend().map(|backend| backend.info().terms.clone());
        self.terms = of_game.map(|terms| terms.with(&catalog.terms)).unwrap_or_default();
        self.check_queries();
    }

    fn start(&mut self, mode: StartMode) {
        match mode {
            StartMode::Paused => {
                let before_the_bug = self.report().map(|report| report.clip.map_or(report.lead_in, |(from, _)| from));
                self.seek(before_the_bug.unwrap_or(self.playhead()));
            }
            StartMode::Growing => {}
            StartMode::Recovered => {
                self.edit(EditKind::Work, |_| {});
                self.seek(self.span().to);
            }
            StartMode::Live => self.take_over(),
            StartMode::Looping => {
                self.transport.looped = Some(self.span());
                self.transport.begin(Playback::Playing(Direction::Forwards));
            }
        }
    }

    /// A new game goes on with what the user was looking at in the last one.
    pub(super) fn carry_over(&mut self, last: &Self) {
        if self.session().map(|session| &session.game.name) != last.session().map(|session| &session.game.name) {
            return;
        }
        let Annotations { breakpoints, watches, tracks, measures, .. } = last.annotations().clone();
        self.document.annotate(EditKind::Bookkeeping, |own| {
            *own = Annotations { breakpoints, watches, tracks, measures, ..Annotations::default() }
        });
        self.reloader.changed_in_file.clone_from(&last.reloader.changed_in_file);
        self.change_queries(|queries| queries.are_breakpoints_off = last.queries.are_breakpoints_off);
    }

    /// Takes up what was noted of a trace before, and keeps its notes there from now on.
    pub(super) fn use_trace_notes(&mut self, file: TraceNotesFile) {
        self.change_marks(|marks| marks.clone_from(&file.notes.marks));
        self.annotate(|annotations| *annotations = file.notes.annotations());
        self.trace_notes = Some(file);
    }

    pub(super) fn keep_trace_notes(&mut self) -> Result<(), Error> {
        let document = &self.document;
        let Some((file, trace)) = self.trace_notes.as_mut().zip(document.source().trace()) else { return Ok(()) };
        file.keep(TraceNotes::new(&trace.options, document.annotations(), document.marks()))
    }

    pub(super) fn update(&mut self, device: &mut dyn InputDevice) {
        self.poll_growing_file();
        if !cfg!(browser) {
            self.poll_relay(device);
        }
        self.poll_reloads();
        self.collect_investigations();
        self.drop_what_was_badly_restored();
        self.play(device);
        self.update_builds();
        // The way back to the tick has every core to itself.
        if !self.builds.is_arriving() {
            self.update_index();
            self.update_comparisons();
            self.keep_a_copy_paused();
        }
        self.random_statistics.update(&self.view.indexer, &self.platform);
        self.odds.update(&self.view.indexer, &self.platform);
        self.autosave.update(&self.document, &self.platform);
        self.hang = self.view.find_hang(OFFER_TO_ABANDON_AFTER);
        if self.is_busy() {
            self.platform.wake_after(BUSY_INTERVAL);
        }
    }

    /// While the user rests on a tick of a replay-only game, a live copy is brought there for them to take over.
    fn keep_a_copy_paused(&mut self) {
        let frame = self.view.frames_received;
        if self.is_moving() || self.is_live() || self.indexer().progress(self.span()).is_some() {
            self.pausing_a_copy = None;
        } else if self.pausing_a_copy.as_ref().is_none_or(|(known, _)| *known != frame)
            && let Some(timeline) =
                self.source().timeline().filter(|timeline| !timeline.backend().info().restores).cloned()
        {
            let tick = self.playhead();
            let job = BackgroundJob::spawn("Pausing a copy", &self.platform, move |job| {
                Ok(timeline.pause_copy_before(tick, job)?)
            });
            self.pausing_a_copy = Some((frame, job));
        }
    }

    fn drop_what_was_badly_restored(&mut self) {
        let restores_badly = self.source().timeline().is_some_and(|timeline| timeline.store().bad_restore().is_some());
        if restores_badly && !self.has_handled_bad_restore {
            self.has_handled_bad_restore = true;
            self.view.indexer.truncate(None);
            self.view.invalidate_frame();
        }
    }

    fn update_index(&mut self) {
        let update = self.view.indexer.collect();
        for (from, checksums) in update.checksums {
            self.record_checksums(from, &checksums);
        }
        if let Some(stop) = update.stop {
            self.note_stop(stop);
        }
        let trajectory = self.queries.trajectory.as_ref().map(Arc::as_ptr);
        self.queries.follow_place(self.view.frame.as_ref(), self.document.source().symbols());
        self.queries.follow_selection(
            self.selection.as_ref(),
            self.view.frame.as_ref(),
            self.document.source().symbols(),
        );
        if !self.comparisons.is_empty() && trajectory != self.queries.trajectory.as_ref().map(Arc::as_ptr) {
            self.view.invalidate_frame();
        }
        let span = self.span();
        self.view.index(&self.queries.for_indexer, self.document.source(), span);
    }

    pub fn is_busy(&self) -> bool {
        self.is_moving() || self.indexer().progress(self.span()).is_some() || self.is_investigating()
    }

    pub fn source(&self) -> &Source {
        self.document.source()
    }

    pub fn session(&self) -> Option<&Session> {
        self.document.session()
    }

    pub fn annotations(&self) -> &Annotations {
        self.document.annotations()
    }

    /// The head's.
    pub fn report(&self) -> Option<&Report> {
        self.session()?.report()
    }

    pub fn backend(&self) -> Option<Arc<dyn Backend>> {
        Some(Arc::clone(self.source().timeline()?.backend()))
    }

    pub fn can_replay(&self) -> bool {
        self.source().timeline().is_some()
    }

    pub fn pace(&self) -> Pace {
        self.known_pace().unwrap_or(Pace::OF_A_TRACE)
    }

    /// A trace need not say.
    pub fn known_pace(&self) -> Option<Pace> {
        self.session().map(|session| session.game.pace).or_else(|| self.source().pace())
    }

    pub fn frame(&self) -> Option<&Frame> {
        self.view.frame.as_ref()
    }

    pub fn indexer(&self) -> &Indexer {
        &self.view.indexer
    }

    /// The ticks that have a state.
    pub fn span(&self) -> TickRange {
        let span = self.source().span();
        TickRange::new(span.from, self.crash.as_ref().map_or(span.to, |crash| span.clamp(crash.tick - 1)))
    }

    /// The tuning in force.
    pub fn tuning_values(&self) -> Option<Value> {
        self.backend()?.tuning_value(&self.session()?.history().tuning_at(self.now()).content.cbor).ok()
    }

    /// The level, tuning and seed in force, to begin a new game with.
    pub fn current_setup(&self) -> Option<Start> {
        Some(Start { snapshot: None, ..self.source().timeline()?.history.setup_at(self.now() + 1) })
    }

    /// A new game on the set-up that is in force, with these differences.
    pub fn new_game(&self, changes: Overrides) -> OpenTarget {
        let (Some(backend), Some(start)) = (self.backend(), self.current_setup()) else {
            return OpenTarget::Game(None);
        };
        let game = backend.info().name.clone();
        OpenTarget::NewGame(Box::new(NewGame { game, start, links: self.reloader.links.clone(), changes }))
    }

    /// The files that the run was read from, which no export may replace.
    pub(super) fn input_files(&self) -> Vec<PathBuf> {
        let linked = self.reloader.links.tuning.iter().chain(&self.reloader.level_report.files).cloned();
        linked.chain(self.document.path().map(Path::to_owned)).collect()
    }

    pub(super) fn note_saved(&mut self, path: &Path, version: DocumentVersion, fingerprint: Fingerprint) {
        if self.document.note_saved(path, version, fingerprint) {
            self.growing_file = None;
        }
    }

    pub(super) fn change_queries(&mut self, change: impl FnOnce(&mut Queries)) {
        change(&mut self.queries);
        self.check_queries();
    }

    /// Checks the user's expressions again, after they or the names available have changed.
    fn check_queries(&mut self) {
        let report = self.document.session().and_then(Session::report);
        self.queries.controls = controls_with_lanes(self.source(), self.session());
        self.queries.check(self.document.annotations(), report, self.document.source().symbols());
        self.check_questions();
        self.view.invalidate_frame();
    }

    fn edit(&mut self, kind: EditKind, change: impl FnOnce(&mut Session)) {
        self.change_document(|document| document.edit(kind, change));
    }

    /// Every change to the run goes through here, so that nothing outlives the ticks it was computed from.
    fn change_document<T>(&mut self, change: impl FnOnce(&mut Document) -> T) -> T {
        let source = self.source().clone();
        let report = self.report().cloned();
        let result = change(&mut self.document);
        if !self.source().is_same(&source) {
            self.drop_what_is_outdated(&source);
        }
        if self.report() != report.as_ref() {
            self.check_queries();
        }
        result
    }

    fn drop_what_is_outdated(&mut self, before: &Source) {
        let shared_until = self.source().shared_until(before);
        let has_only_grown = shared_until == Some(before.span().to);
        if !has_only_grown {
            self.view.indexer.truncate(shared_until);
            self.crash.take_if(|crash| Some(crash.tick) > shared_until);
            self.why.take_if(|why| Some(why.asked_at) > shared_until);
            self.verdict = None;
            self.determinism_check = None;
        }
        let is_same_run = has_only_grown && self.source().span() == before.span();
        self.transport.stop_reason.take_if(|reason| match reason {
            StopReason::Hit(hit) => Some(hit.tick) > shared_until,
            StopReason::End(_) | StopReason::NoHit(_) => !is_same_run,
        });
        self.view.shown_for.take_if(|tick| Some(*tick) > shared_until);
        if shared_until.is_none() {
            self.comparisons.iter_mut().for_each(Comparison::forget_diff);
        }
        if Some(self.playhead()) > shared_until {
            self.move_playhead(self.playhead());
        }
        let has_new_controls = match self.session().filter(|session| session.game.controls.raw) {
            Some(session) if has_only_grown => {
                let new_ticks = TickRange::new(before.span().to + 1, self.source().span().to);
                needs_more_lanes(session, new_ticks, &self.queries.controls)
            }
            Some(session) => controls_with_lanes(self.source(), Some(session)) != self.queries.controls,
            None => false,
        };
        if !self.can_replay() || has_new_controls || self.source().symbols().players != before.symbols().players {
            self.check_queries();
        }
    }

    fn record_checksums(&mut self, from: Tick, checksums: &[u64]) {
        let Some(timeline) = self.source().timeline().filter(|timeline| !timeline.has_changed_shape()) else { return };
        let shape = timeline.shape_fingerprint();
        self.edit(EditKind::Bookkeeping, |session| {
            let history = session.history_mut();
            history.checksums.shape = shape;
            history.checksums.extend(from, checksums);
            history.checksums.cut_at(history.last_tick() + 1);
        });
    }
}
