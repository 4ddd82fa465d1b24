//! The way from a run to the game's code: the file that is shown, the editor, and a real debugger.

use std::ffi::OsString;
use std::sync::Arc;

use super::job::BackgroundJob;
use super::shown_source::ShownSource;
use super::state::{Model, ModelEvent};
use super::tools::Tools;
use super::why::{Finding, Why};
use crate::base::{Error, SourceLine, files};
use crate::inspect::Path;
use crate::ops;
use crate::project::{Project, SourceFolder};

impl Model {
    /// Only one whose commands the user has allowed.
    fn trusted_project(&self) -> Option<&Project> {
        self.project.as_ref().filter(|feed| feed.has_been_built && !feed.awaits_trust).map(|feed| &feed.project)
    }

    fn source_folder(&self) -> SourceFolder {
        SourceFolder::of(self.trusted_project())
    }

    pub(super) fn ask_why(&mut self, path: Path) {
        let project = self.trusted_project().cloned();
        let Some(work) = &mut self.workspace else { return };
        work.pause();
        work.why = Some(Why::ask(path, work.now(), work.source(), project, &self.platform));
        self.events.push(ModelEvent::AskedWhy);
    }

    fn read_source(&mut self, place: SourceLine) {
        self.source = Some(ShownSource::read(place, self.source_folder(), self.source.take(), &self.platform));
    }

    pub(super) fn show_source(&mut self, place: SourceLine) {
        self.read_source(place);
        self.events.push(ModelEvent::ShowedSource);
    }

    pub(super) fn open_in_editor(&self, place: &SourceLine, tools: &Tools) -> Result<(), Error> {
        self.platform.start(tools.editor_at(&self.source_folder().find(&place.file)?, place.line)?)
    }

    /// Runs `debug` in a terminal, on a copy of the session as it is now.
    pub(super) fn start_debugger(&mut self, at: Option<SourceLine>, tools: &Tools) -> Result<(), Error> {
        let (Some(work), Some(program)) = (&self.workspace, self.platform.own_program()) else { return Ok(()) };
        let copy = self.launch.data_folder.join("debugging.ticks");
        let tick = work.now().0.max(1).to_string();
        let mut words: Vec<OsString> =
            vec![program.into(), "debug".into(), copy.clone().into(), "--tick".into(), tick.into(), "--hold".into()];
        if let Some(project) = self.trusted_project() {
            words.extend(["--project".into(), project.folder.join(files::name_of(&project.file)).into()]);
        }
        if let Some(at) = at {
            let file = self.source_folder().find(&at.file)?;
            words.extend(["--at".into(), format!("{}:{}", file.display(), at.line).into()]);
        }
        let terminal = tools.terminal_running(&words);
        let recording = work.document.recording().clone();
        let platform = Arc::clone(&self.platform);
        self.starting_debugger = Some(BackgroundJob::spawn("Starting a debugger", &self.platform, move |job| {
            files::create_folder(files::folder_of(&copy))?;
            ops::save(&recording, &copy, None, job)?;
            platform.start(terminal?)
        }));
        Ok(())
    }

    pub(super) fn collect_code_jobs(&mut self) {
        if let Some(shown) = &mut self.source {
            shown.collect();
        }
        if let Some(Err(error)) = BackgroundJob::finish(&mut self.starting_debugger) {
            self.show_error(&error);
        }
        let Some(work) = &mut self.workspace else { return };
        match work.why.as_mut().and_then(|why| why.collect(work.document.source(), &self.platform)) {
            Some(Finding::Tick(tick)) if tick != work.playhead() => work.seek(tick),
            Some(Finding::Line(place)) => self.show_source(place),
            Some(Finding::Tick(_)) | None => {}
        }
    }

    /// After a build.
    pub(super) fn read_source_again(&mut self) {
        if let Some(shown) = &self.source {
            self.read_source(shown.place.clone());
        }
    }
}
