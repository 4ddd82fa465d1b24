//! The [`Model`]: the open workspace, and what outlasts opening another.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use super::autosave::{self, JournalLock};
use super::command::Command;
use super::feeds::ProjectFeed;
use super::file_jobs::FileJobs;
use super::job::BackgroundJob;
use super::launch::Launch;
use super::library::Library;
use super::notice::{Notice, Severity};
use super::platform::{FilePurpose, InputDevice, Platform};
use super::presets::Presets;
use super::shown_source::ShownSource;
use super::target::OpenTarget;
use super::trace_preview::TracePreview;
use super::workspace::Workspace;
use crate::base::{Error, words};
use crate::project::{LayoutKind, Project};
use crate::relay::{self, GameListing, RelayAddress};
use crate::session::Revision;
use crate::sim::{Assignment, Catalog};
use crate::source::TraceOptions;

const MAX_JOURNALS_OFFERED: usize = 2;

pub struct Model {
    pub launch: Launch,
    pub platform: Arc<dyn Platform>,
    /// `None` until something has been opened.
    pub workspace: Option<Workspace>,
    pub library: Option<Library>,
    /// Those that the user can dismiss.
    pub notices: Vec<Notice>,
    /// Each of the game's own warnings becomes a notice once.
    given_warnings: HashSet<String>,
    pub presets: Presets,
    pub trace_preview: Option<TracePreview>,
    pub file_jobs: FileJobs,
    pub project: Option<ProjectFeed>,
    pub source: Option<ShownSource>,
    pub(super) starting_debugger: Option<BackgroundJob<()>>,
    /// This program's own games, whatever project is open.
    linked: Catalog,
    pub listing_relay_games: Option<BackgroundJob<Vec<GameListing>>>,
    pub relay_games: Option<Result<Vec<GameListing>, Error>>,
    /// What the user was about to do when they chose to save first.
    pub(super) after_saving: Option<Command>,
    pub(super) events: Vec<ModelEvent>,
}

/// What a front end must act on, and could not tell from the model's state.
#[derive(Debug, PartialEq)]
pub enum ModelEvent {
    /// There is a new workspace.
    Opened,
    /// The workspace runs another build of its game, whose controls may differ.
    Reloaded,
    /// It follows `Opened`.
    OpenedDemo,
    /// It belongs among the recent files.
    UsedFile(PathBuf),
    /// Likewise, among the recent projects.
    UsedProject(PathBuf),
    OpenedLibrary(PathBuf),
    ComparedWithFile,
    /// The preview has begun. It is answered by opening the trace, or not at all.
    AskHowToRead,
    /// For the clipboard.
    Copy(String),
    AskedWhy,
    ShowedSource,
    /// The command would lose work. It is answered with `SaveThen` or `DiscardThen`, or not at all.
    AskToSave(Command),
    /// With a suggestion. It is answered with `UseFile`, or not at all.
    AskForPath(FilePurpose, PathBuf),
    Quit,
}

impl Model {
    /// Begins to open what was launched or, with a project, to build that first.
    pub fn new(launch: Launch, platform: Arc<dyn Platform>) -> Self {
        let follow =
            |project| ProjectFeed::start(project, launch.catalog.clone(), launch.trusted_projects(), &platform);
        let project = if cfg!(browser) { None } else { launch.project.clone().map(follow) };
        let journals = autosave::abandoned(&launch.journals()).into_iter().take(MAX_JOURNALS_OFFERED);
        let mut model = Self {
            notices: journals.map(|(path, age)| recovery_offer(path, age)).collect(),
            given_warnings: HashSet::new(),
            presets: Presets(launch.data_folder.join("presets")),
            linked: launch.catalog.clone(),
            launch,
            platform,
            workspace: None,
            library: None,
            trace_preview: None,
            file_jobs: FileJobs::default(),
            project,
            source: None,
            starting_debugger: None,
            listing_relay_games: None,
            relay_games: None,
            after_saving: None,
            events: Vec::new(),
        };
        if model.project.is_none() {
            model.open_as_launched();
        }
        model
    }

    fn open_as_launched(&mut self) {
        match self.launch.file.clone().filter(|path| path.is_dir()) {
            Some(folder) => self.open_library(folder),
            None if self.launch.file.is_none() && self.launch.layout == Some(LayoutKind::Library) => {}
            None => self.file_jobs.open(OpenTarget::at_launch(&self.launch), &self.launch, &self.platform),
        }
    }

    pub(super) fn open_library(&mut self, folder: PathBuf) {
        if cfg!(browser) {
            return;
        }
        self.library = Some(Library::open(folder.clone(), self.launch.catalog.clone(), &self.platform));
        self.events.push(ModelEvent::OpenedLibrary(folder));
    }

    pub(super) fn preview_trace(&mut self, path: PathBuf, options: TraceOptions) {
        self.trace_preview = Some(TracePreview::start(path, options, self.trace_preview.take(), &self.platform));
        self.events.push(ModelEvent::AskHowToRead);
    }

    /// The folder that the project names for its runs, once the project has its games.
    pub fn projects_runs(&self) -> Option<PathBuf> {
        self.project.as_ref().filter(|feed| feed.has_been_built)?.project.sessions()
    }

    /// Collects what has been done in the background, moves time on, and starts more work.
    pub fn update(&mut self, device: &mut dyn InputDevice) {
        self.collect_file_jobs();
        self.collect_link();
        if !cfg!(browser) {
            self.poll_project();
            self.library.iter_mut().for_each(|library| library.update(&self.platform));
        }
        self.collect_code_jobs();
        self.trace_preview.iter_mut().for_each(TracePreview::update);
        if let Some(games) = BackgroundJob::finish(&mut self.listing_relay_games) {
            self.relay_games = Some(games);
        }
        // The front end must first hand over the device of the new game.
        if self.events.contains(&ModelEvent::Opened) {
            return self.platform.wake();
        }
        let Some(work) = &mut self.workspace else { return };
        match work.collect_new_build() {
            Ok(false) => {}
            Ok(true) => {
                work.use_terms(&self.launch.catalog);
                self.events.push(ModelEvent::Reloaded);
            }
            Err(error) => self.notices.push(Notice::new(Severity::Error, error)),
        }
        let was_filing = work.reporting.filing.is_some();
        work.update(device);
        if let Some(Ok(filed)) = work.reporting.filed.as_ref().filter(|_| was_filing && work.reporting.filing.is_none())
        {
            self.events.push(ModelEvent::UsedFile(filed.files[0].0.clone()));
        }
        if let Err(error) = work.keep_trace_notes() {
            self.notices.push(Notice::new(Severity::Warning, error.during("the trace's notes are not kept")));
        }
        if let Some(message) = work.take_library_message() {
            self.notices.push(Notice::new(Severity::Hint, message));
        }
        for warning in work.source().timeline().iter().flat_map(|timeline| timeline.backend().warnings()) {
            if self.given_warnings.insert(warning.clone()) {
                self.notices.push(Notice::new(Severity::Warning, warning));
            }
        }
    }

    fn poll_project(&mut self) {
        let Some(feed) = &mut self.project else { return };
        let Some(catalog) = feed.poll(&self.platform) else { return };
        self.launch.catalog = catalog;
        let is_first = !std::mem::replace(&mut feed.has_been_built, true);
        if is_first {
            self.events.push(ModelEvent::UsedProject(feed.project.file.clone()));
        }
        if let Some(library) = &mut self.library {
            library.use_build(self.launch.catalog.clone());
        }
        match &mut self.workspace {
            None if is_first => self.open_as_launched(),
            Some(work) if feed.project.has_own_games() => work.use_build(&self.launch.catalog),
            Some(work) => work.use_terms(&self.launch.catalog),
            None => {}
        }
        self.read_source_again();
    }

    /// As if the command line had named it, and nothing else.
    pub(super) fn open_project(&mut self, path: &Path) -> Result<(), Error> {
        let project = Project::load(path)?;
        let Launch { bindings, budget, data_folder, .. } = self.launch.clone();
        self.launch = Launch { catalog: self.linked.clone(), bindings, budget, data_folder, ..Launch::default() };
        self.workspace = None;
        self.library = None;
        self.source = None;
        self.file_jobs = FileJobs::default();
        let trusted = self.launch.trusted_projects();
        self.project = Some(ProjectFeed::start(project, self.linked.clone(), trusted, &self.platform));
        Ok(())
    }

    /// Goes on as if no project had been named.
    pub(super) fn distrust_project(&mut self) {
        if self.project.take().is_some_and(|feed| !feed.has_been_built) && self.launch.file.is_some() {
            self.open_as_launched();
        }
    }

    pub fn take_events(&mut self) -> Vec<ModelEvent> {
        std::mem::take(&mut self.events)
    }

    pub fn has_unsaved_work(&self) -> bool {
        self.workspace.as_ref().is_some_and(|work| work.document.has_unsaved_work())
    }

    pub(super) fn pause(&mut self) {
        if let Some(work) = &mut self.workspace {
            work.pause();
        }
    }

    /// On a relay the others play on.
    pub(super) fn set_run_aside(&mut self) {
        self.notices.retain(|notice| notice.severity != Severity::Hint);
        if self.workspace.as_ref().is_some_and(|work| work.relay.is_none()) {
            self.pause();
        }
    }

    pub(super) fn close(&mut self) {
        self.workspace = None;
        self.events.push(ModelEvent::Quit);
    }

    /// For a window that is closed without the question of saving being answered.
    pub fn keep_journal_on_exit(&mut self) {
        if let Some(work) = &mut self.workspace {
            work.autosave.keep_journal_on_exit();
        }
    }

    /// It takes the place of the last error.
    pub fn show_error(&mut self, error: &Error) {
        tracing::info!(%error, "a command has failed");
        self.notices.retain(|notice| notice.severity != Severity::Error);
        self.notices.push(Notice::new(Severity::Error, error));
    }

    pub(super) fn discard_journal(&mut self, path: &Path) {
        if let Some(lock) = JournalLock::take(path) {
            lock.delete();
        }
        self.notices.retain(|notice| notice.journal() != Some(path));
    }

    pub(super) fn list_relay_games(&mut self, address: RelayAddress) {
        self.listing_relay_games =
            Some(BackgroundJob::spawn("Listing games", &self.platform, move |_| relay::list_games(&address)));
    }

    pub(super) fn keep_preset(&self, name: &str) -> Result<(), Error> {
        let Some(work) = &self.workspace else { return Ok(()) };
        let (Some(backend), Some(in_force)) = (work.backend(), work.tuning_values()) else { return Ok(()) };
        self.presets.keep(&*backend, name, &backend.encode_tuning(&in_force)?)
    }

    pub(super) fn use_preset(&mut self, name: &str) -> Result<(), Error> {
        let Some(work) = &mut self.workspace else { return Ok(()) };
        let Some(backend) = work.backend() else { return Ok(()) };
        let preset = self.presets.load(&*backend, name)?;
        let mut changes =
            Assignment::between(&work.tuning_values().unwrap_or_default(), &backend.tuning_value(&preset.cbor)?);
        changes.retain(|change| !backend.info().tuning.outside_presets.iter().any(|kept| kept.covers(&change.field.0)));
        work.use_preset(name, &Revision::Tuning(changes, Some(preset)))
    }

    pub(super) fn drop_preset(&self, name: &str) -> Result<(), Error> {
        let Some(backend) = self.workspace.as_ref().and_then(Workspace::backend) else { return Ok(()) };
        self.presets.delete(&*backend, name)
    }
}

fn recovery_offer(journal: PathBuf, age: Duration) -> Notice {
    Notice::new(Severity::Warning, format!("Work from {} was not saved, but it was journalled.", words::ago(age)))
        .offering("Recover", Command::Open(OpenTarget::Journal(journal.clone())))
        .offering("Delete it", Command::DiscardJournal(journal))
}
