//! Carrying a game over to a level that was edited while it ran.

use super::Platformer;
use super::grid::{Cell, Corners, Terrain, Tile, edge, lane};
use super::level::Level;
use super::patrol::Patrol;
use super::player::Player;
use super::standard::{Bat, Platform};
use super::tuning::Rules;

impl Platformer {
    /// Whatever the edit left alone stays as it is: collected, open, or under way.
    pub(super) fn adopt(&mut self, level: &Level, previous: &Level, rules: Rules) {
        // An infinite map that grows to the left or upwards renumbers its cells.
        let shift = match (previous.imported_origin, level.imported_origin) {
            (Some(old), Some(new)) => Cell(old.0.saturating_sub(new.0), old.1.saturating_sub(new.1)),
            _ => Cell(0, 0),
        };
        let moved = |cell: Cell| Cell(cell.0.saturating_add(shift.0), cell.1.saturating_add(shift.1));

        let taken: Vec<_> =
            previous.coins.iter().filter(|coin| !self.pickups.coins.contains(coin)).map(|coin| moved(*coin)).collect();
        self.pickups.coins = level.coins.iter().copied().filter(|coin| !taken.contains(coin)).collect();
        let taken: Vec<_> =
            previous.keys.iter().filter(|key| !self.pickups.keys.contains(key)).map(|key| moved(key.at)).collect();
        self.pickups.keys = level.keys.iter().copied().filter(|key| !taken.contains(&key.at)).collect();
        let open_gates =
            level.gates.iter().map(|gate| gate.at).filter(|at| self.open_doors.iter().any(|door| moved(*door) == *at));
        self.open_doors = level
            .keys
            .iter()
            .filter(|key| taken.contains(&key.at))
            .filter_map(|key| key.door)
            .chain(open_gates)
            .collect();
        if level.bats != previous.bats {
            self.bats = level.bats.iter().copied().map(Bat::new).collect();
        }
        let kept_or_new = |route| {
            let same = previous.platforms.iter().position(|old| old == route);
            same.and_then(|index| self.platforms.get(index)).cloned().unwrap_or_else(|| Platform::new(route))
        };
        self.platforms = level.platforms.iter().map(kept_or_new).collect();

        let terrain = Terrain::new(level, rules, &self.open_doors, &[]);
        let carried_over = |start| {
            let new = Patrol::new(start);
            let same = previous.patrols.iter().position(|old| shift == Cell(0, 0) && old == start);
            same.and_then(|index| self.patrols.get(index))
                .filter(|old| is_clear(&terrain, old.x, old.y))
                .cloned()
                .unwrap_or(new)
        };
        self.patrols = level.patrols.iter().map(carried_over).collect();
        for player in &mut self.players {
            player.x += edge(shift.0);
            player.y += edge(shift.1);
            if level.follows_start && level.player != moved(previous.player) {
                (player.x, player.y) = level.player.spawn_point();
                (player.vx, player.vy) = (0.0, 0.0);
            }
            free(player, &terrain);
        }
    }
}

fn is_clear(terrain: &Terrain<'_>, x: f64, y: f64) -> bool {
    let corners = Corners::around(x, y);
    ![corners.top, corners.bottom].into_iter().flat_map(|row| terrain.across(corners, row)).any(Tile::is_wall)
}

/// Moves a player who is in a wall to the nearest open cell, upwards if there is a choice.
fn free(player: &mut Player, terrain: &Terrain<'_>) {
    if is_clear(terrain, player.x, player.y) {
        return;
    }
    let tiles = &terrain.level.tiles;
    let here = Cell(lane(player.x), lane(player.y));
    let cells = (0..tiles.rows()).flat_map(|row| (0..tiles.columns()).map(move |column| Cell(column, row)));
    let distance = |cell: &Cell| u64::from(cell.0.abs_diff(here.0)) + u64::from(cell.1.abs_diff(here.1));
    let nearest = cells.filter(|cell| !terrain.tile(cell.0, cell.1).is_wall()).min_by_key(distance);
    (player.x, player.y) = nearest.unwrap_or(terrain.level.player).spawn_point();
    player.vx = 0.0;
    player.vy = 0.0;
}
