//! The cells that an object's outline covers. Outlines here are measured in cells.

use super::raw_map::Outline;
use crate::game::scene::{Area, Point};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cover {
    Whole,
    /// A slanted edge runs through the cell.
    Part,
}

/// Off the diagonals, on which slopes lie.
const SAMPLES: [[f64; 2]; 4] = [[0.5, 0.15], [0.15, 0.5], [0.85, 0.5], [0.5, 0.85]];

pub fn rasterise(outline: &Outline, size: [i32; 2], mut fill: impl FnMut([i32; 2], Cover)) {
    let Some(bounds) = Area::around(outline.points().iter().copied()) else { return };
    match outline {
        Outline::Point(_) => {}
        Outline::Area(corners) if edges(corners).all(|[a, b]| is_upright(b - a)) && corners.len() == 4 => {
            for cell in cells_of(bounds, size) {
                fill(cell, Cover::Whole);
            }
        }
        Outline::Area(corners) => {
            for cell in cells_of(Area { min: bounds.min - [1, 1].into(), max: bounds.max + [1, 1].into() }, size) {
                match SAMPLES.iter().filter(|sample| is_inside(Point::from(cell) + (**sample).into(), corners)).count()
                {
                    0 | 1 => {}
                    2 => fill(cell, Cover::Part),
                    _ => fill(cell, Cover::Whole),
                }
            }
        }
        Outline::Line(points) => {
            for &[a, b] in points.array_windows() {
                let is_left_border = a.x.max(b.x) < 0.5;
                if is_upright(b - a) && !is_left_border {
                    for cell in cells_of(Area::at(a).union(Area::at(b)), size) {
                        fill(cell, Cover::Whole);
                    }
                } else if !is_left_border {
                    let steps = ((b - a).length() * 2.0).min(f64::from(size[0] + size[1]) * 4.0).ceil();
                    let along = (0..steps as u32).map(|step| a + (b - a) * ((f64::from(step) + 0.5) / steps));
                    for point in along {
                        fill([point.x.floor() as i32, point.y.round() as i32], Cover::Whole);
                    }
                }
            }
        }
    }
}

fn is_upright(edge: Point) -> bool {
    edge.x.abs().min(edge.y.abs()) < 0.05
}

fn edges(corners: &[Point]) -> impl Iterator<Item = [Point; 2]> {
    corners.iter().zip(corners.iter().cycle().skip(1)).map(|(a, b)| [*a, *b])
}

/// The cells that a box mostly covers, and at least one across, however thin it is.
fn cells_of(area: Area, size: [i32; 2]) -> impl Iterator<Item = [i32; 2]> {
    let lanes = |from: f64, to: f64, count: i32| {
        let is_thin = from.round() == to.round();
        // A line lies on the edge of its cell; a thin box lies within one.
        let first = if is_thin && to - from > 0.05 { ((from + to) / 2.0).floor() } else { from.round() };
        (first as i32).max(0)..((if is_thin { first + 1.0 } else { to.round() }) as i32).min(count)
    };
    let columns = lanes(area.min.x, area.max.x, size[0]);
    lanes(area.min.y, area.max.y, size[1]).flat_map(move |row| columns.clone().map(move |column| [column, row]))
}

fn is_inside(point: Point, corners: &[Point]) -> bool {
    let crosses = |[a, b]: &[Point; 2]| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    edges(corners).filter(crosses).count() % 2 == 1
}
