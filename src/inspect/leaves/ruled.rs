//! Visiting the leaves of a value that has patterns at or below it, or whose paths are kept.

use serde::Serialize;

use super::id::ElementId;
use super::{Leaf, PathHash, Walk, plain};
use crate::inspect::hash::{SegmentHash, Treatment};
use crate::inspect::key::hash_of_key;
use crate::inspect::walk::{Container, EndOfWalk, Flow, Place, Scalar, Visitor, walk};
use crate::inspect::{HashRules, Name, Segment, Value};

#[derive(Clone, Copy)]
pub struct Location<'a> {
    id: PathHash,
    rules: Option<&'a HashRules>,
    is_declared: bool,
}

impl<'a> Location<'a> {
    pub fn root(rules: &'a HashRules) -> Self {
        Self { id: PathHash::ROOT, rules: rules.if_any(), is_declared: rules.treatment() == Treatment::Visited }
    }

    /// `None` for what is not entered.
    #[inline(always)]
    fn with(self, id: PathHash, rules: Option<&'a HashRules>) -> Option<Self> {
        let treatment = rules.map_or(Treatment::InOrder, HashRules::treatment);
        let is_declared = self.is_declared || treatment == Treatment::Visited;
        (treatment != Treatment::Skipped).then_some(Self { id, rules, is_declared })
    }

    #[inline(always)]
    fn below(self, step: SegmentHash) -> Option<Self> {
        self.with(self.id.then(step), self.rules.and_then(|rules| rules.below(step)))
    }
}

#[inline(never)]
pub(super) fn visit<T: Serialize + ?Sized>(value: &T, shared: &mut Walk<'_>, at: Location<'_>) {
    if at.rules.is_none() && !at.is_declared && !shared.filter.keeps_paths {
        return plain::visit(value, shared, at.id);
    }
    let depth = shared.path.len();
    let _ = walk(value, &mut Ruled { shared, at, entry: None, address: std::ptr::from_ref(value).addr() });
    shared.path.truncate(depth);
}

/// Visits one value.
struct Ruled<'a, 'b, 'rules> {
    shared: &'a mut Walk<'b>,
    at: Location<'rules>,
    /// That of the map entry whose key was just announced.
    entry: Option<Location<'rules>>,
    address: usize,
}

impl<'rules> Ruled<'_, '_, 'rules> {
    /// Adds the step to the path, unless it leads to what is not entered.
    #[inline(always)]
    fn enter(&mut self, to: Option<Location<'rules>>, step: impl FnOnce() -> Segment) -> Option<Location<'rules>> {
        if to.is_some() && self.shared.filter.keeps_paths {
            self.shared.path.push(step());
        }
        to
    }

    #[inline(always)]
    fn enter_named(&mut self, name: &'static str) -> Option<Location<'rules>> {
        self.enter(self.at.below(SegmentHash::of_name(name)), || Segment::Name(Name::Borrowed(name)))
    }

    fn enter_element<T: Serialize + ?Sized>(&mut self, index: usize, element: &T) -> Option<Location<'rules>> {
        let fields = &self.shared.filter.id_fields;
        match if fields.is_empty() { None } else { ElementId::of(element, fields) } {
            Some(id) => {
                let rules = self.at.rules.and_then(|rules| rules.keyed(|| id.segment()));
                self.enter(self.at.with(id.hash_below(self.at.id), rules), || id.segment())
            }
            None => self.enter(self.at.below(SegmentHash::of_number(index as i64)), || Segment::index(index)),
        }
    }
}

impl Visitor for Ruled<'_, '_, '_> {
    fn scalar(&mut self, value: Scalar<'_>) -> Flow {
        let Location { id, is_declared, .. } = self.at;
        if is_declared || self.shared.filter.takes(value) {
            (self.shared.visit)(&Leaf { id, value, address: self.address, is_declared, path: &self.shared.path });
        }
        Ok(())
    }

    #[inline]
    fn open(&mut self, container: Container) -> Flow {
        if let Container::Variant(name) = container {
            self.scalar(Scalar::Variant(name))?;
            self.at = self.enter_named(name).ok_or(EndOfWalk)?;
        }
        Ok(())
    }

    fn key<K: Serialize + ?Sized>(&mut self, key: &K) {
        self.entry = self.enter(self.at.below(hash_of_key(key)), || Value::of(key).as_key());
    }

    #[inline(always)]
    fn child<T: Serialize + ?Sized>(&mut self, place: Place, value: &T) -> Flow {
        let below = match place {
            Place::Field(name) if self.at.rules.is_some_and(|rules| rules.surely_skips(name)) => None,
            Place::Field(name) => self.enter_named(name),
            Place::Index(index) => self.enter_element(index, value),
            Place::Entry => self.entry.take(),
        };
        if let Some(at) = below {
            visit(value, self.shared, at);
            self.shared.path.pop();
        }
        Ok(())
    }
}
