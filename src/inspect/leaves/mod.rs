//! Visiting every value of some kind, for about the cost of hashing the state.
//!
//! A [`Leaf`] is known by a hash of its path. Most of a state goes to the `plain` walker, which keeps nothing else.
//! The `ruled` one follows the game's patterns, and keeps the paths themselves where they are asked for.

mod id;
mod plain;
mod ruled;

use serde::Serialize;

use super::hash::SegmentHash;
use super::{HashRules, Name, Scalar, Schema, Segment, Vector};
use ruled::Location;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeafKind {
    /// Enum variants.
    Variants,
    /// Variants and text: a trace has only text for its enums.
    Names,
}

/// Takes the leaves of one kind and all that the game declares as machines, but nothing unhashed.
#[derive(Clone, Debug)]
pub struct LeafFilter {
    kind: LeafKind,
    rules: HashRules,
    id_fields: Vec<Name>,
    keeps_paths: bool,
}

pub struct Leaf<'a> {
    pub id: PathHash,
    pub value: Scalar<'a>,
    /// Where the field lies in memory, which ties it to a reported transition.
    pub address: usize,
    /// The game has named it as a machine.
    pub is_declared: bool,
    /// Empty unless the filter is one [with paths](LeafFilter::with_paths).
    pub path: &'a [Segment],
}

/// Equal for equal paths, whatever form the state has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PathHash(u64);

impl PathHash {
    /// Odd, with its bits well spread: 2⁶⁴ over the golden ratio.
    const MULTIPLIER: u64 = 0x9E37_79B9_7F4A_7C15;
    const ROOT: Self = Self(Self::MULTIPLIER);

    #[inline(always)]
    fn then(self, step: SegmentHash) -> Self {
        let product = u128::from(self.0 ^ step.bits()) * u128::from(Self::MULTIPLIER);
        Self(product as u64 ^ (product >> 64) as u64)
    }
}

impl LeafFilter {
    pub fn new(kind: LeafKind, schema: &Schema) -> Self {
        let rules = HashRules::for_leaves(&schema.unhashed, &schema.machines);
        Self { kind, rules, id_fields: schema.id_fields.clone(), keeps_paths: false }
    }

    /// The same, with leaves that know their paths. It is several times as slow.
    pub fn with_paths(&self) -> Self {
        Self { keeps_paths: true, ..self.clone() }
    }

    pub(super) fn visit<T: Serialize + ?Sized>(&self, state: &T, visit: &mut dyn FnMut(&Leaf<'_>)) {
        let mut walk = Walk { filter: self, visit, path: Vec::new() };
        ruled::visit(state, &mut walk, Location::root(&self.rules));
    }

    #[inline(always)]
    fn takes(&self, value: Scalar<'_>) -> bool {
        match value {
            Scalar::Variant(_) => true,
            Scalar::Text(text) => self.kind == LeafKind::Names && Vector::parse(text).is_none(),
            _ => false,
        }
    }
}

/// What all the walkers of one state share.
struct Walk<'a> {
    filter: &'a LeafFilter,
    visit: &'a mut dyn FnMut(&Leaf<'_>),
    /// Empty unless the filter keeps paths.
    path: Vec<Segment>,
}
