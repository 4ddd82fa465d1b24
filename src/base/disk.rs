//! The calls to the file system that a page must answer too.

use std::fs;
#[cfg(feature = "window")]
use std::io;
use std::path::{Path, PathBuf};

pub use std::fs::File;
#[cfg(feature = "window")]
pub use std::fs::canonicalize;
#[cfg(feature = "cli")]
pub use std::fs::create_dir_all as create_folder;
#[cfg(feature = "cli")]
pub use tempfile::tempfile as temporary;

#[cfg(feature = "window")]
pub fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path)
}

pub fn exists(path: &Path) -> bool {
    path.exists()
}

pub fn is_file(path: &Path) -> bool {
    path.is_file()
}

pub fn size_of(file: &File) -> u64 {
    file.metadata().map_or(0, |metadata| metadata.len())
}

/// What is in a folder, in order of name. One that cannot be read is empty.
pub fn list(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).collect();
    paths.sort();
    paths
}

/// A file's length, and the time from 1970 to its last change.
#[cfg(feature = "window")]
pub fn stamp(path: &Path) -> Option<(u64, std::time::Duration)> {
    let metadata = path.metadata().ok()?;
    let modified = metadata.modified().ok().and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
    Some((metadata.len(), modified.unwrap_or_default()))
}

/// The time since 1970.
#[cfg(feature = "window")]
pub fn now() -> std::time::Duration {
    std::time::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// Held by one program at a time. The system releases it however that ends.
#[cfg(feature = "window")]
pub struct Lock {
    _file: File,
}

#[cfg(feature = "window")]
impl Lock {
    pub fn take(path: &Path) -> io::Result<Self> {
        let file = File::options().create(true).append(true).open(path)?;
        file.try_lock()?;
        Ok(Self { _file: file })
    }
}

/// For what came by a link, and must be a file to be read.
#[cfg(feature = "window")]
pub fn keep_received(path: &Path, bytes: &[u8]) -> io::Result<PathBuf> {
    fs::create_dir_all(super::files::folder_of(path))?;
    fs::write(path, bytes).map(|()| path.to_owned())
}
