//! An imported map's own art, in which coins vanish and enemies walk.

use std::collections::{HashMap, HashSet};

use tickscope::{MapArt, Meaning, Point, Scene};

use super::super::grid::{Cell, TILE_PIXELS};
use super::super::level::Level;
use super::super::patrol::PatrolMotion;
use super::super::{Platformer, TICKS_PER_SECOND};

pub fn draw(art: &MapArt, game: &Platformer, level: &Level, scene: &mut Scene) {
    let coins: HashSet<_> = game.pickups.coins.iter().map(|Cell(column, row)| [*column, *row]).collect();
    let starts = level.patrols.iter().map(|start| [start.at.0, start.at.1]);
    let patrols: HashMap<_, _> = starts.zip(&game.patrols).collect();
    let place = |meaning, cell: [i32; 2]| match (meaning, patrols.get(&cell)) {
        (Meaning::Coin, _) => coins.contains(&cell).then(Point::default),
        (Meaning::Enemy, Some(patrol)) => {
            let walked = Point::from((patrol.x, patrol.y)) - Cell(cell[0], cell[1]).spawn_point().into();
            (patrol.motion != PatrolMotion::Dead).then_some(walked)
        }
        _ => Some(Point::default()),
    };
    art.draw(scene, [TILE_PIXELS; 2], f64::from(scene.tick().0) / f64::from(TICKS_PER_SECOND), place);
}

/// Whether the map has its own picture of what starts in this cell.
pub fn shows(level: &Level, meaning: Meaning, Cell(column, row): Cell) -> bool {
    level.art.as_ref().is_some_and(|art| art.shows(meaning, [column, row]))
}

/// In place of its picture, so that it can still be clicked.
pub fn outline(scene: &mut Scene, (x, y): (f64, f64)) {
    scene.hit_box([x - TILE_PIXELS / 2.0, y - TILE_PIXELS / 2.0], [TILE_PIXELS; 2]);
}
