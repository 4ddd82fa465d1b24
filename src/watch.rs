//! Hearing of changes to a file, however it is saved.

use std::path::Path;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use notify::{Event, EventKind, RecommendedWatcher, RecursiveMode, Watcher};

use crate::base::{Error, files};

/// Lets a burst of writes count as one change.
const SETTLING_TIME: Duration = Duration::from_millis(100);

/// Watches for as long as it is kept.
pub struct FileWatch {
    _watcher: RecommendedWatcher,
}

/// Yields once for each burst of changes, and ends when the watch is dropped.
pub struct Changes(Receiver<()>);

impl FileWatch {
    /// A watch on the file itself would die when an editor saves by rename, so this watches its folder.
    pub fn new(path: &Path) -> Result<(Self, Changes), Error> {
        let failed = |error| Error::new(format!("the file cannot be watched: {error}")).in_file(path);
        let (name, (sender, receiver)) = (path.file_name().map(ToOwned::to_owned), mpsc::sync_channel(1));
        // The file may have changed between being read and being watched.
        let _ = sender.try_send(());
        let on_event = move |event: notify::Result<Event>| {
            let is_ours = |event: Event| {
                !matches!(event.kind, EventKind::Access(_))
                    && event.paths.iter().any(|path| path.file_name() == name.as_deref())
            };
            if event.is_ok_and(is_ours) {
                let _ = sender.try_send(());
            }
        };
        let mut watcher = notify::recommended_watcher(on_event).map_err(failed)?;
        watcher.watch(files::folder_of(path), RecursiveMode::NonRecursive).map_err(failed)?;
        Ok((Self { _watcher: watcher }, Changes(receiver)))
    }
}

impl Iterator for Changes {
    type Item = ();

    fn next(&mut self) -> Option<()> {
        self.0.recv().ok()?;
        thread::sleep(SETTLING_TIME);
        let _ = self.0.try_recv();
        Some(())
    }
}
