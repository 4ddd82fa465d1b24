//! Values as JSON, with nothing lost.
//!
//! What JSON has a form for is written in that form. The rest is an object with one key that begins with `$`.

use std::fmt::Display;
use std::str::FromStr;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::Error as _;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::{Error, intern};
use crate::inspect::{Marker, Name, Number, Value};

#[derive(Clone, Debug, Default)]
pub struct WireValue(pub Value);

impl Serialize for WireValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        Tagged(&self.0).serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for WireValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let mut value = Value::deserialize(deserializer)?;
        untag(&mut value).map_err(D::Error::custom)?;
        Ok(Self(value))
    }
}

struct Tagged<'a>(&'a Value);

impl Serialize for Tagged<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Value::Marker(Marker(somes)) => serializer.collect_map([("$some", somes)]),
            Value::Number(Number::Single(single)) => serializer.collect_map([("$f32", Real((*single).into()))]),
            Value::Number(Number::Double(double)) if !double.is_finite() => {
                serializer.collect_map([("$f64", Real(*double))])
            }
            Value::Number(large @ (Number::Wide(_) | Number::Huge(_))) => {
                serializer.collect_map([("$int", large.to_string())])
            }
            Value::Variant(name, None) => serializer.collect_map([("$variant", name)]),
            Value::Variant(name, Some(payload)) => serializer.collect_map([("$variant", (name, Self(payload)))]),
            Value::List(items) => serializer.collect_seq(items.iter().map(Self)),
            Value::Struct(fields) => {
                let tagged = fields.iter().map(|(name, value)| (name, Self(value)));
                match tag_of(fields) {
                    Some(_) => serializer.collect_map([("$object", tagged.collect::<Vec<_>>())]),
                    None => serializer.collect_map(tagged),
                }
            }
            Value::Map(entries) => {
                let pairs: Vec<_> = entries.iter().map(|(key, value)| [Self(key), Self(value)]).collect();
                serializer.collect_map([("$map", pairs)])
            }
            plain => plain.serialize(serializer),
        }
    }
}

fn tag_of(fields: &[(Name, Value)]) -> Option<&str> {
    match fields {
        [(name, _)] if name.starts_with('$') => Some(name),
        _ => None,
    }
}

fn untag(value: &mut Value) -> Result<(), Error> {
    match value {
        Value::List(items) => items.iter_mut().try_for_each(untag),
        Value::Struct(fields) => {
            fields.iter_mut().try_for_each(|(_, field)| untag(field))?;
            if tag_of(fields).is_some() {
                let (tag, content) = fields.remove(0);
                *value = from_tag(&tag, content)?;
            }
            Ok(())
        }
        _ => Ok(()),
    }
}

fn from_tag(tag: &str, content: Value) -> Result<Value, Error> {
    let malformed = || Error::new(format!("`{tag}` is no tag of a value, or its content is wrong"));
    let pair = |pair: Value| match pair {
        Value::List(items) => <[Value; 2]>::try_from(items).map_err(|_| malformed()),
        _ => Err(malformed()),
    };
    let named = |entry: Value| match pair(entry)? {
        [Value::Text(name), value] => Ok((name, value)),
        _ => Err(malformed()),
    };
    let real = |content: &Value| Real::of(content).map(|real| real.0).ok_or_else(malformed);
    Ok(match (tag, content) {
        ("$some", Value::Number(Number::Int(somes @ 1..=255))) => Value::Marker(Marker(somes as u8)),
        ("$f32", content) => Value::Number(Number::Single(real(&content)? as f32)),
        ("$f64", content) => Value::float(real(&content)?),
        ("$int", Value::Text(digits)) => Value::Number(Number::parse(&digits).ok_or_else(malformed)?),
        ("$variant", Value::Text(name)) => Value::Variant(intern(&name)?, None),
        ("$variant", content) => {
            let (name, payload) = named(content)?;
            Value::Variant(intern(&name)?, Some(Box::new(payload)))
        }
        ("$object", Value::List(fields)) => Value::Struct(fields.into_iter().map(named).collect::<Result<_, _>>()?),
        ("$map", Value::List(entries)) => {
            Value::Map(entries.into_iter().map(|entry| pair(entry).map(Into::into)).collect::<Result<_, _>>()?)
        }
        _ => return Err(malformed()),
    })
}

/// A number, or `"NaN"`, `"Infinity"` or `"-Infinity"`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Real(pub f64);

impl Real {
    fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Number(number) => Some(Self(number.to_f64())),
            Value::Text(text) => text.parse().ok().map(Self),
            _ => None,
        }
    }
}

impl Serialize for Real {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            f64::INFINITY => serializer.serialize_str("Infinity"),
            f64::NEG_INFINITY => serializer.serialize_str("-Infinity"),
            number if number.is_nan() => serializer.serialize_str("NaN"),
            number => serializer.serialize_f64(number),
        }
    }
}

impl<'de> Deserialize<'de> for Real {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Self::of(&Value::deserialize(deserializer)?).ok_or_else(|| D::Error::custom("expected a number"))
    }
}

/// An integer as text, because JavaScript would round one of 64 bits.
#[derive(Clone, Copy, Debug)]
pub struct Decimal<T>(pub T);

impl<T: Display> Serialize for Decimal<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(&self.0)
    }
}

impl<'de, T: FromStr<Err: Display>> Deserialize<'de> for Decimal<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?.parse().map(Self).map_err(D::Error::custom)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Base64(pub Vec<u8>);

impl Serialize for Base64 {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&BASE64_STANDARD.encode(&self.0))
    }
}

impl<'de> Deserialize<'de> for Base64 {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        BASE64_STANDARD.decode(String::deserialize(deserializer)?).map(Self).map_err(D::Error::custom)
    }
}

#[test]
fn every_kind_of_value_comes_back_as_it_was() {
    let text = |text: &'static str| Value::Text(text.into());
    let value = Value::List(vec![
        Value::Null,
        Value::Marker(Marker(2)),
        Value::int(i64::MIN),
        Value::float(1.0),
        Value::float(-0.0),
        Value::float(f64::NEG_INFINITY),
        Value::Number(Number::Single(0.1)),
        Value::Number(Number::Single(f32::NAN)),
        Value::Number(Number::unsigned(u64::MAX.into())),
        Value::Number(Number::unsigned(u128::MAX)),
        Value::Variant("Idle", None),
        Value::Variant("Move", Some(Box::new(Value::Variant("Left", None)))),
        Value::Struct(vec![("$f32".into(), text("NaN"))]),
        Value::Map(vec![(text("$map"), Value::Bool(true))]),
    ]);
    let json = serde_json::to_string(&WireValue(value.clone())).unwrap();
    assert_eq!(format!("{:?}", serde_json::from_str::<WireValue>(&json).unwrap().0), format!("{value:?}"));
}
