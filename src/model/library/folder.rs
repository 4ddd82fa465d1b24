//! The files of the library's folder, listed again whenever it changes.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::SystemTime;

use crate::base::files;
use crate::library::is_run_file;
use crate::model::feeds::WatchedFile;
use crate::model::platform::Platform;

/// A file that is written again is another one.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Listed {
    pub path: PathBuf,
    size: u64,
    modified: Option<SystemTime>,
}

/// In order of path.
pub fn watch(folder: &Path, platform: &Arc<dyn Platform>) -> WatchedFile<Vec<Listed>> {
    let root = folder.to_owned();
    WatchedFile::start(folder, platform, move |seen| {
        let tree = files::in_tree(&root)?;
        seen.extend(tree.folders);
        let listed = |path: PathBuf| {
            let metadata = path.metadata().ok();
            let size = metadata.as_ref().map_or(0, |metadata| metadata.len());
            Listed { path, size, modified: metadata.and_then(|metadata| metadata.modified().ok()) }
        };
        Ok(tree.files.into_iter().filter(|path| is_run_file(path)).map(listed).collect())
    })
}
