//! What a run starts from and what can change along it, in a form that needs no game.

use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Engine;
use crate::base::{Error, files};
use crate::game::random::Streams;
use crate::inspect::{Document, Path, Value, ron_text};

/// A level or a tuning.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Content {
    /// The name of the file that it came from, without its folder; empty for the default.
    pub name: String,
    pub document: Document,
}

impl Content {
    pub fn unnamed<T: Serialize>(value: &T) -> Result<Self, Error> {
        Ok(Self { name: String::new(), document: Document::of(value)? })
    }

    pub fn label(&self) -> &str {
        if self.name.is_empty() { "built in" } else { &self.name }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Start {
    pub seed: u64,
    pub players: usize,
    pub level: Content,
    pub tuning: Content,
}

impl Start {
    pub fn absorb(&mut self, change: &Change) {
        match change {
            Change::Level(level) => self.level = level.clone(),
            Change::Tuning(tuning) => self.tuning = tuning.clone(),
            Change::State { .. } => {}
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Change {
    Level(Content),
    Tuning(Content),
    State { path: Path, value: Document },
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Level(level) => write!(f, "level replaced ({})", level.label()),
            Self::Tuning(tuning) => write!(f, "tuning replaced ({})", tuning.label()),
            Self::State { path, value } => write!(f, "{path} set to {}", value.value().unwrap_or_default().brief()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedState {
    pub state: Document,
    pub streams: Streams,
}

/// `FIELD=VALUE`.
#[derive(Clone, Debug)]
pub struct TuningValue {
    field: Path,
    value: Value,
}

impl FromStr for TuningValue {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let malformed = || Error::new("there is no `=`").mend("Write FIELD=VALUE, as in gravity=0.4.");
        let (field, value) = text.split_once('=').ok_or_else(malformed)?;
        Ok(Self { field: Path::parse(field)?, value: Value::parse_literal(value) })
    }
}

/// The parts of a set-up that a user asked for.
#[derive(Clone, Debug, Default)]
pub struct Overrides {
    pub level: Option<PathBuf>,
    pub tuning: Option<PathBuf>,
    pub values: Vec<TuningValue>,
    pub seed: Option<u64>,
    pub players: Option<usize>,
}

impl Overrides {
    pub fn is_empty(&self) -> bool {
        let Self { level, tuning, values, seed, players } = self;
        level.is_none() && tuning.is_none() && values.is_empty() && seed.is_none() && players.is_none()
    }

    /// `base` with the overrides in place, and the level loader's warnings.
    pub fn apply(&self, engine: &dyn Engine, base: Start) -> Result<(Start, Vec<String>), Error> {
        let (level, warnings) = match &self.level {
            Some(request) => engine.load_level(request)?,
            None => (base.level, Vec::new()),
        };
        let tuning = match &self.tuning {
            Some(path) => {
                let document = engine.parse_tuning(&files::read_text(path)?).map_err(|error| error.in_file(path))?;
                Content { name: files::name_of(path), document }
            }
            None => base.tuning,
        };
        let (players, facts) = (self.players.unwrap_or(base.players), engine.facts());
        if !facts.players.contains(&players) {
            let (least, most) = facts.players.clone().into_inner();
            let mend = if least == most {
                format!("It is for {least}.")
            } else {
                format!("Give --players from {least} to {most}.")
            };
            return Err(Error::new(format!("{} cannot be played by {players}", facts.name)).mend(mend));
        }
        let tuning = self.set_values(engine, tuning)?;
        Ok((Start { seed: self.seed.unwrap_or(base.seed), players, level, tuning }, warnings))
    }

    pub fn set_values(&self, engine: &dyn Engine, mut tuning: Content) -> Result<Content, Error> {
        for TuningValue { field, value } in &self.values {
            let edit = || {
                let mut values = engine.encode_tuning(&tuning.document.value()?)?.value()?;
                values.set(field, value.clone())?;
                engine.encode_tuning(&values)
            };
            tuning.document = edit().map_err(|error| error.during(format!("--set {field}={}", value.plain())))?;
        }
        Ok(tuning)
    }
}

/// An empty file, or one of comments alone, asks for every default.
pub(super) fn parse_tuning<T: serde::de::DeserializeOwned + Default>(text: &str) -> Result<T, Error> {
    let is_blank = text.lines().map(str::trim).all(|line| line.is_empty() || line.starts_with("//"));
    if is_blank { Ok(T::default()) } else { ron_text::parse(text) }
}
