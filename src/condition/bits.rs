//! The bit operators, exact on every Rust integer.

use super::parse::Bitwise;
use crate::inspect::Number;

pub const LONGEST_SHIFT: u32 = u128::BITS - 1;

/// Two's complement with the sign apart, so that it holds both `i128` and `u128`.
#[derive(Clone, Copy, PartialEq, Eq)]
struct Bits {
    is_negative: bool,
    low: u128,
}

impl Bits {
    /// A trace cannot tell 7 from 7.0, so a whole float counts.
    fn of(number: Number) -> Option<Self> {
        Some(match number.to_integer()? {
            Number::Huge(low) => Self { is_negative: false, low },
            other => other.to_i128().map(|value| Self { is_negative: value < 0, low: value.cast_unsigned() })?,
        })
    }

    fn to_number(self) -> Option<Number> {
        match (self.is_negative, self.low.cast_signed()) {
            (false, _) => Some(Number::unsigned(self.low)),
            (true, value @ ..0) => Some(Number::signed(value)),
            (true, _) => None,
        }
    }

    fn shifted_right(self, places: u32) -> Self {
        Self { low: if self.is_negative { !(!self.low >> places) } else { self.low >> places }, ..self }
    }

    /// `None` if a bit would be lost.
    fn shifted_left(self, places: u32) -> Option<Self> {
        Some(Self { low: self.low << places, ..self }).filter(|shifted| shifted.shifted_right(places) == self)
    }
}

impl Bitwise {
    pub fn is_shift(self) -> bool {
        matches!(self, Self::ShiftLeft | Self::ShiftRight)
    }

    /// `None` for a fraction, a shift out of range, or a result of more than 128 bits.
    pub fn apply(self, left: Number, right: Number) -> Option<Number> {
        let a = Bits::of(left)?;
        let b = Bits::of(right)?;
        let places = || u32::try_from(b.low).ok().filter(|places| *places <= LONGEST_SHIFT);
        let result = match self {
            Self::And => Bits { is_negative: a.is_negative & b.is_negative, low: a.low & b.low },
            Self::Or => Bits { is_negative: a.is_negative | b.is_negative, low: a.low | b.low },
            Self::Xor => Bits { is_negative: a.is_negative ^ b.is_negative, low: a.low ^ b.low },
            Self::ShiftLeft => a.shifted_left(places()?)?,
            Self::ShiftRight => a.shifted_right(places()?),
        };
        result.to_number()
    }
}
