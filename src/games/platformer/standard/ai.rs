//! The AI. It changes nothing: it looks, and answers with commands.

use tickscope::{DebugShape, visual_log};

use super::super::commands::Commands;
use super::super::grid::{Cell, Terrain};
use super::super::patrol::{Patrol, PatrolMotion};
use super::super::player::Player;
use super::flyers::{Bat, BatMotion, Body, Missile, MissileMotion};

/// A chaser aims off by where its speed will have taken it in this many ticks.
const FORESIGHT_TICKS: f64 = 4.0;
const NEAR_ENOUGH_PIXELS: f64 = 2.0;
/// From its roost: how near a player wakes a bat, and how far a bat follows.
const WAKING_PIXELS: f64 = 70.0;
const HUNTING_PIXELS: f64 = 130.0;

/// Walks to an obstacle, waits out the pause, and goes back.
pub fn patrol(patrol: &Patrol, terrain: &Terrain<'_>) -> Commands {
    let onwards = match patrol.motion {
        PatrolMotion::Dead | PatrolMotion::Turn => 0.0,
        PatrolMotion::Pause if patrol.ticks_left > 1 => 0.0,
        _ if patrol.obstacle(terrain).is_none() => 1.0,
        PatrolMotion::Pause => -1.0,
        PatrolMotion::Walk => 0.0,
    };
    Commands::towards(onwards * patrol.speed, 0.0)
}

/// Brings anything that flies to a point.
fn chase(body: &Body, (x, y): (f64, f64)) -> Commands {
    visual_log!("ai", DebugShape::ray((body.x, body.y), (x, y)), "flies for ({:.0}, {:.0})", { x }, { y });
    let miss = |target: f64, position: f64, speed: f64| {
        Some(target - position - speed * FORESIGHT_TICKS).filter(|miss| miss.abs() > NEAR_ENOUGH_PIXELS).unwrap_or(0.0)
    };
    Commands::towards(miss(x, body.x, body.vx), miss(y, body.y, body.vy))
}

/// Chases a player who has come near the roost, and else goes home.
pub fn hunt(bat: &Bat, roost: Cell, players: &[Player]) -> Commands {
    let home = roost.spawn_point();
    let range = if bat.motion == BatMotion::Roost { WAKING_PIXELS } else { HUNTING_PIXELS };
    let prey = players.iter().find(|player| (player.x - home.0).abs().max((player.y - home.1).abs()) < range);
    match (bat.motion, prey) {
        (BatMotion::Dead, _) | (BatMotion::Roost, None) => Commands::default(),
        (_, prey) => chase(&bat.body(), prey.map_or(home, |player| (player.x, player.y))),
    }
}

/// Chases the pointer. Without one, the missile flies straight on.
pub fn guide(missile: &Missile, pointer: Option<[f64; 2]>) -> Commands {
    match pointer {
        Some(target) if missile.motion == MissileMotion::Fly => chase(&missile.body(), target.into()),
        _ => Commands::default(),
    }
}
