//! Levels, tunings, edits and saved states on the wire.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::value::Base64;
use super::{Decimal, WireValue};
use crate::base::{Error, ErrorDetails, Tick};
use crate::game::random::{ParkMiller, Streams};
use crate::game::{LayerReport, LevelReport, LevelRequest};
use crate::inspect::{CborValue, Name, Path};
use crate::sim::{Change, Content, SavedState, Start};

/// A level, a tuning or a state. Only a game that says that it reads CBOR is sent any.
#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Data {
    Json(WireValue),
    Cbor(Base64),
}

impl Default for Data {
    fn default() -> Self {
        Self::Json(WireValue::default())
    }
}

impl Data {
    pub fn cbor(cbor: &CborValue) -> Self {
        Self::Cbor(Base64(cbor.bytes().to_vec()))
    }

    pub fn of(cbor: &CborValue, reads_cbor: bool) -> Result<Self, Error> {
        Ok(if reads_cbor { Self::cbor(cbor) } else { Self::Json(WireValue(cbor.value()?)) })
    }

    pub fn into_cbor(self) -> Result<CborValue, Error> {
        match self {
            Self::Json(WireValue(value)) => CborValue::of(&value),
            Self::Cbor(Base64(bytes)) => Ok(CborValue::from_bytes(bytes)),
        }
    }

    fn into_content(self) -> Result<Content, Error> {
        Ok(Content::new(String::new(), self.into_cbor()?))
    }
}

#[derive(Serialize, Deserialize)]
pub struct WireSetup {
    seed: Decimal<u64>,
    players: usize,
    level: Data,
    tuning: Data,
}

impl WireSetup {
    pub fn of(start: &Start, reads_cbor: bool) -> Result<Self, Error> {
        Ok(Self {
            seed: Decimal(start.seed),
            players: start.players,
            level: Data::of(&start.level.cbor, reads_cbor)?,
            tuning: Data::of(&start.tuning.cbor, reads_cbor)?,
        })
    }

    pub fn into_start(self, from: Option<WireSavedState>) -> Result<Start, Error> {
        let Decimal(seed) = self.seed;
        Ok(Start {
            seed,
            players: self.players,
            level: self.level.into_content()?,
            tuning: self.tuning.into_content()?,
            snapshot: from.map(|saved| saved.into_saved(seed)).transpose()?,
        })
    }
}

#[derive(Serialize, Deserialize)]
pub struct WireSavedState {
    state: Data,
    /// The last value of each random stream that has been used.
    #[serde(default)]
    streams: Vec<(Name, ParkMiller)>,
    #[serde(default)]
    tick: Tick,
    view: Option<Data>,
}

impl WireSavedState {
    pub fn of(saved: &SavedState, reads_cbor: bool) -> Result<Self, Error> {
        Ok(Self {
            state: Data::of(&saved.state, reads_cbor)?,
            streams: saved.streams.generators().to_vec(),
            tick: saved.streams.tick,
            view: saved.view.as_ref().map(|view| Data::of(view, reads_cbor)).transpose()?,
        })
    }

    pub fn into_saved(self, seed: u64) -> Result<SavedState, Error> {
        Ok(SavedState {
            state: self.state.into_cbor()?,
            streams: Streams::resumed(seed, self.streams, self.tick),
            view: self.view.map(Data::into_cbor).transpose()?,
        })
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WireChange {
    Level(Data),
    Tuning(Data),
    State { path: Path, value: Data, keeps_markers: bool },
}

impl WireChange {
    pub fn of(change: &Change, reads_cbor: bool) -> Result<Self, Error> {
        Ok(match change {
            Change::Level(level) => Self::Level(Data::of(&level.cbor, reads_cbor)?),
            Change::Tuning(tuning) => Self::Tuning(Data::of(&tuning.cbor, reads_cbor)?),
            Change::State { path, value, keeps_markers } => {
                Self::State { path: path.clone(), value: Data::of(value, reads_cbor)?, keeps_markers: *keeps_markers }
            }
        })
    }

    pub fn into_change(self) -> Result<Change, Error> {
        Ok(match self {
            Self::Level(level) => Change::Level(level.into_content()?),
            Self::Tuning(tuning) => Change::Tuning(tuning.into_content()?),
            Self::State { path, value, keeps_markers } => {
                Change::State { path, value: value.into_cbor()?, keeps_markers }
            }
        })
    }
}

/// A [`LevelRequest`]. Its paths are absolute, because the child runs in the project's folder.
#[derive(Serialize, Deserialize)]
pub struct LevelQuery {
    /// `None` for a built-in level.
    path: Option<PathBuf>,
    part: Option<String>,
    mapping: Option<PathBuf>,
    library: Option<PathBuf>,
    seed: Decimal<u64>,
}

impl LevelQuery {
    pub fn of(request: &LevelRequest) -> Self {
        let absolute = |path: &PathBuf| std::path::absolute(path).ok();
        Self {
            path: absolute(&request.path),
            part: request.part.clone(),
            mapping: request.mapping.as_ref().and_then(absolute),
            library: request.library.as_ref().and_then(absolute),
            seed: Decimal(request.seed),
        }
    }

    pub fn into_request(self) -> LevelRequest {
        let Self { path, part, mapping, library, seed: Decimal(seed) } = self;
        LevelRequest { path: path.unwrap_or_default(), part, mapping, library, seed }
    }
}

/// A load that fails still says which files it read, so that those are watched.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct LoadedLevel {
    level: Data,
    error: Option<ErrorDetails>,
    name: String,
    imported_from: Option<String>,
    layers: Vec<LayerReport>,
    notes: Vec<String>,
    warnings: Vec<String>,
    /// Only a Rust child has the importer.
    #[serde(skip_serializing_if = "Option::is_none")]
    map: Option<std::sync::Arc<crate::game::MapReport>>,
    parts: Vec<String>,
    files: Vec<PathBuf>,
}

impl LoadedLevel {
    pub fn of(level: Result<Content, Error>, report: LevelReport) -> Self {
        let LevelReport { name, imported_from, layers, notes, warnings, map, parts, files } = report;
        Self {
            level: level.as_ref().map(|level| Data::cbor(&level.cbor)).unwrap_or_default(),
            error: level.err().map(Error::into_details),
            name,
            imported_from: imported_from.map(str::to_owned),
            layers,
            notes,
            warnings,
            map,
            parts,
            files,
        }
    }

    #[cfg(feature = "cli")]
    pub fn into_parts(self) -> (Result<CborValue, Error>, LevelReport) {
        let Self { level, error, name, imported_from, layers, notes, warnings, map, parts, files } = self;
        let imported_from = imported_from.and_then(|editor| crate::base::intern(&editor).ok());
        let level = error.map_or_else(|| level.into_cbor(), |error| Err(Error::from_details(error)));
        (level, LevelReport { name, imported_from, layers, notes, warnings, map, parts, files })
    }
}
