//! From a value to the code: Why, the visual log, the Source panel, and a condition's parts.

use eframe::egui::{Key, Modifiers};

use super::{Window, sample};
use crate::base::SourceLine;
use crate::model::{Command, Tools};
use crate::ui::action::Message;

pub const CAUSE: &str = "collision: does not land on [Ladder, Ladder]";

/// On the ladder bug, with the line of its cause shown.
pub fn asked() -> Window {
    let mut window = Window::open(&sample("ladder-top.ticks"));
    window.go_to(232);
    window.pick_from_menu_of("player.y = ", "Why?");
    window.click_containing(CAUSE);
    window.expect("visual_log!(\"collision\", \"does not land");
    window
}

#[test]
fn why_shows_the_change_and_the_log_leads_to_the_branch_that_was_taken() {
    let mut window = asked();
    assert!(window.panel("Why").is_some() && window.panel("Log").is_some() && window.panel("Source").is_some());
    assert!(window.shows("There is no program to run the step in"));
    assert!(window.shows("; (does not land on [Ladder, Ladder])"), "the line has its note");
}

#[test]
fn why_goes_back_to_the_last_change() {
    let mut window = Window::open(&sample("ladder-top.ticks"));
    window.go_to(205);
    window.click("player.y = 111");
    window.press(Key::W);
    let tick = window.tick();
    assert!(tick < 205);
    assert_eq!(window.work().why.as_ref().unwrap().last_change().unwrap().tick.0, tick);
    assert!(window.shows("111.7") && window.shows(&format!("tick {tick}")));
}

#[test]
fn the_visual_log_is_made_only_while_it_is_looked_at_and_a_category_can_be_hidden() {
    let mut window = Window::open(&sample("ladder-top.ticks"));
    window.go_to(232);
    assert!(window.work().frame().unwrap().log.is_empty());
    window.press_with(Modifiers::ALT, Key::L);
    assert!(window.shows(CAUSE) && window.shows("tiles: Ladder at"));
    window.click("Hide tiles");
    assert!(window.shows(CAUSE) && !window.shows("tiles: Ladder at"));
    window.command("show breakpoints");
    assert!(window.work().frame().unwrap().log.is_empty());
}

#[test]
fn the_editor_gets_a_file_of_the_project_and_no_other() {
    let mut window = asked();
    let program = std::env::current_exe().unwrap();
    let editor = format!("{} --line {{line}} {{file}}", shlex::try_quote(program.to_str().unwrap()).unwrap());
    window.send(Message::SetTools(Tools { editor, ..Tools::default() }));
    let cause = window.0.state().model.source.as_ref().unwrap().place.clone();

    window.send(Command::ShowSource(SourceLine::parse("../elsewhere.rs:1").unwrap()));
    window.expect("is not in the project's folder");
    window.press(Key::F12);
    assert!(!window.shows("starts nothing"));

    window.send(Command::ShowSource(cause));
    window.press(Key::F12);
    assert!(window.shows("starts nothing with [\"--line\""));
    assert!(window.shows("classic.rs\"]"));
}

#[test]
fn a_condition_shows_the_value_of_each_part() {
    let mut window = Window::open(&sample("ladder-top.ticks"));
    window.go_to(200);
    window.type_into(
        "New breakpoint condition",
        "player.motion == Idle && player.y > 111 && any(players, p => p.deaths > 0)",
    );
    window.settle();
    for part in [
        "player.motion == Idle is true",
        "player.y > 111 is false",
        "player.y is 111",
        "count(players, p => p.deaths > 0) is 0",
    ] {
        assert!(window.shows(part), "{part}");
    }
}
