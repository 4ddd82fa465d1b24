//! Sprites.

use bevy::math::{Affine2, Affine3A};
use bevy::prelude::*;
use bevy::sprite::Anchor;
use tickscope::Scene as Picture;

use super::{Painter, color_of};

/// Stands in for an image that could not be loaded.
const MISSING_COLOR: Color = Color::srgba(1.0, 0.0, 1.0, 0.5);
const MISSING_SIZE: Vec2 = Vec2::splat(32.0);

impl Painter<'_> {
    pub(super) fn sprite(&self, entity: EntityRef<'_>, placing: Affine3A, picture: &mut Picture) {
        if let Some(sprite) = entity.get::<Sprite>() {
            let anchor = entity.get::<Anchor>().copied().unwrap_or_default();
            self.image(sprite, anchor, self.plane.flatten(placing), picture);
        }
    }

    pub(super) fn image(&self, sprite: &Sprite, anchor: Anchor, placing: Affine2, picture: &mut Picture) {
        let is_plain = sprite.image == Handle::default();
        let texture = if is_plain { None } else { self.textures.get(self.world, sprite.image.id()) };
        let region = self.region(sprite);
        let own_size = region.map(|region| region.size()).or(texture.as_ref().map(|texture| texture.size));
        let size = sprite.custom_size.or(own_size).unwrap_or(if is_plain { Vec2::ONE } else { MISSING_SIZE });

        let center = placing.transform_point2(-anchor.as_vec() * size);
        let size = size * vec2(placing.x_axis.length(), placing.y_axis.length());
        let corner = (center - size / 2.0).to_array();
        picture.rotated(center.to_array(), placing.x_axis.to_angle().into(), |picture| {
            let Some(texture) = texture else {
                let color = if is_plain { sprite.color } else { MISSING_COLOR };
                return picture.rect(corner, size.to_array(), color_of(color));
            };
            let pixels = |point: Vec2| point.round().to_array().map(|side| side as usize);
            let region = region.unwrap_or(Rect::from_corners(Vec2::ZERO, texture.size));
            let is_mirrored = placing.matrix2.determinant() < 0.0;
            let shown = tickscope::Sprite::new(&texture.image)
                .region(pixels(region.min), pixels(region.size()))
                .tint(color_of(sprite.color))
                .flip(sprite.flip_x, sprite.flip_y != is_mirrored);
            picture.sprite(corner, size.to_array(), shown);
        });
    }

    /// The part of its image that it shows, unless that is all of it.
    fn region(&self, sprite: &Sprite) -> Option<Rect> {
        let layouts = self.world.get_resource::<Assets<TextureAtlasLayout>>();
        let cell = sprite.texture_atlas.as_ref().zip(layouts).and_then(|(atlas, layouts)| atlas.texture_rect(layouts));
        match (cell.map(|cell| cell.as_rect()), sprite.rect) {
            (Some(cell), Some(part)) => Some(Rect::from_corners(cell.min + part.min, cell.min + part.max)),
            (cell, part) => cell.or(part),
        }
    }
}
