use std::fs;
use std::io::Write;

use eframe::egui::Key;
use serde_json::json;

use super::Window;
use crate::model::tests::launch;
use crate::model::{Command, Launch, QueryKey, WorkspaceCommand};
use crate::session::Breakpoint;

fn write_lines(path: &std::path::Path, states: impl Iterator<Item = serde_json::Value>) {
    fs::write(path, states.map(|state| format!("{state}\n")).collect::<String>()).unwrap();
}

impl Window {
    fn points(&self) -> Vec<[f64; 2]> {
        self.work().frame().unwrap().scene.entities.iter().map(|entity| [entity.at.x, entity.at.y]).collect()
    }

    #[track_caller]
    fn answer(&mut self, label: &str) {
        self.expect(label);
        // The dialog moves as it grows.
        self.0.run_steps(4);
        self.click(label);
        self.until("it is read", |window| !window.0.state().model.trace_preview.as_ref().unwrap().is_reading());
        self.settle();
    }
}

#[test]
fn an_ambiguous_trace_is_asked_about_once_and_keeps_its_notes() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("replay.json");
    let frames: Vec<_> = (0..3).map(|step| json!({"turn": 10 + step, "ship": {"xyz": [step, 5, 7]}})).collect();
    fs::write(
        &path,
        format!("{:#}", json!({"frames": frames, "players": [{"name": "a long name"}, {"name": "another"}]})),
    )
    .unwrap();
    let start = |file| Window::start(Launch { data_folder: folder.path().join("data"), ..launch(file) });

    let mut window = start(None);
    window.send(WorkspaceCommand::Pause);
    window.send(Command::open(path.clone()));
    window.expect("several arrays");
    for choice in ["frames", "turn", "xyz", "x and z"] {
        window.answer(choice);
    }
    window.expect("3 states, ticks 10 to 12");
    window.click("Open");
    window.send(WorkspaceCommand::AddBreakpoint(Breakpoint::on("turn == 11")));
    window.send(WorkspaceCommand::AddTrack("turn".to_owned()));
    window.go_to(12);
    window.press(Key::M);
    assert_eq!(window.points(), [[2.0, 7.0]]);
    drop(window);

    let mut window = start(Some(&path));
    window.settle();
    let work = window.work();
    assert_eq!((window.tick(), window.points()), (10, vec![[0.0, 7.0]]));
    assert_eq!((work.annotations().breakpoints.len(), &work.annotations().tracks[..]), (1, &["turn".to_owned()][..]));
    assert_eq!(work.document.marks()[0].tick.0, 12);
}

#[test]
fn a_3d_game_is_seen_from_above_and_only_its_phase_gets_a_lane() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("walk.jsonl");
    let state = |step: u32| {
        let phase = if step < 50 { "Aim" } else { "Fire" };
        json!({"tick": step * 10, "at": format!("12:{step}"), "phase": phase, "walker": {"position": format!("(0, 1, {})", step / 9)}})
    };
    write_lines(&path, (0..100).map(state));
    let mut window = Window::open(&path);
    window.go_to(905);
    assert_eq!(window.points(), [[0.0, 10.0]]);
    let lanes: Vec<_> = window.work().indexer().overview().unwrap().machines.keys().map(ToString::to_string).collect();
    assert_eq!(lanes, ["phase"]);
}

#[test]
fn a_rollback_in_a_growing_trace_replaces_what_was_found() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("net.jsonl");
    write_lines(&path, (0..6).map(|tick| json!({"tick": tick, "hp": if tick > 3 { 0 } else { 9 }})));
    let mut window = Window::open(&path);
    let dead = QueryKey::Curve("hp".to_owned());
    let hp_at_4 = |window: &Window| window.work().indexer().curve(&dead).and_then(|curve| curve.at(crate::Tick(4)));
    window.send(WorkspaceCommand::AddTrack("hp".to_owned()));
    window.until("it is plotted", |window| hp_at_4(window) == Some(0.0));
    let more: String = (4..8).map(|tick| format!("{}\n", json!({"tick": tick, "hp": 9}))).collect();
    fs::OpenOptions::new().append(true).open(&path).unwrap().write_all(more.as_bytes()).unwrap();
    window.until("the rollback shows", |window| hp_at_4(window) == Some(9.0) && window.work().span().to.0 == 7);
}
