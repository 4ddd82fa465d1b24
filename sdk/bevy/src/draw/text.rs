//! Text, in the debugger's own font.

use bevy::math::{Affine2, Affine3A};
use bevy::prelude::*;
use bevy::sprite::Anchor;
use bevy::text::{RemSize, TextLayoutInfo};
use tickscope::Scene as Picture;

use super::{Painter, color_of};

/// Of the font's size, as Bevy sets lines by default.
const LINE_HEIGHT: f32 = 1.2;

impl Painter<'_> {
    pub(super) fn text(&self, entity: EntityRef<'_>, placing: Affine3A, picture: &mut Picture) {
        let Some(Text2d(first_span)) = entity.get::<Text2d>() else { return };
        let anchor = entity.get::<Anchor>().copied().unwrap_or_default();
        let size = entity.get::<TextLayoutInfo>().map_or(Vec2::ZERO, |layout| layout.size);
        let centred = self.plane.flatten(placing) * Affine2::from_translation(-anchor.as_vec() * size);
        self.lines(entity, first_span, centred, picture);
    }

    /// About the origin of `placing`, in the font and colour of the first span.
    pub(super) fn lines(&self, entity: EntityRef<'_>, first_span: &str, placing: Affine2, picture: &mut Picture) {
        let text = self.joined_spans(entity, first_span);
        let rem = self.world.get_resource::<RemSize>().copied().unwrap_or_default().0;
        let size = entity.get::<TextFont>().map_or(rem, |font| font.font_size.eval(self.screen.size, rem));
        let color = color_of(entity.get::<TextColor>().copied().unwrap_or_default().0);
        let middle = (text.lines().count() as f32 - 1.0) / 2.0;
        for (index, line) in text.lines().enumerate().filter(|(_, line)| !line.is_empty()) {
            let center = placing.transform_point2(Vec2::Y * (middle - index as f32) * size * LINE_HEIGHT).to_array();
            let height = size * placing.y_axis.length();
            picture.rotated(center, placing.x_axis.to_angle().into(), |picture| {
                picture.text(center, height.into(), line, color);
            });
        }
    }

    pub(super) fn joined_spans(&self, entity: EntityRef<'_>, first_span: &str) -> String {
        let mut text = first_span.to_owned();
        for child in
            entity.get::<Children>().into_iter().flatten().filter_map(|child| self.world.get_entity(*child).ok())
        {
            if let Some(TextSpan(span)) = child.get::<TextSpan>() {
                text += &self.joined_spans(child, span);
            }
        }
        text
    }
}
