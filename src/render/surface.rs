//! Painting a scene into pixels.

use tiny_skia::{FillRule, IntSize, Paint, Path, PathBuilder, Pixmap, PixmapPaint, Rect, Stroke, Transform};

use super::lettering;
use crate::base::Error;
use crate::game::scene::{Area, Color, Image, Point, Primitive, Scene};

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
                Primitive::Text { center, height, text, color } => {
                    self.centred_text(at(*center), pixels(*height) * 0.85, text, *color)
                }
                Primitive::Image { corner, size, image } => {
                    self.image(sides(*corner, *corner + *size), size.x < 0.0, image)
                }
                Primitive::HitBox(_) => {}
                Primitive::Marker { at: point, label } => {
                    let [x, y] = at(*point);
                    self.dot([x, y], MARKER_PIXELS, MARKER);
                    if scene.entities.len() <= MAX_LABELS {
                        self.centred_text(
                            [x, y - MARKER_PIXELS - LABEL_PIXELS],
                            LABEL_PIXELS,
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

    fn centred_text(&mut self, [x, y]: [f32; 2], size: f32, text: &str, color: Color) {
        let placed = lettering::outline(text, size)
            .and_then(|(outline, width)| outline.transform(Transform::from_translate(x - width / 2.0, y)));
        self.shape(placed, color);
    }

    fn dot(&mut self, [x, y]: [f32; 2], radius: f32, color: Color) {
        self.shape(PathBuilder::from_circle(x, y, radius), color);
    }

    fn shape(&mut self, path: Option<Path>, color: Color) {
        if let Some(path) = path {
            self.pixmap.fill_path(&path, &paint(color), FillRule::Winding, Transform::identity(), None);
        }
    }

    fn image(&mut self, [left, top, right, bottom]: [f32; 4], is_mirrored: bool, image: &Image) {
        let premultiply = |&[red, green, blue, opacity]: &[u8; 4]| {
            [red, green, blue, u8::MAX].map(|channel| (u16::from(channel) * u16::from(opacity) / 255) as u8)
        };
        let [width, height] = image.size.map(|side| side as u32);
        let data = image.rgba.as_chunks().0.iter().flat_map(premultiply).collect();
        let Some(source) = IntSize::from_wh(width, height).and_then(|size| Pixmap::from_vec(data, size)) else {
            return;
        };
        let (from, to) = if is_mirrored { (right, left) } else { (left, right) };
        let placing =
            Transform::from_row((to - from) / width as f32, 0.0, 0.0, (bottom - top) / height as f32, from, top);
        self.pixmap.draw_pixmap(0, 0, source.as_ref(), &PixmapPaint::default(), placing, None);
    }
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
