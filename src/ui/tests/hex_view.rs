//! An emulator's memory in the State panel.

use eframe::egui::Key;
use egui_kittest::kittest::Queryable;
use serde::{Deserialize, Serialize};

use super::{Window, launch};
use crate::base::Tick;
use crate::model::Launch;
use crate::session::{Session, file};
use crate::sim::{Catalog, NativeBackend, Overrides};
use crate::{Game, Input, Setup, Spec};

#[derive(Clone, Serialize, Deserialize)]
struct Console {
    registers: [u8; 16],
    ram: Vec<u8>,
    #[serde(with = "serde_bytes")]
    video: Vec<u8>,
    flags: [u8; 3],
    scores: Vec<u32>,
}

impl Game for Console {
    type Level = ();
    type Tuning = ();
    type Command = ();

    fn spec() -> Spec<Self> {
        Spec::new("console").clone_snapshots()
    }

    fn new(_: &Setup<Self>) -> Self {
        let ram = (0..0x1_0000).map(|address: u32| if address % 24 < 16 { (address * 7) as u8 } else { 0 }).collect();
        Self { registers: [0; 16], ram, video: vec![9; 32], flags: [1, 2, 3], scores: vec![300; 16] }
    }

    fn step(&mut self, _: &Setup<Self>, _: &[Input]) {
        self.registers[10] += 1;
        self.ram[0x12] += 2;
        self.ram[0xFFEE] = self.registers[10] / 3;
        self.scores.fill(7);
    }
}

/// At tick 0 of four.
pub fn console() -> Window {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("console.ticks");
    let backend = NativeBackend::<Console>::backend();
    let (mut session, _) = Session::begin(&*backend, &Overrides::default()).unwrap();
    session.history_mut().inputs.push(&[Default::default()], 4);
    file::save(&session, &path).unwrap();
    let mut window = Window::start(Launch { catalog: Catalog::of(vec![backend]), ..launch(Some(&path)) });
    window.settle();
    window.click("State");
    window
}

fn search(window: &mut Window, query: &str) {
    window.type_into("Search the state", query);
    window.settle();
}

#[test]
fn changed_bytes_are_marked_and_can_be_shown_alone() {
    let mut window = console();
    window.press(Key::S);
    assert!(window.shows("registers[0x0A] = 1 (changed: +1)"));
    assert!(window.0.query_by_label("registers[0x0B] = 0").is_some());
    window.go_to(3);
    assert!(window.shows("ram = 65536 items (changed: 2 changed)"));
    window.click("Changed");
    assert!(window.shows("ram[0x12] = 6 (changed: +2)"));
    assert!(window.shows("ram[0xFFEE] = 1 (changed: +1)"));
    assert!(!window.shows("ram[0x40]"));
}

#[test]
fn a_byte_is_found_by_its_address_and_is_a_value_like_any_other() {
    let mut window = console();
    search(&mut window, "ram[0xffee]");
    window.click("ram[0xFFEE] = 0");
    assert_eq!(window.work().selection.as_ref().unwrap().to_string(), "ram[65518]");
    assert!(window.shows("Selected: ram[0xFFEE] = 0"));
    window.pick_from_menu_of("ram[0xFFEE] = 0", "Watch");
    window.pick_from_menu_of("ram[0xFFEE] = 0", "Break when it changes");
    window.press(Key::F5);
    assert_eq!(window.work().playhead(), Tick(3));
    let watches = &window.work().frame().unwrap().now.watches;
    assert_eq!(watches[0], ("ram[0xFFEE]".to_owned(), Some(crate::inspect::Value::int(1))));

    window.pick_from_menu_of("ram[0xFFEE] = 1", "Edit its value…");
    window.submit("New value", "0x2A");
    assert_eq!(window.value("ram[0xFFEE]").plain(), "42");
}

#[test]
fn only_a_long_list_that_has_always_held_bytes_is_in_hex_unasked() {
    let mut window = console();
    window.press(Key::S);
    for (query, row) in [("video", "video[0x1F] = 9"), ("scores", "scores[3] = 7"), ("flags", "flags[2] = 3")] {
        search(&mut window, query);
        assert!(window.shows(row), "{row}");
    }
    search(&mut window, " ");
    window.pick_from_menu_of("flags = ", "Show in hex");
    assert!(window.shows("flags[0x02] = 3"));
    window.pick_from_menu_of("registers = ", "Show as a list");
    assert!(window.shows("registers[10] = 1"));
}
