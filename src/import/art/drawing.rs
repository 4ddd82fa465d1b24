//! Drawing the part of a map's art that is in view, for a cost that follows the view and not the map.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, OnceLock};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::atlas::MAX_BYTES;
use super::layout::{Layer, Layout, Stamp};
use crate::game::Meaning;
use crate::game::scene::{Area, Color, Image, Point, Scene, Sprite};

/// The side of the squares by which what is in view is found.
const BLOCK_CELLS: f64 = 8.0;
/// With more tiles of one layer in view, each is a few pixels on screen, and is drawn as its mean colour.
const MOST_IN_VIEW: usize = 30_000;
const OVERVIEW_SIDE: f64 = 1_024.0;
const MOST_REPEATS: f64 = 64.0;

type Thing = (Meaning, [i32; 2]);

#[derive(Default)]
pub struct Unpacked {
    pub layout: Layout,
    pub things: HashSet<Thing>,
    pages: Vec<Image>,
    layers: Vec<LayerIndex>,
}

#[derive(Default)]
struct LayerIndex {
    /// Each step's position and stamp.
    placed: Vec<(Point, usize)>,
    things: HashMap<usize, Thing>,
    blocks: HashMap<[i32; 2], Vec<usize>>,
    /// The steps that are larger than a block, or that move.
    unbound: Vec<usize>,
    overview: OnceLock<Image>,
}

/// From the art's pixels to the scene's units, for one layer.
#[derive(Clone, Copy)]
struct Placing {
    scale: Point,
    parallax_shift: Point,
    tint: [f32; 4],
    milliseconds: u64,
}

fn times(a: Point, b: Point) -> Point {
    Point { x: a.x * b.x, y: a.y * b.y }
}

impl Unpacked {
    /// `None` for art that is damaged, or that a link has left out.
    pub fn of(layout: &str, pages: &[Arc<str>]) -> Option<Self> {
        let layout = Layout::from_text(layout)?;
        let mut bytes = 0;
        let decode = |page: &Arc<str>| {
            let image = Image::from_png(&BASE64_STANDARD.decode(&**page).ok()?).ok()?;
            bytes += image.rgba.len();
            (bytes <= MAX_BYTES).then_some(image)
        };
        let pages = pages.iter().map(decode).collect::<Option<_>>()?;
        let layers: Vec<_> = layout.layers.iter().map(|layer| LayerIndex::of(layer, &layout)).collect::<Option<_>>()?;
        let things = layers.iter().flat_map(|layer| layer.things.values().copied()).collect();
        Some(Self { layout, things, pages, layers })
    }

    pub fn draw(
        &self,
        scene: &mut Scene,
        cell_size: Point,
        seconds: f64,
        place: &dyn Fn(Meaning, [i32; 2]) -> Option<Point>,
    ) {
        let layout = &self.layout;
        let scale = Point { x: cell_size.x / layout.cell_size[0], y: cell_size.y / layout.cell_size[1] };
        let in_pixels = |point: Point| Point { x: point.x / scale.x, y: point.y / scale.y };
        let whole = Area::from_corner(Point::default(), times(layout.size.into(), scale));
        let view = scene.visible().map(|(min, max)| Area { min, max }).or(scene.camera).unwrap_or(whole);
        let from_origin =
            scene.camera.map_or(Point::default(), |camera| in_pixels(camera.center()) - layout.parallax_origin.into());
        if let Some(color) = layout.background {
            scene.rect(whole.min, whole.size(), Color(color));
        }
        for (layer, index) in layout.layers.iter().zip(&self.layers) {
            let parallax_shift = times(from_origin, layer.parallax.map(|factor| 1.0 - factor).into());
            let placing = Placing { scale, parallax_shift, tint: layer.tint, milliseconds: (seconds * 1e3) as u64 };
            let view = Area { min: in_pixels(view.min) - parallax_shift, max: in_pixels(view.max) - parallax_shift };
            let Some(steps) = index.steps_in(view, layout) else {
                let overview =
                    Sprite::new(index.overview.get_or_init(|| self.overview(index))).tint(color_of(layer.tint, 1.0));
                scene.sprite(times(parallax_shift, scale), whole.size(), overview);
                continue;
            };
            for step in steps {
                let (at, stamp) = index.placed[step];
                let moved =
                    index.things.get(&step).map_or(Some(Point::default()), |(meaning, cell)| place(*meaning, *cell));
                let stamp = &layout.stamps[stamp];
                for at in moved.into_iter().flat_map(|moved| copies(at + in_pixels(moved), stamp, layer.repeats, view))
                {
                    self.draw_stamp(scene, stamp, at, placing);
                }
            }
        }
    }

    fn draw_stamp(&self, scene: &mut Scene, stamp: &Stamp, at: Point, placing: Placing) {
        let Some(sprite) = self.sprite(stamp, placing.milliseconds) else { return };
        let sprite = sprite.flip(stamp.flip[0], stamp.flip[1]).tint(color_of(placing.tint, stamp.opacity));
        let corner = times(at + stamp.corner.into() + placing.parallax_shift, placing.scale);
        let size = times(stamp.size.into(), placing.scale);
        scene.rotated(corner + size * 0.5, stamp.angle, |scene| scene.sprite(corner, size, sprite));
    }

    fn sprite(&self, stamp: &Stamp, milliseconds: u64) -> Option<Sprite> {
        let length: u64 = stamp.frames.iter().map(|(_, time)| u64::from(*time)).sum();
        let mut left = milliseconds % length.max(1);
        let is_shown =
            |(_, time): &&(usize, u32)| left.checked_sub((*time).into()).inspect(|rest| left = *rest).is_none();
        let (piece, _) = stamp.frames.iter().find(is_shown).or(stamp.frames.first())?;
        let (page, [left, top, width, height]) = *self.layout.pieces.get(*piece)?;
        Some(Sprite::new(self.pages.get(page)?).region([left, top], [width, height]))
    }

    fn overview(&self, index: &LayerIndex) -> Image {
        let layout = &self.layout;
        let side =
            |axis: usize| (layout.size[axis] / layout.cell_size[axis]).clamp(1.0, OVERVIEW_SIDE).max(1.0) as usize;
        let (width, height) = (side(0), side(1));
        let mut colors = HashMap::new();
        let mut pixels = vec![[0; 4]; width * height];
        for (at, stamp) in &index.placed {
            let color = *colors
                .entry(stamp)
                .or_insert_with(|| self.sprite(&layout.stamps[*stamp], 0).map_or([0; 4], mean_color));
            let center = bounds_of(&layout.stamps[*stamp], *at).center();
            let [x, y] = [center.x / layout.size[0] * width as f64, center.y / layout.size[1] * height as f64];
            pixels[(y as usize).min(height - 1) * width + (x as usize).min(width - 1)] = color;
        }
        Image::from_rgba(width, height, pixels.as_flattened())
    }
}

impl LayerIndex {
    fn of(layer: &Layer, layout: &Layout) -> Option<Self> {
        let things = layer.things.iter().map(|(step, meaning, cell)| (*step, (*meaning, *cell))).collect();
        let mut index = Self { things, ..Self::default() };
        let block = Point::from(layout.cell_size) * BLOCK_CELLS;
        let mut cell = [0_i32; 2];
        for (step, &(across, down, stamp)) in layer.steps.iter().enumerate() {
            cell = [cell[0].wrapping_add(across), cell[1].wrapping_add(down)];
            let at = Point::from(layer.origin) + times(cell.into(), layer.cell_size.into());
            let bounds = bounds_of(layout.stamps.get(stamp)?, at);
            let moves = index.things.get(&step).is_some_and(|(meaning, _)| *meaning == Meaning::Enemy);
            let is_unbound = moves || layer.repeats.contains(&true) || bounds.size().length() > block.x.min(block.y);
            if is_unbound {
                &mut index.unbound
            } else {
                index.blocks.entry(block_of(bounds.center(), layout)).or_default()
            }
            .push(step);
            index.placed.push((at, stamp));
        }
        Some(index)
    }

    /// In the order of drawing. `None` if they are too many.
    fn steps_in(&self, view: Area, layout: &Layout) -> Option<Vec<usize>> {
        let margin = Point::from(layout.cell_size) * (BLOCK_CELLS / 2.0);
        let [[left, top], [right, bottom]] =
            [view.min - margin, view.max + margin].map(|corner| block_of(corner, layout));
        let is_near = |[x, y]: &[i32; 2]| (left..=right).contains(x) && (top..=bottom).contains(y);
        let near: Vec<_> = if u64::from(left.abs_diff(right)) * u64::from(top.abs_diff(bottom))
            < self.blocks.len() as u64
            && left < right
            && top < bottom
        {
            (top..=bottom).flat_map(|y| (left..=right).filter_map(move |x| self.blocks.get(&[x, y]))).collect()
        } else {
            self.blocks.iter().filter(|(block, _)| is_near(block)).map(|(_, steps)| steps).collect()
        };
        if near.iter().map(|steps| steps.len()).sum::<usize>() > MOST_IN_VIEW {
            return None;
        }
        let mut steps: Vec<_> = near.into_iter().flatten().chain(&self.unbound).copied().collect();
        steps.sort_unstable();
        Some(steps)
    }
}

fn block_of(point: Point, layout: &Layout) -> [i32; 2] {
    [(point.x, 0), (point.y, 1)].map(|(along, axis)| (along / (layout.cell_size[axis] * BLOCK_CELLS)).floor() as i32)
}

/// Before it is turned.
fn bounds_of(stamp: &Stamp, at: Point) -> Area {
    Area::from_corner(at + stamp.corner.into(), stamp.size.into())
}

/// Just `at`, unless the layer repeats.
fn copies(at: Point, stamp: &Stamp, repeats: [bool; 2], view: Area) -> impl Iterator<Item = Point> {
    let own = bounds_of(stamp, at);
    let indices = |axis: usize, first: f64, least: f64, most: f64| {
        let index = |along: f64| ((along - first) / stamp.size[axis]).floor();
        let from = index(least).max(index((least + most) / 2.0) - MOST_REPEATS / 2.0);
        if repeats[axis] { from as i32..=index(most).min(from + MOST_REPEATS) as i32 } else { 0..=0 }
    };
    let columns = indices(0, own.min.x, view.min.x, view.max.x);
    let size = Point::from(stamp.size);
    indices(1, own.min.y, view.min.y, view.max.y)
        .flat_map(move |row| columns.clone().map(move |column| at + times([column, row].into(), size)))
}

fn color_of([red, green, blue, alpha]: [f32; 4], opacity: f32) -> Color {
    Color([red, green, blue, alpha * opacity].map(|channel| (channel * 255.0).round() as u8))
}

fn mean_color(Sprite { image, region: [left, top, width, height], .. }: Sprite) -> [u8; 4] {
    let rows = image.rgba.as_chunks::<4>().0.chunks(image.size[0]).skip(top).take(height);
    let mut sums = [0_u64; 4];
    for pixel in rows.flat_map(|row| &row[left..left + width]) {
        let [red, green, blue, opacity] = pixel.map(u64::from);
        sums = [sums[0] + red * opacity, sums[1] + green * opacity, sums[2] + blue * opacity, sums[3] + opacity];
    }
    let [red, green, blue] = [0, 1, 2].map(|channel| sums[channel] / sums[3].max(1));
    [red, green, blue, sums[3] / (width * height).max(1) as u64].map(|channel| channel as u8)
}
