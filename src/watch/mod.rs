//! Hearing of changes to files, however they are saved.
//!
//! The system's notifications are quick, but on macOS and Windows they are silent while a writer holds
//! the file open, and on a network drive they may never come. So the files are polled too.

#[cfg(not(browser))]
mod folders;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::time::Duration;

use crate::base::{Error, Job, disk, threads};

/// Lets a burst of writes count as one change.
const SETTLING_TIME: Duration = Duration::from_millis(100);
const POLL_INTERVAL: Duration = Duration::from_millis(250);

/// Reads files on a thread of its own: at once, and again after each change, for as long as it is kept.
pub struct FileWatch<T> {
    results: Receiver<Result<T, Error>>,
    job: Job,
    wake: SyncSender<()>,
}

impl<T: Send + 'static> FileWatch<T> {
    /// `read` adds whatever other files it needed to the list; `announce` is called after each result.
    pub fn start(
        path: &Path,
        mut read: impl FnMut(&mut Vec<PathBuf>) -> Result<T, Error> + Send + 'static,
        announce: impl Fn() + Send + 'static,
    ) -> Self {
        let (wake, changes) = mpsc::sync_channel(1);
        let (sender, results) = mpsc::sync_channel(1);
        let watch = Self { results, job: Job::default(), wake: wake.clone() };
        let job = watch.job.clone();
        let path = path.to_owned();
        let follow = move || {
            #[cfg(not(browser))]
            let mut folders = folders::Folders::new(wake);
            let mut watched = BTreeSet::from([path.clone()]);
            while !job.is_cancelled() {
                #[cfg(not(browser))]
                folders.cover(&watched);
                let as_read = stamps(&watched);
                let mut needed = vec![path.clone()];
                let result = read(&mut needed);
                // A file that is new to the list may have changed between being read and being watched.
                if !needed.iter().all(|file| watched.contains(file)) {
                    watched.extend(needed);
                    continue;
                }
                threads::send(&sender, result);
                announce();
                while threads::receive_within(&changes, POLL_INTERVAL) == Err(RecvTimeoutError::Timeout)
                    && stamps(&watched) == as_read
                {}
                threads::sleep(SETTLING_TIME);
                let _ = changes.try_recv();
            }
        };
        threads::spawn("file watch", follow);
        watch
    }

    pub fn poll(&self) -> Option<Result<T, Error>> {
        self.results.try_recv().ok()
    }
}

impl<T> Drop for FileWatch<T> {
    fn drop(&mut self) {
        self.job.cancel();
        let _ = self.wake.try_send(());
    }
}

/// The length and time of each file that exists.
fn stamps(paths: &BTreeSet<PathBuf>) -> Vec<Option<(u64, Duration)>> {
    paths.iter().map(|path| disk::stamp(path)).collect()
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::base::files;

    /// A write through a link in another folder raises no event in the watched one.
    #[test]
    fn a_change_that_the_system_does_not_announce_is_found() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("log");
        let link = folder.path().join("elsewhere/link");
        fs::create_dir(folder.path().join("elsewhere")).unwrap();
        fs::write(&path, "one").unwrap();
        fs::hard_link(&path, &link).unwrap();

        let read = path.clone();
        let watch = FileWatch::start(&path, move |_| files::read_text(&read), || {});
        let mut texts = std::iter::from_fn(|| watch.results.recv_timeout(Duration::from_secs(60)).ok()?.ok());
        assert_eq!(texts.next().as_deref(), Some("one"));
        fs::write(&link, "one two").unwrap();
        assert!(texts.any(|text| text == "one two"));
    }
}
