//! A map as its editor saved it, in one form for all formats, before anything is given a meaning.

use super::Meaning;
use crate::base::Error;
use crate::game::scene::Point;

/// A map of 4,096 by 4,096 tiles.
pub const MAX_CELLS: u64 = 1 << 24;

pub struct RawMap {
    pub name: String,
    /// In pixels, as are all positions here.
    pub cell_size: Point,
    /// Columns and rows; `None` for an infinite map.
    pub size: Option<[u32; 2]>,
    pub kinds: Vec<TileKind>,
    pub grids: Vec<Grid>,
    pub object_layers: Vec<ObjectLayer>,
}

/// The words that a map attaches to a layer, a tile or an object.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    pub name: String,
    pub class: String,
    /// Properties that are true, and the values of properties such as `type`.
    pub claims: Vec<String>,
    /// Properties that are false.
    pub denials: Vec<String>,
}

impl Labels {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.claims.iter().chain([&self.class, &self.name]).map(String::as_str).filter(|word| !word.is_empty())
    }
}

#[derive(Clone, Debug, Default)]
pub struct TileKind {
    /// As the editor shows it: within its tileset, or the IntGrid value.
    pub id: u32,
    pub tileset: String,
    pub labels: Labels,
    pub has_collision_shape: bool,
    /// Where the format itself says what an id means.
    pub stated: Option<Meaning>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GridKind {
    Tiles,
    IntGrid,
    /// An LDtk tile layer, which counts only in a level without an IntGrid.
    Art,
}

pub struct Grid {
    pub labels: Labels,
    pub kind: GridKind,
    pub origin: Point,
    pub cell_size: Point,
    pub size: [u32; 2],
    /// The column and row of each filled cell, and its index among the map's kinds.
    pub cells: Vec<([u32; 2], usize)>,
}

pub struct ObjectLayer {
    pub labels: Labels,
    pub objects: Vec<Object>,
}

pub struct Object {
    pub labels: Labels,
    /// The index of its tile's kind.
    pub tile: Option<usize>,
    pub outline: Outline,
}

pub enum Outline {
    Point(Point),
    Line(Vec<Point>),
    Area(Vec<Point>),
}

impl Outline {
    pub fn rectangle(corner: Point, size: Point) -> Self {
        if size == Point::default() {
            return Self::Point(corner);
        }
        Self::Area([[0.0, 0.0], [size.x, 0.0], [size.x, size.y], [0.0, size.y]].map(|by| corner + by.into()).into())
    }

    pub fn points(&self) -> &[Point] {
        match self {
            Self::Point(point) => std::slice::from_ref(point),
            Self::Line(points) | Self::Area(points) => points,
        }
    }

    pub fn map(&self, change: impl Fn(Point) -> Point) -> Self {
        let changed = || self.points().iter().copied().map(&change).collect();
        match self {
            Self::Point(point) => Self::Point(change(*point)),
            Self::Line(_) => Self::Line(changed()),
            Self::Area(_) => Self::Area(changed()),
        }
    }
}

pub fn check_size([columns, rows]: [u64; 2]) -> Result<(), Error> {
    if columns.max(1).saturating_mul(rows.max(1)) <= MAX_CELLS {
        return Ok(());
    }
    Err(Error::new(format!("{columns} by {rows} tiles is more than the limit of {MAX_CELLS}")).help("Split the map."))
}
