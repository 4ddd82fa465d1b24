//! The way to a value inside a state, such as `units[id=7].hp`: its segments, parsing and printing.

use std::borrow::Cow;
use std::fmt;

use serde::{Deserialize, Serialize};

use super::Number;
use crate::base::{Error, words};

pub type Name = Cow<'static, str>;

/// Names that conditions keep for themselves; a state's own is reached as `state.rng`.
pub const RESERVED_NAMES: [&str; 3] = ["tick", "input", "rng"];

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Segment {
    /// A position in a list or tuple, or an integer map key.
    Number(i64),
    /// A field, a variant, or any other map key as text.
    Name(Name),
    /// The element whose id field has this value: `[id=7]`.
    Id { field: Name, id: Box<Segment> },
    /// In a pattern, every element: `[*]`.
    Every,
}

impl Segment {
    /// JSON writes integer keys as text, so `"3"` and `3` are one key.
    pub fn named(name: impl Into<Name>) -> Self {
        let name = name.into();
        match name.parse::<i64>() {
            Ok(number) if number.to_string() == name => Self::Number(number),
            _ => Self::Name(name),
        }
    }

    /// The index that `0x75` or `0b101` stands for.
    pub fn prefixed(text: &str) -> Option<Self> {
        Number::parse_prefixed(text)?.to_i128()?.try_into().ok().map(Self::Number)
    }

    pub fn index(index: usize) -> Self {
        Self::Number(index as i64)
    }

    #[inline(always)]
    pub fn is_named(&self, name: &str) -> bool {
        match self {
            Self::Name(own) => own == name,
            Self::Number(number) => spells(name, *number),
            Self::Id { .. } | Self::Every => false,
        }
    }

    /// The step on its own, as a row of a tree shows it.
    pub fn label(&self) -> String {
        match self {
            Self::Name(name) => name.to_string(),
            _ => self.to_string(),
        }
    }

    fn write_key(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => write!(f, "{number}"),
            Self::Name(name) => write!(f, "{}", serde_json::Value::from(name.as_ref())),
            Self::Id { field, id } => write!(f, "{field}=").and_then(|()| id.write_key(f)),
            Self::Every => f.write_str("*"),
        }
    }
}

impl fmt::Display for Segment {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Name(name) if words::is_identifier(name) => write!(f, ".{name}"),
            _ => {
                f.write_str("[")?;
                self.write_key(f)?;
                f.write_str("]")
            }
        }
    }
}

/// A place in a state. It prints as the expression that reads it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Path(pub Vec<Segment>);

impl Path {
    pub fn join(&self, step: Segment) -> Self {
        self.extended(&[step])
    }

    pub fn extended(&self, steps: &[Segment]) -> Self {
        Self([&self.0, steps].concat())
    }

    pub fn parent(&self) -> Self {
        Self(self.0.split_last().map(|(_, parent)| parent.to_vec()).unwrap_or_default())
    }

    /// Whether `steps` is at or below this path, which may be a pattern.
    pub fn covers(&self, steps: &[Segment]) -> bool {
        steps.len() >= self.0.len() && self.0.iter().zip(steps).all(|(own, step)| *own == Segment::Every || own == step)
    }

    pub fn parse(text: &str) -> Result<Self, Error> {
        let invalid = || {
            Error::new(format!("`{text}` is not a path"))
                .help("Write it like `player.x`, `patrols[0].x`, `units[id=7]`, `ram[0x75]` or `patrols[*].x`.")
        };
        let trimmed = text.trim();
        let rooted = trimmed.strip_prefix("state").filter(|rest| {
            let field = rest.strip_prefix('.').map(|rest| split_word(rest).0);
            rest.starts_with('[') || field.is_some_and(|field| RESERVED_NAMES.contains(&field))
        });
        let dotted = format!(".{trimmed}");
        let mut rest = rooted.unwrap_or(&dotted);
        let mut steps = Vec::new();
        while !rest.is_empty() {
            let (step, after) = parse_step(rest).ok_or_else(invalid)?;
            steps.push(step);
            rest = after;
        }
        Ok(Self(steps))
    }
}

fn parse_step(text: &str) -> Option<(Segment, &str)> {
    if let Some(rest) = text.strip_prefix('.') {
        return parse_key(rest);
    }
    let (key, rest) = parse_subscript(text.strip_prefix('[')?)?;
    match (key, rest.strip_prefix('=')) {
        (Segment::Name(field), Some(rest)) => {
            let (id, rest) = parse_subscript(rest)?;
            Some((Segment::Id { field, id: Box::new(id) }, rest.strip_prefix(']')?))
        }
        (key, _) => Some((key, rest.strip_prefix(']')?)),
    }
}

/// Only between brackets is `0x75` a number. After a dot or in quotes it is a name.
fn parse_subscript(text: &str) -> Option<(Segment, &str)> {
    let (key, rest) = parse_key(text)?;
    Some((Segment::prefixed(&text[..text.len() - rest.len()]).unwrap_or(key), rest))
}

fn parse_key(text: &str) -> Option<(Segment, &str)> {
    if let Some(rest) = text.strip_prefix('*') {
        return Some((Segment::Every, rest));
    }
    if text.starts_with('"') {
        let mut strings = serde_json::Deserializer::from_str(text).into_iter::<String>();
        let key = strings.next()?.ok()?;
        return Some((Segment::named(key), &text[strings.byte_offset()..]));
    }
    let sign = usize::from(text.starts_with('-'));
    let (word, rest) = split_word(&text[sign..]);
    (!word.is_empty()).then(|| (Segment::named(text[..sign + word.len()].to_owned()), rest))
}

fn split_word(text: &str) -> (&str, &str) {
    text.split_at(text.find(|c| !words::is_word_character(c)).unwrap_or(text.len()))
}

impl fmt::Display for Path {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (root, steps) = match self.0.as_slice() {
            [Segment::Name(name), rest @ ..] if words::is_identifier(name) && !RESERVED_NAMES.contains(&&**name) => {
                (name.as_ref(), rest)
            }
            steps => ("state", steps),
        };
        f.write_str(root)?;
        steps.iter().try_for_each(|step| step.fmt(f))
    }
}

impl TryFrom<String> for Path {
    type Error = Error;

    fn try_from(text: String) -> Result<Self, Error> {
        Self::parse(&text)
    }
}

impl From<Path> for String {
    fn from(path: Path) -> Self {
        path.to_string()
    }
}

#[inline(never)]
fn spells(name: &str, number: i64) -> bool {
    name.parse() == Ok(number)
}
