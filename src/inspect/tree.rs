//! Building a [`Value`] from a state, whole or with only some fields.

use serde::{Deserialize, Serialize};

use super::key::with_name;
use super::walk::{Container, EndOfWalk, Flow, Place, Scalar, Visitor, walk};
use super::{Name, Value};

/// The fields and named entries to keep, at any depth. Those of the value itself all stay, for they may be the
/// elements of a collection.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FieldFilter {
    /// Kept, with their own fields filtered in turn.
    pub on_the_way: Vec<Name>,
    /// Kept with everything below them.
    pub whole: Vec<Name>,
}

/// What is kept of a value.
#[derive(Clone, Copy)]
pub(super) enum Keep<'a> {
    All,
    /// Every child, each filtered.
    Children(&'a FieldFilter),
    Named(&'a FieldFilter),
}

impl<'a> Keep<'a> {
    pub fn of(filter: Option<&'a FieldFilter>) -> Self {
        filter.map_or(Self::All, Self::Children)
    }

    /// For a child that is not left out, such as an element or a variant's data.
    pub fn inside(self, name: Option<&str>) -> Self {
        match self {
            Self::Children(filter) | Self::Named(filter)
                if !filter.whole.iter().any(|whole| Some(&**whole) == name) =>
            {
                Self::Named(filter)
            }
            _ => Self::All,
        }
    }

    /// `None` for a field or a named entry that is left out.
    #[inline]
    pub fn field(self, name: &str) -> Option<Self> {
        match (self, self.inside(Some(name))) {
            (Self::Named(_), Self::Named(filter)) if !filter.on_the_way.iter().any(|kept| kept == name) => None,
            (_, inside) => Some(inside),
        }
    }

    pub fn entry<K: Serialize + ?Sized>(self, key: &K) -> Option<Self> {
        if let Self::All = self {
            return Some(self);
        }
        with_name(key, |name| self.field(name)).unwrap_or_else(|| Some(self.inside(Value::of(key).name())))
    }
}

impl Value {
    pub fn of<T: Serialize + ?Sized>(value: &T) -> Self {
        Self::filtered(value, Keep::All)
    }

    #[inline]
    pub(super) fn filtered<T: Serialize + ?Sized>(value: &T, keep: Keep<'_>) -> Self {
        let mut builder = Builder { value: Self::Null, variants: Vec::new(), entry: None, keep };
        // A type that refuses to serialise is shown as far as it went.
        let _ = walk(value, &mut builder);
        let wrap = |payload, name| Self::Variant(name, Some(Box::new(payload)));
        builder.variants.into_iter().rev().fold(builder.value, wrap)
    }
}

struct Builder<'a> {
    value: Value,
    /// The variants that wrap `value`, outermost first.
    variants: Vec<&'static str>,
    /// The key that was just announced, unless its entry is left out.
    entry: Option<(Value, Keep<'a>)>,
    keep: Keep<'a>,
}

impl Visitor for Builder<'_> {
    #[inline]
    fn scalar(&mut self, scalar: Scalar<'_>) -> Flow {
        self.value = scalar.to_value();
        Ok(())
    }

    fn open(&mut self, container: Container) -> Flow {
        match container {
            Container::List | Container::Tuple => self.value = Value::List(Vec::new()),
            Container::Struct => self.value = Value::Struct(Vec::new()),
            Container::Map => self.value = Value::Map(Vec::new()),
            Container::Variant(name) => {
                self.variants.push(name);
                self.keep = self.keep.inside(Some(name));
            }
        }
        Ok(())
    }

    fn key<K: Serialize + ?Sized>(&mut self, key: &K) {
        self.entry = self.keep.entry(key).map(|keep| (Value::of(key), keep));
    }

    fn child<T: Serialize + ?Sized>(&mut self, place: Place, value: &T) -> Flow {
        match (&mut self.value, place) {
            (Value::Struct(fields), Place::Field(name)) => {
                if let Some(keep) = self.keep.field(name) {
                    fields.push((Name::Borrowed(name), Value::filtered(value, keep)));
                }
            }
            (Value::Map(entries), _) => {
                if let Some((key, keep)) = self.entry.take() {
                    entries.push((key, Value::filtered(value, keep)));
                }
            }
            (Value::List(items), _) => items.push(Value::filtered(value, self.keep.inside(None))),
            _ => return Err(EndOfWalk),
        }
        Ok(())
    }
}

/// The name of an enum's variant, without building its payload; anything else as text.
pub fn variant_name<T: Serialize + ?Sized>(value: &T) -> Name {
    let mut finder = VariantName(None);
    let _ = walk(value, &mut finder);
    finder.0.map_or_else(|| Value::of(value).plain().into(), Name::Borrowed)
}

struct VariantName(Option<&'static str>);

impl Visitor for VariantName {
    fn scalar(&mut self, scalar: Scalar<'_>) -> Flow {
        if let Scalar::Variant(name) = scalar {
            self.0 = Some(name);
        }
        Err(EndOfWalk)
    }

    fn open(&mut self, container: Container) -> Flow {
        if let Container::Variant(name) = container {
            self.0 = Some(name);
        }
        Err(EndOfWalk)
    }

    fn key<K: Serialize + ?Sized>(&mut self, _: &K) {}

    fn child<T: Serialize + ?Sized>(&mut self, _: Place, _: &T) -> Flow {
        Err(EndOfWalk)
    }
}
