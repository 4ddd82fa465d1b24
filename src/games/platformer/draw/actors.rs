//! The things that move or can be picked up. Animations go by the tick, so they scrub with the game.

use tickscope::{Color, Point, Scene};

use super::super::grid::{Cell, Corners};
use super::super::level::Gate;
use super::super::patrol::{Patrol, PatrolMotion};
use super::super::player::{Motion, Player, Surface};
use super::super::standard::{Bat, BatMotion, Burner, Missile, MissileMotion, Platform};
use super::super::tuning::Tuning;
use super::sprites::{self, Sprite};
use super::{cycle, swing};

pub const GOLD: Color = Color::hex(0xFFD14A);
const DARK_GOLD: Color = Color::hex(0xC98F1F);
const INK: Color = Color::hex(0x1A1A2A);
const STEEL: Color = Color::hex(0xB8C1D6);
const FLAME: Color = Color::hex(0xFF9440);
const PORTAL: Color = Color::hex(0x6FF0D0);

/// The box rests on its uphill corner, which would leave the feet in the air.
const SLOPE_SINK_PIXELS: f64 = 4.0;
const RUNG_PIXELS: f64 = 7.0;

fn frame<'a>(scene: &Scene, frames: &'a [Sprite], ticks_each: u32) -> &'a Sprite {
    &frames[(scene.tick().0 / ticks_each) as usize % frames.len()]
}

/// With the middle of its bottom edge at `feet`.
fn stand(scene: &mut Scene, sprite: &Sprite, (x, feet): (f64, f64), faces_left: bool) {
    let width = if faces_left { -sprite.size[0] } else { sprite.size[0] };
    scene.image([x - width / 2.0, feet - sprite.size[1]], [width, sprite.size[1]], &sprite.image);
}

pub fn player(scene: &mut Scene, player: &Player, index: usize, tuning: &Tuning) {
    let poses = &sprites::PLAYERS[index % sprites::PLAYERS.len()];
    let (sprite, faces_left) = match player.motion {
        Motion::Idle => (&poses.idle, player.facing_left),
        Motion::Run => (frame(scene, &poses.run, 3), player.facing_left),
        Motion::Jump => (&poses.jump, player.facing_left),
        Motion::Fall => (&poses.fall, player.facing_left),
        Motion::Climb | Motion::Hang => (&poses.climb, (player.y / RUNG_PIXELS).rem_euclid(2.0) < 1.0),
    };
    let y = player.y + if player.surface == Surface::Slope { SLOPE_SINK_PIXELS } else { 0.0 };
    if let Some(pack) = player.jetpack {
        let back = Point { x: player.x + if player.facing_left { 5.5 } else { -5.5 }, y };
        jetpack(scene, back, pack.burner == Burner::Burning);
        if pack.fuel < tuning.jet_fuel_ticks {
            scene.rect([player.x - 8.0, y - 14.0], [16.0, 2.5], INK);
            scene.rect(
                [player.x - 8.0, y - 14.0],
                [16.0 * f64::from(pack.fuel) / f64::from(tuning.jet_fuel_ticks), 2.5],
                FLAME,
            );
        }
    }
    stand(scene, sprite, (player.x, y + Corners::FEET), faces_left);
    body_box(scene, player.x, player.y);
}

fn jetpack(scene: &mut Scene, center: Point, is_burning: bool) {
    if is_burning {
        let tip = 13.0 + 2.5 * swing(cycle(scene, 4));
        scene.polygon([[-2.5, 4.0], [2.5, 4.0], [0.0, tip]].map(|by| center + by.into()), FLAME);
    }
    scene.rounded_rect(center - [2.5, 4.0].into(), [5, 9], 2.0, STEEL);
}

pub fn spare_jetpack(scene: &mut Scene, cell: Cell) {
    let center = Point::from(cell.spawn_point()) + [0.0, swing(cycle(scene, 40)) - 3.0].into();
    for x in [-3.0, 3.0] {
        jetpack(scene, center + [x, 0.0].into(), true);
    }
}

pub fn patrol(scene: &mut Scene, patrol: &Patrol) {
    let sprite = match patrol.motion {
        PatrolMotion::Walk | PatrolMotion::Turn => frame(scene, &*sprites::BEETLE, 4),
        PatrolMotion::Pause => &sprites::BEETLE[0],
        PatrolMotion::Dead => &sprites::DEAD_BEETLE,
    };
    stand(scene, sprite, (patrol.x, patrol.y + Corners::FEET), patrol.speed < 0.0);
    body_box(scene, patrol.x, patrol.y);
}

pub fn bat(scene: &mut Scene, bat: &Bat) {
    match bat.motion {
        BatMotion::Roost => stand(scene, &sprites::ROOSTING_BAT, (bat.x, bat.y), false),
        BatMotion::Fly => stand(scene, frame(scene, &*sprites::BAT, 4), (bat.x, bat.y + 4.0), false),
        BatMotion::Dead => {}
    }
}

pub fn missile(scene: &mut Scene, missile: &Missile) {
    let center = Point { x: missile.x, y: missile.y };
    if missile.motion == MissileMotion::Blast {
        let age = missile.blast_age();
        scene.circle(center, 5.0 + 11.0 * age, FLAME.with_opacity(1.0 - age as f32));
        return scene.circle(center, 6.0 * (1.0 - age), GOLD);
    }
    let forwards = Point { x: missile.vx, y: missile.vy } * missile.vx.hypot(missile.vy).max(0.01).recip();
    scene.line([center - forwards * (9.0 + 2.0 * swing(cycle(scene, 4))), center], 2.0, FLAME);
    scene.line([center - forwards * 4.0, center + forwards * 3.0], 3.5, STEEL);
    scene.circle(center + forwards * 3.0, 1.8, FLAME);
}

/// Over an entity that a person has taken control of.
pub fn control_mark(scene: &mut Scene, (x, y): (f64, f64), person: usize) {
    let tip = y - 9.0 + swing(cycle(scene, 20));
    scene.polygon(
        [(x - 4.0, tip - 6.0), (x + 4.0, tip - 6.0), (x, tip)],
        Color::hex(sprites::SHIRTS[person % sprites::SHIRTS.len()]),
    );
}

pub fn platform(scene: &mut Scene, platform: &Platform) {
    scene.rounded_rect([platform.x, platform.y], [platform.width, 6.0], 2.0, STEEL);
    scene.rect([platform.x + 3.0, platform.y + 2.0], [platform.width - 6.0, 2.0], DARK_GOLD);
}

pub fn exit(scene: &mut Scene, cell: Cell) {
    let center = Point::from(cell.spawn_point());
    scene.rounded_rect(center - [9, 17].into(), [18, 26], 8.0, PORTAL);
    scene.rounded_rect(
        center - [6.5, 14.5].into(),
        [13.0, 23.5],
        6.0,
        INK.with_opacity(0.6 + 0.2 * swing(cycle(scene, 40)) as f32),
    );
}

pub fn gate_sign(scene: &mut Scene, gate: &Gate, keys_taken: usize) {
    let center = Point::from(gate.at.spawn_point());
    scene.rounded_rect(center - [9, 6].into(), [18, 11], 2.0, INK);
    scene.text(center, 9.0, format_args!("{keys_taken}/{}", gate.keys), GOLD);
}

fn body_box(scene: &mut Scene, x: f64, y: f64) {
    scene.hit_box(
        [x - Corners::LEFT, y - Corners::TOP],
        [Corners::LEFT + Corners::RIGHT, Corners::TOP + Corners::BOTTOM],
    );
}

pub fn coin(scene: &mut Scene, cell: Cell) {
    let center = Point::from(cell.spawn_point());
    let half_width = 1.0 + 3.5 * swing(cycle(scene, 48) + f64::from(cell.0) * 0.13).abs().sqrt();
    scene.rounded_rect(center - [half_width, 4.5].into(), [half_width * 2.0, 9.0], half_width, GOLD);
    scene.line([center - [0.0, 2.2].into(), center + [0.0, 2.2].into()], half_width * 0.3, DARK_GOLD);
}

pub fn key(scene: &mut Scene, cell: Cell) {
    let center = Point::from(cell.spawn_point()) + [0.0, swing(cycle(scene, 40))].into();
    let at = |x: f64, y: f64| center + Point { x, y };
    scene.line([at(-2.0, 0.0), at(6.5, 0.0), at(6.5, 3.5)], 1.8, GOLD);
    scene.line([at(3.5, 0.0), at(3.5, 3.0)], 1.6, GOLD);
    scene.circle(at(-4.0, 0.0), 3.4, GOLD);
    scene.circle(at(-4.0, 0.0), 1.4, INK);
}
