//! Loading a level: the request, the [`Loader`] that a game reads its files through, and the report of what was
//! read.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Keepsake, MapReport};
use crate::base::{Error, disk, files, words};
use crate::inspect::ron_text;

/// Which level to load.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LevelRequest {
    /// Empty for a built-in level.
    pub path: PathBuf,
    /// One of the several levels in the file.
    pub part: Option<String>,
    pub mapping: Option<PathBuf>,
    pub library: Option<PathBuf>,
    pub seed: u64,
}

impl LevelRequest {
    /// `typed` is a path, or `FILE#NAME`.
    pub fn new(typed: &Path) -> Self {
        let split = if disk::exists(typed) { None } else { typed.to_str().and_then(|text| text.rsplit_once('#')) };
        let (path, part) = split.map_or((typed, None), |(file, part)| (Path::new(file), Some(part.to_owned())));
        Self { path: path.to_owned(), part, seed: 1, ..Self::default() }
    }

    pub fn is_built_in(&self) -> bool {
        self.path.as_os_str().is_empty()
    }

    /// Without the folder.
    pub fn name(&self) -> String {
        files::name_of(&self.path) + &self.part.as_ref().map(|part| format!("#{part}")).unwrap_or_default()
    }
}

/// How a level was understood.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct LevelReport {
    pub name: String,
    /// The editor, for a map that was imported.
    pub imported_from: Option<&'static str>,
    pub layers: Vec<LayerReport>,
    pub notes: Vec<String>,
    pub warnings: Vec<String>,
    #[serde(skip)]
    pub map: Option<Arc<MapReport>>,
    /// All the levels in the file, where it has several.
    #[serde(skip)]
    pub parts: Vec<String>,
    /// Whatever was read or looked for, even by a load that failed.
    #[serde(skip)]
    pub files: Vec<PathBuf>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LayerReport {
    pub name: String,
    pub width: usize,
    pub height: usize,
    pub filled: usize,
}

/// Reads a level for [`Game::load_level`](crate::Game::load_level).
///
/// It accepts byte-order marks, UTF-16 and any line ending, and its errors name the file and line.
/// The window reloads the level when any file that was read through it changes.
pub struct Loader {
    pub(crate) request: LevelRequest,
    pub(crate) report: LevelReport,
}

impl Loader {
    /// For a game that loads its levels without the debugger. `FILE#NAME` picks one of several.
    pub fn new(path: impl AsRef<Path>) -> Self {
        Self::for_request(LevelRequest::new(path.as_ref()))
    }

    pub(crate) fn for_request(request: LevelRequest) -> Self {
        let name = request.path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Self { report: LevelReport { name, files: vec![request.path.clone()], ..LevelReport::default() }, request }
    }

    /// The level file.
    pub fn path(&self) -> &Path {
        &self.request.path
    }

    /// Which of several levels is wanted: the `NAME` of `FILE#NAME`, or else the first.
    /// The window offers the others in a menu.
    pub fn choose(&mut self, names: &[&str]) -> Result<usize, Error> {
        let exact = |wanted: &str| names.iter().position(|name| *name == wanted);
        let unknown = |wanted: &str| {
            Error::new(format!("there is no level `{wanted}`")).help(words::suggest(wanted, names.iter().copied()))
        };
        let index = self.request.part.as_deref().map_or(Ok(0), |wanted| {
            exact(wanted)
                .or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(wanted)))
                .ok_or_else(|| unknown(wanted))
        })?;
        self.report.parts = names.iter().map(|name| (*name).to_owned()).collect();
        if let Some(name) = self.report.parts.get(index) {
            self.report.name.clone_from(name);
        }
        Ok(index)
    }

    /// The seed of the run, for a level that is dealt or generated.
    pub fn seed(&self) -> u64 {
        self.request.seed
    }

    /// The files in a folder of the game's library, in order of name.
    ///
    /// The library holds what [`Game::keepsake`](crate::Game::keepsake) made of earlier runs. It is not watched.
    pub fn library(&mut self, folder: &str) -> Vec<Keepsake> {
        let entries = self.request.library.iter().flat_map(|library| disk::list(&library.join(folder)));
        let paths: Vec<_> = entries.filter(|path| disk::is_file(path)).collect();
        let read = |path: PathBuf| {
            let text = files::read_text(&path).map_err(|error| self.warn(error)).ok()?;
            Some(Keepsake::new(format!("{folder}/{}", files::name_of(&path)), text))
        };
        paths.into_iter().filter_map(read).collect()
    }

    /// The level file as text.
    pub fn text(&mut self) -> Result<String, Error> {
        files::read_text(self.path())
    }

    /// The level file as it is, such as a ROM.
    pub fn bytes(&mut self) -> Result<Vec<u8>, Error> {
        files::read_bytes(self.path())
    }

    /// The level file as RON. A field that `T` lacks is an error, with a suggestion.
    pub fn ron<T: DeserializeOwned>(&mut self) -> Result<T, Error> {
        ron_text::parse(&self.text()?).map_err(|error| error.in_file(self.path()))
    }

    /// A file that the level refers to, by its path from the level's folder.
    pub fn read(&mut self, relative: impl AsRef<Path>) -> Result<Vec<u8>, Error> {
        self.bytes_of(&files::folder_of(self.path()).join(relative))
    }

    /// As [`Self::read`], for a file of RON.
    pub fn read_ron<T: DeserializeOwned>(&mut self, relative: impl AsRef<Path>) -> Result<T, Error> {
        let path = files::folder_of(self.path()).join(relative);
        ron_text::parse(&self.text_of(&path)?).map_err(|error| error.in_file(&path))
    }

    /// Tells the user of something doubtful that does not stop the level from loading.
    pub fn warn(&mut self, warning: impl ToString) {
        self.report.warnings.push(warning.to_string());
    }

    /// Adds a line to what `check` says of the level.
    pub fn note(&mut self, note: impl ToString) {
        self.report.notes.push(note.to_string());
    }

    /// Adds a grid to what `check` says of the level, with how many of its cells are not empty.
    pub fn report_layer(&mut self, name: &str, [width, height]: [usize; 2], filled: usize) {
        self.report.layers.push(LayerReport { name: name.to_owned(), width, height, filled });
    }

    /// Places `error` at the line of the level file on which `field:` stands.
    pub fn blame(&mut self, field: &str, error: Error) -> Error {
        let text = self.text().unwrap_or_default();
        match ron_text::offset_of_field(&text, field) {
            Some(offset) => error.at_offset(&text, offset),
            None => error,
        }
    }

    /// A level must not be able to make its reader wait on a pipe or a device.
    fn refer_to(&mut self, path: &Path) -> Result<(), Error> {
        self.report.files.push(path.to_owned());
        if path.exists() && !path.is_file() {
            Err(Error::new("the level refers to this, which is not a plain file").in_file(path))
        } else {
            Ok(())
        }
    }

    pub(crate) fn bytes_of(&mut self, path: &Path) -> Result<Vec<u8>, Error> {
        self.refer_to(path)?;
        files::read_bytes(path)
    }

    pub(crate) fn text_of(&mut self, path: &Path) -> Result<String, Error> {
        self.refer_to(path)?;
        files::read_text(path)
    }
}
