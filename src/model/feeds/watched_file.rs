//! A file that is read again whenever it is saved, and that may be broken for a while.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::Error;
use crate::model::platform::Platform;
use crate::watch::FileWatch;

pub struct WatchedFile<T> {
    watch: FileWatch<T>,
    /// Why the file as it is now cannot be used.
    pub error: Option<Error>,
}

impl<T: Send + 'static> WatchedFile<T> {
    /// `read` adds whatever other files it needed to the list.
    pub fn start(
        path: &Path,
        platform: &Arc<dyn Platform>,
        read: impl FnMut(&mut Vec<PathBuf>) -> Result<T, Error> + Send + 'static,
    ) -> Self {
        let platform = Arc::clone(platform);
        Self { watch: FileWatch::start(path, read, move || platform.wake()), error: None }
    }

    /// What the file says, if it has been read anew and is good.
    pub fn poll(&mut self) -> Option<T> {
        let read = self.watch.poll()?;
        self.error = read.as_ref().err().cloned();
        read.ok()
    }
}
