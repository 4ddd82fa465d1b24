//! The shapes of a scene.

use std::f64::consts::FRAC_PI_2;

use super::sprite::corners_of;
use super::{Area, Color, Image, Point, Sprite, Vertex};

/// For each corner of a rounded rectangle that has become a polygon.
const POINTS_PER_CORNER: u8 = 6;

/// Angles are in radians, from the x axis towards the y axis, and turn a shape about its centre.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "serve"), expect(dead_code))]
pub enum Primitive {
    Rect {
        area: Area,
        radius: f64,
        color: Color,
    },
    Circle {
        center: Point,
        radius: f64,
        color: Color,
    },
    Polygon {
        points: Vec<Point>,
        color: Color,
    },
    Line {
        points: Vec<Point>,
        width: f64,
        color: Color,
    },
    Text {
        center: Point,
        height: f64,
        angle: f64,
        text: String,
        color: Color,
    },
    Image {
        corner: Point,
        size: Point,
        angle: f64,
        sprite: Sprite,
    },
    Mesh {
        triangles: Vec<[Vertex; 3]>,
        texture: Option<Image>,
        color: Color,
    },
    HitBox(Area),
    /// A labelled dot of a fixed size on screen.
    Marker {
        at: Point,
        label: String,
    },
}

impl Primitive {
    /// `None` for what lies at no finite place.
    pub fn bounds(&self) -> Option<Area> {
        match self {
            Self::Rect { area, .. } | Self::HitBox(area) => Area::around([area.min, area.max]),
            Self::Circle { center, radius, .. } => {
                Area::around([-*radius, *radius].map(|reach| *center + [reach, reach].into()))
            }
            Self::Polygon { points, .. } | Self::Line { points, .. } => Area::around(points.iter().copied()),
            Self::Text { center: at, .. } | Self::Marker { at, .. } => Area::around([*at]),
            Self::Image { corner, size, angle, .. } => Area::around(corners_of(*corner, *size, *angle)),
            Self::Mesh { triangles, .. } => Area::around(triangles.as_flattened().iter().map(|vertex| vertex.at)),
        }
    }

    pub fn rotate(&mut self, pivot: Point, by: f64) {
        let turned = |point: Point| point.rotated(pivot, by);
        match self {
            Self::Rect { area, radius, color } => {
                *self =
                    Self::Polygon { points: outline(*area, *radius).into_iter().map(turned).collect(), color: *color };
            }
            Self::Circle { center: at, .. } | Self::Marker { at, .. } => *at = turned(*at),
            Self::Polygon { points, .. } | Self::Line { points, .. } => {
                for point in points {
                    *point = turned(*point);
                }
            }
            Self::Text { center, angle, .. } => {
                *center = turned(*center);
                *angle += by;
            }
            Self::Image { corner, size, angle, .. } => {
                *corner = turned(*corner + *size * 0.5) - *size * 0.5;
                *angle += by;
            }
            Self::Mesh { triangles, .. } => {
                for vertex in triangles.as_flattened_mut() {
                    vertex.at = turned(vertex.at);
                }
            }
            Self::HitBox(area) => *area = Area::around(outline(*area, 0.0).into_iter().map(turned)).unwrap_or(*area),
        }
    }
}

fn outline(area: Area, radius: f64) -> Vec<Point> {
    let size = area.max - area.min;
    let radius = radius.min(size.x / 2.0).min(size.y / 2.0);
    if radius <= 0.0 {
        return corners_of(area.min, size, 0.0).to_vec();
    }
    let inset = Point { x: radius, y: radius };
    let centers = corners_of(area.min + inset, size - inset * 2.0, 0.0);
    let arc = |(center, quarter): (Point, u8)| {
        (0..POINTS_PER_CORNER).map(move |step| {
            let quarters = f64::from(quarter) + f64::from(step) / f64::from(POINTS_PER_CORNER - 1);
            (center - Point { x: radius, y: 0.0 }).rotated(center, quarters * FRAC_PI_2)
        })
    };
    centers.into_iter().zip(0..).flat_map(arc).collect()
}
