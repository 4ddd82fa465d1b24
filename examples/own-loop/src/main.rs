//! A game that owns its loop, records itself, and has a bug. It needs no feature of Tickscope.
//!
//! `cargo run -- fuse.ticks` aborts, and leaves a session that reproduces the panic.

use serde::{Deserialize, Serialize};
use tickscope::{Error, Game, Input, Recorder, Setup, Spec};

#[derive(Serialize, Deserialize)]
struct Fuse {
    length: u32,
}

impl Game for Fuse {
    type Level = ();
    type Tuning = ();
    type Command = ();

    fn spec() -> Spec<Self> {
        Spec::new("fuse").button("burn", &["Space"])
    }

    fn new(_: &Setup<Self>) -> Self {
        Self { length: 100 }
    }

    fn step(&mut self, _: &Setup<Self>, inputs: &[Input]) {
        self.length -= u32::from(inputs[0].held("burn"));
        assert!(self.length > 0, "the fuse burnt out");
    }
}

fn main() -> Result<(), Error> {
    let path = std::env::args_os().nth(1).unwrap_or_else(|| "fuse.ticks".into());
    let mut game = Recorder::<Fuse>::create(path, Setup::default())?;
    loop {
        game.input(0).set_held("burn", true);
        game.step()?;
    }
}
