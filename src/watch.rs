//! Hearing of changes to files, however they are saved.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::base::{Error, Job, files, lock};

/// Lets a burst of writes count as one change.
const SETTLING_TIME: Duration = Duration::from_millis(100);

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
    ) -> Result<Self, Error> {
        let ((wake, changes), (sender, results), job) = (mpsc::sync_channel(1), mpsc::sync_channel(1), Job::default());
        let (path, own_job, mut needed) = (path.to_owned(), job.clone(), vec![path.to_owned()]);
        let mut folders = Folders::new(wake.clone()).map_err(|error| unwatchable(&path, &error))?;
        folders.cover(&needed)?;
        thread::spawn(move || {
            while !own_job.is_cancelled() {
                let watched = std::mem::replace(&mut needed, vec![path.clone()]);
                let result = read(&mut needed);
                // A failed read may not have got as far as the file that will mend it.
                needed.extend(
                    watched
                        .iter()
                        .filter(|file| result.is_err() && !needed.contains(file))
                        .cloned()
                        .collect::<Vec<_>>(),
                );
                let covered = folders.cover(&needed);
                // A file may have changed between being read and being watched.
                if covered != Ok(Coverage::Grew) {
                    let _ = sender.send(covered.and(result));
                    announce();
                    let _ = changes.recv();
                    thread::sleep(SETTLING_TIME);
                    let _ = changes.try_recv();
                }
            }
        });
        Ok(Self { results, job, wake })
    }

    pub fn news(&self) -> Option<Result<T, Error>> {
        self.results.try_recv().ok()
    }
}

impl<T> Drop for FileWatch<T> {
    fn drop(&mut self) {
        self.job.cancel();
        let _ = self.wake.try_send(());
    }
}

fn unwatchable(path: &Path, error: &notify::Error) -> Error {
    Error::new(format!("changes to it cannot be watched: {error}")).in_file(path)
}

#[derive(PartialEq, Eq)]
enum Coverage {
    Grew,
    Same,
}

/// A watch on a file would die when an editor saves by rename, so its folder is watched for its name.
struct Folders {
    watcher: RecommendedWatcher,
    names: Arc<Mutex<BTreeSet<OsString>>>,
    watched: BTreeSet<PathBuf>,
}

impl Folders {
    fn new(wake: SyncSender<()>) -> notify::Result<Self> {
        let names = Arc::<Mutex<BTreeSet<OsString>>>::default();
        let wanted = Arc::clone(&names);
        let watcher = notify::recommended_watcher(move |event: notify::Result<Event>| {
            let is_ours = |path: &PathBuf| path.file_name().is_some_and(|name| lock(&wanted).contains(name));
            if event.is_ok_and(|event| !matches!(event.kind, EventKind::Access(_)) && event.paths.iter().any(is_ours)) {
                let _ = wake.try_send(());
            }
        })?;
        Ok(Self { watcher, names, watched: BTreeSet::new() })
    }

    fn cover(&mut self, paths: &[PathBuf]) -> Result<Coverage, Error> {
        let known = (lock(&self.names).len(), self.watched.len());
        // A link is saved through, so its target counts too.
        for path in paths.iter().flat_map(|path| [Some(path.clone()), path.canonicalize().ok()]).flatten() {
            // A folder that is gone is awaited in the one above it.
            let Some(entry) = path.ancestors().find(|entry| files::folder_of(entry).is_dir()) else { continue };
            let Ok(folder) = files::folder_of(entry).canonicalize() else { continue };
            lock(&self.names).extend([entry, &folder].into_iter().filter_map(Path::file_name).map(ToOwned::to_owned));
            // Again each time, for a folder that was made anew has lost its watch.
            self.watcher.watch(&folder, RecursiveMode::NonRecursive).map_err(|error| unwatchable(&path, &error))?;
            self.watched.insert(folder);
        }
        Ok(if known == (lock(&self.names).len(), self.watched.len()) { Coverage::Same } else { Coverage::Grew })
    }
}
