//! Painting, selecting, copying and pasting in the Inputs panel.

use eframe::egui::{Event, Key, Modifiers, OutputCommand, PointerButton, Pos2};
use egui_kittest::kittest::Queryable;

use super::{Window, sample};
use crate::base::Tick;

fn roll() -> Window {
    let mut window = Window::open(&sample("ladder-top.ticks"));
    window.go_to(10);
    window.command("show inputs");
    window
}

fn place_of(window: &Window, label: &str) -> Pos2 {
    window.0.get_all_by_label_contains(label).next().unwrap().rect().center()
}

/// The pointer is seen at the two ends only, as when it moves fast.
pub fn drag(window: &mut Window, from: Pos2, to: Pos2) {
    let button = |pos, pressed| Event::PointerButton {
        pos,
        button: PointerButton::Primary,
        pressed,
        modifiers: Modifiers::NONE,
    };
    for event in [Event::PointerMoved(from), button(from, true), Event::PointerMoved(to), button(to, false)] {
        window.0.event(event);
        window.0.step();
    }
    window.settle();
}

fn ticks_holding(window: &Window, button: &str, ticks: std::ops::RangeInclusive<u32>) -> Vec<u32> {
    let session = window.work().session().unwrap();
    let button = session.game.controls.button(button).unwrap();
    ticks.filter(|tick| session.history().inputs.at(Tick(*tick))[0].controller.is_held(button)).collect()
}

#[test]
fn a_fast_drag_paints_every_row_as_one_edit_and_shows_the_old_run() {
    let mut window = roll();
    let ends = ["jet at tick 7:", "jet at tick 13:"].map(|label| place_of(&window, label));
    drag(&mut window, ends[0], ends[1]);
    assert_eq!(ticks_holding(&window, "jet", 1..=20), [7, 8, 9, 10, 11, 12, 13]);
    assert_eq!(window.work().comparisons[0].name, "main");
    window.command("show branches");
    assert!(window.shows("other inputs from tick 7"));
    window.command("undo");
    assert!(ticks_holding(&window, "jet", 1..=20).is_empty());
}

#[test]
fn selected_ticks_are_copied_as_a_script_and_pasted_elsewhere() {
    let mut window = roll();
    let length = window.work().span().to;
    let ends = ["Input of tick 7", "Input of tick 9"].map(|label| place_of(&window, label));
    drag(&mut window, ends[0], ends[1]);
    window.press(Key::Num6);
    assert_eq!(ticks_holding(&window, "jet", 1..=20), [7, 8, 9]);

    window.0.event(Event::Copy);
    window.0.step();
    let [OutputCommand::CopyText(script)] = &window.0.output().platform_output.commands.clone()[..] else {
        panic!("nothing was copied")
    };
    for _ in 0..4 {
        window.press(Key::ArrowDown);
    }
    window.0.event(Event::Paste(script.clone()));
    window.settle();
    assert_eq!(ticks_holding(&window, "jet", 1..=20), [7, 8, 9, 13, 14, 15]);
    window.press(Key::Delete);
    assert_eq!((ticks_holding(&window, "jet", 1..=20), window.work().span().to), (vec![7, 8, 9], length - 3));

    window.0.event(Event::Paste("a shopping list".to_owned()));
    window.settle();
    assert!(window.shows("the clipboard holds no inputs"));
}
