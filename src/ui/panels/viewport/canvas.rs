//! Painting a scene.

use std::collections::HashMap;

use eframe::egui::{
    Align2, Color32, ColorImage, FontId, Mesh, Painter, Pos2, Rect, Shape, Stroke, StrokeKind, TextureHandle,
    TextureOptions, Vec2, pos2,
};
use eframe::epaint::{self, TextShape};

use super::camera::ViewTransform;
use crate::game::scene::{Color, DrawItem, Image, Point, Primitive, Scene, Vertex, sprite_corners};
use crate::ui::colors::KindColors;
use crate::ui::theme::{self, Theme};

/// Past either, a game is making images on the fly, and those that are no longer shown are dropped.
const MAX_TEXTURES: usize = 1_024;
const MAX_TEXTURE_BYTES: usize = 64 << 20;
/// More labels than this would hide the picture.
const MAX_LABELS: usize = 60;
const MARKER_RADIUS: f32 = 5.0;
const TEXT_POINTS: std::ops::RangeInclusive<f32> = 4.0..=160.0;

/// By their images' fingerprints, each with the pass that last showed it.
pub type Textures = HashMap<u64, (TextureHandle, u64)>;

pub struct Canvas<'a> {
    pub painter: &'a Painter,
    pub transform: ViewTransform,
    pub theme: &'a Theme,
    pub textures: &'a mut Textures,
}

fn color32(Color([red, green, blue, opacity]): Color) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, opacity)
}

impl Canvas<'_> {
    /// `shifts` moves each of the scene's entities.
    pub fn scene(&mut self, scene: &Scene, shifts: &[Point], with_hit_boxes: bool) {
        self.painter.rect_filled(self.transform.screen, 0.0, scene.background.map_or(self.theme.inset, color32));
        if scene.is_sketch {
            super::sketch::paint(self.painter, self.transform, scene.vertical_axis, self.theme);
        }
        let transform = self.transform;
        let mut markers = Vec::new();
        let is_in_view = |primitive: &Primitive| {
            primitive.bounds().is_some_and(|bounds| transform.rect(bounds).expand(100.0).intersects(transform.screen))
        };
        for item in scene.items.iter().filter(|item| {
            is_in_view(&item.primitive) && (with_hit_boxes || !matches!(item.primitive, Primitive::HitBox(_)))
        }) {
            let shift = item.owner.map_or(Point::default(), |owner| shifts[owner]);
            if let Primitive::Marker { at, label } = &item.primitive {
                markers.push((transform.pos(*at + shift), label.as_str(), item.owner));
            } else {
                self.primitive(&item.primitive, shift);
            }
        }
        if !markers.is_empty() {
            self.markers(scene, &markers);
        }
    }

    /// Each with its label and its entity. The last is on top, and its label has the first choice of place.
    fn markers(&self, scene: &Scene, markers: &[(Pos2, &str, Option<usize>)]) {
        let colors = KindColors::of(scene, self.theme);
        for (at, _, owner) in markers {
            let color = owner.map_or(self.theme.text, |owner| colors.get(&scene.entities[owner].path));
            self.painter.circle(*at, MARKER_RADIUS, color, (1.0, self.theme.inset));
        }
        let labelled = || markers.iter().rev().filter(|(at, ..)| self.transform.screen.contains(*at)).take(MAX_LABELS);
        let dot = |(at, ..): &(Pos2, _, _)| Rect::from_center_size(*at, Vec2::splat(2.0 * MARKER_RADIUS));
        let mut taken: Vec<_> = labelled().map(dot).collect();
        for (at, label, _) in labelled() {
            let galley = self.painter.layout_no_wrap((*label).to_owned(), theme::small_font(), self.theme.text);
            let sides = [Align2::CENTER_BOTTOM, Align2::CENTER_TOP, Align2::LEFT_CENTER, Align2::RIGHT_CENTER];
            let places =
                sides.map(|side| side.anchor_size(*at - side.to_sign() * (MARKER_RADIUS + 2.0), galley.size()));
            let is_free = |place: &Rect| {
                self.transform.screen.contains_rect(*place) && !taken.iter().any(|other| other.intersects(*place))
            };
            // A label that has no free place is left to the hover.
            if let Some(place) = places.into_iter().find(is_free) {
                taken.push(place);
                self.painter.galley(place.min, galley, self.theme.text);
            }
        }
    }

    /// The items that `is_shown` picks, see-through.
    pub fn ghosts(&mut self, scene: &Scene, is_shown: impl Fn(&DrawItem) -> bool, opacity: f32) {
        let mut painter = self.painter.clone();
        painter.set_opacity(opacity);
        let mut faint =
            Canvas { painter: &painter, transform: self.transform, theme: self.theme, textures: self.textures };
        let items = scene.items.iter().filter(|item| is_shown(item) && !matches!(item.primitive, Primitive::HitBox(_)));
        for item in items {
            faint.primitive(&item.primitive, Point::default());
        }
    }

    fn primitive(&mut self, primitive: &Primitive, shift: Point) {
        let transform = self.transform;
        let painter = self.painter;
        let at = |point: &Point| transform.pos(*point + shift);
        let path = |points: &[Point]| points.iter().map(at).filter(|pos| pos.is_finite()).collect();
        match primitive {
            Primitive::Rect { area, radius, color } => {
                painter.rect_filled(
                    Rect::from_two_pos(at(&area.min), at(&area.max)),
                    transform.length(*radius),
                    color32(*color),
                );
            }
            Primitive::Circle { center, radius, color } => {
                painter.circle_filled(at(center), transform.length(*radius), color32(*color));
            }
            Primitive::Polygon { points, color } => {
                painter.add(Shape::convex_polygon(path(points), color32(*color), Stroke::NONE));
            }
            Primitive::Line { points, width, color } => {
                painter.line(path(points), Stroke::new(transform.length(*width), color32(*color)));
            }
            // Whole sizes, so that zooming does not fill the font atlas.
            Primitive::Text { center, height, angle, text, color }
                if transform.length(*height) >= *TEXT_POINTS.start() =>
            {
                let font = FontId::proportional(transform.length(*height).round().min(*TEXT_POINTS.end()));
                let galley = painter.layout_no_wrap(text.clone(), font, color32(*color));
                let upright = TextShape::new(at(center) - galley.size() / 2.0, galley, color32(*color));
                painter.add(upright.with_angle_and_anchor((angle * transform.y_sign) as f32, Align2::CENTER_CENTER));
            }
            Primitive::Text { .. } => {}
            Primitive::Image { corner, size, angle, sprite } => {
                let corners = sprite_corners(*corner, *size, *angle, sprite, transform.y_sign < 0.0);
                let [left, top, width, height] = sprite.region;
                let [image_width, image_height] = sprite.image.size.map(|side| side as f64);
                let pixels = [[left, top], [left + width, top], [left + width, top + height], [left, top + height]];
                let uvs = pixels.map(|[x, y]| Point { x: x as f64 / image_width, y: y as f64 / image_height });
                let vertices = [0, 1, 2, 0, 2, 3].map(|index| Vertex { at: corners[index], uv: uvs[index] });
                if width > 0 && height > 0 {
                    self.triangles(&vertices, shift, Some(&sprite.image), sprite.tint);
                }
            }
            Primitive::Mesh { triangles, texture, color } => {
                self.triangles(triangles.as_flattened(), shift, texture.as_ref(), *color);
            }
            Primitive::HitBox(area) => {
                painter.rect_stroke(
                    Rect::from_two_pos(at(&area.min), at(&area.max)),
                    0.0,
                    (1.0, theme::series(5)),
                    StrokeKind::Inside,
                );
            }
            Primitive::Marker { at: point, .. } => {
                painter.circle_filled(at(point), MARKER_RADIUS, self.theme.weak);
            }
        }
    }

    /// Each three vertices are one.
    fn triangles(&mut self, vertices: &[Vertex], shift: Point, image: Option<&Image>, color: Color) {
        let mut mesh = match image.map(|image| self.texture(image)) {
            Some(Some(texture)) => Mesh::with_texture(texture.id()),
            Some(None) => return,
            None => Mesh::default(),
        };
        let on_screen = |Vertex { at, uv }: &Vertex| epaint::Vertex {
            pos: self.transform.pos(*at + shift),
            uv: if image.is_some() { pos2(uv.x as f32, uv.y as f32) } else { epaint::WHITE_UV },
            color: color32(color),
        };
        mesh.vertices.extend(vertices.iter().map(on_screen));
        mesh.indices.extend(0..vertices.len() as u32);
        self.painter.add(mesh);
    }

    fn texture(&mut self, image: &Image) -> Option<&TextureHandle> {
        let ctx = self.painter.ctx();
        if image.size.iter().any(|side| *side > ctx.input(|input| input.max_texture_side)) {
            return None;
        }
        let pass = ctx.cumulative_pass_nr();
        if !self.textures.contains_key(&image.fingerprint) {
            let bytes: usize = self.textures.values().map(|(texture, _)| texture.byte_size()).sum();
            if self.textures.len() > MAX_TEXTURES || bytes > MAX_TEXTURE_BYTES {
                self.textures.retain(|_, (_, shown)| *shown + 1 >= pass);
            }
            let pixels = ColorImage::from_rgba_unmultiplied(image.size, &image.rgba);
            self.textures.insert(image.fingerprint, (ctx.load_texture("scene", pixels, TextureOptions::NEAREST), pass));
        }
        let (texture, shown) = self.textures.get_mut(&image.fingerprint)?;
        *shown = pass;
        Some(texture)
    }
}
