//! The user's named tunings: one RON file each, so that two windows cannot lose each other's.

use std::path::PathBuf;

use crate::base::{Error, Output, disk, files, words};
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
        let paths = disk::list(files::folder_of(&self.path(backend, "")));
        let mut names: Vec<_> =
            paths.iter().filter_map(|path| Some(files::name_of(path).strip_suffix(".ron")?.to_owned())).collect();
        names.sort();
        names
    }

    /// The user's of this name, or else the game's.
    pub fn load(&self, backend: &dyn Backend, name: &str) -> Result<Content, Error> {
        let path = self.path(backend, name);
        if disk::exists(&path) { Content::of_tuning_file(&path, backend) } else { Content::of_preset(name, backend) }
    }

    pub fn keep(&self, backend: &dyn Backend, name: &str, tuning: &CborValue) -> Result<(), Error> {
        let path = self.path(backend, name);
        files::create_folder(files::folder_of(&path))?;
        Output::file(&path).write(backend.tuning_text(tuning)?.as_bytes())
    }

    pub fn delete(&self, backend: &dyn Backend, name: &str) -> Result<(), Error> {
        let path = self.path(backend, name);
        disk::remove(&path).map_err(|error| files::write_error(&path, &error))
    }
}
