//! The system's notifications of changes to files.

use std::collections::BTreeSet;
use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::mpsc::SyncSender;
use std::sync::{Arc, Mutex};

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::base::{files, lock};

/// A watch on a file would die when an editor saves by rename, so its folder is watched for its name.
/// A folder changes with the files in it. Whatever cannot be watched is left to the poll.
pub struct Folders {
    watcher: Option<RecommendedWatcher>,
    names: Arc<Mutex<BTreeSet<OsString>>>,
}

impl Folders {
    pub fn new(wake: SyncSender<()>) -> Self {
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

    pub fn cover(&mut self, paths: &BTreeSet<PathBuf>) {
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
