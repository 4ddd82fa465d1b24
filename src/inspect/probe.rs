//! Learning a type's [`Shape`] from what its `Deserialize` asks for.
//!
//! Each probe leads `Deserialize` down one route and stops at its end, so no value is ever built
//! and a part that cannot be traced (an untagged enum, a validated type) hides none of its siblings.

use std::fmt;

use serde::de::value::{Error as ValueError, MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};

use super::{Name, Shape};

/// Bounds on recursive and very wide types; what lies beyond is left open.
const DEEPEST_ROUTE: usize = 24;
const MAX_PROBES: usize = 50_000;

type Names = &'static [&'static str];

impl Shape {
    pub fn of<T: DeserializeOwned>() -> Self {
        let probe = |route: &[usize]| T::deserialize(Probe(route)).err().unwrap_or(Found::Untraceable);
        ShapeFinder { probe, route: Vec::new(), enclosing: Vec::new(), probes: 0 }.explore()
    }
}

struct ShapeFinder {
    probe: fn(&[usize]) -> Found,
    route: Vec<usize>,
    enclosing: Vec<Names>,
    probes: usize,
}

impl ShapeFinder {
    fn explore(&mut self) -> Shape {
        self.probes += 1;
        if self.route.len() > DEEPEST_ROUTE || self.probes > MAX_PROBES {
            return Shape::anything();
        }
        match (self.probe)(&self.route) {
            Found::Struct(names) | Found::Enum(names) if self.enclosing.contains(&names) => Shape::anything(),
            Found::Struct(names) => Shape::Struct(self.named_children(names)),
            Found::Enum(names) => Shape::Enum(self.named_children(names)),
            Found::Tuple(length) => Shape::Tuple((0..length).map(|index| self.child(index)).collect()),
            Found::List => Shape::List(Box::new(self.child(0))),
            Found::Map => Shape::Map(Box::new(self.child(0))),
            Found::Leaf(shape) => shape,
            Found::Untraceable => Shape::anything(),
        }
    }

    fn named_children(&mut self, names: Names) -> Vec<(Name, Shape)> {
        self.enclosing.push(names);
        let children =
            names.iter().enumerate().map(|(index, name)| (Name::Borrowed(name), self.child(index))).collect();
        self.enclosing.pop();
        children
    }

    fn child(&mut self, index: usize) -> Shape {
        self.route.push(index);
        let shape = self.explore();
        self.route.pop();
        shape
    }
}

/// What stood at the end of a route. It travels back as the deserialiser's error.
#[derive(Debug)]
enum Found {
    Leaf(Shape),
    Struct(Names),
    Enum(Names),
    Tuple(usize),
    List,
    Map,
    Untraceable,
}

impl fmt::Display for Found {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

impl std::error::Error for Found {}

impl de::Error for Found {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self::Untraceable
    }
}

#[derive(Clone, Copy)]
struct Probe<'a>(&'a [usize]);

impl Probe<'_> {
    /// The child to enter and the rest of the route, or `here` if the route ends.
    fn descend(self, here: Found) -> Result<(usize, Self), Found> {
        self.0.split_first().map(|(&index, rest)| (index, Self(rest))).ok_or(here)
    }
}

impl IntoDeserializer<'_, Found> for Probe<'_> {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! leaves {
    ($($shape:expr => $($method:ident)*;)*) => {$($(
        fn $method<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Found> {
            Err(Found::Leaf($shape))
        }
    )*)*};
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Found;

    leaves! {
        Shape::Bool => deserialize_bool;
        Shape::Number => deserialize_i8 deserialize_i16 deserialize_i32 deserialize_i64 deserialize_i128
            deserialize_u8 deserialize_u16 deserialize_u32 deserialize_u64 deserialize_u128
            deserialize_f32 deserialize_f64;
        Shape::Text(None) => deserialize_char deserialize_str deserialize_string;
        Shape::List(Box::new(Shape::Number)) => deserialize_bytes deserialize_byte_buf;
        Shape::anything() => deserialize_any;
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Found> {
        visitor.visit_some(self)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, Found> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Found> {
        let (_, rest) = self.descend(Found::List)?;
        visitor.visit_seq(Padded { padding: 0, rest })
    }

    fn deserialize_tuple<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Found> {
        let (padding, rest) = self.descend(Found::Tuple(length))?;
        visitor.visit_seq(Padded { padding, rest })
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(self, _: &str, length: usize, visitor: V) -> Result<V::Value, Found> {
        self.deserialize_tuple(length, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Found> {
        let (_, rest) = self.descend(Found::Map)?;
        visitor.visit_map(Padded { padding: 1, rest })
    }

    fn deserialize_struct<V: Visitor<'de>>(self, _: &str, fields: Names, visitor: V) -> Result<V::Value, Found> {
        let (index, rest) = self.descend(Found::Struct(fields))?;
        visitor.visit_map(MapDeserializer::new(fields.get(index).map(|field| (*field, rest)).into_iter()))
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, variants: Names, visitor: V) -> Result<V::Value, Found> {
        let (index, rest) = self.descend(Found::Enum(variants))?;
        visitor.visit_enum(Variant(variants.get(index).ok_or(Found::Untraceable)?, rest))
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    forward_to_deserialize_any! { unit unit_struct identifier ignored_any }
}

struct Variant<'a>(&'static str, Probe<'a>);

impl<'de, 'a> de::EnumAccess<'de> for Variant<'a> {
    type Error = Found;
    type Variant = Probe<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Probe<'a>), Found> {
        Ok((seed.deserialize(IntoDeserializer::<Found>::into_deserializer(self.0))?, self.1))
    }
}

impl<'de> de::VariantAccess<'de> for Probe<'_> {
    type Error = Found;

    fn unit_variant(self) -> Result<(), Found> {
        Err(Found::Leaf(Shape::Unseen))
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Found> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, length: usize, visitor: V) -> Result<V::Value, Found> {
        self.deserialize_tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(self, fields: Names, visitor: V) -> Result<V::Value, Found> {
        self.deserialize_struct("", fields, visitor)
    }
}

/// Made-up values for what must come first (earlier tuple items, a map's key), then the probe.
struct Padded<'a> {
    padding: usize,
    rest: Probe<'a>,
}

impl Padded<'_> {
    fn next<'de, S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Found> {
        match self.padding.checked_sub(1) {
            None => seed.deserialize(self.rest),
            Some(padding) => {
                self.padding = padding;
                seed.deserialize(Placeholder { depth: 0 }).map_err(|_| Found::Untraceable)
            }
        }
    }
}

impl<'de> de::SeqAccess<'de> for Padded<'_> {
    type Error = Found;

    fn next_element_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Found> {
        self.next(seed).map(Some)
    }
}

impl<'de> de::MapAccess<'de> for Padded<'_> {
    type Error = Found;

    fn next_key_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<Option<S::Value>, Found> {
        self.next(seed).map(Some)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Found> {
        self.next(seed)
    }
}

/// The simplest value of any type.
#[derive(Clone, Copy)]
struct Placeholder {
    depth: usize,
}

impl Placeholder {
    fn inner(self) -> Result<Self, ValueError> {
        let too_deep = || de::Error::custom("the type has no simplest value");
        (self.depth < DEEPEST_ROUTE).then_some(Self { depth: self.depth + 1 }).ok_or_else(too_deep)
    }
}

impl IntoDeserializer<'_, ValueError> for Placeholder {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

macro_rules! fillers {
    ($($method:ident($($argument:tt: $type:ty),*) => |$filler:pat_param, $visitor:ident| $value:expr;)*) => {$(
        fn $method<V: Visitor<'de>>(self, $($argument: $type,)* $visitor: V) -> Result<V::Value, ValueError> {
            let $filler = self.inner()?;
            $value
        }
    )*};
}

impl<'de> Deserializer<'de> for Placeholder {
    type Error = ValueError;

    fillers! {
        // 1, because `NonZero` ids are common keys.
        deserialize_any() => |_, visitor| visitor.visit_u64(1);
        deserialize_bool() => |_, visitor| visitor.visit_bool(false);
        deserialize_char() => |_, visitor| visitor.visit_char('a');
        deserialize_str() => |_, visitor| visitor.visit_str("");
        deserialize_string() => |_, visitor| visitor.visit_str("");
        deserialize_option() => |_, visitor| visitor.visit_none();
        deserialize_unit() => |_, visitor| visitor.visit_unit();
        deserialize_seq() => |inner, visitor| inner.deserialize_tuple(0, visitor);
        deserialize_newtype_struct(_: &str) => |inner, visitor| visitor.visit_newtype_struct(inner);
        deserialize_tuple_struct(_: &str, length: usize) => |inner, visitor| inner.deserialize_tuple(length, visitor);
        deserialize_struct(_: &str, fields: Names) => |inner, visitor| inner.deserialize_tuple(fields.len(), visitor);
        deserialize_tuple(length: usize) => |inner, visitor| {
            visitor.visit_seq(SeqDeserializer::new(std::iter::repeat_n(inner, length)))
        };
        deserialize_enum(_: &str, variants: Names) => |inner, visitor| {
            let first = MapDeserializer::new(variants.first().map(|variant| (*variant, inner)).into_iter());
            visitor.visit_enum(MapAccessDeserializer::new(first))
        };
    }

    forward_to_deserialize_any! {
        i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 bytes byte_buf unit_struct map identifier ignored_any
    }
}
