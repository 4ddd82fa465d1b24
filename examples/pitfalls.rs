//! A game that is broken on purpose, in whichever way its tuning asks for.
//!
//! ```text
//! cargo run --example pitfalls -- run --set flaw=HashOrder --inputs inputs.txt -o broken.ticks
//! cargo run --example pitfalls -- verify --deep broken.ticks
//! ```

use std::cell::Cell;
use std::collections::HashMap;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{SystemTime, UNIX_EPOCH};

use serde::{Deserialize, Serialize};
use tickscope::{Color, Debugger, Game, Input, Scene, Setup, Spec};

#[derive(Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
enum Flaw {
    #[default]
    Sound,
    HashOrder,
    Clock,
    Static,
    SkippedField,
    Drawing,
    /// The next three strike when `poke` is held.
    PanicInStep,
    PanicInDraw,
    Hang,
    PanicInNew,
}

#[derive(Default, Serialize, Deserialize)]
struct Tuning {
    flaw: Flaw,
}

#[derive(Default, Serialize, Deserialize)]
struct Pitfalls {
    threats: HashMap<u32, u32>,
    turn_order: Vec<u32>,
    stamp: u64,
    serial: u64,
    #[serde(skip)]
    combo: u64,
    score: u64,
    blinks: Cell<u32>,
    poked: bool,
}

impl Game for Pitfalls {
    type Level = ();
    type Tuning = Tuning;
    type Command = ();

    fn spec() -> Spec<Self> {
        Spec::new("pitfalls").players(1..=2).button("poke", &["Space"])
    }

    fn new(setup: &Setup<Self>) -> Self {
        assert!(setup.tuning().flaw != Flaw::PanicInNew, "no way to begin");
        Self { threats: (0..16).map(|id| (id, 1)).collect(), ..Self::default() }
    }

    fn step(&mut self, setup: &Setup<Self>, inputs: &[Input]) {
        static NEXT_SERIAL: AtomicU64 = AtomicU64::new(1);
        self.poked = inputs[0].held("poke");
        self.score += 1 + self.combo;
        match setup.tuning().flaw {
            Flaw::HashOrder => self.turn_order = self.threats.keys().copied().collect(),
            Flaw::Clock => {
                self.stamp = SystemTime::now().duration_since(UNIX_EPOCH).map_or(0, |time| time.as_millis() as u64)
            }
            Flaw::Static => self.serial = NEXT_SERIAL.fetch_add(1, Ordering::Relaxed),
            Flaw::SkippedField => self.combo += 1,
            Flaw::PanicInStep if self.poked => panic!("poked at score {}", self.score),
            Flaw::Hang if self.poked => loop {
                std::thread::park();
            },
            _ => {}
        }
    }

    fn draw(&self, setup: &Setup<Self>, scene: &mut Scene) {
        scene.camera([0, 0], [200, 100]);
        scene.text([0, 0], 12.0, format_args!("score {}", self.score), Color::hex(0x3FA9FF));
        match setup.tuning().flaw {
            Flaw::Drawing => self.blinks.update(|blinks| blinks + 1),
            Flaw::PanicInDraw if self.poked => panic!("no sprite for a poke"),
            _ => {}
        }
    }
}

fn main() -> std::process::ExitCode {
    Debugger::new().game::<Pitfalls>().run()
}
