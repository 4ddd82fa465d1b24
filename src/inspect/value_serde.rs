//! Writing a [`Value`] to, and reading one from, any self-describing format.

use std::fmt;

use ciborium::tag::Required;
use serde::de::value::EnumAccessDeserializer;
use serde::de::{self, EnumAccess, MapAccess, SeqAccess};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::marker::CBOR_TAG;
use super::{Marker, Name, Number, Value};

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Null => serializer.serialize_none(),
            Self::Marker(marker) => marker.serialize(serializer),
            Self::Bool(value) => serializer.serialize_bool(*value),
            Self::Number(number) => number.serialize_exactly(serializer),
            Self::Text(text) => serializer.serialize_str(text),
            Self::Variant(name, None) => serializer.serialize_str(name),
            Self::Variant(name, Some(payload)) => serializer.collect_map([(name, payload)]),
            Self::List(items) => serializer.collect_seq(items),
            Self::Struct(fields) => serializer.collect_map(fields.iter().map(|(name, value)| (name, value))),
            Self::Map(entries) => serializer.collect_map(entries.iter().map(|(key, value)| (key, value))),
        }
    }
}

impl Number {
    #[inline]
    pub(super) fn serialize_exactly<S: Serializer>(self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Int(value) => serializer.serialize_i64(value),
            Self::Wide(value) => serializer.serialize_i128(value),
            Self::Huge(value) => serializer.serialize_u128(value),
            Self::Single(value) => serializer.serialize_f32(value),
            Self::Double(value) => serializer.serialize_f64(value),
        }
    }
}

/// Writes a value's variants as variants, so that it is walked as the type that it was made of.
#[cfg(feature = "cli")]
pub struct AsTyped<'a>(pub &'a Value);

#[cfg(feature = "cli")]
impl Serialize for AsTyped<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Variant(name, None) => serializer.serialize_unit_variant("", 0, name),
            Value::Variant(name, Some(payload)) => serializer.serialize_newtype_variant("", 0, name, &Self(payload)),
            Value::List(items) => serializer.collect_seq(items.iter().map(Self)),
            Value::Struct(fields) => serializer.collect_map(fields.iter().map(|(name, value)| (name, Self(value)))),
            Value::Map(entries) => serializer.collect_map(entries.iter().map(|(key, value)| (Self(key), Self(value)))),
            single => single.serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(AnyValue)
    }
}

fn some(inner: Value) -> Value {
    match inner {
        Value::Null => Value::Marker(Marker(1)),
        Value::Marker(Marker(somes)) => Value::Marker(Marker(somes.saturating_add(1))),
        value => value,
    }
}

struct AnyValue;

macro_rules! visit_scalars {
    ($($method:ident($value:ident: $type:ty) => $result:expr;)*) => {$(
        fn $method<E: de::Error>(self, $value: $type) -> Result<Value, E> {
            Ok($result)
        }
    )*};
}

impl<'de> de::Visitor<'de> for AnyValue {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("any value")
    }

    visit_scalars! {
        visit_bool(value: bool) => Value::Bool(value);
        visit_i64(value: i64) => Value::int(value);
        visit_u64(value: u64) => Value::Number(Number::unsigned(value.into()));
        visit_i128(value: i128) => Value::Number(Number::signed(value));
        visit_u128(value: u128) => Value::Number(Number::unsigned(value));
        visit_f64(value: f64) => Value::float(value);
        visit_str(value: &str) => Value::Text(Name::Owned(value.to_owned()));
        visit_bytes(value: &[u8]) => Value::List(value.iter().map(|&byte| Value::int(byte.into())).collect());
    }

    fn visit_unit<E: de::Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_none<E: de::Error>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_some<D: Deserializer<'de>>(self, inner: D) -> Result<Value, D::Error> {
        Value::deserialize(inner).map(some)
    }

    /// ciborium hands over a tag as an enum.
    fn visit_enum<A: EnumAccess<'de>>(self, tagged: A) -> Result<Value, A::Error> {
        Required::<Value, CBOR_TAG>::deserialize(EnumAccessDeserializer::new(tagged)).map(|tagged| some(tagged.0))
    }

    fn visit_newtype_struct<D: Deserializer<'de>>(self, inner: D) -> Result<Value, D::Error> {
        Value::deserialize(inner)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Value, A::Error> {
        std::iter::from_fn(|| seq.next_element().transpose()).collect::<Result<_, _>>().map(Value::List)
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Value, A::Error> {
        let entries: Vec<(Value, Value)> =
            std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>()?;
        if !entries.iter().all(|(key, _)| matches!(key, Value::Text(_))) {
            return Ok(Value::Map(entries));
        }
        let fields = entries.into_iter().filter_map(|entry| match entry {
            (Value::Text(name), value) => Some((name, value)),
            _ => None,
        });
        Ok(Value::Struct(fields.collect()))
    }
}
