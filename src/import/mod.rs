//! Maps from level editors, read as a grid of meanings. `docs/levels.md` gives the rules.
//!
//! The reader of each format makes a `RawMap`. `rules` decides what each of its tiles and objects means, `cells`
//! lays them on one grid, `findings` tells how, and `art` packs the pictures. `interpret` joins all that in a [`TileMap`].

mod art;
mod cells;
#[cfg(feature = "window")]
mod choice;
mod csv;
mod findings;
mod hint;
mod interpret;
mod ldtk;
mod mapping;
mod raster;
mod raw_map;
mod rules;
mod tile_map;
mod tiled;

pub use art::MapArt;
#[cfg(feature = "window")]
pub use choice::MapChoice;
pub use tile_map::{MapObject, TileMap};

use std::sync::Arc;

use serde::de::DeserializeOwned;

use crate::base::{Error, files, words};
use crate::game::Loader;
use crate::game::scene::Point;
use mapping::MappingFile;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum MapFormat {
    TiledXml,
    TiledJson,
    Ldtk,
    Csv,
}

impl MapFormat {
    /// By the content, because maps are saved under many extensions.
    fn of(loader: &mut Loader) -> Result<Option<Self>, Error> {
        let text = loader.text()?;
        let path = loader.path().to_owned();
        let is_named = |extensions| files::has_extension(&path, extensions);
        Ok(match text.trim_start().chars().next() {
            _ if is_named(&["ron"]) => None,
            Some('<') => Some(Self::TiledXml),
            Some('{') if text.contains("\"jsonVersion\"") || text.contains("\"layerInstances\"") => Some(Self::Ldtk),
            Some('{') => Some(Self::TiledJson),
            Some('-' | '0'..='9') => Some(Self::Csv),
            _ if is_named(&["tmx"]) => Some(Self::TiledXml),
            _ if is_named(&["tmj", "json"]) => Some(Self::TiledJson),
            _ if is_named(&["ldtk", "ldtkl"]) => Some(Self::Ldtk),
            _ => is_named(&["csv"]).then_some(Self::Csv),
        })
    }

    fn name(self) -> &'static str {
        match self {
            Self::TiledXml => "Tiled",
            Self::TiledJson => "Tiled JSON",
            Self::Ldtk => "LDtk",
            Self::Csv => "CSV",
        }
    }
}

impl Loader {
    /// The level file as a Tiled (TMX or JSON), LDtk or CSV map, or `None` if it is none of those.
    ///
    /// The layers, and the rule by which each was understood, go into the report of `check`.
    pub fn tile_map(&mut self) -> Result<Option<TileMap>, Error> {
        let Some(format) = MapFormat::of(self)? else { return Ok(None) };
        let raw_map = match format {
            MapFormat::TiledXml | MapFormat::TiledJson => tiled::read(self),
            MapFormat::Ldtk => ldtk::read(self),
            MapFormat::Csv => csv::read(self),
        };
        let raw_map = raw_map.map_err(|error| error.in_file(self.path()))?;
        let mapping = MappingFile::find(self)?;
        self.report.imported_from = Some(format.name());
        self.report.name = raw_map.name.clone();
        interpret::interpret(&raw_map, mapping, self).map(Some)
    }

    /// Says how large the game draws a cell of its [`Self::tile_map`], so that the window's overlay lies on it.
    /// Without this, a cell has the editor's size in pixels.
    pub fn set_cell_size(&mut self, size: impl Into<Point>) {
        let Point { x, y } = size.into();
        if let Some(map) = &mut self.report.map {
            Arc::make_mut(map).cell_size = [x, y];
        }
    }
}

fn parse_json<T: DeserializeOwned>(text: &str) -> Result<T, Error> {
    serde_json::from_str(text).map_err(|error| {
        Error::new(words::json_problem(&error)).at(error.line(), error.column().max(1)).help(SAVE_AGAIN)
    })
}

const SAVE_AGAIN: &str = "Save it again from its editor.";
