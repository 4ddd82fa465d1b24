//! The tester's job, and losing nothing.

use std::fs::{self, File};
use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, SystemTime};

use eframe::egui::Key;

use super::{Window, launch, sample};
use crate::base::{Tick, TickRange};
use crate::model::Launch;
use crate::model::tests::abandoned;
use crate::session::file;
use crate::tests::games::platformer::Platformer;

const TITLE: &str = "One sentence. Enter saves the report";
const FOLDER_VARIABLE: &str = "TICKSCOPE_TEST_PLAYS_IN";

fn live(data_folder: &Path) -> Window {
    let mut window = Window::start(Launch { demo: None, data_folder: data_folder.to_owned(), ..launch(None) });
    window.0.key_down(Key::ArrowRight);
    window.until("it has played", |window| {
        window.work().playhead() > Tick(10) && window.work().document.has_unsaved_work()
    });
    window
}

/// The session with one tuning value changed behind its back, as another build's rules would be.
fn as_if_rebuilt(path: &Path, value: &str, folder: &Path) -> Window {
    let (mut session, _) = file::load(path).unwrap();
    let start = &mut session.history_mut().start;
    start.tuning = start.tuning.clone().with_values(&[value.parse().unwrap()], &*crate::tests::platformer()).unwrap();
    file::save(&session, &folder.join("old.ticks")).unwrap();
    Window::open(&folder.join("old.ticks"))
}

fn journals(data_folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(data_folder.join("journals")).into_iter().flatten().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|extension| extension == "ticks")).collect()
}

#[test]
fn one_key_and_a_sentence_give_a_replay_and_a_gif() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = live(folder.path());
    window.0.state_mut().preferences.report_folder = folder.path().display().to_string();
    window.until("there is a lead-in", |window| window.work().playhead() > Tick(70));
    window.press(Key::F8);
    let seen_at = window.tick();
    window.submit(TITLE, "Stuck in the *wall*");
    assert!(window.shows("Saved and read back. It replays exactly."));
    assert_eq!(window.0.state().preferences.recent_files, [folder.path().join("stuck-in-the-wall.ticks")]);
    assert!(!window.work().document.has_unsaved_work());
    assert!(fs::read(folder.path().join("stuck-in-the-wall.gif")).unwrap().starts_with(b"GIF89a"));
    window.submit("Failure condition", "player.x > 60");
    assert!(window.work().document.has_unsaved_work());

    let mut developer = Window::open(&folder.path().join("stuck-in-the-wall.ticks"));
    assert_eq!(developer.tick(), seen_at - 60);
    developer.click("Go to the bug");
    developer.pick_from_menu_of("player.x =", "This value is wrong");
    developer.submit("Report folder", &folder.path().display().to_string());
    developer.click("Save the report");
    assert!(developer.shows("stuck-in-the-wall-2.ticks"));
    assert!(developer.shows(&format!("holds at tick {seen_at}")));
}

#[test]
fn the_breakpoint_that_fired_is_the_failure_and_the_run_is_minimized_to_it() {
    let mut window = Window::open(&sample("play-through.ticks"));
    window.submit("New breakpoint condition", "player.x > 100 && input.left");
    window.press(Key::F5);
    let hit = window.tick();
    window.press(Key::F8);
    assert_eq!(window.work().report().unwrap().failure, "player.x > 100 && input.left");
    window.activate("Minimize");
    window.until("it is shorter", |window| (1..hit).contains(&crate::base::lock(&window.work().reporting.shortest).0));
    window.activate("Stop, and keep it");
    window.settle();
    assert!(window.work().session().unwrap().branch().name == "minimal 1");
    assert!(window.work().span().to.0 < hit);
    assert_eq!(window.work().fired_breakpoints(Tick::LIMIT)[0].0, window.work().span().to);
}

#[test]
fn a_report_opens_with_its_verdict_for_this_build() {
    let report = sample("reports/ladder-bug.ticks");
    assert!(Window::open(&report).shows("Still in this build"));
    let folder = tempfile::tempdir().unwrap();
    assert!(as_if_rebuilt(&report, "rules=Standard", folder.path()).shows("Fixed in this build"));
}

#[test]
fn a_trimmed_clip_is_kept_in_the_report() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::open(&sample("ladder-top.ticks"));
    window.0.state_mut().preferences.report_folder = folder.path().display().to_string();
    window.press(Key::F5);
    window.press(Key::F8);
    window.submit("Clip from", "220");
    window.submit("Clip to", "236");
    window.submit(TITLE, "Short");
    let saved = Window::open(&folder.path().join("short.ticks"));
    assert_eq!((saved.tick(), saved.work().clip()), (220, Some(TickRange::new(Tick(220), Tick(236)))));
}

#[test]
fn a_session_from_another_build_says_until_when_it_matches_and_what_differs() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = as_if_rebuilt(&sample("ladder-top.ticks"), "max_speed=2", folder.path());
    window.expect("At the embedded snapshot of tick 64, as recorded and as replayed: player.x");
    assert!(window.shows("matches until tick"));
}

/// The process that the next test kills.
#[test]
#[ignore = "run by another test"]
fn play_until_killed() {
    let Some(folder) = std::env::var_os(FOLDER_VARIABLE).map(PathBuf::from) else { return };
    let mut window = live(&folder);
    window.until("it is killed", |_| {
        for (session, _) in journals(&folder).iter().flat_map(|path| file::load(path)) {
            println!("kept {}", session.history().last_tick());
        }
        false
    });
}

#[test]
fn play_is_recovered_after_a_kill_at_any_moment() {
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..3 {
        let folder = tempfile::tempdir().unwrap();
        let mut command = Command::new(std::env::current_exe().unwrap());
        command.args(["play_until_killed", "--ignored", "--nocapture"]).env(FOLDER_VARIABLE, folder.path());
        let mut child = command.stdout(Stdio::piped()).spawn().unwrap();
        let mut lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        let kept: u32 =
            lines.by_ref().filter_map(|line| line.split_once("kept ")?.1.parse().ok()).nth(random.usize(..30)).unwrap();
        assert!(abandoned(&folder.path().join("journals")).is_empty(), "a running window's journal was offered");
        std::thread::sleep(Duration::from_millis(random.u64(..300)));
        child.kill().unwrap();
        child.wait().unwrap();

        let mut window = Window::start(Launch {
            data_folder: folder.path().to_owned(),
            ..launch(Some(&sample("ladder-top.ticks")))
        });
        window.settle();
        window.click("Recover");
        assert!(window.tick() >= kept);
        assert!(window.work().document.has_unsaved_work());
        assert!(!window.shows("was journalled"));
        window.save_to(&folder.path().join("saved.ticks"));
        crate::verify::<Platformer>(folder.path().join("saved.ticks")).unwrap();
        assert!(journals(folder.path()).is_empty());
    }
}

#[test]
fn a_journal_that_cannot_be_written_is_reported_and_play_goes_on() {
    let not_a_folder = tempfile::NamedTempFile::new().unwrap();
    let mut window = live(not_a_folder.path());
    window.expect("Play goes on, but would not survive a crash");
    let tick = window.work().playhead();
    window.until("it has played on", |window| window.work().playhead() > tick + 5);
}

#[test]
fn old_and_surplus_journals_are_pruned() {
    let folder = tempfile::tempdir().unwrap();
    let make = |days: u64| {
        let file = File::create(folder.path().join(format!("{days}.ticks"))).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(days * 24 * 3600)).unwrap();
    };
    let left = || abandoned(folder.path()).iter().map(|(_, age)| age.as_secs() / 24 / 3600).collect::<Vec<_>>();
    [13, 15].into_iter().for_each(make);
    assert_eq!(left(), [13]);
    (0..12).for_each(make);
    assert_eq!(left(), (0..10).collect::<Vec<_>>());
    assert!(!folder.path().join("13.ticks").exists());
}
