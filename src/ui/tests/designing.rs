//! The designer's job: tune, reload, compare, explore.

use std::fs;
use std::path::{Path, PathBuf};

use eframe::egui::Key;
use tempfile::TempDir;

use super::{Window, launch, sample};
use crate::analysis::{self, DiffOptions};
use crate::base::{Job, Tick};
use crate::game::LevelRequest;
use crate::inspect::Value;
use crate::model::Launch;
use crate::sim::Overrides;
use crate::source::Recording;
use crate::timeline::Budget;

const TUNING: &str = "// Ours.\n(\n    jump_speed: 6, // high enough\n    gravity: 0.5,\n)\n";

/// A room whose floor has `#` under the player and this glyph at the far end.
fn room(glyph: char) -> String {
    format!("(\n  tiles: [\n    \"#....#\",\n    \"#....#\",\n    \"####{glyph}#\",\n  ],\n  player: (1, 1),\n)\n")
}

struct Studio {
    /// Dropped first: under Wine, removing a folder that is still watched can spin for ever.
    window: Window,
    folder: TempDir,
}

impl Studio {
    /// A paused live game on files of its own, a few ticks in.
    fn new(files: &[(&str, &str)]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        for (name, text) in [("tuning.ron", TUNING), ("keys.ron", "(players: [])")].iter().chain(files) {
            fs::create_dir_all(folder.path().join(name).parent().unwrap()).unwrap();
            fs::write(folder.path().join(name), text).unwrap();
        }
        let level = LevelRequest::new(&folder.path().join(files[0].0));
        let tuning = folder.path().join("tuning.ron");
        let overrides = Overrides { level: Some(level), tuning: Some(tuning), ..Overrides::default() };
        let mut window =
            Window::start(Launch { overrides, bindings: Some(folder.path().join("keys.ron")), ..launch(None) });
        window.until("it has played", |window| {
            window.work().playhead() > Tick(2) && window.work().reloader.tuning_in_file.is_some()
        });
        window.press(Key::F6);
        Self { window, folder }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    #[track_caller]
    fn expect_row(&mut self, index: usize, row: &str) {
        self.window.until(row, |window| {
            let level = &window.work().session().unwrap().history().level_at(window.work().now()).content.cbor;
            level.value().unwrap().field("tiles").unwrap().child_at(index).unwrap().plain() == row
        });
        self.window.press(Key::F10);
    }
}

fn open(path: &Path) -> Recording {
    Recording::open_session(path, &launch(None).catalog, Budget::NONE).unwrap()
}

#[test]
fn every_way_of_saving_reloads_and_the_session_needs_no_file() {
    let mut studio = Studio::new(&[("level.ron", &room('#'))]);
    let level = studio.path("level.ron");

    fs::write(&level, room('~')).unwrap();
    studio.expect_row(2, "####~#");

    fs::write(studio.path("level.tmp"), room('<')).unwrap();
    fs::rename(studio.path("level.tmp"), &level).unwrap();
    studio.expect_row(2, "####<#");

    fs::remove_file(&level).unwrap();
    studio.window.expect("no such file");
    fs::write(&level, room('>')).unwrap();
    studio.expect_row(2, "####>#");

    fs::write(&level, &room('T')[..29]).unwrap();
    studio.window.expect("level.ron, line 4, column");
    studio.expect_row(2, "####>#");
    fs::write(&level, room('T')).unwrap();
    studio.expect_row(2, "####T#");
    assert!(!studio.window.shows("last good version"));
    assert!(studio.window.shows("level.ron, version 5, since tick"));

    fs::write(studio.path("tuning.ron"), "").unwrap();
    studio.window.expect("has no values");
    fs::write(studio.path("tuning.ron"), TUNING.replace("0.5", "0.25")).unwrap();
    studio.window.until("gravity is reloaded", |window| window.tuned("gravity") == "0.25");

    fs::write(studio.path("keys.ron"), "(players: [{\"jump\": [\"J\"]}])").unwrap();
    studio.window.expect("J (jump)");
    studio.window.0.key_press(Key::J);
    studio.window.press(Key::F10);
    assert_eq!(studio.window.value("player.vy"), Value::float(-5.75));

    let elsewhere = tempfile::tempdir().unwrap();
    let saved = elsewhere.path().join("run.ticks");
    studio.window.save_to(&saved);
    drop(studio);
    assert_eq!(open(&saved).session.unwrap().history().edits().len(), 5);
    crate::verify::<crate::tests::games::platformer::Platformer>(&saved).unwrap();
}

#[test]
fn a_file_that_the_level_refers_to_reloads_it_and_a_new_wall_moves_the_player() {
    let tileset = |class: &str| format!("<tileset name=\"t\"><tile id=\"1\" class=\"{class}\"/></tileset>");
    let map = "<map width=\"3\" height=\"3\" tilewidth=\"8\" tileheight=\"8\"><tileset firstgid=\"1\" source=\"art/t.tsx\"/>\
               <layer name=\"Ground\" width=\"3\" height=\"3\"><data encoding=\"csv\">0,0,0,2,0,0,1,1,1</data></layer>\
               <objectgroup><object name=\"Player\" x=\"4\" y=\"16\"/></objectgroup></map>";
    let mut studio = Studio::new(&[("map.tmx", map), ("art/t.tsx", &tileset("Ladder"))]);
    assert!(studio.window.shows("not with those of the game that it was drawn for"));
    studio.expect_row(1, "H..");

    fs::remove_file(studio.path("art/t.tsx")).unwrap();
    // Wine 8 lacks Windows' POSIX deletion, so there a folder cannot be removed while it is watched.
    if std::env::var_os("WINECONFIGDIR").is_none() {
        fs::remove_dir(studio.path("art")).unwrap();
    }
    studio.window.expect("no such file");
    fs::create_dir_all(studio.path("art")).unwrap();
    fs::write(studio.path("art/t.tsx"), tileset("Solid")).unwrap();
    studio.expect_row(1, "#..");
    assert_eq!([studio.window.value("player.x"), studio.window.value("player.y")], [10.0, 11.0].map(Value::float));

    fs::write(studio.path("map.mapping.ron"), "(tiles: {1: Ice})").unwrap();
    studio.expect_row(1, "~..");
}

#[test]
fn tuning_is_saved_with_its_comments() {
    let Studio { mut window, folder } = Studio::new(&[("level.ron", &room('#'))]);
    window.command("show tuning");
    window.submit("gravity", "0.75");
    window.submit("max_speed", "4");
    window.submit("jump_speed", "9");
    window.click("Revert jump_speed to 6");
    assert!(window.shows("2 changes from the file"));
    window.command("save the tuning");
    window.expect("no change from the file");
    let expected = "// Ours.\n(\n    jump_speed: 6, // high enough\n    gravity: 0.75,\n    max_speed: 4.0,\n)\n";
    assert_eq!(fs::read_to_string(folder.path().join("tuning.ron")).unwrap(), expected);
    assert_eq!(window.work().session().unwrap().history().edits().len(), 1);

    window.click("Presets");
    window.submit("Keep these values as…", "Mine");
    window.click("Floaty");
    assert_eq!(window.tuned("gravity"), "0.25");
    window.click("Presets");
    window.click("Mine");
    assert_eq!(window.tuned("gravity"), "0.75");
}

#[test]
fn saving_the_tuning_keeps_what_was_since_changed_in_its_file() {
    let Studio { mut window, folder } = Studio::new(&[("level.ron", &room('#'))]);
    let path = folder.path().join("tuning.ron");
    fs::write(&path, TUNING.replace("0.5", "0.25")).unwrap();
    window.until("gravity is reloaded", |window| window.tuned("gravity") == "0.25");

    window.go_to(1);
    window.command("show tuning");
    window.submit("jump_speed", "9");
    assert_eq!(window.tuned("gravity"), "0.5");
    window.command("save the tuning");
    assert_eq!(fs::read_to_string(path).unwrap(), TUNING.replace("0.5", "0.25").replace('6', "9.0"));
}

#[test]
fn a_change_in_the_past_forks_and_is_compared_as_the_command_line_does() {
    let mut window = Window::open(&sample("ladder-top.ticks"));
    window.go_to(205);
    window.command("show tuning");
    window.command("show compare");
    window.submit("gravity", "0.4");
    assert_eq!(window.branches(), ["main", "tuning 1"]);
    window.expect("They first differ at tick 209");
    let ours = window.work().frame().unwrap();
    let theirs = window.work().comparisons[0].view.frame.as_ref().unwrap();
    let height =
        |trajectory: &[(Tick, crate::Point)]| trajectory.iter().find(|(tick, _)| *tick == Tick(222)).unwrap().1.y;
    assert!(height(&ours.trajectory) < height(&theirs.trajectory) - 5.0);

    window.command("undo");
    assert!(window.branches() == ["main"]);
    assert!(window.work().comparisons.is_empty());
    window.click("To the whole run");
    window.submit("gravity", "0.4");
    let recorded = open(&sample("ladder-top.ticks"));
    let mut changed = open(&sample("ladder-top.ticks"));
    let overrides = Overrides { values: vec!["gravity=0.4".parse().unwrap()], ..Overrides::default() };
    changed.replay_with(&overrides, &launch(None).catalog).unwrap();
    let expected = analysis::diff([&recorded, &changed], &DiffOptions::default(), &Job::default()).unwrap();
    let found = window.work().comparisons[0].diff.clone().unwrap().unwrap();
    assert!(expected.first_tick < Some(Tick(205)));
    assert!(!expected.fields.is_empty());
    assert_eq!((found.first_tick, found.fields), (expected.first_tick, expected.fields));
}

#[test]
fn a_state_value_is_edited_as_a_recorded_edit() {
    let mut window = Window::open(&sample("ladder-top.ticks"));
    window.go_to(100);
    window.pick_from_menu_of("player.coins =", "Edit its value…");
    window.type_into("New value", "-1");
    assert!(window.shows("expected u32"));
    window.submit("New value", "7");
    assert_eq!((window.tick(), window.value("player.coins")), (100, Value::int(7)));
    window.press(Key::F10);
    assert_eq!(window.value("player.coins"), Value::int(7));
    assert_eq!(window.branches(), ["main", "state 1"]);
}

#[test]
fn exploring_makes_a_branch_or_says_that_it_found_nothing() {
    let mut window = Window::open(&sample("ladder-top.ticks"));
    window.command("show explore");
    window.click("Search for something else");
    window.submit("Goal", "player.coins == 1");
    assert_eq!((window.branches(), window.value("player.coins")), (vec!["main", "found 1"], Value::int(1)));
    let heat = window.work().exploration.as_ref().unwrap().heat.clone().unwrap();
    assert!(heat.cells(Some(&window.value("stage").as_key())).len() > 5);
    assert!(heat.cells(Some(&Value::int(7).as_key())).is_empty());

    window.submit("Million ticks", "0.01");
    window.submit("Goal", "player.coins == 99");
    assert!(window.shows("No way was found"));
    assert!(window.branches().len() == 2);
}
