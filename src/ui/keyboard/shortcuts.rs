//! The keys that are the debugger's own.

use eframe::egui::{Context, Event, Key, KeyboardShortcut, Modifiers};

use crate::ui::action::Action;
use crate::ui::actions;

/// A shortcut, and the title of the panel that it focuses.
pub type PanelKey = (KeyboardShortcut, &'static str);

/// Who the keys are for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Focus {
    Dialog,
    TextField,
    Game,
    /// A button or the like, reached with Tab, which needs Space and the arrows.
    Widget,
    Debugger,
}

impl Focus {
    pub fn of(ctx: &Context, has_dialog: bool, is_live: bool) -> Self {
        if has_dialog {
            Self::Dialog
        } else if ctx.text_edit_focused() {
            Self::TextField
        } else if is_live {
            Self::Game
        } else if ctx.egui_wants_keyboard_input() {
            Self::Widget
        } else {
            Self::Debugger
        }
    }

    pub fn action_for(self, key: Key, modifiers: Modifiers) -> Option<Action> {
        if self.allows(key, modifiers) {
            actions::all().find(|action| action.shortcuts.iter().any(|shortcut| is_pressed(shortcut, key, modifiers)))
        } else {
            None
        }
    }

    /// The title of the panel that the keys focus. On a Mac they type characters, which a text field needs.
    pub fn panel_for(self, key: Key, modifiers: Modifiers, panels: &[PanelKey]) -> Option<&'static str> {
        let is_typing = self == Self::TextField && cfg!(target_os = "macos");
        let (_, title) = panels.iter().find(|(shortcut, _)| is_pressed(shortcut, key, modifiers))?;
        (self != Self::Dialog && !is_typing).then_some(title)
    }

    fn allows(self, key: Key, modifiers: Modifiers) -> bool {
        match self {
            Self::Dialog => false,
            Self::TextField => is_function_key(key) || (modifiers.command && !matches!(key, Key::Z | Key::Y)),
            Self::Widget | Self::Game => !matches!(key, Key::Space | Key::ArrowLeft | Key::ArrowRight),
            Self::Debugger => true,
        }
    }
}

fn is_pressed(shortcut: &KeyboardShortcut, key: Key, modifiers: Modifiers) -> bool {
    shortcut.logical_key == key && modifiers.matches_exact(shortcut.modifiers)
}

pub fn is_function_key(key: Key) -> bool {
    key.name().strip_prefix('F').is_some_and(|number| number.parse::<u8>().is_ok())
}

/// eframe would take these before a game could have them, so they are translated here. A paste has no text yet.
pub fn clipboard_event(key: Key, modifiers: Modifiers) -> Option<Event> {
    let is_command = modifiers.command_only();
    match key {
        Key::Cut => Some(Event::Cut),
        Key::X if is_command => Some(Event::Cut),
        Key::Delete if cfg!(windows) && modifiers.shift => Some(Event::Cut),
        Key::Copy => Some(Event::Copy),
        Key::C if is_command => Some(Event::Copy),
        Key::Insert if cfg!(windows) && modifiers.ctrl => Some(Event::Copy),
        Key::Paste => Some(Event::Paste(String::new())),
        Key::V if is_command => Some(Event::Paste(String::new())),
        Key::Insert if cfg!(windows) && modifiers.shift => Some(Event::Paste(String::new())),
        _ => None,
    }
}
