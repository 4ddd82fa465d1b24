//! The platformer's picture.

mod actors;
mod tiles;

use tickscope::{Color, Point, Scene, Setup};

use super::Platformer;
use super::grid::{TILE_PIXELS, Terrain, edge, lane};

const VIEW_PIXELS: Point = Point { x: 640.0, y: 360.0 };
const BEYOND: Color = Color::hex(0x111526);
const SKY: Color = Color::hex(0x1F2A4D);

pub fn everything(game: &Platformer, setup: &Setup<Platformer>, scene: &mut Scene) {
    let (level, rules) = (setup.level(), setup.tuning().rules);
    let size = Point { x: edge(level.tiles.columns()), y: edge(level.tiles.rows()) };
    let focus = game.players.first().map_or(size * 0.5, |player| Point { x: player.x, y: player.y });
    let view = Point { x: size.x.min(VIEW_PIXELS.x), y: size.y.min(VIEW_PIXELS.y) };
    let centred = |focus: f64, view: f64, size: f64| focus.max(view / 2.0).min(size - view / 2.0);
    let center = Point { x: centred(focus.x, view.x, size.x), y: centred(focus.y, view.y, size.y) };
    scene.camera(center, view);
    scene.background(BEYOND);
    scene.rect([0, 0], size, SKY);

    let (least, greatest) = scene.visible().unwrap_or((center - view, center + view));
    let terrain = Terrain::new(level, rules, &game.open_doors);
    let columns = lane(least.x).max(0)..=lane(greatest.x).min(level.tiles.columns() - 1);
    for row in lane(least.y).max(0)..=lane(greatest.y).min(level.tiles.rows() - 1) {
        columns.clone().for_each(|column| tiles::tile(scene, &terrain, column, row));
    }

    for (index, coin) in game.pickups.coins.iter().enumerate() {
        scene.entity(format_args!("pickups.coins[{index}]"), coin.spawn_point(), |scene| actors::coin(scene, *coin));
    }
    for (index, key) in game.pickups.keys.iter().enumerate() {
        scene.entity(format_args!("pickups.keys[{index}]"), key.at.spawn_point(), |scene| actors::key(scene, key.at));
    }
    let is_in_view = |x: f64, y: f64| (least.x..greatest.x).contains(&x) && (least.y..greatest.y).contains(&y);
    for (index, patrol) in game.patrols.iter().enumerate().filter(|(_, patrol)| is_in_view(patrol.x, patrol.y)) {
        scene.entity(format_args!("patrols[{index}]"), (patrol.x, patrol.y), |scene| actors::patrol(scene, patrol));
    }
    for (index, player) in game.players.iter().enumerate() {
        let name = if index == 0 { "player".to_owned() } else { format!("players[{index}]") };
        scene.entity(&name, (player.x, player.y), |scene| actors::player(scene, player, index));
        scene.status(format_args!("{name}: {:?}, on {:?}", player.motion, player.surface));
    }

    let coins: u32 = game.players.iter().map(|player| player.coins).sum();
    scene.status(format_args!("coins {coins}, {} left", game.pickups.coins.len()));
    let whose = if level.imported_origin.is_some() { "Tickscope's physics, " } else { "" };
    scene.status(format_args!("{whose}{rules:?} rules"));
    if game.won {
        scene.rounded_rect(center - [70, 16].into(), [140, 32], 6.0, BEYOND.with_opacity(0.85));
        scene.text(center, TILE_PIXELS * 0.75, "All coins found", actors::GOLD);
    }
}

/// From 0 up to 1 and round again every `ticks`.
fn cycle(scene: &Scene, ticks: u32) -> f64 {
    f64::from(scene.tick().0 % ticks) / f64::from(ticks)
}

/// From -1 to 1 and back as `phase` goes from 0 to 1.
fn swing(phase: f64) -> f64 {
    1.0 - 4.0 * (phase.rem_euclid(1.0) - 0.5).abs()
}
