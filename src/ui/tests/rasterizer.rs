//! Paints egui's triangles into pixels, so that image tests need no display and no graphics driver.

use std::cell::RefCell;
use std::collections::HashMap;
use std::rc::Rc;

use eframe::egui::epaint::{ClippedPrimitive, ImageData, Primitive, Vertex};
use eframe::egui::{Color32, ColorImage, Pos2, Rect, TextureId, TexturesDelta, pos2};
use egui_kittest::TestRenderer;

/// Its clones share their textures.
#[derive(Clone, Default)]
pub struct Rasterizer(Rc<RefCell<HashMap<TextureId, ColorImage>>>);

impl TestRenderer for Rasterizer {
    fn handle_delta(&mut self, delta: &mut TexturesDelta) {
        let mut textures = self.0.borrow_mut();
        for (id, changes) in delta.set.drain() {
            for change in changes {
                let ImageData::Color(patch) = change.image;
                match (change.pos, textures.get_mut(&id)) {
                    (Some([left, top]), Some(texture)) => {
                        for (y, row) in patch.pixels.chunks(patch.width().max(1)).enumerate() {
                            let start = (top + y) * texture.width() + left;
                            texture.pixels[start..][..row.len()].copy_from_slice(row);
                        }
                    }
                    _ => {
                        textures.insert(id, ColorImage::clone(&patch));
                    }
                }
            }
        }
        delta.clear();
    }
}

impl Rasterizer {
    pub fn paint(&self, primitives: &[ClippedPrimitive], area: Rect) -> ColorImage {
        let area = Rect::from_min_max(area.min.round(), area.max.round());
        let mut image = ColorImage::filled([area.width() as usize, area.height() as usize], Color32::BLACK);
        let textures = self.0.borrow();
        for ClippedPrimitive { clip_rect, primitive } in primitives {
            let Primitive::Mesh(mesh) = primitive else { continue };
            for corners in mesh.triangles() {
                let corners = corners.map(|index| mesh.vertices[index as usize]);
                fill(&mut image, area.min, clip_rect.intersect(area), corners, &textures[&mesh.texture_id]);
            }
        }
        image
    }
}

fn fill(image: &mut ColorImage, origin: Pos2, clip: Rect, corners: [Vertex; 3], texture: &ColorImage) {
    let [a, b, c] = corners.map(|corner| corner.pos);
    let bounds = Rect::from_points(&[a, b, c]).expand(1.0).intersect(clip);
    let side = |from: Pos2, to: Pos2, [x, y]: [f64; 2]| {
        f64::from(to.x - from.x) * (y - f64::from(from.y)) - f64::from(to.y - from.y) * (x - f64::from(from.x))
    };
    let area = side(a, b, [c.x.into(), c.y.into()]);
    for y in bounds.min.y.round() as usize..bounds.max.y.round() as usize {
        for x in bounds.min.x.round() as usize..bounds.max.x.round() as usize {
            // A little off centre, so that no sample lies on the edge that two triangles share.
            let sample = [x as f64 + 0.5013, y as f64 + 0.5007];
            let weights = [side(b, c, sample) / area, side(c, a, sample) / area, side(a, b, sample) / area];
            if weights[0] >= 0.0 && weights[1] >= 0.0 && weights[2] >= 0.0 {
                let pixel = &mut image[(x - origin.x as usize, y - origin.y as usize)];
                *pixel = pixel.blend(shade(&corners, weights.map(|weight| weight as f32), texture));
            }
        }
    }
}

fn shade([a, b, c]: &[Vertex; 3], [of_a, of_b, of_c]: [f32; 3], texture: &ColorImage) -> Color32 {
    let uv = pos2(a.uv.x * of_a + b.uv.x * of_b + c.uv.x * of_c, a.uv.y * of_a + b.uv.y * of_b + c.uv.y * of_c);
    let nearest = |share: f32, size: usize| ((share * size as f32) as usize).min(size - 1);
    let texel = texture[(nearest(uv.x, texture.width()), nearest(uv.y, texture.height()))];
    let channel = |index: usize| {
        (f32::from(a.color[index]) * of_a + f32::from(b.color[index]) * of_b + f32::from(c.color[index]) * of_c + 0.5)
            as u8
    };
    Color32::from_rgba_premultiplied(channel(0), channel(1), channel(2), channel(3)) * texel
}
