//! Changing a session where it lies.

use std::path::Path;

use crate::base::{Error, Job, Output, files};
use crate::session::{Session, file, text};
use crate::sim::Catalog;
use crate::source::Recording;
use crate::timeline::Budget;

/// Hands the file to `change`, and writes back the session that it returns, if any, in the file's own
/// form and with its own head. If another program has written the file meanwhile, all is done again.
pub fn rewrite(
    path: &Path,
    catalog: &Catalog,
    job: &Job,
    mut change: impl FnMut(Recording) -> Result<Option<Session>, Error>,
) -> Result<bool, Error> {
    loop {
        let original = Recording::open(path, catalog, Budget::NONE, job)?;
        let Some(mut changed) = change(original.clone())? else { return Ok(false) };
        let (Some(session), Some(as_read), None) = (&original.session, original.fingerprint, &original.warning) else {
            return Err(Error::new("only a whole session can be rewritten")
                .mend("Open it in the window and save it first.")
                .in_file(path));
        };
        changed.head = session.head;
        let bytes = if file::is_session(&files::read_start(path)?) {
            file::encode(&changed)?
        } else {
            text::patched_file(path, &changed)?.into_bytes()
        };
        if Output::session(path).write_if_unchanged(&bytes, as_read)? {
            return Ok(true);
        }
    }
}
