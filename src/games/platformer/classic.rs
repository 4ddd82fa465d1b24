//! The Classic rules. The order of every line matters, and the bugs are the point: do not fix them.

use serde::{Deserialize, Serialize};
use tickscope::{transition, visual_log};

use super::commands::Commands;
use super::grid::{Corners, Terrain, Tile, edge};
use super::player::{Grip, Motion, Player, SLOWEST_BOUNCE, Surface};
use super::probes;
use super::tuning::Tuning;

/// Classic keeps flags where Standard has a state machine; `motion` is only a view of them.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Flags {
    falling: bool,
    jumping: bool,
    grip: Grip,
    previous_bottom_row: Option<i32>,
}

impl Flags {
    const AT_REST: Self = Self { falling: false, jumping: false, grip: Grip::Ground, previous_bottom_row: None };

    fn is_airborne(self) -> bool {
        self.falling || self.jumping
    }

    fn set_airborne(&mut self, airborne: bool) {
        self.falling = airborne;
        self.jumping = airborne;
    }
}

pub fn step(player: &mut Player, commands: Commands, terrain: &Terrain<'_>, tuning: &Tuning) {
    let mut flags = player.classic.unwrap_or(Flags::AT_REST);
    let carry = feel_surface(player, &mut flags, terrain, tuning);

    let climb_speed = climb_speed(player, commands, terrain, tuning);
    if climb_speed.is_some() {
        flags.set_airborne(false);
    }
    let jumped = commands.jump && !flags.is_airborne();
    if jumped {
        flags.jumping = true;
        player.vy = -tuning.jump_speed;
    }

    player.steer(commands, flags.grip, tuning);
    player.vy = climb_speed.unwrap_or(if flags.is_airborne() { player.vy + tuning.gravity } else { 0.0 });
    player.vx += carry;
    move_vertically(player, &mut flags, terrain);
    move_horizontally(player, &mut flags, terrain);
    player.vx -= carry;

    let (motion, reason) = match player.motion {
        _ if climb_speed.is_some() => (Motion::Climb, "climbing"),
        _ if flags.is_airborne() && player.vy < 0.0 => (Motion::Jump, if jumped { "jumped" } else { "bounced" }),
        Motion::Jump if flags.is_airborne() => (Motion::Fall, "reached the top of the jump"),
        _ if flags.is_airborne() => (Motion::Fall, "nothing underfoot"),
        Motion::Jump | Motion::Fall => (player.gait().0, "stopped by a tile"),
        Motion::Climb => (player.gait().0, "stopped climbing"),
        _ => player.gait(),
    };
    transition(&mut player.motion, motion, reason);
    player.classic = Some(flags);
}

/// Returns this tick's carry.
fn feel_surface(player: &mut Player, flags: &mut Flags, terrain: &Terrain<'_>, tuning: &Tuning) -> f64 {
    let feet @ [left, right] = terrain.under_feet(player.x, player.y);
    probes::under_feet(player, terrain);
    let Some(surface) = Surface::of(if left == Tile::Empty { right } else { left }) else { return 0.0 };
    transition(&mut player.surface, surface, "the tile underfoot changed");
    if surface != Surface::Spikes {
        flags.grip = surface.grip();
    }
    flags.falling |= surface == Surface::Air;
    if feet == [Tile::Spikes; 2] {
        player.die("spikes", terrain.level.player);
    }
    surface.carry(tuning)
}

fn climb_speed(player: &Player, commands: Commands, terrain: &Terrain<'_>, tuning: &Tuning) -> Option<f64> {
    let on_ladder = (commands.up || commands.down) && terrain.touches_ladder(player.x, player.y);
    if commands.down && (on_ladder || player.surface == Surface::Ladder) {
        Some(tuning.climb_speed)
    } else {
        (commands.up && on_ladder).then_some(-tuning.climb_speed)
    }
}

fn move_vertically(player: &mut Player, flags: &mut Flags, terrain: &Terrain<'_>) {
    player.y += player.vy;
    let corners = Corners::around(player.x, player.y);
    if player.vy > 0.0 {
        let below = terrain.across(corners, corners.bottom);
        probes::across(player, Corners::BOTTOM, terrain);
        let lands = if below.iter().all(|tile| matches!(tile, Tile::Empty | Tile::Ladder)) {
            visual_log!("collision", "does not land on {:?}", { below });
            false
        } else if below.contains(&Tile::Cloud) {
            flags.previous_bottom_row.is_some_and(|previous| corners.bottom > previous)
        } else if below.contains(&Tile::Trampoline) && player.vy > SLOWEST_BOUNCE {
            player.vy = -player.vy;
            flags.set_airborne(true);
            false
        } else {
            true
        };
        if lands {
            visual_log!("collision", "lands");
            player.y = edge(corners.bottom) - Corners::FEET;
            player.vy = 0.0;
            flags.set_airborne(false);
        }
    }
    let is_ceiling = |tile: &Tile| !matches!(tile, Tile::Empty | Tile::Cloud | Tile::Ladder);
    if player.vy < 0.0 && terrain.across(corners, corners.top).iter().any(is_ceiling) {
        probes::across(player, -Corners::TOP, terrain);
        visual_log!("collision", "hits the ceiling");
        player.y = edge(corners.bottom) + Corners::TOP;
        player.vy = 0.0;
        flags.set_airborne(false);
    }
}

fn move_horizontally(player: &mut Player, flags: &mut Flags, terrain: &Terrain<'_>) {
    player.x += player.vx;
    let corners = Corners::around(player.x, player.y);
    probes::ahead(player, player.vx, terrain);
    let is_blocked = |column| terrain.beside(corners, column).into_iter().any(Tile::is_wall);
    if player.vx < 0.0 && is_blocked(corners.left) {
        player.x = edge(corners.left + 1) + Corners::LEFT;
        player.vx = 0.0;
    } else if player.vx > 0.0 && is_blocked(corners.right) {
        player.x = edge(corners.right) - Corners::RIGHT - 1.0;
        player.vx = 0.0;
    }
    flags.previous_bottom_row = Some(corners.bottom);
}
