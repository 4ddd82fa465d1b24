//! A turn-based game with structured commands, and units that die.
//!
//! `cargo run --example skirmish`, or record a script of lines such as `1 Attack(id: 1, target: 3)`.

use serde::{Deserialize, Serialize};
use tickscope::{Color, Debugger, Game, Input, Scene, Setup, Spec, breakpoint, event, rng, transition};

const BOARD: (i32, i32) = (7, 4);
const FULL_HEALTH: i64 = 10;

#[derive(Clone, Serialize, Deserialize)]
struct Skirmish {
    units: Vec<Unit>,
}

#[derive(Clone, Serialize, Deserialize)]
struct Unit {
    id: u32,
    side: Side,
    pos: (i32, i32),
    hp: i64,
    mood: Mood,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Side {
    Knights,
    Imps,
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
enum Mood {
    Waiting,
    Marching,
    Fighting,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Order {
    MoveTo { id: u32, to: (i32, i32) },
    Attack { id: u32, target: u32 },
    Wait,
}

impl Skirmish {
    fn position_of(&self, id: u32) -> Option<usize> {
        self.units.iter().position(|unit| unit.id == id)
    }

    /// Attacks the nearest enemy, or else marches towards it.
    fn plan(&self, unit: &Unit) -> Option<Order> {
        let distance = |other: &&Unit| (other.pos.0 - unit.pos.0).abs().max((other.pos.1 - unit.pos.1).abs());
        let enemy = self.units.iter().filter(|other| other.side != unit.side).min_by_key(distance)?;
        let to = (unit.pos.0 + (enemy.pos.0 - unit.pos.0).signum(), unit.pos.1 + (enemy.pos.1 - unit.pos.1).signum());
        Some(if to == enemy.pos {
            Order::Attack { id: unit.id, target: enemy.id }
        } else {
            Order::MoveTo { id: unit.id, to }
        })
    }

    fn obey(&mut self, order: Order) {
        match order {
            Order::Wait => {}
            Order::MoveTo { id, to } => {
                let is_free = (0..BOARD.0).contains(&to.0)
                    && (0..BOARD.1).contains(&to.1)
                    && self.units.iter().all(|unit| unit.pos != to);
                if let Some(index) = self.position_of(id)
                    && is_free
                {
                    self.units[index].pos = to;
                    transition(&mut self.units[index].mood, Mood::Marching, "told to move");
                }
            }
            Order::Attack { id, target } => {
                let Some((attacker, victim)) = self.position_of(id).zip(self.position_of(target)) else {
                    return breakpoint(format_args!("unit {id} or its target {target} is gone"));
                };
                let damage = rng("combat").int(1..=6);
                transition(&mut self.units[attacker].mood, Mood::Fighting, "attacked");
                self.units[victim].hp -= damage;
                event!("hit", by = id, target = target, damage = damage);
                if self.units[victim].hp <= 0 {
                    event!("died", id = self.units.remove(victim).id);
                }
            }
        }
    }
}

impl Game for Skirmish {
    type Level = ();
    type Tuning = ();
    type Command = Order;

    fn spec() -> Spec<Self> {
        Spec::new("skirmish").turn_based().id_field("id").clone_snapshots()
    }

    fn new(_: &Setup<Self>) -> Self {
        let places = [(Side::Knights, (0, 1)), (Side::Knights, (0, 2)), (Side::Imps, (6, 0)), (Side::Imps, (6, 3))];
        Self {
            units: (1..)
                .zip(places)
                .map(|(id, (side, pos))| Unit { id, side, pos, hp: FULL_HEALTH, mood: Mood::Waiting })
                .collect(),
        }
    }

    /// The player's command, then one imp's. The imp's is worked out again on every replay, not stored.
    fn step(&mut self, _: &Setup<Self>, inputs: &[Input<Order>]) {
        for &order in inputs[0].commands().iter() {
            self.obey(order);
        }
        let plans: Vec<_> =
            self.units.iter().filter(|unit| unit.side == Side::Imps).filter_map(|imp| self.plan(imp)).collect();
        if !plans.is_empty() {
            self.obey(plans[rng("imps").int(0..plans.len() as i64) as usize]);
        }
    }

    fn offer_commands(&self, _: &Setup<Self>) -> Vec<Order> {
        let knights = self.units.iter().filter(|unit| unit.side == Side::Knights);
        knights.filter_map(|knight| self.plan(knight)).chain([Order::Wait]).collect()
    }

    fn draw(&self, _: &Setup<Self>, scene: &mut Scene) {
        for (x, y) in (0..BOARD.0).flat_map(|x| (0..BOARD.1).map(move |y| (f64::from(x), f64::from(y)))) {
            scene.rounded_rect([x - 0.48, y - 0.48], [0.96, 0.96], 0.08, Color::hex(0x39435A));
        }
        for unit in &self.units {
            scene.entity(format_args!("units[id={}]", unit.id), unit.pos, |scene| {
                let x = f64::from(unit.pos.0);
                let y = f64::from(unit.pos.1);
                scene.circle(unit.pos, 0.32, Color::hex(if unit.side == Side::Knights { 0x62B6EA } else { 0xEEB044 }));
                scene.text(unit.pos, 0.36, unit.id, Color::hex(0x12151C));
                scene.rect(
                    [x - 0.4, y + 0.37],
                    [0.8 * unit.hp as f64 / FULL_HEALTH as f64, 0.07],
                    Color::hex(0xFFFFFF),
                );
            });
        }
    }
}

fn main() -> std::process::ExitCode {
    Debugger::new().game::<Skirmish>().run()
}
