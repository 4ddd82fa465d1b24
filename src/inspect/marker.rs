//! Markers: a `Some` with nothing in it, such as `Some(Poisoned)`, `Some(())` or `Some(None)`.
//!
//! `Some` is transparent in paths, JSON and CBOR, so such a value would be taken for `None`. It is kept
//! as a [`Marker`] instead, and in CBOR as a tagged null, which [`TagMarkers`] writes.

use ciborium::tag::Required;
use serde::ser::{self, Serialize, Serializer};

/// "Some" in ASCII, in the range of tags that is free for anyone's use.
pub const CBOR_TAG: u64 = 0x536F_6D65;
/// That tag as it stands in a file.
pub const CBOR_TAG_BYTES: &[u8] = b"\xDASome";

/// How many `Some`s stand around the nothing: at least one.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Marker(pub u8);

impl Marker {
    /// How it is shown, and written in JSON.
    pub fn name(self) -> &'static str {
        match self.0 {
            1 => "Some",
            2 => "Some(Some)",
            _ => "Some(Some(Some))",
        }
    }

    /// The marker inside the outermost `Some`, if there is another.
    pub fn inner(self) -> Option<Self> {
        (self.0 > 1).then(|| Self(self.0 - 1))
    }
}

impl Serialize for Marker {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.inner() {
            Some(inner) => serializer.serialize_some(&inner),
            None => serializer.serialize_some(&()),
        }
    }
}

/// A null with one tag for each `Some` around it.
struct TaggedNull(u8);

impl Serialize for TaggedNull {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0.checked_sub(1) {
            Some(rest) => Required::<_, CBOR_TAG>(Self(rest)).serialize(serializer),
            None => serializer.serialize_none(),
        }
    }
}

/// Wraps a value on its way to ciborium. Without markers, the bytes are those of the bare value.
pub struct TagMarkers<T>(pub T);

impl<T: Serialize> Serialize for TagMarkers<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(Tagger { cbor: serializer, somes: 0 })
    }
}

struct Tagger<S> {
    cbor: S,
    /// The `Some`s entered since the last container.
    somes: u8,
}

type Label = &'static str;

macro_rules! forward {
    ($($method:ident($($argument:ident: $type:ty),*);)*) => {$(
        fn $method(self, $($argument: $type),*) -> Result<S::Ok, S::Error> {
            self.cbor.$method($($argument),*)
        }
    )*};
}

macro_rules! forward_containers {
    ($($method:ident($($argument:ident: $type:ty),*) -> $container:ident;)*) => {$(
        type $container = TagMarkers<S::$container>;

        fn $method(self, $($argument: $type),*) -> Result<Self::$container, S::Error> {
            self.cbor.$method($($argument),*).map(TagMarkers)
        }
    )*};
}

impl<S: Serializer> Serializer for Tagger<S> {
    type Ok = S::Ok;
    type Error = S::Error;

    forward! {
        serialize_bool(value: bool); serialize_char(value: char); serialize_str(value: &str);
        serialize_i8(value: i8); serialize_i16(value: i16); serialize_i32(value: i32); serialize_i64(value: i64);
        serialize_u8(value: u8); serialize_u16(value: u16); serialize_u32(value: u32); serialize_u64(value: u64);
        serialize_i128(value: i128); serialize_u128(value: u128); serialize_f32(value: f32); serialize_f64(value: f64);
        serialize_bytes(value: &[u8]); serialize_unit_variant(name: Label, index: u32, variant: Label);
    }

    forward_containers! {
        serialize_seq(length: Option<usize>) -> SerializeSeq;
        serialize_tuple(length: usize) -> SerializeTuple;
        serialize_tuple_struct(name: Label, length: usize) -> SerializeTupleStruct;
        serialize_tuple_variant(name: Label, index: u32, variant: Label, length: usize) -> SerializeTupleVariant;
        serialize_map(length: Option<usize>) -> SerializeMap;
        serialize_struct(name: Label, length: usize) -> SerializeStruct;
        serialize_struct_variant(name: Label, index: u32, variant: Label, length: usize) -> SerializeStructVariant;
    }

    fn serialize_none(self) -> Result<S::Ok, S::Error> {
        TaggedNull(self.somes).serialize(self.cbor)
    }

    fn serialize_unit(self) -> Result<S::Ok, S::Error> {
        self.serialize_none()
    }

    fn serialize_unit_struct(self, _: Label) -> Result<S::Ok, S::Error> {
        self.serialize_none()
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Result<S::Ok, S::Error> {
        value.serialize(Self { somes: self.somes.saturating_add(1), ..self })
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Label, value: &T) -> Result<S::Ok, S::Error> {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        name: Label,
        index: u32,
        variant: Label,
        value: &T,
    ) -> Result<S::Ok, S::Error> {
        self.cbor.serialize_newtype_variant(name, index, variant, &TagMarkers(value))
    }

    fn is_human_readable(&self) -> bool {
        self.cbor.is_human_readable()
    }
}

macro_rules! forward_children {
    ($($container:ident: $($method:ident($($name:ident)?)),*;)*) => {$(
        impl<C: ser::$container> ser::$container for TagMarkers<C> {
            type Ok = C::Ok;
            type Error = C::Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($name: Label,)? value: &T) -> Result<(), C::Error> {
                self.0.$method($($name,)? &TagMarkers(value))
            })*

            fn end(self) -> Result<C::Ok, C::Error> {
                self.0.end()
            }
        }
    )*};
}

forward_children! {
    SerializeSeq: serialize_element();
    SerializeTuple: serialize_element();
    SerializeTupleStruct: serialize_field();
    SerializeTupleVariant: serialize_field();
    SerializeMap: serialize_key(), serialize_value();
    SerializeStruct: serialize_field(name);
    SerializeStructVariant: serialize_field(name);
}
