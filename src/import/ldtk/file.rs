//! The JSON of an LDtk project. Only the fields that are needed are read, because the rest change between versions.

use serde::Deserialize;

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Project {
    pub defs: Definitions,
    pub levels: Vec<Level>,
    pub worlds: Option<Vec<World>>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Definitions {
    pub layers: Vec<LayerDefinition>,
    pub tilesets: Vec<Tileset>,
    pub entities: Vec<EntityDefinition>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct LayerDefinition {
    pub uid: i64,
    pub int_grid_values: Option<Vec<GridValue>>,
    pub parallax_factor_x: Option<f64>,
    pub parallax_factor_y: Option<f64>,
}

#[derive(Deserialize)]
pub struct GridValue {
    /// In old files, values count up from 1.
    pub value: Option<u32>,
    pub identifier: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Tileset {
    pub uid: i64,
    pub identifier: String,
    pub rel_path: Option<String>,
    pub tile_grid_size: Option<u32>,
    pub enum_tags: Option<Vec<EnumTag>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct EnumTag {
    pub enum_value_id: String,
    pub tile_ids: Vec<u32>,
}

#[derive(Deserialize)]
pub struct World {
    pub identifier: String,
    pub levels: Vec<Level>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Level {
    pub identifier: String,
    pub px_wid: u32,
    pub px_hei: u32,
    #[serde(rename = "__bgColor")]
    pub background_color: Option<String>,
    pub bg_rel_path: Option<String>,
    #[serde(rename = "__bgPos")]
    pub background: Option<Background>,
    pub external_rel_path: Option<String>,
    pub layer_instances: Option<Vec<Layer>>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Layer {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__type")]
    pub kind: String,
    #[serde(rename = "__cWid")]
    pub columns: u32,
    #[serde(rename = "__cHei")]
    pub rows: u32,
    #[serde(rename = "__gridSize")]
    pub cell_pixels: u32,
    #[serde(rename = "__pxTotalOffsetX")]
    pub offset_x: f64,
    #[serde(rename = "__pxTotalOffsetY")]
    pub offset_y: f64,
    #[serde(rename = "__tilesetDefUid")]
    pub tileset: Option<i64>,
    #[serde(rename = "__opacity")]
    pub opacity: Option<f32>,
    pub visible: Option<bool>,
    pub layer_def_uid: i64,
    pub int_grid_csv: Option<Vec<u32>>,
    /// How files before version 0.8 hold an IntGrid.
    pub int_grid: Option<Vec<OldCell>>,
    pub grid_tiles: Option<Vec<Tile>>,
    pub auto_layer_tiles: Option<Vec<Tile>>,
    pub entity_instances: Option<Vec<LdtkEntity>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct OldCell {
    pub coord_id: u32,
    pub v: u32,
}

#[derive(Deserialize)]
pub struct Tile {
    pub px: [i32; 2],
    #[serde(rename = "t", default)]
    pub id: u32,
    /// Its top left in the tileset.
    pub src: Option<[u32; 2]>,
    /// The lowest bit flips it left to right, and the next top to bottom.
    #[serde(rename = "f", default)]
    pub flips: u8,
    #[serde(rename = "a")]
    pub opacity: Option<f32>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct LdtkEntity {
    #[serde(rename = "__identifier")]
    pub name: String,
    #[serde(rename = "__pivot")]
    pub pivot: [f64; 2],
    #[serde(rename = "__tags")]
    pub tags: Option<Vec<String>>,
    #[serde(rename = "__tile")]
    pub tile: Option<TileRect>,
    pub iid: Option<String>,
    #[serde(rename = "defUid")]
    pub definition: i64,
    pub px: [f64; 2],
    pub width: f64,
    pub height: f64,
}

/// A rectangle of a tileset.
#[derive(Clone, Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct TileRect {
    pub tileset_uid: i64,
    pub x: u32,
    pub y: u32,
    pub w: u32,
    pub h: u32,
    /// How files before version 1.0 hold the four.
    pub src_rect: Option<[u32; 4]>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct EntityDefinition {
    pub uid: i64,
    pub tags: Option<Vec<String>>,
    pub tile_render_mode: Option<String>,
    pub tile_opacity: Option<f32>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Background {
    pub top_left_px: [f64; 2],
    pub scale: [f64; 2],
    pub crop_rect: [f64; 4],
}
