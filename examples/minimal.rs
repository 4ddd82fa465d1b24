//! The smallest game: a ball that bounces when kicked. With no `draw`, it appears as a labelled point.
//!
//! `cargo run --example minimal`, then press Space and the arrow keys.

use serde::{Deserialize, Serialize};
use tickscope::{Debugger, Game, Input, Setup, Spec};

#[derive(Default, Serialize, Deserialize)]
struct Bounce {
    ball: Ball,
}

#[derive(Default, Serialize, Deserialize)]
struct Ball {
    x: f64,
    y: f64,
    vy: f64,
}

impl Game for Bounce {
    type Level = ();
    type Tuning = ();
    type Command = ();

    fn spec() -> Spec<Self> {
        Spec::new("bounce").button("kick", &["Space"]).axis("roll", &["Left"], &["Right"])
    }

    fn new(_: &Setup<Self>) -> Self {
        Self::default()
    }

    fn step(&mut self, _: &Setup<Self>, inputs: &[Input]) {
        let ball = &mut self.ball;
        ball.vy = if inputs[0].held("kick") && ball.y == 0.0 { -8.0 } else { ball.vy + 0.25 };
        ball.x += inputs[0].axis("roll") * 2.0;
        ball.y += ball.vy;
        if ball.y > 0.0 {
            ball.y = 0.0;
            ball.vy *= -0.5;
        }
    }
}

fn main() -> std::process::ExitCode {
    Debugger::new().game::<Bounce>().run()
}
