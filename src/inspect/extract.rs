//! Reading a few paths out of a state while skipping all the rest.

use std::collections::BTreeMap;

use serde::Serialize;

use super::key::with_name;
use super::tree::Keep;
use super::walk::{Container, EndOfWalk, Flow, Place, Scalar, Visitor, walk};
use super::{FieldFilter, Path, Segment, Value};

/// The wanted paths as a trie, each ending in a slot of a row.
///
/// A path that picks an element by id ends before that step, and the caller takes the rest on the extracted value.
/// One that goes into a variant's data is best ended there too, because that data is otherwise built whole.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Projection {
    pub(super) children: Vec<(Segment, Projection)>,
    pub(super) slots: Vec<(usize, Option<FieldFilter>)>,
}

impl Projection {
    pub const NONE: &Self = &Self { children: Vec::new(), slots: Vec::new() };

    pub fn add(&mut self, steps: &[Segment], slot: usize, filter: Option<FieldFilter>) {
        self.node_at(steps).slots.push((slot, filter));
    }

    fn node_at(&mut self, steps: &[Segment]) -> &mut Self {
        let Some((step, rest)) = steps.split_first() else { return self };
        let position = self.children.iter().position(|(own, _)| own == step).unwrap_or_else(|| {
            self.children.push((step.clone(), Self::default()));
            self.children.len() - 1
        });
        self.children[position].1.node_at(rest)
    }

    /// One slot for each path that any of them has, numbered from 0 in the order of [`Self::slots`].
    pub fn union<'a>(projections: impl IntoIterator<Item = &'a Self>) -> Self {
        let mut filters = BTreeMap::new();
        for (_, path, filter) in projections.into_iter().flat_map(Self::slots) {
            let agrees = filters.get(&path).is_none_or(|other| *other == filter);
            filters.insert(path, if agrees { filter } else { None });
        }
        let mut union = Self::default();
        for (slot, (path, filter)) in filters.into_iter().enumerate() {
            union.add(&path.0, slot, filter.cloned());
        }
        union
    }

    /// Fills `row` from `known_row`, which was extracted by a union that includes this projection.
    #[cfg(feature = "cli")]
    pub fn copy_from(&self, union: &Self, known_row: &[Option<Value>], row: &mut [Option<Value>]) {
        for (slot, _) in &self.slots {
            row[*slot] = union.slots.first().and_then(|(known, _)| known_row[*known].clone());
        }
        for (step, node) in &self.children {
            node.copy_from(union.child(|own| own == step).unwrap_or(Self::NONE), known_row, row);
        }
    }

    #[cfg(feature = "cli")]
    pub fn takes_the_whole(&self) -> bool {
        !self.slots.is_empty()
    }

    pub fn slots(&self) -> Vec<(usize, Path, Option<&FieldFilter>)> {
        let mut slots: Vec<_> =
            self.slots.iter().map(|(slot, filter)| (*slot, Path::default(), filter.as_ref())).collect();
        for (step, node) in &self.children {
            let below = node.slots().into_iter();
            slots.extend(below.map(|(slot, path, filter)| (slot, Path(vec![step.clone()]).extended(&path.0), filter)));
        }
        slots
    }

    #[inline]
    pub(super) fn extract<T: Serialize + ?Sized>(&self, value: &T, row: &mut [Option<Value>]) {
        for (slot, filter) in &self.slots {
            if walk(value, &mut Single(&mut row[*slot])).is_err() {
                row[*slot] = Some(Value::filtered(value, Keep::of(filter.as_ref())));
            }
        }
        if !self.children.is_empty() {
            let mut extractor =
                Extractor { node: self, row, missing: self.children.len(), keyed: None, enters_variant: false };
            let _ = walk(value, &mut extractor);
            if extractor.enters_variant {
                self.look_up_children(&Value::of(value), row);
            }
        }
    }

    pub(super) fn look_up(&self, value: &Value, row: &mut [Option<Value>]) {
        for (slot, _) in &self.slots {
            row[*slot] = Some(value.clone());
        }
        self.look_up_children(value, row);
    }

    pub(super) fn look_up_children(&self, value: &Value, row: &mut [Option<Value>]) {
        for (step, node) in &self.children {
            if let Some(child) = value.child(step) {
                node.look_up(child, row);
            } else if let Some(component) = value.component(step) {
                node.look_up(&Value::Number(component), row);
            }
        }
    }

    #[inline(always)]
    pub(super) fn child(&self, wanted: impl Fn(&Segment) -> bool) -> Option<&Self> {
        self.children.iter().find(|(step, _)| wanted(step)).map(|(_, node)| node)
    }
}

/// Writes a single value straight into its slot, and gives up on anything larger.
struct Single<'a>(&'a mut Option<Value>);

impl Visitor for Single<'_> {
    #[inline(always)]
    fn scalar(&mut self, scalar: Scalar<'_>) -> Flow {
        self.0.get_or_insert_with(|| scalar.to_value());
        Ok(())
    }

    #[inline(always)]
    fn open(&mut self, _: Container) -> Flow {
        Err(EndOfWalk)
    }

    fn key<K: Serialize + ?Sized>(&mut self, _: &K) {}

    fn child<T: Serialize + ?Sized>(&mut self, _: Place, _: &T) -> Flow {
        Err(EndOfWalk)
    }
}

struct Extractor<'a> {
    node: &'a Projection,
    row: &'a mut [Option<Value>],
    missing: usize,
    keyed: Option<&'a Projection>,
    /// serde hands over a variant's data only in pieces, so the walk cannot go on there.
    enters_variant: bool,
}

impl Visitor for Extractor<'_> {
    fn scalar(&mut self, scalar: Scalar<'_>) -> Flow {
        if let Scalar::Text(_) = scalar {
            self.node.look_up_children(&scalar.to_value(), self.row);
        }
        Err(EndOfWalk)
    }

    #[inline]
    fn open(&mut self, container: Container) -> Flow {
        let Container::Variant(name) = container else { return Ok(()) };
        self.enters_variant = self.node.child(|step| step.is_named(name)).is_some();
        Err(EndOfWalk)
    }

    fn key<K: Serialize + ?Sized>(&mut self, key: &K) {
        let named = with_name(key, |name| self.node.child(|step| matches!(step, Segment::Name(own) if own == name)));
        self.keyed = named.unwrap_or_else(|| {
            let key = Value::of(key).as_key();
            self.node.child(|step| *step == key)
        });
    }

    #[inline(always)]
    fn child<T: Serialize + ?Sized>(&mut self, place: Place, value: &T) -> Flow {
        let wanted = match place {
            Place::Field(name) => self.node.child(|step| step.is_named(name)),
            Place::Index(index) => self.node.child(|step| matches!(step, Segment::Number(own) if *own == index as i64)),
            Place::Entry => self.keyed.take(),
        };
        let Some(node) = wanted else { return Ok(()) };
        node.extract(value, self.row);
        self.missing -= 1;
        if self.missing == 0 { Err(EndOfWalk) } else { Ok(()) }
    }
}
