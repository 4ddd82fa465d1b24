//! What a run starts from and what can change along it, in a form that needs no game.

use std::collections::BTreeMap;
#[cfg(feature = "window")]
use std::collections::BTreeSet;
use std::fmt;
use std::path::PathBuf;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::Backend;
use crate::base::{Error, Tick, files, words};
use crate::game::random::Streams;
use crate::game::{LevelReport, LevelRequest};
use crate::inspect::{CborValue, Path, Value};
#[cfg(feature = "window")]
use crate::inspect::{Differ, Difference};

/// A level or a tuning.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Content {
    /// The name of the file that it came from, without its folder; empty for the default.
    pub name: String,
    #[serde(rename = "document")]
    pub cbor: CborValue,
    /// The values that differ from those in what it is named after, with what they are there.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub was: BTreeMap<Path, String>,
}

impl Content {
    pub fn new(name: String, cbor: CborValue) -> Self {
        Self { name, cbor, was: BTreeMap::new() }
    }

    pub fn unnamed<T: Serialize>(value: &T) -> Result<Self, Error> {
        Ok(Self::new(String::new(), CborValue::of(value)?))
    }

    /// What a game handed to its recorder, which need not be its default.
    pub fn given<T: Serialize + Default>(value: &T) -> Result<Self, Error> {
        let name = if Value::of(value) == Value::of(&T::default()) { "" } else { "set by the game" };
        Ok(Self::new(name.to_owned(), CborValue::of(value)?))
    }

    pub fn of_tuning_file(path: &std::path::Path, backend: &dyn Backend) -> Result<Self, Error> {
        let cbor = backend.parse_tuning(&files::read_text(path)?).map_err(|error| error.in_file(path))?;
        Ok(Self::new(files::name_of(path), cbor))
    }

    pub fn of_preset(wanted: &str, backend: &dyn Backend) -> Result<Self, Error> {
        let presets = &backend.info().tuning.presets;
        let unknown = || {
            Error::new(format!("the game has no preset `{wanted}`"))
                .help(words::suggest(wanted, presets.iter().map(|(name, _)| name.as_str())))
        };
        let (name, cbor) =
            presets.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).cloned().ok_or_else(unknown)?;
        Ok(Self::new(name, cbor))
    }

    /// This preset, with the values that presets leave alone as they are in `old`.
    pub fn in_place_of(self, old: &Self, backend: &dyn Backend) -> Result<Self, Error> {
        let in_force = backend.tuning_value(&old.cbor)?;
        let kept = |field: &Path| Some(Assignment { field: field.clone(), value: in_force.get(&field.0)?.clone() });
        let values: Vec<_> = backend.info().tuning.outside_presets.iter().filter_map(kept).collect();
        self.with_values(&values, backend)
    }

    /// This tuning with the values in place.
    pub fn with_values(mut self, values: &[Assignment], backend: &dyn Backend) -> Result<Self, Error> {
        for Assignment { field, value } in values {
            self.set(field, value, backend)
                .map_err(|error| error.during(format!("setting {field}={}", value.plain())))?;
        }
        Ok(self)
    }

    fn set(&mut self, field: &Path, value: &Value, backend: &dyn Backend) -> Result<(), Error> {
        let before = backend.tuning_value(&self.cbor)?;
        let mut after = before.clone();
        after.set(field, value.clone())?;
        self.cbor = backend.encode_tuning(&after)?;

        let text_in = |tuning: &Value| tuning.get(&field.0).map(Value::to_string).unwrap_or_default();
        let original = self.was.remove(field).unwrap_or_else(|| text_in(&before));
        if original != text_in(&backend.tuning_value(&self.cbor)?) {
            self.was.insert(field.clone(), original);
        }
        Ok(())
    }

    /// This tuning as `origin` with some values changed.
    #[cfg(feature = "window")]
    pub fn named_after(self, origin: &Self, backend: &dyn Backend) -> Result<Self, Error> {
        let to_origin = Assignment::between(&backend.tuning_value(&self.cbor)?, &backend.tuning_value(&origin.cbor)?);
        let was = to_origin.into_iter().map(|Assignment { field, value }| (field, value.to_string())).collect();
        Ok(Self { name: origin.name.clone(), cbor: self.cbor, was })
    }

    /// The values that differ from those in what it is named after.
    pub fn changes(&self) -> Vec<Assignment> {
        if self.was.is_empty() {
            return Vec::new();
        }
        let values = self.cbor.value().unwrap_or_default();
        let change = |field: &Path| Some(Assignment { field: field.clone(), value: values.get(&field.0)?.clone() });
        self.was.keys().filter_map(change).collect()
    }

    /// "built in", "hard.ron", or "built in, with gravity=0.4".
    pub fn label(&self) -> String {
        let name = if self.name.is_empty() { "built in" } else { self.name.trim_start_matches('#') };
        match &self.changes()[..] {
            [] => name.to_owned(),
            changes => format!("{name}, with {}", words::listed(changes)),
        }
    }

    /// For a tuning.
    pub fn nan_warnings(&self) -> Vec<String> {
        let warning = |path: &Path| {
            let subject =
                if path.0.is_empty() { "The tuning".to_owned() } else { format!("The tuning value `{path}`") };
            format!("{subject} is NaN (not a number), which spreads to all that is computed from it.")
        };
        self.cbor.value().unwrap_or_default().nan_paths().iter().map(warning).collect()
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
    /// Whether both give the same run, whatever their parts are called.
    pub fn plays_like(&self, other: &Self) -> bool {
        let contents = |start: &Self| [start.level.cbor.fingerprint(), start.tuning.cbor.fingerprint()];
        (self.seed, self.players, &self.snapshot) == (other.seed, other.players, &other.snapshot)
            && contents(self) == contents(other)
    }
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
    State {
        path: Path,
        value: CborValue,
        /// An edit without it also clears every marker in the state, as it did when it was recorded.
        #[serde(default)]
        keeps_markers: bool,
    },
}

/// Applies after the state at `tick` is checksummed and before the next input.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edit {
    pub tick: Tick,
    pub change: Change,
}

#[cfg(feature = "window")]
impl Change {
    pub fn state(path: Path, value: CborValue) -> Self {
        Self::State { path, value, keeps_markers: true }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Level(level) => write!(f, "level replaced ({})", level.label()),
            Self::Tuning(tuning) => write!(f, "tuning replaced ({})", tuning.label()),
            Self::State { path, value, .. } => write!(f, "{path} set to {}", value.value().unwrap_or_default().brief()),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SavedState {
    pub state: CborValue,
    pub streams: Streams,
    /// For a game whose view is not its state.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub view: Option<CborValue>,
}

impl SavedState {
    /// For a replay-only game. It is evidence, and nothing resumes from it.
    pub fn of_view(view: CborValue, seed: u64) -> Self {
        Self { state: view, streams: Streams::new(seed), view: None }
    }
    /// What the debugger shows of it.
    pub fn shown(&self) -> &CborValue {
        self.view.as_ref().unwrap_or(&self.state)
    }
}

/// `FIELD=VALUE`.
#[derive(Clone, Debug, PartialEq)]
pub struct Assignment {
    pub field: Path,
    pub value: Value,
}

#[cfg(feature = "window")]
impl Assignment {
    /// What turns `old` into `new`. A list or map that gained or lost an entry is assigned whole.
    pub fn between(old: &Value, new: &Value) -> Vec<Self> {
        let whole = |Difference { path, a, b }| if a.is_some() && b.is_some() { path } else { path.parent() };
        let fields: BTreeSet<Path> = Differ::default().differences(old, new).into_iter().map(whole).collect();
        fields.into_iter().filter_map(|field| Some(Self { value: new.get(&field.0)?.clone(), field })).collect()
    }
}

impl fmt::Display for Assignment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.value {
            Value::Text(text) => write!(f, "{}={text}", self.field),
            value => write!(f, "{}={}", self.field, value.brief()),
        }
    }
}

impl FromStr for Assignment {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let malformed = || Error::new("there is no `=`").help("Write FIELD=VALUE, as in gravity=0.4.");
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
    pub fn apply(&self, backend: &dyn Backend, base: Start) -> Result<(Start, LevelReport), Error> {
        let (level, report) = match &self.level_request(base.seed) {
            Some(request) => {
                let (level, report) = backend.load_level(request);
                (level?, report)
            }
            None => (base.level, LevelReport::default()),
        };
        let tuning = match (&self.tuning, &self.preset) {
            (_, Some(name)) => Content::of_preset(name, backend)?.in_place_of(&base.tuning, backend)?,
            (Some(path), _) => Content::of_tuning_file(path, backend)?,
            (None, None) => base.tuning,
        };
        let players = self.players.unwrap_or(base.players);
        let info = backend.info();
        if !info.players.contains(&players) {
            let (least, most) = info.players.clone().into_inner();
            let help = if least == most {
                format!("It is for {least}.")
            } else {
                format!("Give --players from {least} to {most}.")
            };
            return Err(Error::new(format!("{} cannot be played by {players}", info.name)).help(help));
        }
        let tuning = tuning.with_values(&self.values, backend)?;
        Ok((Start { seed: self.seed.unwrap_or(base.seed), players, level, tuning, snapshot: base.snapshot }, report))
    }
}
