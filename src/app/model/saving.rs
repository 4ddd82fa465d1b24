//! Whether there is anything to save, and where.

use std::path::{Path, PathBuf};

use super::Workspace;
use crate::app::filing::Purpose;
use crate::base::files;
use crate::session::Session;
use crate::session::file::Ending;

/// Counts changes, so that one made during a save is not taken as saved.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    pub(super) play: u64,
    pub(super) notes: u64,
}

impl Workspace {
    /// Breakpoints tried on a demo are not worth a question; play is.
    pub fn has_unsaved_work(&self) -> bool {
        self.session().is_some()
            && (self.stamp.play != self.saved.play || (self.path.is_some() && self.stamp != self.saved))
    }

    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// Where Save writes without asking: never over a text export, a damaged file or a growing one.
    pub fn save_path(&self) -> Option<&Path> {
        self.path
            .as_deref()
            .filter(|path| self.recording.ending == Ending::Complete && files::has_extension(path, &["ticks"]))
    }

    pub fn suggested_path(&self, purpose: Purpose) -> PathBuf {
        let extension = purpose.writes().unwrap_or_default();
        let base = self.path.clone().unwrap_or_else(|| self.name.to_lowercase().into());
        let base = if purpose == Purpose::SaveTuning { base.with_file_name("tuning") } else { base };
        files::unused_path(
            files::folder_of(&base),
            &base.file_stem().unwrap_or_default().to_string_lossy(),
            &[extension],
        )
    }

    pub fn session_to_save(&self) -> Option<Session> {
        Some(Session { annotations: self.annotations.clone(), ..self.session()?.clone() })
    }

    pub fn note_saved(&mut self, path: &Path, stamp: Stamp) {
        (self.name, self.path, self.saved) = (files::name_of(path), Some(path.to_owned()), stamp);
        (self.recording.ending, self.recording.warning, self.follower) = (Ending::Complete, None, None);
    }
}
