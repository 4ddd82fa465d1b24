//! A copy of a project's program, to run in its place.
//!
//! Windows cannot overwrite a running program, and the old build must go on running after the next. A native
//! program's copy lies beside it, where it finds its libraries and assets. A .NET program is several files that are
//! built together, so its whole folder is copied.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::{TempDir, TempPath};

use crate::base::files;
use crate::child::{Build, CommandLine};

const PREFIX: &str = ".tickscope-";
/// The parts of a .NET program that lies among its sources.
const BUILT_EXTENSIONS: [&str; 6] = ["config", "dll", "exe", "json", "mdb", "pdb"];

pub struct ProgramCopy {
    /// Locked for as long as the copy is in use.
    _lock: File,
    /// Which word of the command it stands for.
    word: usize,
    copied: Copied,
}

enum Copied {
    File(TempPath),
    Folder { _folder: TempDir, program: PathBuf },
}

impl ProgramCopy {
    /// `None` if the command names no built program in its folder, or that cannot be copied.
    pub fn of(command: &CommandLine) -> Option<Self> {
        let is_own = |path: &PathBuf| path.starts_with(&command.folder) && path.is_file();
        // As in `dotnet bin/Game.dll`.
        let is_runtime =
            Path::new(&command.words[0]).file_stem().is_some_and(|name| name == "dotnet" || name == "mono");
        let (word, program) = if is_runtime {
            let paths = command.words.iter().map(|word| command.folder.join(word));
            paths.enumerate().skip(1).find(|(_, path)| files::has_extension(path, &["dll", "exe"]) && is_own(path))?
        } else {
            (0, command.program_path().filter(is_own)?)
        };
        let is_dotnet = is_runtime || program.with_extension("runtimeconfig.json").is_file();
        let copied =
            if is_dotnet { Copied::folder_of(&program, &command.folder) } else { Copied::file(&program) }.ok()?;
        let lock = File::open(copied.program()).ok()?;
        lock.lock_shared().ok()?;
        Some(Self { _lock: lock, word, copied })
    }
}

impl Build for ProgramCopy {
    fn stand_in(&self, word: usize) -> Option<&Path> {
        (word == self.word).then(|| self.copied.program())
    }
}

impl Copied {
    fn file(program: &Path) -> io::Result<Self> {
        let suffix = format!("-{}", files::name_of(program));
        let folder = files::folder_of(program);
        remove_leftovers(folder, &suffix, Path::to_owned)?;
        let path = tempfile::Builder::new().prefix(PREFIX).suffix(&suffix).tempfile_in(folder)?.into_temp_path();
        fs::copy(program, &path)?;
        Ok(Self::File(path))
    }

    fn folder_of(program: &Path, project_folder: &Path) -> io::Result<Self> {
        let name = files::name_of(program);
        let suffix = format!("-{name}");
        let folder = files::folder_of(program);
        let is_among_sources = folder == project_folder;
        let parent = if is_among_sources { folder } else { files::folder_of(folder) };
        remove_leftovers(parent, &suffix, |copy| copy.join(&name))?;
        let copy = tempfile::Builder::new().prefix(PREFIX).suffix(&suffix).tempdir_in(parent)?;
        let is_built = |path: &Path| !is_among_sources || files::has_extension(path, &BUILT_EXTENSIONS);
        copy_tree(folder, copy.path(), &|path| is_built(path) && !files::name_of(path).starts_with(PREFIX))?;
        Ok(Self::Folder { program: copy.path().join(name), _folder: copy })
    }

    fn program(&self) -> &Path {
        match self {
            Self::File(path) => path,
            Self::Folder { program, .. } => program,
        }
    }
}

fn copy_tree(from: &Path, to: &Path, is_wanted: &dyn Fn(&Path) -> bool) -> io::Result<()> {
    fs::create_dir_all(to)?;
    for entry in fs::read_dir(from)? {
        let entry = entry?;
        if !is_wanted(&entry.path()) {
            continue;
        }
        let target = to.join(entry.file_name());
        if entry.file_type()?.is_dir() {
            copy_tree(&entry.path(), &target, is_wanted)?;
        } else {
            fs::copy(entry.path(), target)?;
        }
    }
    Ok(())
}

/// Those of debuggers that were killed. A recent one may be about to be locked.
fn remove_leftovers(folder: &Path, suffix: &str, program_of: impl Fn(&Path) -> PathBuf) -> io::Result<()> {
    for entry in fs::read_dir(folder)?.flatten() {
        let copy = entry.path();
        let name = files::name_of(&copy);
        let is_old = || {
            entry
                .metadata()
                .and_then(|file| file.modified())
                .is_ok_and(|time| time.elapsed().is_ok_and(|age| age.as_secs() > 60))
        };
        let is_unused = || File::open(program_of(&copy)).is_ok_and(|file| file.try_lock().is_ok());
        if name.starts_with(PREFIX) && name.ends_with(suffix) && is_old() && is_unused() {
            let _ = if copy.is_dir() { fs::remove_dir_all(copy) } else { fs::remove_file(copy) };
        }
    }
    Ok(())
}

#[test]
fn a_dotnet_program_is_copied_with_its_libraries_and_outlives_a_build() {
    for (runtime, program, library) in
        [("dotnet", "bin/Game.dll", "bin/Rules.dll"), ("mono", "Game.exe", "Game.exe.mdb")]
    {
        let project = tempfile::tempdir().unwrap();
        let build = |version: &str| {
            fs::create_dir_all(project.path().join("bin")).unwrap();
            for name in [program, library] {
                fs::write(project.path().join(name), version).unwrap();
            }
        };
        build("old");
        let words = [runtime, "--flag", program].map(str::to_owned).to_vec();
        let copy = ProgramCopy::of(&CommandLine::new(words, project.path().to_owned())).unwrap();
        build("new");
        let stand_in = copy.stand_in(2).unwrap().to_owned();
        assert_eq!(fs::read(&stand_in).unwrap(), b"old");
        assert_eq!(fs::read(stand_in.with_file_name(files::name_of(Path::new(library)))).unwrap(), b"old");
        drop(copy);
        assert!(!stand_in.exists());
    }
}
