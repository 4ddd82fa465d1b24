//! Hot reload: the level and tuning files that the run is linked to, and their changes as revisions.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::watched_file::WatchedFile;
use crate::base::{Error, files};
use crate::game::{LevelReport, LevelRequest};
use crate::inspect::{self, Value, ron_text};
use crate::model::platform::Platform;
use crate::session::Revision;
use crate::sim::{Assignment, Backend, Content};

/// Only files that the user named. Those that a session names are never read.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LinkedFiles {
    pub level: Option<LevelRequest>,
    pub tuning: Option<PathBuf>,
    pub library: Option<PathBuf>,
}

#[derive(Default)]
pub struct Reloader {
    pub links: LinkedFiles,
    pub level_report: LevelReport,
    /// What the tuning file said when it was last good.
    pub tuning_in_file: Option<Value>,
    /// The tuning's fields that were last changed in its file, and not in the window.
    pub changed_in_file: Vec<inspect::Path>,
    level_in_file: Option<Content>,
    level: Option<WatchedFile<(Content, LevelReport)>>,
    tuning: Option<WatchedFile<(Content, Value)>>,
}

impl Reloader {
    pub fn watch_level(
        &mut self,
        request: LevelRequest,
        in_force: Content,
        backend: Arc<dyn Backend>,
        platform: &Arc<dyn Platform>,
    ) {
        self.links.level = Some(request.clone());
        if request.is_built_in() {
            return;
        }
        self.level_in_file = Some(in_force);
        self.level = Some(WatchedFile::start(&request.path.clone(), platform, move |needed| {
            let (level, report) = backend.load_level(&request);
            needed.extend_from_slice(&report.files);
            Ok((level?, report))
        }));
    }

    /// Without `in_force`, what the file says at first is taken to be in force already.
    pub fn watch_tuning(
        &mut self,
        path: PathBuf,
        in_force: Option<Value>,
        backend: Arc<dyn Backend>,
        platform: &Arc<dyn Platform>,
    ) {
        self.links.tuning = Some(path.clone());
        self.tuning_in_file = in_force;
        self.changed_in_file.clear();
        let mut had_values = false;
        self.tuning = Some(WatchedFile::start(&path.clone(), platform, move |_| {
            let text = files::read_text(&path)?;
            // Blank means every default, but it is also how a file looks while it is being saved.
            let is_blank = ron_text::is_blank(&text);
            if is_blank && had_values {
                return Err(Error::new("the file has no values")
                    .at(1, 1)
                    .help("Write `()` for every default.")
                    .in_file(&path));
            }
            had_values |= !is_blank;
            let tuning = backend.parse_tuning(&text).map_err(|error| error.in_file(&path))?;
            let values = backend.tuning_value(&tuning)?;
            Ok((Content::new(files::name_of(&path), tuning), values))
        }));
    }

    /// The files are read by another build from now on.
    pub fn use_backend(&mut self, backend: Arc<dyn Backend>, platform: &Arc<dyn Platform>) {
        if let (Some(request), Some(in_force)) = (self.links.level.clone(), self.level_in_file.clone()) {
            self.watch_level(request, in_force, Arc::clone(&backend), platform);
        }
        if let Some(path) = self.links.tuning.clone() {
            self.watch_tuning(path, None, backend, platform);
        }
    }

    pub fn poll_level(&mut self) -> Option<Revision> {
        let (level, report) = self.level.as_mut()?.poll()?;
        self.level_report = report;
        let known = self.level_in_file.replace(level.clone());
        (known.as_ref() != Some(&level)).then_some(Revision::Level(level))
    }

    /// Only what changed in the file, so that values dragged since are not lost.
    pub fn poll_tuning(&mut self) -> Option<(Vec<Assignment>, Content)> {
        let (tuning, values) = self.tuning.as_mut()?.poll()?;
        let known = self.tuning_in_file.replace(values.clone())?;
        Some((Assignment::between(&known, &values), tuning))
    }

    /// The file was read, but the run could not take it.
    pub fn note_refusal(&mut self, revision: &Revision, error: Error) {
        match (revision, &mut self.level, &mut self.tuning) {
            (Revision::Level(_), Some(file), _) => file.error = Some(error),
            (Revision::Tuning(..), _, Some(file)) => file.error = Some(error),
            _ => {}
        }
    }

    pub fn errors(&self) -> impl Iterator<Item = &Error> {
        let of_level = self.level.iter().flat_map(|file| &file.error);
        of_level.chain(self.tuning.iter().flat_map(|file| &file.error))
    }

    pub fn note_change_by_user(&mut self, revision: &Revision) {
        if let Revision::Tuning(changes, _) = revision {
            self.changed_in_file.retain(|field| !changes.iter().any(|change| overlap(field, &change.field)));
        }
    }

    pub fn was_changed_in_file(&self, field: &inspect::Path) -> bool {
        self.changed_in_file.iter().any(|changed| overlap(changed, field))
    }

    pub fn is_tuning_file(&self, path: &Path) -> bool {
        self.links.tuning.as_ref().is_some_and(|linked| files::is_same_file(linked, path))
    }
}

fn overlap(a: &inspect::Path, b: &inspect::Path) -> bool {
    a.covers(&b.0) || b.covers(&a.0)
}
