//! From the layers of a raw map to its art.

use std::collections::HashMap;
use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::MapArt;
use super::atlas::Atlas;
use super::layout::{Layer, Layout, Stamp};
use crate::base::Error;
use crate::game::scene::Point;
use crate::game::{Loader, Meaning};
use crate::import::TileMap;
use crate::import::cells::Origin;
use crate::import::raw_map::{Look, RawMap, Style};

pub type Things = HashMap<Origin, (Meaning, [i32; 2])>;

/// `None` if there is nothing to draw.
pub fn pack(raw_map: &RawMap, map: &TileMap, things: &Things, loader: &mut Loader) -> Option<MapArt> {
    let [cell_width, cell_height] = pair(map.cell_size);
    let shift = Point { x: -f64::from(map.origin[0]) * cell_width, y: -f64::from(map.origin[1]) * cell_height };
    let mut packer = Packer { atlas: Atlas::new(loader), stamps: Vec::new(), layers: Vec::new(), things, shift };
    let are_whole: Vec<_> = (0..raw_map.grids.len()).map(|index| packer.add_tiles(raw_map, index)).collect();
    let has_tiles = !packer.stamps.is_empty();
    (0..raw_map.object_layers.len()).for_each(|index| packer.add_objects(raw_map, index));
    for layer in raw_map.image_layers.iter().filter(|layer| layer.style.is_visible) {
        let stamp = packer.stamp(&layer.look);
        packer
            .add_layer(layer.style, Point::default(), Point::default(), stamp.map(|stamp| ([0, 0], stamp, None)))
            .repeats = layer.repeats;
    }

    let Packer { atlas, stamps, mut layers, .. } = packer;
    let (pages, pieces) = atlas.finish();
    layers.sort_by_key(|(depth, _)| *depth);
    let is_painted_whole = raw_map.grids.iter().all(|grid| grid.cells.is_empty());
    let layout = Layout {
        cell_size: [cell_width, cell_height],
        size: [f64::from(map.size[0]) * cell_width, f64::from(map.size[1]) * cell_height],
        background: raw_map.background,
        parallax_origin: pair(raw_map.parallax_origin + shift),
        shows_terrain: !are_whole.contains(&false) && (has_tiles || is_painted_whole),
        pieces,
        stamps,
        layers: layers.into_iter().map(|(_, layer)| layer).filter(|layer| !layer.steps.is_empty()).collect(),
    };
    let encode = || {
        let pages = pages.iter().map(|page| Ok(Arc::from(BASE64_STANDARD.encode(page.to_png()?))));
        Ok(MapArt {
            layout: layout.to_text()?.into(),
            pages: pages.collect::<Result<_, Error>>()?,
            ..MapArt::default()
        })
    };
    (!layout.layers.is_empty()).then(encode)?.map_err(|error: Error| loader.warn(error.during("the map's art"))).ok()
}

fn pair(Point { x, y }: Point) -> [f64; 2] {
    [x, y]
}

struct Packer<'a> {
    atlas: Atlas<'a>,
    stamps: Vec<Stamp>,
    /// Each with its depth.
    layers: Vec<(usize, Layer)>,
    things: &'a Things,
    /// From the editor's origin to the tile map's.
    shift: Point,
}

impl Packer<'_> {
    fn stamp(&mut self, look: &Look) -> Option<usize> {
        let frames = look.frames.iter().map(|(cutout, time)| Some((self.atlas.piece(cutout)?, *time)));
        let frames: Vec<_> = frames.collect::<Option<_>>()?;
        let own_size = frames.first()?.0.1.map(|side| side as f64);
        self.stamps.push(Stamp {
            frames: frames.iter().map(|((piece, _), time)| (*piece, *time)).collect(),
            corner: pair(look.corner),
            size: look.size.map_or(own_size, pair),
            angle: look.angle,
            flip: look.flip,
            opacity: look.opacity,
        });
        Some(self.stamps.len() - 1)
    }

    /// Returns whether each tile that should have a picture has one.
    fn add_tiles(&mut self, raw_map: &RawMap, index: usize) -> bool {
        let grid = &raw_map.grids[index];
        let mut stamps = HashMap::new();
        let mut placed = Vec::new();
        for (position, (cell, kind)) in grid.cells.iter().enumerate().filter(|_| grid.style.is_visible) {
            let Some(look) = &raw_map.kinds[*kind].look else { continue };
            let stamp = *stamps.entry(kind).or_insert_with(|| self.stamp(look));
            placed.extend(
                stamp.map(|stamp| (cell.map(|index| index as i32), stamp, Some(Origin::Tile(index, position)))),
            );
        }
        self.add_layer(grid.style, grid.origin, grid.cell_size, placed);
        stamps.values().all(Option::is_some)
    }

    fn add_objects(&mut self, raw_map: &RawMap, index: usize) {
        let layer = &raw_map.object_layers[index];
        let mut objects: Vec<_> = layer.objects.iter().enumerate().filter(|_| layer.style.is_visible).collect();
        if layer.is_top_down {
            let bottom =
                |object: &crate::import::raw_map::Object| object.outline.bounds().map_or(0.0, |bounds| bounds.max.y);
            objects.sort_by(|(_, a), (_, b)| bottom(a).total_cmp(&bottom(b)));
        }
        let placed = objects.into_iter().filter_map(|(position, object)| {
            Some(([0, 0], self.stamp(object.look.as_ref()?)?, Some(Origin::Object(index, position))))
        });
        let placed: Vec<_> = placed.collect();
        self.add_layer(layer.style, Point::default(), Point::default(), placed);
    }

    /// Each of `placed` is a cell, a stamp, and what it shows.
    fn add_layer(
        &mut self,
        Style { depth, tint, parallax, .. }: Style,
        origin: Point,
        cell_size: Point,
        placed: impl IntoIterator<Item = ([i32; 2], usize, Option<Origin>)>,
    ) -> &mut Layer {
        let mut layer =
            Layer { tint, parallax, origin: pair(origin + self.shift), cell_size: pair(cell_size), ..Layer::default() };
        let mut last = [0, 0];
        for (cell, stamp, origin) in placed {
            let thing = origin.and_then(|origin| self.things.get(&origin));
            layer.things.extend(thing.map(|(meaning, at)| (layer.steps.len(), *meaning, *at)));
            layer.steps.push((cell[0].wrapping_sub(last[0]), cell[1].wrapping_sub(last[1]), stamp));
            last = cell;
        }
        &mut self.layers.push_mut((depth, layer)).1
    }
}
