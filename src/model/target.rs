//! The things that can be opened in place of what is open now.

use std::path::PathBuf;
use std::sync::Arc;

use super::feeds::LinkedFiles;
use super::launch::Launch;
use crate::base::Tick;
use crate::library::Setting;
use crate::ops::link::is_web_address;
use crate::project::LayoutKind;
use crate::relay::JoinOptions;
use crate::sim::{Overrides, Start};
use crate::source::TraceOptions;

#[derive(Clone, Debug, PartialEq)]
pub enum OpenTarget {
    Demo,
    File(PathBuf),
    /// Read in this way from now on.
    Trace(PathBuf, TraceOptions),
    /// From the library.
    Moment(Moment),
    /// The bytes of a session that has no file, and its name.
    Found(Arc<[u8]>, String),
    Journal(PathBuf),
    /// The whole address.
    Link(String),
    /// A new game of this name, or of the default one.
    Game(Option<String>),
    NewGame(Box<NewGame>),
    Relay(Box<RelaySetup>),
    /// What the command line named, with its flags.
    AsLaunched,
}

/// A tick of a run, as it was recorded or under one setting of a sweep.
#[derive(Clone, Debug, PartialEq)]
pub struct Moment {
    pub file: PathBuf,
    /// `None` to begin where the file does, such as before its bug.
    pub tick: Option<Tick>,
    pub setting: Setting,
}

/// A new game on the set-up of an earlier one, but for `changes`.
#[derive(Clone, Debug, PartialEq)]
pub struct NewGame {
    pub game: String,
    pub start: Start,
    pub links: LinkedFiles,
    pub changes: Overrides,
}

#[derive(Clone, Debug, PartialEq)]
pub struct RelaySetup {
    /// Which of this program's games, if not the default.
    pub game: Option<String>,
    pub join_options: JoinOptions,
    pub hosting: Option<Hosting>,
    /// The files whose changes go to everyone.
    pub links: LinkedFiles,
}

/// Who can reach a relay that the window hosts.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hosting {
    ThisComputer,
    Network,
}

impl OpenTarget {
    /// Where a link was given in place of a file.
    pub fn link_in(path: &std::path::Path) -> Option<Self> {
        path.to_str().filter(|text| is_web_address(text)).map(|url| Self::Link(url.to_owned()))
    }

    pub(super) fn at_launch(launch: &Launch) -> Self {
        if let Some(join_options) = launch.join_options.as_deref().cloned() {
            let level = join_options.start.as_ref().and_then(|start| launch.overrides.level_request(start.seed));
            let links = LinkedFiles { level, tuning: launch.overrides.tuning.clone(), library: None };
            return Self::Relay(Box::new(RelaySetup { game: launch.game.clone(), join_options, hosting: None, links }));
        }
        if let Some(link) = launch.file.as_deref().and_then(Self::link_in) {
            return link;
        }
        let is_bare = launch.file.is_none() && launch.game.is_none() && launch.overrides.is_empty();
        let is_for_playing = launch.layout == Some(LayoutKind::Play);
        if is_bare && launch.demo.is_some() && !is_for_playing { Self::Demo } else { Self::AsLaunched }
    }
}
