//! Writing a session to a file while it is still being played.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::Appender;
use crate::base::disk::File;
use crate::base::{Error, Output, Tick, files};
use crate::session::Session;

/// A session file that is kept up to date by appending. It can be read at any moment.
pub struct GrowingFile {
    path: PathBuf,
    /// `None` before the first write and after a failed one: the next starts the file afresh.
    open: Option<(File, Appender)>,
}

impl GrowingFile {
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), open: None }
    }

    /// Writes what is new in `session`, up to `limit`.
    pub fn update(&mut self, session: &Session, limit: Tick) -> Result<(), Error> {
        let failed = |error| files::write_error(&self.path, &error);
        self.open = Some(match self.open.take().filter(|(_, appender)| appender.can_continue(session)) {
            Some((mut file, mut appender)) => {
                file.write_all(&appender.pending_bytes(session, limit)?).map_err(failed)?;
                (file, appender)
            }
            None => {
                let mut appender = Appender::default();
                (Output::session(&self.path).begin(&appender.pending_bytes(session, limit)?)?, appender)
            }
        });
        Ok(())
    }

    /// Replaces the file by its compact, complete form.
    pub fn finish(mut self, session: &Session) -> Result<(), Error> {
        self.open = None;
        super::save(session, &self.path)
    }
}
