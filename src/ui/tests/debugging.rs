use eframe::egui::{Key, Modifiers};

use super::{Window, launch, sample};
use crate::base::Tick;
use crate::model::Launch;
use crate::session::file;
use crate::tests::games::platformer::Platformer;

fn ladder() -> Window {
    Window::open(&sample("ladder-top.ticks"))
}

#[test]
fn a_developer_finds_the_fall_through_the_ladder() {
    let mut window = ladder();
    window.click("Play or pause");
    assert!(window.shows("Stopped: fell through"));
    assert!(window.shows("tick 232 / 269"));
    window.click_containing("Remove fell through");
    window.click("Go to the start");

    window.type_into("New breakpoint condition", "player.vz > 5 ");
    window.expect("Did you mean `player.vy`?");
    window.type_into("New breakpoint condition", "player.y > 111 && player.surface == Ladder && player.vy >= 6");
    window.expect("1 hit. Press Enter");
    assert!(window.shows("Hit at ticks 232 to 238"));
    window.press(Key::Enter);
    window.click("Continue to the next hit");
    assert!(window.shows("player.y = 117 (changed: +6)"));
    assert!(window.shows("player.surface = Ladder (changed: was Air)"));
    window.click("Step back");
    assert!(window.shows("tick 231 / 269"));
    assert!(window.shows("player.y = 111 (changed: +5.5)"));
    assert!(window.shows("Watch player.y = 111"));

    window.click("Continue to the next hit");
    window.click("Continue to the next hit");
    assert!(window.shows("No hit after this tick"));
    assert!(window.tick() == 232);
}

#[test]
fn it_stops_on_the_exact_tick_at_any_speed_and_in_reverse() {
    let mut window = ladder();
    for _ in 0..6 {
        window.press(Key::Plus);
    }
    assert!(window.shows("Speed 64×"));
    window.press(Key::U);
    assert_eq!(window.tick(), 232);
    window.press(Key::U);
    assert!(window.shows("End of the recording"));
    window.click("Play in reverse");
    assert_eq!(window.tick(), 232);
    window.press(Key::End);
    window.0.key_press_modifiers(Modifiers::SHIFT, Key::F5);
    window.settle();
    assert_eq!(window.tick(), 232);
    for key in [Key::B, Key::Home, Key::U] {
        window.press(key);
    }
    assert_eq!(window.tick(), 269);
}

#[test]
fn a_logging_breakpoint_lists_its_values_and_plays_on() {
    let mut window = ladder();
    window.click("Edit fell through");
    window.click("Only log");
    window.type_into("Name", "fell at {player.y}");
    window.press(Key::Escape);
    window.press(Key::F5);
    assert!(window.shows("No hit after this tick"));
    window.click("Events");
    window.type_into("Search the log", "fell");
    window.expect("tick 232: fell at 117");
}

#[test]
fn typing_completes_paths_and_triggers_no_shortcut() {
    let mut window = ladder();
    window.type_into("New watch", "player.mo");
    for key in [Key::S, Key::U, Key::Tab, Key::Enter] {
        window.press(key);
    }
    assert!(window.shows("Watch player.motion = Idle"));
    assert!(window.tick() == 0);
}

#[test]
fn a_value_offers_its_last_change_and_a_breakpoint() {
    let mut window = ladder();
    window.go_to(225);
    window.pick_from_menu_of("player.y = ", "Go to its last change");
    assert_eq!(window.tick(), 224);
    window.pick_from_menu_of("player.motion = ", "Go to its last change");
    assert_eq!(window.tick(), 220);
    window.pick_from_menu_of("player.surface = ", "Break when it changes");
    window.press(Key::F5);
    assert!(window.shows("changed(player.surface)"));
    assert!(window.tick() == 232);
}

#[test]
fn a_loop_keeps_playing_inside_its_range() {
    let mut window = ladder();
    for (tick, key) in [(20, Key::O), (10, Key::I)] {
        window.go_to(tick);
        window.press(key);
    }
    window.0.key_press(Key::U);
    for tick in [20, 10, 20] {
        window.until("the loop comes round", |window| {
            assert!((10..=20).contains(&window.tick()));
            window.tick().abs_diff(tick) < 4
        });
    }
}

#[test]
fn taking_over_records_a_branch_that_stops_at_a_breakpoint_and_saves() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("mine.ticks");
    let bindings = folder.path().join("keys.ron");
    std::fs::write(&bindings, "\u{FEFF}(players: [{\r\n\t\"left\": [\"s\"],\r\n}])").unwrap();
    let mut window = Window::start(Launch { bindings: Some(bindings), ..launch(Some(&sample("ladder-top.ticks"))) });
    window.go_to(205);
    window.submit("New breakpoint condition", "held(input.left, 7)");
    window.0.key_press(Key::T);
    window.0.key_down(Key::S);
    window.settle();
    let stopped_at = window.tick();
    assert!(window.shows("Stopped: held(input.left, 7)"));
    assert!(window.work().span().to == Tick(stopped_at));
    window.0.key_up(Key::S);
    // A tap that is over before the next tick still counts.
    window.0.key_press(Key::Space);
    window.press(Key::F10);
    window.command("new game");
    window.click("Cancel");
    window.save_to(&path);

    let (session, _) = file::load(&path).unwrap();
    let lines: Vec<_> = crate::session::script::lines(&session.history().inputs, &session.game.controls).collect();
    assert_eq!(lines[lines.len() - 2..], ["7 left", "1 jump"]);
    assert_eq!((session.branches[0].history.last_tick(), session.branch().fork.unwrap().tick), (Tick(269), Tick(205)));
    crate::verify::<Platformer>(&path).unwrap();
    window.command("show branches");
    window.click("Branch main");
    assert!(window.shows("/ 269"));
}

#[test]
fn a_bad_file_is_explained_and_the_open_session_kept() {
    let folder = tempfile::tempdir().unwrap();
    let level = folder.path().join("ragged.ron");
    std::fs::write(&level, "(tiles: [\n\"###\",\n\"#.\",\n], player: (1, 0))").unwrap();
    let mut window = ladder();
    window.go_to(40);
    window.0.key_press_modifiers(Modifiers::COMMAND, Key::O);
    window.expect("Open a session, trace, level or project");
    window.submit("Path", &level.display().to_string());
    assert!(window.shows("line 3"));
    assert!(window.shows("Make every row the same length"));
    assert!(window.shows("tick  40 / 269"));
}

#[test]
fn the_demo_plays_with_a_hint_and_a_paused_window_asks_for_no_frames() {
    let mut window = Window::start(launch(None));
    window.until("it has played a little", |window| window.work().playhead() > Tick(5));
    assert!(window.shows("This one is a demo"));
    assert!(!window.work().playback().is_paused());
    window.press(Key::U);
    window.until("no frame is asked for", |window| {
        window.0.output().viewport_output.values().all(|output| output.repaint_delay == std::time::Duration::MAX)
    });
}

#[derive(Debug)]
struct Dropped(std::path::PathBuf);

impl eframe::egui::DroppedFile for Dropped {
    fn path(&self) -> &std::path::Path {
        &self.0
    }

    fn bytes(&self) -> Result<Vec<u8>, String> {
        std::fs::read(&self.0).map_err(|error| error.to_string())
    }
}

#[test]
fn a_dropped_file_opens_and_the_last_one_is_among_the_recent() {
    let mut window = ladder();
    window.0.input_mut().dropped_files.push(std::sync::Arc::new(Dropped(sample("play-through.ticks"))));
    window.expect("/ 428");
    window.click("File");
    window.click_containing("Recent files");
    window.click("ladder-top.ticks");
    assert!(window.shows("/ 269"));
}

#[test]
fn an_assertion_shows_where_it_is_broken() {
    let mut window = ladder();
    window.command("show session");
    window.click("Never");
    window.submit("New assertion", "tick > 200 && player.y > 111");
    window.click("broken at 232");
    assert_eq!(window.tick(), 232);
}
