//! Guarding unsaved work against a crash.
//!
//! While the document has unsaved work, [`Autosave`] hands each change of it to a `Journal`. Once it is
//! saved or discarded, the journal is deleted.

mod journal;

pub use journal::{JournalLock, abandoned};

use std::path::PathBuf;
use std::sync::Arc;

use super::document::{Document, DocumentVersion};
use super::platform::Platform;
use crate::base::{Error, Tick};
use crate::session::BranchId;
use journal::Journal;

pub struct Autosave {
    folder: PathBuf,
    /// A recovered journal, to go on with.
    recovered: Option<JournalLock>,
    journal: Option<Journal>,
    written: Option<Extent>,
}

/// Idle ticks, checksums and the choice of head are journalled too, though they make no new version.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Extent {
    version: DocumentVersion,
    last_tick: Tick,
    next_checksum: Tick,
    head: BranchId,
}

impl Autosave {
    pub fn new(folder: PathBuf, recovered: Option<JournalLock>) -> Self {
        Self { folder, recovered, journal: None, written: None }
    }

    pub fn update(&mut self, document: &Document, platform: &Arc<dyn Platform>) {
        let (Some(session), true) = (document.session(), document.has_unsaved_work()) else {
            self.journal = None;
            self.written = None;
            return;
        };
        let extent = Extent {
            version: document.version(),
            last_tick: session.history().last_tick(),
            next_checksum: session.history().checksums.next_tick(),
            head: session.head,
        };
        if self.written.replace(extent) == Some(extent) {
            return;
        }
        let journal = self.journal.get_or_insert_with(|| {
            let platform = Arc::clone(platform);
            Journal::start(self.folder.clone(), self.recovered.take(), move || platform.wake())
        });
        journal.keep(session.clone());
    }

    pub fn error(&self) -> Option<Error> {
        self.journal.as_ref()?.error()
    }

    /// Stops writing, and leaves the journal to be recovered.
    pub fn keep_journal_on_exit(&mut self) {
        if let Some(journal) = self.journal.take() {
            journal.leave();
        }
    }
}
