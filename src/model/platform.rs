//! What the model needs from whatever it runs in: the desktop, or a test.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use crate::base::Error;
use crate::game::PlayerInput;

pub trait Platform: Send + Sync {
    /// Runs `work` in the background.
    fn spawn(&self, name: &str, work: Box<dyn FnOnce() + Send>);
    /// Asks for an update within `delay`. Any thread may call it.
    fn wake_after(&self, delay: Duration);
    /// The clock that playback follows.
    fn now(&self) -> Duration;
    /// Returns when the user has answered, so it is called in the background.
    fn choose_file(&self, purpose: FilePurpose, suggestion: &Path) -> FileChoice;
    /// Gets the file that a link refers to. It is called in the background.
    fn fetch(&self, url: &str) -> Result<PathBuf, Error> {
        Err(Error::new(format!("this link refers to the file {url}")).help("Download that, and open it here."))
    }
    /// Opens the system's file manager on it.
    fn show_folder(&self, folder: &Path) -> Result<(), Error>;
    /// Starts a program of the user's, which outlives this one.
    fn start(&self, command: Command) -> Result<(), Error>;
    /// A program that has this one's games and commands, for other processes to replay a run in.
    fn own_program(&self) -> Option<PathBuf>;
    /// The port to host on if the user names none. With 0, the system picks one.
    fn usual_relay_port(&self) -> u16;

    fn wake(&self) {
        self.wake_after(Duration::ZERO);
    }
}

/// Where live play gets each tick's inputs: the keyboard and the pointer.
pub trait InputDevice {
    /// Whether anything was pressed since the last tick, which is when a turn-based game moves.
    fn has_fresh_press(&self) -> bool;
    /// The input for one tick. A pointer that only hovers is left out unless `needs_pointer`.
    fn take_inputs(&mut self, players: usize, needs_pointer: bool) -> Vec<PlayerInput>;
}

pub enum FileChoice {
    Chosen(PathBuf),
    Cancelled,
    /// The system has no file dialog, so the path must be typed.
    NoDialog,
    #[cfg(browser)]
    Failed(Error),
}

/// What a file is being chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FilePurpose {
    Open,
    OpenLink,
    Save,
    UseLevel,
    UseTuning,
    SaveTuning,
    Compare,
    ExportRange,
    Picture,
    OpenFolder,
    Export(TableKind),
}

/// One of the library's results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TableKind {
    Runs,
    Hits,
    Sweep,
    Inbox,
}

impl FilePurpose {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a session, trace, level or project",
            Self::OpenLink => "Open a link",
            Self::Save => "Save the session",
            Self::UseLevel => "Use a level file",
            Self::UseTuning => "Use a tuning file",
            Self::SaveTuning => "Save the tuning",
            Self::Compare => "Compare with a session or trace",
            Self::ExportRange => "Export the loop as a session",
            Self::Picture => "Save a picture: a .png of this tick, or a .gif",
            Self::OpenFolder => "Open a folder of runs",
            Self::Export(_) => "Export as .csv or .json",
        }
    }

    /// The extension of the file that is written; `None` where one is read.
    pub fn writes(self) -> Option<&'static str> {
        match self {
            Self::Save | Self::ExportRange => Some("ticks"),
            Self::Picture => Some("gif"),
            Self::SaveTuning => Some("ron"),
            Self::Export(_) => Some("csv"),
            Self::Open | Self::OpenLink | Self::OpenFolder | Self::UseLevel | Self::UseTuning | Self::Compare => None,
        }
    }
}
