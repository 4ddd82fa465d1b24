//! The one `Serializer`: it turns serde's thirty calls into the five of [`Visitor`].

use std::fmt;

use serde::ser::{self, Serialize};

use super::{Marker, Name, Number, Value};

#[derive(Clone, Copy, Debug)]
pub enum Scalar<'a> {
    Null,
    Marker(Marker),
    Bool(bool),
    Number(Number),
    Text(&'a str),
    Variant(&'static str),
}

impl Scalar<'_> {
    #[inline(always)]
    pub fn to_value(self) -> Value {
        match self {
            Self::Null => Value::Null,
            Self::Marker(marker) => Value::Marker(marker),
            Self::Bool(value) => Value::Bool(value),
            Self::Number(number) => Value::Number(number),
            Self::Text(text) => Value::Text(Name::Owned(text.to_owned())),
            Self::Variant(name) => Value::Variant(name, None),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Container {
    /// A sequence of any length.
    List,
    Tuple,
    Struct,
    Map,
    /// Holds one payload: a scalar or another container.
    Variant(&'static str),
}

#[derive(Clone, Copy, Debug)]
pub enum Place {
    Field(&'static str),
    Index(usize),
    /// The value of the key that was just announced.
    Entry,
}

/// Ends a walk: the visitor has what it came for, or the type refused to serialise.
#[derive(Debug)]
pub struct EndOfWalk;

pub type Flow = Result<(), EndOfWalk>;

pub trait Visitor: Sized {
    fn scalar(&mut self, scalar: Scalar<'_>) -> Flow;

    fn open(&mut self, _container: Container) -> Flow {
        Ok(())
    }

    /// `elements` counts those of a list or tuple.
    fn close(&mut self, _container: Container, _elements: usize) {}

    fn key<K: Serialize + ?Sized>(&mut self, key: &K);

    /// The visitor calls [`walk`] on the children that it cares about; the rest cost nothing.
    fn child<T: Serialize + ?Sized>(&mut self, place: Place, value: &T) -> Flow;

    /// The walk is about to enter what a `Some`, a newtype or a variant holds.
    #[inline(always)]
    fn unwrap<T: ?Sized>(&mut self, _value: &T) {}
}

#[inline(always)]
pub fn walk<T: Serialize + ?Sized>(value: &T, visitor: &mut impl Visitor) -> Flow {
    value.serialize(Walker(visitor, 0))
}

impl fmt::Display for EndOfWalk {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the walk ended early")
    }
}

impl std::error::Error for EndOfWalk {}

impl ser::Error for EndOfWalk {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

/// With the number of `Some`s that it has entered.
struct Walker<'a, V>(&'a mut V, u8);

struct Children<'a, V> {
    visitor: &'a mut V,
    container: Container,
    variant: Option<&'static str>,
    next_index: usize,
}

impl<'a, V: Visitor> Walker<'a, V> {
    #[inline(always)]
    fn open(self, variant: Option<&'static str>, container: Container) -> Result<Children<'a, V>, EndOfWalk> {
        if let Some(name) = variant {
            self.0.open(Container::Variant(name))?;
        }
        self.0.open(container)?;
        Ok(Children { visitor: self.0, container, variant, next_index: 0 })
    }
}

macro_rules! scalars {
    ($($method:ident($($argument:tt: $type:ty),*) => $scalar:expr;)*) => {$(
        #[inline(always)]
        fn $method(self, $($argument: $type),*) -> Flow {
            self.0.scalar($scalar)
        }
    )*};
}

macro_rules! containers {
    ($($method:ident($($argument:tt: $type:ty),*) => $variant:expr, $container:ident;)*) => {$(
        #[inline(always)]
        fn $method(self, $($argument: $type),*) -> Result<Children<'a, V>, EndOfWalk> {
            self.open($variant, Container::$container)
        }
    )*};
}

type Label = &'static str;

impl<'a, V: Visitor> ser::Serializer for Walker<'a, V> {
    type Ok = ();
    type Error = EndOfWalk;
    type SerializeSeq = Children<'a, V>;
    type SerializeTuple = Children<'a, V>;
    type SerializeTupleStruct = Children<'a, V>;
    type SerializeTupleVariant = Children<'a, V>;
    type SerializeMap = Children<'a, V>;
    type SerializeStruct = Children<'a, V>;
    type SerializeStructVariant = Children<'a, V>;

    scalars! {
        serialize_bool(value: bool) => Scalar::Bool(value);
        serialize_i8(value: i8) => Scalar::Number(Number::Int(value.into()));
        serialize_i16(value: i16) => Scalar::Number(Number::Int(value.into()));
        serialize_i32(value: i32) => Scalar::Number(Number::Int(value.into()));
        serialize_i64(value: i64) => Scalar::Number(Number::Int(value));
        serialize_i128(value: i128) => Scalar::Number(Number::signed(value));
        serialize_u8(value: u8) => Scalar::Number(Number::Int(value.into()));
        serialize_u16(value: u16) => Scalar::Number(Number::Int(value.into()));
        serialize_u32(value: u32) => Scalar::Number(Number::Int(value.into()));
        serialize_u64(value: u64) => Scalar::Number(Number::unsigned(value.into()));
        serialize_u128(value: u128) => Scalar::Number(Number::unsigned(value));
        serialize_f32(value: f32) => Scalar::Number(Number::Single(value));
        serialize_f64(value: f64) => Scalar::Number(Number::Double(value));
        serialize_char(value: char) => Scalar::Text(value.encode_utf8(&mut [0; 4]));
        serialize_str(value: &str) => Scalar::Text(value);
        serialize_unit_variant(_: Label, _: u32, variant: Label) => Scalar::Variant(variant);
    }

    containers! {
        serialize_seq(_: Option<usize>) => None, List;
        serialize_tuple(_: usize) => None, Tuple;
        serialize_tuple_struct(_: Label, _: usize) => None, Tuple;
        serialize_tuple_variant(_: Label, _: u32, variant: Label, _: usize) => Some(variant), Tuple;
        serialize_map(_: Option<usize>) => None, Map;
        serialize_struct(_: Label, _: usize) => None, Struct;
        serialize_struct_variant(_: Label, _: u32, variant: Label, _: usize) => Some(variant), Struct;
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Flow {
        self.collect_seq(bytes)
    }

    #[inline(always)]
    fn serialize_none(self) -> Flow {
        self.0.scalar(if self.1 == 0 { Scalar::Null } else { Scalar::Marker(Marker(self.1)) })
    }

    #[inline(always)]
    fn serialize_unit(self) -> Flow {
        self.serialize_none()
    }

    #[inline(always)]
    fn serialize_unit_struct(self, _: Label) -> Flow {
        self.serialize_none()
    }

    #[inline(always)]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Flow {
        self.0.unwrap(value);
        value.serialize(Walker(self.0, self.1.saturating_add(1)))
    }

    #[inline(always)]
    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Label, value: &T) -> Flow {
        self.0.unwrap(value);
        value.serialize(self)
    }

    #[inline(always)]
    fn serialize_newtype_variant<T: Serialize + ?Sized>(self, _: Label, _: u32, variant: Label, value: &T) -> Flow {
        self.0.open(Container::Variant(variant))?;
        self.0.unwrap(value);
        walk(value, self.0)?;
        self.0.close(Container::Variant(variant), 0);
        Ok(())
    }

    /// As CBOR says, so that a state and its embedded snapshot have the same paths.
    fn is_human_readable(&self) -> bool {
        false
    }
}

impl<V: Visitor> Children<'_, V> {
    #[inline(always)]
    fn next_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Flow {
        self.next_index += 1;
        self.visitor.child(Place::Index(self.next_index - 1), value)
    }

    #[inline(always)]
    fn finish(self) -> Flow {
        self.visitor.close(self.container, self.next_index);
        if let Some(name) = self.variant {
            self.visitor.close(Container::Variant(name), 0);
        }
        Ok(())
    }
}

macro_rules! children {
    ($($trait:ident { $($methods:item)* })*) => {$(
        impl<V: Visitor> ser::$trait for Children<'_, V> {
            type Ok = ();
            type Error = EndOfWalk;

            $(#[inline(always)] $methods)*

            #[inline(always)]
            fn end(self) -> Flow {
                self.finish()
            }
        }
    )*};
}

children! {
    SerializeSeq {
        fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Flow { self.next_element(value) }
    }
    SerializeTuple {
        fn serialize_element<T: Serialize + ?Sized>(&mut self, value: &T) -> Flow { self.next_element(value) }
    }
    SerializeTupleStruct {
        fn serialize_field<T: Serialize + ?Sized>(&mut self, value: &T) -> Flow { self.next_element(value) }
    }
    SerializeTupleVariant {
        fn serialize_field<T: Serialize + ?Sized>(&mut self, value: &T) -> Flow { self.next_element(value) }
    }
    SerializeStruct {
        fn serialize_field<T: Serialize + ?Sized>(&mut self, name: Label, value: &T) -> Flow {
            self.visitor.child(Place::Field(name), value)
        }
    }
    SerializeStructVariant {
        fn serialize_field<T: Serialize + ?Sized>(&mut self, name: Label, value: &T) -> Flow {
            self.visitor.child(Place::Field(name), value)
        }
    }
    SerializeMap {
        fn serialize_key<T: Serialize + ?Sized>(&mut self, key: &T) -> Flow {
            self.visitor.key(key);
            Ok(())
        }
        fn serialize_value<T: Serialize + ?Sized>(&mut self, value: &T) -> Flow {
            self.visitor.child(Place::Entry, value)
        }
    }
}
