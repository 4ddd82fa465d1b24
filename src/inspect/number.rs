//! One type for every Rust number, which compares them exactly.

use std::cmp::Ordering;
use std::fmt;

/// Any Rust number, exactly. An integer takes the first variant that holds it.
#[derive(Clone, Copy, Debug)]
pub enum Number {
    Int(i64),
    Wide(i128),
    Huge(u128),
    Single(f32),
    Double(f64),
}

impl Number {
    #[inline]
    pub fn signed(value: i128) -> Self {
        i64::try_from(value).map_or(Self::Wide(value), Self::Int)
    }

    #[inline]
    pub fn unsigned(value: u128) -> Self {
        i128::try_from(value).map_or(Self::Huge(value), Self::signed)
    }

    pub fn parse(text: &str) -> Option<Self> {
        let integer = text.parse().map(Self::signed).or_else(|_| text.parse().map(Self::unsigned));
        integer.ok().or_else(|| text.parse().ok().map(Self::Double))
    }

    /// An integer in hexadecimal or binary, such as `0x75`, `-0xFF` or `0b1010_0001`.
    pub fn parse_prefixed(text: &str) -> Option<Self> {
        let unsigned = text.strip_prefix('-').unwrap_or(text);
        let radix = Self::radix_of(unsigned)?;
        let digits = Some(unsigned[2..].replace('_', "")).filter(|digits| !digits.starts_with('+'))?;
        let size = u128::from_str_radix(&digits, radix).ok()?;
        if text.starts_with('-') {
            0_i128.checked_sub_unsigned(size).map(Self::signed)
        } else {
            Some(Self::unsigned(size))
        }
    }

    /// What a leading `0x` or `0b` says.
    pub fn radix_of(text: &str) -> Option<u32> {
        match text.as_bytes() {
            [b'0', b'x' | b'X', ..] => Some(16),
            [b'0', b'b' | b'B', ..] => Some(2),
            _ => None,
        }
    }

    #[inline]
    pub fn to_f64(self) -> f64 {
        match self {
            Self::Int(value) => value as f64,
            Self::Wide(value) => value as f64,
            Self::Huge(value) => value as f64,
            Self::Single(value) => value.into(),
            Self::Double(value) => value,
        }
    }

    pub fn to_i128(self) -> Option<i128> {
        match self {
            Self::Int(value) => Some(value.into()),
            Self::Wide(value) => Some(value),
            Self::Huge(_) | Self::Single(_) | Self::Double(_) => None,
        }
    }

    /// The same number as an integer, unless it has a fraction or is too large.
    pub fn to_integer(self) -> Option<Self> {
        match self.whole()? {
            (true, size) => 0_i128.checked_sub_unsigned(size).map(Self::signed),
            (false, size) => Some(Self::unsigned(size)),
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::Single(_) | Self::Double(_))
    }

    pub fn is_nan(self) -> bool {
        self.to_f64().is_nan()
    }

    /// An `f32` is compared at its own precision, so that a field set to `0.1` equals `0.1`.
    #[inline]
    pub fn compare(self, other: Self) -> Option<Ordering> {
        use Number::{Double, Huge, Int, Single};
        match (self, other) {
            (Int(a), Int(b)) => Some(a.cmp(&b)),
            (Single(a), b) => a.partial_cmp(&(b.to_f64() as f32)),
            (a, Single(b)) => (a.to_f64() as f32).partial_cmp(&b),
            (Double(_), _) | (_, Double(_)) => self.to_f64().partial_cmp(&other.to_f64()),
            (Huge(a), Huge(b)) => Some(a.cmp(&b)),
            (Huge(_), _) => Some(Ordering::Greater),
            (_, Huge(_)) => Some(Ordering::Less),
            (a, b) => Some(a.to_i128().cmp(&b.to_i128())),
        }
    }

    /// How far apart they are. Whole numbers are subtracted exactly, because floats cannot tell large ones apart.
    pub fn distance(self, other: Self) -> f64 {
        match (self.whole(), other.whole()) {
            (Some((sign_a, a)), Some((sign_b, b))) if sign_a == sign_b => a.abs_diff(b) as f64,
            _ => (self.to_f64() - other.to_f64()).abs(),
        }
    }

    /// Whether it is negative, and its size.
    fn whole(self) -> Option<(bool, u128)> {
        let float = self.to_f64();
        let size = match self {
            Self::Huge(value) => value,
            _ if let Some(value) = self.to_i128() => value.unsigned_abs(),
            _ if float.fract() == 0.0 && float.abs() < u128::MAX as f64 => float.abs() as u128,
            _ => return None,
        };
        Some((float < 0.0, size))
    }

    /// Equality under which NaN has not changed from NaN.
    pub fn same(self, other: Self) -> bool {
        self.compare(other) == Some(Ordering::Equal) || (self.is_nan() && other.is_nan())
    }

    /// For reading on screen: at most three decimals.
    pub fn brief(self) -> String {
        let value = self.to_f64();
        if !self.is_float() || !value.is_finite() {
            self.to_string()
        } else if value == 0.0 {
            "0".to_owned()
        } else if (1e-3..1e9).contains(&value.abs()) {
            format!("{value:.3}").trim_end_matches('0').trim_end_matches('.').to_owned()
        } else {
            format!("{value:.2e}")
        }
    }
}

/// The shortest text that reads back as the same number.
impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let size = self.to_f64().abs();
        let needs_exponent = size.is_finite() && size != 0.0 && !(1e-7..1e21).contains(&size);
        match self {
            Self::Int(value) => value.fmt(f),
            Self::Wide(value) => value.fmt(f),
            Self::Huge(value) => value.fmt(f),
            Self::Single(value) if needs_exponent => write!(f, "{value:e}"),
            Self::Double(value) if needs_exponent => write!(f, "{value:e}"),
            Self::Single(value) => value.fmt(f),
            Self::Double(value) => value.fmt(f),
        }
    }
}
