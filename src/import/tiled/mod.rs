//! Tiled maps, with their tilesets and templates, each in XML or in JSON.

mod element;
mod validate;

use std::collections::HashMap;
use std::io::Cursor;
use std::path::Path;

use ::tiled::{
    ChunkData, Layer, LayerType, ObjectAlignment, ObjectShape, Properties, PropertyValue, TileLayer, Tileset,
};

use super::SAVE_AGAIN;
use super::raw_map::{Grid, GridKind, Labels, Object, ObjectLayer, Outline, RawMap, TileKind, check_size};
use crate::base::Error;
use crate::game::Loader;
use crate::game::scene::Point;

/// Properties whose value, not whose name, says what a thing is.
const NAMING_PROPERTIES: [&str; 6] = ["type", "kind", "class", "tag", "name", "collision"];

pub fn read(loader: &mut Loader) -> Result<RawMap, Error> {
    let path = loader.path().to_owned();
    let name = loader.report.name.clone();
    let map = ::tiled::Loader::with_reader(Files(loader)).load_tmx_map(path).map_err(|error| match error {
        ::tiled::Error::ResourceLoadingError { err, .. } => err.downcast().map_or_else(Error::new, |own| *own),
        other => Error::new(other).help(SAVE_AGAIN),
    })?;
    let cell_size = [map.tile_width.max(1), map.tile_height.max(1)].into();
    let size = [map.width, map.height];
    let size = (!map.infinite()).then_some(size);
    let raw_map = RawMap { name, cell_size, size, kinds: Vec::new(), grids: Vec::new(), object_layers: Vec::new() };
    let mut builder = RawMapBuilder { raw_map, known: HashMap::new() };
    map.layers().try_for_each(|layer| builder.layer(layer, Point::default(), &[]))?;
    Ok(builder.raw_map)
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

struct RawMapBuilder {
    raw_map: RawMap,
    /// By the tileset's address and the tile's id.
    known: HashMap<(usize, u32), usize>,
}

impl RawMapBuilder {
    fn layer(&mut self, layer: Layer<'_>, outer_offset: Point, outer_claims: &[String]) -> Result<(), Error> {
        let offset = outer_offset + [layer.offset_x, layer.offset_y].into();
        let mut labels = labels(&layer.name, &layer.user_type, &layer.properties);
        labels.claims.extend_from_slice(outer_claims);
        match layer.layer_type() {
            LayerType::Tiles(tiles) => self.tiles(&tiles, labels, offset)?,
            LayerType::Objects(objects) => {
                let objects = objects.objects().filter_map(|object| self.object(&object, offset)).collect();
                self.raw_map.object_layers.push(ObjectLayer { labels, objects });
            }
            LayerType::Group(group) => {
                group.layers().try_for_each(|inner| self.layer(inner, offset, &labels.claims))?
            }
            LayerType::Image(_) => {}
        }
        Ok(())
    }

    fn tiles(&mut self, layer: &TileLayer<'_>, labels: Labels, offset: Point) -> Result<(), Error> {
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
            .filter_map(|[x, y]| layer.get_tile(x, y).map(|tile| ([x, y], self.kind(tile.get_tileset(), tile.id()))))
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
        self.raw_map.grids.push(Grid { labels, kind: GridKind::Tiles, origin, cell_size, size, cells });
        Ok(())
    }

    fn kind(&mut self, tileset: &Tileset, id: u32) -> usize {
        *self.known.entry((std::ptr::from_ref(tileset).addr(), id)).or_insert_with(|| {
            let tile = tileset.get_tile(id);
            let shapes =
                tile.as_ref().and_then(|tile| tile.collision.as_ref()).map_or(&[][..], |shapes| shapes.object_data());
            let mut labels =
                tile.as_ref().map(|tile| labels("", &tile.user_type, &tile.properties)).unwrap_or_default();
            labels.claims.extend(shapes.iter().map(|shape| shape.user_type.clone()));
            let tileset = tileset.name.clone();
            let has_collision_shape = !shapes.is_empty();
            self.raw_map.kinds.push(TileKind { id, tileset, labels, has_collision_shape, stated: None });
            self.raw_map.kinds.len() - 1
        })
    }

    fn object(&mut self, object: &::tiled::Object<'_>, offset: Point) -> Option<Object> {
        let points = |points: &[(f32, f32)]| points.iter().copied().map(Point::from).collect();
        let outline = match &object.shape {
            ObjectShape::Rect { width, height }
            | ObjectShape::Ellipse { width, height }
            | ObjectShape::Capsule { width, height } => {
                let is_unsized_tile = object.get_tile().is_some() && *width == 0.0;
                let size = if is_unsized_tile { self.raw_map.cell_size } else { [*width, *height].into() };
                let [left, top] =
                    object.get_tile().map_or([0.0; 2], |tile| anchor(tile.get_tileset().object_alignment));
                Outline::rectangle([-left * size.x, -top * size.y].into(), size)
            }
            ObjectShape::Polygon { points: corners } => Outline::Area(points(corners)),
            ObjectShape::Polyline { points: corners } => Outline::Line(points(corners)),
            ObjectShape::Point(..) => Outline::Point(Point::default()),
            ObjectShape::Text { .. } => return None,
        };
        let (sine, cosine) = f64::from(object.rotation).to_radians().sin_cos();
        let at = offset + [object.x, object.y].into();
        Some(Object {
            labels: labels(&object.name, &object.user_type, &object.properties),
            tile: object.get_tile().map(|tile| self.kind(tile.get_tileset(), tile.id())),
            outline: outline.map(|Point { x, y }| at + [x * cosine - y * sine, x * sine + y * cosine].into()),
        })
    }
}

/// Where in a tile object its position lies, as shares of its size.
fn anchor(alignment: ObjectAlignment) -> [f64; 2] {
    match alignment {
        ObjectAlignment::TopLeft => [0.0, 0.0],
        ObjectAlignment::Top => [0.5, 0.0],
        ObjectAlignment::TopRight => [1.0, 0.0],
        ObjectAlignment::Left => [0.0, 0.5],
        ObjectAlignment::Center => [0.5, 0.5],
        ObjectAlignment::Right => [1.0, 0.5],
        ObjectAlignment::Unspecified | ObjectAlignment::BottomLeft => [0.0, 1.0],
        ObjectAlignment::Bottom => [0.5, 1.0],
        ObjectAlignment::BottomRight => [1.0, 1.0],
    }
}

fn labels(name: &str, class: &str, properties: &Properties) -> Labels {
    let mut labels = Labels { class: class.to_owned(), ..Labels::named(name) };
    for (name, value) in properties {
        let PropertyValue::StringValue(value) = value else { continue };
        match value.to_lowercase().as_str() {
            "true" | "1" | "yes" => labels.claims.push(name.clone()),
            "false" | "0" | "no" => labels.denials.push(name.clone()),
            _ if NAMING_PROPERTIES.iter().any(|naming| naming.eq_ignore_ascii_case(name)) => {
                labels.claims.push(value.clone())
            }
            _ => {}
        }
    }
    // Properties come in no order.
    labels.claims.sort();
    labels.denials.sort();
    labels
}
