//! Each kind of tile differs in shape as well as in colour.

use tickscope::{Color, Point, Scene};

use super::super::grid::{TILE_PIXELS, Terrain, Tile, edge};
use super::actors::GOLD;
use super::{cycle, swing};

const EARTH: Color = Color::hex(0x4A425E);
const EARTH_SPECK: Color = Color::hex(0x3C354E);
const GRASS: Color = Color::hex(0x63C28B);
const ICE: Color = Color::hex(0x7FCFF0);
const WHITE: Color = Color::hex(0xF1F5FF);
const BELT: Color = Color::hex(0x232633);
const STEEL: Color = Color::hex(0x9AA3B8);
const WOOD: Color = Color::hex(0xD09656);
const DARK_WOOD: Color = Color::hex(0x8A542E);
const RUBBER: Color = Color::hex(0xF062C0);
const LAVA: Color = Color::hex(0xE0532B);
const DANGER: Color = Color::hex(0xB03345);

pub fn tile(scene: &mut Scene, terrain: &Terrain<'_>, column: i32, row: i32) {
    let corner = Point { x: edge(column), y: edge(row) };
    let at = |x: f64, y: f64| corner + Point { x, y };
    let whole = [TILE_PIXELS; 2];
    let tile = terrain.tile(column, row);
    match tile {
        Tile::Empty => {}
        Tile::Ground => {
            scene.rect(corner, whole, EARTH);
            let scatter = f64::from((column * 7 + row * 13) % 11);
            scene.rect(at(2.0 + scatter, 8.0 + scatter % 3.0 * 3.0), [5, 2], EARTH_SPECK);
            match terrain.tile(column, row - 1) {
                Tile::SlopeUp => scene.polygon([at(0.0, 0.0), at(4.5, 0.0), at(0.0, 4.5)], GRASS),
                Tile::SlopeDown => scene.polygon([at(15.5, 0.0), at(20.0, 0.0), at(20.0, 4.5)], GRASS),
                above if row > 0 && !above.is_wall() && above != Tile::Hazard => scene.rect(corner, [20, 4], GRASS),
                _ => {}
            }
        }
        Tile::Ice => {
            scene.rect(corner, whole, ICE);
            scene.rect(corner, [20, 3], WHITE);
            scene.line([at(4.0, 15.0), at(11.0, 7.0)], 1.2, WHITE);
            scene.line([at(11.0, 16.0), at(15.0, 11.5)], 1.2, WHITE);
        }
        Tile::TreadmillLeft | Tile::TreadmillRight => {
            let direction = if tile == Tile::TreadmillLeft { -1.0 } else { 1.0 };
            scene.rect(corner, whole, BELT);
            scene.rect(corner, [20, 3], STEEL);
            scene.rect(at(0.0, 18.0), [20, 2], STEEL);
            let middle = 10.0 + direction * (cycle(scene, 10) * 10.0 - 5.0);
            let back = middle - 2.5 * direction;
            let tip = middle + 2.5 * direction;
            scene.line([at(back, 6.5), at(tip, 10.5), at(back, 14.5)], 2.0, GOLD);
        }
        Tile::Cloud => {
            scene.rounded_rect(at(-1.0, 0.0), [22, 7], 3.0, WHITE);
            scene.circle(at(5.5, 6.0), 4.5, WHITE);
            scene.circle(at(13.5, 6.5), 5.5, WHITE);
        }
        Tile::Ladder => {
            for y in [1.0, 7.7, 14.3] {
                scene.rect(at(4.0, y), [12, 2], WOOD);
            }
            for x in [3.0, 15.0] {
                scene.rect(at(x, 0.0), [2, 20], DARK_WOOD);
            }
        }
        Tile::Trampoline => {
            scene.line(
                [(10.0, 4.0), (5.0, 7.0), (15.0, 10.5), (5.0, 14.0), (10.0, 17.0)].map(|(x, y)| at(x, y)),
                1.4,
                STEEL,
            );
            scene.rect(at(2.0, 17.0), [16, 3], STEEL);
            scene.rounded_rect(corner, [20, 5], 2.0, RUBBER);
        }
        Tile::Spikes => {
            scene.rect(at(0.0, 10.0), [20, 10], DANGER);
            for left in [0.0, 1.0, 2.0].map(|spike| spike * TILE_PIXELS / 3.0) {
                scene.polygon(
                    [at(left, 10.0), at(left + TILE_PIXELS / 6.0, -1.0), at(left + TILE_PIXELS / 3.0, 10.0)],
                    WHITE,
                );
            }
        }
        Tile::SlopeUp | Tile::SlopeDown => {
            let (low, high) = if tile == Tile::SlopeUp { (0.0, 20.0) } else { (20.0, 0.0) };
            scene.polygon([at(low, 20.0), at(high, 0.0), at(high, 20.0)], EARTH);
            scene.polygon([at(low, 20.0), at(high, 0.0), at(high, 4.5), at(low, 24.5)], GRASS);
        }
        Tile::Hazard => {
            let is_surface = terrain.tile(column, row - 1) != Tile::Hazard;
            let top = if is_surface { 7.0 + 1.5 * swing(cycle(scene, 36) + f64::from(column) * 0.3) } else { 0.0 };
            scene.rect(at(0.0, top), [20.0, 20.0 - top], LAVA);
            if is_surface {
                scene.rect(at(0.0, top), [20, 2], GOLD);
            }
        }
        Tile::Door => {
            scene.rect(corner, whole, DARK_WOOD);
            scene.rounded_rect(at(2.0, 2.0), [16, 18], 2.0, WOOD);
            scene.circle(at(10.0, 9.0), 2.6, BELT);
            scene.polygon([at(10.0, 8.0), at(12.2, 16.0), at(7.8, 16.0)], BELT);
        }
    }
}
