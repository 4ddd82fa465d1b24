//! The heat map of an exploration: how often it has been in each cell of the world.

use std::collections::HashMap;
use std::sync::Mutex;

use crate::base::lock;
use crate::condition::{Evaluator, Expression, ValueRef};
#[cfg(feature = "window")]
use crate::game::scene::Area;
use crate::game::scene::Point;
use crate::inspect::Segment;
use crate::sim::TickContext;

/// Something that falls without end must not fill the memory.
const MAX_CELLS: usize = 100_000;

/// A place, and a column and row in it.
type Cell = (Option<Segment>, [i32; 2]);

pub struct Heat {
    position: [Expression; 2],
    /// The value that tells one level or room from another, if the game names one.
    place: Option<Expression>,
    cell_size: f64,
    visits: Mutex<HashMap<Cell, u32>>,
}

/// Follows one attempt.
pub(super) struct HeatTrail {
    coordinates: [Evaluator; 2],
    place: Option<Evaluator>,
    visited: Vec<(Option<Segment>, Point)>,
}

impl HeatTrail {
    pub fn push(&mut self, context: &TickContext<'_>) {
        let place = self.place.as_mut().and_then(|place| {
            place.push(context);
            place.value().to_value().map(|value| value.as_key())
        });
        self.visited.extend(point_at(&mut self.coordinates, context).map(|point| (place, point)));
    }
}

impl Heat {
    #[cfg(feature = "window")]
    pub fn new(position: [Expression; 2], place: Option<Expression>, cell_size: f64) -> Self {
        Self { position, place, cell_size, visits: Mutex::default() }
    }

    /// Each cell of this place that was reached, and on how many ticks.
    #[cfg(feature = "window")]
    pub fn cells(&self, place: Option<&Segment>) -> Vec<(Area, u32)> {
        let area = |cell: [i32; 2]| Area::from_corner(Point::from(cell) * self.cell_size, [self.cell_size; 2].into());
        let visits = lock(&self.visits);
        let here = visits.iter().filter(|((own, _), _)| own.as_ref() == place);
        here.map(|((_, cell), visits)| (area(*cell), *visits)).collect()
    }

    pub(super) fn trail(&self) -> HeatTrail {
        let coordinates = self.position.each_ref().map(Evaluator::new);
        HeatTrail { coordinates, place: self.place.as_ref().map(Evaluator::new), visited: Vec::new() }
    }

    pub(super) fn add(&self, trail: HeatTrail) {
        let mut visits = lock(&self.visits);
        for (place, point) in trail.visited {
            let cell = (place, [point.x, point.y].map(|at| (at / self.cell_size).floor() as i32));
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
