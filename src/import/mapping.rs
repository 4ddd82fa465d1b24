//! The mapping file, in which the user says what a map's layers, tiles and names mean.

use std::collections::BTreeMap;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::raw_map::{Labels, Object, RawMap, TileKind};
use crate::base::{Error, disk, files, words};
use crate::game::{Loader, Meaning, Subject};
use crate::inspect::ron_text;

const FOR_THE_FOLDER: &str = "mapping.ron";

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Mapping {
    pub layers: BTreeMap<String, Meaning>,
    /// For what is in a layer and says nothing of itself.
    pub defaults: BTreeMap<String, Meaning>,
    /// Classes, true properties, IntGrid identifiers and the names of objects.
    pub names: BTreeMap<String, Meaning>,
    pub tiles: BTreeMap<u32, Meaning>,
    pub tilesets: BTreeMap<String, BTreeMap<u32, Meaning>>,
    pub objects: BTreeMap<String, Meaning>,
    pub start: Option<(i32, i32)>,
    /// By level, for a file of several.
    pub starts: BTreeMap<String, (i32, i32)>,
}

pub struct MappingFile {
    pub mapping: Mapping,
    pub in_use: Option<PathBuf>,
    /// The one that is for this map alone, whether or not it exists.
    pub own: PathBuf,
}

impl MappingFile {
    /// The one asked for, or else the one beside the map, or else the folder's.
    pub fn find(loader: &mut Loader) -> Result<Self, Error> {
        let beside = [loader.path().with_extension(FOR_THE_FOLDER), loader.path().with_file_name(FOR_THE_FOLDER)];
        // Watched even while absent, so that making one reloads the map.
        loader.report.files.extend(beside.clone());
        let own = loader.request.mapping.clone().unwrap_or_else(|| beside[0].clone());
        let in_use = loader.request.mapping.clone().or(beside.into_iter().find(|path| disk::is_file(path)));
        let mut mapping = Mapping::default();
        if let Some(path) = &in_use {
            loader.note(format!("Using the mapping file {}.", files::name_of(path)));
            mapping = ron_text::parse_or_default(&loader.text_of(path)?).map_err(|error| error.in_file(path))?;
        }
        Ok(Self { mapping, in_use, own })
    }
}

/// A meaning, and the entry that gives it.
type Entry = Option<(Subject, Meaning)>;

impl Mapping {
    /// By its own name, or by a group's.
    pub fn of_layer(&self, layer: &Labels) -> Entry {
        [&layer.name].into_iter().chain(&layer.groups).find_map(|name| entry(&self.layers, name, Subject::Layer))
    }

    pub fn of_rest(&self, layer: &Labels) -> Entry {
        entry(&self.defaults, &layer.name, Subject::RestOfLayer)
    }

    pub fn of_object(&self, object: &Object) -> Entry {
        object
            .id
            .as_ref()
            .and_then(|id| entry(&self.objects, id, Subject::Object))
            .or_else(|| self.of_names(&object.labels))
    }

    fn of_names(&self, labels: &Labels) -> Entry {
        labels.words().find_map(|word| entry(&self.names, word, Subject::Name))
    }

    pub fn of_tile(&self, tile: &TileKind) -> Entry {
        let in_tileset = look_up(&self.tilesets, &tile.tileset).and_then(|(_, tiles)| tiles.get(&tile.id));
        let by_id = in_tileset.or(self.tiles.get(&tile.id));
        by_id
            .map(|meaning| (Subject::Tile(tile.tileset.clone(), tile.id), *meaning))
            .or_else(|| self.of_names(&tile.labels))
    }

    pub fn start_of(&self, level: &str) -> Option<(i32, i32)> {
        self.starts.get(level).copied().or(self.start)
    }

    /// A warning for each entry that is probably a slip for something in the map. Where the file has several levels,
    /// an entry that is like nothing in this one is taken to be for another.
    pub fn slips(&self, raw_map: &RawMap, has_several_levels: bool) -> Vec<String> {
        let layers = raw_map
            .grids
            .iter()
            .map(|grid| &grid.labels)
            .chain(raw_map.object_layers.iter().map(|layer| &layer.labels));
        let objects = raw_map.object_layers.iter().flat_map(|layer| &layer.objects).map(|object| &object.labels);
        let used: [(_, Vec<_>, Vec<&str>); 3] = [
            (
                "layer",
                self.layers.keys().chain(self.defaults.keys()).collect(),
                layers.flat_map(|labels| labels.groups.iter().chain([&labels.name])).map(String::as_str).collect(),
            ),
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
                if has_several_levels && guess.is_none() {
                    continue;
                }
                slips.push(format!(
                    "The mapping file has the {noun} `{key}`, which this level does not.{}",
                    guess.unwrap_or_default()
                ));
            }
        }
        slips
    }
}

fn entry(table: &BTreeMap<String, Meaning>, name: &str, subject: fn(String) -> Subject) -> Entry {
    look_up(table, name).map(|(key, meaning)| (subject(key.clone()), *meaning))
}

fn look_up<'a, T>(table: &'a BTreeMap<String, T>, name: &str) -> Option<(&'a String, &'a T)> {
    table.get_key_value(name).or_else(|| table.iter().find(|(key, _)| key.eq_ignore_ascii_case(name)))
}
