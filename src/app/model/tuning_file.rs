//! Saving the tuning in force to a file that others may be editing too.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{Reloader, Workspace};
use crate::base::{Error, Fingerprint, Output, files};
use crate::inspect::{self, Document, ron_text};
use crate::session::Revision;
use crate::sim::{Assignment, Content, Engine};

pub struct TuningSave {
    engine: Arc<dyn Engine>,
    path: PathBuf,
    tuning: Document,
    /// For the linked file: what the user changed. Any other file gets every value.
    changes: Option<Vec<Assignment>>,
}

fn overlap(a: &inspect::Path, b: &inspect::Path) -> bool {
    a.covers(&b.0) || b.covers(&a.0)
}

impl Reloader {
    pub(super) fn note_change_by_user(&mut self, revision: &Revision) {
        if let Revision::Tuning(changes, _) = revision {
            self.changed_in_file.retain(|field| !changes.iter().any(|change| overlap(field, &change.field)));
        }
    }

    pub fn is_tuning_file(&self, path: &Path) -> bool {
        self.links.tuning.as_ref().is_some_and(|linked| files::is_same_file(linked, path))
    }
}

impl Workspace {
    pub fn tuning_save(&self, path: PathBuf) -> Option<TuningSave> {
        let tuning = self.session()?.history().tuning_at(self.now()).content.document.clone();
        let mut changes = None;
        if let (true, Some(in_file)) = (self.reloader.is_tuning_file(&path), &self.reloader.tuning.known) {
            let differences = changes.insert(Assignment::between(in_file, &self.tuning_values()?));
            // On an earlier tick or another branch, the run still has the file's older value.
            differences
                .retain(|change| !self.reloader.changed_in_file.iter().any(|field| overlap(field, &change.field)));
        }
        Some(TuningSave { engine: self.engine()?, path, tuning, changes })
    }
}

impl TuningSave {
    /// A file that exists keeps its comments, order and line endings.
    pub fn write(&self) -> Result<(), Error> {
        let output = Output::file(&self.path).apart_from(None::<&Path>)?;
        if !self.path.exists() {
            return output.write(format!("{}\n", self.engine.tuning_text(&self.tuning)?).as_bytes());
        }
        loop {
            let as_read = Fingerprint::of(&files::read_bytes(&self.path)?);
            if output.write_if_unchanged(self.patched_file()?.as_bytes(), as_read)? {
                return Ok(());
            }
        }
    }

    fn patched_file(&self) -> Result<String, Error> {
        let engine = &*self.engine;
        let old = Content::of_tuning_file(&self.path, engine)?;
        let new = match &self.changes {
            Some(changes) => old.clone().with_values(changes, engine)?.document,
            None => self.tuning.clone(),
        };
        let wanted = engine.tuning_value(&new)?;
        let says_it = |text: &str| {
            engine.parse_tuning(text).and_then(|read| engine.tuning_value(&read)).is_ok_and(|read| read == wanted)
        };
        ron_text::patched_file(&self.path, &engine.tuning_text(&old.document)?, &engine.tuning_text(&new)?, says_it)
    }
}
