//! Movement that tests every row and column on its way, so that no speed passes through a tile.

use super::super::grid::{Corners, Terrain, Tile, edge, lane};
use super::super::player::{Player, SLOWEST_BOUNCE};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Contact {
    None,
    Floor,
    Bounced,
    Ceiling,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum LadderTops {
    Solid,
    Open,
}

pub fn is_floor(terrain: &Terrain<'_>, column: i32, row: i32, ladder_tops: LadderTops) -> bool {
    match terrain.tile(column, row) {
        Tile::Empty => false,
        Tile::Ladder => ladder_tops == LadderTops::Solid && terrain.tile(column, row - 1) != Tile::Ladder,
        _ => true,
    }
}

pub fn move_vertically(player: &mut Player, terrain: &Terrain<'_>, ladder_tops: LadderTops) -> Contact {
    let (from, to) = (Corners::around(player.x, player.y), Corners::around(player.x, player.y + player.vy));
    let last_row = terrain.level.tiles.rows() - 1;
    let bears = |row: &i32| [from.left, from.right].iter().any(|&column| is_floor(terrain, column, *row, ladder_tops));
    let blocks = |row: &i32| terrain.across(from, *row).into_iter().any(Tile::is_wall);
    if let Some(row) = ((from.bottom + 1).max(0)..=to.bottom.min(last_row)).find(bears) {
        let bounces = terrain.across(from, row).contains(&Tile::Trampoline) && player.vy > SLOWEST_BOUNCE;
        (player.y, player.vy) = (edge(row) - Corners::FEET, if bounces { -player.vy } else { 0.0 });
        return if bounces { Contact::Bounced } else { Contact::Floor };
    }
    if let Some(row) = (to.top.max(0)..from.top.min(last_row + 1)).rfind(blocks) {
        (player.y, player.vy) = (edge(row + 1) + Corners::TOP, 0.0);
        return Contact::Ceiling;
    }
    player.y += player.vy;
    Contact::None
}

/// Climbing up ends on the ladder's top.
pub fn climb(player: &mut Player, terrain: &Terrain<'_>) -> Contact {
    let from = Corners::around(player.x, player.y);
    let contact = move_vertically(player, terrain, LadderTops::Solid);
    let is_top = |row: &i32| {
        terrain.across(from, *row).contains(&Tile::Ladder) && !terrain.across(from, row - 1).contains(&Tile::Ladder)
    };
    let cleared = (lane(player.y + Corners::BOTTOM) + 1).max(0)..=from.bottom.min(terrain.level.tiles.rows());
    let Some(row) = cleared.into_iter().rfind(is_top) else { return contact };
    (player.y, player.vy) = (edge(row) - Corners::FEET, 0.0);
    Contact::Floor
}

pub fn move_horizontally(player: &mut Player, distance: f64, terrain: &Terrain<'_>) {
    let (from, to) = (Corners::around(player.x, player.y), Corners::around(player.x + distance, player.y));
    let blocks = |column: &i32| terrain.beside(from, *column).into_iter().any(Tile::is_wall);
    let on_the_right = ((from.right + 1).max(0)..=to.right.min(terrain.level.tiles.columns())).find(blocks);
    let on_the_left = (to.left.max(-1)..from.left.min(terrain.level.tiles.columns())).rfind(blocks);
    (player.x, player.vx) = match (on_the_right, on_the_left) {
        (Some(column), _) => (edge(column) - Corners::RIGHT - 1.0, 0.0),
        (_, Some(column)) => (edge(column + 1) + Corners::LEFT, 0.0),
        (None, None) => (player.x + distance, player.vx),
    };
}
