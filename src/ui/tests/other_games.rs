use std::io::Write;

use eframe::egui::Key;

use super::{Window, launch};
use crate::model::Launch;
use crate::sim::Catalog;
use crate::tests::stub::Stub;
use crate::{Recorder, Setup};

/// The stub game, live but paused.
fn stub() -> Window {
    let mut window = Window::start(Launch { game: Some("stub".to_owned()), ..launch(None) });
    window.press(Key::F6);
    window
}

fn step_holding(window: &mut Window, key: Key) {
    window.0.key_press(key);
    window.0.key_press(Key::F10);
}

fn add(game: &mut Recorder<Stub>, ticks: u32) {
    for _ in 0..ticks {
        game.input(0).set_held("add", true);
        game.step().unwrap();
    }
}

#[test]
fn a_panic_or_a_hang_ends_on_the_last_good_tick_and_is_saved() {
    for (key, told) in [(Key::P, "panicked in `step` at src/tests/stub.rs"), (Key::H, "hung in `step`")] {
        let folder = tempfile::tempdir().unwrap();
        let mut window = stub();
        let last_good = window.tick();
        step_holding(&mut window, key);
        if key == Key::H {
            window.expect("Abandon this step");
            window.click("Abandon this step");
        }
        window.settle();
        assert!(window.shows(told));
        assert!(window.tick() == last_good);
        window.save_to(&folder.path().join("crash.ticks"));
        let verdict = crate::verify::<Stub>(folder.path()).unwrap_err().to_string();
        assert!(verdict.contains(&format!("reproduces: at tick {}", last_good + 1)), "{verdict}");
        assert!(Window::open(&folder.path().join("crash.ticks")).shows(told));
    }
}

#[test]
fn a_hang_in_draw_costs_only_that_picture() {
    let mut window = stub();
    step_holding(&mut window, Key::D);
    window.expect("Abandon this step");
    window.click("Abandon this step");
    assert!(window.shows("hung in `draw`"));
    assert!(window.shows("is_undrawable = true"));
    assert_eq!(window.work().session().unwrap().history().crash, None);
}

#[test]
fn a_panic_in_draw_leaves_the_state_readable() {
    let mut window = stub();
    window.0.key_down(Key::U);
    window.press(Key::F6);
    window.0.key_up(Key::U);
    assert!(window.shows("too ugly to draw"));
    assert!(window.shows("is_ugly = true"));
    window.press(Key::F10);
    assert!(!window.shows("too ugly to draw"));
}

#[test]
fn a_growing_session_is_followed_and_only_forced_breakpoints_pass_the_switch() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("live.ticks");
    let mut game = Recorder::<Stub>::create(&path, Setup::default()).unwrap();
    let mut window = Window::open(&path);
    add(&mut game, 2);
    window.expect("count = 2");
    assert!(window.shows("Following the file"));
    add(&mut game, 8);
    window.expect("Stopped: reached three (src/tests/stub.rs:");
    window.expect("/ 10");
    for key in [Key::Home, Key::B, Key::F5] {
        window.press(key);
    }
    assert!(window.shows("Stopped: reached six"));
    window.command("check determinism");
    assert!(window.shows("ok: all 10 ticks match"));
}

#[test]
fn a_trace_has_points_lanes_and_breakpoints_and_is_followed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    let line = |tick: u32| {
        format!(
            "{{\"tick\":{tick},\"hero\":{{\"x\":{tick},\"y\":1,\"mode\":\"{}\"}}}}\n",
            if tick < 104 { "Walk" } else { "Swim" }
        )
    };
    std::fs::write(&path, (100..110).map(line).collect::<String>() + "{\"tick\":110,").unwrap();
    let mut window = Window::open(&path);
    assert!(window.shows("Line 11, the last, is cut short"));
    assert!(window.shows("Lane hero.mode"));
    window.click("Game picture");
    assert_eq!(window.work().selection.as_ref().unwrap().to_string(), "hero");
    window.submit("New breakpoint condition", "hero.mode == Swim");
    window.press(Key::F5);
    assert!(window.shows("hero.x = 104 (changed: +1)"));
    write!(std::fs::File::options().append(true).open(&path).unwrap(), "\"hero\":null}}\n{}", line(111)).unwrap();
    window.expect("2 hits");
}

#[test]
fn a_session_of_an_absent_game_shows_its_marks_inputs_and_snapshots() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bug.ticks");
    let mut game = Recorder::<Stub>::in_memory(Setup::default()).unwrap();
    add(&mut game, 70);
    game.report_bug(&path, "odd", Some(&crate::Image::from_rgba(1, 1, &[9; 4]))).unwrap();
    let mut window = Window::start(Launch { catalog: Catalog::default(), ..launch(Some(&path)) });
    window.settle();
    window.press(Key::S);
    assert!(window.shows("the game `stub`"));
    assert!(window.shows("count = 64"));
    assert!(window.shows("The embedded snapshot of tick 64"));
    window.click("Inputs");
    window.command("show session");
    assert!(window.shows("add at tick 64: held"));
    assert!(window.shows("The game's screenshot"));
}
