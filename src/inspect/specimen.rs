//! Learning what a type's `Serialize` writes, where that is not what its `Deserialize` reads.
//!
//! [`Shape::of`] sees only the reading side, which `#[serde(from)]`, `into`, `rename` and
//! `skip_deserializing` set apart from the writing side. So made-up values, *specimens*, are read in and
//! written out again. Each is as simple as can be, but for one route along which every list has an element
//! and every option a value.

use serde::de::value::{Error, MapAccessDeserializer, MapDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};
use serde::{Deserializer, Serialize, forward_to_deserialize_any};

use super::{Shape, Value};

const MAX_SPECIMENS: usize = 1_000;
/// Ends a type whose simplest value holds itself.
const DEEPEST: usize = 32;

impl Shape {
    /// Widens the shape by each specimen that `make` gives for a route.
    pub fn admit_specimens(&mut self, make: impl Fn(&[usize]) -> Option<Value>) {
        // Every specimen holds the simplest one, so without that there is none.
        if make(&[]).is_none() {
            return;
        }
        let mut routes = Vec::new();
        self.collect_routes(&mut Vec::new(), &mut routes);
        for specimen in routes.iter().filter_map(|route| make(route)) {
            self.admit(&specimen);
        }
    }

    fn collect_routes(&self, route: &mut Vec<usize>, routes: &mut Vec<Vec<usize>>) {
        let children: Vec<&Self> = match self {
            Self::Struct(fields) | Self::Enum(fields) => fields.iter().map(|(_, shape)| shape).collect(),
            Self::Tuple(items) if items.iter().all(|item| *item == items[0]) => items.iter().take(1).collect(),
            Self::Tuple(items) => items.iter().collect(),
            Self::List(item) | Self::Map(item) => vec![item],
            _ => Vec::new(),
        };
        if children.is_empty() && routes.len() < MAX_SPECIMENS {
            routes.push(route.clone());
        }
        for (index, child) in children.into_iter().enumerate() {
            route.push(index);
            child.collect_routes(route, routes);
            route.pop();
        }
    }
}

/// What `T` writes for the specimen of a route; `None` if it refuses made-up values.
pub fn specimen<T: Serialize + DeserializeOwned>(route: &[usize]) -> Option<Value> {
    T::deserialize(Specimen { route: Some(route), depth: 0 }).ok().map(|value| Value::of(&value))
}

#[derive(Clone, Copy)]
struct Specimen<'a> {
    /// The children still to enter; `None` off the route.
    route: Option<&'a [usize]>,
    depth: usize,
}

impl Specimen<'_> {
    fn chosen_child(self) -> Option<usize> {
        self.route?.first().copied()
    }

    fn deeper(self) -> Result<Self, Error> {
        if self.depth >= DEEPEST {
            return Err(de::Error::custom("the type has no simplest value"));
        }
        Ok(Self { depth: self.depth + 1, ..self })
    }

    fn child(self, index: usize) -> Result<Self, Error> {
        let route = match self.route {
            Some([chosen, rest @ ..]) if *chosen == index => Some(rest),
            _ => None,
        };
        Self { route, ..self }.deeper()
    }

    fn collection_length(self) -> usize {
        usize::from(self.chosen_child().is_some())
    }
}

impl IntoDeserializer<'_, Error> for Specimen<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! specimens {
    ($($method:ident($($argument:tt: $type:ty),*) => |$this:pat_param, $visitor:ident| $value:expr;)*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* $visitor: V) -> Result<V::Value, Error> {
            let $this = self;
            $value
        }
    )*};
}

impl<'de> Deserializer<'de> for Specimen<'_> {
    type Error = Error;

    specimens! {
        // 1, because `NonZero` ids are common.
        deserialize_any() => |_, visitor| visitor.visit_u64(1);
        deserialize_bool() => |_, visitor| visitor.visit_bool(false);
        deserialize_char() => |_, visitor| visitor.visit_char('a');
        deserialize_str() => |_, visitor| visitor.visit_str("");
        deserialize_string() => |_, visitor| visitor.visit_str("");
        deserialize_bytes() => |_, visitor| visitor.visit_bytes(&[]);
        deserialize_byte_buf() => |_, visitor| visitor.visit_bytes(&[]);
        deserialize_unit() => |_, visitor| visitor.visit_unit();
        deserialize_unit_struct(_: &str) => |_, visitor| visitor.visit_unit();
        deserialize_newtype_struct(_: &str) => |this, visitor| visitor.visit_newtype_struct(this.deeper()?);
        deserialize_option() => |this, visitor| match this.route {
            Some(_) => visitor.visit_some(this.deeper()?),
            None => visitor.visit_none(),
        };
        deserialize_seq() => |this, visitor| this.deserialize_tuple(this.collection_length(), visitor);
        deserialize_tuple(length: usize) => |this, visitor| visitor.visit_seq(SpecimenChildren(this, 0..length));
        deserialize_tuple_struct(_: &str, length: usize) => |this, visitor| this.deserialize_tuple(length, visitor);
        deserialize_struct(_: &str, fields: &[&str]) => |this, visitor| this.deserialize_tuple(fields.len(), visitor);
        deserialize_map() => |this, visitor| {
            let entry = (this.child(usize::MAX)?, this.child(0)?);
            visitor.visit_map(MapDeserializer::new(std::iter::repeat_n(entry, this.collection_length())))
        };
        deserialize_enum(_: &str, variants: &[&str]) => |this, visitor| {
            let index = this.chosen_child().unwrap_or(0);
            let variant = variants.get(index).copied().zip(Some(this.child(index)?));
            visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new(variant.into_iter())))
        };
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    forward_to_deserialize_any! { i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 identifier ignored_any }
}

/// A struct's list of fields also has their aliases, so some of these may be left over.
struct SpecimenChildren<'a>(Specimen<'a>, std::ops::Range<usize>);

impl<'de> de::SeqAccess<'de> for SpecimenChildren<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Error> {
        self.1.next().map(|index| seed.deserialize(self.0.child(index)?)).transpose()
    }
}
