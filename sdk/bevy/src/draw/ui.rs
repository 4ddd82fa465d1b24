//! The game's interface: the backgrounds, images and text of its nodes, where Bevy has laid them out.

use bevy::math::Affine2;
use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy::text::TextLayoutInfo;
use bevy::ui::UiStack;
use tickscope::Scene as Picture;

use super::{Painter, color_of, is_visible};

impl Painter<'_> {
    pub(super) fn interface(&self, picture: &mut Picture) {
        for (entity, node) in self.nodes() {
            let Some(in_window) = entity.get::<UiGlobalTransform>() else { continue };
            let to_logical = node.inverse_scale_factor;
            let scale = self.screen.units_per_pixel().abs();
            let center = self.screen.to_world(in_window.translation * to_logical);
            let placing = Affine2::from_scale_angle_translation(scale, 0.0, center);
            let size = node.size * to_logical;

            if let Some(BackgroundColor(color)) = entity.get().filter(|BackgroundColor(color)| color.alpha() > 0.0) {
                let radius = node.border_radius.top_left * to_logical * scale.x;
                let corner = (center - size * scale / 2.0).to_array();
                picture.rounded_rect(corner, (size * scale).to_array(), radius.into(), color_of(*color));
            }
            if let Some(ImageNode { color, image, texture_atlas, flip_x, flip_y, rect, .. }) = entity.get().cloned() {
                let sprite =
                    Sprite { color, image, texture_atlas, flip_x, flip_y, rect, custom_size: Some(size), ..default() };
                self.image(&sprite, Anchor::CENTER, placing, picture);
            }
            if let Some(Text(first_span)) = entity.get() {
                let text_size = entity.get::<TextLayoutInfo>().map_or(size, |layout| layout.size * to_logical);
                let slack = (size - text_size).max(Vec2::ZERO) / 2.0;
                let across = match entity.get::<TextLayout>().map(|layout| layout.justify) {
                    Some(Justify::Center) => 0.0,
                    Some(Justify::Right | Justify::End) => slack.x,
                    _ => -slack.x,
                };
                self.lines(entity, first_span, placing * Affine2::from_translation(vec2(across, slack.y)), picture);
            }
        }
    }

    /// The viewport is not the camera's view, so there is no screen to draw on.
    pub(super) fn interface_as_status(&self, picture: &mut Picture) {
        for (entity, _) in self.nodes() {
            if let Some(Text(first_span)) = entity.get() {
                picture.status(self.joined_spans(entity, first_span).replace('\n', " "));
            }
        }
    }

    /// Those that can be seen, from back to front.
    fn nodes(&self) -> impl Iterator<Item = (EntityRef<'_>, &ComputedNode)> {
        let stack = self.world.get_resource::<UiStack>().into_iter().flat_map(|stack| &stack.uinodes);
        let entities = stack.filter_map(|entity| self.world.get_entity(*entity).ok());
        let nodes = entities.filter_map(|entity| Some((entity, entity.get::<ComputedNode>()?)));
        nodes.filter(|(entity, node)| !node.is_empty() && is_visible(self.world, entity.id()))
    }
}
