//! Turning a [`Value`] back into a game's type, leniently: `1` will do for `1.0`.

use serde::de::value::{Error as DecodeError, MapAccessDeserializer, MapDeserializer, SeqDeserializer};
use serde::de::{DeserializeOwned, IntoDeserializer, Visitor};
use serde::{Deserialize, Deserializer, forward_to_deserialize_any};

use super::{Marker, Number, Value};
use crate::base::Error;

impl Value {
    /// An error names the path at which the value does not fit.
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T, Error> {
        serde_path_to_error::deserialize(self).map_err(|error| match error.path().iter().next() {
            Some(_) => Error::new(format!("at `{}`, {}", error.path(), error.inner())),
            None => Error::new(error.inner()),
        })
    }
}

impl IntoDeserializer<'_, DecodeError> for &Value {
    type Deserializer = Self;

    fn into_deserializer(self) -> Self {
        self
    }
}

impl<'de> Deserializer<'de> for &Value {
    type Error = DecodeError;

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DecodeError> {
        match self {
            Value::Null => visitor.visit_unit(),
            Value::Marker(marker) => visitor.visit_some(&marker.inner().map_or(Value::Null, Value::Marker)),
            Value::Bool(value) => visitor.visit_bool(*value),
            Value::Number(Number::Int(value)) => visitor.visit_i64(*value),
            Value::Number(Number::Wide(value)) => match u64::try_from(*value) {
                Ok(value) => visitor.visit_u64(value),
                Err(_) => visitor.visit_i128(*value),
            },
            Value::Number(Number::Huge(value)) => visitor.visit_u128(*value),
            Value::Number(Number::Single(value)) => visitor.visit_f32(*value),
            Value::Number(Number::Double(value)) => visitor.visit_f64(*value),
            Value::Text(text) => visitor.visit_str(text),
            Value::Variant(name, None) => visitor.visit_str(name),
            Value::Variant(name, Some(payload)) => {
                MapDeserializer::new([(*name, &**payload)].into_iter()).deserialize_any(visitor)
            }
            Value::List(items) => SeqDeserializer::new(items.iter()).deserialize_any(visitor),
            Value::Struct(fields) => {
                let fields: Vec<_> = fields.iter().map(|(name, value)| (Value::Text(name.clone()), value)).collect();
                MapDeserializer::new(fields.iter().map(|(name, value)| (name, *value))).deserialize_any(visitor)
            }
            Value::Map(entries) => {
                MapDeserializer::new(entries.iter().map(|(key, value)| (key, value))).deserialize_any(visitor)
            }
        }
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DecodeError> {
        match self {
            Value::Null => visitor.visit_none(),
            Value::Marker(_) => self.deserialize_any(visitor),
            _ => visitor.visit_some(self),
        }
    }

    fn deserialize_unit<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DecodeError> {
        self.deserialize_unit_struct("()", visitor)
    }

    /// A marker can be typed as it is shown, or by its own name.
    fn deserialize_unit_struct<V: Visitor<'de>>(self, name: &str, visitor: V) -> Result<V::Value, DecodeError> {
        match self {
            Value::Text(text) if text == name || text == Marker(1).name() => visitor.visit_unit(),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_bytes<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DecodeError> {
        match self {
            Value::List(_) => visitor.visit_byte_buf(Vec::deserialize(self)?),
            _ => self.deserialize_any(visitor),
        }
    }

    fn deserialize_byte_buf<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, DecodeError> {
        self.deserialize_bytes(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(self, _: &str, visitor: V) -> Result<V::Value, DecodeError> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_enum<V: Visitor<'de>>(self, _: &str, _: &[&str], visitor: V) -> Result<V::Value, DecodeError> {
        match (self.name(), self.child_at(0)) {
            (Some(name), None) => visitor.visit_enum(name.into_deserializer()),
            (Some(name), Some(payload)) => {
                visitor.visit_enum(MapAccessDeserializer::new(MapDeserializer::new([(name, payload)].into_iter())))
            }
            (None, _) => self.deserialize_any(visitor),
        }
    }

    fn is_human_readable(&self) -> bool {
        false
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string
        seq tuple tuple_struct map struct identifier ignored_any
    }
}
