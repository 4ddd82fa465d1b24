//! A game whose writes are known. The tests of `why` find each by the comment on its line.

use std::collections::HashMap;

use serde::{Deserialize, Serialize};
use tickscope::{DebugShape, Debugger, Game, Input, Setup, Spec, report_event, report_stage, transition, visual_log};

#[derive(Default, Serialize, Deserialize)]
struct Yard {
    height: f64,
    debt: i8,
    gait: Gait,
    target: Option<u32>,
    weights: Vec<f32>,
    crates: Vec<Crate>,
    stock: HashMap<String, u32>,
    threaded: u64,
    #[serde(serialize_with = "copied")]
    made_up: u32,
}

#[derive(Default, PartialEq, Serialize, Deserialize)]
enum Gait {
    #[default]
    Stand,
    Walk,
    Run,
}

#[derive(Serialize, Deserialize)]
struct Crate {
    id: u32,
    load: i32,
}

fn copied<S: serde::Serializer>(value: &u32, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_u32(*value)
}

#[inline(always)]
fn lift(height: &mut f64) {
    *height += 2.5; // lift
}

impl Game for Yard {
    type Level = ();
    type Tuning = ();
    type Command = ();

    fn spec() -> Spec<Self> {
        Spec::new("yard").button("work", &[]).button("slip", &[]).id_field("id")
    }

    fn new(_: &Setup<Self>) -> Self {
        let crates = (1..=3).map(|id| Crate { id, load: 10 * id as i32 }).collect();
        Self { weights: vec![1.0], crates, ..Self::default() }
    }

    fn step(&mut self, _: &Setup<Self>, inputs: &[Input]) {
        let is_working = inputs[0].held("work"); // first line
        if inputs[0].held("slip") {
            self.weights.split_off(99).clear(); // slip
        }
        if is_working {
            self.work();
        }
    }
}

impl Yard {
    fn work(&mut self) {
        lift(&mut self.height); // call of lift
        visual_log!("probes", DebugShape::ray([0, 0], [0.0, self.height]), "up to {}", self.height); // probe
        self.height -= 1.0; // drop
        report_stage("lifting", || &*self);

        self.debt -= 3; // borrow
        self.debt += 1; // repay
        transition(&mut self.gait, Gait::Walk, "set off"); // walk
        self.gait = Gait::Run; // run
        self.target = Some(7); // aim

        self.weights[0] = 2.0; // before growing
        self.weights.resize(100_000, 0.5); // grow
        self.weights[0] = 3.0; // after growing
        self.weights.truncate(2); // shrink

        self.crates[2].load += 1; // before shifting
        self.crates.remove(0); // shift
        self.crates[1].load += 1; // after shifting

        self.stock.insert("ore".to_owned(), 1); // stock
        std::thread::scope(|scope| {
            scope.spawn(|| self.threaded += 4); // on a thread
        });
        self.made_up += 1;
        report_event("worked", &()); // event
        report_stage("the rest", || &*self);
    }
}

fn main() -> std::process::ExitCode {
    Debugger::new().game::<Yard>().run()
}
