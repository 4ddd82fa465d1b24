//! Painting a scene into pixels.

use tiny_skia::{
    FillRule, FilterQuality, IntSize, Paint, Path, PathBuilder, Pattern, Pixmap, PixmapPaint, Rect, SpreadMode, Stroke,
    Transform,
};

use super::lettering;
use crate::base::Error;
use crate::game::scene::{Area, Color, Image, Point, Primitive, Scene, Sprite, Vertex, sprite_corners};

const BACKGROUND: Color = Color::hex(0x1C1F27);
const MARKER: Color = Color::hex(0x5CB3FF);
const MARKER_PIXELS: f32 = 5.0;
const LABEL_PIXELS: f32 = 11.0;
const MAX_LABELS: usize = 30;
/// The rasteriser works in fixed point, so what lies far outside is pulled in to here.
const FARTHEST_PIXELS: f64 = 30_000.0;

pub struct Surface {
    pub pixmap: Pixmap,
}

fn paint(Color([red, green, blue, opacity]): Color) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, opacity);
    paint
}

impl Surface {
    pub fn new([width, height]: [u32; 2]) -> Result<Self, Error> {
        let mut surface =
            Self { pixmap: Pixmap::new(width, height).ok_or_else(|| Error::new("the picture has no size"))? };
        surface.fill([0.0, 0.0, width as f32, height as f32], BACKGROUND);
        Ok(surface)
    }

    /// Shows `framed` in the top left `size` pixels.
    pub fn scene(&mut self, scene: &Scene, framed: Area, [width, height]: [f32; 2]) {
        if let Some(color) = scene.background {
            self.fill([0.0, 0.0, width, height], color);
        }
        let scale = (f64::from(width) / framed.size().x).min(f64::from(height) / framed.size().y);
        let pixels = |length: f64| (length * scale).clamp(-FARTHEST_PIXELS, FARTHEST_PIXELS) as f32;
        let at = |point: Point| {
            let offset = point - framed.center();
            [width / 2.0 + pixels(offset.x), height / 2.0 + pixels(if scene.y_up { -offset.y } else { offset.y })]
        };
        let sides = |one: Point, other: Point| {
            let [ax, ay] = at(one);
            let [bx, by] = at(other);
            [ax.min(bx), ay.min(by), ax.max(bx), ay.max(by)]
        };
        for primitive in scene.items.iter().map(|item| &item.primitive).filter(|primitive| primitive.bounds().is_some())
        {
            match primitive {
                Primitive::Rect { area, radius: 0.0, color } => self.fill(sides(area.min, area.max), *color),
                Primitive::Rect { area, radius, color } => {
                    self.shape(rounded(sides(area.min, area.max), pixels(*radius)), *color)
                }
                Primitive::Circle { center, radius, color } => self.dot(at(*center), pixels(*radius), *color),
                Primitive::Polygon { points, color } => self.shape(through(points.iter().copied().map(at)), *color),
                Primitive::Line { points, width, color } => {
                    let stroke = Stroke { width: pixels(*width), ..Stroke::default() };
                    self.shape(
                        through(points.iter().copied().map(at)).and_then(|line| line.stroke(&stroke, 1.0)),
                        *color,
                    );
                }
                Primitive::Text { center, height, angle, text, color } => {
                    let degrees = if scene.y_up { -angle } else { *angle }.to_degrees() as f32;
                    self.centred_text(at(*center), pixels(*height) * 0.85, degrees, text, *color)
                }
                Primitive::Image { corner, size, angle, sprite } => {
                    self.sprite(sprite_corners(*corner, *size, *angle, sprite, scene.y_up).map(at), sprite)
                }
                Primitive::Mesh { triangles, texture, color } => self.mesh(triangles, texture.as_ref(), *color, at),
                Primitive::HitBox(_) => {}
                Primitive::Marker { at: point, label } => {
                    let [x, y] = at(*point);
                    self.dot([x, y], MARKER_PIXELS, MARKER);
                    if scene.entities.len() <= MAX_LABELS {
                        self.centred_text(
                            [x, y - MARKER_PIXELS - LABEL_PIXELS],
                            LABEL_PIXELS,
                            0.0,
                            label,
                            super::CAPTION_TEXT,
                        );
                    }
                }
            }
        }
    }

    /// On whole pixels, so that tiles meet without a seam.
    pub fn fill(&mut self, sides: [f32; 4], color: Color) {
        let [left, top, right, bottom] = sides.map(f32::round);
        if let Some(rect) = Rect::from_ltrb(left, top, right.max(left + 1.0), bottom.max(top + 1.0)) {
            self.pixmap.fill_rect(rect, &Paint { anti_alias: false, ..paint(color) }, Transform::identity(), None);
        }
    }

    /// From the middle of its left end. Returns where it ends.
    pub fn text(&mut self, [x, y]: [f32; 2], size: f32, text: &str, color: Color) -> f32 {
        let Some((outline, width)) = lettering::outline(text, size) else { return x };
        self.shape(outline.transform(Transform::from_translate(x, y)), color);
        x + width
    }

    fn centred_text(&mut self, [x, y]: [f32; 2], size: f32, degrees: f32, text: &str, color: Color) {
        let Some((outline, width)) = lettering::outline(text, size) else { return };
        let placing = Transform::from_translate(x - width / 2.0, y).post_rotate_at(degrees, x, y);
        self.shape(outline.transform(placing), color);
    }

    fn dot(&mut self, [x, y]: [f32; 2], radius: f32, color: Color) {
        self.shape(PathBuilder::from_circle(x, y, radius), color);
    }

    fn shape(&mut self, path: Option<Path>, color: Color) {
        if let Some(path) = path {
            self.pixmap.fill_path(&path, &paint(color), FillRule::Winding, Transform::identity(), None);
        }
    }

    /// `corners` are where its top left, top right, bottom right and bottom left go.
    fn sprite(&mut self, [origin, right, _, below]: [[f32; 2]; 4], sprite: &Sprite) {
        let Some(source) = tinted_pixels(sprite) else { return };
        let to_unit = Transform::from_scale(1.0 / source.width() as f32, 1.0 / source.height() as f32);
        let placing = onto([origin, right, below]).pre_concat(to_unit);
        self.pixmap.draw_pixmap(0, 0, source.as_ref(), &PixmapPaint::default(), placing, None);
    }

    fn mesh(
        &mut self,
        triangles: &[[Vertex; 3]],
        texture: Option<&Image>,
        color: Color,
        at: impl Fn(Point) -> [f32; 2],
    ) {
        let source = texture.and_then(|texture| tinted_pixels(&Sprite::new(texture).tint(color)));
        for triangle in triangles {
            let corners = triangle.map(|vertex| at(vertex.at));
            let Some(path) = through(corners.into_iter()) else { continue };
            // Smoothed edges would show as seams.
            let mut paint = Paint { anti_alias: false, ..paint(color) };
            if let Some(source) = &source {
                let in_source = |uv: Point| [uv.x as f32 * source.width() as f32, uv.y as f32 * source.height() as f32];
                let Some(from_source) = onto(triangle.map(|vertex| in_source(vertex.uv))).invert() else { continue };
                let placing = onto(corners).pre_concat(from_source);
                paint.shader = Pattern::new(source.as_ref(), SpreadMode::Pad, FilterQuality::Nearest, 1.0, placing);
            }
            self.pixmap.fill_path(&path, &paint, FillRule::Winding, Transform::identity(), None);
        }
    }
}

/// Takes (0, 0), (1, 0) and (0, 1) to these points.
fn onto([[x, y], [ax, ay], [bx, by]]: [[f32; 2]; 3]) -> Transform {
    Transform::from_row(ax - x, ay - y, bx - x, by - y, x, y)
}

/// `None` for an empty region.
fn tinted_pixels(Sprite { image, region: [left, top, width, height], tint, .. }: &Sprite) -> Option<Pixmap> {
    let times = |a: u8, b: u8| (u16::from(a) * u16::from(b) / 255) as u8;
    let premultiplied = |pixel: &[u8; 4]| {
        let [red, green, blue, opacity] = std::array::from_fn(|channel| times(pixel[channel], tint.0[channel]));
        [red, green, blue, u8::MAX].map(|channel| times(channel, opacity))
    };
    let rows = image.rgba.as_chunks().0.chunks(image.size[0]).skip(*top).take(*height);
    let data = rows.flat_map(|row| &row[*left..left + width]).flat_map(premultiplied).collect();
    Pixmap::from_vec(data, IntSize::from_wh(*width as u32, *height as u32)?)
}

fn through(points: impl Iterator<Item = [f32; 2]>) -> Option<Path> {
    let mut path = PathBuilder::new();
    for [x, y] in points {
        if path.is_empty() { path.move_to(x, y) } else { path.line_to(x, y) }
    }
    path.finish()
}

fn rounded([left, top, right, bottom]: [f32; 4], radius: f32) -> Option<Path> {
    let mut path = PathBuilder::new();
    let radius = radius.min((right - left) / 2.0).min((bottom - top) / 2.0);
    path.move_to(left, top + radius);
    path.quad_to(left, top, left + radius, top);
    path.line_to(right - radius, top);
    path.quad_to(right, top, right, top + radius);
    path.line_to(right, bottom - radius);
    path.quad_to(right, bottom, right - radius, bottom);
    path.line_to(left + radius, bottom);
    path.quad_to(left, bottom, left, bottom - radius);
    path.finish()
}
