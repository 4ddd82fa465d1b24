//! The projects whose commands the user has allowed the window to run.

use std::path::PathBuf;

use xxhash_rust::xxh3::xxh3_128;

use super::Project;
use crate::base::{Error, Output, files};

/// A folder with a file for each project, which holds the commands that were allowed.
pub struct TrustedProjects(pub PathBuf);

impl TrustedProjects {
    pub fn includes(&self, project: &Project) -> bool {
        project.commands().is_empty()
            || files::read_text(&self.file_for(project)).is_ok_and(|text| text == record_of(project))
    }

    pub fn add(&self, project: &Project) -> Result<(), Error> {
        files::create_folder(&self.0)?;
        Output::file(&self.file_for(project)).write(record_of(project).as_bytes())
    }

    fn file_for(&self, project: &Project) -> PathBuf {
        let folder = project.folder.canonicalize().unwrap_or_else(|_| project.folder.clone());
        self.0.join(format!("{:032x}.txt", xxh3_128(folder.as_os_str().as_encoded_bytes())))
    }
}

fn record_of(project: &Project) -> String {
    project.commands().join("\n") + "\n"
}
