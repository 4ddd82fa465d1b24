//! Creatures that walk to and fro.

use serde::{Deserialize, Serialize};
use tickscope::{rng, transition};

use super::grid::{Corners, Terrain, Tile};
use super::level::PatrolStart;
use super::tuning::{Rules, Tuning};

const TURN_TICKS: u16 = 4;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Patrol {
    pub x: f64,
    pub y: f64,
    pub speed: f64,
    pub motion: PatrolMotion,
    /// Until a pause or a turn ends.
    ticks_left: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum PatrolMotion {
    Walk,
    Pause,
    Turn,
}

impl Patrol {
    pub fn new(start: &PatrolStart) -> Self {
        let (x, y) = start.at.spawn_point();
        Self { x, y, speed: start.speed, motion: PatrolMotion::Walk, ticks_left: 0 }
    }

    pub fn step(&mut self, terrain: &Terrain<'_>, tuning: &Tuning) {
        if tuning.rules == Rules::Classic {
            if self.walk(terrain).is_err() {
                self.speed = -self.speed;
            }
            return;
        }
        self.ticks_left = self.ticks_left.saturating_sub(1);
        match self.motion {
            PatrolMotion::Walk => {
                if let Err(obstacle) = self.walk(terrain) {
                    let shortest = tuning.patrol_shortest_pause_ticks;
                    let longest = tuning.patrol_longest_pause_ticks.max(shortest);
                    self.ticks_left = rng("patrols").int(i64::from(shortest)..=i64::from(longest)) as u16;
                    transition(&mut self.motion, PatrolMotion::Pause, obstacle);
                }
            }
            PatrolMotion::Pause if self.ticks_left == 0 => {
                (self.speed, self.ticks_left) = (-self.speed, TURN_TICKS);
                transition(&mut self.motion, PatrolMotion::Turn, "the pause ran out");
            }
            PatrolMotion::Turn if self.ticks_left == 0 => {
                transition(&mut self.motion, PatrolMotion::Walk, "finished turning")
            }
            PatrolMotion::Pause | PatrolMotion::Turn => {}
        }
    }

    /// Takes a step, or says what is in the way.
    fn walk(&mut self, terrain: &Terrain<'_>) -> Result<(), &'static str> {
        let ahead = self.x + self.speed;
        let corners = Corners::around(ahead, self.y);
        if terrain.across(corners, corners.bottom) != [Tile::Empty; 2] {
            return Err("met a wall");
        }
        if terrain.under_feet(ahead, self.y).contains(&Tile::Empty) {
            return Err("reached an edge");
        }
        self.x = ahead;
        Ok(())
    }
}
