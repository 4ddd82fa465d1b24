//! Visiting the leaves of a value that no pattern reaches. The compiler drops the parts that cannot hold one.

use serde::Serialize;

use super::id::ElementId;
use super::{Leaf, PathHash, Walk};
use crate::inspect::hash::SegmentHash;
use crate::inspect::key::hash_of_key;
use crate::inspect::walk::{Container, Flow, Place, Scalar, Visitor, walk};

#[inline(always)]
pub(super) fn visit<T: Serialize + ?Sized>(value: &T, shared: &mut Walk<'_>, id: PathHash) {
    let _ = walk(value, &mut Plain { shared, id, entry: id, address: std::ptr::from_ref(value).addr() });
}

/// Visits one value.
struct Plain<'a, 'b> {
    shared: &'a mut Walk<'b>,
    id: PathHash,
    /// That of the map entry whose key was just announced.
    entry: PathHash,
    address: usize,
}

impl Visitor for Plain<'_, '_> {
    #[inline(always)]
    fn scalar(&mut self, value: Scalar<'_>) -> Flow {
        if self.shared.filter.takes(value) {
            (self.shared.visit)(&Leaf { id: self.id, value, address: self.address, is_declared: false, path: &[] });
        }
        Ok(())
    }

    #[inline(always)]
    fn open(&mut self, container: Container) -> Flow {
        if let Container::Variant(name) = container {
            self.scalar(Scalar::Variant(name))?;
            self.id = self.id.then(SegmentHash::of_name(name));
        }
        Ok(())
    }

    #[inline(always)]
    fn key<K: Serialize + ?Sized>(&mut self, key: &K) {
        self.entry = self.id.then(hash_of_key(key));
    }

    #[inline(always)]
    fn child<T: Serialize + ?Sized>(&mut self, place: Place, value: &T) -> Flow {
        let id = match place {
            Place::Field(name) => self.id.then(SegmentHash::of_name(name)),
            Place::Index(index) => {
                let fields = &self.shared.filter.id_fields;
                let own = if fields.is_empty() { None } else { hash_by_id(value, self.shared, self.id) };
                own.unwrap_or(self.id.then(SegmentHash::of_number(index as i64)))
            }
            Place::Entry => self.entry,
        };
        visit(value, self.shared, id);
        Ok(())
    }
}

#[inline(never)]
fn hash_by_id<T: Serialize + ?Sized>(element: &T, shared: &Walk<'_>, list: PathHash) -> Option<PathHash> {
    Some(ElementId::of(element, &shared.filter.id_fields)?.hash_below(list))
}
