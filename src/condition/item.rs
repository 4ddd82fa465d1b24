//! The values that evaluation passes around, and what operators do to them.

use std::cmp::Ordering;

use super::parse::{Arithmetic, Relation};
use super::program::Function;
use crate::inspect::{Number, Segment, Value, Vector};

/// A value that borrows, so that evaluating allocates nothing.
#[derive(Clone, Copy, Debug)]
pub enum ValueRef<'a> {
    /// The path leads nowhere in this tick.
    Absent,
    Bool(bool),
    Number(Number),
    Text(&'a str),
    Other(&'a Value),
}

impl<'a> From<Option<&'a Value>> for ValueRef<'a> {
    #[inline]
    fn from(value: Option<&'a Value>) -> Self {
        match value {
            None => Self::Absent,
            Some(Value::Bool(value)) => Self::Bool(*value),
            Some(Value::Number(number)) => Self::Number(*number),
            Some(Value::Text(text)) => Self::Text(text),
            Some(other) => Self::Other(other),
        }
    }
}

impl<'a> ValueRef<'a> {
    #[inline]
    pub fn is_true(self) -> bool {
        matches!(self, Self::Bool(true))
    }

    #[inline]
    pub fn is_present(self) -> bool {
        !matches!(self, Self::Absent)
    }

    pub fn to_value(self) -> Option<Value> {
        match self {
            Self::Absent => None,
            Self::Bool(value) => Some(Value::Bool(value)),
            Self::Number(number) => Some(Value::Number(number)),
            Self::Text(text) => Some(Value::Text(text.to_owned().into())),
            Self::Other(value) => Some(value.clone()),
        }
    }

    pub(super) fn container(self) -> Option<&'a Value> {
        match self {
            Self::Other(value) if value.is_container() => Some(value),
            _ => None,
        }
    }

    /// The last step may lead into a vector that is written as text.
    pub(super) fn member(self, steps: &[Segment]) -> Self {
        let Some((last, before)) = steps.split_last() else { return self };
        let owner = if before.is_empty() { self } else { self.container().and_then(|base| base.get(before)).into() };
        match owner {
            Self::Text(text) => {
                Vector::parse(text).and_then(|vector| vector.component(last)).map_or(Self::Absent, Self::Number)
            }
            _ => owner.container().and_then(|owner| owner.child(last)).into(),
        }
    }

    pub(super) fn as_key(self) -> Option<Segment> {
        match self {
            Self::Number(number) if number.is_float() && number.to_f64().fract() == 0.0 => {
                Some(Segment::Number(number.to_f64() as i64))
            }
            other => other.to_value().map(|value| value.as_key()),
        }
    }

    #[inline]
    pub(super) fn relates(self, relation: Relation, other: Self) -> bool {
        let order = match (self, other) {
            (Self::Absent, _) | (_, Self::Absent) => return false,
            (Self::Number(a), Self::Number(b)) => a.compare(b),
            _ if relation == Relation::Equal => return self.is_same(other),
            _ if relation == Relation::NotEqual => return !self.is_same(other),
            _ => None,
        };
        relation.admits(order)
    }

    /// Equality in which NaN is itself, and a name stands for its variant whatever the data.
    pub(super) fn is_same(self, other: Self) -> bool {
        match (self, other) {
            (Self::Bool(a), Self::Bool(b)) => a == b,
            (Self::Number(a), Self::Number(b)) => a.same(b),
            (Self::Text(a), Self::Text(b)) => a == b,
            (Self::Text(name), Self::Other(value)) | (Self::Other(value), Self::Text(name)) => {
                value.name() == Some(name) || (name == "None" && matches!(value, Value::Null))
            }
            (Self::Other(a), Self::Other(b)) => {
                // `None` may be written for a variant of that name, as well as for no value.
                let is_none = |value: &Value| matches!(value, Value::Null | Value::Variant("None", None));
                a == b || (is_none(a) && is_none(b))
            }
            _ => false,
        }
    }

    pub(super) fn combine(self, kind: Arithmetic, other: Self) -> Self {
        let (Self::Number(a), Self::Number(b)) = (self, other) else { return Self::Absent };
        let exact = a.to_i128().zip(b.to_i128()).and_then(|(a, b)| match kind {
            Arithmetic::Add => a.checked_add(b),
            Arithmetic::Subtract => a.checked_sub(b),
            Arithmetic::Multiply => a.checked_mul(b),
            Arithmetic::Remainder => a.checked_rem(b),
            // A trace cannot tell 7 from 7.0, so division never rounds.
            Arithmetic::Divide | Arithmetic::Min | Arithmetic::Max => None,
        });
        let x = a.to_f64();
        let y = b.to_f64();
        Self::Number(exact.map(Number::signed).unwrap_or_else(|| match kind {
            Arithmetic::Add => Number::Double(x + y),
            Arithmetic::Subtract => Number::Double(x - y),
            Arithmetic::Multiply => Number::Double(x * y),
            Arithmetic::Divide => Number::Double(x / y),
            Arithmetic::Remainder => Number::Double(x % y),
            Arithmetic::Min if b.is_nan() || a.compare(b) == Some(Ordering::Greater) => b,
            Arithmetic::Max if b.is_nan() || a.compare(b) == Some(Ordering::Less) => b,
            Arithmetic::Min | Arithmetic::Max => a,
        }))
    }

    pub(super) fn apply(self, function: Function) -> Self {
        let count = |count: usize| Self::Number(Number::Int(count as i64));
        match (function, self) {
            (Function::Exists, _) => Self::Bool(!matches!(self, Self::Absent | Self::Other(Value::Null))),
            (Function::IsNan, _) => Self::Bool(matches!(self, Self::Number(number) if number.is_nan())),
            (Function::Len, Self::Text(text)) => count(text.chars().count()),
            (Function::Len, Self::Other(value)) if value.is_container() => count(value.child_count()),
            (Function::Sqrt, Self::Number(number)) => Self::Number(Number::Double(number.to_f64().sqrt())),
            (Function::Floor, Self::Number(number)) => Self::Number(rounded(number, f64::floor)),
            (Function::Ceil, Self::Number(number)) => Self::Number(rounded(number, f64::ceil)),
            (Function::Round, Self::Number(number)) => Self::Number(rounded(number, f64::round)),
            (Function::Number, Self::Number(_)) => self,
            (Function::Number, Self::Text(text)) => number_in(text).map_or(Self::Absent, Self::Number),
            (Function::Abs, Self::Number(number)) if number.to_f64().is_sign_positive() => self,
            (Function::Abs | Function::Negate, Self::Number(number)) => Self::Number(match number {
                Number::Single(value) => Number::Single(-value),
                _ => number
                    .to_i128()
                    .and_then(i128::checked_neg)
                    .map_or(Number::Double(-number.to_f64()), Number::signed),
            }),
            _ => Self::Absent,
        }
    }
}

/// An integer, unless it is NaN or too large for one.
fn rounded(number: Number, round: fn(f64) -> f64) -> Number {
    if number.is_float() { Number::Double(round(number.to_f64())).to_integer().unwrap_or(number) } else { number }
}

pub(super) fn number_in(text: &str) -> Option<Number> {
    Number::parse(text.trim()).or_else(|| Number::parse_prefixed(text.trim()))
}

impl Relation {
    /// `None` for sides that have no order.
    #[inline]
    pub(super) fn admits(self, order: Option<Ordering>) -> bool {
        match self {
            Relation::Equal => order == Some(Ordering::Equal),
            Relation::NotEqual => order != Some(Ordering::Equal),
            Relation::Less => order.is_some_and(Ordering::is_lt),
            Relation::LessOrEqual => order.is_some_and(Ordering::is_le),
            Relation::Greater => order.is_some_and(Ordering::is_gt),
            Relation::GreaterOrEqual => order.is_some_and(Ordering::is_ge),
        }
    }
}
