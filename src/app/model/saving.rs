//! Whether there is anything to save, and where.

use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use eframe::egui::Context;

use super::Workspace;
use crate::analysis::keep_in_library;
use crate::app::filing::Purpose;
use crate::app::journal::{Claim, Journal};
use crate::app::task::Task;
use crate::base::{Error, Fingerprint, Tick, files};
use crate::session::file::Ending;
use crate::session::{BranchId, Session};

/// Counts changes, so that one made during a save is not taken as saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Stamp {
    /// Something else may have been opened by the time that a save ends.
    workspace: u64,
    pub(super) play: u64,
    pub(super) notes: u64,
}

impl Stamp {
    pub(super) fn first() -> Self {
        static WORKSPACES: AtomicU64 = AtomicU64::new(0);
        Self { workspace: WORKSPACES.fetch_add(1, Ordering::Relaxed), play: 0, notes: 0 }
    }
}

/// What guards work against loss.
pub struct Safekeeping {
    folder: PathBuf,
    /// A recovered journal, to go on with.
    claim: Option<Claim>,
    journal: Option<Journal>,
    keeping: Option<Task<Option<String>>>,
    /// The stamp, last tick and head that the journal was last given.
    kept: Option<(Stamp, Tick, Tick, BranchId)>,
}

impl Safekeeping {
    pub fn new(folder: PathBuf, claim: Option<Claim>) -> Self {
        Self { folder, claim, journal: None, keeping: None, kept: None }
    }
}

impl Workspace {
    pub(super) fn keep_journal(&mut self, ctx: &Context) {
        let now = self.session().filter(|_| self.has_unsaved_work()).map(|session| {
            (self.stamp, session.history().last_tick(), session.history().checksums.next_tick(), session.head)
        });
        if std::mem::replace(&mut self.safekeeping.kept, now) == now {
            return;
        }
        let (session, ctx) = (self.session_to_save().filter(|_| now.is_some()), ctx.clone());
        let Safekeeping { folder, claim, journal, .. } = &mut self.safekeeping;
        match session {
            Some(session) => journal
                .get_or_insert_with(|| Journal::start(folder.clone(), claim.take(), move || ctx.request_repaint()))
                .keep(session),
            None => *journal = None,
        }
    }

    pub(super) fn keep_run(&mut self, ctx: &Context) {
        let (Some(timeline), Some(library)) = (self.source().timeline().cloned(), self.reloader.links.library.clone())
        else {
            return;
        };
        self.safekeeping.keeping = Some(Task::spawn(ctx, move |job| keep_in_library(&timeline, &library, job)));
    }

    pub fn take_library_news(&mut self) -> Option<String> {
        Task::finish(&mut self.safekeeping.keeping)?.unwrap_or_else(|error| Some(error.to_string()))
    }

    pub fn journal_error(&self) -> Option<Error> {
        self.safekeeping.journal.as_ref()?.error()
    }

    /// For a window that is closed without the question of saving being answered.
    pub fn leave_journal(&mut self) {
        self.safekeeping.journal.take().into_iter().for_each(Journal::leave);
    }

    /// Breakpoints tried on a demo are not worth a question; play and a bug report are.
    pub fn has_unsaved_work(&self) -> bool {
        let do_notes_count =
            self.path.is_some() || self.session().is_some_and(|session| session.reports().next().is_some());
        self.session().is_some() && (self.stamp.play != self.saved.play || (do_notes_count && self.stamp != self.saved))
    }

    pub fn stamp(&self) -> Stamp {
        self.stamp
    }

    /// Where Save writes without asking, and what it expects to find there: never over a text export,
    /// a damaged file or a growing one.
    pub fn save_path(&self) -> Option<(&Path, Fingerprint)> {
        let is_whole = self.recording.ending == Ending::Complete;
        let path = self.path.as_deref().filter(|path| is_whole && files::has_extension(path, &["ticks"]));
        path.zip(self.recording.fingerprint)
    }

    /// The files that the run was read from, which no export may replace.
    pub fn files(&self) -> Vec<PathBuf> {
        self.path.iter().chain(&self.reloader.links.tuning).chain(&self.reloader.level_report.files).cloned().collect()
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

    pub fn note_saved(&mut self, path: &Path, stamp: Stamp, fingerprint: Fingerprint) {
        if stamp.workspace != self.stamp.workspace {
            return;
        }
        (self.name, self.path, self.saved) = (files::name_of(path), Some(path.to_owned()), stamp);
        (self.recording.ending, self.recording.warning, self.follower) = (Ending::Complete, None, None);
        self.recording.fingerprint = Some(fingerprint);
    }
}
