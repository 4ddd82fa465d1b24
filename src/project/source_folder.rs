//! The folder that holds a game's source. A file's name may come from a session, so nothing outside it is read.

use std::path::{Component, Path, PathBuf};

use super::Project;
use crate::base::{Error, SourceLine, files};

/// No source is this long, and a larger file would take too long to lay out.
const MAX_FILE_BYTES: u64 = 4 << 20;

#[derive(Clone, Debug, Default)]
pub struct SourceFolder(Option<PathBuf>);

impl SourceFolder {
    /// Without a project, it is the package that `cargo run` started this program from.
    pub fn of(project: Option<&Project>) -> Self {
        let folder = project.map(|project| project.folder.clone());
        Self(folder.or_else(|| std::env::var_os("CARGO_MANIFEST_DIR").map(PathBuf::from)))
    }

    pub fn path(&self) -> Option<&Path> {
        self.0.as_deref()
    }

    /// The file's absolute path, which no program can take for an option.
    pub fn find(&self, file: &str) -> Result<PathBuf, Error> {
        let Some(folder) = &self.0 else {
            return Err(Error::new(format!("`{file}` is not at hand, because no project is open"))
                .help("Open the game's folder with --project."));
        };
        // A compiler names a file from the workspace's root, which may be some folders above the project.
        let from_above = folder.ancestors().skip(1).filter_map(|above| folder.strip_prefix(above).ok());
        let inside = from_above.filter_map(|own_part| Path::new(file).strip_prefix(own_part).ok());
        let candidates = std::iter::once(Path::new(file)).chain(inside);
        let mut candidates = candidates.map(|candidate| without_parent_steps(&folder.join(candidate)));
        // Checked by name first, since even asking about a network path would dial its host.
        let root = without_parent_steps(folder);
        let is_source = |path: &PathBuf| path.starts_with(&root) && path.is_file() && self.inside(path).is_some();
        let is_plain = !file.contains(|c: char| c.is_control() || c == '"');
        candidates.find(is_source).filter(|_| is_plain).ok_or_else(|| {
            Error::new(format!("`{file}` is not in the project's folder"))
                .help(format!("Only files under {} are shown.", folder.display()))
        })
    }

    pub fn read(&self, file: &str) -> Result<String, Error> {
        let path = self.find(file)?;
        if path.metadata().is_ok_and(|metadata| metadata.len() > MAX_FILE_BYTES) {
            return Err(Error::new(format!("`{file}` is larger than the limit of {} MiB", MAX_FILE_BYTES >> 20)));
        }
        files::read_text(&path)
    }

    /// Without its indentation.
    pub fn line_at(&self, place: &SourceLine) -> Option<String> {
        let text = self.read(&place.file).ok()?;
        text.lines().nth(place.line.checked_sub(1)? as usize).map(|line| line.trim().to_owned())
    }

    /// From this folder where it can be, and never absolute.
    pub fn shorten(&self, place: &SourceLine) -> SourceLine {
        let path = Path::new(&place.file);
        let inside = self.inside(path).filter(|_| path.is_absolute());
        SourceLine::anonymous(inside.as_deref().and_then(Path::to_str).unwrap_or(&place.file), place.line)
    }

    /// With every link followed.
    fn inside(&self, path: &Path) -> Option<PathBuf> {
        Some(path.canonicalize().ok()?.strip_prefix(self.0.as_ref()?.canonicalize().ok()?).ok()?.to_owned())
    }
}

fn without_parent_steps(path: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn only_files_under_the_folder_are_found_and_none_looks_like_an_option() {
        let workspace = tempfile::tempdir().unwrap();
        let project = workspace.path().join("crates/game");
        fs::create_dir_all(project.join("src")).unwrap();
        let secret = workspace.path().join("secret.rs");
        for file in [&project.join("src/lib.rs"), &project.join("--help"), &secret] {
            fs::write(file, "one\r\n  two\r\n").unwrap();
        }
        let folder = SourceFolder(Some(project.clone()));
        for name in ["src/lib.rs", "game/src/lib.rs", "crates/game/src/lib.rs", "src/bin/../lib.rs"] {
            assert_eq!(folder.find(name).unwrap(), project.join("src/lib.rs"));
        }
        assert_eq!(folder.line_at(&SourceLine::parse("src/lib.rs:2").unwrap()).unwrap(), "two");
        assert_eq!(folder.find("--help").unwrap(), project.join("--help"));
        for name in ["../../secret.rs", secret.to_str().unwrap(), "core/src/lib.rs", "src"] {
            assert!(folder.find(name).is_err(), "{name}");
        }
        #[cfg(unix)]
        {
            std::os::unix::fs::symlink(&secret, project.join("link.rs")).unwrap();
            assert!(folder.find("link.rs").is_err());
            fs::write(project.join("a\nshell ls"), "").unwrap();
            assert!(folder.find("a\nshell ls").is_err());
        }
    }
}
