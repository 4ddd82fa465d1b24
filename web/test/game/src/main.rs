//! A debugger in a package of its own. Its game panics or hangs on the 300th tick after a key.

use std::hint::black_box;

use serde::{Deserialize, Serialize};
use tickscope::{Debugger, Game, Input, Setup, Spec};

#[derive(Default, Serialize, Deserialize)]
struct Brittle {
    /// The ticks left, and whether it then hangs.
    fuse: Option<(u32, bool)>,
}

impl Game for Brittle {
    type Level = ();
    type Tuning = ();
    type Command = ();

    fn spec() -> Spec<Self> {
        Spec::new("brittle").button("panic", &["Z"]).button("hang", &["X"])
    }

    fn new(_: &Setup<Self>) -> Self {
        Self::default()
    }

    fn step(&mut self, _: &Setup<Self>, inputs: &[Input]) {
        let [panics, hangs] = ["panic", "hang"].map(|button| inputs[0].held(button));
        self.fuse = self.fuse.map(|(left, hangs)| (left - 1, hangs)).or((panics || hangs).then_some((300, hangs)));
        while black_box(self.fuse) == Some((0, true)) {}
        assert!(self.fuse != Some((0, false)), "the fuse has burnt down");
    }
}

fn main() -> std::process::ExitCode {
    Debugger::new().game::<Brittle>().run()
}
