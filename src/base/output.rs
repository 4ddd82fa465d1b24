//! The one way in which a file is written.
//!
//! An [`Output`] refuses to replace what the user would miss: an input of the same command, a read-only
//! file, or a session with anything but a session. It then replaces the file in one step and under a
//! lock, so that a reader, a crash or a second writer never meets half of it.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::{Duration, Instant};

use atomic_write_file::AtomicWriteFile;

use super::files::{self, folder_of, write_error};
use super::{Error, Fingerprint};

/// A lock is held only while one file is replaced, so a longer wait means that its holder is stuck.
const LOCK_TIMEOUT: Duration = Duration::from_secs(30);
/// On Windows, a virus scanner or an indexer may hold a file for a moment.
const BUSY_TIMEOUT: Duration = Duration::from_secs(2);
const RETRY_INTERVAL: Duration = Duration::from_millis(10);
const WINDOWS_SHARING_VIOLATION: i32 = 32;

#[derive(Clone, Debug)]
pub struct Output {
    path: PathBuf,
    is_session: bool,
}

impl Output {
    /// For anything but a session.
    pub fn file(path: &Path) -> Self {
        Self { path: path.to_owned(), is_session: false }
    }

    /// For a session or its RON export.
    pub fn session(path: &Path) -> Self {
        Self { path: path.to_owned(), is_session: true }
    }

    /// Makes every check now, so that long work is not done for a file that will be refused.
    #[cfg(feature = "cli")]
    pub fn refuse_if_among(self, inputs: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        if inputs.into_iter().any(|input| files::is_same_file(&self.path, input.as_ref())) {
            return Err(self.refusal("the output would replace a file that it is made from", "Give it another name."));
        }
        self.check()?;
        Ok(self)
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), Error> {
        self.replace(io::Cursor::new(bytes), None).map(drop)
    }

    /// For a change to what was read. Returns false, and writes nothing, if the file has changed since.
    #[cfg(feature = "cli")]
    pub fn write_if_unchanged(&self, bytes: &[u8], as_read: Fingerprint) -> Result<bool, Error> {
        self.replace(io::Cursor::new(bytes), Some(as_read))
    }

    /// For output too long to hold in memory. It is gathered in a file with no name, which the system
    /// removes however the program ends.
    #[cfg(feature = "cli")]
    pub fn stream<E: From<Error>>(&self, write: impl FnOnce(&mut File) -> Result<(), E>) -> Result<(), E> {
        self.check()?;
        let failed = |error| write_error(&self.path, &error);
        if self.is_device() {
            return write(&mut File::create(&self.path).map_err(failed)?);
        }
        let mut gathered = tempfile::tempfile_in(folder_of(&self.target())).map_err(failed)?;
        write(&mut gathered)?;
        self.replace(gathered, None)?;
        Ok(())
    }

    /// For a file that is read while it grows: writes its beginning, and opens it to append the rest.
    pub fn begin(&self, bytes: &[u8]) -> Result<File, Error> {
        if !self.is_device() {
            self.write(bytes)?;
        }
        let open = || {
            let mut file = while_busy(|| File::options().append(true).open(&self.path))?;
            if self.is_device() {
                file.write_all(bytes)?;
            }
            Ok(file)
        };
        open().map_err(|error| write_error(&self.path, &error))
    }

    /// A link is written through.
    fn target(&self) -> PathBuf {
        fs::canonicalize(&self.path).unwrap_or_else(|_| self.path.clone())
    }

    /// A device or a pipe must be written to, not replaced.
    fn is_device(&self) -> bool {
        fs::metadata(&self.path).is_ok_and(|metadata| !metadata.is_file())
    }

    fn refusal(&self, problem: &str, help: &str) -> Error {
        Error::new(problem).help(help).in_file(&self.path)
    }

    fn check(&self) -> Result<(), Error> {
        let Ok(metadata) = fs::metadata(&self.path) else {
            return fs::metadata(folder_of(&self.path)).map(drop).map_err(|error| write_error(&self.path, &error));
        };
        if metadata.is_dir() {
            return Err(self.refusal("this is a folder", "Name a file inside it."));
        }
        if !metadata.is_file() {
            return Ok(());
        }
        // Renaming over a file asks only for the right to its folder.
        let is_denied = |error: io::Error| cfg!(unix) && error.kind() == io::ErrorKind::PermissionDenied;
        if metadata.permissions().readonly() || File::options().write(true).open(&self.path).is_err_and(is_denied) {
            return Err(self.refusal("the file is read-only", "Make it writable, or choose another name."));
        }
        if !self.is_session && metadata.len() > 0 && files::holds_a_session(&self.path) {
            return Err(self.refusal(
                "this is a session, and would be replaced by something that is not",
                "Give the output a name of its own.",
            ));
        }
        Ok(())
    }

    fn replace(&self, mut content: impl Read + Seek, as_read: Option<Fingerprint>) -> Result<bool, Error> {
        let failed = |error| write_error(&self.path, &error);
        if self.is_device() {
            self.check()?;
            io::copy(&mut content, &mut File::create(&self.path).map_err(failed)?).map_err(failed)?;
            return Ok(true);
        }
        let target = self.target();
        let _lock = self.wait_for_lock(&target)?;
        self.check()?;
        let attempt = || {
            if as_read.is_some() && target.exists() && as_read != Some(Fingerprint::of(&fs::read(&target)?)) {
                return Ok(false);
            }
            let mut file = AtomicWriteFile::open(&target)?;
            content.rewind()?;
            io::copy(&mut content, file.as_file_mut())?;
            file.commit().map(|()| true)
        };
        while_busy(attempt).map_err(failed)
    }

    /// `None` where the file system has no locks.
    fn wait_for_lock(&self, target: &Path) -> Result<Option<File>, Error> {
        let is_held = |error: &io::Error| error.kind() == io::ErrorKind::WouldBlock;
        match retry(LOCK_TIMEOUT, is_held, || try_lock(target)) {
            Err(error) if is_held(&error) => Err(self.refusal("another program is still writing here", "Try again.")),
            other => Ok(other.ok()),
        }
    }
}

/// Locks the folder, because a lock on the file would be lost when the file is replaced.
#[cfg(not(windows))]
fn try_lock(target: &Path) -> io::Result<File> {
    let folder = File::open(folder_of(target))?;
    folder.try_lock()?;
    Ok(folder)
}

/// Windows cannot lock a folder, but has files that one program holds alone and that go when it does.
#[cfg(windows)]
fn try_lock(target: &Path) -> io::Result<File> {
    use std::os::windows::fs::OpenOptionsExt;
    const DELETE_ON_CLOSE: u32 = 0x0400_0000;

    let path = target.with_added_extension("tickscope-lock");
    let open =
        || match File::options().append(true).create(true).share_mode(0).custom_flags(DELETE_ON_CLOSE).open(&path) {
            Err(error) if error.raw_os_error() == Some(WINDOWS_SHARING_VIOLATION) => {
                Err(io::ErrorKind::WouldBlock.into())
            }
            opened => opened,
        };
    while_busy(open)
}

fn while_busy<T>(attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    let is_busy = |error: &io::Error| {
        cfg!(windows)
            && (error.kind() == io::ErrorKind::PermissionDenied
                || error.raw_os_error() == Some(WINDOWS_SHARING_VIOLATION))
    };
    retry(BUSY_TIMEOUT, is_busy, attempt)
}

fn retry<T>(
    patience: Duration,
    may_pass: impl Fn(&io::Error) -> bool,
    mut attempt: impl FnMut() -> io::Result<T>,
) -> io::Result<T> {
    let began = Instant::now();
    loop {
        match attempt() {
            Err(error) if may_pass(&error) && began.elapsed() < patience => thread::sleep(RETRY_INTERVAL),
            result => return result,
        }
    }
}

#[cfg(windows)]
#[test]
fn a_file_that_another_program_holds_for_a_moment_is_replaced() {
    use std::os::windows::fs::OpenOptionsExt;

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("held.txt");
    fs::write(&path, "old").unwrap();
    let held = File::options().read(true).share_mode(0).open(&path).unwrap();
    assert!(fs::write(&path, "refused").is_err());
    let scanner = thread::spawn(move || {
        thread::sleep(BUSY_TIMEOUT / 10);
        drop(held);
    });
    Output::file(&path).write(b"new").unwrap();
    scanner.join().unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), "new");
}
