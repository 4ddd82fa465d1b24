//! Reading a few paths out of a state while skipping all the rest.

use serde::Serialize;

use super::walk::{Container, EndOfWalk, Flow, Place, Scalar, Visitor, walk};
use super::{FieldFilter, Path, Segment, Value};

/// The wanted paths as a trie, each ending in a slot of a row.
///
/// Paths go through structs, lists and maps. One that goes on into a variant's data or picks
/// an element by id ends before that step, and the caller takes the rest on the extracted value.
#[derive(Clone, Debug, Default)]
pub struct Projection {
    children: Vec<(Segment, Projection)>,
    slots: Vec<(usize, Option<FieldFilter>)>,
}

impl Projection {
    pub fn add(&mut self, steps: &[Segment], slot: usize, filter: Option<FieldFilter>) {
        let Some((step, rest)) = steps.split_first() else {
            return self.slots.push((slot, filter));
        };
        let position = self.children.iter().position(|(own, _)| own == step).unwrap_or_else(|| {
            self.children.push((step.clone(), Self::default()));
            self.children.len() - 1
        });
        self.children[position].1.add(rest, slot, filter);
    }

    pub fn slot_paths(&self) -> Vec<(usize, Path)> {
        let below = self.children.iter().flat_map(|(step, node)| {
            node.slot_paths().into_iter().map(|(slot, path)| (slot, Path(vec![step.clone()]).extended(&path.0)))
        });
        self.slots.iter().map(|(slot, _)| (*slot, Path::default())).chain(below).collect()
    }

    #[inline]
    pub(super) fn extract<T: Serialize + ?Sized>(&self, value: &T, row: &mut [Option<Value>]) {
        for (slot, filter) in &self.slots {
            if walk(value, &mut Single(&mut row[*slot])).is_err() {
                row[*slot] = Some(Value::filtered(value, filter.as_ref()));
            }
        }
        if !self.children.is_empty() {
            let _ = walk(value, &mut Extractor { node: self, row, missing: self.children.len(), keyed: None });
        }
    }

    pub(super) fn look_up(&self, value: &Value, row: &mut [Option<Value>]) {
        for (slot, _) in &self.slots {
            row[*slot] = Some(value.clone());
        }
        for (step, node) in &self.children {
            if let Some(child) = value.child(step) {
                node.look_up(child, row);
            }
        }
    }

    #[inline(always)]
    fn child(&self, wanted: impl Fn(&Segment) -> bool) -> Option<&Self> {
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
}

impl Visitor for Extractor<'_> {
    fn scalar(&mut self, _: Scalar<'_>) -> Flow {
        Err(EndOfWalk)
    }

    #[inline]
    fn open(&mut self, container: Container) -> Flow {
        if matches!(container, Container::Variant(_)) { Err(EndOfWalk) } else { Ok(()) }
    }

    fn key<K: Serialize + ?Sized>(&mut self, key: &K) {
        let key = Value::of(key).as_key();
        self.keyed = self.node.child(|step| *step == key);
    }

    #[inline(always)]
    fn child<T: Serialize + ?Sized>(&mut self, place: Place, value: &T) -> Flow {
        let wanted = match place {
            Place::Field(name) => self.node.child(|step| matches!(step, Segment::Name(own) if own == name)),
            Place::Index(index) => self.node.child(|step| matches!(step, Segment::Number(own) if *own == index as i64)),
            Place::Entry => self.keyed.take(),
        };
        let Some(node) = wanted else { return Ok(()) };
        node.extract(value, self.row);
        self.missing -= 1;
        if self.missing == 0 { Err(EndOfWalk) } else { Ok(()) }
    }
}
