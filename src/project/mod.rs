//! A `tickscope.ron`: how to build and run a game in another process. `docs/projects.md` is the reference.
//!
//! This is the only place that a command to run comes from, and a project is read only when the user names it.

mod build;
mod layout;
mod program_copy;
mod source_folder;
mod sources;
mod starter;
#[cfg(feature = "window")]
mod trust;

pub use layout::LayoutKind;
pub use source_folder::SourceFolder;
pub use starter::{Language, Starter};
#[cfg(feature = "window")]
pub use trust::TrustedProjects;

use std::collections::BTreeMap;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;

use crate::base::{Error, Job, files};
use crate::child::{self, Build, CommandLine, Launch, Page};
use crate::game::{Goal, Terms};
use crate::inspect::ron_text;
use crate::sim::Catalog;
use program_copy::ProgramCopy;

const FILE_NAME: &str = "tickscope.ron";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Project {
    /// As the user named it.
    pub file: PathBuf,
    /// Absolute.
    pub folder: PathBuf,
    settings: Settings,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default)]
struct Settings {
    run: Vec<String>,
    page: String,
    build: Vec<String>,
    watch: Vec<PathBuf>,
    level: PathBuf,
    tuning: PathBuf,
    layout: Option<LayoutKind>,
    /// A phrase and a condition.
    goal: (String, String),
    measures: BTreeMap<String, String>,
    outcomes: BTreeMap<String, Vec<String>>,
    debug_build: Vec<String>,
    debug_run: Vec<String>,
    sessions: PathBuf,
    viewer: String,
}

impl Project {
    /// `path` is the file or its folder.
    pub fn load(path: &Path) -> Result<Self, Error> {
        let file = if path.is_dir() { path.join(FILE_NAME) } else { path.to_owned() };
        let settings: Settings =
            ron_text::parse_or_default(&files::read_text(&file)?).map_err(|error| error.in_file(&file))?;
        if !settings.page.is_empty() && !settings.run.is_empty() {
            return Err(Error::new("it has both `run` and `page`")
                .help("Keep one, and put the other in a second file.")
                .in_file(&file));
        }
        let folder = std::path::absolute(files::folder_of(&file)).map_err(|error| files::read_error(&file, &error))?;
        Ok(Self { file, folder, settings })
    }

    /// Builds the project and starts its program. Without one to run, the games are those that are `linked`.
    pub fn start(&self, linked: &Catalog, job: &Job) -> Result<Catalog, Error> {
        if let Some(command) = self.command(&self.settings.build) {
            build::run(&command, job)?;
        }
        self.connect(linked, job)
    }

    /// As [`Self::start`], without the build.
    pub fn connect(&self, linked: &Catalog, job: &Job) -> Result<Catalog, Error> {
        let games = match self.launch()? {
            Some(launch) => child::connect(launch, job)?,
            None => linked.games.clone(),
        };
        let Settings { goal: (phrase, condition), measures, outcomes, level, tuning, .. } = self.settings.clone();
        let terms = Terms {
            goal: (!condition.is_empty()).then_some(Goal { phrase, condition }),
            measures: measures.into_iter().collect(),
            outcomes: outcomes.into_iter().collect(),
        };
        Ok(Catalog { games, level: self.path(&level), tuning: self.path(&tuning), terms })
    }

    #[cfg(feature = "window")]
    pub fn layout(&self) -> Option<LayoutKind> {
        self.settings.layout
    }

    /// The address of the page that its links open.
    pub fn viewer(&self) -> Option<&str> {
        Some(self.settings.viewer.as_str()).filter(|address| !address.is_empty())
    }

    /// The folder that the library opens.
    #[cfg(feature = "window")]
    pub fn sessions(&self) -> Option<PathBuf> {
        self.path(&self.settings.sessions)
    }

    /// Whether a file that the user has named is a project's.
    #[cfg(feature = "window")]
    pub fn is_at(path: &Path) -> bool {
        files::name_of(path) == FILE_NAME || path.join(FILE_NAME).is_file()
    }

    /// Whether its games take the place of the linked ones.
    #[cfg(feature = "window")]
    pub fn has_own_games(&self) -> bool {
        !self.settings.run.is_empty() || !self.settings.page.is_empty()
    }

    /// All that it may run, each with the name of its field.
    #[cfg(feature = "window")]
    pub fn commands(&self) -> Vec<String> {
        let Settings { build, run, page, debug_build, debug_run, .. } = &self.settings;
        let line = |(field, words): (&str, &Vec<String>)| Some(format!("{field}: {}", self.command(words)?));
        let page = (!page.is_empty()).then(|| format!("page: {page:?}"));
        let fields = [("build", build), ("run", run), ("debug_build", debug_build), ("debug_run", debug_run)];
        fields.into_iter().filter_map(line).chain(page).collect()
    }

    /// Builds the program for `why` and `debug`. Without a `debug_run` that is the usual one, if there is any.
    pub fn debug_launch(&self, job: &Job) -> Result<Option<Launch>, Error> {
        if let Some(command) = self.command(&self.settings.debug_build) {
            job.set_status("Building the game for debugging");
            build::run(&command, job)?;
        }
        match self.command(&self.settings.debug_run) {
            Some(command) => Ok(Some(Launch::Program(command))),
            None => self.launch(),
        }
    }

    fn launch(&self) -> Result<Option<Launch>, Error> {
        if !self.settings.page.is_empty() {
            let page = Page::serve(&self.settings.page, &self.folder, self.read_sources()?)?;
            return Ok(Some(Launch::Page(Arc::new(page))));
        }
        self.command(&self.settings.run).map(|command| self.pinned(command).map(Launch::Program)).transpose()
    }

    fn command(&self, words: &[String]) -> Option<CommandLine> {
        (!words.is_empty()).then(|| CommandLine::new(words.to_vec(), self.folder.clone()))
    }

    fn path(&self, relative: &Path) -> Option<PathBuf> {
        (!relative.as_os_str().is_empty()).then(|| files::folder_of(&self.file).join(relative))
    }

    /// The command, such that it goes on running this build or not at all.
    fn pinned(&self, command: CommandLine) -> Result<CommandLine, Error> {
        if self.settings.build.is_empty() && self.settings.watch.is_empty() {
            return Ok(command);
        }
        let build: Arc<dyn Build> = match ProgramCopy::of(&command) {
            Some(copy) => Arc::new(copy),
            None => Arc::new(SourcesAsBuilt {
                project: self.clone(),
                fingerprint: self.fingerprint_sources(&mut Vec::new())?,
            }),
        };
        Ok(CommandLine { build: Some(build), ..command })
    }
}

/// For a program that cannot be copied with its game, such as an interpreter.
struct SourcesAsBuilt {
    project: Project,
    fingerprint: u64,
}

impl Build for SourcesAsBuilt {
    fn is_intact(&self) -> bool {
        self.project.fingerprint_sources(&mut Vec::new()) == Ok(self.fingerprint)
    }
}
