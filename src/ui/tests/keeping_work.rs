//! Nothing that the user did in the window is lost.

use std::fs;

use eframe::App as _;
use eframe::egui::{self, Key, Modifiers, ViewportCommand, ViewportEvent, ViewportId};

use super::{Window, launch, sample};
use crate::base::Tick;

impl Window {
    fn press_with_ctrl(&mut self, key: Key) {
        self.0.key_press_modifiers(Modifiers::COMMAND, key);
        self.settle();
    }

    /// Each branch's name, length and number of edits.
    fn outline(&self) -> Vec<(&str, u32, usize)> {
        let branches = &self.work().session().unwrap().branches;
        branches
            .iter()
            .map(|branch| (&*branch.name, branch.history.last_tick().0, branch.history.edits().len()))
            .collect()
    }

    fn play_right(&mut self, ticks: u32) {
        self.0.key_down(Key::ArrowRight);
        self.step_on(ticks);
        self.0.key_up(Key::ArrowRight);
    }
}

#[test]
fn undoing_a_change_keeps_the_play_that_followed_it() {
    let mut window = Window::paused(launch(None));
    window.command("show tuning");
    for gravity in ["0.4", "0.3"] {
        window.play_right(3);
        window.submit("gravity", gravity);
    }
    window.play_right(3);
    let end = window.tick();

    window.press_with_ctrl(Key::Z);
    assert_eq!(window.outline(), [("main", end, 1), ("as played 1", end, 2)]);
    window.press_with_ctrl(Key::Z);
    assert_eq!(window.outline(), [("main", end, 0), ("as played 1", end, 2)]);
    window.press_with_ctrl(Key::Y);
    window.press_with_ctrl(Key::Y);
    assert_eq!(window.outline(), [("main", end, 2)]);
}

#[test]
fn undoing_a_take_over_keeps_what_was_played() {
    let mut window = Window::open(&sample("ladder-top.ticks"));
    window.go_to(100);
    window.0.key_press(Key::F7);
    window.until("it has played", |window| window.work().playhead() > Tick(110));
    window.press(Key::F6);
    let end = window.tick();
    window.press_with_ctrl(Key::Z);
    assert_eq!(window.outline(), [("main", 269, 0), ("take 1", end, 0)]);
    assert_eq!(window.work().session().unwrap().branch().name, "main");
}

#[test]
fn undo_says_what_it_will_undo_and_keeps_a_branch_with_notes() {
    let mut window = Window::open(&sample("ladder-top.ticks"));
    window.go_to(100);
    window.command("show tuning");
    window.submit("gravity", "0.4");
    window.press(Key::M);
    window.click("Edit");
    window.click_containing("Undo the change to the tuning");
    assert_eq!(window.branches(), ["main", "tuning 1"]);
    assert_eq!(window.tuned("gravity"), "0.5");
}

#[test]
fn a_new_game_keeps_the_breakpoints_watches_and_plots() {
    let mut window = Window::paused(launch(None));
    window.submit("New breakpoint condition", "player.x > 900");
    window.pick_from_menu_of("player.y =", "Watch");
    window.pick_from_menu_of("player.x =", "Plot on the timeline");
    let before = window.work().annotations().clone();
    window.0.key_press_modifiers(Modifiers::COMMAND | Modifiers::SHIFT, Key::N);
    window.until("the new game runs", |window| window.work().session().unwrap().history().start.seed == 2);
    assert_eq!(*window.work().annotations(), before);
    assert_eq!(before.tracks, ["player.x"]);
}

#[test]
fn closing_a_minimised_window_asks_about_unsaved_work() {
    let mut window = Window::paused(launch(None));
    window.play_right(1);

    let mut input = egui::RawInput::default();
    let viewport = input.viewports.entry(ViewportId::ROOT).or_default();
    viewport.minimized = Some(true);
    viewport.events.push(ViewportEvent::Close);
    let mut output = egui::Context::default()
        .run_ui(input, |ui| window.0.state_mut().logic(ui.ctx(), &mut eframe::Frame::_new_kittest()));
    output.textures_delta.clear();
    let commands = &output.viewport_output[&ViewportId::ROOT].commands;
    assert!(commands.contains(&ViewportCommand::CancelClose));
    assert!(commands.contains(&ViewportCommand::Minimized(false)));
    window.expect("Save your work first?");
}

#[test]
fn save_asks_before_writing_over_what_another_program_saved() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("shared.ticks");
    fs::copy(sample("ladder-top.ticks"), &path).unwrap();
    let mut window = Window::open(&path);
    for _ in 0..2 {
        window.press(Key::M);
        window.press_with_ctrl(Key::S);
        assert!(!window.work().document.has_unsaved_work());
    }

    let time = fs::metadata(&path).unwrap().modified().unwrap();
    fs::copy(sample("mine.ticks"), &path).unwrap();
    fs::File::options().append(true).open(&path).unwrap().set_modified(time).unwrap();
    window.press_with_ctrl(Key::S);
    assert!(fs::read(&path).unwrap() == fs::read(sample("mine.ticks")).unwrap());
    window.expect("Another program has changed");
}
