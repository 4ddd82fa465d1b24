//! Writing a session: whole, a range of it, or where it lies.

use std::path::Path;

use crate::analysis::clip;
use crate::base::{Error, Job, Output, TickRange, files};
use crate::session::{Session, file, text};
use crate::sim::Catalog;
use crate::source::Recording;
use crate::timeline::Budget;

/// Completes the record of every branch, and writes them. With `as_read`, the file is replaced only if it
/// is still that. Returns what the file now is, or `None` if another program had changed it.
#[cfg(feature = "window")]
pub fn save(
    recording: &Recording,
    path: &Path,
    as_read: Option<crate::base::Fingerprint>,
    job: &Job,
) -> Result<Option<crate::base::Fingerprint>, Error> {
    let mut session = recording.session.clone().ok_or_else(|| Error::new("a trace cannot be saved as a session"))?;
    if let Some(timeline) = recording.source.timeline() {
        timeline.finalize(&mut session, job)?;
        for branch in &mut session.branches {
            if let Some(report) = &mut branch.report {
                report.confirm(&timeline.with_history(branch.history.clone()), job);
            }
        }
    }
    let bytes = file::encode(&session)?;
    let output = Output::session(path);
    match as_read {
        Some(as_read) if !output.write_if_unchanged(&bytes, as_read)? => return Ok(None),
        Some(_) => {}
        None => output.write(&bytes)?,
    }
    Ok(Some(crate::base::Fingerprint::of(&bytes)))
}

/// A range of the head as a session of its own, checked against the run that it is cut from.
pub fn excerpt(recording: &Recording, range: TickRange, catalog: &Catalog, job: &Job) -> Result<Session, Error> {
    let (session, timeline) = recording.session_to_replay(catalog)?;
    clip(session, timeline, range, job)
}

/// Hands the file to `change`, and writes back the session that it returns, if any, in the file's own
/// form and with its own head. If another program has written the file meanwhile, all is done again.
pub fn rewrite(
    path: &Path,
    catalog: &Catalog,
    mut change: impl FnMut(Recording) -> Result<Option<Session>, Error>,
) -> Result<bool, Error> {
    loop {
        let original = Recording::open_session(path, catalog, Budget::NONE)?;
        let Some(mut changed) = change(original.clone())? else { return Ok(false) };
        let (Some(session), Some(as_read), None) = (&original.session, original.fingerprint, &original.warning) else {
            return Err(Error::new("only a whole session can be rewritten")
                .help("Open it in the window and save it first.")
                .in_file(path));
        };
        changed.head = session.head;
        let start = files::read_start(path)?;
        let bytes = if file::is_session(&start) || files::is_sdk_recording(&start) {
            file::encode(&changed)?
        } else {
            text::patched_file(path, &changed)?.into_bytes()
        };
        if Output::session(path).write_if_unchanged(&bytes, as_read)? {
            return Ok(true);
        }
    }
}
