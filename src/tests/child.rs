//! This test program as a child. The files in its folder say what it serves.

use std::fs;
use std::path::Path;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::Job;
use crate::project::Project;
use crate::sim::{Catalog, NativeBackend};
use crate::{Game, Input, Setup, Spec};

/// A tank that overflows, in several builds. From 2 on it does not, and 3 also changes the whole run.
#[derive(Default, Serialize, Deserialize)]
struct Tank<const BUILD: u8> {
    level: i32,
}

/// Build 2 with another field.
#[derive(Default, Serialize, Deserialize)]
struct WiderTank {
    level: i32,
    spilt: u32,
}

const TANK_CAPACITY: i32 = 500;

impl<const BUILD: u8> Game for Tank<BUILD> {
    type Level = ();
    type Tuning = ();
    type Command = ();

    fn spec() -> Spec<Self> {
        Spec::new("tank")
    }

    fn new(_: &Setup<Self>) -> Self {
        Self { level: if BUILD == 3 { -100 } else { 0 } }
    }

    fn step(&mut self, _: &Setup<Self>, _: &[Input]) {
        self.level = if BUILD == 1 { self.level + 1 } else { TANK_CAPACITY.min(self.level + 1) };
        if self.level % 200 == 0 {
            println!("filled to {}", self.level);
        }
    }
}

impl Game for WiderTank {
    type Level = ();
    type Tuning = ();
    type Command = ();

    fn spec() -> Spec<Self> {
        Spec::new("tank")
    }

    fn new(_: &Setup<Self>) -> Self {
        Self::default()
    }

    fn step(&mut self, _: &Setup<Self>, _: &[Input]) {
        if self.level < TANK_CAPACITY { self.level += 1 } else { self.spilt += 1 }
    }
}

/// `source` is "1", "2", "3" or "wider" for a tank, or "platformer".
pub fn write_project(folder: &Path, source: &str) -> Project {
    let program = std::env::current_exe().unwrap();
    let words =
        |test: &str| format!("[{program:?}, \"tests::child::{test}\", \"--exact\", \"--ignored\", \"--nocapture\"]");
    let text = format!("(run: {}, build: {}, watch: [\"source\"])", words("serve"), words("build"));
    fs::write(folder.join("tickscope.ron"), text).unwrap();
    fs::write(folder.join("source"), source).unwrap();
    Project::load(folder).unwrap()
}

pub fn start(folder: &Path, source: &str) -> Catalog {
    write_project(folder, source).start(&Catalog::default(), &Job::default()).unwrap()
}

/// They end within a few milliseconds, in the middle of whatever they are doing then.
pub fn kill_all(folder: &Path) {
    let kills = folder.join("kills");
    fs::write(&kills, [fs::read(&kills).unwrap_or_default(), vec![0]].concat()).unwrap();
}

#[test]
#[ignore = "a project's build, for other tests"]
fn build() {
    if fs::read_to_string("source").is_ok_and(|source| source == "broken") {
        println!("source:4:2: error: that is no tank");
        std::process::exit(1);
    }
}

#[test]
#[ignore = "a project's program, for other tests"]
fn serve() {
    let Ok(address) = std::env::var(crate::protocol::CONNECT_VARIABLE) else { return };
    let kills = || fs::metadata("kills").map_or(0, |file| file.len());
    let kills_before = kills();
    std::thread::spawn(move || {
        while kills() <= kills_before {
            std::thread::sleep(Duration::from_millis(3));
        }
        std::process::exit(9);
    });
    let game = match fs::read_to_string("source").unwrap().as_str() {
        "1" => NativeBackend::<Tank<1>>::backend(),
        "2" => NativeBackend::<Tank<2>>::backend(),
        "3" => NativeBackend::<Tank<3>>::backend(),
        "wider" => NativeBackend::<WiderTank>::backend(),
        "platformer" => super::platformer(),
        other => panic!("no game is called {other}"),
    };
    crate::server::serve(&Catalog::of(vec![game]), &address).unwrap();
}
