//! The heat map of an exploration: how often it has been in each cell of the world.

use std::collections::HashMap;
use std::sync::Mutex;

use crate::base::lock;
use crate::condition::{Evaluator, Expression, ValueRef};
#[cfg(feature = "window")]
use crate::game::scene::Area;
use crate::game::scene::Point;
use crate::sim::TickContext;

/// Something that falls without end must not fill the memory.
const MAX_CELLS: usize = 100_000;

pub struct Heat {
    position: [Expression; 2],
    cell_size: f64,
    visits: Mutex<HashMap<[i32; 2], u32>>,
}

impl Heat {
    #[cfg(feature = "window")]
    pub fn new(position: [Expression; 2], cell_size: f64) -> Self {
        Self { position, cell_size, visits: Mutex::default() }
    }

    /// Each place that was reached, and on how many ticks.
    #[cfg(feature = "window")]
    pub fn cells(&self) -> Vec<(Area, u32)> {
        let area = |cell: [i32; 2]| Area::from_corner(Point::from(cell) * self.cell_size, [self.cell_size; 2].into());
        lock(&self.visits).iter().map(|(cell, visits)| (area(*cell), *visits)).collect()
    }

    pub(super) fn coordinates(&self) -> [Evaluator; 2] {
        self.position.each_ref().map(Evaluator::new)
    }

    pub(super) fn add(&self, points: &[Point]) {
        let mut visits = lock(&self.visits);
        for cell in points.iter().map(|point| [point.x, point.y].map(|at| (at / self.cell_size).floor() as i32)) {
            if visits.len() < MAX_CELLS || visits.contains_key(&cell) {
                visits.entry(cell).and_modify(|count| *count = count.saturating_add(1)).or_insert(1);
            }
        }
    }
}

pub fn point_at(coordinates: &mut [Evaluator; 2], context: &TickContext<'_>) -> Option<Point> {
    for coordinate in coordinates.iter_mut() {
        coordinate.push(context);
    }
    let [ValueRef::Number(x), ValueRef::Number(y)] = coordinates.each_ref().map(Evaluator::value) else { return None };
    Some(Point { x: x.to_f64(), y: y.to_f64() }).filter(|point| point.is_finite())
}
