//! From a value's last change to the lines that wrote it.

use std::path::PathBuf;

use crate::analysis::LastChange;
use crate::base::Job;
use crate::debuggee::{Debuggee, Write, Writes};
use crate::project::Project;
use crate::source::Source;

/// Whatever cannot be found out is said among what is missing, beside the change itself.
pub fn writes_of(
    change: &LastChange,
    source: &Source,
    project: Option<&Project>,
    own_program: Option<PathBuf>,
    job: &Job,
) -> Writes {
    let watched = match source.timeline() {
        Some(_) if cfg!(browser) => Err("The lines that wrote it are found by the desktop program.".to_owned()),
        Some(timeline) => Debuggee::build(project, own_program, job)
            .and_then(|debuggee| debuggee.watch(timeline, change, job))
            .map_err(|error| error.as_sentences()),
        None => Err("This file holds states alone, so there is no step to watch.".to_owned()),
    };
    watched.unwrap_or_else(|missing| Writes {
        path: change.path.clone(),
        writes: vec![Write::new(change.old.clone(), change.new.clone())],
        missing: vec![missing],
    })
}
