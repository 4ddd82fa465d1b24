//! What the window says is true of what it shows.

use std::fs;
use std::sync::Mutex;

use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use serde::{Deserialize, Serialize};

use super::{Window, launch, sample};
use crate::model::Launch;
use crate::sim::{Catalog, NativeBackend};
use crate::tests::games::platformer::Platformer;
use crate::{Game, Input, Recorder, Setup, Spec};

/// Held by a test for as long as the game is to be slow.
static GATE: Mutex<()> = Mutex::new(());

/// Its tuning says whether it waits at the gate, or else counts in a field that is not saved.
#[derive(Default, Serialize, Deserialize)]
struct Counter {
    count: u32,
    #[serde(skip)]
    hidden: u32,
}

impl Game for Counter {
    type Level = ();
    type Tuning = bool;
    type Command = ();

    fn spec() -> Spec<Self> {
        Spec::new("counter")
    }

    fn new(_: &Setup<Self>) -> Self {
        Self::default()
    }

    fn step(&mut self, setup: &Setup<Self>, _: &[Input]) {
        if *setup.tuning() {
            drop(GATE.lock());
            self.count += 1;
        } else {
            self.hidden += 1;
            self.count = self.hidden;
        }
    }
}

fn counter_session(is_slow: bool) -> (tempfile::TempDir, Launch) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.ticks");
    let mut game = Recorder::<Counter>::create(&path, Setup::default().with_tuning(is_slow)).unwrap();
    for _ in 0..1_000 {
        game.step().unwrap();
    }
    game.finish().unwrap();
    (folder, Launch { catalog: Catalog::of(vec![NativeBackend::<Counter>::backend()]), ..launch(Some(&path)) })
}

#[test]
fn the_toolbar_names_the_tick_that_is_shown() {
    let (_folder, launch) = counter_session(true);
    let gate = GATE.lock();
    let mut window = Window::start(launch);
    window.expect("count = 0");
    window.0.key_press(Key::End);
    window.0.run_steps(3);
    assert!(window.shows("tick    0 / 1000"));
    window.expect("Going to tick 1000");
    drop(gate);
    window.expect("count = 1000");
    assert!(window.shows("tick 1000 / 1000"));
}

#[test]
fn a_bad_restore_is_not_blamed_on_the_build() {
    let (_folder, launch) = counter_session(false);
    let mut window = Window::start(launch);
    window.settle();
    window.go_to(900);
    window.go_to(500);
    assert!(window.shows("count = 500"));
    assert!(window.shows("does not come back from its snapshots"));
    assert!(!window.shows("not what was recorded"));
}

#[test]
fn a_stop_is_forgotten_when_a_followed_trace_begins_again() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.jsonl");
    let write = |values: &[u32]| {
        fs::write(&path, values.iter().map(|hp| format!("{{\"hp\":{hp}}}\n")).collect::<String>()).unwrap()
    };
    write(&[1000]);
    let mut window = Window::open(&path);
    window.submit("New breakpoint condition", "hp < 500");
    write(&[1000, 700, 400]);
    window.expect("Stopped: hp < 500");

    write(&[999, 998, 997, 995]);
    window.expect("/ 3");
    window.settle();
    assert!(!window.shows("Stopped"));
    write(&[999, 998, 997, 995, 300]);
    window.expect("Stopped: hp < 500");
}

#[test]
fn a_new_game_on_a_dragged_tuning_says_what_was_changed() {
    let mut window = Window::open(&sample("play-through.ticks"));
    window.command("show tuning");
    window.submit("gravity", "0.25");
    window.0.key_press_modifiers(Modifiers::COMMAND, Key::N);
    window.settle();
    window.0.get_by_label("Discard").click();
    window.until("the new game runs", |window| window.work().is_live());
    window.expect("with gravity=0.25");
}

#[test]
fn an_assertion_about_an_event_that_never_happens_is_doubted() {
    let mut window = Window::open(&sample("unfair-loot.ticks"));
    window.command("show session");
    window.click("Never");
    window.submit("New assertion", "event(coins)");
    assert!(window.shows("No event \"coins\" happened"));
}

#[test]
fn a_report_stays_on_its_branch() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.ticks");
    let mut window = Window::open(&sample("reports/ladder-bug.ticks"));
    window.go_to(220);
    window.pick_from_menu_of("player.x =", "Edit its value…");
    window.submit("New value", "220");
    window.save_to(&path);
    let verdict = crate::verify::<Platformer>(&path).unwrap_err().to_string();
    assert!(verdict.contains("reproduces: on the branch `main`"), "{verdict}");

    let mut window = Window::open(&path);
    window.command("show report");
    assert!(window.shows("The branch main has a report at tick 232"));
    window.click("Go to the bug");
    assert_eq!(window.work().session().unwrap().branch().name, "main");
    assert_eq!(window.tick(), 232);
}

#[test]
fn minimizing_leaves_the_report_of_the_branch_that_it_began_on() {
    let mut window = Window::open(&sample("reports/ladder-bug.ticks"));
    window.command("show report");
    window.activate("Minimize");
    window.until("it is shorter", |window| (1..232).contains(&crate::base::lock(&window.work().reporting.shortest).0));
    window.activate("Stop, and keep it");
    window.settle();
    assert!(window.shows(&format!("tick {}", window.work().span().to)));
    window.command("show branches");
    window.click("Branch main");
    assert!(window.0.query_by_label("tick 232").is_some());
}

#[test]
fn a_saved_report_whose_failure_never_held_is_not_fixed() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("saved.ticks");
    let mut window = Window::open(&sample("ladder-top.ticks"));
    window.press(Key::F8);
    window.submit("Failure condition", "player.y < -999");
    window.save_to(&path);
    let verdict = crate::analysis::verify_file::judge_path(&path, &launch(None).catalog, &Default::default());
    assert!(verdict.to_string().starts_with("ok: all 269 ticks match; cannot tell"), "{verdict}");
}
