//! What is printed on each key of this keyboard.
//!
//! A position is named by the key that a US keyboard has there. The system is asked where it can be;
//! elsewhere, each key's label is learnt when it is first pressed.

use std::collections::HashMap;

use eframe::egui::Key;

/// The rows of a US keyboard, each with the scan code of its first key. Digits keep their label everywhere.
const ROWS: [(u8, &str); 4] = [(12, "-="), (16, "QWERTYUIOP[]"), (30, "ASDFGHJKL;'`"), (43, "\\ZXCVBNM,./")];

#[derive(Clone, Debug, Default)]
pub struct KeyboardLayout(HashMap<Key, char>);

fn scan_codes() -> impl Iterator<Item = (u8, Key)> {
    let keys = ROWS.into_iter().flat_map(|(first, row)| (first..).zip(row.chars()));
    keys.filter_map(|(code, character)| Some((code, key_of(character)?)))
}

fn key_of(character: char) -> Option<Key> {
    Key::from_name(character.encode_utf8(&mut [0; 4]))
}

/// The character that a key types, for all but such as Space and the arrows.
fn character_of(key: Key) -> Option<char> {
    ('!'..='~').find(|character| !character.is_ascii_lowercase() && key_of(*character) == Some(key))
}

pub fn is_character(key: Key) -> bool {
    character_of(key).is_some()
}

/// Whether a US keyboard has a key that types this without Shift.
pub fn is_position(key: Key) -> bool {
    character_of(key).is_some_and(|character| character.is_ascii_digit()) || scan_codes().any(|(_, own)| own == key)
}

pub fn label(key: Key) -> String {
    character_of(key).map_or_else(|| key.name().to_owned(), String::from)
}

impl KeyboardLayout {
    pub fn of_system() -> Self {
        let typed_by = system::characters();
        let label = |(code, position)| Some((position, typed_by(code)?.to_ascii_uppercase()));
        Self(
            scan_codes().filter_map(label).filter(|(_, label)| !label.is_control() && !label.is_whitespace()).collect(),
        )
    }

    /// From a press with no modifier held.
    pub fn learn(&mut self, position: Key, typed: Key) {
        // A key that egui has no name for is reported as its position, and so agrees with what is known.
        let is_news = self.key_at(position) != typed && scan_codes().any(|(_, own)| own == position);
        if let (true, Some(character)) = (is_news, character_of(typed)) {
            self.0.insert(position, character);
        }
    }

    /// What the key types with no modifier held.
    pub fn key_at(&self, position: Key) -> Key {
        self.0.get(&position).and_then(|character| key_of(*character)).unwrap_or(position)
    }

    pub fn label_at(&self, position: Key) -> String {
        self.0.get(&position).map_or_else(|| label(position), char::to_string)
    }
}

#[cfg(target_os = "linux")]
mod system {
    use x11rb::protocol::xproto::{ConnectionExt, GetKeyboardMappingReply};

    /// X numbers its keys from here.
    const FIRST_KEYCODE: u8 = 8;
    const KEYS: u8 = 64;
    /// Accents that wait for their letter have keysyms of their own.
    const FIRST_DEAD_KEY: u32 = 0xFE50;
    const DEAD_KEYS: &str = "`´^~¯˘˙¨";

    fn mapping() -> Option<GetKeyboardMappingReply> {
        let (connection, _) = x11rb::connect(None).ok()?;
        connection.get_keyboard_mapping(FIRST_KEYCODE, KEYS).ok()?.reply().ok()
    }

    /// Latin-1 alone, in which a keysym is its character. Keyboards of other scripts show the US label too.
    pub fn characters() -> impl Fn(u8) -> Option<char> {
        let mapping = mapping().unwrap_or_default();
        move |code| {
            let keysym = mapping.keysyms.get(usize::from(code) * usize::from(mapping.keysyms_per_keycode))?;
            let accent = keysym.checked_sub(FIRST_DEAD_KEY).and_then(|index| DEAD_KEYS.chars().nth(index as usize));
            accent.or(u8::try_from(*keysym).ok().map(char::from))
        }
    }
}

#[cfg(windows)]
#[expect(unsafe_code, reason = "winit tells no key's label before it is pressed")]
mod system {
    use windows_sys::Win32::UI::Input::KeyboardAndMouse::{MAPVK_VK_TO_CHAR, MAPVK_VSC_TO_VK, MapVirtualKeyW};

    /// Set for an accent that waits for its letter.
    const DEAD_KEY: u32 = 1 << 31;

    pub fn characters() -> impl Fn(u8) -> Option<char> {
        |code| {
            // SAFETY: the function takes and returns plain numbers.
            let typed = unsafe { MapVirtualKeyW(MapVirtualKeyW(code.into(), MAPVK_VSC_TO_VK), MAPVK_VK_TO_CHAR) };
            char::from_u32(typed & !DEAD_KEY)
        }
    }
}

#[cfg(not(any(target_os = "linux", windows)))]
mod system {
    pub fn characters() -> impl Fn(u8) -> Option<char> {
        |_| None
    }
}
