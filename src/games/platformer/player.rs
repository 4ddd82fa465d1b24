//! The player's state, and the parts of its movement that both rule sets share.

use serde::{Deserialize, Serialize};

use super::commands::Commands;
use super::grid::{Cell, Tile};
use super::standard::Jetpack;
use super::tuning::Tuning;

/// Friction alone would never bring a player quite to rest.
const SLOWEST_SPEED: f64 = 0.5;
/// A slower fall lands on a trampoline instead of bouncing.
pub const SLOWEST_BOUNCE: f64 = 1.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Player {
    pub x: f64,
    pub y: f64,
    pub vx: f64,
    pub vy: f64,
    pub motion: Motion,
    pub surface: Surface,
    pub coins: u32,
    pub keys: u32,
    pub deaths: u32,
    pub score: u32,
    pub facing_left: bool,
    /// Once it has been picked up.
    pub jetpack: Option<Jetpack>,
    /// Only under Classic rules.
    pub classic: Option<super::classic::Flags>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Motion {
    Idle,
    Run,
    Jump,
    Fall,
    Climb,
    /// On a ladder, holding still.
    Hang,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Surface {
    Air,
    Ground,
    Ice,
    TreadmillLeft,
    TreadmillRight,
    Cloud,
    Ladder,
    Trampoline,
    Spikes,
    Slope,
    Platform,
}

/// Which acceleration and friction apply.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Grip {
    Ground,
    Air,
    Ice,
}

impl Surface {
    /// A door is no surface of its own.
    pub fn of(tile: Tile) -> Option<Self> {
        Some(match tile {
            Tile::Empty | Tile::Hazard => Self::Air,
            Tile::SlopeUp | Tile::SlopeDown => Self::Slope,
            Tile::Ground => Self::Ground,
            Tile::Ice => Self::Ice,
            Tile::TreadmillLeft => Self::TreadmillLeft,
            Tile::TreadmillRight => Self::TreadmillRight,
            Tile::Cloud => Self::Cloud,
            Tile::Ladder => Self::Ladder,
            Tile::Trampoline => Self::Trampoline,
            Tile::Spikes => Self::Spikes,
            Tile::Door => return None,
        })
    }

    pub fn grip(self) -> Grip {
        match self {
            Self::Air => Grip::Air,
            Self::Ice => Grip::Ice,
            _ => Grip::Ground,
        }
    }

    /// The speed at which it moves what stands on it.
    pub fn carry(self, tuning: &Tuning) -> f64 {
        match self {
            Self::TreadmillLeft => -tuning.treadmill_speed,
            Self::TreadmillRight => tuning.treadmill_speed,
            _ => 0.0,
        }
    }
}

impl Player {
    pub fn at(cell: Cell) -> Self {
        let (x, y) = cell.spawn_point();
        Self {
            x,
            y,
            vx: 0.0,
            vy: 0.0,
            motion: Motion::Idle,
            surface: Surface::Ground,
            coins: 0,
            keys: 0,
            deaths: 0,
            score: 0,
            facing_left: false,
            jetpack: None,
            classic: None,
        }
    }

    pub fn die(&mut self, cause: &'static str, start: Cell) {
        tickscope::event!("died", cause = cause, x = self.x, y = self.y);
        self.deaths = self.deaths.saturating_add(1);
        (self.x, self.y) = start.spawn_point();
    }

    /// Changes the horizontal speed by the commands, or by friction where there are none.
    pub fn steer(&mut self, commands: Commands, grip: Grip, tuning: &Tuning) {
        let (acceleration, friction) = match grip {
            Grip::Ground => (tuning.ground_acceleration, tuning.ground_friction),
            Grip::Air => (tuning.air_acceleration, tuning.air_friction),
            Grip::Ice => (tuning.ice_acceleration, tuning.ice_friction),
        };
        if commands.left {
            self.vx -= acceleration;
        }
        if commands.right {
            self.vx += acceleration;
        }
        if commands.left != commands.right {
            self.facing_left = commands.left;
        }
        if !commands.left && !commands.right {
            self.vx *= friction;
            if self.vx.abs() < SLOWEST_SPEED {
                self.vx = 0.0;
            }
        }
        // Not `clamp`, which panics on a negative or NaN tuning.
        self.vx = self.vx.min(tuning.max_speed).max(-tuning.max_speed);
    }

    /// The state of a player on its feet, and the reason for it.
    pub fn gait(&self) -> (Motion, &'static str) {
        if self.vx == 0.0 { (Motion::Idle, "came to rest") } else { (Motion::Run, "started moving") }
    }
}
