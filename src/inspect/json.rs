//! How values are written in JSON, which has no NaN, no 128-bit numbers and only text keys.

use serde::{Serialize, Serializer};

use super::{Number, Segment, Value};

/// Serialises a value in the form that traces and `--json` use.
pub struct Json<'a>(pub &'a Value);

impl Serialize for Json<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let key_text = |key: &Value| match key.as_key() {
            Segment::Number(number) => number.to_string(),
            other => other.label(),
        };
        match self.0 {
            Value::Number(number) => match as_text(*number) {
                Some(text) => serializer.serialize_str(&text),
                None => self.0.serialize(serializer),
            },
            Value::Marker(marker) => serializer.serialize_str(marker.name()),
            Value::Variant(name, Some(payload)) => serializer.collect_map([(name, Json(payload))]),
            Value::List(items) => serializer.collect_seq(items.iter().map(Json)),
            Value::Struct(fields) => serializer.collect_map(fields.iter().map(|(name, value)| (name, Json(value)))),
            Value::Map(entries) => {
                serializer.collect_map(entries.iter().map(|(key, value)| (key_text(key), Json(value))))
            }
            plain => plain.serialize(serializer),
        }
    }
}

impl Json<'_> {
    /// The number that `text` stands for, if it is one of those that are written as text.
    #[cfg(feature = "cli")]
    pub fn number_in(text: &str) -> Option<Number> {
        const DIGITS_OF_64_BITS: usize = 20;
        let could_be = text.len() >= DIGITS_OF_64_BITS || matches!(text, "NaN" | "Infinity" | "-Infinity");
        could_be.then(|| Number::parse(text))?.filter(|number| as_text(*number).as_deref() == Some(text))
    }
}

fn as_text(number: Number) -> Option<String> {
    match (number, number.to_f64()) {
        (Number::Wide(value), _) if u64::try_from(value).is_ok() => None,
        (Number::Wide(_) | Number::Huge(_), _) => Some(number.to_string()),
        (_, f64::INFINITY) => Some("Infinity".to_owned()),
        (_, f64::NEG_INFINITY) => Some("-Infinity".to_owned()),
        _ => number.is_nan().then(|| "NaN".to_owned()),
    }
}
