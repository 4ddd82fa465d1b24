//! A copy of a project's program, to run in its place.
//!
//! Windows cannot overwrite a running program, and the old build must go on running after the next. The copy lies
//! beside the program, where that finds its libraries and assets.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use tempfile::TempPath;

use crate::base::files;

const PREFIX: &str = ".tickscope-";

pub struct ProgramCopy {
    /// Locked for as long as the copy is in use.
    _lock: File,
    pub path: TempPath,
}

impl ProgramCopy {
    pub fn of(program: &Path) -> io::Result<Self> {
        let folder = files::folder_of(program);
        let suffix = format!("-{}", files::name_of(program));
        remove_leftovers(folder, &suffix)?;
        let path = tempfile::Builder::new().prefix(PREFIX).suffix(&suffix).tempfile_in(folder)?.into_temp_path();
        fs::copy(program, &path)?;
        let lock = File::open(&path)?;
        lock.lock_shared()?;
        Ok(Self { _lock: lock, path })
    }
}

/// Those of debuggers that were killed. A recent one may be about to be locked.
fn remove_leftovers(folder: &Path, suffix: &str) -> io::Result<()> {
    for entry in fs::read_dir(folder)?.flatten() {
        let name = files::name_of(&entry.path());
        let is_old = || {
            entry
                .metadata()
                .and_then(|file| file.modified())
                .is_ok_and(|time| time.elapsed().is_ok_and(|age| age.as_secs() > 60))
        };
        let is_unused = || File::open(entry.path()).is_ok_and(|file| file.try_lock().is_ok());
        if name.starts_with(PREFIX) && name.ends_with(suffix) && is_old() && is_unused() {
            let _ = fs::remove_file(entry.path());
        }
    }
    Ok(())
}
