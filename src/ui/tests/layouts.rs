//! The three layouts, the first minute, and what is remembered of them.

use eframe::Storage;
use eframe::egui::{Key, Modifiers};

use super::{Window, launch, sample};
use crate::model::Launch;
use crate::project::LayoutKind;
use crate::ui::action::Message;
use crate::ui::panels::PANELS;
use crate::ui::preferences::Preferences;

struct Saved(String);

impl Storage for Saved {
    fn get_string(&self, _: &str) -> Option<String> {
        Some(self.0.clone())
    }

    fn set_string(&mut self, _: &str, value: String) {
        self.0 = value;
    }

    fn remove_string(&mut self, _: &str) {}

    fn flush(&mut self) {}
}

#[test]
fn the_one_layout_of_release_1_becomes_the_debug_layout() {
    let mut window = Window::open(&sample("ladder-top.ticks"));
    window.0.state_mut().preferences = Preferences::load(Some(&Saved(include_str!("one-layout.ron").to_owned())));
    assert_eq!(window.0.state().preferences.recent_files, [std::path::Path::new("run.ticks")]);
    window.settle();
    assert!(window.panel("Timeline").is_some() && window.panel("State").is_some());
    window.command("show compare");
    assert!(window.panel("Timeline").is_none(), "they share a place in that layout");
    assert!(window.shows("Scrubber"), "time stays in view");
    window.command("show inspector");
    assert!(window.panel("Inspector").is_some());
}

#[test]
fn each_layout_is_remembered_by_itself() {
    let mut window = Window::open(&sample("ladder-top.ticks"));
    window.command("show machine");
    window.click("Tune layout");
    window.command("show odds");
    let mut saved = Saved(String::new());
    eframe::set_value(&mut saved, eframe::APP_KEY, &window.0.state().preferences);

    let mut window = Window::open(&sample("ladder-top.ticks"));
    window.0.state_mut().preferences = Preferences::load(Some(&saved));
    window.settle();
    assert_eq!(window.layout(), Some(LayoutKind::Tune));
    assert!(window.panel("Odds").is_some() && window.panel("Machine").is_none());
    window.click("Debug layout");
    assert!(window.panel("Odds").is_none() && window.panel("Machine").is_some());
}

#[test]
fn a_shortcut_brings_each_panel_to_the_front() {
    let mut window = Window::open(&sample("ladder-top.ticks"));
    for kind in PANELS.iter().filter(|kind| !kind.is_of_library && kind.title != "Import") {
        window.press_with(kind.shortcut.modifiers, kind.shortcut.logical_key);
        assert!(window.panel(kind.title).is_some(), "{}", kind.title);
    }
}

#[test]
fn a_trace_has_no_tabs_that_need_a_game() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    std::fs::write(&path, "{\"score\":1}\n{\"score\":2}\n").unwrap();
    let mut window = Window::open(&path);
    assert!(window.shows("This file holds no pictures, and nothing in the state of tick 0 has an x and a y"));
    window.click("Tune layout");
    assert!(window.panel("Compare").is_some());
    assert!(!window.shows("Tuning") && !window.shows("Explore"));
}

#[test]
fn each_way_in_leads_to_its_layout() {
    let ways = [
        ("Find a moment in a run", LayoutKind::Debug),
        ("Change a value and see the outcome", LayoutKind::Tune),
        ("Play, and report a bug", LayoutKind::Play),
    ];
    for (way, kind) in ways {
        let mut window = Window::start(launch(None));
        window.press(Key::U);
        assert_eq!(window.layout(), None);
        window.activate(way);
        assert_eq!(window.layout(), Some(kind));
        if kind == LayoutKind::Play {
            window.until("a game has begun", |window| window.work().is_live());
        }
    }
}

#[test]
fn a_build_for_testers_starts_with_a_game_that_fills_the_window() {
    let mut window = Window::start(Launch { layout: Some(LayoutKind::Play), ..launch(None) });
    window.0.run_steps(3);
    assert!(window.work().is_live());
    assert!(window.panel("Viewport").unwrap().area() > 0.85 * 1280.0 * 720.0);
}

#[test]
fn the_inspector_the_lanes_and_the_log_follow_the_selection() {
    let mut window = Window::open(&sample("play-through.ticks"));
    window.go_to(100);
    assert!(window.shows("player.x = "));
    window.click("Entity patrols");
    window.click("Entity patrols[0]");
    assert!(window.shows("patrols[0].x = "));
    assert!(!window.shows("player.x = "));
    window.send(Message::ShowPanel("Events"));
    window.settle();
    assert!(window.shows("Only the states of patrols[0]") && !window.shows(": player.motion"));
    window.click("Show all");
    assert!(window.shows(": player.motion"));
    window.press_with(Modifiers::ALT, Key::V);
    assert!(!window.0.ctx.egui_wants_keyboard_input());
}
