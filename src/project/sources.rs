//! Telling whether a project's watched files have changed.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::path::{Path, PathBuf};

use super::Project;
use crate::base::{Error, files};

const MAX_FILES: usize = 20_000;
/// A larger file is known by its length and time.
const MAX_BYTES_TO_READ: u64 = 1 << 20;
const MAX_BYTES_TO_KEEP: u64 = 64 << 20;
/// What builds write, and what package managers fetch.
const SKIPPED_FOLDERS: [&str; 3] = ["target", "node_modules", "__pycache__"];

impl Project {
    /// It goes by content, so a build that writes the same files again does not start another.
    /// Every file and folder that was looked at is added to `seen`.
    pub fn fingerprint_sources(&self, seen: &mut Vec<PathBuf>) -> Result<u64, Error> {
        // These reload without a build.
        let data = [&self.settings.level, &self.settings.tuning].map(|path| self.folder.join(path));
        let mut pending: Vec<_> = self.settings.watch.iter().map(|path| self.folder.join(path)).collect();
        seen.extend_from_slice(&pending);
        if let Some(missing) = pending.iter().find(|path| !path.exists()) {
            let problem = format!("`watch` names {}, which does not exist", missing.display());
            return Err(Error::new(problem).help("Its paths are from the project's folder.").in_file(&self.file));
        }
        let mut hasher = DefaultHasher::new();
        while let Some(path) = pending.pop() {
            if path.is_dir() {
                pending.extend(sources_in(&path).into_iter().filter(|source| !data.contains(source)));
            } else {
                hash_file(&path, &mut hasher);
            }
            seen.push(path);
            if seen.len() > MAX_FILES {
                let problem = format!("`watch` covers more than the limit of {MAX_FILES} files");
                return Err(Error::new(problem).help("Name only the folders of source code.").in_file(&self.file));
            }
        }
        Ok(hasher.finish())
    }

    /// The watched files as they are now, the smallest first, as far as they fit.
    pub(super) fn read_sources(&self) -> Result<HashMap<PathBuf, Vec<u8>>, Error> {
        let mut paths = Vec::new();
        self.fingerprint_sources(&mut paths)?;
        let with_size = |path: PathBuf| Some((path.metadata().ok().filter(fs::Metadata::is_file)?.len(), path));
        let mut sources = HashMap::new();
        let mut total = 0;
        for (size, path) in paths.into_iter().filter_map(with_size).collect::<BTreeSet<_>>() {
            total += size;
            if total <= MAX_BYTES_TO_KEEP {
                let bytes = files::read_bytes(&path)?;
                sources.insert(path, bytes);
            }
        }
        Ok(sources)
    }
}

/// Without hidden files, editors' backups, sessions and links to folders.
fn sources_in(folder: &Path) -> Vec<PathBuf> {
    let is_source = |path: &PathBuf| {
        let name = files::name_of(path);
        let is_skipped = name.starts_with(['.', '#']) || name.ends_with('~') || SKIPPED_FOLDERS.contains(&&*name);
        !is_skipped
            && !files::has_extension(path, &["ticks"])
            && (path.is_file() || (path.is_dir() && !path.is_symlink()))
    };
    let mut paths: Vec<_> =
        fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path()).filter(is_source).collect();
    paths.sort();
    paths
}

fn hash_file(path: &Path, hasher: &mut impl Hasher) {
    path.hash(hasher);
    match fs::metadata(path) {
        Ok(file) if file.is_file() && file.len() <= MAX_BYTES_TO_READ => fs::read(path).ok().hash(hasher),
        Ok(file) => (file.len(), file.modified().ok()).hash(hasher),
        Err(_) => {}
    }
}
