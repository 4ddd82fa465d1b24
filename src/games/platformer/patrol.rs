//! Creatures that walk to and fro.

use serde::{Deserialize, Serialize};
use tickscope::{rng, transition};

use super::commands::Commands;
use super::grid::{Corners, Terrain, Tile};
use super::level::PatrolStart;
use super::tuning::Tuning;

const TURN_TICKS: u16 = 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Patrol {
    pub x: f64,
    pub y: f64,
    pub speed: f64,
    pub motion: PatrolMotion,
    /// Until a turn ends, or the AI tires of a pause.
    pub ticks_left: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PatrolMotion {
    Walk,
    Pause,
    Turn,
    Dead,
}

impl Patrol {
    pub fn new(start: &PatrolStart) -> Self {
        let (x, y) = start.at.spawn_point();
        Self { x, y, speed: start.speed, motion: PatrolMotion::Walk, ticks_left: 0 }
    }

    pub fn step_classic(&mut self, terrain: &Terrain<'_>) {
        if self.obstacle(terrain).is_some() { self.speed = -self.speed } else { self.x += self.speed }
    }

    pub fn step(&mut self, commands: Commands, terrain: &Terrain<'_>, tuning: &Tuning) {
        self.ticks_left = self.ticks_left.saturating_sub(1);
        let onwards = commands.direction().0 * self.speed;
        let (next, reason) = match self.motion {
            PatrolMotion::Dead => return,
            PatrolMotion::Turn if self.ticks_left > 0 => return,
            PatrolMotion::Turn => (PatrolMotion::Walk, "finished turning"),
            _ if onwards < 0.0 => {
                self.speed = -self.speed;
                self.ticks_left = TURN_TICKS;
                (PatrolMotion::Turn, "told to go back")
            }
            _ if onwards > 0.0 && self.obstacle(terrain).is_none() => {
                self.x += self.speed;
                (PatrolMotion::Walk, "told to go on")
            }
            PatrolMotion::Walk => {
                let shortest = tuning.pause_min_ticks;
                let longest = tuning.pause_max_ticks.max(shortest);
                self.ticks_left = rng("patrols").int(i64::from(shortest)..=i64::from(longest)) as u16;
                (PatrolMotion::Pause, self.obstacle(terrain).unwrap_or("told to stop"))
            }
            PatrolMotion::Pause => return,
        };
        transition(&mut self.motion, next, reason);
    }

    /// What is in the way of its next step.
    #[inline]
    pub fn obstacle(&self, terrain: &Terrain<'_>) -> Option<&'static str> {
        let ahead = self.x + self.speed;
        let corners = Corners::around(ahead, self.y);
        if terrain.across(corners, corners.bottom) != [Tile::Empty; 2] {
            return Some("met a wall");
        }
        let is_no_floor = |tile: &Tile| matches!(tile, Tile::Empty | Tile::Hazard) || tile.is_slope();
        terrain.under_feet(ahead, self.y).iter().any(is_no_floor).then_some("reached an edge")
    }
}
