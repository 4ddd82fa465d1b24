//! The "minimal standard" generator of Park and Miller (1988).

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "u64", into = "u64")]
pub struct ParkMiller(u32);

impl ParkMiller {
    pub const MULTIPLIER: u32 = 16_807;
    pub const MODULUS: u32 = (1 << 31) - 1;
    /// Raw values run from 1 to this.
    pub const PERIOD: u32 = Self::MODULUS - 1;

    /// Seeds from 1 to 2^31 − 2 are used as they are. Others wrap into that range, for 0 would stick.
    pub fn new(seed: u64) -> Self {
        let period = u64::from(Self::PERIOD);
        Self(((seed % period + period - 1) % period + 1) as u32)
    }

    pub fn last_raw(self) -> u32 {
        self.0
    }

    #[inline]
    pub fn next_raw(&mut self) -> u32 {
        self.0 = carta(self.0);
        self.0
    }

    /// The same recurrence with another multiplier, to see what makes one good.
    pub fn next_raw_with(&mut self, multiplier: u32) -> u32 {
        self.0 = wide_product(self.0, multiplier);
        self.0
    }

    /// From 0 up to but not including 1.
    #[inline]
    pub fn next_float(&mut self) -> f64 {
        Self::to_float(self.next_raw())
    }

    pub fn to_float(raw: u32) -> f64 {
        f64::from(raw.saturating_sub(1)) / f64::from(Self::PERIOD)
    }

    /// From 0 to `largest`, each equally likely: a draw that would favour some values is made again.
    pub fn next_up_to(&mut self, largest: u64) -> u64 {
        let count = u128::from(largest) + 1;
        let period = u128::from(Self::PERIOD);
        loop {
            let mut value = u128::from(self.next_raw() - 1);
            let mut span = period;
            while span < count {
                value = value * period + u128::from(self.next_raw() - 1);
                span *= period;
            }
            // Dividing keeps the high digits, which are the better ones.
            let result = value / (span / count);
            if result < count {
                return result as u64;
            }
        }
    }
}

impl From<u64> for ParkMiller {
    fn from(seed: u64) -> Self {
        Self::new(seed)
    }
}

impl From<ParkMiller> for u64 {
    fn from(generator: ParkMiller) -> Self {
        generator.0.into()
    }
}

/// The paper's first integer form, which needs 46-bit arithmetic.
fn wide_product(seed: u32, multiplier: u32) -> u32 {
    (u64::from(seed) * u64::from(multiplier) % u64::from(ParkMiller::MODULUS)) as u32
}

/// Carta's form (1990): 2^31 is 1 modulo 2^31 − 1, so the high bits are added to the low.
#[inline]
fn carta(seed: u32) -> u32 {
    let product = u64::from(seed) * u64::from(ParkMiller::MULTIPLIER);
    let folded = (product as u32 & ParkMiller::MODULUS) + (product >> 31) as u32;
    (folded & ParkMiller::MODULUS) + (folded >> 31)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The paper's second integer form (Schrage's), which never leaves 32 bits.
    fn schrage(seed: u32) -> u32 {
        let a = ParkMiller::MULTIPLIER as i32;
        let m = ParkMiller::MODULUS as i32;
        let seed = seed as i32;
        let test = a * (seed % (m / a)) - (m % a) * (seed / (m / a));
        (if test > 0 { test } else { test + m }) as u32
    }

    #[test]
    fn the_ten_thousandth_value_is_the_papers() {
        let mut generator = ParkMiller::new(1);
        assert_eq!((0..10_000).map(|_| generator.next_raw()).last(), Some(1_043_618_065));
    }

    #[test]
    fn the_three_forms_agree() {
        let edges = [127_772, 127_773, 127_774, ParkMiller::PERIOD];
        for seed in (1..ParkMiller::MODULUS).step_by(4_099).chain(edges) {
            let expected = wide_product(seed, ParkMiller::MULTIPLIER);
            assert_eq!((schrage(seed), carta(seed)), (expected, expected), "seed {seed}");
        }
    }

    #[test]
    fn no_seed_sticks() {
        for seed in [0, u64::from(ParkMiller::MODULUS), u64::MAX] {
            let mut generator = ParkMiller::new(seed);
            assert_ne!(generator.next_raw(), generator.next_raw(), "seed {seed}");
        }
    }

    #[test]
    fn ranges_are_unbiased_where_a_remainder_would_not_be() {
        // With a plain remainder, the lower half of this range would come up two times in three.
        let two_thirds = u64::from(ParkMiller::PERIOD) / 3 * 2;
        for largest in [1, two_thirds, u64::MAX] {
            let mut generator = ParkMiller::new(7);
            let low = (0..20_000).filter(|_| generator.next_up_to(largest) <= largest / 2).count();
            assert!((9_700..10_300).contains(&low), "{low} of 20000 in the lower half of 0..={largest}");
        }
    }
}
