//! A ghost in a race, and the shot that can take it out.

use serde::{Deserialize, Serialize};
use tickscope::{Point, event, transition};

use super::car::Car;
use super::ghost::{Ghost, Pose};
use super::track::Track;
use super::vector::{length, unit};

const SPIN_RADIANS: f64 = 0.3;
/// So that one hit at a standstill still leaves the road.
const SLOWEST_SPIN_OFF: f64 = 2.0;
const SHOT_SPEED: f64 = 6.0;
const SHOT_TICKS: u16 = 45;
const RELOAD_TICKS: u16 = 150;
const HIT_PIXELS: f64 = 14.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Rival {
    pub x: f64,
    pub y: f64,
    pub height: f64,
    pub heading: f64,
    pub progress: f64,
    pub motion: RivalMotion,
    vx: f64,
    vy: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum RivalMotion {
    Racing,
    Spinning,
    Out,
    Finished,
}

impl Rival {
    pub fn new(ghost: &Ghost) -> Self {
        let Pose { x, y, height, heading, progress } = ghost.pose_at(0);
        Self { x, y, height, heading, progress, motion: RivalMotion::Racing, vx: 0.0, vy: 0.0 }
    }

    pub fn is_ahead_of(&self, progress: f64) -> bool {
        self.motion == RivalMotion::Finished || (self.motion == RivalMotion::Racing && self.progress > progress)
    }

    pub fn step(&mut self, ghost: &Ghost, clock: u32, track: &Track) {
        match self.motion {
            RivalMotion::Racing => {
                let Pose { x, y, height, heading, progress } = ghost.pose_at(clock);
                *self = Self { x, y, height, heading, progress, motion: self.motion, vx: x - self.x, vy: y - self.y };
                if clock >= ghost.finish_ticks {
                    transition(&mut self.motion, RivalMotion::Finished, "crossed the line");
                }
            }
            RivalMotion::Spinning => {
                self.x += self.vx;
                self.y += self.vy;
                self.heading += SPIN_RADIANS;
                if track.layout().road_under((self.x, self.y).into(), self.progress).is_none() {
                    transition(&mut self.motion, RivalMotion::Out, "left the track");
                }
            }
            RivalMotion::Out | RivalMotion::Finished => {}
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Shot {
    pub x: f64,
    pub y: f64,
    pub gun: Gun,
    vx: f64,
    vy: f64,
    ticks_left: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Gun {
    #[default]
    Loaded,
    Fired,
    Reloading,
}

impl Shot {
    pub fn step(&mut self, is_told_to_fire: bool, car: &Car, rivals: &mut [Rival]) {
        self.ticks_left = self.ticks_left.saturating_sub(1);
        match self.gun {
            Gun::Loaded if is_told_to_fire => {
                Point { x: self.vx, y: self.vy } = car.velocity() + unit(car.heading) * SHOT_SPEED;
                self.x = car.x;
                self.y = car.y;
                self.ticks_left = SHOT_TICKS;
                transition(&mut self.gun, Gun::Fired, "told to fire");
            }
            Gun::Fired => {
                self.x += self.vx;
                self.y += self.vy;
                let is_hit = |rival: &Rival| {
                    rival.motion == RivalMotion::Racing
                        && length(Point { x: rival.x - self.x, y: rival.y - self.y }) < HIT_PIXELS
                };
                let victim = rivals.iter().position(is_hit);
                if let Some(index) = victim {
                    let rival = &mut rivals[index];
                    if length((rival.vx, rival.vy).into()) < SLOWEST_SPIN_OFF {
                        Point { x: rival.vx, y: rival.vy } = unit(rival.heading) * SLOWEST_SPIN_OFF;
                    }
                    transition(&mut rival.motion, RivalMotion::Spinning, "shot");
                    event!("hit", ghost = index);
                }
                if victim.is_some() || self.ticks_left == 0 {
                    self.ticks_left = RELOAD_TICKS;
                    transition(&mut self.gun, Gun::Reloading, if victim.is_some() { "hit" } else { "missed" });
                }
            }
            Gun::Reloading if self.ticks_left == 0 => transition(&mut self.gun, Gun::Loaded, "reloaded"),
            Gun::Loaded | Gun::Reloading => {}
        }
    }
}
