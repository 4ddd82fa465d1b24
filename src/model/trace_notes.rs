//! What the window remembers of a trace, which has no room for it: how it is read, and the user's notes.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::base::{Error, Output, disk, files};
use crate::inspect::ron_text;
use crate::session::{Annotations, Breakpoint, Mark};
use crate::source::TraceOptions;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct TraceNotes {
    pub options: TraceOptions,
    pub marks: Vec<Mark>,
    note: String,
    breakpoints: Vec<Breakpoint>,
    watches: Vec<String>,
    tracks: Vec<String>,
    measures: Vec<String>,
}

impl TraceNotes {
    pub fn new(options: &TraceOptions, annotations: &Annotations, marks: &[Mark]) -> Self {
        let Annotations { note, breakpoints, watches, tracks, measures, .. } = annotations.clone();
        Self { options: options.clone(), marks: marks.to_vec(), note, breakpoints, watches, tracks, measures }
    }

    pub fn annotations(&self) -> Annotations {
        let Self { note, breakpoints, watches, tracks, measures, .. } = self.clone();
        Annotations { note, breakpoints, watches, tracks, measures, assertions: Vec::new() }
    }
}

/// Where one trace's are kept, and what is there.
pub struct TraceNotesFile {
    path: PathBuf,
    pub notes: TraceNotes,
}

impl TraceNotesFile {
    /// `None` for a pipe, which is another trace each time.
    pub fn of(trace: &Path, folder: &Path) -> Result<Option<Self>, Error> {
        let Some(whole_path) = disk::canonicalize(trace).ok().filter(|_| !files::is_stream(trace)) else {
            return Ok(None);
        };
        let path = folder.join(format!("{:016x}.ron", xxh3_64(whole_path.as_os_str().as_encoded_bytes())));
        let read = || ron_text::parse(&files::read_text(&path)?).map_err(|error| error.in_file(&path));
        let notes = if disk::exists(&path) { read()? } else { TraceNotes::default() };
        Ok(Some(Self { path, notes }))
    }

    pub fn keep(&mut self, notes: TraceNotes) -> Result<(), Error> {
        if notes == self.notes {
            return Ok(());
        }
        self.notes = notes;
        files::create_folder(files::folder_of(&self.path))?;
        Output::file(&self.path).write(ron_text::pretty(&self.notes)?.as_bytes())
    }
}
