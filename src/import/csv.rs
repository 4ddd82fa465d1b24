//! One layer of ids: Tiled's export, in which −1 is empty, or a grid of meanings, in which 0 is.

use std::collections::HashMap;

use super::raw_map::{Grid, GridKind, Labels, RawMap, Style, TileKind, check_size};
use crate::base::Error;
use crate::game::{Loader, Meaning};

/// The top four bits say how a tile is flipped. Tiled writes such an id as a negative number.
const ID_BITS: i64 = 0x0FFF_FFFF;
const TILED_EMPTY: i64 = -1;
/// The file does not say.
const CELL_PIXELS: [i32; 2] = [1, 1];

pub fn read(loader: &mut Loader) -> Result<RawMap, Error> {
    let rows = parse(&loader.text()?)?;
    let ids = || rows.iter().flatten().copied();
    let empty = if ids().any(|id| id == TILED_EMPTY) { TILED_EMPTY } else { 0 };
    let holds_meanings = ids().all(|id| (0..Meaning::BY_ID.len() as i64).contains(&id));
    let mut kinds = Vec::new();
    let mut known = HashMap::new();
    let mut cells = Vec::new();
    for (row, ids) in (0..).zip(&rows) {
        for (column, id) in (0..).zip(ids).filter(|(_, id)| **id != empty) {
            let id = (id & ID_BITS) as u32;
            let kind = *known.entry(id).or_insert_with(|| {
                let stated = holds_meanings.then(|| Meaning::BY_ID[id as usize]);
                kinds.push(TileKind { id, stated, ..TileKind::default() });
                kinds.len() - 1
            });
            cells.push(([column, row], kind));
        }
    }
    let name = loader.report.name.clone();
    let size = [rows[0].len() as u32, rows.len() as u32];
    let cell_size = CELL_PIXELS.into();
    let grid = Grid {
        labels: Labels::named(&name),
        kind: GridKind::Tiles,
        origin: [0, 0].into(),
        cell_size,
        size,
        cells,
        style: Style::default(),
    };
    Ok(RawMap { name, cell_size, size: Some(size), kinds, grids: vec![grid], ..RawMap::default() })
}

/// At least one row, and all of one length.
fn parse(text: &str) -> Result<Vec<Vec<i64>>, Error> {
    const SEPARATORS: [char; 3] = [',', ';', '\t'];
    let is_blank = |c: char| c.is_whitespace() || SEPARATORS.contains(&c);
    let mut rows: Vec<Vec<i64>> = Vec::new();
    for (number, line) in (1..).zip(text.lines()).filter(|(_, line)| !line.chars().all(is_blank)) {
        let id = |field: &str| {
            let digits = field.trim().trim_matches('"');
            digits.strip_suffix(".0").unwrap_or(digits).parse().map_err(|_| {
                let column = line[..field.as_ptr().addr() - line.as_ptr().addr()].chars().count() + 1;
                Error::new(format!("`{digits}` is not a tile id"))
                    .at(number, column)
                    .help("Write a whole number in every cell, with no header: 0 for empty, or -1 as Tiled does.")
            })
        };
        let row = line.trim_end_matches(is_blank).split(SEPARATORS).map(id).collect::<Result<Vec<_>, _>>()?;
        if let Some(first) = rows.first().filter(|first| first.len() != row.len()) {
            let message = format!("this row has {} ids, but the first has {}", row.len(), first.len());
            return Err(Error::new(message).at(number, 1).help("Make every row the same length."));
        }
        check_size([row.len() as u64, rows.len() as u64 + 1])?;
        rows.push(row);
    }
    if rows.is_empty() {
        Err(Error::new("the file has no rows").at(1, 1).help("Add one, such as 1,0,0,1."))
    } else {
        Ok(rows)
    }
}
