//! The mapping file, in which the user says what a map's layers, tiles and names mean.

use std::collections::BTreeMap;

use serde::Deserialize;

use super::Meaning;
use super::raw_map::{Labels, RawMap, TileKind};
use crate::base::{Error, files, words};
use crate::game::Loader;
use crate::inspect::ron_text;

const FOR_THE_FOLDER: &str = "mapping.ron";

#[derive(Default, Deserialize)]
#[serde(default)]
pub struct Mapping {
    layers: BTreeMap<String, Meaning>,
    /// Classes, true properties, IntGrid identifiers and the names of objects.
    names: BTreeMap<String, Meaning>,
    tiles: BTreeMap<u32, Meaning>,
    tilesets: BTreeMap<String, BTreeMap<u32, Meaning>>,
    pub start: Option<(i32, i32)>,
}

impl Mapping {
    /// The one asked for, or else the one beside the map, or else the folder's.
    pub fn find(loader: &mut Loader) -> Result<Self, Error> {
        let beside = [loader.path().with_extension(FOR_THE_FOLDER), loader.path().with_file_name(FOR_THE_FOLDER)];
        // Watched even while absent, so that making one reloads the map.
        loader.report.files.extend(beside.clone());
        let Some(path) = loader.request.mapping.clone().or(beside.into_iter().find(|path| path.is_file())) else {
            return Ok(Self::default());
        };
        loader.note(format!("Using the mapping file {}.", files::name_of(&path)));
        ron_text::parse_or_default(&loader.text_of(&path)?).map_err(|error| error.in_file(&path))
    }

    pub fn of_layer(&self, layer: &Labels) -> Option<Meaning> {
        look_up(&self.layers, &layer.name).copied()
    }

    pub fn of_names(&self, labels: &Labels) -> Option<Meaning> {
        labels.words().find_map(|word| look_up(&self.names, word)).copied()
    }

    pub fn of_tile(&self, tile: &TileKind) -> Option<Meaning> {
        let in_tileset = look_up(&self.tilesets, &tile.tileset).and_then(|tiles| tiles.get(&tile.id));
        in_tileset.or(self.tiles.get(&tile.id)).copied().or_else(|| self.of_names(&tile.labels))
    }

    /// A warning for each entry that is probably a slip for something in the map.
    pub fn slips(&self, raw_map: &RawMap) -> Vec<String> {
        let layers = raw_map
            .grids
            .iter()
            .map(|grid| &grid.labels)
            .chain(raw_map.object_layers.iter().map(|layer| &layer.labels));
        let objects = raw_map.object_layers.iter().flat_map(|layer| &layer.objects).map(|object| &object.labels);
        let used: [(_, Vec<_>, Vec<&str>); 3] = [
            ("layer", self.layers.keys().collect(), layers.map(|labels| &*labels.name).collect()),
            (
                "name",
                self.names.keys().collect(),
                raw_map.kinds.iter().map(|kind| &kind.labels).chain(objects).flat_map(Labels::words).collect(),
            ),
            ("tileset", self.tilesets.keys().collect(), raw_map.kinds.iter().map(|kind| &*kind.tileset).collect()),
        ];
        let mut slips = Vec::new();
        for (noun, keys, known) in used {
            for key in keys.into_iter().filter(|key| !known.iter().any(|name| name.eq_ignore_ascii_case(key))) {
                let guess = words::closest(key, known.iter().copied()).map(|name| format!(" Did you mean `{name}`?"));
                slips.push(format!(
                    "The mapping file has the {noun} `{key}`, which this level does not.{}",
                    guess.unwrap_or_default()
                ));
            }
        }
        slips
    }
}

fn look_up<'a, T>(table: &'a BTreeMap<String, T>, name: &str) -> Option<&'a T> {
    table.get(name).or_else(|| table.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)).map(|(_, value)| value))
}
