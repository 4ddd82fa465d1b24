//! The View menu: overlays, cameras, the layout and the theme.

use eframe::egui::Key;

use crate::ui::action::{Action, Message, Signal, plain};
use crate::ui::overlays::Overlays;

pub const FOLLOW: Action = Action::new("Follow", "Keeps the selected thing in the middle of the viewport", |state| {
    vec![
        Message::SetOverlays(Overlays { follow: !state.overlays.follow, ..state.overlays }),
        Signal::RecenterCamera.into(),
    ]
})
.keys(&[plain(Key::F)])
.checked_when(|state| state.overlays.follow);

pub const TRAIL: Action =
    Action::new("Trail", "Where the selected thing has been, and dotted, where it will go", |state| {
        vec![Message::SetOverlays(Overlays { trail: !state.overlays.trail, ..state.overlays })]
    })
    .keys(&[plain(Key::R)])
    .checked_when(|state| state.overlays.trail);

pub const HIT_BOXES: Action = Action::new("Hit boxes", "Outlines the boxes that the game collides with", |state| {
    vec![Message::SetOverlays(Overlays { hit_boxes: !state.overlays.hit_boxes, ..state.overlays })]
})
.keys(&[plain(Key::H)])
.checked_when(|state| state.overlays.hit_boxes);

pub const RESET_CAMERA: Action =
    Action::new("Reset the camera", "Undoes panning and zooming; or double-click the viewport", |_| {
        vec![Signal::ResetCamera.into()]
    });

pub const FIT_TIMELINE: Action =
    Action::new("Fit the timeline", "Shows the whole run; Ctrl and the wheel zoom in", |_| vec![Message::FitTimeline]);

pub const RESET_LAYOUT: Action =
    Action::new("Reset the layout", "Puts every panel back in its usual place", |_| vec![Message::ResetLayout]);

pub const SWITCH_THEME: Action =
    Action::new("Switch between dark and light", "Changes the colours", |_| vec![Message::SwitchTheme]).when(|_| true);
