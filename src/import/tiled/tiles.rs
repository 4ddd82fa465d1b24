//! Where a Tiled tile or object lies and how it looks, as Tiled places it.

use std::f64::consts::FRAC_PI_2;

use ::tiled::{Image, ObjectAlignment, ObjectData, ObjectShape, TileRenderSize, Tileset};

use crate::game::scene::{Area, Point};
use crate::import::raw_map::{Cutout, Look, Outline, Region};

/// Tiled mirrors a tile over its diagonal first.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Flips {
    pub horizontal: bool,
    pub vertical: bool,
    pub diagonal: bool,
}

#[derive(Clone, Copy)]
pub struct TileRef<'a> {
    pub tileset: &'a Tileset,
    pub id: u32,
    pub flips: Flips,
}

pub fn cutout(image: &Image, region: Region) -> Cutout {
    let color_key = image.transparent_colour.map(|color| [color.red, color.green, color.blue]);
    Cutout { file: image.source.clone(), color_key, region }
}

impl TileRef<'_> {
    /// In its image. `None` where the tileset does not say.
    pub fn size(self) -> Option<Point> {
        let own = self
            .tileset
            .get_tile(self.id)
            .and_then(|tile| tile.image_rect)
            .map(|own| Point::from([own.width, own.height]));
        let of_tileset = Point::from([self.tileset.tile_width, self.tileset.tile_height]);
        own.into_iter().chain([of_tileset]).find(|size| size.x > 1.0 || size.y > 1.0)
    }

    fn offset(self) -> Point {
        [self.tileset.offset_x, self.tileset.offset_y].into()
    }

    /// On a tile layer, from the top left of its cell: it stands on the cell's bottom left corner.
    pub fn bounds(self, cell_size: Point) -> Area {
        let own = self.size().filter(|_| self.tileset.tile_render_size != TileRenderSize::Grid);
        let size = own.map_or(cell_size, |size| self.turned(size));
        Area::from_corner(self.offset() + [0.0, cell_size.y - size.y].into(), size)
    }

    fn turned(self, Point { x, y }: Point) -> Point {
        if self.flips.diagonal { Point { x: y, y: x } } else { Point { x, y } }
    }

    /// With the tile drawn over `bounds`.
    pub fn collision_shapes(self, bounds: Area) -> Vec<Outline> {
        let size = self.size().unwrap_or(bounds.size());
        let mirrored = |share: f64, is_flipped: bool| if is_flipped { 1.0 - share } else { share };
        let placed = |point: Point| {
            let share = self.turned(Point { x: point.x / size.x, y: point.y / size.y });
            let across = mirrored(share.x, self.flips.horizontal) * bounds.size().x;
            bounds.min + [across, mirrored(share.y, self.flips.vertical) * bounds.size().y].into()
        };
        let tile = self.tileset.get_tile(self.id);
        let shapes = tile.iter().flat_map(|tile| &tile.collision).flat_map(|layer| layer.object_data());
        shapes.filter_map(|shape| Some(in_place(&own_outline(shape)?, shape, Point::default()).map(placed))).collect()
    }

    pub fn look(self, bounds: Area) -> Option<Look> {
        let animation =
            self.tileset.get_tile(self.id).and_then(|tile| tile.animation.clone()).filter(|frames| !frames.is_empty());
        let frames = match animation {
            Some(frames) => {
                frames.iter().map(|frame| Some((self.cutout(frame.tile_id)?, frame.duration))).collect::<Option<_>>()?
            }
            None => vec![(self.cutout(self.id)?, 0)],
        };
        let Flips { horizontal, vertical, diagonal } = self.flips;
        let (angle, flip) = if diagonal { (FRAC_PI_2, [vertical, !horizontal]) } else { (0.0, [horizontal, vertical]) };
        let size = self.turned(bounds.size());
        Some(Look { frames, corner: bounds.center() - size * 0.5, size: Some(size), angle, flip, opacity: 1.0 })
    }

    fn cutout(self, id: u32) -> Option<Cutout> {
        let Tileset { image, tile_width, tile_height, margin, spacing, .. } = self.tileset;
        if let Some(sheet) = image {
            return Some(cutout(
                sheet,
                Region::OfSheet { id, size: [*tile_width, *tile_height], margin: *margin, spacing: *spacing },
            ));
        }
        let tile = self.tileset.get_tile(id)?;
        let (image, part) = (tile.image.as_ref()?, tile.image_rect?);
        let sides = [part.x, part.y, part.width, part.height];
        let is_whole = sides == [0, 0, image.width, image.height];
        Some(cutout(image, if is_whole { Region::Whole } else { Region::Rectangle(sides.map(i32::unsigned_abs)) }))
    }

    /// Of a tile object, from its position and before it is turned. `size` is zero for the tile's own.
    pub fn object_bounds(self, size: Point, cell_size: Point) -> Area {
        let own = self.size().unwrap_or(cell_size);
        let size = if size.x == 0.0 { own } else { size };
        let [left, top] = anchor(self.tileset.object_alignment);
        let offset = self.offset();
        Area::from_corner([(offset.x / own.x - left) * size.x, (offset.y / own.y - top) * size.y].into(), size)
    }
}

/// From the object's position, and before it is turned. `None` for text.
pub fn own_outline(object: &ObjectData) -> Option<Outline> {
    let points = |points: &[(f32, f32)]| points.iter().copied().map(Point::from).collect();
    Some(match &object.shape {
        ObjectShape::Rect { width, height }
        | ObjectShape::Ellipse { width, height }
        | ObjectShape::Capsule { width, height } => Outline::rectangle(Point::default(), [*width, *height].into()),
        ObjectShape::Polygon { points: corners } => Outline::Area(points(corners)),
        ObjectShape::Polyline { points: corners } => Outline::Line(points(corners)),
        ObjectShape::Point(..) => Outline::Point(Point::default()),
        ObjectShape::Text { .. } => return None,
    })
}

pub fn in_place(outline: &Outline, object: &ObjectData, offset: Point) -> Outline {
    let at = offset + [object.x, object.y].into();
    outline.map(|point| (at + point).rotated(at, f64::from(object.rotation).to_radians()))
}

/// Where in a tile object its position lies, as shares of its size.
fn anchor(alignment: ObjectAlignment) -> [f64; 2] {
    match alignment {
        ObjectAlignment::TopLeft => [0.0, 0.0],
        ObjectAlignment::Top => [0.5, 0.0],
        ObjectAlignment::TopRight => [1.0, 0.0],
        ObjectAlignment::Left => [0.0, 0.5],
        ObjectAlignment::Center => [0.5, 0.5],
        ObjectAlignment::Right => [1.0, 0.5],
        ObjectAlignment::Unspecified | ObjectAlignment::BottomLeft => [0.0, 1.0],
        ObjectAlignment::Bottom => [0.5, 1.0],
        ObjectAlignment::BottomRight => [1.0, 1.0],
    }
}
