//! What the command line asked for, and where the user's own files are kept.

use std::path::PathBuf;

use super::feeds::LinkedFiles;
use crate::base::{Tick, words};
use crate::project::{LayoutKind, Project};
use crate::relay::JoinOptions;
use crate::session::Session;
use crate::sim::{Catalog, Overrides};
use crate::source::TraceOptions;
use crate::timeline::Budget;

#[derive(Clone, Default)]
pub struct Launch {
    pub catalog: Catalog,
    /// Its games replace the catalog's when it has been built.
    pub project: Option<Project>,
    pub demo: Option<&'static [u8]>,
    /// A folder of runs that goes with the demo.
    pub sample_runs: Option<PathBuf>,
    /// In place of the one that was used last.
    pub layout: Option<LayoutKind>,
    pub file: Option<PathBuf>,
    pub branch: Option<String>,
    pub trace: TraceOptions,
    pub tick: Option<Tick>,
    /// In a page, its own address.
    pub viewer: Option<String>,
    pub game: Option<String>,
    pub overrides: Overrides,
    pub bindings: Option<PathBuf>,
    pub mapping: Option<PathBuf>,
    pub join_options: Option<Box<JoinOptions>>,
    pub budget: Budget,
    /// For journals, presets, bindings and the games' libraries.
    pub data_folder: PathBuf,
}

impl Launch {
    /// The page that links open.
    pub fn viewer(&self) -> Option<&str> {
        self.viewer.as_deref().or_else(|| self.project.as_ref()?.viewer())
    }

    pub(super) fn linked_files(&self) -> PathBuf {
        self.data_folder.join("links")
    }

    pub(super) fn journals(&self) -> PathBuf {
        self.data_folder.join("journals")
    }

    pub(super) fn trace_notes(&self) -> PathBuf {
        self.data_folder.join("traces")
    }

    pub(super) fn trusted_projects(&self) -> PathBuf {
        self.data_folder.join("trusted-projects")
    }

    pub(super) fn library(&self, game: &str) -> PathBuf {
        self.overrides.library.clone().unwrap_or_else(|| self.data_folder.join("library").join(words::slug(game)))
    }

    /// Without a bindings file of the user's, there is one in the data folder.
    pub fn bindings_file(&self, game: &str) -> PathBuf {
        let usual = || self.data_folder.join("bindings").join(format!("{}.ron", words::slug(game)));
        self.bindings.clone().unwrap_or_else(usual)
    }

    pub(super) fn links(&self, overrides: &Overrides, session: &Session) -> LinkedFiles {
        LinkedFiles {
            level: overrides.level_request(session.history().start.seed),
            tuning: overrides.tuning.clone(),
            library: self.catalog.find(&session.game.name).map(|backend| self.library(&backend.info().name)),
        }
    }
}
