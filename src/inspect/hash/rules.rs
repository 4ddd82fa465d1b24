//! The paths that a game leaves out of its checksum or declares unordered, as a trie. The search for state machines
//! follows such a trie too.

use std::num::NonZeroU64;

use crate::inspect::{Path, Segment};

/// Enough that the fields of one struct seldom share a bucket.
const BUCKETS: usize = u64::BITS as usize;

#[derive(Clone, Debug)]
pub struct HashRules {
    pub(super) treatment: Treatment,
    /// For `[*]`. Its rules are copied to the siblings that are named, so that one lookup finds all that apply.
    every: Option<Box<Self>>,
    children: Vec<(SegmentHash, Self)>,
    /// A bit for each bucket that holds a step with rules.
    ruled: u64,
    /// For each bucket, a step in it that is skipped.
    skipped: [Option<SegmentHash>; BUCKETS],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Treatment {
    InOrder,
    Unordered,
    /// Every value at or below it is a leaf.
    #[cfg(feature = "cli")]
    Visited,
    Skipped,
}

/// Stands for a step. That of a field's name is worked out by the compiler, so no text is compared at run time.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SegmentHash(NonZeroU64);

impl SegmentHash {
    #[inline(always)]
    fn new(bits: u64) -> Self {
        Self(NonZeroU64::new(bits).unwrap_or(NonZeroU64::MAX))
    }

    /// FNV-1a.
    #[inline(always)]
    pub fn of_name(name: &str) -> Self {
        Self::new(
            name.bytes()
                .fold(0xCBF2_9CE4_8422_2325, |hash, byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3)),
        )
    }

    #[inline(always)]
    pub fn of_number(number: i64) -> Self {
        Self::new(number.cast_unsigned() ^ 1 << 63)
    }

    #[inline]
    pub fn of(step: &Segment) -> Self {
        match step {
            Segment::Name(name) => Self::of_name(name),
            Segment::Number(number) => Self::of_number(*number),
            _ => Self::of_name(&step.label()),
        }
    }

    #[cfg(feature = "cli")]
    #[inline(always)]
    pub fn bits(self) -> u64 {
        self.0.get()
    }

    #[inline(always)]
    fn bucket(self) -> usize {
        self.0.get() as usize % BUCKETS
    }
}

impl HashRules {
    pub const NONE: &Self = &Self::empty();

    const fn empty() -> Self {
        Self { treatment: Treatment::InOrder, every: None, children: Vec::new(), ruled: 0, skipped: [None; BUCKETS] }
    }

    pub fn new(skipped: &[Path], unordered: &[Path]) -> Self {
        Self::of(skipped, unordered, Treatment::Unordered)
    }

    #[cfg(feature = "cli")]
    pub fn for_leaves(skipped: &[Path], visited: &[Path]) -> Self {
        Self::of(skipped, visited, Treatment::Visited)
    }

    fn of(skipped: &[Path], others: &[Path], treatment: Treatment) -> Self {
        let mut rules = Self::empty();
        for path in others.iter() {
            rules.add(&path.0, treatment);
        }
        for path in skipped.iter() {
            rules.add(&path.0, Treatment::Skipped);
        }
        rules
    }

    fn add(&mut self, steps: &[Segment], treatment: Treatment) {
        match steps.split_first() {
            None => self.treatment = treatment,
            Some((Segment::Every, rest)) => {
                self.ruled = u64::MAX;
                self.every.get_or_insert_with(|| Box::new(Self::empty())).add(rest, treatment);
                for (_, rules) in &mut self.children {
                    rules.add(rest, treatment);
                }
            }
            Some((step, rest)) => {
                self.add_below(SegmentHash::of(step), rest, treatment);
                // serde can rename a field to a number.
                if let Segment::Number(number) = step {
                    self.add_below(SegmentHash::of_name(&number.to_string()), rest, treatment);
                }
            }
        }
    }

    fn add_below(&mut self, step: SegmentHash, rest: &[Segment], treatment: Treatment) {
        let position = self.children.iter().position(|(own, _)| *own == step).unwrap_or_else(|| {
            self.children.push((step, self.every.as_deref().cloned().unwrap_or_else(Self::empty)));
            self.children.len() - 1
        });
        self.children[position].1.add(rest, treatment);
        self.ruled |= 1 << step.bucket();
        if rest.is_empty() && treatment == Treatment::Skipped {
            self.skipped[step.bucket()] = Some(step);
        }
    }

    #[cfg(feature = "cli")]
    #[inline(always)]
    pub fn treatment(&self) -> Treatment {
        self.treatment
    }

    #[inline(always)]
    pub fn if_any(&self) -> Option<&Self> {
        (self.ruled != 0).then_some(self)
    }

    /// A short cut, which misses the few skipped fields that share a bucket.
    #[inline(always)]
    pub fn surely_skips(&self, field: &'static str) -> bool {
        let field = SegmentHash::of_name(field);
        self.skipped[field.bucket()] == Some(field)
    }

    /// The rules of a field or a variant.
    #[inline(always)]
    pub(super) fn named(&self, name: &'static str) -> Option<&Self> {
        self.below(SegmentHash::of_name(name))
    }

    /// The rules of an element or a map entry, whose step is only worked out if it can matter.
    #[inline(always)]
    pub fn keyed(&self, step: impl FnOnce() -> Segment) -> Option<&Self> {
        if self.children.is_empty() { self.every.as_deref() } else { self.below(SegmentHash::of(&step())) }
    }

    #[inline(always)]
    pub fn below(&self, step: SegmentHash) -> Option<&Self> {
        if self.ruled & 1 << step.bucket() == 0 {
            return None;
        }
        self.children.iter().find(|(own, _)| *own == step).map(|(_, rules)| rules).or(self.every.as_deref())
    }
}
