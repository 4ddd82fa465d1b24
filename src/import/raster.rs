//! The cells that an outline covers. Outlines here are measured in cells.

use super::raw_map::Outline;
use crate::game::Meaning;
use crate::game::scene::{Area, Point};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cover {
    Whole,
    /// A floor rises or falls through the cell.
    Slope(Meaning),
}

/// Off the diagonals, on which slopes lie.
const SAMPLES: [[f64; 2]; 4] = [[0.5, 0.15], [0.15, 0.5], [0.85, 0.5], [0.5, 0.85]];
/// Slopes are 45°, so a floor of any angle gets one in each row: in the cell where it is at this depth. It is no
/// half or third, at which gentle slopes cross from one cell to the next.
const SLOPE_DEPTH: f64 = 0.4;
/// An edge that goes less far across than this for each step down is a wall.
const STEEPEST: f64 = 0.4;

pub fn rasterise(outline: &Outline, size: [i32; 2], mut fill: impl FnMut([i32; 2], Cover)) {
    let Some(bounds) = outline.bounds() else { return };
    let slopes = slopes_of(outline, size);
    let mut fill_whole = |cell: [i32; 2]| fill(cell, Cover::Whole);
    match outline {
        Outline::Point(_) => {}
        Outline::Area(corners) if edges(corners).all(|[a, b]| is_upright(b - a)) && corners.len() == 4 => {
            cells_of(bounds, size).for_each(fill_whole);
        }
        Outline::Area(corners) => {
            let has = |cell: [i32; 2], sample: [f64; 2]| is_inside(Point::from(cell) + sample.into(), corners);
            let is_covered = |cell: &[i32; 2]| match slopes[..] {
                [] => SAMPLES.iter().filter(|sample| has(*cell, **sample)).count() >= 2,
                _ => has(*cell, [0.5, SLOPE_DEPTH]) && slopes.iter().all(|(own, _)| own != cell),
            };
            let near = Area { min: bounds.min - [1, 1].into(), max: bounds.max + [1, 1].into() };
            cells_of(near, size).filter(is_covered).for_each(fill_whole);
        }
        Outline::Line(points) => {
            for &[a, b] in points.array_windows().filter(|[a, b]| a.x.max(b.x) >= 0.5) {
                if is_upright(b - a) {
                    cells_of(Area::at(a).union(Area::at(b)), size).for_each(&mut fill_whole);
                    continue;
                }
                let steps = ((b - a).length() * 2.0).min(f64::from(size[0] + size[1]) * 4.0).ceil();
                let along = (0..steps as u32).map(|step| a + (b - a) * ((f64::from(step) + 0.5) / steps));
                let under = along.map(|point| [point.x.floor() as i32, (point.y - SLOPE_DEPTH).ceil() as i32]);
                under.filter(|cell| slopes.iter().all(|(own, _)| own != cell)).for_each(&mut fill_whole);
            }
            slopes.iter().for_each(|([column, row], _)| fill_whole([*column, row + 1]));
        }
    }
    for (cell, slope) in slopes {
        fill(cell, Cover::Slope(slope));
    }
}

/// Whether some floor of it is slanted.
pub fn is_sloped(outline: &Outline) -> bool {
    floors(outline).any(|[a, b]| (b - a).x.abs().min((b - a).y.abs()) > 0.2)
}

/// The slanted edges that can be stood on.
fn floors(outline: &Outline) -> impl Iterator<Item = [Point; 2]> {
    let points = outline.points();
    let is_area = matches!(outline, Outline::Area(_));
    let is_floor = move |[a, b]: &[Point; 2]| {
        let is_slanted = !is_upright(*b - *a) && (b.x - a.x).abs() >= (b.y - a.y).abs() * STEEPEST;
        is_slanted && (!is_area || is_inside((*a + *b) * 0.5 + [0.0, 0.01].into(), points))
    };
    edges(points).take(points.len().saturating_sub(usize::from(!is_area))).filter(is_floor)
}

fn slopes_of(outline: &Outline, size: [i32; 2]) -> Vec<([i32; 2], Meaning)> {
    let crossings = |[a, b]: [Point; 2]| {
        let slope = if (b.x - a.x) * (b.y - a.y) < 0.0 { Meaning::SlopeUp } else { Meaning::SlopeDown };
        let [first, end] = [a.y.min(b.y), a.y.max(b.y)].map(|y| ((y - SLOPE_DEPTH).ceil() as i32).clamp(0, size[1]));
        (first..end).map(move |row| {
            let x = a.x + (f64::from(row) + SLOPE_DEPTH - a.y) / (b.y - a.y) * (b.x - a.x);
            ([x.floor() as i32, row], slope)
        })
    };
    floors(outline).flat_map(crossings).collect()
}

fn is_upright(edge: Point) -> bool {
    edge.x.abs().min(edge.y.abs()) < 0.05
}

fn edges(corners: &[Point]) -> impl Iterator<Item = [Point; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(a, b)| [*a, *b])
}

/// The columns and the rows that a box mostly covers, and at least one of each, however thin it is.
pub fn lanes_of(area: Area, size: [i32; 2]) -> [std::ops::Range<i32>; 2] {
    let lanes = |from: f64, to: f64, count: i32| {
        let is_thin = from.round() == to.round();
        // A line lies on the edge of its cell; a thin box lies within one.
        let first = if is_thin && to - from > 0.05 { ((from + to) / 2.0).floor() } else { from.round() };
        (first as i32).max(0)..((if is_thin { first + 1.0 } else { to.round() }) as i32).min(count)
    };
    [lanes(area.min.x, area.max.x, size[0]), lanes(area.min.y, area.max.y, size[1])]
}

fn cells_of(area: Area, size: [i32; 2]) -> impl Iterator<Item = [i32; 2]> {
    let [columns, rows] = lanes_of(area, size);
    rows.flat_map(move |row| columns.clone().map(move |column| [column, row]))
}

fn is_inside(point: Point, corners: &[Point]) -> bool {
    let crosses = |[a, b]: &[Point; 2]| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    edges(corners).filter(crosses).count() % 2 == 1
}
