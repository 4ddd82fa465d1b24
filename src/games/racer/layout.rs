//! A track as short straight pieces, and finding a place on it.

use tickscope::Point;

use super::track::{Surface, Track};
use super::vector::{across, angle_of, dot, length, unit};

const DEGREES_A_PIECE: f64 = 7.5;
const GRID_ROW_PIXELS: f64 = 34.0;

#[derive(Clone, Debug)]
pub struct Layout {
    pub pieces: Vec<Piece>,
    /// Of one lap, along the middle of the road.
    pub length: f64,
}

#[derive(Clone, Debug)]
pub struct Piece {
    pub from: Point,
    pub direction: Point,
    pub length: f64,
    /// From the finish line to its start.
    pub distance: f64,
    pub half_width: f64,
    /// Infinite on a straight.
    pub radius: f64,
    pub segment: usize,
    pub surface: Surface,
}

impl Piece {
    /// How far along it the nearest point to `point` is, and how far from that.
    fn locate(&self, point: Point) -> (f64, f64) {
        let along = dot(point - self.from, self.direction).clamp(0.0, self.length);
        (along, length(point - self.at(along)))
    }

    pub fn at(&self, along: f64) -> Point {
        self.from + self.direction * along
    }
}

impl Layout {
    pub fn of(track: &Track) -> Self {
        let mut pieces = Vec::new();
        let mut distance = 0.0;
        let mut from = Point::from(track.segments.last().map_or((0.0, 0.0), |last| last.to));
        for (index, segment) in track.segments.iter().enumerate() {
            let chord = Point::from(segment.to) - from;
            let bend = segment.bend.to_radians();
            let count = (segment.bend.abs() / DEGREES_A_PIECE).ceil().max(1.0);
            let radius = length(chord) / (2.0 * libm::sin(bend.abs() / 2.0));
            let each = if count == 1.0 { length(chord) } else { 2.0 * radius * libm::sin(bend.abs() / count / 2.0) };
            for step in 0..count as u32 {
                let direction = unit(angle_of(chord) + bend * ((f64::from(step) + 0.5) / count - 0.5));
                let half_width = segment.width.unwrap_or(track.width) / 2.0;
                let surface = segment.surface;
                pieces.push(Piece {
                    from,
                    direction,
                    length: each,
                    distance,
                    half_width,
                    radius,
                    segment: index,
                    surface,
                });
                from = from + direction * each;
                distance += each;
            }
            from = segment.to.into();
        }
        Self { pieces, length: distance }
    }

    /// The piece at a distance from the line, in any lap, and how far along it that is.
    pub fn piece_at(&self, distance: f64) -> (usize, f64) {
        let distance = distance.rem_euclid(self.length);
        let index = self.pieces.partition_point(|piece| piece.distance <= distance).saturating_sub(1);
        (index, distance - self.pieces[index].distance)
    }

    /// The road under a point, and its distance from the line. Where roads cross, it is the one near `hint`.
    pub fn road_under(&self, point: Point, hint: f64) -> Option<(&Piece, f64)> {
        const NEIGHBOURS: usize = 4;
        let count = self.pieces.len();
        let (known, _) = self.piece_at(hint);
        let nearest = |indices: &mut dyn Iterator<Item = usize>| {
            let located = indices.map(|index| &self.pieces[index % count]).map(|piece| (piece, piece.locate(point)));
            let within = located.filter(|(piece, (_, off))| *off <= piece.half_width);
            within.min_by(|a, b| a.1.1.total_cmp(&b.1.1)).map(|(piece, (along, _))| (piece, piece.distance + along))
        };
        let first = known + count * NEIGHBOURS - NEIGHBOURS;
        nearest(&mut (first..=first + 2 * NEIGHBOURS))
            .or_else(|| nearest(&mut (0..count)))
            .filter(|(piece, _)| piece.surface != Surface::Gap)
    }

    /// The distance from the line of a slot of the starting grid, and its share of the half width to the right.
    pub fn grid_place(slot: u8) -> (f64, f64) {
        let row = f64::from(slot.saturating_sub(1) / 3);
        let column = f64::from(slot.saturating_sub(1) % 3);
        (-GRID_ROW_PIXELS * (row + 0.6) - 6.0 * column, (column - 1.0) * 0.55)
    }

    /// A point, and the way that the road runs there.
    pub fn place(&self, distance: f64, share_to_the_right: f64) -> (Point, f64) {
        let (index, along) = self.piece_at(distance);
        let piece = &self.pieces[index];
        (piece.at(along) + across(piece.direction) * (share_to_the_right * piece.half_width), angle_of(piece.direction))
    }
}
