//! The game that every SDK has a port of, in `sdk/LANGUAGE/conformance`. It uses each kind of input, value, draw and
//! log entry once, and `.ci/conformance` compares a port's results with its own.
//!
//! Its floats are never whole, because JavaScript could not tell those from integers.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};
use tickscope::{Color, Debugger, Game, Input, Scene, Setup, Spec, breakpoint, event, rng, tick, transition};

const ORES: [&str; 3] = ["coal", "iron ore", "gold"];

#[derive(Serialize, Deserialize)]
struct Mine {
    miner: Miner,
    sparks: Vec<Spark>,
    next_id: i64,
    stock: BTreeMap<String, i64>,
    rolls: BTreeSet<i64>,
    /// Past what a signed integer or a double holds.
    serial: u64,
    /// NaN until the first find.
    luck: f64,
    last_find: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Miner {
    x: f64,
    y: f64,
    /// Text, which is how most languages keep a state machine.
    mode: String,
}

#[derive(Serialize, Deserialize)]
struct Spark {
    id: i64,
    x: f64,
    life: i64,
}

#[derive(Serialize, Deserialize)]
struct Level {
    width: i64,
}

#[derive(Serialize, Deserialize)]
struct Tuning {
    speed: f64,
    find_chance: f64,
}

impl Default for Level {
    fn default() -> Self {
        Self { width: 40 }
    }
}

impl Default for Tuning {
    fn default() -> Self {
        Self { speed: 0.5, find_chance: 0.25 }
    }
}

impl Mine {
    fn dig(&mut self, tuning: &Tuning) {
        let x = self.miner.x + rng("sparks").between(-1.5..1.5);
        self.sparks.push(Spark { id: self.next_id, x, life: rng("sparks").int(3..=9) });
        self.next_id += 1;
        if !rng("a stream with a long name, and ü").chance(tuning.find_chance) {
            return;
        }
        let ore = ORES[rng("ore").weighted(&[5.0, 2.0, 1.0])];
        *self.stock.entry(ore.to_owned()).or_default() += 1;
        self.rolls.insert(rng("loot table").int(1..=6));
        self.serial += rng("serial").int(0..=5_000_000_000_000).cast_unsigned();
        self.luck = rng("luck").float();
        self.last_find = Some(ore.to_owned());
        event!("found", ore = ore, at = tick().0, luck = self.luck);
        if ore == "gold" {
            breakpoint("struck gold");
        }
    }
}

impl Game for Mine {
    type Level = Level;
    type Tuning = Tuning;
    type Command = ();

    fn spec() -> Spec<Self> {
        Spec::new("conformance")
            .button("dig", &["Space"])
            .button("blast", &["B"])
            .axis("walk", &["Left"], &["Right"])
            .unexplored(&["blast"])
            .tuning_range("speed", 0.0..=2.0)
    }

    fn new(_: &Setup<Self>) -> Self {
        Self {
            miner: Miner { x: rng("start").between(1.0..9.0), y: 0.5, mode: "Idle".to_owned() },
            sparks: Vec::new(),
            next_id: 1,
            stock: BTreeMap::new(),
            rolls: BTreeSet::new(),
            serial: 1 << 63,
            luck: f64::NAN,
            last_find: None,
        }
    }

    fn step(&mut self, setup: &Setup<Self>, inputs: &[Input]) {
        let input = &inputs[0];
        assert!(!input.held("blast") || self.sparks.is_empty(), "the roof came down");
        for spark in &mut self.sparks {
            spark.life -= 1;
        }
        self.sparks.retain(|spark| spark.life > 0);
        if input.held("dig") {
            transition(&mut self.miner.mode, "Dig".to_owned(), "dig is held");
            self.dig(setup.tuning());
        } else if input.axis("walk") != 0.0 {
            transition(&mut self.miner.mode, "Walk".to_owned(), "the stick moved");
            let x = self.miner.x + input.axis("walk") * setup.tuning().speed;
            self.miner.x = x.clamp(0.5, setup.level().width as f64 - 0.5);
        } else {
            transition(&mut self.miner.mode, "Idle".to_owned(), "no input");
        }
    }

    fn draw(&self, setup: &Setup<Self>, scene: &mut Scene) {
        let width = setup.level().width as f64;
        let miner = [self.miner.x, self.miner.y];
        scene.background(Color::hex(0x101820));
        scene.camera([width / 2.0, 0.0], [width, 10.0]);
        scene.rect([0.0, 1.0], [width, 4.0], Color::hex(0x604020));
        scene.entity("miner", miner, |scene| scene.circle(miner, 0.5, Color::hex(0xF0C040)));
        for spark in &self.sparks {
            scene.line([[spark.x, 1.0], [spark.x, 1.0 - spark.life as f64 / 4.0]], 0.125, Color::hex(0xFF8020));
        }
        scene.polygon([[1.0, 1.0], [2.0, -1.0], [3.0, 1.0]], Color::hex(0x808890));
        scene.text([width / 2.0, -3.0], 2.0, &self.miner.mode, Color::hex(0xFFFFFF));
    }
}

fn main() -> std::process::ExitCode {
    Debugger::new().game::<Mine>().run()
}
