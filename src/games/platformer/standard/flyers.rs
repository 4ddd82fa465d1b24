//! Bats and missiles, which fly where their commands push them.

use serde::{Deserialize, Serialize};
use tickscope::{event, transition};

use super::super::commands::Commands;
use super::super::grid::{Cell, TILE_PIXELS, Terrain};
use super::super::player::Player;
use super::super::tuning::Tuning;

/// The share of its top speed that a flyer gains in a tick.
const AGILITY: f64 = 0.16;
const BAT_DRAG: f64 = 0.93;
const PERCH_PIXELS: f64 = 8.0;
const MISSILE_FUEL_TICKS: u16 = 120;
const BLAST_TICKS: u16 = 10;

pub struct Body {
    pub x: f64,
    pub y: f64,
    pub vx: f64,
    pub vy: f64,
}

impl Body {
    /// Also returns whether a wall stopped it.
    fn flown(mut self, commands: Commands, top_speed: f64, terrain: &Terrain<'_>) -> (Self, bool) {
        // Less than a tile a tick, so that none is passed through.
        let top_speed = top_speed.abs().min(TILE_PIXELS - 1.0);
        let (right, down) = commands.direction();
        self.vx += right * top_speed * AGILITY;
        self.vy += down * top_speed * AGILITY;
        let excess = ((self.vx * self.vx + self.vy * self.vy).sqrt() / top_speed).max(1.0);
        let is_solid = |x, y| terrain.at(x, y).is_wall() || terrain.at(x, y).is_slope();
        let hits_sideways = is_solid(self.x + self.vx / excess, self.y);
        self.vx = if hits_sideways { 0.0 } else { self.vx / excess };
        let hits_upright = is_solid(self.x + self.vx, self.y + self.vy / excess);
        self.vy = if hits_upright { 0.0 } else { self.vy / excess };
        (Self { x: self.x + self.vx, y: self.y + self.vy, ..self }, hits_sideways || hits_upright)
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Bat {
    pub x: f64,
    pub y: f64,
    pub vx: f64,
    pub vy: f64,
    pub motion: BatMotion,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BatMotion {
    Roost,
    Fly,
    Dead,
}

impl Bat {
    pub fn new(roost: Cell) -> Self {
        let (x, y) = roost.spawn_point();
        Self { x, y, vx: 0.0, vy: 0.0, motion: BatMotion::Roost }
    }

    pub fn body(&self) -> Body {
        Body { x: self.x, y: self.y, vx: self.vx, vy: self.vy }
    }

    pub fn step(&mut self, commands: Commands, roost: Cell, terrain: &Terrain<'_>, tuning: &Tuning) {
        let (x, y) = roost.spawn_point();
        let is_told_to_move = commands.direction() != (0.0, 0.0);
        match self.motion {
            BatMotion::Roost if is_told_to_move => transition(&mut self.motion, BatMotion::Fly, "told to fly"),
            BatMotion::Fly if !is_told_to_move && (self.x - x).abs().max((self.y - y).abs()) < PERCH_PIXELS => {
                self.x = x;
                self.y = y;
                self.vx = 0.0;
                self.vy = 0.0;
                transition(&mut self.motion, BatMotion::Roost, "came home");
            }
            BatMotion::Fly => {
                let (Body { x, y, vx, vy }, _) = self.body().flown(commands, tuning.bat_speed, terrain);
                self.x = x;
                self.y = y;
                self.vx = vx * BAT_DRAG;
                self.vy = vy * BAT_DRAG;
            }
            BatMotion::Roost | BatMotion::Dead => {}
        }
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Missile {
    pub x: f64,
    pub y: f64,
    pub vx: f64,
    pub vy: f64,
    pub motion: MissileMotion,
    /// Of its fuel, and then of its blast.
    pub ticks_left: u16,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum MissileMotion {
    #[default]
    Stowed,
    Fly,
    Blast,
}

impl Missile {
    pub fn body(&self) -> Body {
        Body { x: self.x, y: self.y, vx: self.vx, vy: self.vy }
    }

    /// From 0 to 1.
    pub fn blast_age(&self) -> f64 {
        1.0 - f64::from(self.ticks_left) / f64::from(BLAST_TICKS)
    }

    pub fn step(&mut self, commands: Commands, owner: &Player, terrain: &Terrain<'_>, tuning: &Tuning) {
        self.ticks_left = self.ticks_left.saturating_sub(1);
        match self.motion {
            MissileMotion::Stowed if commands.fire => {
                let vx = if owner.facing_left { -tuning.missile_speed } else { tuning.missile_speed };
                self.x = owner.x;
                self.y = owner.y;
                self.vx = vx;
                self.vy = 0.0;
                self.ticks_left = MISSILE_FUEL_TICKS;
                transition(&mut self.motion, MissileMotion::Fly, "fired");
            }
            MissileMotion::Fly if self.ticks_left == 0 => self.explode("ran out of fuel"),
            MissileMotion::Fly => {
                let (Body { x, y, vx, vy }, has_hit) = self.body().flown(commands, tuning.missile_speed, terrain);
                self.x = x;
                self.y = y;
                self.vx = vx;
                self.vy = vy;
                if has_hit {
                    self.explode("hit a wall");
                }
            }
            MissileMotion::Blast if self.ticks_left == 0 => {
                transition(&mut self.motion, MissileMotion::Stowed, "the blast faded")
            }
            MissileMotion::Stowed | MissileMotion::Blast => {}
        }
    }

    pub fn explode(&mut self, reason: &'static str) {
        event!("blast", x = self.x, y = self.y);
        self.ticks_left = BLAST_TICKS;
        transition(&mut self.motion, MissileMotion::Blast, reason);
    }
}
