//! The visual log of the points and tiles that the rules test. Each entry has the line of its caller.

use tickscope::{DebugShape, is_visual_log_on, visual_log};

use super::grid::{Corners, TILE_PIXELS, Terrain, edge, lane};
use super::patrol::{Patrol, PatrolMotion};
use super::player::Player;

#[inline(always)]
#[track_caller]
pub fn under_feet(player: &Player, terrain: &Terrain<'_>) {
    if is_visual_log_on() {
        log_pair("under the feet", sides_of(player, Corners::FEET), terrain);
    }
}

/// The two sides of the box, `down` from its centre.
#[inline(always)]
#[track_caller]
pub fn across(player: &Player, down: f64, terrain: &Terrain<'_>) {
    if is_visual_log_on() {
        log_pair(if down > 0.0 { "bottom corners" } else { "top corners" }, sides_of(player, down), terrain);
    }
}

/// The top and bottom of the side that leads.
#[inline(always)]
#[track_caller]
pub fn ahead(player: &Player, speed: f64, terrain: &Terrain<'_>) {
    if is_visual_log_on() && speed != 0.0 {
        let x = player.x + if speed < 0.0 { -Corners::LEFT } else { Corners::RIGHT };
        log_pair("leading corners", [(x, player.y - Corners::TOP), (x, player.y + Corners::BOTTOM)], terrain);
    }
}

/// The way that the feet are about to go.
#[inline(always)]
#[track_caller]
pub fn sweep(player: &Player) {
    if is_visual_log_on() && player.vy != 0.0 {
        let y = player.y + if player.vy > 0.0 { Corners::BOTTOM } else { -Corners::TOP };
        visual_log!(
            "probes",
            DebugShape::ray((player.x, y), (player.x, y + player.vy)),
            "sweeps {:.2} vertically",
            player.vy
        );
    }
}

#[inline(always)]
#[track_caller]
pub fn patrols(patrols: &[Patrol], terrain: &Terrain<'_>) {
    if is_visual_log_on() {
        log_patrols(patrols, terrain);
    }
}

fn sides_of(player: &Player, down: f64) -> [(f64, f64); 2] {
    [player.x - Corners::LEFT, player.x + Corners::RIGHT].map(|x| (x, player.y + down))
}

#[cold]
#[track_caller]
fn log_pair(name: &str, [one, other]: [(f64, f64); 2], terrain: &Terrain<'_>) {
    let [first, second] = [one, other].map(|(x, y)| terrain.at(x, y));
    visual_log!("probes", DebugShape::ray(one, other), "{name}: {first:?}, {second:?}");
    let mut cells = [one, other].map(|(x, y)| (lane(x), lane(y))).to_vec();
    cells.dedup();
    for (column, row) in cells {
        let outline = DebugShape::rect((edge(column), edge(row)), [TILE_PIXELS; 2]);
        visual_log!("tiles", outline, "{:?} at column {column}, row {row}", terrain.tile(column, row));
    }
}

#[cold]
#[track_caller]
fn log_patrols(patrols: &[Patrol], terrain: &Terrain<'_>) {
    for (index, patrol) in patrols.iter().enumerate().filter(|(_, patrol)| patrol.motion != PatrolMotion::Dead) {
        let target = (patrol.x + patrol.speed + Corners::LEFT.copysign(patrol.speed), patrol.y + Corners::FEET);
        let finding = patrol.obstacle(terrain).unwrap_or("has a clear way");
        visual_log!("ai", DebugShape::ray((patrol.x, patrol.y), target), "patrols[{index}] {finding}");
    }
}
