use serde::{Deserialize, Serialize};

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
    pub patrol_shortest_pause_ticks: u16,
    pub patrol_longest_pause_ticks: u16,
    pub loot_roll: LootRoll,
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
            patrol_shortest_pause_ticks: 10,
            patrol_longest_pause_ticks: 39,
            loot_roll: LootRoll::Fair,
        }
    }
}
