//! Unsaved work, written down as it happens, so that a crash or a kill loses under a second of it.
//!
//! Each journal has a lock file that its window holds. The system releases the lock however the
//! process ends, so a journal whose lock can be taken has no window.

use std::cmp::Reverse;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Sender, SyncSender};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use crate::base::threads::{self, JoinHandle};
use crate::base::{Error, Tick, disk, files, lock};
use crate::session::Session;
use crate::session::file::GrowingFile;

const WRITE_INTERVAL: Duration = Duration::from_millis(250);
const RETRY_INTERVAL: Duration = Duration::from_secs(2);
const KEPT_FOR: Duration = Duration::from_secs(14 * 24 * 3600);
const MAX_KEPT: usize = 10;

/// The sole right to a journal.
pub struct JournalLock {
    pub path: PathBuf,
    _lock: disk::Lock,
}

impl JournalLock {
    /// `None` while a window has it.
    pub fn take(path: &Path) -> Option<Self> {
        Some(Self { path: path.to_owned(), _lock: disk::Lock::take(&path.with_extension("lock")).ok()? })
    }

    fn new(folder: &Path) -> Result<Self, Error> {
        files::create_folder(folder)?;
        let path = folder.join(format!("play-{:016x}.ticks", getrandom::u64().map_err(Error::new)?));
        let lock =
            disk::Lock::take(&path.with_extension("lock")).map_err(|error| files::write_error(folder, &error))?;
        Ok(Self { path, _lock: lock })
    }

    pub fn delete(self) {
        let _ = disk::remove(&self.path);
        let _ = disk::remove(&self.path.with_extension("lock"));
    }
}

/// The journals that no window has, newest first, with their ages. Those past the limits are deleted.
pub fn abandoned(folder: &Path) -> Vec<(PathBuf, Duration)> {
    let age = |path: &Path| Some(disk::now().saturating_sub(disk::stamp(path)?.1));
    let paths = disk::list(folder).into_iter();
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
    /// Dropping these wakes the writer: from waiting for a change, and from its pause.
    senders: Option<(SyncSender<()>, Sender<()>)>,
    writer: Option<JoinHandle<()>>,
}

#[derive(Default)]
struct WriterState {
    newest: Mutex<Option<Session>>,
    error: Mutex<Option<Error>>,
    is_unwanted: AtomicBool,
}

impl Journal {
    /// Goes on with a recovered journal, or begins one in `folder`. `announce` is called when writing fails or works again.
    pub fn start(folder: PathBuf, mut journal_lock: Option<JournalLock>, announce: impl Fn() + Send + 'static) -> Self {
        let shared = Arc::<WriterState>::default();
        let (wake, changes) = mpsc::sync_channel(1);
        let (running, ended) = mpsc::channel();
        let own = Arc::clone(&shared);
        let writer = threads::spawn("journal", move || {
            let mut file = journal_lock.as_ref().map(|journal_lock| GrowingFile::new(&journal_lock.path));
            let mut write = |session: &Session| match &mut file {
                Some(file) => file.update(session, Tick::LIMIT),
                None => file
                    .insert(GrowingFile::new(&journal_lock.insert(JournalLock::new(&folder)?).path))
                    .update(session, Tick::LIMIT),
            };
            while threads::receive(&changes).is_some() {
                let Some(session) = lock(&own.newest).take() else { continue };
                let error = write(&session).err();
                let pause = if error.is_some() { RETRY_INTERVAL } else { WRITE_INTERVAL };
                if std::mem::replace(&mut *lock(&own.error), error.clone()) != error {
                    announce();
                }
                let _ = threads::receive_within(&ended, pause);
            }
            if let Some(journal_lock) = journal_lock.filter(|_| own.is_unwanted.load(Ordering::Relaxed)) {
                journal_lock.delete();
            }
        });
        Self { shared, senders: Some((wake, running)), writer: Some(writer) }
    }

    pub fn keep(&self, session: Session) {
        *lock(&self.shared.newest) = Some(session);
        let _ = self.senders.as_ref().map(|(wake, _)| wake.try_send(()));
    }

    pub fn error(&self) -> Option<Error> {
        lock(&self.shared.error).clone()
    }

    /// Stops writing, and leaves the file to be recovered.
    pub fn leave(mut self) {
        self.finish();
    }

    fn finish(&mut self) {
        self.senders = None;
        let _ = self.writer.take().map(JoinHandle::join);
    }
}

impl Drop for Journal {
    fn drop(&mut self) {
        if self.writer.is_some() && !std::thread::panicking() {
            lock(&self.shared.newest).take();
            self.shared.is_unwanted.store(true, Ordering::Relaxed);
        }
        self.finish();
    }
}
