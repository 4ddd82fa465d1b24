//! The window's layouts, of which a project or a flag can name the one to start in.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
pub enum LayoutKind {
    /// For developers
    #[default]
    Debug,
    /// For designers
    Tune,
    /// For testers: the game fills the window
    Play,
    /// For leads and designers: a folder of runs
    Library,
}
