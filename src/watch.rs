//! Hearing of changes to files, however they are saved.
//!
//! The system's notifications are quick, but on macOS and Windows they are silent while a writer holds
//! the file open, and on a network drive they may never come. So the files are polled too.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::sync::{Arc, Mutex};
use std::time::{Duration, SystemTime};
use std::{fs, thread};

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::base::{Error, Job, files, lock, threads};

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
            let mut folders = Folders::new(wake);
            let mut watched = BTreeSet::from([path.clone()]);
            while !job.is_cancelled() {
                folders.cover(&watched);
                let as_read = stamps(&watched);
                let mut needed = vec![path.clone()];
                let result = read(&mut needed);
                // A file that is new to the list may have changed between being read and being watched.
                if !needed.iter().all(|file| watched.contains(file)) {
                    watched.extend(needed);
                    continue;
                }
                let _ = sender.send(result);
                announce();
                while changes.recv_timeout(POLL_INTERVAL) == Err(RecvTimeoutError::Timeout)
                    && stamps(&watched) == as_read
                {}
                thread::sleep(SETTLING_TIME);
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
fn stamps(paths: &BTreeSet<PathBuf>) -> Vec<Option<(u64, Option<SystemTime>)>> {
    paths.iter().map(|path| fs::metadata(path).ok().map(|file| (file.len(), file.modified().ok()))).collect()
}

/// A watch on a file would die when an editor saves by rename, so its folder is watched for its name.
/// A folder changes with the files in it. Whatever cannot be watched is left to the poll.
struct Folders {
    watcher: Option<RecommendedWatcher>,
    names: Arc<Mutex<BTreeSet<OsString>>>,
}

impl Folders {
    fn new(wake: SyncSender<()>) -> Self {
        let names = Arc::<Mutex<BTreeSet<OsString>>>::default();
        let wanted = Arc::clone(&names);
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let is_ours = |path: &PathBuf| {
                let is_named = |path: &Path| path.file_name().is_some_and(|name| lock(&wanted).contains(name));
                is_named(path) || path.parent().is_some_and(is_named)
            };
            if event.is_ok_and(|event| !matches!(event.kind, EventKind::Access(_)) && event.paths.iter().any(is_ours)) {
                let _ = wake.try_send(());
            }
        });
        Self { watcher: watcher.ok(), names }
    }

    fn cover(&mut self, paths: &BTreeSet<PathBuf>) {
        let Some(watcher) = &mut self.watcher else { return };
        // A link is saved through, so its target counts too.
        for path in paths.iter().flat_map(|path| [Some(path.clone()), path.canonicalize().ok()]).flatten() {
            lock(&self.names).extend(path.file_name().map(ToOwned::to_owned));
            // Again each time, because a folder that was made anew has lost its watch.
            let _ = watcher.watch(files::folder_of(&path), RecursiveMode::NonRecursive);
            if path.is_dir() {
                let _ = watcher.watch(&path, RecursiveMode::NonRecursive);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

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
