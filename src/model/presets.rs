//! The user's named tunings: one RON file each, so that two windows cannot lose each other's.

use std::fs;
use std::path::PathBuf;

use crate::base::{Error, Output, files, words};
use crate::inspect::CborValue;
use crate::sim::{Backend, Content};

/// The folder that holds a folder for each game.
pub struct Presets(pub PathBuf);

impl Presets {
    fn path(&self, backend: &dyn Backend, name: &str) -> PathBuf {
        let name = name.replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "_");
        self.0.join(words::slug(&backend.info().name)).join(format!("{name}.ron"))
    }

    pub fn names(&self, backend: &dyn Backend) -> Vec<String> {
        let entries = fs::read_dir(files::folder_of(&self.path(backend, ""))).into_iter().flatten().flatten();
        let mut names: Vec<_> =
            entries.filter_map(|entry| Some(entry.file_name().to_str()?.strip_suffix(".ron")?.to_owned())).collect();
        names.sort();
        names
    }

    /// The user's of this name, or else the game's.
    pub fn load(&self, backend: &dyn Backend, name: &str) -> Result<Content, Error> {
        let path = self.path(backend, name);
        if path.exists() { Content::of_tuning_file(&path, backend) } else { Content::of_preset(name, backend) }
    }

    pub fn keep(&self, backend: &dyn Backend, name: &str, tuning: &CborValue) -> Result<(), Error> {
        let path = self.path(backend, name);
        files::create_folder(files::folder_of(&path))?;
        Output::file(&path).write(backend.tuning_text(tuning)?.as_bytes())
    }

    pub fn delete(&self, backend: &dyn Backend, name: &str) -> Result<(), Error> {
        let path = self.path(backend, name);
        fs::remove_file(&path).map_err(|error| files::write_error(&path, &error))
    }
}
