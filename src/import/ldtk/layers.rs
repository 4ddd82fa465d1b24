//! The layers of an LDtk level: its values, its tiles, the tiles that its rules have placed, and its entities.

use std::collections::HashMap;
use std::path::Path;

use super::file::{Definitions, Layer, LdtkEntity, Tile, Tileset};
use crate::base::Error;
use crate::game::scene::{Area, Point};
use crate::import::SAVE_AGAIN;
use crate::import::raw_map::{
    Cutout, Grid, GridKind, Labels, Look, Object, ObjectLayer, Outline, RawMap, Region, Style, TileKind, check_size,
};

pub struct LayerReader<'a> {
    pub defs: &'a Definitions,
    /// The project's.
    pub folder: &'a Path,
}

impl LayerReader<'_> {
    pub fn add(&self, layer: &Layer, depth: usize, map: &mut RawMap) -> Result<(), Error> {
        check_size([layer.columns.into(), layer.rows.into()])?;
        let definition = self.defs.layers.iter().find(|definition| definition.uid == layer.layer_def_uid);
        // LDtk's factor is how far a layer moves with the camera, and Tiled's how far against it.
        let factors = definition.map(|own| [own.parallax_factor_x, own.parallax_factor_y]).unwrap_or_default();
        let style = Style {
            depth,
            is_visible: layer.visible != Some(false),
            tint: [1.0, 1.0, 1.0, layer.opacity.unwrap_or(1.0)],
            parallax: factors.map(|factor| 1.0 - factor.unwrap_or(0.0)),
        };
        let origin = Point { x: layer.offset_x, y: layer.offset_y };
        let cell_size = [layer.cell_pixels.max(1); 2].into();
        let grid = |name: &str, kind, cells| Grid {
            labels: Labels::named(name),
            kind,
            origin,
            cell_size,
            size: [layer.columns, layer.rows],
            cells,
            style,
        };
        let tiles: Vec<_> = layer.grid_tiles.iter().chain(&layer.auto_layer_tiles).flatten().collect();
        match layer.kind.as_str() {
            "Entities" => {
                let objects =
                    layer.entity_instances.iter().flatten().map(|entity| self.object(entity, origin)).collect();
                map.object_layers.push(ObjectLayer {
                    labels: Labels::named(&layer.name),
                    objects,
                    style,
                    is_top_down: false,
                });
            }
            "IntGrid" => {
                map.grids.push(grid(&layer.name, GridKind::IntGrid, self.values(layer, &mut map.kinds)?));
                if !tiles.is_empty() {
                    map.grids.push(grid(
                        &format!("{} (tiles)", layer.name),
                        GridKind::Art,
                        self.tiles(layer, &tiles, &mut map.kinds),
                    ));
                }
            }
            _ => map.grids.push(grid(&layer.name, GridKind::Art, self.tiles(layer, &tiles, &mut map.kinds))),
        }
        Ok(())
    }

    fn values(&self, layer: &Layer, kinds: &mut Vec<TileKind>) -> Result<Vec<([u32; 2], usize)>, Error> {
        let values: Vec<(u32, u32)> = match &layer.int_grid_csv {
            Some(values) if values.len() as u64 != u64::from(layer.columns) * u64::from(layer.rows) => {
                let message = format!("it has {} values for {} by {} cells", values.len(), layer.columns, layer.rows);
                return Err(Error::new(message).help(SAVE_AGAIN));
            }
            Some(values) => (0..).zip(values.iter().copied()).filter(|(_, value)| *value != 0).collect(),
            None => layer.int_grid.iter().flatten().map(|cell| (cell.coord_id, cell.v.saturating_add(1))).collect(),
        };
        let columns = layer.columns.max(1);
        let mut known = HashMap::new();
        let cell = |(index, id): (u32, u32)| {
            (
                [index % columns, index / columns],
                *known.entry(id).or_insert_with(|| push(kinds, self.value_kind(layer, id))),
            )
        };
        Ok(values.into_iter().map(cell).collect())
    }

    fn value_kind(&self, layer: &Layer, id: u32) -> TileKind {
        let definition = self.defs.layers.iter().find(|definition| definition.uid == layer.layer_def_uid);
        let mut values =
            (1..).zip(definition.into_iter().flat_map(|definition| definition.int_grid_values.iter().flatten()));
        let name = values
            .find(|(position, own)| own.value.unwrap_or(*position) == id)
            .and_then(|(_, own)| own.identifier.as_deref());
        TileKind {
            id,
            tileset: layer.name.clone(),
            labels: Labels::named(name.unwrap_or_default()),
            ..TileKind::default()
        }
    }

    /// A rule may stack tiles in a cell, and move them off the grid.
    fn tiles(&self, layer: &Layer, tiles: &[&Tile], kinds: &mut Vec<TileKind>) -> Vec<([u32; 2], usize)> {
        let side = layer.cell_pixels.max(1);
        let mut known = HashMap::new();
        let cell = |tile: &&Tile| {
            let cell = tile.px.map(|pixels| pixels.max(0).unsigned_abs().saturating_add(side / 2) / side);
            let offset = [0, 1].map(|axis| i64::from(tile.px[axis]) - i64::from(cell[axis]) * i64::from(side));
            let key = (tile.id, tile.src, tile.flips, tile.opacity.map(f32::to_bits), offset);
            let corner = offset.map(|pixels| pixels as f64).into();
            (cell, *known.entry(key).or_insert_with(|| push(kinds, self.tile_kind(layer, tile, corner))))
        };
        tiles.iter().map(cell).collect()
    }

    fn tile_kind(&self, layer: &Layer, tile: &Tile, corner: Point) -> TileKind {
        let tileset = self.tileset(layer.tileset);
        let tags = tileset.into_iter().flat_map(|tileset| tileset.enum_tags.iter().flatten());
        let claims = tags.filter(|tag| tag.tile_ids.contains(&tile.id)).map(|tag| tag.enum_value_id.clone()).collect();
        let side = tileset.and_then(|tileset| tileset.tile_grid_size).unwrap_or(layer.cell_pixels);
        let cutout = tile.src.and_then(|[left, top]| self.cutout(tileset?, [left, top, side, side]));
        let flip = [tile.flips & 1 != 0, tile.flips & 2 != 0];
        TileKind {
            id: tile.id,
            tileset: tileset.map(|tileset| tileset.identifier.clone()).unwrap_or_default(),
            labels: Labels { claims, ..Labels::default() },
            look: cutout.map(|cutout| Look {
                flip,
                opacity: tile.opacity.unwrap_or(1.0),
                ..Look::still(cutout, corner, None)
            }),
            ..TileKind::default()
        }
    }

    fn tileset(&self, uid: Option<i64>) -> Option<&Tileset> {
        self.defs.tilesets.iter().find(|tileset| Some(tileset.uid) == uid)
    }

    /// `None` for the icons that are inside LDtk.
    fn cutout(&self, tileset: &Tileset, sides: [u32; 4]) -> Option<Cutout> {
        Some(Cutout {
            file: self.folder.join(tileset.rel_path.as_ref()?),
            color_key: None,
            region: Region::Rectangle(sides),
        })
    }

    fn object(&self, entity: &LdtkEntity, origin: Point) -> Object {
        let definition = self.defs.entities.iter().find(|definition| definition.uid == entity.definition);
        let tags = entity.tags.as_ref().or(definition.and_then(|definition| definition.tags.as_ref()));
        let size = Point { x: entity.width, y: entity.height };
        let about_pivot = |size: Point| {
            Area::from_corner(
                origin + entity.px.into() - [entity.pivot[0] * size.x, entity.pivot[1] * size.y].into(),
                size,
            )
        };
        let look = entity.tile.as_ref().and_then(|tile| {
            let sides = tile.src_rect.unwrap_or([tile.x, tile.y, tile.w, tile.h]);
            let own = Point::from([sides[2], sides[3]]);
            let drawn = about_pivot(match definition.and_then(|definition| definition.tile_render_mode.as_deref()) {
                Some("FitInside") => own * (size.x / own.x).min(size.y / own.y),
                Some("FullSizeCropped" | "FullSizeUncropped") => own,
                _ => size,
            });
            let look =
                Look::still(self.cutout(self.tileset(Some(tile.tileset_uid))?, sides)?, drawn.min, Some(drawn.size()));
            Some(Look { opacity: definition.and_then(|definition| definition.tile_opacity).unwrap_or(1.0), ..look })
        });
        Object {
            id: entity.iid.clone(),
            labels: Labels { claims: tags.cloned().unwrap_or_default(), ..Labels::named(&entity.name) },
            tile: None,
            outline: Outline::rectangle(about_pivot(size).min, size),
            look,
        }
    }
}

fn push(kinds: &mut Vec<TileKind>, kind: TileKind) -> usize {
    kinds.push(kind);
    kinds.len() - 1
}
