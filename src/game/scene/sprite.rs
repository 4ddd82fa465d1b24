//! Images and triangles as a scene holds them.

use super::{Color, Image, Point};

/// How [`Scene::sprite`](crate::Scene::sprite) shows an image. It is cheap to make on every tick.
#[derive(Clone, Debug)]
#[must_use]
#[cfg_attr(not(feature = "serve"), expect(dead_code))]
pub struct Sprite {
    pub(crate) image: Image,
    /// Left, top, width and height, in pixels.
    pub(crate) region: [usize; 4],
    pub(crate) tint: Color,
    pub(crate) flip: [bool; 2],
}

impl Sprite {
    /// The whole image, as it is.
    pub fn new(image: &Image) -> Self {
        let [width, height] = image.size;
        Self { image: image.clone(), region: [0, 0, width, height], tint: Color::WHITE, flip: [false; 2] }
    }

    /// Only this rectangle of a sprite sheet, in pixels from its top left. What lies outside the image is cut off.
    pub fn region(self, [left, top]: [usize; 2], [width, height]: [usize; 2]) -> Self {
        let [image_width, image_height] = self.image.size;
        let left = left.min(image_width);
        let top = top.min(image_height);
        Self { region: [left, top, width.min(image_width - left), height.min(image_height - top)], ..self }
    }

    /// Multiplies each pixel by a colour, and by its opacity.
    pub fn tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Mirrors it left to right, top to bottom, or both.
    pub fn flip(self, horizontally: bool, vertically: bool) -> Self {
        Self { flip: [horizontally, vertically], ..self }
    }
}

/// A corner of a triangle.
#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    pub at: Point,
    /// Its place in the texture, from 0 at the top left to 1.
    #[cfg_attr(not(feature = "serve"), expect(dead_code))]
    pub uv: Point,
}

/// The corners of a rectangle that is turned about its centre, starting from the least.
pub fn corners_of(corner: Point, size: Point, angle: f64) -> [Point; 4] {
    let center = corner + size * 0.5;
    let offsets = [[0.0, 0.0], [size.x, 0.0], [size.x, size.y], [0.0, size.y]];
    offsets.map(|offset| (corner + offset.into()).rotated(center, angle))
}

/// Where a sprite's top left, top right, bottom right and bottom left lie in the world.
#[cfg(feature = "cli")]
pub fn sprite_corners(corner: Point, size: Point, angle: f64, sprite: &Sprite, y_up: bool) -> [Point; 4] {
    let mut corners = corners_of(corner, size, angle);
    if sprite.flip[0] {
        corners.swap(0, 1);
        corners.swap(2, 3);
    }
    // The top of an image is up on screen, whichever way y and the height run.
    if sprite.flip[1] ^ y_up ^ (size.y < 0.0) {
        corners.reverse();
    }
    corners
}
