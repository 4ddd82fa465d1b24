//! Saving the tuning in force to a file that others may be editing too.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::workspace::Workspace;
use crate::base::{Error, Fingerprint, Output, disk, files};
use crate::inspect::{CborValue, ron_text};
use crate::sim::{Assignment, Backend, Content};

pub struct TuningSave {
    backend: Arc<dyn Backend>,
    path: PathBuf,
    tuning: CborValue,
    /// For the linked file: what the user changed. Any other file gets every value.
    changes: Option<Vec<Assignment>>,
}

impl TuningSave {
    pub fn new(work: &Workspace, path: PathBuf) -> Option<Self> {
        let tuning = work.session()?.history().tuning_at(work.now()).content.cbor.clone();
        let mut changes = None;
        if work.reloader.is_tuning_file(&path)
            && let Some(in_file) = &work.reloader.tuning_in_file
        {
            let mut differences = Assignment::between(in_file, &work.tuning_values()?);
            // On an earlier tick or another branch, the run still has the file's older value.
            differences.retain(|change| !work.reloader.was_changed_in_file(&change.field));
            changes = Some(differences);
        }
        Some(Self { backend: work.backend()?, path, tuning, changes })
    }

    /// A file that exists keeps its comments, order and line endings.
    pub fn write(&self) -> Result<(), Error> {
        let output = Output::file(&self.path).refuse_if_among(None::<&Path>)?;
        if !disk::exists(&self.path) {
            return output.write(format!("{}\n", self.backend.tuning_text(&self.tuning)?).as_bytes());
        }
        loop {
            let as_read = Fingerprint::of(&files::read_bytes(&self.path)?);
            if output.write_if_unchanged(self.patched_file()?.as_bytes(), as_read)? {
                return Ok(());
            }
        }
    }

    fn patched_file(&self) -> Result<String, Error> {
        let backend = &*self.backend;
        let old = Content::of_tuning_file(&self.path, backend)?;
        let new = match &self.changes {
            Some(changes) => old.clone().with_values(changes, backend)?.cbor,
            None => self.tuning.clone(),
        };
        let wanted = backend.tuning_value(&new)?;
        let says_it = |text: &str| {
            backend.parse_tuning(text).and_then(|read| backend.tuning_value(&read)).is_ok_and(|read| read == wanted)
        };
        ron_text::patched_file(&self.path, &backend.tuning_text(&old.cbor)?, &backend.tuning_text(&new)?, says_it)
    }
}
