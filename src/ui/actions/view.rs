//! The View menu: layouts, overlays, cameras and the theme.

use eframe::egui::Key;

use crate::project::LayoutKind;
use crate::ui::action::{Action, Message, Signal, ctrl, plain};
use crate::ui::overlays::Overlays;

pub const DEBUG_LAYOUT: Action =
    Action::new("Debug", "For developers: values, breakpoints, the log and the timeline", |_| {
        vec![Message::ChooseLayout(LayoutKind::Debug)]
    })
    .keys(&[ctrl(Key::Num1)])
    .checked_when(|state| state.layout == Some(LayoutKind::Debug))
    .when(|state| state.model.workspace.is_some())
    .with_suffix(|_| Some("layout".to_owned()));

pub const TUNE_LAYOUT: Action =
    Action::new("Tune", "For designers: the tuning, and what comes of each variant", |_| {
        vec![Message::ChooseLayout(LayoutKind::Tune)]
    })
    .keys(&[ctrl(Key::Num2)])
    .checked_when(|state| state.layout == Some(LayoutKind::Tune))
    .when(|state| state.model.workspace.is_some())
    .with_suffix(|_| Some("layout".to_owned()));

pub const PLAY_LAYOUT: Action = Action::new("Play", "For testers: the game, and one button to report a bug", |_| {
    vec![Message::ChooseLayout(LayoutKind::Play)]
})
.keys(&[ctrl(Key::Num3)])
.checked_when(|state| state.is_for_playing())
.when(|state| state.model.workspace.is_some())
.with_suffix(|_| Some("layout".to_owned()));

pub const LIBRARY_LAYOUT: Action =
    Action::new("Library", "For leads and designers: a folder of runs, with maps, sweeps and a bug inbox", |_| {
        vec![Message::ChooseLayout(LayoutKind::Library)]
    })
    .keys(&[ctrl(Key::Num4)])
    .checked_when(|state| state.is_in_library())
    .when(|_| true)
    .with_suffix(|_| Some("layout".to_owned()))
    .desktop_only();

pub const LAYOUTS: [Action; 4] = [DEBUG_LAYOUT, TUNE_LAYOUT, PLAY_LAYOUT, LIBRARY_LAYOUT];

pub const FOLLOW: Action = Action::new("Follow", "Keeps the selected thing in the middle of the viewport", |state| {
    let mut overlays = state.overlays;
    if let Some(work) = state.work() {
        *overlays.follow_switch(work) ^= true;
    }
    vec![Message::SetOverlays(overlays), Signal::RecenterCamera.into()]
})
.keys(&[plain(Key::F)])
.checked_when(|state| state.work().is_some_and(|work| state.overlays.follows(work)));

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

pub const VISUAL_LOG: Action =
    Action::new("Visual log", "Draws what each step tested, also while the Log panel is not in front", |state| {
        vec![Message::SetOverlays(Overlays { visual_log: !state.overlays.visual_log, ..state.overlays })]
    })
    .keys(&[plain(Key::V)])
    .checked_when(|state| state.overlays.visual_log);

pub const RESET_CAMERA: Action =
    Action::new("Reset the camera", "Undoes panning and zooming; or double-click the viewport", |_| {
        vec![Signal::ResetCamera.into()]
    });

pub const FIT_TIMELINE: Action =
    Action::new("Fit the timeline", "Shows the whole run; Ctrl and the wheel zoom in", |_| vec![Message::FitTimeline]);

pub const RESET_LAYOUT: Action =
    Action::new("Reset the layout", "Puts every panel of this layout back in its usual place", |_| {
        vec![Message::ResetLayout]
    })
    .when(|state| state.work().is_some() || state.is_in_library());

pub const SWITCH_THEME: Action =
    Action::new("Switch between dark and light", "Changes the colours", |_| vec![Message::SwitchTheme]).when(|_| true);
