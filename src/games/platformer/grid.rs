//! Tiles, and where things are among them.

use serde::{Deserialize, Serialize};

use super::level::Level;
use super::standard::Platform;
use super::tuning::Rules;

pub const TILE_PIXELS: f64 = 20.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tile {
    Empty,
    Ground,
    Ice,
    TreadmillLeft,
    TreadmillRight,
    Cloud,
    Ladder,
    Trampoline,
    Spikes,
    Door,
    /// Rises to the right.
    SlopeUp,
    SlopeDown,
    /// Deadly to touch.
    Hazard,
}

impl Tile {
    pub const GLYPHS: [(char, Self); 13] = [
        ('.', Self::Empty),
        ('#', Self::Ground),
        ('~', Self::Ice),
        ('<', Self::TreadmillLeft),
        ('>', Self::TreadmillRight),
        ('-', Self::Cloud),
        ('H', Self::Ladder),
        ('T', Self::Trampoline),
        ('^', Self::Spikes),
        ('D', Self::Door),
        ('/', Self::SlopeUp),
        ('`', Self::SlopeDown),
        ('*', Self::Hazard),
    ];

    pub fn from_glyph(glyph: char) -> Option<Self> {
        // A backslash is the obvious glyph, but doubling it in a string puts the row out of line.
        let glyph = if glyph == '\\' { '`' } else { glyph };
        Self::GLYPHS.iter().find(|(own, _)| *own == glyph).map(|(_, tile)| *tile)
    }

    pub fn glyph(self) -> char {
        Self::GLYPHS[self as usize].0
    }

    pub fn is_wall(self) -> bool {
        matches!(
            self,
            Self::Ground | Self::Ice | Self::TreadmillLeft | Self::TreadmillRight | Self::Spikes | Self::Door
        )
    }

    pub fn is_slope(self) -> bool {
        matches!(self, Self::SlopeUp | Self::SlopeDown)
    }
}

/// A column and a row.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Cell(pub i32, pub i32);

impl Cell {
    /// Where the centre of something placed in this cell starts.
    pub fn spawn_point(self) -> (f64, f64) {
        (edge(self.0) + 10.0, edge(self.1) + 11.0)
    }
}

/// The column or row that a coordinate lies in. Kept clear of overflow, whatever the tuning.
#[inline]
pub fn lane(coordinate: f64) -> i32 {
    const FARTHEST: f64 = 1e9;
    let tiles = (coordinate / TILE_PIXELS).clamp(-FARTHEST, FARTHEST);
    // Not `floor`, which is a library call on the baseline x86-64.
    tiles as i32 - i32::from(f64::from(tiles as i32) > tiles)
}

/// The left or top edge of a column or row.
pub fn edge(lane: i32) -> f64 {
    f64::from(lane) * TILE_PIXELS
}

/// The cells at the corners of a body's box.
#[derive(Clone, Copy)]
pub struct Corners {
    pub left: i32,
    pub right: i32,
    pub top: i32,
    pub bottom: i32,
}

impl Corners {
    /// From the centre to the box's sides, in pixels.
    pub const LEFT: f64 = 6.0;
    pub const RIGHT: f64 = 5.0;
    pub const TOP: f64 = 9.0;
    pub const BOTTOM: f64 = 8.0;
    /// The feet are one pixel below the box.
    pub const FEET: f64 = 9.0;

    #[inline]
    pub fn around(x: f64, y: f64) -> Self {
        Self {
            left: lane(x - Self::LEFT),
            right: lane(x + Self::RIGHT),
            top: lane(y - Self::TOP),
            bottom: lane(y + Self::BOTTOM),
        }
    }
}

/// The level as it is now: with its doors opened, and the rules' idea of what lies outside it.
pub struct Terrain<'a> {
    pub level: &'a Level,
    rules: Rules,
    open_doors: &'a [Cell],
    pub platforms: &'a [Platform],
}

impl<'a> Terrain<'a> {
    pub fn new(level: &'a Level, rules: Rules, open_doors: &'a [Cell], platforms: &'a [Platform]) -> Self {
        Self { level, rules, open_doors, platforms }
    }

    #[inline]
    pub fn tile(&self, column: i32, row: i32) -> Tile {
        match self.level.tiles.get(Cell(column, row)) {
            Some(_) if self.open_doors.contains(&Cell(column, row)) => Tile::Empty,
            Some(Tile::SlopeUp | Tile::SlopeDown) if self.rules == Rules::Classic => Tile::Ground,
            Some(Tile::Hazard) if self.rules == Rules::Classic => Tile::Spikes,
            Some(tile) => tile,
            None if self.rules == Rules::Standard && (0..self.level.tiles.columns()).contains(&column) => Tile::Empty,
            None => Tile::Ground,
        }
    }

    /// The tiles of a row under the left and right side of a box.
    #[inline]
    pub fn across(&self, corners: Corners, row: i32) -> [Tile; 2] {
        [self.tile(corners.left, row), self.tile(corners.right, row)]
    }

    /// The tiles of a column beside the top and bottom of a box.
    #[inline]
    pub fn beside(&self, corners: Corners, column: i32) -> [Tile; 2] {
        [self.tile(column, corners.top), self.tile(column, corners.bottom)]
    }

    pub fn at(&self, x: f64, y: f64) -> Tile {
        self.tile(lane(x), lane(y))
    }

    #[inline]
    pub fn under_feet(&self, x: f64, y: f64) -> [Tile; 2] {
        self.across(Corners::around(x, y), lane(y + Corners::FEET))
    }

    pub fn touches_ladder(&self, x: f64, y: f64) -> bool {
        let corners = Corners::around(x, y);
        [corners.top, corners.bottom].iter().any(|&row| self.across(corners, row).contains(&Tile::Ladder))
    }
}
