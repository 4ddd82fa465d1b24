//! A folder of runs: the map, the sweep and the inbox, and what is replayed for them.

use std::fs;
use std::path::{Path, PathBuf};

use eframe::egui::{Key, Modifiers};
use tempfile::TempDir;

use super::{Window, sample};
use crate::model::{Library, LibraryCommand};
use crate::project::LayoutKind;

pub const PLAYTESTS: [&str; 6] = [
    "playtests/meadow-01",
    "playtests/meadow-09",
    "playtests/meadow-11",
    "playtests/meadow-13",
    "playtests/meadow-15",
    "playtests/mine-06",
];
pub const REPORTS: [&str; 4] = ["reports/ladder-bug", "reports/ladder-again", "reports/sank", "reports/marked-only"];

pub struct Folder(TempDir);

impl Folder {
    pub fn of(samples: &[&str]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        fs::create_dir(folder.path("")).unwrap();
        for name in samples {
            folder.add(name);
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("runs").join(name)
    }

    /// Under another name first, so that it is never seen half written.
    fn add(&self, sample_name: &str) {
        let name = Path::new(sample_name).with_extension("ticks");
        fs::write(self.0.path().join("new"), fs::read(sample(name.to_str().unwrap())).unwrap()).unwrap();
        fs::rename(self.0.path().join("new"), self.path("").join(name.file_name().unwrap())).unwrap();
    }

    pub fn open(&self) -> Window {
        Window::open(&self.0.path().join("runs"))
    }
}

impl Window {
    fn library(&self) -> &Library {
        self.0.state().model.library.as_ref().unwrap()
    }

    fn rows(&self) -> Vec<&str> {
        self.library().rows().map(|run| run.name.trim_end_matches(".ticks")).collect()
    }

    fn filter(&mut self, text: &str) {
        self.type_into("Filter the runs", text);
        self.settle();
    }
}

#[test]
fn a_hot_spot_leads_to_the_tick_of_a_death() {
    let folder = Folder::of(&PLAYTESTS);
    let mut window = folder.open();
    assert_eq!(window.layout(), Some(LayoutKind::Library));
    window.submit("Condition for all runs", "event(died)");
    assert!(window.shows("9 hits in 5 of 6 runs") && window.shows("Meadow: 6 hits"));
    window.click("Mine: 3 hits");
    window.click_containing(" at ");
    window.click_containing("mine-06.ticks: tick");
    assert_eq!(window.layout(), Some(LayoutKind::Debug));
    let deaths = window.value("player.deaths");
    window.press_with(Modifiers::SHIFT, Key::S);
    assert_ne!(window.value("player.deaths"), deaths);
    window.press_with(Modifiers::COMMAND, Key::Num4);
    assert!(window.shows("in Mine"), "the selection is kept");
}

#[test]
fn a_sweep_says_which_run_breaks_and_opens_it_with_that_value() {
    let folder = Folder::of(&PLAYTESTS[..2]);
    let mut window = folder.open();
    window.command("show sweep");
    window.submit("Values", "0.4, 0.5");
    assert!(window.shows("With gravity=0.4, 1 of 2 runs break") && window.shows("With gravity=0.5, 0 of 2 runs break"));
    assert!(window.shows("finish time, in ticks with gravity=0.5: mean 428, from 1 of 2 runs"));
    assert!(window.shows("meadow-09.ticks with gravity=0.4: leaves its record at tick"));
    window.click_containing("meadow-01.ticks with gravity=0.4: no longer reaches the exit");
    assert_eq!(window.tuned("gravity"), "0.4");
    assert_eq!(window.tick(), 38);
}

#[test]
fn a_way_that_the_search_finds_opens_as_a_run() {
    let folder = Folder::of(&PLAYTESTS[..1]);
    let mut launch = super::launch(Some(&folder.path("")));
    launch.catalog.terms.goal =
        Some(crate::game::Goal { phrase: "jumps".to_owned(), condition: "player.vy < -4".to_owned() });
    let mut window = Window::start(launch);
    window.send(LibraryCommand::Sweep(vec!["jump_speed=0,7".parse().unwrap()]));
    window.send(LibraryCommand::Explore(Some(3_000)));
    window.command("show sweep");
    assert!(window.shows("Meadow with jump_speed=0: no way was found") && window.shows("Search longer"));
    window.click_containing("Meadow with jump_speed=7: finished in");
    window.press(Key::End);
    assert_eq!(window.tuned("jump_speed"), "7");
    assert!(window.value("player.vy").number().unwrap().to_f64() < -4.0);
}

#[test]
fn a_folder_of_reports_opens_on_the_inbox() {
    let folder = Folder::of(&REPORTS[..3]);
    let mut window = folder.open();
    assert!(window.shows("2 bugs in 3 reports: 1 still in this build, 1 to look at"));
    assert!(window.shows("the shortest: keep this one"));
    window.click_containing("May be \"The player falls through");
    assert_eq!((window.work().document.name.as_str(), window.tick()), ("sank.ticks", 262));
}

#[test]
fn only_what_is_new_is_replayed() {
    let folder = Folder::of(&PLAYTESTS[..4]);
    let mut window = folder.open();
    window.submit("Condition for all runs", "event(died)");
    let answers = window.library().answers();
    window.filter("meadow -13 deaths >= 1");
    assert_eq!(window.rows(), ["meadow-09", "meadow-11"]);
    window.click("Sort by length");
    assert_eq!(window.rows(), ["meadow-11", "meadow-09"]);
    window.filter("finish time<1000");
    assert_eq!(window.rows(), ["meadow-01"]);
    window.filter("finish > 3");
    assert!(window.shows("A comparison needs a column and a number"));
    window.filter(" ");
    assert_eq!(window.library().answers(), answers);

    folder.add(PLAYTESTS[5]);
    window.expect("8 hits in 4 of 5 runs");
    window.settle();
    // Its header, hits, trail, measures and verdict.
    assert_eq!(window.library().answers(), answers + 5);

    fs::write(folder.path("meadow-09.ticks"), fs::read(folder.path("meadow-01.ticks")).unwrap()).unwrap();
    window.expect("7 hits in 3 of 5 runs");
    fs::remove_file(folder.path("mine-06.ticks")).unwrap();
    window.expect("4 hits in 2 of 4 runs");
}

#[test]
fn every_file_is_a_row_that_says_what_it_is() {
    let folder = Folder::of(&["ladder-top"]);
    fs::write(folder.path("cut.ticks"), &fs::read(sample("mine.ticks")).unwrap()[..20]).unwrap();
    fs::write(folder.path("=log.jsonl"), "{\"player\":{\"x\":1,\"y\":200}}\n").unwrap();
    fs::copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/released/1/marker.ticks"), folder.path("marker.ticks"))
        .unwrap();
    let mut window = folder.open();
    window.submit("Condition for all runs", "player.y > 150");
    assert!(window.shows("in 2 of 2 runs; 2 not searched"));

    let table = folder.0.path().join("table.csv");
    window.command("export the runs");
    window.expect("Export as .csv or .json");
    window.submit("Path", table.to_str().unwrap());
    let text = fs::read_to_string(table).unwrap();
    let cells = |line: &str| [0, 5].map(|column| line.split(',').nth(column).unwrap().to_owned()).join(": ");
    assert_eq!(
        text.lines().take(5).map(cells).collect::<Vec<_>>(),
        [
            "file: verdict",
            "'=log.jsonl: no record",
            "cut.ticks: unreadable",
            "ladder-top.ticks: ok",
            "marker.ticks: another game"
        ]
    );
}

#[test]
fn the_funnel_and_the_histogram_lead_to_their_runs() {
    let folder = Folder::of(&PLAYTESTS);
    let mut window = folder.open();
    window.command("show funnel");
    window.submit("Next step", "event(died)");
    window.submit("Next step", "event(exit)");
    assert!(window.shows("Runs that reach step 1: 5") && window.shows("Runs that stop before step 2: 3"));
    window.click("Runs that reach step 2: 2");
    assert!(window.shows("meadow-11.ticks: tick 1934") && !window.shows("meadow-01.ticks: tick"));

    window.click("Add a measure");
    window.submit("New measure", "final(player.deaths * 10)");
    window.command("show histogram");
    window.click_containing("final(player.deaths * 10)");
    assert!(window.shows("2 runs with final(player.deaths * 10) 20"));
    window.click("finish time");
    window.click_containing("1 run with finish time 400 to");
    window.click("meadow-01.ticks: 428");
    assert_eq!(window.tick(), 428);
}

#[test]
fn a_handful_of_draws_is_not_called_fair() {
    let folder = Folder::of(&["playtests/meadow-01"]);
    let mut window = folder.open();
    window.press_with(Modifiers::ALT, Key::Num6);
    window.expect("From 1 run.");
    assert!(window.shows("13 draws: too few draws to tell"));
}
