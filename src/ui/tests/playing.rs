//! Playing the built-in games in the window.

use eframe::egui::Key;
use egui_kittest::kittest::Queryable;

use super::{Window, launch, sample};
use crate::base::Tick;
use crate::model::Launch;
use crate::sim::Overrides;

#[test]
fn a_second_player_is_added_and_rebound_in_the_window() {
    let mut window = Window::start(Launch { demo: None, ..launch(None) });
    window.press(Key::F6);
    window.0.key_press_modifiers(eframe::egui::Modifiers::COMMAND, Key::P);
    window.0.run_steps(3);
    window.type_into("Type a command", "another player");
    window.0.key_press(Key::Enter);
    window.expect("Player 2:");
    window.press(Key::F6);
    window.command("game's keys");
    window.click("jump of player 2");
    window.press(Key::K);
    window.expect("K (jump)");
    window.click("Close");

    window.0.key_down(Key::ArrowRight);
    window.0.key_press(Key::K);
    window.press(Key::F10);
    assert!(window.shows("player: Run"));
    assert!(window.shows("players[1]: Jump"));
    window.0.key_press(Key::CloseBracket);
    window.press(Key::F10);
    assert!(window.shows("patrols[0]: "));
}

#[test]
fn the_ai_s_commands_have_lanes() {
    let mut window = Window::open(&sample("play-through.ticks"));
    window.submit("Filter the lanes", "ai");
    assert!(window.shows("Lane ai.patrols[1]"));
    let told = &window.work().indexer().overview().unwrap().commands[&("patrols", 0)];
    assert_eq!(told.states().map(|state| told.name(state)).collect::<Vec<_>>(), ["left", "right"]);
}

#[test]
fn every_panel_shows_the_racer() {
    let mut window = Window::open(&sample("speedway.ticks"));
    window.go_to(600);
    let expected = [
        ("State", "car.speed ="),
        ("Timeline", "Lane car.motion"),
        ("Events", "car.motion"),
        ("Tuning", "turn_rate"),
        ("Inputs", "throttle"),
        ("Machine", "Grip"),
        ("Viewport", "8 ghosts, 8 driven by the AI"),
    ];
    for (title, text) in expected {
        window.command(&format!("show {title}"));
        assert!(window.shows(text), "{title}");
    }
}

#[test]
fn a_race_finished_live_goes_into_the_library() {
    let overrides = Overrides { values: vec!["autopilot=true".parse().unwrap()], ..Overrides::default() };
    let mut window = Window::start(Launch { game: Some("racer".to_owned()), overrides, ..launch(None) });
    for _ in 0..6 {
        window.0.key_press(Key::Plus);
    }
    window.expect("kept in the library as speedway/slot-");
    assert!(window.work().playhead() > Tick(2_000));
    assert!(window.0.query_by_label_contains("left out").is_none());
}
