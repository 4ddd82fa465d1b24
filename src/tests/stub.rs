//! A tiny game that misbehaves on request.

use serde::{Deserialize, Serialize};

use crate::{Color, Game, Input, Scene, Setup, Spec, breakpoint, forced_breakpoint, rng};

#[derive(Default, Serialize, Deserialize)]
pub struct Stub {
    pub count: i64,
    pub roll: i64,
    is_ugly: bool,
    is_undrawable: bool,
}

impl Game for Stub {
    type Level = ();
    type Tuning = i64;
    type Command = ();

    fn spec() -> Spec<Self> {
        Spec::new("stub")
            .button("add", &["A"])
            .button("panic", &["P"])
            .button("hang", &["H"])
            .button("ugly", &["U"])
            .button("undrawable", &["D"])
    }

    fn new(_: &Setup<Self>) -> Self {
        Self::default()
    }

    fn step(&mut self, setup: &Setup<Self>, inputs: &[Input]) {
        assert!(!inputs[0].held("panic"), "told to panic");
        while inputs[0].held("hang") {
            std::thread::park();
        }
        self.roll = rng("dice").int(1..=6);
        self.is_ugly = inputs[0].held("ugly");
        self.is_undrawable = inputs[0].held("undrawable");
        if inputs[0].held("add") {
            self.count += 1 + setup.tuning();
            match self.count {
                3 => breakpoint("reached three"),
                6 => forced_breakpoint("reached six"),
                _ => {}
            }
        }
    }

    fn draw(&self, _: &Setup<Self>, scene: &mut Scene) {
        scene.circle([0, 0], 1.0, Color::hex(0xFFFFFF));
        assert!(!self.is_ugly, "too ugly to draw");
        if self.is_undrawable {
            loop {
                std::thread::park();
            }
        }
    }
}
