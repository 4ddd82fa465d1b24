//! A pad's bindings for a game that names none, guessed from its controls' names and keys.

use eframe::egui::Key;

use super::input::PadInput::{self, *};
use crate::game::{Control, GameInfo};

/// Up, down, left and right.
const ARROWS: [Key; 4] = [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];
const WASD: [Key; 4] = [Key::W, Key::S, Key::A, Key::D];
const DIRECTION_NAMES: [&str; 4] = ["up", "down", "left", "right"];
const D_PAD: [PadInput; 4] = [DPadUp, DPadDown, DPadLeft, DPadRight];
const LEFT_STICK: [PadInput; 4] = [LeftStickUp, LeftStickDown, LeftStickLeft, LeftStickRight];
const RIGHT_STICK: [PadInput; 4] = [RightStickUp, RightStickDown, RightStickLeft, RightStickRight];

/// Each with its negative and its positive end.
const STICK_AXES: [(&str, [PadInput; 2]); 4] = [
    ("left_x", [LeftStickLeft, LeftStickRight]),
    ("left_y", [LeftStickDown, LeftStickUp]),
    ("right_x", [RightStickLeft, RightStickRight]),
    ("right_y", [RightStickDown, RightStickUp]),
];
/// Of buttons, or of the positive end of an axis. The letters are where an Xbox pad has them.
const USUAL_NAMES: [(&[&str], PadInput); 10] = [
    (&["a", "jump", "confirm"], South),
    (&["b", "cancel"], East),
    (&["x", "fire", "shoot", "attack"], West),
    (&["y"], North),
    (&["l", "previous"], LeftTrigger),
    (&["r", "next"], RightTrigger),
    (&["left_trigger", "brake"], LeftTrigger2),
    (&["right_trigger", "throttle", "accelerate"], RightTrigger2),
    (&["start", "pause"], Start),
    (&["select"], Select),
];
const USUAL_KEYS: [(Key, PadInput); 3] = [(Key::Space, South), (Key::Escape, Start), (Key::Enter, Start)];
/// Those easiest to reach come first.
const SPARE_BUTTONS: [PadInput; 10] =
    [South, East, West, North, RightTrigger, LeftTrigger, RightTrigger2, LeftTrigger2, RightThumb, LeftThumb];
/// For buttons that pause or open a menu.
const SPARE_MENU_BUTTONS: [PadInput; 2] = [Start, Select];

/// Adds to `bound` an input for each of `controls` that has none, and uses no input twice.
/// `keys` are the first player's.
pub fn guess_bindings(
    info: &GameInfo,
    controls: &[Control],
    keys: &[(Control, Key)],
    bound: Vec<(Control, PadInput)>,
) -> Vec<(Control, PadInput)> {
    let mut guesser = Guesser { info, keys, bound };
    // The surest rule comes first, so that a weaker guess takes no input from it.
    for rule in [Guesser::by_name, Guesser::by_direction_key, Guesser::by_usual_key, Guesser::any_spare] {
        for &control in controls {
            if !guesser.is_bound(control) {
                let mut inputs = rule(&guesser, control);
                inputs.retain(|input| guesser.is_free(*input));
                guesser.bound.extend(inputs.into_iter().map(|input| (control, input)));
            }
        }
    }
    guesser.bound
}

struct Guesser<'a> {
    info: &'a GameInfo,
    keys: &'a [(Control, Key)],
    bound: Vec<(Control, PadInput)>,
}

impl Guesser<'_> {
    fn is_bound(&self, control: Control) -> bool {
        self.bound.iter().any(|(own, _)| *own == control)
    }

    fn is_free(&self, input: PadInput) -> bool {
        self.bound.iter().all(|(_, own)| *own != input)
    }

    fn by_name(&self, control: Control) -> Vec<PadInput> {
        let label = control.label(&self.info.controls).to_lowercase();
        let name = label.trim_start_matches(['-', '+']);
        let stick = STICK_AXES.iter().find(|(own, _)| *own == name).map(|(_, ends)| *ends);
        let direction = DIRECTION_NAMES.iter().position(|own| *own == name);
        let usual = USUAL_NAMES.iter().find(|(names, _)| names.contains(&name)).map(|(_, input)| *input);
        match (control, stick, direction) {
            (Control::AxisDown(_), Some([negative, _]), _) => vec![negative],
            (Control::AxisUp(_), Some([_, positive]), _) => vec![positive],
            (Control::Button(_), _, Some(direction)) => vec![LEFT_STICK[direction], D_PAD[direction]],
            (Control::Button(_), ..) => Vec::from_iter(usual),
            (Control::AxisUp(_), ..) => {
                Vec::from_iter(usual.filter(|input| matches!(input, LeftTrigger2 | RightTrigger2)))
            }
            (Control::AxisDown(_), ..) => Vec::new(),
        }
    }

    /// Where WASD moves and the arrows do something else, such as aiming, they are the right stick.
    fn by_direction_key(&self, control: Control) -> Vec<PadInput> {
        let has_key = |key: &Key| self.keys.iter().any(|(_, own)| own == key);
        let moves_by_wasd = WASD.chunks(2).any(|opposites| opposites.iter().all(has_key));
        let direction_in = |keys: [Key; 4]| keys.iter().position(|key| self.keys.contains(&(control, *key)));
        match (direction_in(WASD).filter(|_| moves_by_wasd), direction_in(ARROWS)) {
            (None, Some(direction)) if moves_by_wasd && self.keys.iter().any(|(_, key)| *key == WASD[direction]) => {
                vec![RIGHT_STICK[direction]]
            }
            (Some(direction), _) | (None, Some(direction)) => vec![LEFT_STICK[direction], D_PAD[direction]],
            (None, None) => Vec::new(),
        }
    }

    fn by_usual_key(&self, control: Control) -> Vec<PadInput> {
        let usual = USUAL_KEYS.into_iter().find(|(key, _)| self.keys.contains(&(control, *key)));
        Vec::from_iter(usual.map(|(_, input)| input))
    }

    /// The two ends of an axis get the two ends of a stick.
    fn any_spare(&self, control: Control) -> Vec<PadInput> {
        let first_free = |spares: &[PadInput]| spares.iter().copied().find(|input| self.is_free(*input));
        let mut sticks = STICK_AXES.into_iter().map(|(_, ends)| ends);
        Vec::from_iter(match control {
            Control::Button(button) if self.info.unexplored.contains(&button) => first_free(&SPARE_MENU_BUTTONS),
            Control::Button(_) => first_free(&SPARE_BUTTONS),
            Control::AxisDown(axis) if self.is_bound(Control::AxisUp(axis)) => None,
            Control::AxisDown(_) => sticks.find(|ends| ends.iter().all(|end| self.is_free(*end))).map(|ends| ends[0]),
            Control::AxisUp(axis) => {
                sticks.find(|ends| self.bound.contains(&(Control::AxisDown(axis), ends[0]))).map(|ends| ends[1])
            }
        })
    }
}
