//! Building a [`Value`] from a state, whole or with only some fields.

use serde::{Deserialize, Serialize};

use super::walk::{Container, EndOfWalk, Flow, Place, Scalar, Visitor, walk};
use super::{Name, Value};

/// The struct fields to keep, at any depth.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct FieldFilter {
    /// Kept, with their own fields filtered in turn.
    pub on_the_way: Vec<Name>,
    /// Kept with everything below them.
    pub whole: Vec<Name>,
}

impl Value {
    pub fn of<T: Serialize + ?Sized>(value: &T) -> Self {
        Self::filtered(value, None)
    }

    #[inline]
    pub(super) fn filtered<T: Serialize + ?Sized>(value: &T, filter: Option<&FieldFilter>) -> Self {
        let mut builder = Builder { value: Self::Null, variants: Vec::new(), key: None, filter };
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
    key: Option<Value>,
    filter: Option<&'a FieldFilter>,
}

impl<'a> Builder<'a> {
    fn filter_below(&self, name: Option<&str>) -> Option<&'a FieldFilter> {
        self.filter.filter(|filter| !filter.whole.iter().any(|whole| Some(whole.as_ref()) == name))
    }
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
                self.filter = self.filter_below(Some(name));
            }
        }
        Ok(())
    }

    fn key<K: Serialize + ?Sized>(&mut self, key: &K) {
        self.key = Some(Value::of(key));
    }

    fn child<T: Serialize + ?Sized>(&mut self, place: Place, value: &T) -> Flow {
        let filter = match place {
            Place::Field(name) => self.filter_below(Some(name)),
            Place::Entry => self.filter_below(self.key.as_ref().and_then(Value::name)),
            Place::Index(_) => self.filter,
        };
        match (&mut self.value, place) {
            (Value::Struct(fields), Place::Field(name)) => {
                if filter.is_none_or(|filter| filter.on_the_way.iter().any(|kept| kept == name)) {
                    fields.push((Name::Borrowed(name), Value::filtered(value, filter)));
                }
            }
            (Value::Map(entries), _) => {
                entries.push((self.key.take().unwrap_or_default(), Value::filtered(value, filter)))
            }
            (Value::List(items), _) => items.push(Value::filtered(value, filter)),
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
