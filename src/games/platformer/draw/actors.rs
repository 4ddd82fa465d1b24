//! The things that move or can be picked up.

use tickscope::{Color, Point, Scene};

use super::super::grid::{Cell, Corners};
use super::super::patrol::{Patrol, PatrolMotion};
use super::super::player::{Motion, Player};
use super::{cycle, swing};

pub const GOLD: Color = Color::hex(0xFFD14A);
const DARK_GOLD: Color = Color::hex(0xC98F1F);
const SHIRTS: [Color; 4] = [Color::hex(0xFF8A3D), Color::hex(0x4DB8FF), Color::hex(0xB7E85C), Color::hex(0xFF7AC8)];
const SKIN: Color = Color::hex(0xFFE0C2);
const TROUSERS: Color = Color::hex(0xDDE4F7);
const INK: Color = Color::hex(0x1A1A2A);
const BEETLE: Color = Color::hex(0xA982FF);

/// Stride lengths tie the legs to the ground, so they keep pace at any speed.
const STRIDE_PIXELS: f64 = 26.0;
const RUNG_PIXELS: f64 = 13.0;

pub fn player(scene: &mut Scene, player: &Player, index: usize) {
    let forwards = if player.facing_left { -1.0 } else { 1.0 };
    let at = |x: f64, y: f64| Point { x: player.x + x * forwards, y: player.y + y };
    let (stride, reach) = (swing(player.x / STRIDE_PIXELS), swing(player.y / RUNG_PIXELS));
    let (feet, hands) = match player.motion {
        Motion::Idle => ([(-2.0, 9.0), (2.0, 9.0)], [(-4.5, 3.0), (4.5, 3.0)]),
        Motion::Run => ([(-4.5 * stride, 9.0), (4.5 * stride, 9.0)], [(5.0 * stride, 2.0), (-5.0 * stride, 2.0)]),
        Motion::Jump => ([(-3.0, 9.0), (4.0, 5.5)], [(-5.0, 2.0), (6.0, -6.0)]),
        Motion::Fall => ([(-4.0, 8.0), (3.5, 8.5)], [(-6.5, -5.0), (6.5, -5.0)]),
        Motion::Climb | Motion::Hang => (
            [(-2.5, 7.5 + 1.5 * reach), (2.5, 7.5 - 1.5 * reach)],
            [(-5.0, -6.0 - 2.0 * reach), (5.0, -6.0 + 2.0 * reach)],
        ),
    };
    let breath = if player.motion == Motion::Idle { 0.3 * swing(cycle(scene, 50)) } else { 0.0 };
    let shirt = SHIRTS[index % SHIRTS.len()];
    feet.into_iter().for_each(|(x, y)| scene.line([at(x * 0.3, 3.0), at(x, y)], 2.4, TROUSERS));
    hands.into_iter().for_each(|(x, y)| scene.line([at(x * 0.3, -1.0), at(x, y)], 1.8, SKIN));
    scene.rounded_rect(at(-3.5, -2.5 + breath), [7.0 * forwards, 7.0], 2.0, shirt);
    scene.circle(at(0.3, -5.3 + breath), 3.6, SKIN);
    scene.rounded_rect(at(-3.6, -9.3 + breath), [9.0 * forwards, 2.8], 1.2, shirt);
    if !matches!(player.motion, Motion::Climb | Motion::Hang) {
        scene.circle(at(2.0, -5.0 + breath), 0.75, INK);
    }
    body_box(scene, player.x, player.y);
}

pub fn patrol(scene: &mut Scene, patrol: &Patrol) {
    let forwards = if patrol.motion == PatrolMotion::Turn { 0.0 } else { patrol.speed.signum() };
    let at = |x: f64, y: f64| Point { x: patrol.x + x, y: patrol.y + y };
    let scuttle = swing(patrol.x / 8.0) * 1.5;
    for (hip, swing) in [(-4.0, scuttle), (0.0, -scuttle), (4.0, scuttle)] {
        scene.line([at(hip, 5.0), at(hip + swing, 9.0)], 1.4, BEETLE);
    }
    scene.rounded_rect(at(-6.5, -3.0), [13, 10], 5.0, BEETLE);
    for eye in [-2.2, 2.2].map(|x| x + forwards * 2.0) {
        if patrol.motion == PatrolMotion::Pause {
            scene.line([at(eye - 1.4, 1.5), at(eye + 1.4, 1.5)], 0.9, INK);
        } else {
            scene.circle(at(eye, 1.0), 1.9, TROUSERS);
            scene.circle(at(eye + forwards * 0.6, 1.0), 0.9, INK);
        }
    }
    body_box(scene, patrol.x, patrol.y);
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
