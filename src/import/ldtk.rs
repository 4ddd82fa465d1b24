//! LDtk projects. Only the fields that are needed are read, because the rest change between versions.

use std::collections::HashMap;

use serde::Deserialize;

use super::raw_map::{Grid, GridKind, Labels, Object, ObjectLayer, Outline, RawMap, TileKind, check_size};
use super::{SAVE_AGAIN, parse_json};
use crate::base::{Error, files};
use crate::game::Loader;
use crate::game::scene::Point;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Project {
    defs: Definitions,
    levels: Vec<Level>,
    worlds: Option<Vec<World>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Definitions {
    layers: Vec<LayerDefinition>,
    tilesets: Vec<Tileset>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct LayerDefinition {
    uid: i64,
    int_grid_values: Option<Vec<GridValue>>,
}

#[derive(Deserialize)]
struct GridValue {
    /// In old files, values count up from 1.
    value: Option<u32>,
    identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Tileset {
    uid: i64,
    identifier: String,
    enum_tags: Option<Vec<EnumTag>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct EnumTag {
    enum_value_id: String,
    tile_ids: Vec<u32>,
}

#[derive(Deserialize)]
struct World {
    identifier: String,
    levels: Vec<Level>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Level {
    identifier: String,
    px_wid: u32,
    px_hei: u32,
    external_rel_path: Option<String>,
    layer_instances: Option<Vec<Layer>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Layer {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__type")]
    kind: String,
    #[serde(rename = "__cWid")]
    columns: u32,
    #[serde(rename = "__cHei")]
    rows: u32,
    #[serde(rename = "__gridSize")]
    cell_pixels: u32,
    #[serde(rename = "__pxTotalOffsetX")]
    offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY")]
    offset_y: f64,
    #[serde(rename = "__tilesetDefUid")]
    tileset: Option<i64>,
    layer_def_uid: i64,
    int_grid_csv: Option<Vec<u32>>,
    /// How files before version 0.8 hold an IntGrid.
    int_grid: Option<Vec<OldCell>>,
    grid_tiles: Option<Vec<Tile>>,
    entity_instances: Option<Vec<LdtkEntity>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct OldCell {
    coord_id: u32,
    v: u32,
}

#[derive(Deserialize)]
struct Tile {
    px: [u32; 2],
    t: u32,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct LdtkEntity {
    #[serde(rename = "__identifier")]
    name: String,
    #[serde(rename = "__pivot")]
    pivot: [f64; 2],
    #[serde(rename = "__tags")]
    tags: Option<Vec<String>>,
    px: [f64; 2],
    width: f64,
    height: f64,
}

pub fn read(loader: &mut Loader) -> Result<RawMap, Error> {
    let text = loader.text()?;
    let Project { defs, mut levels, worlds } = parse_json(&text)?;
    if files::has_extension(loader.path(), &["ldtkl"]) {
        loader.warn(
            "This is one level of an LDtk project, without the names of its values. Open the .ldtk file instead.",
        );
        levels.push(parse_json(&text)?);
    }
    for world in worlds.into_iter().flatten() {
        for mut level in world.levels {
            if levels.iter().any(|other| other.identifier == level.identifier) {
                level.identifier = format!("{}.{}", world.identifier, level.identifier);
            }
            levels.push(level);
        }
    }
    if levels.is_empty() {
        return Err(Error::new("the project has no level").help("Add one in LDtk."));
    }
    let chosen = loader.choose(&levels.iter().map(|level| level.identifier.as_str()).collect::<Vec<_>>())?;
    let mut level = levels.swap_remove(chosen);
    if let Some(relative) = level.external_rel_path.as_ref()
        && level.layer_instances.is_none()
    {
        let path = files::folder_of(loader.path()).join(relative);
        let external = loader.text_of(&path).and_then(|text| parse_json::<Level>(&text));
        level.layer_instances = external.map_err(|error| error.in_file(&path))?.layer_instances;
    }
    raw_map(level, &defs)
}

fn raw_map(level: Level, defs: &Definitions) -> Result<RawMap, Error> {
    let layers = level.layer_instances.unwrap_or_default();
    let mut kinds = Vec::new();
    let mut grids = Vec::new();
    for layer in &layers {
        grids
            .extend(layer.grid(defs, &mut kinds).map_err(|error| error.during(format!("the layer `{}`", layer.name)))?);
    }
    let fullest = grids
        .iter()
        .max_by_key(|grid| (grid.kind == GridKind::IntGrid, grid.cells.len() as u64 * grid.cell_size.x.powi(2) as u64));
    let cell_pixels = fullest
        .map(|grid| grid.cell_size.x as u32)
        .or(layers.first().map(|layer| layer.cell_pixels))
        .unwrap_or(16)
        .max(1);
    let size = [level.px_wid, level.px_hei].map(|pixels| pixels.div_ceil(cell_pixels));
    let object_layers = layers.iter().filter_map(Layer::objects).collect();
    Ok(RawMap {
        name: level.identifier,
        cell_size: [cell_pixels; 2].into(),
        size: Some(size),
        kinds,
        grids,
        object_layers,
    })
}

impl Layer {
    fn grid(&self, defs: &Definitions, kinds: &mut Vec<TileKind>) -> Result<Option<Grid>, Error> {
        check_size([self.columns.into(), self.rows.into()])?;
        let columns = self.columns.max(1);
        let cell_pixels = self.cell_pixels.max(1);
        let at = |index: u32| [index % columns, index / columns];
        let (kind, ids): (_, Vec<([u32; 2], u32)>) = match (self.kind.as_str(), &self.int_grid_csv) {
            ("IntGrid", Some(values)) if values.len() as u64 != u64::from(self.columns) * u64::from(self.rows) => {
                let message = format!("it has {} values for {} by {} cells", values.len(), self.columns, self.rows);
                return Err(Error::new(message).help(SAVE_AGAIN));
            }
            ("IntGrid", Some(values)) => (
                GridKind::IntGrid,
                (0..).map(at).zip(values.iter().copied()).filter(|(_, value)| *value != 0).collect(),
            ),
            ("IntGrid", None) => (
                GridKind::IntGrid,
                self.int_grid.iter().flatten().map(|cell| (at(cell.coord_id), cell.v.saturating_add(1))).collect(),
            ),
            ("Tiles", _) => (
                GridKind::Art,
                self.grid_tiles
                    .iter()
                    .flatten()
                    .map(|tile| (tile.px.map(|pixels| pixels / cell_pixels), tile.t))
                    .collect(),
            ),
            _ => return Ok(None),
        };
        let mut known = HashMap::new();
        let mut index_of = |id| {
            *known.entry(id).or_insert_with(|| {
                kinds.push(if kind == GridKind::IntGrid {
                    self.value_kind(id, defs)
                } else {
                    self.tile_kind(id, defs)
                });
                kinds.len() - 1
            })
        };
        let cells = ids.into_iter().map(|(cell, id)| (cell, index_of(id))).collect();
        let labels = Labels::named(&self.name);
        let cell_size = [cell_pixels; 2].into();
        Ok(Some(Grid { labels, kind, origin: self.offset(), cell_size, size: [self.columns, self.rows], cells }))
    }

    fn value_kind(&self, id: u32, defs: &Definitions) -> TileKind {
        let definition = defs.layers.iter().find(|definition| definition.uid == self.layer_def_uid);
        let mut values =
            (1..).zip(definition.into_iter().flat_map(|definition| definition.int_grid_values.iter().flatten()));
        let name = values
            .find(|(position, own)| own.value.unwrap_or(*position) == id)
            .and_then(|(_, own)| own.identifier.as_deref());
        TileKind {
            id,
            tileset: self.name.clone(),
            labels: Labels::named(name.unwrap_or_default()),
            ..TileKind::default()
        }
    }

    fn tile_kind(&self, id: u32, defs: &Definitions) -> TileKind {
        let tileset = defs.tilesets.iter().find(|tileset| Some(tileset.uid) == self.tileset);
        let tags = tileset.into_iter().flat_map(|tileset| tileset.enum_tags.iter().flatten());
        let claims = tags.filter(|tag| tag.tile_ids.contains(&id)).map(|tag| tag.enum_value_id.clone()).collect();
        let tileset = tileset.map(|tileset| tileset.identifier.clone()).unwrap_or_default();
        TileKind { id, tileset, labels: Labels { claims, ..Labels::default() }, ..TileKind::default() }
    }

    fn objects(&self) -> Option<ObjectLayer> {
        let object = |entity: &LdtkEntity| {
            let from_pivot = Point { x: entity.pivot[0] * entity.width, y: entity.pivot[1] * entity.height };
            Object {
                labels: Labels { claims: entity.tags.clone().unwrap_or_default(), ..Labels::named(&entity.name) },
                tile: None,
                outline: Outline::rectangle(
                    self.offset() + entity.px.into() - from_pivot,
                    [entity.width, entity.height].into(),
                ),
            }
        };
        let objects = self.entity_instances.iter().flatten().map(object).collect();
        (self.kind == "Entities").then(|| ObjectLayer { labels: Labels::named(&self.name), objects })
    }

    fn offset(&self) -> Point {
        Point { x: self.offset_x, y: self.offset_y }
    }
}
