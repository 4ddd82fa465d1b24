//! Movement that tests every row and column on its way, so that no speed passes through a tile.

use tickscope::visual_log;

use super::super::grid::{Corners, TILE_PIXELS, Terrain, Tile, edge, lane};
use super::super::player::{Player, SLOWEST_BOUNCE, Surface};
use super::super::probes;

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

/// On a slope the player moves in steps no longer than this, so that it follows the ground.
const SLOPE_STEP_PIXELS: f64 = 4.0;
const MOST_SLOPE_STEPS: f64 = 64.0;
/// Covers the rounding of a position that was put exactly on a surface.
const SLACK: f64 = 1e-6;

/// The height at which a cell bears a box whose centre is at `x`. On a slope the box rests on its uphill corner.
fn top_of(terrain: &Terrain<'_>, [column, row]: [i32; 2], x: f64, ladder_tops: LadderTops) -> Option<(f64, Surface)> {
    let tile = terrain.tile(column, row);
    let along = |corner: f64| (corner - edge(column)).clamp(0.0, TILE_PIXELS);
    let height = match tile {
        Tile::Empty | Tile::Hazard => return None,
        Tile::Ladder if ladder_tops == LadderTops::Open || terrain.tile(column, row - 1) == Tile::Ladder => {
            return None;
        }
        Tile::SlopeUp => edge(row + 1) - along(x + Corners::RIGHT),
        Tile::SlopeDown => edge(row) + along(x - Corners::LEFT),
        _ => edge(row),
    };
    Some((height, Surface::of(tile).unwrap_or(Surface::Ground)))
}

/// For each side of a box at `x`, the first floor that is below `above` and not below `lowest`.
fn floors(
    terrain: &Terrain<'_>,
    x: f64,
    [above, lowest]: [f64; 2],
    ladder_tops: LadderTops,
) -> [Option<(f64, Surface)>; 2] {
    let is_in_reach = |(height, _): &(f64, Surface)| above < *height && *height <= lowest;
    let rows = lane(above).max(0)..=lane(lowest).min(terrain.level.tiles.rows() - 1);
    [x - Corners::LEFT, x + Corners::RIGHT].map(|side| {
        let tile = rows.clone().find_map(|row| top_of(terrain, [lane(side), row], x, ladder_tops).filter(is_in_reach));
        let platforms = terrain
            .platforms
            .iter()
            .filter(|platform| platform.spans(side))
            .map(|platform| (platform.y, Surface::Platform));
        highest(platforms.filter(is_in_reach).chain(tile))
    })
}

fn highest(floors: impl IntoIterator<Item = (f64, Surface)>) -> Option<(f64, Surface)> {
    floors.into_iter().min_by(|a, b| a.0.total_cmp(&b.0))
}

/// What each foot stands on.
pub fn footing(player: &Player, terrain: &Terrain<'_>) -> [Surface; 2] {
    let sole = [player.y + Corners::BOTTOM, player.y + Corners::FEET + SLACK];
    floors(terrain, player.x, sole, LadderTops::Solid).map(|floor| floor.map_or(Surface::Air, |(_, surface)| surface))
}

pub fn move_vertically(player: &mut Player, terrain: &Terrain<'_>, ladder_tops: LadderTops) -> Contact {
    probes::sweep(player);
    let bottom = player.y + Corners::BOTTOM;
    let below = floors(terrain, player.x, [bottom, bottom + player.vy], ladder_tops);
    if let Some((height, surface)) = highest(below.into_iter().flatten()) {
        visual_log!("collision", "meets {:?} at y = {}", { surface }, { height });
        let bounces = below.contains(&Some((height, Surface::Trampoline))) && player.vy > SLOWEST_BOUNCE;
        player.y = height - Corners::FEET;
        player.vy = if bounces { -player.vy } else { 0.0 };
        return if bounces { Contact::Bounced } else { Contact::Floor };
    }
    let from = Corners::around(player.x, player.y);
    let to = Corners::around(player.x, player.y + player.vy);
    let blocks = |row: &i32| terrain.across(from, *row).into_iter().any(|tile| tile.is_wall() || tile.is_slope());
    if let Some(row) = (to.top.max(0)..from.top.min(terrain.level.tiles.rows())).rfind(blocks) {
        visual_log!("collision", "hits the ceiling");
        player.y = edge(row + 1) + Corners::TOP;
        player.vy = 0.0;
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
    player.y = edge(row) - Corners::FEET;
    player.vy = 0.0;
    Contact::Floor
}

/// A grounded player keeps to a slope on the way down too.
pub fn move_horizontally(player: &mut Player, distance: f64, is_grounded: bool, terrain: &Terrain<'_>) {
    let steps = (distance.abs() / SLOPE_STEP_PIXELS).ceil().min(MOST_SLOPE_STEPS);
    for _ in 0..steps as u32 {
        let step = distance / steps;
        let before = (player.x, player.y);
        let reach = step.abs().min(TILE_PIXELS) + SLACK;
        let feet = player.y + Corners::FEET;
        let near = |x: f64| {
            floors(terrain, x, [feet - reach - 1.0, feet + if is_grounded { reach } else { 0.0 }], LadderTops::Solid)
        };
        let is_sloping = [player.x, player.x + step]
            .into_iter()
            .flat_map(near)
            .flatten()
            .any(|(_, surface)| surface == Surface::Slope);
        let ahead = if is_sloping { highest(near(player.x + step).into_iter().flatten()) } else { None };
        let ground = ahead.map(|(height, _)| height - Corners::FEET);
        // Up before moving and down after, so that the ground at a slope's end is no wall.
        player.y = ground.map_or(player.y, |y| y.min(player.y));
        let corners = Corners::around(player.x, player.y);
        let has_headroom = player.y == before.1 || !terrain.across(corners, corners.top).into_iter().any(Tile::is_wall);
        if !has_headroom {
            player.y = before.1;
            player.vx = 0.0;
        }
        if !has_headroom || slide(player, step, terrain) == Blocked::Yes {
            return;
        }
        player.y = ground.unwrap_or(player.y);
    }
}

#[derive(PartialEq, Eq)]
enum Blocked {
    Yes,
    No,
}

fn slide(player: &mut Player, distance: f64, terrain: &Terrain<'_>) -> Blocked {
    let from = Corners::around(player.x, player.y);
    let to = Corners::around(player.x + distance, player.y);
    // A slope can be entered from its low end alone, and only by the feet.
    let high_end = if distance > 0.0 { Tile::SlopeDown } else { Tile::SlopeUp };
    let blocks = |column: &i32| {
        let [upper, lower] = terrain.beside(from, *column);
        upper.is_wall() || lower.is_wall() || lower == high_end || (upper.is_slope() && from.top != from.bottom)
    };
    let on_the_right = ((from.right + 1).max(0)..=to.right.min(terrain.level.tiles.columns())).find(blocks);
    let on_the_left = (to.left.max(-1)..from.left.min(terrain.level.tiles.columns())).rfind(blocks);
    (player.x, player.vx) = match (on_the_right, on_the_left) {
        (Some(column), _) => (edge(column) - Corners::RIGHT - 1.0, 0.0),
        (_, Some(column)) => (edge(column + 1) + Corners::LEFT, 0.0),
        (None, None) => (player.x + distance, player.vx),
    };
    probes::ahead(player, distance, terrain);
    let Some(column) = on_the_right.or(on_the_left) else { return Blocked::No };
    visual_log!("collision", "is stopped by column {}", { column });
    Blocked::Yes
}
