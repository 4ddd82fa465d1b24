//! Writing what the user has picked in the window into the mapping file, with its comments kept.

use std::collections::BTreeMap;

use super::mapping::Mapping;
use crate::base::{Error, Output, disk, files};
use crate::game::{MapReport, Meaning, Subject};
use crate::inspect::ron_text;

const NEW_FILE: &str = "// What this map's layers, tiles and objects mean to Tickscope.\n(\n)\n";

#[derive(Clone, Debug, PartialEq)]
pub enum MapChoice {
    /// `None` leaves them to the rules again.
    Meaning(Vec<Subject>, Option<Meaning>),
    /// A cell of the tile map.
    Start(Option<[i32; 2]>),
}

impl MapChoice {
    /// A file that serves the whole folder is left as it is, and the map gets a copy of its own.
    pub fn save(&self, report: &MapReport) -> Result<(), Error> {
        let own = &report.mapping_file;
        if !disk::exists(own) {
            let shared = report
                .mapping_in_use
                .as_deref()
                .filter(|path| disk::exists(path))
                .map(files::read_bytes)
                .transpose()?;
            Output::file(own).write(&shared.unwrap_or(NEW_FILE.into()))?;
        }
        let old: Mapping = ron_text::parse_or_default(&files::read_text(own)?).map_err(|error| error.in_file(own))?;
        let mut new = old.clone();
        self.apply(&mut new, report);
        let says_it = |text: &str| ron_text::parse_or_default::<Mapping>(text).is_ok_and(|read| read == new);
        let text = ron_text::patched_file(own, &ron_text::one_line(&old)?, &ron_text::one_line(&new)?, says_it)?;
        Output::file(own).write(text.as_bytes())
    }

    fn apply(&self, mapping: &mut Mapping, report: &MapReport) {
        match self {
            Self::Meaning(subjects, meaning) => subjects.iter().for_each(|subject| give(mapping, subject, *meaning)),
            Self::Start(cell) => {
                let as_edited = cell.map(|[column, row]| (column + report.origin[0], row + report.origin[1]));
                match &report.level {
                    Some(level) => set(&mut mapping.starts, level.clone(), as_edited),
                    None => mapping.start = as_edited,
                }
            }
        }
    }
}

fn give(mapping: &mut Mapping, subject: &Subject, meaning: Option<Meaning>) {
    match subject.clone() {
        Subject::Layer(name) => set(&mut mapping.layers, name, meaning),
        Subject::RestOfLayer(name) => set(&mut mapping.defaults, name, meaning),
        Subject::Name(name) => set(&mut mapping.names, name, meaning),
        Subject::Object(id) => set(&mut mapping.objects, id, meaning),
        Subject::Tile(tileset, id) => {
            let key =
                mapping.tilesets.keys().find(|own| own.eq_ignore_ascii_case(&tileset)).cloned().unwrap_or(tileset);
            let tiles = mapping.tilesets.entry(key).or_default();
            if meaning.is_none() && !tiles.contains_key(&id) {
                mapping.tiles.remove(&id);
            }
            set(tiles, id, meaning);
            mapping.tilesets.retain(|_, tiles| !tiles.is_empty());
        }
    }
}

fn set<K: Ord, V>(table: &mut BTreeMap<K, V>, key: K, value: Option<V>) {
    match value {
        Some(value) => table.insert(key, value),
        None => table.remove(&key),
    };
}
