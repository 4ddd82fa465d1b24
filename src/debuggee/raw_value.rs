//! Reading a value from its bytes in the game's memory.

use super::Seen;
use crate::inspect::{MemoryLocation, Number, Shape, Span, Value};

pub struct RawValue {
    pub span: Span,
    /// As serde has it before and after the step.
    pub old: Value,
    pub new: Value,
    encoding: Encoding,
}

enum Encoding {
    Float,
    Signed,
    Unsigned,
    Bool,
    /// The names of an enum's variants, by their usual discriminants.
    Variants(Vec<String>),
    Unknown,
}

impl RawValue {
    pub fn new(location: &MemoryLocation, old: Value, new: Value, shape: Option<&Shape>) -> Self {
        let encoding = match (&old, &new, shape) {
            (Value::Number(number), Value::Number(_), _) if number.is_float() => Encoding::Float,
            (Value::Number(_), Value::Number(_), _) if location.is_unsigned => Encoding::Unsigned,
            (Value::Number(_), Value::Number(_), _) => Encoding::Signed,
            (Value::Bool(_), Value::Bool(_), _) => Encoding::Bool,
            (Value::Variant(_, None), Value::Variant(_, None), Some(variants @ Shape::Enum(_))) => {
                Encoding::Variants(variants.names().into_iter().map(str::to_owned).collect())
            }
            _ => Encoding::Unknown,
        };
        // The tag of an `Option` lies outside what it holds.
        let span = if let Encoding::Unknown = encoding { location.whole } else { location.inner };
        Self { span, old, new, encoding }
    }

    /// Whether `decode` can be trusted, given the bytes of the old value.
    pub fn is_readable(&self, old_bytes: &[u8]) -> bool {
        self.decode(old_bytes).value() == Some(&self.old)
    }

    pub fn decode(&self, bytes: &[u8]) -> Seen {
        self.value_of(bytes).map_or(Seen::Unreadable, Seen::Value)
    }

    fn value_of(&self, bytes: &[u8]) -> Option<Value> {
        let mut padded = [0; 16];
        padded.get_mut(..bytes.len()).filter(|own| !own.is_empty())?.copy_from_slice(bytes);
        let bits = u128::from_le_bytes(padded);
        let unused_bits = 128 - 8 * bytes.len();
        Some(match (&self.encoding, bytes.len()) {
            (Encoding::Float, 4) => Value::Number(Number::Single(f32::from_bits(bits as u32))),
            (Encoding::Float, 8) => Value::float(f64::from_bits(bits as u64)),
            (Encoding::Signed, _) => Value::Number(Number::signed((bits << unused_bits).cast_signed() >> unused_bits)),
            (Encoding::Unsigned, _) => Value::Number(Number::unsigned(bits)),
            (Encoding::Bool, 1) => Value::Bool(bits == 1),
            (Encoding::Variants(names), _) => {
                Value::Variant(crate::base::intern(names.get(usize::try_from(bits).ok()?)?).ok()?, None)
            }
            _ => return None,
        })
    }
}
