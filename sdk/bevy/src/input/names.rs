//! The names that keys and buttons have in a session. They are those of the debugger's own keyboard, so that a run
//! can be taken over there.

use std::sync::LazyLock;

use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::reflect::Typed;
use bevy::reflect::enums::{DynamicEnum, DynamicVariant};

const KEY_PREFIXES: [&str; 3] = ["Key", "Digit", "Arrow"];
/// Bevy's name, and the debugger's.
const RENAMED_KEYS: [(&str, &str); 4] =
    [("Equal", "Equals"), ("Backquote", "Backtick"), ("BracketLeft", "OpenBracket"), ("BracketRight", "CloseBracket")];

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Button {
    Key(KeyCode),
    Mouse(MouseButton),
    Pad(GamepadButton),
}

static NAMES: LazyLock<HashMap<Button, String>> = LazyLock::new(|| {
    let mouse_name = |name: &str| if name == "Left" { "Click".to_owned() } else { format!("{name}Click") };
    let keys = variants().map(|(key, name)| (Button::Key(key), key_name(name).to_owned()));
    let mouse = variants().map(|(button, name)| (Button::Mouse(button), mouse_name(name)));
    let pad = variants().map(|(button, name)| (Button::Pad(button), format!("Pad{name}")));
    keys.chain(mouse).chain(pad).collect()
});

/// In lower case too.
static BY_NAME: LazyLock<HashMap<String, Button>> = LazyLock::new(|| {
    NAMES.iter().flat_map(|(button, name)| [(name.clone(), *button), (name.to_lowercase(), *button)]).collect()
});

impl Button {
    /// `None` for one that Bevy knows only by a number.
    pub fn name(self) -> Option<&'static str> {
        NAMES.get(&self).map(String::as_str)
    }

    pub fn named(name: &str) -> Option<Self> {
        BY_NAME.get(name).or_else(|| BY_NAME.get(&name.to_lowercase())).copied()
    }
}

/// Those that hold no data.
fn variants<E: FromReflect + Typed>() -> impl Iterator<Item = (E, &'static str)> {
    let names = E::type_info().as_enum().map_or(&[][..], |info| info.variant_names());
    let units = names.iter().filter(|name| !["Unidentified", "Other"].contains(name));
    units.filter_map(|name| Some((E::from_reflect(&DynamicEnum::new(*name, DynamicVariant::Unit))?, *name)))
}

fn key_name(variant: &str) -> &str {
    let renamed = RENAMED_KEYS.iter().find(|(bevy, _)| *bevy == variant).map(|(_, ours)| *ours);
    renamed.or_else(|| KEY_PREFIXES.iter().find_map(|prefix| variant.strip_prefix(prefix))).unwrap_or(variant)
}

#[test]
fn every_button_has_a_name_of_its_own() {
    for (button, name) in NAMES.iter() {
        assert_eq!(Button::named(&name.to_uppercase()), Some(*button));
    }
    assert_eq!(Button::Key(KeyCode::ArrowLeft).name(), Some("Left"));
    assert_eq!(Button::named("a"), Some(Button::Key(KeyCode::KeyA)));
    assert_eq!(Button::named("RightClick"), Some(Button::Mouse(MouseButton::Right)));
    assert_eq!(Button::named("PadDPadUp"), Some(Button::Pad(GamepadButton::DPadUp)));
}
