//! What a panel is: a [`Panel`] that draws it, and a [`PanelKind`] that names it and makes one.

use eframe::egui::{Key, KeyboardShortcut, Modifiers, Ui};

use super::action::{Signal, WindowState};
use super::library_view::LibraryView;
use super::time_axis::TimeAxis;
use super::view::View;
use crate::model::Workspace;

/// It keeps only its own view state, which is made anew when something else is opened.
pub trait Panel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis);

    /// Controls for the free end of its tab bar, from right to left.
    fn show_beside_tab(&mut self, _: &mut Ui, _: &mut View<'_>, _: &mut TimeAxis) {}

    /// Returns whether the panel should come to the front.
    fn on_signal(&mut self, _signal: &Signal) -> bool {
        false
    }
}

/// A panel about many runs. Its state is made anew when another folder is opened.
pub trait LibraryPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut LibraryView<'_>);

    fn show_beside_tab(&mut self, _: &mut Ui, _: &mut LibraryView<'_>) {}

    fn on_signal(&mut self, _signal: &Signal) -> bool {
        false
    }
}

/// In place of a panel that is not offered.
struct Absent;

impl Panel for Absent {
    fn show(&mut self, _: &mut Ui, _: &mut View<'_>, _: &mut TimeAxis) {}
}

pub enum AnyPanel {
    OfRun(Box<dyn Panel>),
    OfLibrary(Box<dyn LibraryPanel>),
}

#[derive(Clone, Copy)]
pub struct PanelKind {
    /// One word, which also names it in the saved layout.
    pub title: &'static str,
    pub help: &'static str,
    /// Brings it to the front, with the keyboard on its first control.
    pub shortcut: KeyboardShortcut,
    /// In a layout that lacks it, it becomes a tab beside the first of these that is there, or else the viewport.
    pub neighbours: &'static [&'static str],
    /// False where it could never work.
    pub is_offered: bool,
    /// Where it does not, its tab is not shown.
    pub applies: fn(&WindowState<'_>) -> bool,
    /// Such a panel is dimmed while the tick at the playhead is still being computed.
    pub shows_one_tick: bool,
    /// If not, its shortcut gives the keyboard back to the debugger and the game.
    pub takes_focus: bool,
    /// In points.
    pub margin: i8,
    /// It shows in the Library layout, and in no other.
    pub is_of_library: bool,
    pub new: fn() -> AnyPanel,
}

impl PanelKind {
    /// Its shortcut is Alt with `key`.
    pub const fn of<P: Panel + Default + 'static>(title: &'static str, key: Key, help: &'static str) -> Self {
        Self::new(title, key, help, || AnyPanel::OfRun(Box::new(P::default())))
    }

    pub const fn of_library<P: LibraryPanel + Default + 'static>(
        title: &'static str,
        key: Key,
        help: &'static str,
    ) -> Self {
        let kind = Self::new(title, key, help, || AnyPanel::OfLibrary(Box::new(P::default())));
        Self {
            is_of_library: true,
            ..kind.beside(&["Map", "Runs"]).when(|state| state.library().is_some()).desktop_only()
        }
    }

    const fn new(title: &'static str, key: Key, help: &'static str, new: fn() -> AnyPanel) -> Self {
        Self {
            title,
            help,
            shortcut: KeyboardShortcut::new(Modifiers::ALT, key),
            neighbours: &["Breakpoints", "Compare"],
            applies: |state| state.work().is_some(),
            is_offered: true,
            shows_one_tick: false,
            takes_focus: true,
            margin: 6,
            is_of_library: false,
            new,
        }
    }

    pub const fn beside(self, neighbours: &'static [&'static str]) -> Self {
        Self { neighbours, ..self }
    }

    pub const fn when(self, applies: fn(&WindowState<'_>) -> bool) -> Self {
        Self { applies, ..self }
    }

    pub const fn desktop_only(self) -> Self {
        if cfg!(browser) {
            Self { is_offered: false, new: || AnyPanel::OfRun(Box::new(Absent)), ..self.when(|_| false) }
        } else {
            self
        }
    }

    pub const fn for_sessions(self) -> Self {
        self.when(|state| state.work_is(|work| work.session().is_some()))
    }

    pub const fn for_replays(self) -> Self {
        self.when(|state| state.work_is(Workspace::can_replay))
    }

    pub const fn showing_one_tick(self) -> Self {
        Self { shows_one_tick: true, ..self }
    }
}
