//! Gamepads, from the events that a device would send.

use std::fs;
use std::path::PathBuf;
use std::sync::mpsc::{self, Sender};

use eframe::egui::Key;
use serde::{Deserialize, Serialize};
use tempfile::TempDir;

use super::{Window, launch};
use crate::game::GameInfo;
use crate::model::Launch;
use crate::model::QueryKey;
use crate::session::script;
use crate::sim::{Catalog, NativeBackend};
use crate::tests::games::racer::Racer;
use crate::ui::keyboard::bindings::{self, all_controls, triggers_of};
use crate::ui::keyboard::pad::PadInput::{self, *};
use crate::ui::keyboard::pad::{PadEvent, Pads};
use crate::ui::keyboard::{Device, PhysicalInput};
use crate::{Game, Input, Setup, Spec};

const DUEL: u8 = 0;
const ENGINE: u8 = 1;
const BOARD: u8 = 2;

#[derive(Serialize, Deserialize)]
struct Idle<const KIND: u8> {}

impl<const KIND: u8> Game for Idle<KIND> {
    type Level = ();
    type Tuning = ();
    type Command = ();

    fn spec() -> Spec<Self> {
        let spec = Spec::new("idle");
        let axes = ["left_x", "left_y", "right_x", "right_y", "left_trigger", "right_trigger"];
        match KIND {
            DUEL => {
                spec.players(2..=2).button("jump", &["Space"]).button("dash", &["X"]).axis("run", &["Left"], &["Right"])
            }
            ENGINE => axes.into_iter().fold(spec.raw_input(), |spec, name| spec.axis(name, &[], &[])),
            _ => spec.turn_based().button("left", &["Left"]),
        }
    }

    fn new(_: &Setup<Self>) -> Self {
        Self {}
    }

    fn step(&mut self, _: &Setup<Self>, _: &[Input]) {}
}

pub struct Couch {
    pub window: Window,
    events: Sender<PadEvent>,
    bindings: PathBuf,
    _folder: TempDir,
}

impl Couch {
    /// Live, with pads 7 and 9. A timed game is paused.
    fn new<const KIND: u8>(bindings_text: &str) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let bindings = folder.path().join("keys.ron");
        fs::write(&bindings, bindings_text).unwrap();
        let catalog = Catalog::of(vec![NativeBackend::<Idle<KIND>>::backend()]);
        let launch = Launch { catalog, bindings: Some(bindings.clone()), demo: None, ..launch(None) };
        let mut window = if KIND == BOARD { Window::start(launch) } else { Window::paused(launch) };
        let (events, receiver) = mpsc::channel();
        window.0.state_mut().keyboard.pads = Pads::fed_by(receiver);
        let mut couch = Self { window, events, bindings, _folder: folder };
        couch.send(PadEvent::Connected(7, "First pad".to_owned()));
        couch.send(PadEvent::Connected(9, "Second pad".to_owned()));
        couch
    }

    fn send(&mut self, event: PadEvent) {
        self.events.send(event).unwrap();
        self.window.0.run_steps(2);
    }

    fn set(&mut self, pad: usize, input: PadInput, value: f32) {
        self.send(PadEvent::Moved(pad, input, value));
    }

    fn tap(&mut self, pad: usize, input: PadInput) {
        self.set(pad, input, 1.0);
        self.set(pad, input, 0.0);
    }

    /// What each player gives the next tick, as a script has it.
    fn next_tick(&mut self) -> Vec<String> {
        self.window.step_on(1);
        let session = self.window.work().session().unwrap();
        let inputs = session.history().inputs.at(session.history().last_tick());
        inputs.chunks(1).map(|input| script::describe(input, &session.game.controls)).collect()
    }
}

const NO_BINDINGS: &str = "(players: [])";

/// Each control of the player that has a part of the pad.
fn pad_of(info: &GameInfo, player: usize) -> String {
    let bindings = bindings::defaults(info).unwrap();
    let describe = |control| {
        let name =
            |trigger| if let PhysicalInput::Pad(input) = trigger { format!("{input:?}") } else { unreachable!() };
        let names: Vec<_> = triggers_of(&bindings, player, control, Device::Pad).into_iter().map(name).collect();
        (!names.is_empty()).then(|| format!("{}={}", control.label(&info.controls), names.join("/")))
    };
    all_controls(&info.controls).filter_map(describe).collect::<Vec<_>>().join(" ")
}

#[test]
fn a_game_that_names_no_pad_is_bound_by_its_names_and_keys() {
    let spec = || Spec::<()>::new("game");
    let twin_stick = spec().axis("x", &["A"], &["D"]).axis("y", &["W"], &["S"]).axis("aim", &["Left"], &["Right"]);
    let console = spec().button("B", &["Z"]).button("A", &["X"]).button("select", &["Tab"]).button("go", &["Enter"]);
    let plain = spec().button("dig", &["A"]).button("menu", &["M"]).unexplored(&["menu"]).axis("lean", &[], &[]);
    for (info, expected) in [
        (
            crate::tests::platformer().info().clone(),
            "left=LeftStickLeft/DPadLeft right=LeftStickRight/DPadRight up=LeftStickUp/DPadUp \
             down=LeftStickDown/DPadDown jump=South jet=East fire=West previous=LeftTrigger next=RightTrigger",
        ),
        (
            Racer::spec().info,
            "throttle=RightTrigger2 brake=LeftTrigger2 jump=South fire=West \
             -steer=LeftStickLeft/DPadLeft +steer=LeftStickRight/DPadRight",
        ),
        (
            twin_stick.info,
            "-x=LeftStickLeft/DPadLeft +x=LeftStickRight/DPadRight -y=LeftStickUp/DPadUp +y=LeftStickDown/DPadDown \
             -aim=RightStickLeft +aim=RightStickRight",
        ),
        (console.info, "B=East A=South select=Select go=Start"),
        (plain.info, "dig=South menu=Start -lean=LeftStickLeft +lean=LeftStickRight"),
    ] {
        assert_eq!(pad_of(&info, 0), expected);
    }
}

#[test]
fn a_spec_names_a_pad_for_every_player_or_for_one() {
    let spec = Spec::<()>::new("game").players(1..=3).button("jump", &["Space"]).button("dig", &["X", "PadSouth"]);
    let info = spec.keys(2, "dig", &["PadNorth"]).info;
    let pads = [0, 1, 2].map(|player| pad_of(&info, player));
    assert_eq!(pads, ["jump=East dig=South", "jump=East dig=South", "jump=South dig=North"]);
    let misspelt = bindings::defaults(&Spec::<()>::new("game").button("dig", &["PadSuth"]).info).unwrap_err();
    assert!(misspelt.to_string().contains("Did you mean `PadSouth`?"), "{misspelt}");
}

#[test]
fn each_pad_is_a_player_and_keeps_its_player_when_another_is_unplugged() {
    let mut couch = Couch::new::<DUEL>(NO_BINDINGS);
    assert!(couch.window.shows("Second pad:  South button (jump)"));
    couch.set(7, LeftStickLeft, 0.25);
    couch.tap(9, South);
    assert_eq!(couch.next_tick(), ["run=-0.25", "jump"]);
    couch.set(9, DPadRight, 1.0);
    couch.window.0.key_press(Key::Space);
    assert_eq!(couch.next_tick(), ["jump run=-0.25", "run=1"]);
    couch.send(PadEvent::Disconnected(7));
    assert_eq!(couch.next_tick(), ["", "run=1"]);
    couch.send(PadEvent::Connected(3, "Third pad".to_owned()));
    couch.set(3, East, 1.0);
    assert_eq!(couch.next_tick(), ["dash", "run=1"]);
}

#[test]
fn a_press_while_a_dialog_is_open_does_not_reach_the_game() {
    let mut couch = Couch::new::<DUEL>(NO_BINDINGS);
    couch.window.press(Key::F1);
    couch.tap(7, South);
    couch.window.press(Key::Escape);
    assert_eq!(couch.next_tick(), ["", ""]);
}

#[test]
fn a_raw_game_gets_buttons_as_keys_and_sticks_as_axes() {
    let mut couch = Couch::new::<ENGINE>(NO_BINDINGS);
    assert_eq!(couch.next_tick(), ["key=Pad"]);
    for (input, value) in [(LeftStickUp, 1.0), (RightStickLeft, 0.5), (RightTrigger2, 0.75), (LeftTrigger2, 0.25)] {
        couch.set(7, input, value);
    }
    couch.tap(7, DPadUp);
    let axes = "left_y=1 right_x=-0.5 left_trigger=0.25 right_trigger=0.75";
    assert_eq!(couch.next_tick(), [format!("{axes} key=Pad key=PadDPadUp key=PadRightTrigger2")]);
    // The spare pad takes over.
    couch.send(PadEvent::Disconnected(7));
    assert_eq!(couch.next_tick(), ["key=Pad"]);
    couch.send(PadEvent::Disconnected(9));
    assert_eq!(couch.next_tick(), [""]);
}

#[test]
fn a_raw_game_gets_lanes_for_what_is_used() {
    let mut couch = Couch::new::<ENGINE>(NO_BINDINGS);
    couch.set(7, LeftStickUp, 1.0);
    couch.next_tick();
    let lanes = couch.window.work().queries.inputs.clone();
    assert_eq!(lanes, [QueryKey::Spans("input.key.Pad".into()), QueryKey::Curve("input.left_y".into())]);
}

#[test]
fn a_turn_is_taken_once_for_each_push_of_a_trembling_stick() {
    let mut couch = Couch::new::<BOARD>(NO_BINDINGS);
    let turns = |couch: &Couch| couch.window.work().session().unwrap().history().last_tick().0;
    couch.tap(7, North);
    for (turn, values) in (1..).zip([[0.3, 0.65, 0.55, 0.65, 0.1], [0.9, 1.0, 0.5, 0.9, 0.0]]) {
        for value in values {
            couch.window.until("the turn is played", |window| !window.work().is_busy());
            couch.set(7, LeftStickLeft, value);
        }
        assert_eq!(turns(&couch), turn);
    }
}

#[test]
fn a_file_changes_the_pad_only_where_it_names_one() {
    let mut couch = Couch::new::<DUEL>(r#"(players: [{"jump": ["J"]}, {"dash": ["PadSouth"], "+run": ["NoPad"]}])"#);
    couch.window.expect("J (jump)");
    for pad in [7, 9] {
        couch.set(pad, South, 1.0);
        couch.set(pad, DPadRight, 1.0);
    }
    assert_eq!(couch.next_tick(), ["jump run=1", "dash"]);
}

/// With the dialog open on the pads.
pub fn rebinding() -> Couch {
    let mut couch = Couch::new::<DUEL>(NO_BINDINGS);
    couch.window.command("game's keys");
    couch.window.click("Gamepad");
    couch
}

#[test]
fn rebinding_a_pad_keeps_the_keys_and_the_other_player() {
    let mut couch = rebinding();
    couch.window.click("dash of player 1");
    couch.tap(9, South);
    assert!(couch.window.shows("South button is taken from jump of player 1, which now has nothing on the pad."));
    couch.window.expect("First pad:  South button (dash)");
    let text = fs::read_to_string(&couch.bindings).unwrap().replace(char::is_whitespace, "");
    assert!(text.contains(r#""dash":["@X","PadSouth""#) && text.contains(r#""jump":["Space","NoPad""#), "{text}");
    assert!(couch.window.shows("Second pad:  South button (jump)"));

    couch.window.click("Use the game's own keys");
    couch.window.expect("First pad:  South button (jump)");
}
