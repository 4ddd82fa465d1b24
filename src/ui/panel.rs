//! What a panel is: a [`Panel`] that draws it, and a [`PanelKind`] that names it and makes one.

use eframe::egui::Ui;

use super::action::Signal;
use super::time_axis::TimeAxis;
use super::view::View;

/// It keeps only its own view state, which is made anew when something else is opened.
pub trait Panel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, axis: &mut TimeAxis);

    /// Returns whether the panel should come to the front.
    fn on_signal(&mut self, _signal: &Signal) -> bool {
        false
    }
}

/// Where a panel is docked until the user moves it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum DockArea {
    Left,
    Center,
    Bottom,
    TopRight,
    MiddleRight,
    BottomRight,
}

#[derive(Clone, Copy)]
pub struct PanelKind {
    /// One word, which also names it in the saved layout.
    pub title: &'static str,
    pub area: DockArea,
    /// Such a panel is dimmed while the tick at the playhead is still being computed.
    pub shows_one_tick: bool,
    /// In points.
    pub margin: i8,
    pub new: fn() -> Box<dyn Panel>,
}

impl PanelKind {
    pub const fn of<P: Panel + Default + 'static>(title: &'static str, area: DockArea) -> Self {
        Self { title, area, shows_one_tick: false, margin: 6, new: || Box::new(P::default()) }
    }

    pub const fn showing_one_tick(self) -> Self {
        Self { shows_one_tick: true, ..self }
    }

    pub const fn without_margin(self) -> Self {
        Self { margin: 0, ..self }
    }
}
