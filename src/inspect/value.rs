//! A tree that can hold any serde value, with lookup by path and equality across formats.

use std::cell::LazyCell;
use std::collections::{HashMap, HashSet};
use std::fmt;

use super::{Marker, Name, Number, Path, Segment};
use crate::base::{Error, words};

/// Any serde value. `Some` and newtypes are transparent, as in JSON, so paths carry over to traces.
#[derive(Clone, Debug, Default)]
pub enum Value {
    #[default]
    Null,
    Marker(Marker),
    Bool(bool),
    Number(Number),
    Text(Name),
    Variant(&'static str, Option<Box<Value>>),
    List(Vec<Value>),
    Struct(Vec<(Name, Value)>),
    Map(Vec<(Value, Value)>),
}

impl Value {
    pub fn float(value: f64) -> Self {
        Self::Number(Number::Double(value))
    }

    pub fn int(value: i64) -> Self {
        Self::Number(Number::Int(value))
    }

    /// What a user typed as a value: a number, a name, or RON for anything larger.
    pub fn parse_literal(text: &str) -> Self {
        let text = text.trim();
        let as_text = || Self::Text(text.to_owned().into());
        match (text, Number::parse(text)) {
            ("true" | "false", _) => Self::Bool(text == "true"),
            ("None" | "null", _) => Self::Null,
            (_, Some(number)) => Self::Number(number),
            _ if words::is_identifier(text) => as_text(),
            _ => ron::from_str(text).unwrap_or_else(|_| as_text()),
        }
    }

    pub fn number(&self) -> Option<Number> {
        match self {
            Self::Number(number) => Some(*number),
            _ => None,
        }
    }

    /// The text or variant name. JSON writes a variant with data as an object with one key.
    pub fn name(&self) -> Option<&str> {
        match self {
            Self::Text(text) => Some(text),
            Self::Variant(name, _) => Some(name),
            Self::Marker(marker) => Some(marker.name()),
            Self::Struct(fields) if fields.len() == 1 => Some(&fields[0].0),
            _ => None,
        }
    }

    pub fn child_count(&self) -> usize {
        match self {
            Self::List(items) => items.len(),
            Self::Struct(fields) => fields.len(),
            Self::Map(entries) => entries.len(),
            Self::Variant(_, payload) => payload.iter().len(),
            _ => 0,
        }
    }

    pub fn is_container(&self) -> bool {
        matches!(self, Self::List(_) | Self::Struct(_) | Self::Map(_) | Self::Variant(_, Some(_)))
    }

    /// The step that reaches the entry with this key.
    pub fn as_key(&self) -> Segment {
        match self {
            Self::Number(Number::Int(number)) => Segment::Number(*number),
            Self::Text(text) => Segment::named(text.clone()),
            Self::Variant(name, None) => Segment::Name(Name::Borrowed(name)),
            other => Segment::named(other.to_string()),
        }
    }

    pub fn field(&self, name: &str) -> Option<&Self> {
        match self {
            Self::Struct(fields) => fields.iter().find(|(own, _)| own == name).map(|(_, value)| value),
            Self::Map(entries) => entries.iter().find(|(key, _)| key.name() == Some(name)).map(|(_, value)| value),
            _ => None,
        }
    }

    pub fn child_at(&self, position: usize) -> Option<&Self> {
        match self {
            Self::List(items) => items.get(position),
            Self::Struct(fields) => fields.get(position).map(|(_, value)| value),
            Self::Map(entries) => entries.get(position).map(|(_, value)| value),
            Self::Variant(_, payload) if position == 0 => payload.as_deref(),
            _ => None,
        }
    }

    fn child_at_mut(&mut self, position: usize) -> Option<&mut Self> {
        match self {
            Self::List(items) => items.get_mut(position),
            Self::Struct(fields) => fields.get_mut(position).map(|(_, value)| value),
            Self::Map(entries) => entries.get_mut(position).map(|(_, value)| value),
            Self::Variant(_, payload) => payload.as_deref_mut(),
            _ => None,
        }
    }

    fn position_of(&self, step: &Segment) -> Option<usize> {
        match (self, step) {
            (Self::List(_), Segment::Number(index)) => usize::try_from(*index).ok(),
            (Self::List(items), Segment::Id { field, id }) => {
                items.iter().position(|item| item.field(field).is_some_and(|own| own.as_key() == **id))
            }
            (Self::Struct(fields), _) => fields.iter().position(|(name, _)| step.is_named(name)),
            (Self::Map(entries), _) => entries.iter().position(|(key, _)| key.as_key() == *step),
            (Self::Variant(name, _), _) => step.is_named(name).then_some(0),
            _ => None,
        }
    }

    pub fn child(&self, step: &Segment) -> Option<&Self> {
        self.child_at(self.position_of(step)?)
    }

    /// The path, with each element that it names by its id named by its index.
    #[cfg(feature = "cli")]
    pub fn by_index(&self, path: &Path) -> Option<Path> {
        let mut value = self;
        let mut steps = Vec::new();
        for step in &path.0 {
            let position = value.position_of(step)?;
            steps.push(if let Segment::Id { .. } = step { Segment::index(position) } else { step.clone() });
            value = value.child_at(position)?;
        }
        Some(Path(steps))
    }

    pub fn get(&self, steps: &[Segment]) -> Option<&Self> {
        steps.iter().try_fold(self, |value, step| value.child(step))
    }

    fn get_mut(&mut self, steps: &[Segment]) -> Option<&mut Self> {
        steps.iter().try_fold(self, |value, step| value.child_at_mut(value.position_of(step)?))
    }

    /// Replaces a value that exists; an integer put in a float's place becomes a float.
    pub fn set(&mut self, path: &Path, new: Self) -> Result<(), Error> {
        let Some(old) = self.get_mut(&path.0) else {
            return Err(Error::new(format!("there is no field `{path}`")).help(self.suggest_for(path)));
        };
        *old = match (old.number(), new.number()) {
            (Some(old), Some(new)) if old.is_float() => Self::float(new.to_f64()),
            _ => new,
        };
        Ok(())
    }

    /// What to offer in place of the first step of `path` that leads nowhere.
    pub fn suggest_for(&self, path: &Path) -> String {
        let known = (0..path.0.len()).take_while(|&depth| self.get(&path.0[..=depth]).is_some()).count();
        let children = self.get(&path.0[..known]).map(|parent| parent.children(&[])).unwrap_or_default();
        let labels: Vec<_> = children.iter().map(|(step, _)| step.label()).collect();
        words::suggest(&path.0.get(known).map(Segment::label).unwrap_or_default(), labels.iter().map(String::as_str))
    }

    /// The step by which the child at `position` is known: its key or id, else its index.
    pub fn identity_at(&self, position: usize, id_fields: &[Name]) -> Segment {
        match self {
            Self::Struct(fields) => Segment::named(fields[position].0.clone()),
            Self::Map(entries) => entries[position].0.as_key(),
            Self::Variant(name, _) => Segment::Name(Name::Borrowed(name)),
            _ => {
                let id = |field: &Name| {
                    let id = self.child_at(position)?.field(field)?.as_key();
                    Some(Segment::Id { field: field.clone(), id: Box::new(id) })
                };
                id_fields.iter().find_map(id).unwrap_or(Segment::index(position))
            }
        }
    }

    pub fn children(&self, id_fields: &[Name]) -> Vec<(Segment, &Self)> {
        let identified = |position| Some((self.identity_at(position, id_fields), self.child_at(position)?));
        let children: Vec<_> = (0..self.child_count()).filter_map(identified).collect();
        let mut ids = HashSet::new();
        let ambiguous = children.iter().any(|(step, _)| matches!(step, Segment::Id { .. }) && !ids.insert(step));
        if ambiguous { self.children(&[]) } else { children }
    }

    /// Orders maps by key and the sets that `unordered` names, which hash order would shuffle.
    pub fn sort(&mut self, unordered: &[Path]) {
        self.sort_below(&mut Vec::new(), unordered);
    }

    fn sort_below(&mut self, path: &mut Vec<Segment>, unordered: &[Path]) {
        for position in 0..self.child_count() {
            if self.child_at(position).is_some_and(Self::is_container) {
                path.push(self.identity_at(position, &[]));
                if let Some(child) = self.child_at_mut(position) {
                    child.sort_below(path, unordered);
                }
                path.pop();
            }
        }
        match self {
            Self::Map(entries) => entries.sort_by_cached_key(|(key, _)| key.as_key()),
            Self::List(items) if unordered.iter().any(|set| set.0.len() == path.len() && set.covers(path)) => {
                items.sort_by_cached_key(Self::as_key);
            }
            _ => {}
        }
    }

    /// Turns each marker into `None`, which is how the first state hash and its snapshots have them.
    pub fn erase_markers(&mut self) {
        match self {
            Self::Marker(_) => *self = Self::Null,
            Self::Variant(_, Some(payload)) => payload.erase_markers(),
            Self::List(items) => items.iter_mut().for_each(Self::erase_markers),
            Self::Struct(fields) => {
                for (_, value) in fields.iter_mut() {
                    value.erase_markers();
                }
            }
            Self::Map(entries) => {
                entries.iter_mut().flat_map(|(key, value)| [key, value]).for_each(Self::erase_markers)
            }
            _ => {}
        }
    }

    /// The places of the numbers that are NaN.
    pub fn nan_paths(&self) -> Vec<Path> {
        if self.number().is_some_and(Number::is_nan) {
            return vec![Path::default()];
        }
        let below = |(step, child): (Segment, &Self)| {
            child.nan_paths().into_iter().map(move |path| Path(vec![step.clone()]).extended(&path.0))
        };
        self.children(&[]).into_iter().flat_map(below).collect()
    }

    /// One short line for the screen.
    pub fn brief(&self) -> String {
        const INLINE_ITEMS: usize = 4;
        let is_small = |items: &[Self]| items.len() <= INLINE_ITEMS && !items.iter().any(Self::is_container);
        match self {
            Self::Number(number) => number.brief(),
            Self::Variant(name, _) => (*name).to_owned(),
            Self::List(items) if is_small(items) => format!("[{}]", words::listed(items.iter().map(Self::brief))),
            Self::List(_) | Self::Map(_) => words::counted(self.child_count(), "item"),
            Self::Struct(fields) => words::counted(fields.len(), "field"),
            other => other.to_string(),
        }
    }

    /// As `Display`, but text without its quotes.
    pub fn plain(&self) -> String {
        match self {
            Self::Text(text) => text.to_string(),
            other => other.to_string(),
        }
    }
}

/// Equal however it was stored: a variant equals its JSON form, and maps ignore order.
impl PartialEq for Value {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Null, Self::Null) => true,
            (Self::Marker(a), Self::Marker(b)) => a == b,
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a.same(*b),
            (Self::List(a), Self::List(b)) => a == b,
            (Self::List(_), _) | (_, Self::List(_)) => false,
            (Self::Struct(a), Self::Struct(b)) if a.iter().map(|field| &field.0).eq(b.iter().map(|field| &field.0)) => {
                a == b
            }
            _ if self.is_container() && other.is_container() => {
                let by_step = LazyCell::new(|| other.children(&[]).into_iter().rev().collect::<HashMap<_, _>>());
                let matches_at = |position| {
                    let step = self.identity_at(position, &[]);
                    let in_order = other.identity_at(position, &[]) == step;
                    self.child_at(position)
                        == if in_order { other.child_at(position) } else { by_step.get(&step).copied() }
                };
                self.child_count() == other.child_count() && (0..self.child_count()).all(matches_at)
            }
            _ => !self.is_container() && !other.is_container() && self.name().is_some() && self.name() == other.name(),
        }
    }
}

/// RON-like, on one line, with exact numbers.
impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let joined = |parts: Vec<String>| parts.join(", ");
        match self {
            Self::Null => f.write_str("None"),
            Self::Marker(marker) => f.write_str(marker.name()),
            Self::Bool(value) => value.fmt(f),
            Self::Number(number) => number.fmt(f),
            Self::Text(text) => write!(f, "{text:?}"),
            Self::Variant(name, None) => f.write_str(name),
            Self::Variant(name, Some(payload)) if matches!(**payload, Self::Struct(_)) => write!(f, "{name}{payload}"),
            Self::Variant(name, Some(payload)) => write!(f, "{name}({payload})"),
            Self::List(items) => write!(f, "[{}]", joined(items.iter().map(Self::to_string).collect())),
            Self::Struct(fields) => {
                write!(f, "({})", joined(fields.iter().map(|(name, value)| format!("{name}: {value}")).collect()))
            }
            Self::Map(entries) => {
                write!(f, "{{{}}}", joined(entries.iter().map(|(key, value)| format!("{key}: {value}")).collect()))
            }
        }
    }
}
