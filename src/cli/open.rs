//! Opening the runs and parsing the expressions that a command was given, with their warnings printed.

use std::path::{Path, PathBuf};

use super::args::RunArgs;
use super::console::{warn_of_all, with_progress};
use crate::base::{Error, Job};
use crate::condition::{Diagnostic, Expression, SeenNames};
use crate::ops::{self, OpenOptions};
use crate::sim::{Catalog, Stop};
use crate::source::{Recording, Source};

/// A session or trace on the branch that was asked for, with no change to its set-up.
pub fn open_as_recorded(
    path: &Path,
    branch: Option<&str>,
    game: Option<&str>,
    catalog: &Catalog,
    job: &Job,
) -> Result<Recording, Error> {
    let options =
        OpenOptions { branch: branch.map(str::to_owned), game: game.map(str::to_owned), ..OpenOptions::default() };
    ops::open(path, &options, catalog, job)
}

impl RunArgs {
    pub fn open(&self, catalog: &Catalog) -> Result<Recording, Error> {
        self.open_with(self.options(), catalog)
    }

    /// On the branch that has the report, unless another was named.
    pub fn open_at_report(&self, catalog: &Catalog) -> Result<Recording, Error> {
        self.open_with(OpenOptions { prefers_report: true, ..self.options() }, catalog)
    }

    /// For a command that needs every state.
    pub fn open_states(&self, catalog: &Catalog) -> Result<Recording, Error> {
        self.open_states_with(self.options(), catalog)
    }

    pub fn open_states_with(&self, options: OpenOptions, catalog: &Catalog) -> Result<Recording, Error> {
        let recording = self.open_with(options, catalog)?;
        if let Source::Keyframes(_) = recording.source {
            recording.replay(catalog).map_err(|error| error.in_file(&self.session))?;
        }
        Ok(recording)
    }

    pub fn options(&self) -> OpenOptions {
        OpenOptions {
            branch: self.branch.clone(),
            game: self.setup.game.clone(),
            overrides: self.setup.overrides(),
            trace: self.trace.clone(),
            ..OpenOptions::default()
        }
    }

    fn open_with(&self, options: OpenOptions, catalog: &Catalog) -> Result<Recording, Error> {
        let recording = with_progress("Reading", |job| ops::open(&self.session, &options, catalog, job))?;
        warn_of_all(&recording.warnings());
        Ok(recording)
    }

    /// All that was read to open the run.
    pub fn files(&self, recording: &Recording) -> Vec<PathBuf> {
        let mut files = self.setup.files(&recording.level_report);
        files.push(self.session.clone());
        files
    }
}

pub fn parse_expression(
    text: &str,
    parse: impl FnOnce(&str) -> Result<Expression, Diagnostic>,
) -> Result<Expression, Error> {
    parse(text).map_err(|diagnostic| diagnostic.explain(text))
}

/// Prints the warnings of a pass that has ended, and returns them for `--json`.
pub fn print_pass_warnings(
    source: &Source,
    stop: Option<Stop>,
    searched: &[(&Expression, SeenNames)],
) -> Result<Vec<String>, Error> {
    let warnings = with_progress("Checking", |job| ops::warnings_after_pass(source, stop, searched, job))?;
    warn_of_all(&warnings);
    Ok(warnings)
}
