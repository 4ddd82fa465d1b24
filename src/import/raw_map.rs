//! A map as its editor saved it, in one form for all formats, before anything is given a meaning.

use std::path::PathBuf;

use crate::base::Error;
use crate::game::Meaning;
use crate::game::scene::{Area, Point};

/// A map of 4,096 by 4,096 tiles.
pub const MAX_CELLS: u64 = 1 << 24;

#[derive(Default)]
pub struct RawMap {
    pub name: String,
    /// In pixels, as are all positions here.
    pub cell_size: Point,
    /// Columns and rows; `None` for an infinite map.
    pub size: Option<[u32; 2]>,
    pub kinds: Vec<TileKind>,
    pub grids: Vec<Grid>,
    pub object_layers: Vec<ObjectLayer>,
    pub image_layers: Vec<ImageLayer>,
    pub background: Option<[u8; 4]>,
    pub parallax_origin: Point,
}

/// The words that a map attaches to a layer, a tile or an object.
#[derive(Clone, Debug, Default)]
pub struct Labels {
    pub name: String,
    pub class: String,
    /// Properties that are true, tags, and the values of properties such as `type`.
    pub claims: Vec<String>,
    /// Properties that are false.
    pub denials: Vec<String>,
    /// Properties that are the number 1. That is no flag, but a mapping may name them.
    pub ones: Vec<String>,
    /// The names of the groups that a layer is in, the innermost first.
    pub groups: Vec<String>,
}

impl Labels {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        let all = self.claims.iter().chain([&self.class, &self.name]).chain(&self.ones);
        all.map(String::as_str).filter(|word| !word.is_empty())
    }
}

/// A tile, as it is flipped and placed. Its positions are from the top left of its cell.
#[derive(Clone, Debug, Default)]
pub struct TileKind {
    /// As the editor shows it: within its tileset, or the IntGrid value.
    pub id: u32,
    pub tileset: String,
    pub labels: Labels,
    /// What it covers, if not just its cell.
    pub bounds: Option<Area>,
    pub collision_shapes: Vec<Outline>,
    /// Where the format itself says what an id means.
    pub stated: Option<Meaning>,
    pub look: Option<Look>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GridKind {
    Tiles,
    IntGrid,
    /// An LDtk tile layer. In a level with an IntGrid only its tags count.
    Art,
}

pub struct Grid {
    pub labels: Labels,
    pub kind: GridKind,
    pub origin: Point,
    pub cell_size: Point,
    pub size: [u32; 2],
    /// The column and row of each filled cell, and its index among the map's kinds, in the order of drawing.
    pub cells: Vec<([u32; 2], usize)>,
    pub style: Style,
}

pub struct ObjectLayer {
    pub labels: Labels,
    pub objects: Vec<Object>,
    pub style: Style,
    /// Lower objects cover higher ones, whatever their order.
    pub is_top_down: bool,
}

pub struct Object {
    /// The editor's, where it has one.
    pub id: Option<String>,
    pub labels: Labels,
    /// The index of its tile's kind.
    pub tile: Option<usize>,
    pub outline: Outline,
    pub look: Option<Look>,
}

pub struct ImageLayer {
    pub look: Look,
    pub style: Style,
    pub repeats: [bool; 2],
}

/// How a layer is drawn.
#[derive(Clone, Copy, Debug)]
pub struct Style {
    /// A layer covers those with a lower one.
    pub depth: usize,
    pub is_visible: bool,
    /// Red, green, blue and opacity, each from 0 to 1.
    pub tint: [f32; 4],
    pub parallax: [f64; 2],
}

impl Default for Style {
    fn default() -> Self {
        Self { depth: 0, is_visible: true, tint: [1.0; 4], parallax: [1.0; 2] }
    }
}

#[derive(Clone, Debug)]
pub struct Look {
    /// Each with its milliseconds.
    pub frames: Vec<(Cutout, u32)>,
    pub corner: Point,
    /// `None` for that of its first frame.
    pub size: Option<Point>,
    /// In radians, about its centre, after it is flipped.
    pub angle: f64,
    pub flip: [bool; 2],
    pub opacity: f32,
}

impl Look {
    pub fn still(cutout: Cutout, corner: Point, size: Option<Point>) -> Self {
        Self { frames: vec![(cutout, 0)], corner, size, angle: 0.0, flip: [false; 2], opacity: 1.0 }
    }
}

/// A part of an image file.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Cutout {
    pub file: PathBuf,
    /// The colour that stands for clear.
    pub color_key: Option<[u8; 3]>,
    pub region: Region,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Region {
    Whole,
    /// Left, top, width and height.
    Rectangle([u32; 4]),
    /// The image's width tells how many are in a row.
    OfSheet {
        id: u32,
        size: [u32; 2],
        margin: u32,
        spacing: u32,
    },
}

#[derive(Clone, Debug)]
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

    pub fn bounds(&self) -> Option<Area> {
        Area::around(self.points().iter().copied())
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
