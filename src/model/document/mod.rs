//! The open session or trace, and whether it is saved.
//!
//! [`Document::edit`] is the only way to change the session. Its [`EditKind`] says whether the change can
//! be undone, and whether it is work that the user would be sorry to lose. `branching` has the edits that
//! make and change branches, and `undo` takes them back.

mod branching;
mod input_edit;
mod undo;

pub use input_edit::{Gesture, InputEdit, Stroke};

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::base::{Direction, Error, Fingerprint, files};
use crate::session::file::Ending;
use crate::session::{Annotations, Mark, Session};
use crate::source::{Recording, Source, Trace};
use crate::timeline::Timeline;
use undo::UndoStack;

pub struct Document {
    pub name: String,
    path: Option<PathBuf>,
    recording: Recording,
    /// A trace has no session to keep them in.
    trace_annotations: Annotations,
    trace_marks: Vec<Mark>,
    /// Why the head's states cannot be read.
    pub error: Option<Error>,
    undo: UndoStack,
    version: DocumentVersion,
    saved_version: DocumentVersion,
}

/// Counts changes, so that one made during a save is not taken as saved.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DocumentVersion {
    /// Something else may have been opened by the time that a save ends.
    document: u64,
    work: u64,
    notes: u64,
}

pub enum EditKind {
    /// A step to undo, with the words that follow "Undo".
    Undoable(String),
    /// A step to undo that holds no work yet.
    TakeOver,
    /// Work that is no step of its own: more of a drag, a crash, an undo.
    Work,
    /// Ticks recorded on the head. Idle ones alone are not worth saving.
    Play { is_idle: bool },
    /// The head's marks or report.
    BranchNotes,
    /// The breakpoints, watches and the like, which all branches share.
    Annotations,
    /// Nothing that the user made: checksums, which branch is the head, what another program wrote.
    Bookkeeping,
}

impl Document {
    pub fn new(recording: Recording, name: String, path: Option<PathBuf>) -> Self {
        static DOCUMENTS: AtomicU64 = AtomicU64::new(0);
        let version = DocumentVersion { document: DOCUMENTS.fetch_add(1, Ordering::Relaxed), work: 0, notes: 0 };
        Self {
            name,
            path,
            recording,
            trace_annotations: Annotations::default(),
            trace_marks: Vec::new(),
            error: None,
            undo: UndoStack::default(),
            version,
            saved_version: version,
        }
    }

    /// A trace is left as it is.
    pub fn edit(&mut self, kind: EditKind, change: impl FnOnce(&mut Session)) {
        let Some(session) = &mut self.recording.session else { return };
        let history = Arc::clone(session.history());
        match &kind {
            EditKind::Undoable(label) => self.undo.record(label, session, change),
            EditKind::TakeOver => self.undo.record("taking over", session, change),
            _ => change(session),
        }
        match kind {
            EditKind::Undoable(_) | EditKind::Work => self.version.work += 1,
            EditKind::Play { is_idle } => {
                self.undo.note_play(session.branch());
                self.version.work += u64::from(!is_idle);
            }
            EditKind::BranchNotes => {
                self.undo.note_annotation(session.branch());
                self.version.notes += 1;
            }
            EditKind::Annotations => self.version.notes += 1,
            EditKind::TakeOver | EditKind::Bookkeeping => {}
        }
        if !Arc::ptr_eq(&history, session.history()) {
            self.error = self.recording.follow_head().err();
        }
    }

    pub fn annotate(&mut self, kind: EditKind, change: impl FnOnce(&mut Annotations)) {
        match self.session() {
            Some(_) => self.edit(kind, |session| change(&mut session.annotations)),
            None => change(&mut self.trace_annotations),
        }
    }

    pub fn change_marks(&mut self, change: impl FnOnce(&mut Vec<Mark>)) {
        match self.session() {
            Some(_) => self.edit(EditKind::BranchNotes, |session| change(&mut session.branch_mut().marks)),
            None => change(&mut self.trace_marks),
        }
    }

    /// The head's.
    pub fn marks(&self) -> &[Mark] {
        self.session().map_or(&self.trace_marks, |session| &session.branch().marks)
    }

    /// Forwards, it redoes.
    pub fn undo(&mut self, direction: Direction) {
        let Some(current) = &self.recording.session else { return };
        if let Some(restored) = self.undo.step(direction, current) {
            self.edit(EditKind::Work, |session| *session = restored);
        }
    }

    /// What Undo or Redo would change, such as "the change to the tuning".
    pub fn undo_label(&self, direction: Direction) -> Option<&str> {
        self.undo.label(direction)
    }

    /// Replays the session with another build of its game from now on.
    pub fn use_build(&mut self, timeline: Timeline) -> Result<(), Error> {
        let Some(mut session) = self.session().cloned() else { return Ok(()) };
        let controls = &timeline.backend().info().controls;
        if session.game.controls != *controls {
            session.adopt_controls(controls)?;
            // Its steps hold inputs by the old controls.
            self.undo = UndoStack::default();
        }
        let mut timeline = timeline.with_history(Arc::clone(session.history()));
        timeline.doubt_recorded_hang();
        self.recording.source = Source::Replay(timeline);
        self.recording.session = Some(session);
        self.error = None;
        Ok(())
    }

    /// Takes the file as it has now grown.
    pub fn reload_trace(&mut self, trace: Arc<Trace>) {
        self.recording.warning.clone_from(&trace.reading.cut);
        self.recording.source = Source::Trace(trace);
    }

    /// Takes the file as it has now grown. The user's own branches and marks stay.
    pub fn reload_session(&mut self, mut newer: Session, ending: Ending) -> Result<(), Error> {
        let is_same_game =
            |session: &&Session| session.game.name == newer.game.name && session.game.hash == newer.game.hash;
        let Some(session) = self.session().filter(is_same_game) else {
            return Err(
                Error::new("the file was replaced by a session of another game or release").help("Open it again.")
            );
        };
        newer.adopt_controls(&session.game.controls)?;
        self.recording.ending = ending;
        self.recording.warning = ending.warning(newer.history());
        let mut recorded = newer.branches.swap_remove(0);
        self.edit(EditKind::Bookkeeping, |session| {
            let main = &mut session.branches[0];
            recorded.marks.retain(|mark| !main.marks.contains(mark));
            main.marks.append(&mut recorded.marks);
            main.history = recorded.history;
        });
        Ok(())
    }

    pub fn recording(&self) -> &Recording {
        &self.recording
    }

    pub fn source(&self) -> &Source {
        &self.recording.source
    }

    pub fn session(&self) -> Option<&Session> {
        self.recording.session.as_ref()
    }

    pub fn annotations(&self) -> &Annotations {
        self.session().map_or(&self.trace_annotations, |session| &session.annotations)
    }

    pub fn path(&self) -> Option<&Path> {
        self.path.as_deref()
    }

    pub fn version(&self) -> DocumentVersion {
        self.version
    }

    /// Breakpoints tried on a demo are not worth a question; play and a bug report are.
    pub fn has_unsaved_work(&self) -> bool {
        let Some(session) = self.session() else { return false };
        let do_notes_count = self.path.is_some() || session.reports().next().is_some();
        self.version.work != self.saved_version.work || (do_notes_count && self.version != self.saved_version)
    }

    /// Where Save writes without asking, and what it expects to find there. It never writes over a text
    /// export, a damaged file or a growing one.
    pub fn save_path(&self) -> Option<(&Path, Fingerprint)> {
        let path = self.path()?;
        if self.recording.ending != Ending::Complete || !files::has_extension(path, &["ticks"]) {
            return None;
        }
        Some((path, self.recording.fingerprint?))
    }

    /// A new file beside its own, by default with a like name.
    pub fn unused_path(&self, stem: Option<&str>, extension: &str) -> PathBuf {
        let own = self.path.clone().unwrap_or_else(|| self.name.to_lowercase().into());
        let own_stem = own.file_stem().unwrap_or_default().to_string_lossy();
        files::unused_path(files::folder_of(&own), stem.unwrap_or(&own_stem), &[extension])
    }

    /// Returns whether it was this document that was saved.
    pub fn note_saved(&mut self, path: &Path, version: DocumentVersion, fingerprint: Fingerprint) -> bool {
        if version.document != self.version.document {
            return false;
        }
        self.name = files::name_of(path);
        self.path = Some(path.to_owned());
        self.saved_version = version;
        self.recording.ending = Ending::Complete;
        self.recording.warning = None;
        self.recording.fingerprint = Some(fingerprint);
        true
    }

    /// A report holds the head, so with no other branch all the play is now in a file.
    pub fn note_reported(&mut self, version: DocumentVersion) {
        if self.path.is_none() && self.session().is_some_and(|session| session.branches.len() == 1) {
            self.saved_version = version;
        }
    }
}
