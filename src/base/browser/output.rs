//! Writing a file in a page. One that is for the user becomes a download, which replaces nothing of theirs.

use std::io::Write;
use std::path::{Path, PathBuf};

use super::disk::{self, File};
use super::{Error, Fingerprint, files, host};

#[derive(Clone, Debug)]
pub struct Output(PathBuf);

impl Output {
    pub fn file(path: &Path) -> Self {
        Self(path.to_owned())
    }

    pub fn session(path: &Path) -> Self {
        Self::file(path)
    }

    pub fn refuse_if_among(self, _: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Self, Error> {
        Ok(self)
    }

    pub fn write(&self, bytes: &[u8]) -> Result<(), Error> {
        self.begin(bytes)?;
        if !disk::is_stored(&self.0) {
            host::download(&files::name_of(&self.0), bytes);
        }
        Ok(())
    }

    pub fn write_if_unchanged(&self, bytes: &[u8], _: Fingerprint) -> Result<bool, Error> {
        self.write(bytes).map(|()| true)
    }

    pub fn begin(&self, bytes: &[u8]) -> Result<File, Error> {
        let written = File::create(&self.0).and_then(|mut file| file.write_all(bytes).map(|()| file));
        written.map_err(|_| Error::new("the browser's storage for this page is full or switched off"))
    }
}
