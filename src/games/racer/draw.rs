//! The racer's picture.

use tickscope::{Color, Point, Scene, Setup};

use super::car::{FALL_DEPTH, Motion};
use super::ghost::{Driver, Pose};
use super::layout::{Layout, Piece};
use super::rival::{Gun, RivalMotion};
use super::track::{Surface, Track};
use super::vector::{across, length, unit};
use super::{COUNTDOWN_TICKS, Phase, Racer, seconds};

const VIEW_PIXELS: Point = Point { x: 800.0, y: 400.0 };
/// The view leads the car by this many ticks' travel.
const LEAD_TICKS: f64 = 16.0;
const VOID: Color = Color::hex(0x0D1124);
const STAR: Color = Color::hex(0x39456F);
const WHITE: Color = Color::hex(0xEEF2FB);
const KERB: Color = Color::hex(0xE2574C);
const PAINT: Color = Color::hex(0xFF9A3D);
const AI_GHOST: Color = Color::hex(0x8FD6FF);
const PLAYER_GHOST: Color = Color::hex(0xC9F08A);
const GOLD: Color = Color::hex(0xFFD14A);
const KERB_PIXELS: f64 = 4.0;

pub fn everything(game: &Racer, setup: &Setup<Racer>, scene: &mut Scene) {
    let track = setup.level();
    let car = &game.car;
    let center = car.position() + car.velocity() * LEAD_TICKS;
    scene.camera(center, VIEW_PIXELS);
    scene.background(VOID);
    stars(scene, center);
    road(scene, track.layout());

    for (index, (rival, ghost)) in game.ghosts.iter().zip(&track.ghosts).enumerate() {
        let pose = Pose { x: rival.x, y: rival.y, height: rival.height, heading: rival.heading, progress: 0.0 };
        let color = if ghost.driver == Driver::Ai { AI_GHOST } else { PLAYER_GHOST };
        if matches!(rival.motion, RivalMotion::Racing | RivalMotion::Spinning) {
            scene.entity(format_args!("ghosts[{index}]"), (rival.x, rival.y), |scene| body(scene, pose, color, 0.55));
        }
    }
    if game.shot.gun == Gun::Fired {
        scene.entity("shot", (game.shot.x, game.shot.y), |scene| scene.circle((game.shot.x, game.shot.y), 4.0, GOLD));
    }
    scene.entity("car", car.position(), |scene| {
        if car.motion == Motion::Slide {
            for puff in (1..4).map(f64::from) {
                scene.circle(car.position() - car.velocity() * (2.5 * puff), 3.0 + 1.5 * puff, WHITE.with_opacity(0.16))
            }
        }
        body(scene, Pose::of(car), PAINT, 1.0);
    });
    instruments(game, track, scene, center);
}

/// They drift slower than the road, which makes it seem to hang above them.
fn stars(scene: &mut Scene, center: Point) {
    const FIELD: Point = Point { x: 1_500.0, y: 900.0 };
    for star in (0..70).map(f64::from) {
        let wrap = |scatter: f64, camera: f64, side: f64| {
            camera + (star * star * scatter - camera * 0.25).rem_euclid(side) - side / 2.0
        };
        scene.circle((wrap(131.7, center.x, FIELD.x), wrap(77.3, center.y, FIELD.y)), 1.0 + star % 3.0 * 0.5, STAR);
    }
}

fn road(scene: &mut Scene, layout: &Layout) {
    let pieces = &layout.pieces;
    let stretches =
        pieces.iter().enumerate().filter(|(_, piece)| piece.surface != Surface::Gap).map(|(index, piece)| {
            let before = &pieces[(index + pieces.len() - 1) % pieces.len()];
            let after = &pieces[(index + 1) % pieces.len()];
            (index, piece, [mitre(before, piece), mitre(piece, after)])
        });
    // A hair longer than the piece, so that no seam shows.
    let strip = |piece: &Piece, [first, last]: [Point; 2], half_width: f64| {
        let from = piece.at(-0.7);
        let to = piece.at(piece.length + 0.7);
        [from - first * half_width, to - last * half_width, to + last * half_width, from + first * half_width]
    };
    for (index, piece, sides) in stretches.clone() {
        let is_red = piece.radius.is_finite() && index % 2 == 0;
        scene.polygon(strip(piece, sides, piece.half_width), if is_red { KERB } else { WHITE });
    }
    for (_, piece, sides) in stretches {
        let color = match piece.surface {
            Surface::Ice => Color::hex(0x4F86AD),
            Surface::Dirt => Color::hex(0x6E5138),
            Surface::Road | Surface::Gap => Color::hex(0x363B4D),
        };
        scene.polygon(strip(piece, sides, piece.half_width - KERB_PIXELS), color);
    }
    markings(scene, layout);
}

/// Across the road where two pieces meet.
fn mitre(before: &Piece, after: &Piece) -> Point {
    let sum = before.direction + after.direction;
    across(sum) * (2.0 / (length(sum) * length(sum)).max(0.5))
}

fn markings(scene: &mut Scene, layout: &Layout) {
    const DASH_PIXELS: f64 = 70.0;
    const MOST_DASHES: f64 = 1_000.0;
    let at = |distance: f64, share: f64| layout.place(distance, share).0;
    let surface = |distance: f64| layout.pieces[layout.piece_at(distance).0].surface;
    let spacing = DASH_PIXELS.max(layout.length / MOST_DASHES);
    for distance in (1..(layout.length / spacing) as u32).map(|dash| f64::from(dash) * spacing) {
        if surface(distance) != Surface::Gap && surface(distance + 22.0) != Surface::Gap {
            scene.line([at(distance, 0.0), at(distance + 22.0, 0.0)], 2.5, WHITE.with_opacity(0.3));
        }
    }
    for gap in layout
        .pieces
        .iter()
        .filter(|piece| piece.surface == Surface::Gap && surface(piece.distance - 1.0) != Surface::Gap)
    {
        for back in [20.0, 45.0, 70.0].map(|back| gap.distance - back) {
            scene.line([at(back - 14.0, -0.6), at(back, 0.0), at(back - 14.0, 0.6)], 5.0, GOLD);
        }
    }
    for square in (0..12).map(f64::from) {
        let distance = 1.0 + square % 2.0 * 9.0;
        let left = square / 6.0 - 1.0;
        let right = left + 1.0 / 6.0;
        scene.polygon(
            [at(distance, left), at(distance + 9.0, left), at(distance + 9.0, right), at(distance, right)],
            WHITE,
        );
    }
}

/// Seen from above, a car grows as it rises and shrinks as it falls.
fn body(scene: &mut Scene, pose: Pose, color: Color, opacity: f32) {
    let center = Point { x: pose.x, y: pose.y };
    let forwards = unit(pose.heading);
    let scale = (1.0 + pose.height / if pose.height < 0.0 { FALL_DEPTH * 1.1 } else { 55.0 }).max(0.1);
    let mut part = |center: Point, scale: f64, outline: &[(f64, f64)], color: Color| {
        scene.polygon(
            outline.iter().map(|(along, aside)| center + (forwards * *along + across(forwards) * *aside) * scale),
            color,
        );
    };
    let shell = [(-13.0, -6.5), (7.0, -7.0), (14.0, -3.5), (14.0, 3.5), (7.0, 7.0), (-13.0, 6.5)];
    if pose.height > 0.0 {
        part(center + [pose.height * 0.5; 2].into(), 1.0, &shell, VOID.with_opacity(0.45 * opacity));
    }
    for axle in [-8.0, 7.0] {
        part(
            center,
            scale,
            &[(axle - 3.0, -9.0), (axle + 3.0, -9.0), (axle + 3.0, 9.0), (axle - 3.0, 9.0)],
            VOID.with_opacity(opacity),
        );
    }
    part(center, scale, &shell, color.with_opacity(opacity));
    part(
        center,
        scale,
        &[(-5.0, -4.0), (4.0, -4.5), (6.0, 0.0), (4.0, 4.5), (-5.0, 4.0)],
        VOID.with_opacity(0.75 * opacity),
    );
}

fn instruments(game: &Racer, track: &Track, scene: &mut Scene, center: Point) {
    let race = &game.race;
    let cars = game.ghosts.len() + 1;
    let time = seconds(race.finish_ticks.unwrap_or(race.clock));
    let mut sign = |down: f64, height: f64, text: String| {
        let at = center + [0.0, down].into();
        let size = Point { x: (text.len() as f64 * 0.54 + 1.0) * height, y: height * 1.6 };
        scene.rounded_rect(at - size * 0.5, size, 8.0, VOID.with_opacity(0.8));
        scene.text(at, height, text, GOLD);
    };
    sign(
        24.0 - VIEW_PIXELS.y / 2.0,
        20.0,
        format!("lap {}/{}   place {}/{cars}   {time:.1} s", game.car.lap, track.laps, race.place),
    );
    match race.phase {
        Phase::Countdown => sign(-130.0, 56.0, (race.countdown * 3).div_ceil(COUNTDOWN_TICKS).to_string()),
        Phase::Finished => sign(-130.0, 34.0, format!("Finished {} of {cars} in {time:.2} s", race.place)),
        Phase::Racing => {}
    }
    scene.status(format_args!("car: {:?}, on {:?}, segment {}", game.car.motion, game.car.surface, game.car.segment));
    scene.status(format_args!("gun {:?}", game.shot.gun));
    let by_the_ai = track.ghosts.iter().filter(|ghost| ghost.driver == Driver::Ai).count();
    scene.status(format_args!("{} ghosts, {by_the_ai} driven by the AI", track.ghosts.len()));
}
