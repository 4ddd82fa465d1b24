//! A level's grid, as its file writes it.

use std::fmt;

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::grid::{Cell, Tile};

/// A map of 4,096 by 4,096 tiles.
const MOST_TILES: usize = 1 << 24;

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

    pub fn filled(&self) -> usize {
        self.cells.iter().filter(|tile| **tile != Tile::Empty).count()
    }

    pub fn columns(&self) -> i32 {
        self.width as i32
    }

    pub fn rows(&self) -> i32 {
        (self.cells.len() / self.width) as i32
    }

    #[inline]
    pub fn get(&self, Cell(column, row): Cell) -> Option<Tile> {
        let column = usize::try_from(column).ok().filter(|column| *column < self.width)?;
        self.cells.get(usize::try_from(row).ok()?.checked_mul(self.width)? + column).copied()
    }

    fn push_row(&mut self, glyphs: &str) -> Result<(), String> {
        let row = self.cells.len() / self.width.max(1);
        let length = glyphs.chars().count();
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
