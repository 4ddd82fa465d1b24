//! The values that a designer can change, with their ranges, help and presets.

use serde::{Deserialize, Serialize};
use tickscope::Spec;

use super::Platformer;

/// Speeds are in pixels a tick, accelerations in pixels a tick each tick.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Tuning {
    pub rules: Rules,
    pub gravity: f64,
    pub jump_speed: f64,
    pub max_speed: f64,
    pub climb_speed: f64,
    pub treadmill_speed: f64,
    pub ground_acceleration: f64,
    pub ground_friction: f64,
    pub air_acceleration: f64,
    pub air_friction: f64,
    pub ice_acceleration: f64,
    pub ice_friction: f64,
    pub pause_min_ticks: u16,
    pub pause_max_ticks: u16,
    pub loot_roll: LootRoll,
    pub jet_thrust: f64,
    pub jet_fuel_ticks: u16,
    pub bat_speed: f64,
    pub missile_speed: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rules {
    /// Emanuele Feronato's 2008 tile engine, exactly, so that there are real bugs to find.
    Classic,
    Standard,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum LootRoll {
    Fair,
    /// A common mistake, kept for the random-number panel to expose.
    Rounded,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            rules: Rules::Standard,
            gravity: 0.5,
            jump_speed: 6.0,
            max_speed: 3.0,
            climb_speed: 0.8,
            treadmill_speed: 2.0,
            ground_acceleration: 1.0,
            ground_friction: 0.8,
            air_acceleration: 0.5,
            air_friction: 0.7,
            ice_acceleration: 0.15,
            ice_friction: 0.95,
            pause_min_ticks: 10,
            pause_max_ticks: 39,
            loot_roll: LootRoll::Fair,
            jet_thrust: 0.9,
            jet_fuel_ticks: 45,
            bat_speed: 1.3,
            missile_speed: 4.5,
        }
    }
}

/// What the Tuning panel says of each value.
pub fn describe(spec: Spec<Platformer>) -> Spec<Platformer> {
    let numbers = [
        ("gravity", 0.0..=2.0, "Added to the falling speed each tick"),
        ("jump_speed", 0.0..=15.0, "Upwards, in pixels a tick, as a jump begins"),
        ("max_speed", 0.0..=10.0, "The fastest run, in pixels a tick"),
        ("climb_speed", 0.0..=4.0, "On a ladder, in pixels a tick"),
        ("treadmill_speed", 0.0..=6.0, "How fast a treadmill carries"),
        ("ground_acceleration", 0.0..=3.0, "Speed gained each tick on the ground"),
        ("ground_friction", 0.0..=1.0, "The share of speed kept each tick on the ground, with no key held"),
        ("air_acceleration", 0.0..=3.0, "Speed gained each tick in the air"),
        ("air_friction", 0.0..=1.0, "The share of speed kept each tick in the air, with no key held"),
        ("ice_acceleration", 0.0..=3.0, "Speed gained each tick on ice"),
        ("ice_friction", 0.0..=1.0, "The share of speed kept each tick on ice, with no key held"),
        ("jet_thrust", 0.0..=3.0, "Speed gained upwards each tick, against gravity"),
        ("jet_fuel_ticks", 0.0..=200.0, "How long a full jetpack burns"),
        ("bat_speed", 0.0..=5.0, "The fastest that a bat flies"),
        ("missile_speed", 0.0..=12.0, "The fastest that a missile flies"),
        ("pause_min_ticks", 0.0..=120.0, "A patrol waits at least this long before it turns"),
        ("pause_max_ticks", 0.0..=120.0, "A patrol waits at most this long before it turns"),
    ];
    numbers
        .into_iter()
        .fold(spec, |spec, (field, range, help)| spec.tuning_range(field, range).tuning_help(field, help))
        .tuning_help("rules", "Classic is a 2008 tile engine, bugs included; Standard fixes them")
        .tuning_help("loot_roll", "Rounded is unfair on purpose, for the Random panel to expose")
        .tuning_preset("Floaty", Tuning { gravity: 0.25, jump_speed: 4.5, air_acceleration: 0.3, ..Tuning::default() })
        .tuning_preset(
            "Snappy",
            Tuning { gravity: 0.9, jump_speed: 8.5, max_speed: 4.0, ground_friction: 0.5, ..Tuning::default() },
        )
}
