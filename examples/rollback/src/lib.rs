//! A two-player tug of war, shared by the game and by its debugger.

use serde::{Deserialize, Serialize};
use tickscope::{Game, Input, Setup, Spec, rng};

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Tug {
    pub knot: Knot,
}

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Knot {
    pub x: i64,
    pub y: i64,
}

impl Game for Tug {
    type Level = ();
    type Tuning = ();
    type Command = ();

    fn spec() -> Spec<Self> {
        Spec::new("tug").players(2..=2).button("pull", &["A"]).keys(1, "pull", &["L"]).clone_snapshots()
    }

    fn new(_: &Setup<Self>) -> Self {
        Self::default()
    }

    fn step(&mut self, _: &Setup<Self>, inputs: &[Input]) {
        for (_, direction) in inputs.iter().zip([-1, 1]).filter(|(input, _)| input.held("pull")) {
            self.knot.x += direction * rng("strength").int(1..=3);
        }
    }
}
