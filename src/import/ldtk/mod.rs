//! LDtk projects.

mod file;
mod layers;

use super::parse_json;
use super::raw_map::{Cutout, GridKind, ImageLayer, Look, RawMap, Region, Style};
use crate::base::{Error, files};
use crate::game::Loader;
use file::{Background, Level, Project};
use layers::LayerReader;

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
    raw_map(level, &LayerReader { defs: &defs, folder: files::folder_of(loader.path()) })
}

fn raw_map(level: Level, reader: &LayerReader<'_>) -> Result<RawMap, Error> {
    let layers = level.layer_instances.as_deref().unwrap_or_default();
    let mut map = RawMap {
        name: level.identifier.clone(),
        background: level.background_color.as_deref().and_then(color),
        ..RawMap::default()
    };
    // The first layer is on top.
    for (layer, depth) in layers.iter().zip((1..=layers.len()).rev()) {
        reader.add(layer, depth, &mut map).map_err(|error| error.during(format!("the layer `{}`", layer.name)))?;
    }
    let area = |grid: &&super::raw_map::Grid| {
        (grid.kind == GridKind::IntGrid, (grid.cells.len() as f64 * grid.cell_size.x.powi(2)) as u64)
    };
    let of_fullest = map.grids.iter().max_by_key(area).map(|grid| grid.cell_size.x as u32);
    let cell_pixels = of_fullest.or(layers.first().map(|layer| layer.cell_pixels)).unwrap_or(16).max(1);
    map.cell_size = [cell_pixels; 2].into();
    map.size = Some([level.px_wid, level.px_hei].map(|pixels| pixels.div_ceil(cell_pixels)));
    if let Some((file, Background { top_left_px, scale, crop_rect })) = level.bg_rel_path.zip(level.background) {
        let cutout = Cutout {
            file: reader.folder.join(file),
            color_key: None,
            region: Region::Rectangle(crop_rect.map(|side| side.round() as u32)),
        };
        let look =
            Look::still(cutout, top_left_px.into(), Some([crop_rect[2] * scale[0], crop_rect[3] * scale[1]].into()));
        map.image_layers.push(ImageLayer { look, style: Style::default(), repeats: [false; 2] });
    }
    Ok(map)
}

/// Of `#RRGGBB`.
fn color(text: &str) -> Option<[u8; 4]> {
    u32::from_str_radix(text.strip_prefix('#')?, 16).ok().map(|rgb| crate::game::scene::Color::hex(rgb).0)
}
