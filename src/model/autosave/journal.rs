//! Unsaved work, written down as it happens, so that a crash or a kill loses under a second of it.
//!
//! Each journal has a lock file that its window holds. The system releases the lock however the
//! process ends, so a journal whose lock can be taken has no window.

use std::cmp::Reverse;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, SyncSender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, SystemTime};

use crate::base::{Error, Tick, files, lock};
use crate::session::Session;
use crate::session::file::GrowingFile;

const WRITE_INTERVAL: Duration = Duration::from_millis(250);
const RETRY_INTERVAL: Duration = Duration::from_secs(2);
const KEPT_FOR: Duration = Duration::from_secs(14 * 24 * 3600);
const MAX_KEPT: usize = 10;

/// The sole right to a journal.
pub struct JournalLock {
    pub path: PathBuf,
    _lock: File,
}

impl JournalLock {
    /// `None` while a window has it.
    pub fn take(path: &Path) -> Option<Self> {
        let lock = File::options().create(true).append(true).open(path.with_extension("lock")).ok()?;
        lock.try_lock().ok().map(|()| Self { path: path.to_owned(), _lock: lock })
    }

    fn new(folder: &Path) -> Result<Self, Error> {
        files::create_folder(folder)?;
        let failed = |error| files::write_error(folder, &error);
        let (lock, path) = tempfile::Builder::new()
            .prefix("play-")
            .suffix(".lock")
            .tempfile_in(folder)
            .map_err(failed)?
            .keep()
            .map_err(|error| failed(error.error))?;
        lock.lock().map_err(failed)?;
        Ok(Self { path: path.with_extension("ticks"), _lock: lock })
    }

    pub fn delete(self) {
        let _ = fs::remove_file(&self.path);
        let _ = fs::remove_file(self.path.with_extension("lock"));
    }
}

/// The journals that no window has, newest first, with their ages. Those past the limits are deleted.
pub fn abandoned(folder: &Path) -> Vec<(PathBuf, Duration)> {
    let age = |path: &Path| {
        Some(SystemTime::now().duration_since(fs::metadata(path).ok()?.modified().ok()?).unwrap_or_default())
    };
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let journals = paths.filter(|path| files::has_extension(path, &["ticks"]));
    let mut found: Vec<_> = journals.filter_map(|path| Some((age(&path)?, JournalLock::take(&path)?))).collect();
    found.sort_by_key(|(age, _)| Reverse(*age));
    let excess = found.len().saturating_sub(MAX_KEPT).max(found.partition_point(|(age, _)| *age > KEPT_FOR));
    for (_, journal_lock) in found.drain(..excess) {
        journal_lock.delete();
    }
    found.into_iter().rev().map(|(age, journal_lock)| (journal_lock.path, age)).collect()
}

/// Dropping it deletes the journal, unless that is by a panic.
pub struct Journal {
    shared: Arc<WriterState>,
    wake: Option<SyncSender<()>>,
    writer: Option<JoinHandle<Option<JournalLock>>>,
}

#[derive(Default)]
struct WriterState {
    newest: Mutex<Option<Session>>,
    error: Mutex<Option<Error>>,
}

impl Journal {
    /// Goes on with a recovered journal, or begins one in `folder`. `announce` is called when writing fails or works again.
    pub fn start(folder: PathBuf, mut journal_lock: Option<JournalLock>, announce: impl Fn() + Send + 'static) -> Self {
        let shared = Arc::<WriterState>::default();
        let (wake, changes) = mpsc::sync_channel(1);
        let own = Arc::clone(&shared);
        let writer = crate::base::threads::spawn("journal", move || {
            let mut file = journal_lock.as_ref().map(|journal_lock| GrowingFile::new(&journal_lock.path));
            let mut write = |session: &Session| match &mut file {
                Some(file) => file.update(session, Tick::LIMIT),
                None => file
                    .insert(GrowingFile::new(&journal_lock.insert(JournalLock::new(&folder)?).path))
                    .update(session, Tick::LIMIT),
            };
            for () in &changes {
                let Some(session) = lock(&own.newest).take() else { continue };
                let error = write(&session).err();
                let pause = if error.is_some() { RETRY_INTERVAL } else { WRITE_INTERVAL };
                if std::mem::replace(&mut *lock(&own.error), error.clone()) != error {
                    announce();
                }
                thread::park_timeout(pause);
            }
            journal_lock
        });
        Self { shared, wake: Some(wake), writer: Some(writer) }
    }

    pub fn keep(&self, session: Session) {
        *lock(&self.shared.newest) = Some(session);
        let _ = self.wake.as_ref().map(|wake| wake.try_send(()));
    }

    pub fn error(&self) -> Option<Error> {
        lock(&self.shared.error).clone()
    }

    /// Stops writing, and leaves the file to be recovered.
    pub fn leave(mut self) {
        self.finish();
    }

    fn finish(&mut self) -> Option<JournalLock> {
        self.wake = None;
        let writer = self.writer.take()?;
        writer.thread().unpark();
        writer.join().ok()?
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if !thread::panicking() {
            lock(&self.shared.newest).take();
        }
        if let Some(lock) = self.finish()
            && !thread::panicking()
        {
            lock.delete();
        }
    }
}
