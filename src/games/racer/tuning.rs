//! The values that a designer can change, with their ranges, help and presets.

use serde::{Deserialize, Serialize};
use tickscope::Spec;

use super::Racer;

/// A car. Speeds are in pixels a tick, accelerations in pixels a tick each tick.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Tuning {
    pub power: f64,
    pub drag: f64,
    pub brakes: f64,
    pub grip: f64,
    pub turn_rate: f64,
    pub jump_speed: f64,
    pub gravity: f64,
    pub ice_grip: f64,
    pub dirt_drag: f64,
    pub autopilot: bool,
    pub autopilot_daring: f64,
}

impl Default for Tuning {
    fn default() -> Self {
        Self {
            power: 0.06,
            drag: 0.011,
            brakes: 0.12,
            grip: 0.13,
            turn_rate: 0.05,
            jump_speed: 2.2,
            gravity: 0.11,
            ice_grip: 0.5,
            dirt_drag: 0.012,
            autopilot: false,
            autopilot_daring: 1.0,
        }
    }
}

pub fn describe(spec: Spec<Racer>) -> Spec<Racer> {
    let numbers = [
        ("power", 0.0..=0.2, "Speed gained each tick at full throttle"),
        ("drag", 0.0..=0.05, "The share of speed lost each tick; the top speed is power over drag"),
        ("brakes", 0.0..=0.4, "Speed lost each tick when braking"),
        ("grip", 0.0..=0.4, "The most sideways speed that the tyre takes away in a tick; past it the car slides"),
        ("turn_rate", 0.0..=0.15, "Radians a tick at full lock"),
        ("jump_speed", 0.0..=5.0, "Upwards, as a jump begins"),
        ("gravity", 0.02..=0.4, "Brings a jump down"),
        ("ice_grip", 0.0..=1.0, "The share of grip that is left on ice"),
        ("dirt_drag", 0.0..=0.05, "Added to the drag on dirt"),
        ("autopilot_daring", 0.3..=1.3, "The share of a bend's limit at which the AI takes it"),
    ];
    numbers
        .into_iter()
        .fold(spec, |spec, (field, range, help)| spec.tuning_range(field, range).tuning_help(field, help))
        .tuning_help("autopilot", "The AI drives, and the keys do nothing")
        .tuning_outside_presets("autopilot")
        .tuning_outside_presets("autopilot_daring")
        .tuning_preset("Rally", Tuning::default())
        .tuning_preset("Dart", Tuning { power: 0.085, drag: 0.018, grip: 0.2, turn_rate: 0.065, ..Tuning::default() })
        .tuning_preset(
            "Rocket",
            Tuning { power: 0.055, drag: 0.0078, grip: 0.1, turn_rate: 0.042, ..Tuning::default() },
        )
}
