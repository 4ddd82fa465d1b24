//! The README's three jobs, with no pointer and no widget picked by its name.

use eframe::egui::{Event, Key, Modifiers};

use super::{Window, launch, sample};
use crate::base::Tick;
use crate::model::Command;
use crate::project::LayoutKind;

impl Window {
    fn type_line(&mut self, text: &str) {
        self.0.event(Event::Text(text.to_owned()));
        self.0.run_steps(2);
        self.0.key_press(Key::Enter);
        self.0.run_steps(3);
    }
}

#[test]
fn a_developer_finds_a_fall_and_steps_back_from_it() {
    let mut window = Window::open(&sample("ladder-top.ticks"));
    window.press(Key::F5);
    assert_eq!(window.tick(), 232);
    window.press_with(Modifiers::SHIFT, Key::S);
    assert!(window.tick() == 231 && window.shows("player.y = 111 (changed: +5.5)"));
    window.press(Key::F9);
    window.type_line("player.vy > 5");
    window.press_with(Modifiers::ALT, Key::V);
    window.press(Key::Home);
    window.press(Key::F5);
    assert!(window.value("player.vy").number().unwrap().to_f64() > 5.0);
    window.0.key_press(Key::T);
    window.until("the developer is playing", |window| window.work().is_live());
}

#[test]
fn a_designer_changes_gravity_and_reads_the_outcome() {
    let mut window = Window::start(launch(None));
    window.press(Key::U);
    window.press_with(Modifiers::COMMAND, Key::Num2);
    window.press_with(Modifiers::ALT, Key::U);
    window.type_line("gravity");
    window.type_line("0.9");
    window.expect("tuning 1 no longer reaches the exit");
    window.0.key_press(Key::F2);
    window.0.run_steps(3);
    window.type_line("heavy");
    window.expect("heavy no longer reaches the exit");
}

#[test]
fn a_tester_plays_reports_and_plays_on() {
    let folder = tempfile::tempdir().unwrap();
    let mut window = Window::start(launch(None));
    window.0.state_mut().preferences.report_folder = folder.path().display().to_string();
    window.0.key_press_modifiers(Modifiers::COMMAND, Key::Num3);
    window.0.key_press_modifiers(Modifiers::COMMAND, Key::N);
    window.until("a game has begun", |window| window.work().is_live());
    window.0.key_down(Key::ArrowRight);
    window.until("it has played", |window| window.work().playhead() > Tick(70));
    window.0.key_up(Key::ArrowRight);
    window.0.key_press(Key::F8);
    window.expect("Back to the game");
    window.0.run_steps(2);
    assert!(window.work().is_looping_clip());
    let end = window.work().span().to;
    window.type_line("Stuck in a wall");
    window.expect("It replays exactly");
    assert!(
        folder.path().join("stuck-in-a-wall.ticks").is_file() && folder.path().join("stuck-in-a-wall.gif").is_file()
    );
    window.0.key_press(Key::F7);
    window.until("the game goes on", |window| window.work().is_live() && window.work().playhead() > end);
    assert_eq!(window.branches(), ["main"]);
    assert!(window.panel("Report").is_none());

    window.send(Command::DiscardThen(Box::new(Command::open(folder.path().join("stuck-in-a-wall.ticks")))));
    window.expect("Replays as it was recorded: Stuck in a wall");
    assert_eq!(window.layout(), Some(LayoutKind::Debug));
}
