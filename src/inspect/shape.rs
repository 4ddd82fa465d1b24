//! What a state can look like, by which conditions are checked and completed.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3Default;

use super::{Name, Segment, Value};

/// More distinct keys than this are a map's keys, and more distinct strings are free text.
pub(super) const MAX_NAMES: usize = 256;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Shape {
    /// Nothing has been seen here yet, or only `None`.
    #[default]
    Unseen,
    /// Anything may be here. Holds what has been seen, to offer as completions.
    Open(Box<Shape>),
    Bool,
    Number,
    /// With the strings seen, where those are few enough to be a trace's enum.
    Text(Option<BTreeSet<Name>>),
    Enum(Vec<(Name, Shape)>),
    Struct(Vec<(Name, Shape)>),
    Tuple(Vec<Shape>),
    List(Box<Shape>),
    Map(Box<Shape>),
}

impl Shape {
    pub fn anything() -> Self {
        Self::Open(Box::default())
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self, Self::Unseen | Self::Open(_))
    }

    pub fn child(&self, step: &Segment) -> Option<&Self> {
        match (self, step) {
            (Self::Struct(fields) | Self::Enum(fields), _) => {
                fields.iter().find(|(name, _)| step.is_named(name)).map(|(_, shape)| shape)
            }
            (Self::Tuple(items), Segment::Number(index)) => items.get(usize::try_from(*index).ok()?),
            (Self::Tuple(items), Segment::Id { .. }) => items.first(),
            (Self::List(item), Segment::Number(0..) | Segment::Id { .. } | Segment::Every) | (Self::Map(item), _) => {
                Some(item)
            }
            _ => None,
        }
    }

    /// The shape itself or, where anything may be, what has been seen there.
    pub fn as_seen(&self) -> &Self {
        match self {
            Self::Open(seen) => seen,
            known => known,
        }
    }

    /// The fields, the variants, or the strings seen.
    pub fn names(&self) -> Vec<&str> {
        match self.as_seen() {
            Self::Struct(fields) | Self::Enum(fields) => fields.iter().map(|(name, _)| name.as_ref()).collect(),
            Self::Text(seen) => seen.iter().flatten().map(AsRef::as_ref).collect(),
            _ => Vec::new(),
        }
    }

    /// The names of struct fields at every depth.
    pub fn field_names(&self) -> Vec<&str> {
        let own = if matches!(self, Self::Struct(_)) { self.names() } else { Vec::new() };
        let below: Vec<&Self> = match self {
            Self::Struct(fields) | Self::Enum(fields) => fields.iter().map(|(_, shape)| shape).collect(),
            Self::Tuple(items) => items.iter().collect(),
            Self::List(item) | Self::Map(item) => vec![item],
            _ => Vec::new(),
        };
        own.into_iter().chain(below.into_iter().flat_map(Self::field_names)).collect()
    }

    /// Changes when a field is added, removed, renamed or moved.
    pub fn fingerprint(&self) -> u64 {
        let mut hasher = Xxh3Default::new();
        for name in self.field_names() {
            hasher.update(name.as_bytes());
            hasher.update(&[0xFF]);
        }
        hasher.digest()
    }

    pub fn noun(&self) -> &'static str {
        match self {
            Self::Unseen | Self::Open(_) => "a value",
            Self::Bool => "true or false",
            Self::Number => "a number",
            Self::Text(_) => "text",
            Self::Enum(_) => "an enum",
            Self::Struct(_) => "a struct",
            Self::Tuple(_) => "a tuple",
            Self::List(_) => "a list",
            Self::Map(_) => "a map",
        }
    }

    /// Widens the shape to admit `value`.
    pub fn learn(&mut self, value: &Value) {
        if *self == Self::Unseen {
            *self = Self::blank_for(value);
        }
        match (&mut *self, value) {
            (_, Value::Null | Value::Marker(_)) | (Self::Bool, Value::Bool(_)) | (Self::Number, Value::Number(_)) => {}
            (Self::Open(seen), _) => {
                seen.learn(value);
                if let Self::Open(inner) = &mut **seen {
                    *seen = std::mem::take(inner);
                }
            }
            (Self::Text(seen), Value::Text(text)) => {
                if let Some(texts) = seen.as_mut().filter(|texts| !texts.contains(text)) {
                    texts.insert(text.clone());
                    seen.take_if(|texts| texts.len() > MAX_NAMES);
                }
            }
            (Self::Enum(variants), Value::Variant(name, payload)) => {
                entry(variants, 0, &Name::Borrowed(name)).learn(payload.as_deref().unwrap_or(&Value::Null));
            }
            (Self::Struct(fields), Value::Struct(values)) => {
                for (position, (name, value)) in values.iter().enumerate() {
                    entry(fields, position, name).learn(value);
                }
                if fields.len() > MAX_NAMES.max(values.len()) {
                    *self = Self::Map(Box::new(Self::Open(Box::new(fields.swap_remove(0).1))));
                }
            }
            (Self::Tuple(shapes), Value::List(items)) => {
                for (shape, item) in shapes.iter_mut().zip(items) {
                    shape.learn(item);
                }
            }
            (Self::List(item), Value::List(_)) | (Self::Map(item), Value::Map(_) | Value::Struct(_)) => {
                for child in (0..value.child_count()).filter_map(|position| value.child_at(position)) {
                    item.learn(child);
                }
            }
            _ => *self = Self::Open(Box::new(std::mem::take(self))),
        }
    }

    /// Corrects a type's own shape by a value that the type wrote, or by that value's CBOR form.
    /// One value says too little to rule others out, so wherever they disagree anything may be.
    pub fn admit(&mut self, value: &Value) {
        let children = || (0..value.child_count()).filter_map(|position| value.child_at(position));
        match (&mut *self, value) {
            (_, Value::Null | Value::Marker(_))
            | (Self::Bool, Value::Bool(_))
            | (Self::Number, Value::Number(_))
            | (Self::Text(_), Value::Text(_)) => {}
            (Self::Open(_), _) => self.learn(value),
            (Self::Struct(fields), Value::Struct(values)) => {
                for (position, (name, value)) in values.iter().enumerate() {
                    entry(fields, position, name).admit(value);
                }
            }
            (Self::Enum(variants), _)
                if let Some(index) = variants.iter().position(|own| value.name() == Some(&own.0)) =>
            {
                variants[index].1.admit(value.child_at(0).unwrap_or(&Value::Null));
            }
            (Self::Tuple(shapes), Value::List(items)) if shapes.len() == items.len() => {
                for (shape, item) in shapes.iter_mut().zip(items) {
                    shape.admit(item);
                }
            }
            (Self::List(item), Value::List(_)) | (Self::Map(item), Value::Map(_) | Value::Struct(_)) => {
                for child in children() {
                    item.admit(child);
                }
            }
            _ => {
                *self = Self::anything();
                self.learn(value);
            }
        }
    }

    fn blank_for(value: &Value) -> Self {
        match value {
            Value::Null | Value::Marker(_) => Self::Unseen,
            Value::Bool(_) => Self::Bool,
            Value::Number(_) => Self::Number,
            Value::Text(_) => Self::Text(Some(BTreeSet::new())),
            Value::Variant(..) => Self::Enum(Vec::new()),
            Value::List(_) => Self::List(Box::default()),
            Value::Struct(_) => Self::Struct(Vec::new()),
            Value::Map(_) => Self::Map(Box::default()),
        }
    }
}

fn entry<'a>(fields: &'a mut Vec<(Name, Shape)>, likely_position: usize, name: &Name) -> &'a mut Shape {
    let in_place = fields.get(likely_position).is_some_and(|(own, _)| own == name).then_some(likely_position);
    let position = in_place.or_else(|| fields.iter().position(|(own, _)| own == name)).unwrap_or_else(|| {
        fields.push((name.clone(), Shape::Unseen));
        fields.len() - 1
    });
    &mut fields[position].1
}
