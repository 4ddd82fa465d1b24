//! From a raw map to a tile map, with its start, its things, its art and its report.

use std::collections::HashMap;
use std::sync::Arc;

use super::cells::{CellGrid, Mark};
use super::findings::Context;
use super::mapping::MappingFile;
use super::raw_map::{GridKind, RawMap, check_size};
use super::rules::{Interpretation, MeaningRules, Reason, Ruling};
use super::{TileMap, art};
use crate::base::Error;
use crate::game::scene::{Area, Point};
use crate::game::{CellRun, Loader, MapReport, Meaning};

/// The room around an infinite map's tiles, to jump in and to fall off into.
const MARGIN_CELLS: f64 = 4.0;

pub fn interpret(raw_map: &RawMap, file: MappingFile, loader: &mut Loader) -> Result<TileMap, Error> {
    let blank = blank_map(raw_map)?;
    let mut rules = MeaningRules::new(raw_map, &file.mapping);
    let mut grid = CellGrid::paint(blank.clone(), raw_map, &rules);
    if !grid.has_ground() {
        rules.takes_only_layer = true;
        grid = CellGrid::paint(blank, raw_map, &rules);
    }
    for layer in raw_map.grids.iter().filter(|layer| layer.kind != GridKind::Art) {
        loader.report_layer(&layer.labels.name, layer.size.map(|side| side as usize), layer.cells.len());
    }
    let has_several_levels = loader.report.parts.len() > 1;
    file.mapping.slips(raw_map, has_several_levels).into_iter().for_each(|slip| loader.warn(slip));

    let (meanings, platform) = (grid.meanings(), grid.platform());
    let CellGrid { mut map, marks, findings, .. } = grid;
    map.cells = meanings.iter().map(|(meaning, _)| *meaning).collect();
    if !map.cells.iter().any(|meaning| meaning.is_block() || *meaning == Meaning::OneWay) {
        loader.warn("Nothing in the map is solid. Say what is, in the window's Import panel or in a mapping file.");
    }
    let mapped_start = file.mapping.start_of(&raw_map.name);
    let earlier_warnings = loader.report.warnings.len();
    let start = Start::find(&map, &marks, mapped_start, loader);
    let earlier_warnings = if start.is_guess { earlier_warnings } else { loader.report.warnings.len() };
    map.start = start.cell;
    let states_collision = rules.states_collision() || rules.has_int_grid();
    let findings = findings.report(&Context { map: &map, platform, states_collision, start: start.ruling }, loader);
    let told_by_findings = loader.report.warnings[earlier_warnings..].to_vec();

    let things: Vec<_> = marks.iter().filter_map(|mark| Some((mark.origin, thing_of(mark, &map)?))).collect();
    map.things = things.iter().map(|(_, thing)| *thing).collect();
    map.art = art::pack(raw_map, &map, &HashMap::from_iter(things), loader);
    loader.report.map = Some(Arc::new(MapReport {
        findings,
        size: map.size,
        origin: map.origin,
        cell_size: [map.cell_size.x, map.cell_size.y],
        rows: meanings.chunks(map.size[0] as usize).map(runs_of).collect(),
        start: start.cell,
        start_reason: start.reason,
        is_start_guessed: start.is_guess,
        is_start_mapped: mapped_start.is_some(),
        told_by_findings,
        mapping_file: file.own,
        mapping_in_use: file.in_use,
        level: has_several_levels.then(|| raw_map.name.clone()),
    }));
    Ok(map)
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
        art: None,
    })
}

fn thing_of(mark: &Mark, map: &TileMap) -> Option<(Meaning, [i32; 2])> {
    match mark.ruling.reading {
        Interpretation::Is(Meaning::Coin) => map.index(mark.cell).map(|_| (Meaning::Coin, mark.cell)),
        Interpretation::Is(meaning @ (Meaning::Enemy | Meaning::Exit)) => Some((meaning, map.floor_below(mark.cell)?)),
        _ => None,
    }
}

fn runs_of(row: &[(Meaning, bool)]) -> Vec<CellRun> {
    let mut end = 0;
    let runs = row.chunk_by(PartialEq::eq).map(|same| {
        let ((meaning, is_guess), count) = (same[0], same.len() as i32);
        end += count;
        CellRun { first: end - count, count, meaning, is_guess }
    });
    runs.filter(|run| run.meaning != Meaning::Empty).collect()
}

struct Start<'a> {
    cell: [i32; 2],
    reason: String,
    is_guess: bool,
    ruling: Option<&'a Ruling>,
}

impl<'a> Start<'a> {
    /// `mapped` is as the editor counts.
    fn find(map: &TileMap, marks: &'a [Mark], mapped: Option<(i32, i32)>, loader: &mut Loader) -> Self {
        let on_floor =
            |cell| map.floor_below(cell).or_else(|| map.nearest_floor(cell)).or(map.index(cell).map(|_| cell));
        let or_top = |cell: Option<[i32; 2]>| cell.unwrap_or([map.size[0] / 2, 0]);
        let as_edited = |[column, row]: [i32; 2]| format!("({}, {})", column + map.origin[0], row + map.origin[1]);
        if let Some((column, row)) = mapped {
            let cell = [column.saturating_sub(map.origin[0]), row.saturating_sub(map.origin[1])];
            loader.note("The start is the mapping file's.");
            if map.index(cell).is_none() {
                loader.warn("The mapping file's `start` is outside the map, so the nearest floor is used. Write (column, row), from 0.");
            }
            return Self {
                cell: or_top(on_floor(cell)),
                reason: "by the mapping file".to_owned(),
                is_guess: false,
                ruling: None,
            };
        }
        let is_start =
            |mark: &&Mark| matches!(mark.ruling.reading, Interpretation::Is(Meaning::Start) | Interpretation::Spawn);
        let rank = |mark: &&Mark| {
            let Ruling { reading, reason, .. } = &mark.ruling;
            (
                !matches!(reason, Reason::Mapping(_)),
                matches!(reason, Reason::LayerWord(_) | Reason::GroupWord(_)),
                *reading,
            )
        };
        let Some(best) = marks.iter().filter(is_start).min_by_key(rank) else {
            let cell = or_top(map.some_floor());
            let help = "Drag it in the window, add an object named `Player`, or give a mapping file a `start`.";
            loader.warn(format!("The map has no start for the player, so {} was picked. {help}", as_edited(cell)));
            return Self { cell, reason: "picked, as the map has none".to_owned(), is_guess: true, ruling: None };
        };
        let cell = or_top(on_floor(best.cell));
        let equals = marks.iter().filter(|mark| is_start(mark) && rank(mark) == rank(&best)).count();
        let of_several = if equals > 1 { format!(", the first of {equals}") } else { String::new() };
        let reason = format!("{}{of_several}", best.ruling.reason);
        let is_guess = best.ruling.is_guess || equals > 1;
        if is_guess {
            loader.warn(format!("A guess: the player starts at {}, {reason}.", as_edited(cell)));
        }
        Self { cell, reason, is_guess, ruling: Some(&best.ruling) }
    }
}
