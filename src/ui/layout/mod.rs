//! The window's layouts: one for each kind of user, each docked freely and remembered between runs.
//!
//! An [`Arrangement`] says where the panels of one layout are, and `dock` draws them. [`OpenPanels`] has the
//! panels' own state, which all layouts share and which lasts as long as the workspace.

mod arrangement;
mod dock;
mod panel_id;

pub use arrangement::Arrangement;
pub use dock::{OpenPanels, Shown};

use serde::{Deserialize, Serialize};

use crate::project::LayoutKind;
use crate::ui::panels::PANELS;

#[derive(Serialize, Deserialize)]
#[serde(default)]
pub struct Layouts {
    chosen: LayoutKind,
    debug: Arrangement,
    tune: Arrangement,
    play: Arrangement,
    library: Arrangement,
    /// Beside the ways in, until the user takes one.
    #[serde(skip)]
    first_minute: Option<Arrangement>,
}

impl Default for Layouts {
    fn default() -> Self {
        let [debug, tune, play, library] =
            [LayoutKind::Debug, LayoutKind::Tune, LayoutKind::Play, LayoutKind::Library].map(Arrangement::usual);
        Self { chosen: LayoutKind::default(), debug, tune, play, library, first_minute: None }
    }
}

impl Layouts {
    /// From a window that had only one layout.
    pub fn adopt_as_debug(&mut self, mut arrangement: Arrangement) {
        arrangement.add_beside("Entities", "State");
        arrangement.add_beside("Inspector", "Watches");
        self.debug = arrangement;
    }

    /// `None` in the first minute.
    pub fn kind(&self) -> Option<LayoutKind> {
        self.first_minute.is_none().then_some(self.chosen)
    }

    pub fn choose(&mut self, kind: LayoutKind) {
        self.chosen = kind;
        self.first_minute = None;
    }

    pub fn set_first_minute(&mut self, is_first_minute: bool) {
        self.first_minute = is_first_minute.then(Arrangement::first_minute);
    }

    pub fn current(&mut self) -> &mut Arrangement {
        match (&mut self.first_minute, self.chosen) {
            (Some(arrangement), _) => arrangement,
            (None, LayoutKind::Debug) => &mut self.debug,
            (None, LayoutKind::Tune) => &mut self.tune,
            (None, LayoutKind::Play) => &mut self.play,
            (None, LayoutKind::Library) => &mut self.library,
        }
    }

    pub fn reset(&mut self) {
        self.first_minute = None;
        *self.current() = Arrangement::usual(self.chosen);
    }

    /// Brings the panel to the front. If this layout lacks it, it is added, unless that would crowd the game in Play.
    pub fn show_panel(&mut self, title: &'static str) {
        self.first_minute = None;
        if PANELS.iter().any(|kind| kind.title == title && kind.is_of_library) {
            self.chosen = LayoutKind::Library;
        } else if self.chosen == LayoutKind::Library || (self.chosen == LayoutKind::Play && !self.play.has(title)) {
            self.chosen =
                if self.tune.has(title) && !self.debug.has(title) { LayoutKind::Tune } else { LayoutKind::Debug };
        }
        self.current().bring_to_front(title);
    }
}
