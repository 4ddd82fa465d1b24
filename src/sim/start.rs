//! What a run starts from and what can change along it, in a form that needs no game.

use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Engine;
use crate::base::{Error, files, words};
use crate::game::random::Streams;
use crate::game::{LevelReport, LevelRequest};
use crate::inspect::{Comparison, Difference, Document, Path, Value};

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

    pub fn of_tuning_file(path: &std::path::Path, engine: &dyn Engine) -> Result<Self, Error> {
        let document = engine.parse_tuning(&files::read_text(path)?).map_err(|error| error.in_file(path))?;
        Ok(Self { name: files::name_of(path), document })
    }

    pub fn of_preset(wanted: &str, engine: &dyn Engine) -> Result<Self, Error> {
        let presets = &engine.facts().tuning.presets;
        let unknown = || {
            Error::new(format!("the game has no preset `{wanted}`"))
                .mend(words::suggest(wanted, presets.iter().map(|(name, _)| name.as_str())))
        };
        let (name, document) =
            presets.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).cloned().ok_or_else(unknown)?;
        Ok(Self { name, document })
    }

    /// This tuning with the values in place.
    pub fn with_values(mut self, values: &[Assignment], engine: &dyn Engine) -> Result<Self, Error> {
        for Assignment { field, value } in values {
            let edit = || {
                let mut tree = engine.tuning_value(&self.document)?;
                tree.set(field, value.clone())?;
                engine.encode_tuning(&tree)
            };
            self.document = edit().map_err(|error| error.during(format!("setting {field}={}", value.plain())))?;
        }
        Ok(self)
    }

    pub fn label(&self) -> &str {
        if self.name.is_empty() { "built in" } else { self.name.trim_start_matches('#') }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Start {
    pub seed: u64,
    pub players: usize,
    pub level: Content,
    pub tuning: Content,
    /// For a part cut from a longer run: the state that stands in for a new game.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub snapshot: Option<SavedState>,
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
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    pub field: Path,
    pub value: Value,
}

impl Assignment {
    /// What turns `old` into `new`. A list or map that gained or lost an entry is assigned whole.
    pub fn between(old: &Value, new: &Value) -> Vec<Self> {
        let whole = |Difference { path, a, b }| if a.is_some() && b.is_some() { path } else { path.parent() };
        let fields: BTreeSet<Path> = Comparison::default().differences(old, new).into_iter().map(whole).collect();
        fields.into_iter().filter_map(|field| Some(Self { value: new.get(&field.0)?.clone(), field })).collect()
    }
}

impl FromStr for Assignment {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let malformed = || Error::new("there is no `=`").mend("Write FIELD=VALUE, as in gravity=0.4.");
        let (field, value) = text.split_once('=').ok_or_else(malformed)?;
        Ok(Self { field: Path::parse(field)?, value: Value::parse_literal(value) })
    }
}

/// The parts of a set-up that a user asked for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overrides {
    pub level: Option<LevelRequest>,
    pub tuning: Option<PathBuf>,
    pub preset: Option<String>,
    pub values: Vec<Assignment>,
    pub seed: Option<u64>,
    pub players: Option<usize>,
    /// No override by itself: where a level that is loaded finds the game's library.
    pub library: Option<PathBuf>,
}

impl Overrides {
    pub fn is_empty(&self) -> bool {
        let Self { level, values, seed, players, .. } = self;
        level.is_none() && !self.replaces_tuning() && values.is_empty() && seed.is_none() && players.is_none()
    }

    pub fn level_request(&self, usual_seed: u64) -> Option<LevelRequest> {
        self.level.clone().map(|request| LevelRequest {
            seed: self.seed.unwrap_or(usual_seed),
            library: self.library.clone(),
            ..request
        })
    }

    pub fn replaces_tuning(&self) -> bool {
        self.tuning.is_some() || self.preset.is_some()
    }

    /// `base` with the overrides in place, and the level loader's report.
    pub fn apply(&self, engine: &dyn Engine, base: Start) -> Result<(Start, LevelReport), Error> {
        let (level, report) = match &self.level_request(base.seed) {
            Some(request) => {
                let (level, report) = engine.load_level(request);
                (level?, report)
            }
            None => (base.level, LevelReport::default()),
        };
        let tuning = match (&self.tuning, &self.preset) {
            (_, Some(name)) => Content::of_preset(name, engine)?,
            (Some(path), _) => Content::of_tuning_file(path, engine)?,
            (None, None) => base.tuning,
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
        let tuning = tuning.with_values(&self.values, engine)?;
        Ok((Start { seed: self.seed.unwrap_or(base.seed), players, level, tuning, snapshot: base.snapshot }, report))
    }
}
