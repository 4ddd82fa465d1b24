//! Keeping up with a session or trace that another program is still writing.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::{Error, Job};
use crate::model::platform::Platform;
use crate::session::Session;
use crate::session::file::{self, Ending};
use crate::source::{Source, Trace};
use crate::watch::FileWatch;

pub struct GrowingFileFeed {
    watch: FileWatch<FileGrowth>,
    /// Until it has, the file may be merely cut short.
    pub has_grown: bool,
}

/// The whole file, as it is now.
pub enum FileGrowth {
    Trace(Arc<Trace>),
    Session(Box<Session>, Ending),
}

impl GrowingFileFeed {
    pub fn start(path: &Path, source: &Source, platform: &Arc<dyn Platform>) -> Self {
        let file = path.to_owned();
        let mut trace = source.trace().cloned();
        let read = move |_: &mut Vec<PathBuf>| match &mut trace {
            Some(trace) => {
                *trace = trace.refreshed(&Job::default())?;
                Ok(FileGrowth::Trace(Arc::clone(trace)))
            }
            None => file::load(&file).map(|(session, ending)| FileGrowth::Session(Box::new(session), ending)),
        };
        let platform = Arc::clone(platform);
        Self { watch: FileWatch::start(path, read, move || platform.wake()), has_grown: false }
    }

    pub fn poll(&self) -> Option<Result<FileGrowth, Error>> {
        self.watch.poll()
    }
}
