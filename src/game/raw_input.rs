//! The input of an engine that declares no controls: any keys by name, the mouse, text, and a time step.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::controls::{STEPS_PER_UNIT, is_default};
use crate::base::{Error, words};

/// What scripts and conditions call its parts.
pub const RAW_INPUT_NAMES: [&str; 5] = ["key", "motion", "wheel", "text", "dt"];
const MICROSECONDS_PER_SECOND: f64 = 1e6;

/// Its numbers are kept as integers, so that scripts hold them exactly.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(default)]
pub struct RawInput {
    #[serde(skip_serializing_if = "is_default")]
    keys: BTreeSet<KeyName>,
    #[serde(skip_serializing_if = "is_default")]
    motion: [i32; 2],
    #[serde(skip_serializing_if = "is_default")]
    wheel: [i32; 2],
    #[serde(skip_serializing_if = "is_default")]
    pub text: String,
    #[serde(skip_serializing_if = "is_default")]
    microseconds: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String")]
struct KeyName(String);

impl TryFrom<String> for KeyName {
    type Error = Error;

    fn try_from(name: String) -> Result<Self, Error> {
        if name.is_empty() || !name.chars().all(words::is_word_character) {
            return Err(Error::new(format!("the key `{name}` needs a name of letters, digits and `_`")));
        }
        Ok(Self(name))
    }
}

impl RawInput {
    pub const NONE: &Self =
        &Self { keys: BTreeSet::new(), motion: [0; 2], wheel: [0; 2], text: String::new(), microseconds: None };

    pub fn keys(&self) -> impl Iterator<Item = &str> {
        self.keys.iter().map(|key| key.0.as_str())
    }

    pub fn is_held(&self, key: &str) -> bool {
        self.keys().any(|own| own.eq_ignore_ascii_case(key))
    }

    pub fn hold(&mut self, key: &str, held: bool) -> Result<(), Error> {
        let key = KeyName::try_from(key.to_owned())?;
        self.keys.retain(|own| !own.0.eq_ignore_ascii_case(&key.0));
        self.keys.extend(held.then_some(key));
        Ok(())
    }

    pub fn motion(&self) -> [f64; 2] {
        self.motion.map(from_steps)
    }

    pub fn set_motion(&mut self, motion: [f64; 2]) {
        self.motion = motion.map(to_steps);
    }

    pub fn wheel(&self) -> [f64; 2] {
        self.wheel.map(from_steps)
    }

    pub fn set_wheel(&mut self, wheel: [f64; 2]) {
        self.wheel = wheel.map(to_steps);
    }

    /// In seconds.
    pub fn time_step(&self) -> Option<f64> {
        self.microseconds.map(|microseconds| f64::from(microseconds) / MICROSECONDS_PER_SECOND)
    }

    pub fn set_time_step(&mut self, seconds: Option<f64>) {
        self.microseconds = seconds.map(|seconds| (seconds * MICROSECONDS_PER_SECOND).round() as u32);
    }

    /// The keys alone, which stay down until they are released. The rest happens once.
    #[cfg(feature = "cli")]
    pub fn held_part(&self) -> Self {
        Self { keys: self.keys.clone(), ..Self::default() }
    }

    /// Without the keys that were down `before`.
    #[cfg(feature = "cli")]
    pub fn without(&self, before: &Self) -> Self {
        Self { keys: &self.keys - &before.keys, ..self.clone() }
    }

    /// Adds what happened later in the same tick.
    #[cfg(feature = "cli")]
    pub fn absorb(&mut self, later: &Self) {
        self.keys.extend(later.keys.iter().cloned());
        self.motion = [0, 1].map(|axis| self.motion[axis].saturating_add(later.motion[axis]));
        self.wheel = [0, 1].map(|axis| self.wheel[axis].saturating_add(later.wheel[axis]));
        self.text.push_str(&later.text);
        self.microseconds = later.microseconds.or(self.microseconds);
    }

    /// Each part as a word of a script.
    #[cfg(feature = "cli")]
    pub fn words(&self) -> Vec<String> {
        let pair = |name: &str, [x, y]: [f64; 2]| ([x, y] != [0.0; 2]).then(|| format!("{name}=({x}, {y})"));
        let mut words: Vec<_> = self.keys().map(|key| format!("key={key}")).collect();
        words.extend(pair("motion", self.motion()));
        words.extend(pair("wheel", self.wheel()));
        words.extend((!self.text.is_empty()).then(|| format!("text={}", serde_json::Value::from(&*self.text))));
        words.extend(self.time_step().map(|seconds| format!("dt={seconds}")));
        words
    }

    /// Besides its own size.
    pub fn heap_bytes(&self) -> usize {
        self.text.len() + self.keys().map(|key| size_of::<String>() + key.len()).sum::<usize>()
    }
}

fn to_steps(value: f64) -> i32 {
    (value * STEPS_PER_UNIT).round() as i32
}

fn from_steps(steps: i32) -> f64 {
    f64::from(steps) / STEPS_PER_UNIT
}
