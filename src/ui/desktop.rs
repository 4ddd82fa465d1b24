//! The model's [`Platform`] in a real window: threads, egui's clock, and the system's file dialogs.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use eframe::egui::Context;

use crate::base::{Error, files, threads};
use crate::model::{FileChoice, FilePurpose, Platform};
use crate::relay::DEFAULT_PORT;

/// Where there is no system dialog, `rfd` answers as Cancel does, but sooner than a person could.
const FASTEST_CANCEL: Duration = Duration::from_millis(600);

pub struct Desktop(pub Context);

impl Platform for Desktop {
    fn spawn(&self, name: &str, work: Box<dyn FnOnce() + Send>) {
        threads::spawn(name, work);
    }

    fn wake_after(&self, delay: Duration) {
        self.0.request_repaint_after(delay);
    }

    fn now(&self) -> Duration {
        Duration::from_secs_f64(self.0.input(|input| input.time))
    }

    fn choose_file(&self, purpose: FilePurpose, suggestion: &Path) -> FileChoice {
        let began = Instant::now();
        let folder = std::path::absolute(files::folder_of(suggestion)).unwrap_or_default();
        let mut dialog = rfd::FileDialog::new().set_title(purpose.title()).set_directory(folder);
        let chosen = match purpose.writes() {
            None if purpose == FilePurpose::OpenFolder => dialog.pick_folder(),
            None => dialog.pick_file(),
            Some(extension) => {
                dialog = dialog.add_filter(extension, &[extension]);
                match purpose {
                    FilePurpose::Picture => dialog = dialog.add_filter("png", &["png"]),
                    FilePurpose::Export(_) => dialog = dialog.add_filter("json", &["json"]),
                    _ => {}
                }
                dialog.set_file_name(files::name_of(suggestion)).save_file()
            }
        };
        match chosen {
            Some(path) => FileChoice::Chosen(path),
            None if began.elapsed() < FASTEST_CANCEL => FileChoice::NoDialog,
            None => FileChoice::Cancelled,
        }
    }

    fn show_folder(&self, folder: &Path) -> Result<(), Error> {
        open::that_detached(folder).map_err(|error| {
            Error::new(format!("no file manager could be started: {error}"))
                .help(format!("The folder is {}.", folder.display()))
        })
    }

    fn start(&self, mut command: Command) -> Result<(), Error> {
        let mut child = command
            .stdin(Stdio::null())
            .spawn()
            .map_err(|error| Error::new(format!("{} cannot be started: {error}", command.get_program().display())))?;
        threads::spawn("tool", move || child.wait());
        Ok(())
    }

    fn own_program(&self) -> Option<PathBuf> {
        std::env::current_exe().ok()
    }

    fn usual_relay_port(&self) -> u16 {
        DEFAULT_PORT
    }
}
