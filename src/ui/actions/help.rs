//! The Help menu.

use eframe::egui::Key;

use crate::ui::action::{Action, DialogKind, ctrl, plain};

pub const PALETTE: Action =
    Action::new("Find a command…", "Lists every action", |_| vec![DialogKind::Palette.into()])
        .keys(&[ctrl(Key::P)])
        .when(|_| true);

pub const KEYS_AND_CONDITIONS: Action =
    Action::new("Keys and conditions", "The shortcuts, and the condition language by example", |_| {
        vec![DialogKind::Help.into()]
    })
    .keys(&[plain(Key::F1)])
    .when(|_| true);
