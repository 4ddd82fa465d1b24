//! From a raw map to a tile map: laying every layer on one grid, and reporting the rules that were used.

use std::collections::BTreeMap;

use super::mapping::Mapping;
use super::raster::{Cover, rasterise};
use super::raw_map::{Grid, GridKind, ObjectLayer, Outline, RawMap, check_size};
use super::rules::{EMPTY, Fallback, Interpretation, MeaningRules, Reason, SOLID};
use super::tile_map::LayerIds;
use super::{MapObject, Meaning, TileMap};
use crate::base::{Error, words};
use crate::game::Loader;
use crate::game::scene::{Area, Point};

/// The room around an infinite map's tiles, to jump in and to fall off into.
const MARGIN_CELLS: f64 = 4.0;

pub fn interpret(raw_map: &RawMap, mapping: &Mapping, loader: &mut Loader) -> Result<TileMap, Error> {
    let blank = blank_map(raw_map)?;
    let mut canvas = CellGrid::paint(blank.clone(), &MeaningRules { raw_map, mapping, fallback: Fallback::None });
    for fallback in [Fallback::CollisionShapes, Fallback::OnlyLayer] {
        if !canvas.readings.iter().any(|reading| matches!(reading, &SOLID | Interpretation::Platform)) {
            canvas = CellGrid::paint(blank.clone(), &MeaningRules { raw_map, mapping, fallback });
        }
    }
    for grid in raw_map.grids.iter().filter(|grid| grid.kind != GridKind::Art) {
        loader.report_layer(&grid.labels.name, grid.size.map(|side| side as usize), grid.cells.len());
    }
    for slip in mapping.slips(raw_map) {
        loader.warn(slip);
    }
    Ok(canvas.finish(mapping, loader))
}

fn blank_map(raw_map: &RawMap) -> Result<TileMap, Error> {
    let in_cells = |pixels: Point| Point { x: pixels.x / raw_map.cell_size.x, y: pixels.y / raw_map.cell_size.y };
    let (origin, size) = match raw_map.size {
        Some(size) => ([0, 0], size.map(u64::from)),
        None => {
            let filled = raw_map.grids.iter().filter(|grid| !grid.cells.is_empty());
            let tiles =
                Area::around(filled.flat_map(|grid| [in_cells(grid.origin), in_cells(grid.origin) + grid.size.into()]));
            let objects = raw_map
                .object_layers
                .iter()
                .flat_map(|layer| &layer.objects)
                .flat_map(|object| object.outline.points());
            let all =
                tiles.or_else(|| Area::around(objects.copied().map(in_cells))).unwrap_or(Area::at(Point::default()));
            let origin = [all.min.x, all.min.y].map(|least| (least.floor() - MARGIN_CELLS) as i32);
            (origin, [all.size().x, all.size().y].map(|side| (side.ceil() + 2.0 * MARGIN_CELLS) as u64))
        }
    };
    check_size(size)?;
    let name = raw_map.name.clone();
    let size = size.map(|side| side.max(1) as i32);
    let cell_size = raw_map.cell_size;
    Ok(TileMap {
        name,
        size,
        origin,
        cell_size,
        cells: Vec::new(),
        start: [0, 0],
        things: Vec::new(),
        objects: Vec::new(),
        layers: Vec::new(),
    })
}

struct CellGrid {
    map: TileMap,
    readings: Vec<Interpretation>,
    /// Things, and candidates for the start.
    marks: Vec<(Interpretation, Reason, [i32; 2])>,
    /// For each layer, how many of what were read by which rule.
    tallies: Vec<Counts>,
    unknown_values: Vec<String>,
}

struct Counts {
    layer: String,
    noun: &'static str,
    counts: BTreeMap<(Interpretation, Reason), usize>,
}

impl CellGrid {
    fn paint(map: TileMap, rules: &MeaningRules<'_>) -> Self {
        let readings = vec![EMPTY; (map.size[0] * map.size[1]) as usize];
        let mut canvas = Self { map, readings, marks: Vec::new(), tallies: Vec::new(), unknown_values: Vec::new() };
        for grid in &rules.raw_map.grids {
            canvas.grid(grid, rules);
        }
        for layer in &rules.raw_map.object_layers {
            canvas.objects(layer, rules);
        }
        canvas
    }

    fn in_cells(&self, pixels: Point) -> Point {
        Point { x: pixels.x / self.map.cell_size.x, y: pixels.y / self.map.cell_size.y } - self.map.origin.into()
    }

    fn grid(&mut self, grid: &Grid, rules: &MeaningRules<'_>) {
        let rulings = rules.for_grid(grid);
        let mut counts = BTreeMap::new();
        let mut ids = Vec::new();
        for &([column, row], kind) in &grid.cells {
            let corner =
                grid.origin + Point { x: f64::from(column) * grid.cell_size.x, y: f64::from(row) * grid.cell_size.y };
            let outline = Outline::rectangle(corner, grid.cell_size).map(|point| self.in_cells(point));
            let tile = &rules.raw_map.kinds[kind];
            ids.push((cell_at(self.in_cells(corner + grid.cell_size * 0.5)), tile.id));
            if let Some(ruling) = &rulings[kind] {
                self.place(&outline, ruling);
                *counts.entry(ruling.clone()).or_default() += 1;
            } else if grid.kind == GridKind::IntGrid {
                let value =
                    if tile.labels.name.is_empty() { tile.id.to_string() } else { format!("`{}`", tile.labels.name) };
                if !self.unknown_values.contains(&value) {
                    self.unknown_values.push(value);
                }
            }
        }
        self.map.layers.push(LayerIds { name: grid.labels.name.clone(), ids });
        self.tallies.push(Counts { layer: grid.labels.name.clone(), noun: "tile", counts });
    }

    fn objects(&mut self, layer: &ObjectLayer, rules: &MeaningRules<'_>) {
        let mut counts = BTreeMap::new();
        for object in &layer.objects {
            let outline = object.outline.map(|point| self.in_cells(point));
            let Some(bounds) = Area::around(outline.points().iter().copied()) else { continue };
            let name = object.labels.name.clone();
            let class = object.labels.class.clone();
            self.map.objects.push(MapObject {
                name,
                class,
                layer: layer.labels.name.clone(),
                corner: bounds.min,
                size: bounds.size(),
            });
            if let Some(ruling) = rules.for_object(object, &layer.labels).filter(|ruling| self.place(&outline, ruling))
            {
                *counts.entry(ruling).or_default() += 1;
            }
        }
        self.tallies.push(Counts { layer: layer.labels.name.clone(), noun: "object", counts });
    }

    /// Returns whether it left anything on the map.
    fn place(&mut self, outline: &Outline, (reading, reason): &(Interpretation, Reason)) -> bool {
        let Some(bounds) = Area::around(outline.points().iter().copied()) else { return false };
        if matches!(reading, Interpretation::Spawn)
            || matches!(reading, Interpretation::Is(meaning) if meaning.is_thing())
        {
            // A point on a floor's edge stands in the cell above it.
            let feet = Point { x: bounds.center().x, y: bounds.max.y - (bounds.size().y / 2.0).clamp(0.01, 0.5) };
            self.marks.push((*reading, reason.clone(), cell_at(feet)));
            return true;
        }
        let mut is_placed = false;
        rasterise(outline, self.map.size, |cell, cover| {
            let Some(old) = self.map.index(cell).map(|index| &mut self.readings[index]) else { return };
            let is_cut = matches!(*reading, SOLID | Interpretation::Slope) && cover == Cover::Part;
            let new = if is_cut { Interpretation::Slope } else { *reading };
            *old = std::cmp::max_by_key(*old, new, |reading| precedence(*reading));
            is_placed = true;
        });
        is_placed
    }

    fn finish(mut self, mapping: &Mapping, loader: &mut Loader) -> TileMap {
        let platform = if self.readings.contains(&SOLID) { Meaning::OneWay } else { Meaning::Solid };
        let cells = (0..self.map.size[1]).flat_map(|row| (0..self.map.size[0]).map(move |column| [column, row]));
        let meaning = |(cell, reading): ([i32; 2], &Interpretation)| match reading {
            Interpretation::Is(meaning) => *meaning,
            Interpretation::Slope => self.slope(cell),
            Interpretation::Platform | Interpretation::Spawn => platform,
        };
        self.map.cells = cells.zip(&self.readings).map(meaning).collect();
        for Counts { layer, noun, counts } in &self.tallies {
            if counts.is_empty() {
                loader.note(format!("{layer}: left out, because no rule gives it a meaning"));
            }
            for ((reading, reason), count) in counts {
                let meaning = match reading {
                    Interpretation::Is(meaning) => format!("{meaning:?}"),
                    Interpretation::Platform => format!("{platform:?}"),
                    Interpretation::Slope => "a slope".to_owned(),
                    Interpretation::Spawn => "a possible Start".to_owned(),
                };
                loader.note(format!("{layer}: {} read as {meaning}, {reason}", words::counted(*count, noun)));
            }
        }
        if !self.unknown_values.is_empty() {
            let values = words::listed(&self.unknown_values);
            loader.warn(format!(
                "These IntGrid values were left empty: {values}. A mapping file can give them a meaning."
            ));
        }
        self.map.start = self.start(mapping, loader);
        for (reading, _, cell) in &self.marks {
            let (meaning, placed) = match *reading {
                Interpretation::Is(meaning @ Meaning::Coin) => (meaning, self.map.index(*cell).map(|_| *cell)),
                Interpretation::Is(meaning @ (Meaning::Enemy | Meaning::Exit)) => {
                    (meaning, self.map.floor_below(*cell))
                }
                _ => continue,
            };
            self.map.things.extend(placed.map(|cell| (meaning, cell)));
        }
        self.map
    }

    /// Slopes are 45°, so a gentler one rises in its last cell.
    fn slope(&self, [column, row]: [i32; 2]) -> Meaning {
        let at = |across: i32, down: i32| {
            self.map.index([column + across, row + down]).map_or(EMPTY, |index| self.readings[index])
        };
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

    fn start(&self, mapping: &Mapping, loader: &mut Loader) -> [i32; 2] {
        let candidates = self
            .marks
            .iter()
            .filter(|(reading, ..)| matches!(reading, Interpretation::Is(Meaning::Start) | Interpretation::Spawn));
        let marked = candidates.min_by_key(|(reading, reason, _)| (matches!(reason, Reason::LayerWord(_)), *reading));
        let mapped = mapping
            .start
            .map(|(column, row)| [column.saturating_sub(self.map.origin[0]), row.saturating_sub(self.map.origin[1])]);
        if let Some(cell) = mapped {
            loader.note("The start is the mapping file's.");
            if self.map.index(cell).is_none() {
                let help = "Write (column, row), from 0.";
                loader.warn(format!(
                    "The mapping file's `start` is outside the map, so the nearest floor is used. {help}"
                ));
            }
        }
        let wanted = mapped.or(marked.map(|(.., cell)| *cell));
        let floor = match wanted {
            Some(cell) => self.map.floor_below(cell).or_else(|| self.map.nearest_floor(cell)),
            None => self.map.some_floor(),
        };
        let [column, row] =
            floor.or(wanted.filter(|cell| self.map.index(*cell).is_some())).unwrap_or([self.map.size[0] / 2, 0]);
        if !self.map.cells.iter().any(|meaning| meaning.is_block() || *meaning == Meaning::OneWay) {
            loader.warn("Nothing in the map is solid. Name a layer `Ground`, or say what is solid in a mapping file.");
        }
        if wanted.is_none() {
            let help = "Add an object named `Player`, or a `start` to a mapping file.";
            loader.warn(format!("The map has no start, so ({column}, {row}) was picked. {help}"));
        }
        [column, row]
    }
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
