//! What an entity is told to do in one tick, by a person or by the AI.

use tickscope::{Input, Spec};

use super::Platformer;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Commands {
    pub left: bool,
    pub right: bool,
    pub up: bool,
    pub down: bool,
    pub jump: bool,
    pub jet: bool,
    pub fire: bool,
}

/// Each button, with the keys of the first two players.
const BUTTONS: [(&str, [&str; 2]); 9] = [
    ("left", ["Left", "A"]),
    ("right", ["Right", "D"]),
    ("up", ["Up", "W"]),
    ("down", ["Down", "S"]),
    ("jump", ["Space", "Q"]),
    ("jet", ["X", "E"]),
    ("fire", ["Z", "R"]),
    ("previous", ["OpenBracket", "1"]),
    ("next", ["CloseBracket", "2"]),
];

pub fn declare(spec: Spec<Platformer>) -> Spec<Platformer> {
    let spec = BUTTONS
        .into_iter()
        .fold(spec, |spec, (name, [first, second])| spec.button(name, &[first]).keys(1, name, &[second]));
    spec.button("pick", &["Click"]).pointer().unexplored(&["previous", "next", "pick"])
}

impl Commands {
    #[inline]
    pub fn of_movement(input: &Input) -> Self {
        let left = input.held("left");
        let right = input.held("right");
        let jump = input.held("jump");
        let up = input.held("up");
        let down = input.held("down");
        Self { left, right, up, down, jump, jet: false, fire: false }
    }

    pub fn of(input: &Input) -> Self {
        Self { jet: input.held("jet"), fire: input.held("fire"), ..Self::of_movement(input) }
    }

    /// Towards the signs of `x` and `y`.
    pub fn towards(x: f64, y: f64) -> Self {
        Self { left: x < 0.0, right: x > 0.0, up: y < 0.0, down: y > 0.0, ..Self::default() }
    }

    /// Each from -1 to 1.
    pub fn direction(self) -> (f64, f64) {
        (f64::from(i8::from(self.right) - i8::from(self.left)), f64::from(i8::from(self.down) - i8::from(self.up)))
    }

    /// The direction as an input script would say it.
    pub fn label(self) -> &'static str {
        const LABELS: [[&str; 3]; 3] =
            [["left up", "up", "right up"], ["left", "", "right"], ["left down", "down", "right down"]];
        let (x, y) = self.direction();
        LABELS[(y + 1.0) as usize][(x + 1.0) as usize]
    }
}
