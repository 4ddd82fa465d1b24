//! The model's [`Platform`] in a page: tasks, the browser's file picker, and downloads.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use eframe::egui::Context;

use crate::base::{Error, files, host, threads};
use crate::model::{FileChoice, FilePurpose, Platform};

pub struct Browser(pub Context);

impl Platform for Browser {
    fn spawn(&self, name: &str, work: Box<dyn FnOnce() + Send>) {
        threads::spawn(name, work);
    }

    fn wake_after(&self, delay: Duration) {
        self.0.request_repaint_after(delay);
    }

    fn now(&self) -> Duration {
        Duration::from_secs_f64(self.0.input(|input| input.time))
    }

    /// The browser asks where a download goes, if it is set to.
    fn choose_file(&self, purpose: FilePurpose, suggestion: &Path) -> FileChoice {
        if purpose.writes().is_some() {
            return FileChoice::Chosen(files::name_of(suggestion).into());
        }
        match threads::block_on(&host::pick_file()) {
            Ok(name) => name.as_string().map_or(FileChoice::Cancelled, |name| FileChoice::Chosen(name.into())),
            Err(thrown) => FileChoice::Failed(host::error_of(thrown)),
        }
    }

    fn fetch(&self, url: &str) -> Result<PathBuf, Error> {
        let fetched = threads::block_on(&host::fetch_file(url)).map_err(host::error_of);
        Ok(fetched
            .map_err(|error| error.during("the link's file was not opened"))?
            .as_string()
            .unwrap_or_default()
            .into())
    }

    fn show_folder(&self, _: &Path) -> Result<(), Error> {
        Err(needs_desktop())
    }

    fn start(&self, _: Command) -> Result<(), Error> {
        Err(needs_desktop())
    }

    fn own_program(&self) -> Option<PathBuf> {
        None
    }

    fn usual_relay_port(&self) -> u16 {
        0
    }
}

fn needs_desktop() -> Error {
    Error::new("this needs the desktop program")
}
