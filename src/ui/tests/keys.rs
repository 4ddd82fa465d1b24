//! Other people's keyboards.

use std::fs;

use eframe::egui::{Event, Key, Modifiers};
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::{Window, launch};
use crate::model::Launch;
use crate::sim::{Catalog, NativeBackend};
use crate::{Game, Input, Setup, Spec};

const BUTTONS: [(&str, &str); 5] = [("up", "W"), ("down", "S"), ("fire", "X"), ("first", "1"), ("duck", "ControlLeft")];

/// Its state is the names of the buttons that are held.
#[derive(Serialize, Deserialize)]
struct Echo {
    held: String,
}

impl Game for Echo {
    type Level = ();
    type Tuning = ();
    type Command = ();

    fn spec() -> Spec<Self> {
        BUTTONS.into_iter().fold(Spec::new("echo"), |spec, (name, key)| spec.button(name, &[key]))
    }

    fn new(_: &Setup<Self>) -> Self {
        Self { held: String::new() }
    }

    fn step(&mut self, _: &Setup<Self>, inputs: &[Input]) {
        self.held =
            BUTTONS.map(|(name, _)| name).into_iter().filter(|name| inputs[0].held(name)).collect::<Vec<_>>().join(" ");
    }
}

fn echo(bindings: &str) -> (Window, TempDir) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("keys.ron");
    fs::write(&path, bindings).unwrap();
    (
        Window::paused(Launch {
            catalog: Catalog::of(vec![NativeBackend::<Echo>::backend()]),
            bindings: Some(path),
            ..launch(None)
        }),
        folder,
    )
}

impl Window {
    fn key(&mut self, position: Key, typed: Key, modifiers: Modifiers, pressed: bool) {
        self.0.event_modifiers(
            Event::Key { key: typed, physical_key: Some(position), pressed, repeat: false, modifiers },
            modifiers,
        );
    }

    fn tap(&mut self, position: Key, typed: Key) {
        self.key(position, typed, Modifiers::NONE, true);
        self.key(position, typed, Modifiers::NONE, false);
    }

    fn held_on_next_tick(&mut self) -> String {
        self.step_on(1);
        self.value("held").plain()
    }
}

#[test]
fn a_key_does_not_stick_when_shift_changes_what_it_types() {
    let (mut window, _folder) = echo("(players: [])");
    window.key(Key::Num1, Key::Num1, Modifiers::NONE, true);
    assert_eq!(window.held_on_next_tick(), "first");
    window.key(Key::Num1, Key::Exclamationmark, Modifiers::SHIFT, false);
    assert_eq!(window.held_on_next_tick(), "");
}

#[test]
fn a_game_s_keys_go_by_position_and_are_shown_by_label() {
    let (mut window, _folder) = echo("(players: [])");
    window.tap(Key::Z, Key::W);
    assert_eq!(window.held_on_next_tick(), "");
    window.tap(Key::W, Key::Z);
    assert_eq!(window.held_on_next_tick(), "up");
    assert!(window.shows("Z (up)"));
}

#[test]
fn a_name_in_a_bindings_file_is_a_label() {
    let (mut window, _folder) = echo(r#"(players: [{"fire": ["Z"]}])"#);
    window.expect("Z (fire)");
    window.tap(Key::W, Key::Z);
    assert_eq!(window.held_on_next_tick(), "fire");
}

#[test]
fn a_held_ctrl_swallows_no_game_key() {
    let (mut window, _folder) = echo("(players: [])");
    window.key(Key::X, Key::X, Modifiers::COMMAND, true);
    assert_eq!(window.held_on_next_tick(), "fire");
    window.key(Key::ControlLeft, Key::ControlLeft, Modifiers::COMMAND, true);
    window.key(Key::S, Key::S, Modifiers::COMMAND, true);
    assert_eq!(window.held_on_next_tick(), "down fire duck");
}

#[test]
fn rebinding_names_what_it_takes_and_leaves_the_function_keys_and_the_comments() {
    let (mut window, folder) = echo("// Mine.\n(players: [{\n    \"first\": [\"Q\"], // by its label\n}])\n");
    window.expect("Q (first)");
    window.command("game's keys");
    window.click("up of player 1");
    window.press(Key::F8);
    assert!(window.shows("F8 stays with the debugger"));
    window.press(Key::X);
    assert!(window.shows("X is taken from fire of player 1, which now has no key."));
    window.expect("X (up)");
    window.click("down of player 1");
    window.press(Key::U);
    assert!(window.shows("U is no longer the shortcut for \"Play or pause\""));

    let text = || fs::read_to_string(folder.path().join("keys.ron")).unwrap();
    for kept in ["// Mine.", "\"first\": [\"Q\"], // by its label", "\"@X\"", "\"@U\""] {
        assert!(text().contains(kept), "{kept} is not in {}", text());
    }
    window.expect("U (down)");
    window.click("Use the game's own keys");
    window.expect("W (up), S (down), X (fire), 1 (first)");
    assert!(text().starts_with("// Mine."));
}
