//! Every action, and seeded random drags and keys, with every panel in front in turn.

use eframe::egui::{Event, Key, Modifiers, PointerButton, pos2};

use super::{Window, sample};
use crate::model::WorkspaceCommand;
use crate::ui::action::Message;
use crate::ui::actions;
use crate::ui::panels::PANELS;

/// A drag over the viewport or the lanes, and a key of the game's.
fn random_gesture(window: &mut Window, random: &mut fastrand::Rng) {
    let (top, bottom) = if random.bool() { (150.0, 340.0) } else { (520.0, 700.0) };
    window.0.key_press([Key::ArrowLeft, Key::ArrowRight, Key::Space, Key::Z, Key::CloseBracket][random.usize(..5)]);
    for pressed in [true, false] {
        let pos = pos2(300.0 + random.f32() * 600.0, top + random.f32() * (bottom - top));
        window.0.event(Event::PointerMoved(pos));
        window.0.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }
    window.0.step();
}

#[test]
fn the_window_comes_to_rest_on_the_playhead_after_any_action() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.ticks");
    std::fs::copy(sample("ladder-top.ticks"), &path).unwrap();
    let mut window = Window::open(&path);
    let mut random = fastrand::Rng::with_seed(9);
    let stays_open = actions::all().filter(|action| action.label != actions::file::QUIT.label);
    for (action, panel) in stays_open.zip(PANELS.iter().filter(|kind| !kind.is_of_library).cycle()) {
        window.send(Message::ShowPanel(panel.title));
        window.send(Message::Run(action));
        window.until("its file is read", |window| window.0.state().model.file_jobs.progress().is_none());
        window.0.run_steps(2);
        window.0.state_mut().dialog = None;
        window.send(Message::ShowPanel("Timeline"));
        random_gesture(&mut window, &mut random);
        window.send(WorkspaceCommand::Pause);
        window.send(WorkspaceCommand::StopExploring);
        window.settle();
        assert_eq!(window.tick(), window.work().playhead().0, "after {}", action.label);
    }
}

#[test]
fn no_two_actions_share_a_shortcut() {
    let mut taken = std::collections::HashSet::new();
    for action in actions::all() {
        for shortcut in action.shortcuts {
            assert!(taken.insert(shortcut), "{} takes {shortcut:?} from another action", action.label);
        }
    }
    for kind in PANELS {
        assert!(taken.insert(&kind.shortcut), "{} takes another's shortcut", kind.title);
    }
}
