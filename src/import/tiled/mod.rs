//! Tiled maps, with their tilesets and templates, each in XML or in JSON.

mod element;
mod properties;
mod tiles;
mod validate;

use std::collections::HashMap;
use std::io::Cursor;
use std::path::Path;

use ::tiled::{ChunkData, DrawOrder, Layer, LayerType, TileLayer};

use super::SAVE_AGAIN;
use super::raw_map::{
    Grid, GridKind, ImageLayer, Labels, Look, Object, ObjectLayer, Outline, RawMap, Region, Style, TileKind, check_size,
};
use crate::base::Error;
use crate::game::Loader;
use crate::game::scene::{Area, Point};
use properties::Classes;
use tiles::{Flips, TileRef};

pub fn read(loader: &mut Loader) -> Result<RawMap, Error> {
    let path = loader.path().to_owned();
    let name = loader.report.name.clone();
    let map = ::tiled::Loader::with_reader(Files(loader)).load_tmx_map(path).map_err(|error| match error {
        ::tiled::Error::ResourceLoadingError { err, .. } => err.downcast().map_or_else(Error::new, |own| *own),
        other => Error::new(other).help(SAVE_AGAIN),
    })?;
    let raw_map = RawMap {
        name,
        cell_size: [map.tile_width.max(1), map.tile_height.max(1)].into(),
        size: (!map.infinite()).then_some([map.width, map.height]),
        background: map.background_color.map(channels),
        parallax_origin: [map.parallax_origin_x, map.parallax_origin_y].into(),
        ..RawMap::default()
    };
    let mut builder = RawMapBuilder { raw_map, classes: Classes::find(loader), known: HashMap::new(), depth: 0 };
    map.layers().try_for_each(|layer| builder.layer(layer, &Group::default()))?;
    Ok(builder.raw_map)
}

fn channels(color: ::tiled::Color) -> [u8; 4] {
    [color.red, color.green, color.blue, color.alpha]
}

/// Reads through the loader, so that every file is watched.
struct Files<'a>(&'a mut Loader);

impl ::tiled::ResourceReader for Files<'_> {
    type Resource = Cursor<String>;
    type Error = Error;

    fn read_from(&mut self, path: &Path) -> Result<Cursor<String>, Error> {
        let roots: &[_] = if path == self.0.path() { &["map"] } else { &["tileset", "template"] };
        // Tiled's own automapping tiles are inside Tiled.
        let is_built_in = path.components().any(|part| part.as_os_str() == ":");
        let text = if is_built_in { "<tileset/>".to_owned() } else { self.0.text_of(path)? };
        validate::to_xml(&text, roots).map(Cursor::new).map_err(|error| error.in_file(path))
    }
}

/// What a layer has from the groups that it is in.
#[derive(Default)]
struct Group {
    offset: Point,
    style: Style,
    labels: Labels,
}

struct RawMapBuilder {
    raw_map: RawMap,
    classes: Classes,
    /// By the tileset's address, the tile's id and its flips.
    known: HashMap<(usize, u32, Flips), usize>,
    depth: usize,
}

impl RawMapBuilder {
    fn layer(&mut self, layer: Layer<'_>, outer: &Group) -> Result<(), Error> {
        let offset = outer.offset + [layer.offset_x, layer.offset_y].into();
        let mut labels = self.classes.labels(&layer.name, &layer.user_type, &layer.properties);
        labels.claims.extend_from_slice(&outer.labels.claims);
        labels.groups.clone_from(&outer.labels.groups);
        let mut tint =
            layer.tint_color.map_or([1.0; 4], |color| channels(color).map(|channel| f32::from(channel) / 255.0));
        tint[3] *= layer.opacity;
        self.depth += 1;
        let style = Style {
            depth: self.depth,
            is_visible: outer.style.is_visible && layer.visible,
            tint: std::array::from_fn(|channel| tint[channel] * outer.style.tint[channel]),
            parallax: [
                outer.style.parallax[0] * f64::from(layer.parallax_x),
                outer.style.parallax[1] * f64::from(layer.parallax_y),
            ],
        };
        match layer.layer_type() {
            LayerType::Tiles(tiles) => self.tiles(&tiles, labels, offset, style)?,
            LayerType::Objects(layer) => {
                let objects = layer.objects().filter_map(|object| self.object(&object, offset)).collect();
                let is_top_down = layer.draw_order == DrawOrder::TopDown;
                self.raw_map.object_layers.push(ObjectLayer { labels, objects, style, is_top_down });
            }
            LayerType::Group(layers) => {
                labels.groups.insert(0, layer.name.clone());
                let group = Group { offset, style, labels };
                layers.layers().try_for_each(|inner| self.layer(inner, &group))?;
            }
            LayerType::Image(layer) => {
                let look =
                    layer.image.as_ref().map(|image| Look::still(tiles::cutout(image, Region::Whole), offset, None));
                let repeats = [layer.repeat_x, layer.repeat_y];
                self.raw_map.image_layers.extend(look.map(|look| ImageLayer { look, style, repeats }));
            }
        }
        Ok(())
    }

    fn tiles(&mut self, layer: &TileLayer<'_>, labels: Labels, offset: Point, style: Style) -> Result<(), Error> {
        let blocks: Vec<_> = match layer {
            TileLayer::Finite(finite) => vec![([0, 0], [finite.width() as i32, finite.height() as i32])],
            TileLayer::Infinite(infinite) => {
                let [width, height] = [ChunkData::WIDTH as i32, ChunkData::HEIGHT as i32];
                infinite.chunks().map(|((x, y), _)| ([x * width, y * height], [width, height])).collect()
            }
        };
        let places = blocks.into_iter().flat_map(|([left, top], [width, height])| {
            (top..top + height).flat_map(move |y| (left..left + width).map(move |x| [x, y]))
        });
        let mut filled: Vec<_> = places
            .filter_map(|[x, y]| {
                let tile = layer.get_tile(x, y)?;
                let flips = Flips { horizontal: tile.flip_h, vertical: tile.flip_v, diagonal: tile.flip_d };
                Some(([x, y], self.kind(TileRef { tileset: tile.get_tileset(), id: tile.id(), flips })))
            })
            .collect();
        // Chunks come in no order.
        filled.sort_by_key(|([x, y], _)| (*y, *x));
        let along = |axis: usize| filled.iter().map(move |(cell, _)| cell[axis]);
        let (least, size) = match layer.width().zip(layer.height()) {
            Some(size) => ([0, 0], size.into()),
            None => {
                let least = [0, 1].map(|axis| along(axis).min().unwrap_or(0));
                (least, [0, 1].map(|axis| along(axis).max().map_or(0, |most| most.abs_diff(least[axis]) + 1)))
            }
        };
        check_size(size.map(u64::from))?;
        let cell_size = self.raw_map.cell_size;
        let origin = offset + Point { x: f64::from(least[0]) * cell_size.x, y: f64::from(least[1]) * cell_size.y };
        let cells = filled.iter().map(|([x, y], kind)| ([x.abs_diff(least[0]), y.abs_diff(least[1])], *kind)).collect();
        self.raw_map.grids.push(Grid { labels, kind: GridKind::Tiles, origin, cell_size, size, cells, style });
        Ok(())
    }

    fn kind(&mut self, placed: TileRef<'_>) -> usize {
        let TileRef { tileset, id, flips } = placed;
        *self.known.entry((std::ptr::from_ref(tileset).addr(), id, flips)).or_insert_with(|| {
            let tile = tileset.get_tile(id);
            let mut labels = tile
                .as_ref()
                .map(|tile| self.classes.labels("", &tile.user_type, &tile.properties))
                .unwrap_or_default();
            let shapes = tile.iter().flat_map(|tile| &tile.collision).flat_map(|layer| layer.object_data());
            for shape in shapes.map(|shape| self.classes.labels("", &shape.user_type, &shape.properties)) {
                labels.claims.extend(shape.claims.into_iter().chain([shape.class]).filter(|word| !word.is_empty()));
            }
            let bounds = placed.bounds(self.raw_map.cell_size);
            self.raw_map.kinds.push(TileKind {
                id,
                tileset: tileset.name.clone(),
                labels,
                bounds: Some(bounds),
                collision_shapes: placed.collision_shapes(bounds),
                stated: None,
                look: placed.look(bounds),
            });
            self.raw_map.kinds.len() - 1
        })
    }

    fn object(&mut self, object: &::tiled::Object<'_>, offset: Point) -> Option<Object> {
        let own = tiles::own_outline(object)?;
        let object_tile = object.get_tile();
        let tile = object_tile.as_ref().map(|tile| {
            let flips = Flips { horizontal: tile.flip_h, vertical: tile.flip_v, diagonal: false };
            TileRef { tileset: tile.get_tileset(), id: tile.id(), flips }
        });
        let size = own.bounds().map(Area::size).unwrap_or_default();
        let bounds = tile.map(|tile| tile.object_bounds(size, self.raw_map.cell_size));
        let outline = tiles::in_place(
            &bounds.map_or(own, |bounds| Outline::rectangle(bounds.min, bounds.size())),
            object,
            offset,
        );
        let look = tile.zip(bounds).filter(|_| object.visible).and_then(|(tile, bounds)| {
            let look = tile.look(Area::from_center(outline.bounds()?.center(), bounds.size()))?;
            Some(Look { angle: f64::from(object.rotation).to_radians(), opacity: object.opacity, ..look })
        });
        Some(Object {
            id: (object.id() != 0).then(|| object.id().to_string()),
            labels: self.classes.labels(&object.name, &object.user_type, &object.properties),
            tile: tile.map(|tile| self.kind(tile)),
            outline,
            look,
        })
    }
}
