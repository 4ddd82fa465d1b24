//! Points and rectangles in the game's world.

use std::ops::{Add, Mul, Sub};

/// A position or size in the world. Arrays and tuples of `f32`, `f64` or `i32` convert to it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Point {
    /// To the right.
    pub x: f64,
    /// Down, unless the scene says [`y_up`](crate::Scene::y_up).
    pub y: f64,
}

impl<T: Into<f64>> From<[T; 2]> for Point {
    fn from([x, y]: [T; 2]) -> Self {
        Self { x: x.into(), y: y.into() }
    }
}

impl<T: Into<f64>> From<(T, T)> for Point {
    fn from((x, y): (T, T)) -> Self {
        [x, y].into()
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { x: self.x + other.x, y: self.y + other.y }
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { x: self.x - other.x, y: self.y - other.y }
    }
}

impl Mul<f64> for Point {
    type Output = Self;

    fn mul(self, factor: f64) -> Self {
        Self { x: self.x * factor, y: self.y * factor }
    }
}

impl Point {
    #[cfg(any(feature = "cli", feature = "import"))]
    pub(crate) fn length(self) -> f64 {
        self.x.hypot(self.y)
    }

    pub(crate) fn rotated(self, pivot: Self, angle: f64) -> Self {
        if angle == 0.0 {
            return self;
        }
        let (sin, cos) = angle.sin_cos();
        let Self { x, y } = self - pivot;
        pivot + Self { x: x * cos - y * sin, y: x * sin + y * cos }
    }

    pub(crate) fn is_finite(self) -> bool {
        self.x.is_finite() && self.y.is_finite()
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Area {
    pub min: Point,
    pub max: Point,
}

impl Area {
    pub fn from_corner(corner: Point, size: Point) -> Self {
        Self::at(corner).union(Self::at(corner + size))
    }

    #[cfg(feature = "serve")]
    pub fn from_corners(min: Point, max: Point) -> Self {
        Self { min, max }
    }

    pub fn from_center(center: Point, size: Point) -> Self {
        Self::from_corner(center - size * 0.5, size)
    }

    pub fn at(point: Point) -> Self {
        Self { min: point, max: point }
    }

    pub fn around(points: impl IntoIterator<Item = Point>) -> Option<Self> {
        points.into_iter().filter(|point| point.is_finite()).map(Self::at).reduce(Self::union)
    }

    pub fn union(self, other: Self) -> Self {
        Self {
            min: Point { x: self.min.x.min(other.min.x), y: self.min.y.min(other.min.y) },
            max: Point { x: self.max.x.max(other.max.x), y: self.max.y.max(other.max.y) },
        }
    }

    #[cfg(any(feature = "cli", feature = "import"))]
    pub fn center(self) -> Point {
        (self.min + self.max) * 0.5
    }

    #[cfg(any(feature = "cli", feature = "import"))]
    pub fn size(self) -> Point {
        self.max - self.min
    }

    #[cfg(feature = "cli")]
    pub fn scaled(self, factor: f64) -> Self {
        Self::from_center(self.center(), self.size() * factor)
    }

    #[cfg(feature = "window")]
    pub fn contains(self, other: Self) -> bool {
        self.union(other) == self
    }
}
