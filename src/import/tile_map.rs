//! An imported map as a game reads it: the meaning of each cell, and the objects.

use super::MapArt;
use crate::game::Meaning;
use crate::game::scene::Point;

/// A map from a level editor, as a grid of meanings: see [`Loader::tile_map`](crate::Loader::tile_map).
///
/// A cell is `[column, row]`, from `[0, 0]` at the top left.
#[derive(Clone, Debug)]
pub struct TileMap {
    pub(super) name: String,
    pub(super) size: [i32; 2],
    pub(super) origin: [i32; 2],
    pub(super) cell_size: Point,
    pub(super) cells: Vec<Meaning>,
    pub(super) start: [i32; 2],
    pub(super) things: Vec<(Meaning, [i32; 2])>,
    pub(super) objects: Vec<MapObject>,
    pub(super) layers: Vec<LayerIds>,
    pub(super) art: Option<MapArt>,
}

#[derive(Clone, Debug)]
pub(super) struct LayerIds {
    pub name: String,
    pub ids: Vec<([i32; 2], u32)>,
}

/// An object or entity of a map, for a game that gives them meanings of its own.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct MapObject {
    /// Its name, or its LDtk identifier.
    pub name: String,
    /// Its Tiled class.
    pub class: String,
    /// The name of its layer.
    pub layer: String,
    /// The top left of its bounds, in cells.
    pub corner: Point,
    /// In cells; zero for a point.
    pub size: Point,
}

impl TileMap {
    /// The LDtk level's name, or the file's without its extension.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Columns and rows, each at least 1.
    pub fn size(&self) -> [i32; 2] {
        self.size
    }

    /// The editor's coordinates of the cell `[0, 0]`. They change when an infinite map grows.
    pub fn origin(&self) -> [i32; 2] {
        self.origin
    }

    /// The size of a cell in the editor's pixels.
    pub fn cell_size(&self) -> Point {
        self.cell_size
    }

    /// What the cell is; `Empty` outside the map.
    pub fn meaning(&self, cell: [i32; 2]) -> Meaning {
        self.index(cell).map_or(Meaning::Empty, |index| self.cells[index])
    }

    /// Where the player begins: on the floor below the map's mark or, without one, on some floor.
    pub fn start(&self) -> [i32; 2] {
        self.start
    }

    /// The cells in which a coin, an enemy or an exit stands. Enemies and exits stand on a floor.
    pub fn things(&self, meaning: Meaning) -> impl Iterator<Item = [i32; 2]> {
        self.things.iter().filter(move |(own, _)| *own == meaning).map(|(_, cell)| *cell)
    }

    /// The picture that its editor shows, if it has images and they could be read.
    pub fn art(&self) -> Option<&MapArt> {
        self.art.as_ref()
    }

    /// Every object, whether or not it was given a meaning.
    pub fn objects(&self) -> &[MapObject] {
        &self.objects
    }

    /// The filled cells of a layer, each with its id in its tileset, or its IntGrid value.
    pub fn tiles(&self, layer: &str) -> impl Iterator<Item = ([i32; 2], u32)> {
        self.layers.iter().filter(move |own| own.name == layer).flat_map(|layer| layer.ids.iter().copied())
    }

    pub(super) fn index(&self, [column, row]: [i32; 2]) -> Option<usize> {
        let is_inside = (0..self.size[0]).contains(&column) && (0..self.size[1]).contains(&row);
        is_inside.then(|| (row * self.size[0] + column) as usize)
    }

    fn is_standable(&self, [column, row]: [i32; 2]) -> bool {
        let own = self.meaning([column, row]);
        let below = self.meaning([column, row + 1]);
        let bears = (below.is_block() && below != Meaning::Spikes) || below == Meaning::OneWay;
        bears && matches!(own, Meaning::Empty | Meaning::Ladder) && self.index([column, row]).is_some()
    }

    /// Where something let go in this cell comes to stand.
    pub(super) fn floor_below(&self, [column, row]: [i32; 2]) -> Option<[i32; 2]> {
        let fall = (row.max(0)..self.size[1]).map(|row| [column, row]);
        fall.take_while(|cell| !self.meaning(*cell).is_block() && self.meaning(*cell) != Meaning::Hazard)
            .find(|cell| self.is_standable(*cell))
    }

    fn standable_cells(&self) -> impl Iterator<Item = [i32; 2]> {
        let all = (0..self.size[0]).flat_map(|column| (0..self.size[1]).rev().map(move |row| [column, row]));
        all.filter(|cell| self.is_standable(*cell))
    }

    pub(super) fn nearest_floor(&self, [column, row]: [i32; 2]) -> Option<[i32; 2]> {
        self.standable_cells().min_by_key(|cell| u64::from(cell[0].abs_diff(column)) + u64::from(cell[1].abs_diff(row)))
    }

    /// Towards the bottom left, with room to walk if there is any.
    pub(super) fn some_floor(&self) -> Option<[i32; 2]> {
        let has_room =
            |[column, row]: &[i32; 2]| *row > 0 && [-1, 1, 2].iter().all(|by| self.is_standable([column + by, *row]));
        self.standable_cells().find(has_room).or_else(|| self.standable_cells().next())
    }
}
