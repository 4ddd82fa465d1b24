//! Laying every layer of a map on one grid.

use super::findings::{Findings, Item};
use super::raster::{Cover, is_sloped, lanes_of, rasterise};
use super::raw_map::{Outline, RawMap, TileKind};
use super::rules::{EMPTY, Interpretation, MeaningRules, Ruling, SOLID};
use super::tile_map::LayerIds;
use super::{MapObject, TileMap};
use crate::game::Meaning;
use crate::game::scene::{Area, Point};

/// A tile by its grid and its place among that grid's cells, or an object by its layer and its place there.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Origin {
    Tile(usize, usize),
    Object(usize, usize),
}

/// A thing, or a candidate for the start.
pub struct Mark {
    pub ruling: Ruling,
    pub cell: [i32; 2],
    pub origin: Origin,
}

pub struct CellGrid {
    pub map: TileMap,
    /// Each with whether it is a guess.
    readings: Vec<(Interpretation, bool)>,
    pub marks: Vec<Mark>,
    pub findings: Findings,
}

impl CellGrid {
    pub fn paint(map: TileMap, raw_map: &RawMap, rules: &MeaningRules<'_>) -> Self {
        let readings = vec![(EMPTY, false); (map.size[0] * map.size[1]) as usize];
        let mut grid = Self { map, readings, marks: Vec::new(), findings: Findings::default() };
        (0..raw_map.grids.len()).for_each(|index| grid.paint_tiles(raw_map, index, rules));
        (0..raw_map.object_layers.len()).for_each(|index| grid.paint_objects(raw_map, index, rules));
        grid
    }

    /// Whether the cells have a floor that is more than an odd block.
    pub fn has_ground(&self) -> bool {
        self.readings.iter().any(|(reading, _)| matches!(*reading, SOLID | Interpretation::Platform))
    }

    fn in_cells(&self, pixels: Point) -> Point {
        Point { x: pixels.x / self.map.cell_size.x, y: pixels.y / self.map.cell_size.y } - self.map.origin.into()
    }

    fn paint_tiles(&mut self, raw_map: &RawMap, index: usize, rules: &MeaningRules<'_>) {
        let grid = &raw_map.grids[index];
        let rulings = rules.for_grid(index);
        let mut slots = vec![None; rulings.len()];
        let mut ids = Vec::new();
        self.findings.begin_layer(&grid.labels, Some(grid.kind));
        for (position, &([column, row], kind)) in grid.cells.iter().enumerate() {
            let corner =
                grid.origin + Point { x: f64::from(column) * grid.cell_size.x, y: f64::from(row) * grid.cell_size.y };
            let tile = &raw_map.kinds[kind];
            let own = tile.bounds.unwrap_or(Area::from_corner(Point::default(), grid.cell_size));
            let bounds = Area { min: self.in_cells(corner + own.min), max: self.in_cells(corner + own.max) };
            ids.push((cell_at(self.in_cells(corner + grid.cell_size * 0.5)), tile.id));
            let slot = *slots[kind].get_or_insert_with(|| self.findings.slot(Item::Tile(tile), rulings[kind].as_ref()));
            self.findings.add(slot, lanes_of(bounds, self.map.size));
            let Some(ruling) = rulings[kind].as_ref().filter(|ruling| ruling.reading != EMPTY) else { continue };
            for outline in self.outlines_of(tile, corner, bounds, ruling.reading) {
                self.place(&outline, ruling, Origin::Tile(index, position));
            }
        }
        self.map.layers.push(LayerIds { name: grid.labels.name.clone(), ids });
    }

    /// A tile of one cell fills it, unless its shape is a slope. A larger one is as its shapes are.
    fn outlines_of(&self, tile: &TileKind, corner: Point, bounds: Area, reading: Interpretation) -> Vec<Outline> {
        let shapes = tile.collision_shapes.iter().map(|shape| shape.map(|point| self.in_cells(corner + point)));
        let shapes: Vec<_> = shapes.filter(|_| !is_thing(reading)).collect();
        let is_large = bounds.size().x > 1.5 || bounds.size().y > 1.5;
        let is_slope = matches!(reading, SOLID | Interpretation::Slope) && shapes.iter().any(is_sloped);
        if !shapes.is_empty() && (is_large || is_slope) {
            shapes
        } else {
            vec![Outline::rectangle(bounds.min, bounds.size())]
        }
    }

    fn paint_objects(&mut self, raw_map: &RawMap, index: usize, rules: &MeaningRules<'_>) {
        let layer = &raw_map.object_layers[index];
        self.findings.begin_layer(&layer.labels, None);
        for (position, object) in layer.objects.iter().enumerate() {
            let outline = object.outline.map(|point| self.in_cells(point));
            let Some(bounds) = outline.bounds() else { continue };
            self.map.objects.push(MapObject {
                name: object.labels.name.clone(),
                class: object.labels.class.clone(),
                layer: layer.labels.name.clone(),
                corner: bounds.min,
                size: bounds.size(),
            });
            let is_point = matches!(outline, Outline::Point(_));
            let ruling = rules.for_object(object, &layer.labels);
            // A point has no cells to fill.
            let ruling = ruling.filter(|ruling| !is_point || is_thing(ruling.reading) || ruling.reading == EMPTY);
            let slot =
                self.findings.slot(Item::Object(object, object.tile.map(|kind| &raw_map.kinds[kind])), ruling.as_ref());
            let area = if is_point { Area::from_corner(feet_of(bounds).into(), [1, 1].into()) } else { bounds };
            self.findings.add(slot, lanes_of(area, self.map.size));
            if let Some(ruling) = ruling {
                self.place(&outline, &ruling, Origin::Object(index, position));
            }
        }
    }

    fn place(&mut self, outline: &Outline, ruling: &Ruling, origin: Origin) {
        let reading = ruling.reading;
        if is_thing(reading) {
            return self.marks.extend(outline.bounds().map(|bounds| Mark {
                ruling: ruling.clone(),
                cell: feet_of(bounds),
                origin,
            }));
        }
        let has_shape = is_sloped(outline);
        rasterise(outline, self.map.size, |cell, cover| {
            let Some(old) = self.map.index(cell).map(|index| &mut self.readings[index]) else { return };
            let new = match (reading, cover) {
                (SOLID | Interpretation::Slope, Cover::Slope(slope)) => Interpretation::Is(slope),
                (Interpretation::Slope, Cover::Whole) if has_shape => SOLID,
                _ => reading,
            };
            *old = std::cmp::max_by_key(*old, (new, ruling.is_guess), |(reading, is_guess)| {
                (precedence(*reading), !is_guess)
            });
        });
    }

    /// What a `Platform` is: one-way where something else is solid.
    pub fn platform(&self) -> Meaning {
        if self.readings.iter().any(|(reading, _)| *reading == SOLID) { Meaning::OneWay } else { Meaning::Solid }
    }

    /// Row by row, each with whether it is a guess.
    pub fn meanings(&self) -> Vec<(Meaning, bool)> {
        let platform = self.platform();
        let cells = (0..self.map.size[1]).flat_map(|row| (0..self.map.size[0]).map(move |column| [column, row]));
        let meaning = |cell: [i32; 2], reading: Interpretation| match reading {
            // The floor of one shape may lie inside another.
            Interpretation::Is(Meaning::SlopeUp | Meaning::SlopeDown) if self.at(cell, 0, -1) == SOLID => {
                Meaning::Solid
            }
            Interpretation::Is(meaning) => meaning,
            Interpretation::Slope => self.slope(cell),
            Interpretation::Platform | Interpretation::Spawn => platform,
        };
        cells.zip(&self.readings).map(|(cell, (reading, is_guess))| (meaning(cell, *reading), *is_guess)).collect()
    }

    fn at(&self, [column, row]: [i32; 2], across: i32, down: i32) -> Interpretation {
        self.map.index([column + across, row + down]).map_or(EMPTY, |index| self.readings[index].0)
    }

    /// Slopes are 45°, so a gentler one rises in its last cell.
    fn slope(&self, cell: [i32; 2]) -> Meaning {
        let at = |across, down| self.at(cell, across, down);
        match [at(0, -1), at(-1, 0), at(1, 0)] {
            [SOLID | Interpretation::Slope, ..] | [_, SOLID, SOLID] => Meaning::Solid,
            [_, _, SOLID] => Meaning::SlopeUp,
            [_, SOLID, _] => Meaning::SlopeDown,
            [_, _, Interpretation::Slope] if at(1, -1) == Interpretation::Slope => Meaning::SlopeUp,
            [_, Interpretation::Slope, _] if at(-1, -1) == Interpretation::Slope => Meaning::SlopeDown,
            _ if at(0, 1) == EMPTY => Meaning::Solid,
            _ => Meaning::Empty,
        }
    }
}

fn is_thing(reading: Interpretation) -> bool {
    reading == Interpretation::Spawn || matches!(reading, Interpretation::Is(meaning) if meaning.is_thing())
}

/// A point on a floor's edge stands in the cell above it.
fn feet_of(bounds: Area) -> [i32; 2] {
    cell_at(Point { x: bounds.center().x, y: bounds.max.y - (bounds.size().y / 2.0).clamp(0.01, 0.5) })
}

fn cell_at(point: Point) -> [i32; 2] {
    [point.x, point.y].map(|coordinate| coordinate.floor().clamp(-1e9, 1e9) as i32)
}

/// Where layers overlap: a ladder goes through a floor, and a hazard does not eat into one.
fn precedence(reading: Interpretation) -> u8 {
    match reading {
        EMPTY => 0,
        Interpretation::Is(Meaning::Hazard) => 1,
        Interpretation::Platform | Interpretation::Is(Meaning::OneWay) => 2,
        Interpretation::Slope => 3,
        SOLID => 4,
        Interpretation::Is(Meaning::Ladder) => 6,
        _ => 5,
    }
}
