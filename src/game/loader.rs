use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;

use crate::base::{Error, files};
use crate::inspect::ron_text;

/// Reads a level for [`Game::load_level`](crate::Game::load_level).
///
/// It accepts byte-order marks, UTF-16 and any line ending, and its errors name the file and line.
pub struct Loader {
    path: PathBuf,
    part: Option<String>,
    pub(crate) warnings: Vec<String>,
}

impl Loader {
    /// `request` is a path, or `FILE#NAME` to pick one of several levels in a file.
    pub(crate) fn new(request: &Path) -> Self {
        let split = request.to_str().filter(|_| !request.exists()).and_then(|text| text.rsplit_once('#'));
        let (path, part) = split.map_or((request, None), |(file, part)| (Path::new(file), Some(part.to_owned())));
        Self { path: path.to_owned(), part, warnings: Vec::new() }
    }

    /// The level file.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The `NAME` of `FILE#NAME`: which of the file's levels is wanted.
    pub fn part(&self) -> Option<&str> {
        self.part.as_deref()
    }

    /// The level file as text.
    pub fn text(&mut self) -> Result<String, Error> {
        files::read_text(&self.path)
    }

    /// The level file as RON. A field that `T` lacks is an error, with a suggestion.
    pub fn ron<T: DeserializeOwned>(&mut self) -> Result<T, Error> {
        ron_text::parse(&self.text()?).map_err(|error| error.in_file(&self.path))
    }

    /// A file that the level refers to, by its path from the level's folder.
    pub fn read(&mut self, relative: impl AsRef<Path>) -> Result<Vec<u8>, Error> {
        files::read_bytes(&files::folder_of(&self.path).join(relative))
    }

    /// Tells the user of something doubtful that does not stop the level from loading.
    pub fn warn(&mut self, warning: impl ToString) {
        self.warnings.push(warning.to_string());
    }

    /// Places `error` at the line of the level file on which `field:` stands.
    pub fn blame(&mut self, field: &str, error: Error) -> Error {
        let text = self.text().unwrap_or_default();
        match ron_text::offset_of_field(&text, field) {
            Some(offset) => error.at_offset(&text, offset),
            None => error,
        }
    }
}
