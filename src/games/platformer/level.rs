//! The level file.

use std::fmt;

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use tickscope::{Error, Loader};

use super::grid::{Cell, Tile};

/// A map of 4,096 by 4,096 tiles.
const MOST_TILES: usize = 1 << 24;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Level {
    #[serde(default)]
    pub name: String,
    pub tiles: Tiles,
    pub player: Cell,
    #[serde(default)]
    pub patrols: Vec<PatrolStart>,
    #[serde(default)]
    pub coins: Vec<Cell>,
    #[serde(default)]
    pub keys: Vec<Key>,
    #[serde(default)]
    pub coins_reset_on_death: bool,
    /// For an imported map, its editor's coordinates of the cell (0, 0).
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub imported_origin: Option<Cell>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PatrolStart {
    pub at: Cell,
    pub speed: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Key {
    pub at: Cell,
    pub door: Cell,
}

impl Default for Level {
    fn default() -> Self {
        ron::from_str(include_str!("levels/tour.ron")).expect("the built-in level is valid")
    }
}

impl Level {
    pub fn bare(tiles: Tiles, player: Cell) -> Self {
        let (name, patrols, coins, keys) = Default::default();
        Self { name, tiles, player, patrols, coins, keys, coins_reset_on_death: false, imported_origin: None }
    }

    pub fn load(loader: &mut Loader) -> Result<Self, Error> {
        if let Some(map) = loader.tile_map()? {
            return Ok(super::import::level(&map));
        }
        let level: Self = loader.ron()?;
        let filled = level.tiles.cells.iter().filter(|tile| **tile != Tile::Empty).count();
        loader.report_layer("tiles", [level.tiles.width, level.tiles.rows() as usize], filled);
        let placed = [("player", level.player)].into_iter();
        let placed = placed.chain(level.patrols.iter().map(|patrol| ("patrols", patrol.at)));
        let placed = placed.chain(level.coins.iter().map(|&coin| ("coins", coin)));
        let mut placed = placed.chain(level.keys.iter().flat_map(|key| [("keys", key.at), ("keys", key.door)]));
        if let Some((field, Cell(column, row))) = placed.find(|(_, cell)| level.tiles.get(*cell).is_none()) {
            let (last_column, last_row) = (level.tiles.columns() - 1, level.tiles.rows() - 1);
            let error = Error::new(format!("`{field}` has ({column}, {row}), which is outside the level"))
                .mend(format!("Write (column, row), from (0, 0) to ({last_column}, {last_row})."));
            return Err(loader.blame(field, error));
        }
        if level.tiles.get(level.player).is_some_and(Tile::is_wall) {
            loader.warn("The player starts inside a wall.");
        }
        Ok(level)
    }
}

/// Rows of equal length, written as strings of glyphs.
#[derive(Clone, Debug)]
pub struct Tiles {
    width: usize,
    cells: Vec<Tile>,
}

impl Tiles {
    pub fn from_fn([columns, rows]: [i32; 2], tile: impl Fn([i32; 2]) -> Tile) -> Self {
        let cells = (0..rows).flat_map(|row| (0..columns).map(move |column| [column, row]));
        Self { width: columns as usize, cells: cells.map(tile).collect() }
    }

    pub fn columns(&self) -> i32 {
        self.width as i32
    }

    pub fn rows(&self) -> i32 {
        (self.cells.len() / self.width) as i32
    }

    pub fn get(&self, Cell(column, row): Cell) -> Option<Tile> {
        let column = usize::try_from(column).ok().filter(|column| *column < self.width)?;
        self.cells.get(usize::try_from(row).ok()?.checked_mul(self.width)? + column).copied()
    }

    fn push_row(&mut self, glyphs: &str) -> Result<(), String> {
        let (row, length) = (self.cells.len() / self.width.max(1), glyphs.chars().count());
        if length == 0 || (row > 0 && length != self.width) {
            let expected =
                if row > 0 { format!("the rows above have {}", self.width) } else { "a row needs some".to_owned() };
            return Err(format!(
                "row {row} of `tiles` has {length} tiles, but {expected}\nMake every row the same length, with `.` for empty."
            ));
        }
        if self.cells.len() + length > MOST_TILES {
            return Err(format!("the level has more than the limit of {MOST_TILES} tiles"));
        }
        self.width = length;
        for (column, glyph) in glyphs.chars().enumerate() {
            self.cells.push(Tile::from_glyph(glyph).ok_or_else(|| {
                let known = Tile::GLYPHS.map(|(glyph, tile)| format!("`{glyph}` {tile:?}")).join(", ");
                format!("{glyph:?} at column {column} of row {row} is not a tile\nChoose from {known}.")
            })?);
        }
        Ok(())
    }
}

impl Serialize for Tiles {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(
            self.cells.chunks(self.width).map(|row| row.iter().map(|tile| tile.glyph()).collect::<String>()),
        )
    }
}

/// Row by row, so that an error is reported on the row's own line.
impl<'de> Deserialize<'de> for Tiles {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(Self { width: 0, cells: Vec::new() })
    }
}

impl<'de> Visitor<'de> for Tiles {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("a list of rows such as \"#..#\"")
    }

    fn visit_seq<A: SeqAccess<'de>>(mut self, mut rows: A) -> Result<Self, A::Error> {
        while rows.next_element_seed(NextRow(&mut self))?.is_some() {}
        if self.cells.is_empty() {
            Err(de::Error::custom("`tiles` has no rows\nAdd one, such as \"#..#\"."))
        } else {
            Ok(self)
        }
    }
}

struct NextRow<'a>(&'a mut Tiles);

impl<'de> de::DeserializeSeed<'de> for NextRow<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<(), D::Error> {
        self.0.push_row(&String::deserialize(deserializer)?).map_err(de::Error::custom)
    }
}
