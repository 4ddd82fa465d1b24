//! A level from an imported map.

use tickscope::{Meaning, TileMap};

use super::grid::{Cell, Tile};
use super::level::{Level, PatrolStart};
use super::tiles::Tiles;

const PATROL_SPEED: f64 = 1.0;
/// A patrol stands in for an enemy that may not walk, so none begins this near the player.
const SAFE_CELLS: u32 = 6;

pub fn level(map: &TileMap) -> Level {
    let cell = |[column, row]: [i32; 2]| Cell(column, row);
    let start = map.start();
    let is_safe = |at: &[i32; 2]| at[0].abs_diff(start[0]) + at[1].abs_diff(start[1]) > SAFE_CELLS;
    Level {
        name: map.name().to_owned(),
        patrols: map
            .things(Meaning::Enemy)
            .filter(is_safe)
            .map(|at| PatrolStart { at: cell(at), speed: PATROL_SPEED })
            .collect(),
        coins: map.things(Meaning::Coin).map(cell).collect(),
        exit: map.things(Meaning::Exit).next().map(cell),
        imported_origin: Some(cell(map.origin())),
        follows_start: true,
        art: map.art().cloned(),
        ..Level::bare(Tiles::from_fn(map.size(), |at| tile(map.meaning(at))), cell(start))
    }
}

fn tile(meaning: Meaning) -> Tile {
    match meaning {
        Meaning::Solid => Tile::Ground,
        Meaning::SlopeUp => Tile::SlopeUp,
        Meaning::SlopeDown => Tile::SlopeDown,
        Meaning::Hazard => Tile::Hazard,
        Meaning::Ice => Tile::Ice,
        Meaning::TreadmillLeft => Tile::TreadmillLeft,
        Meaning::TreadmillRight => Tile::TreadmillRight,
        Meaning::OneWay => Tile::Cloud,
        Meaning::Ladder => Tile::Ladder,
        Meaning::Trampoline => Tile::Trampoline,
        Meaning::Spikes => Tile::Spikes,
        Meaning::Door => Tile::Door,
        _ => Tile::Empty,
    }
}
