//! Plane geometry through `libm`, so that a race replays the same on every system.

use std::f64::consts::{PI, TAU};

use tickscope::Point;

pub fn dot(a: Point, b: Point) -> f64 {
    a.x * b.x + a.y * b.y
}

pub fn length(vector: Point) -> f64 {
    dot(vector, vector).sqrt()
}

/// Angles grow clockwise on screen, from pointing right.
pub fn unit(angle: f64) -> Point {
    let (y, x) = libm::sincos(angle);
    Point { x, y }
}

pub fn angle_of(vector: Point) -> f64 {
    libm::atan2(vector.y, vector.x)
}

/// A quarter turn to the right.
pub fn across(vector: Point) -> Point {
    Point { x: -vector.y, y: vector.x }
}

/// The same direction, from −π to π.
pub fn wrapped(angle: f64) -> f64 {
    (angle + PI).rem_euclid(TAU) - PI
}
