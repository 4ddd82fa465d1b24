//! Finding the id of a list's element.

use serde::Serialize;

use super::PathHash;
use crate::inspect::hash::SegmentHash;
use crate::inspect::key::with_name;
use crate::inspect::walk::{Container, EndOfWalk, Flow, Place, Scalar, Visitor, walk};
use crate::inspect::{Name, Segment, Value};

pub struct ElementId<'a> {
    field: &'a Name,
    id: Segment,
}

impl<'a> ElementId<'a> {
    #[inline(never)]
    pub fn of<T: Serialize + ?Sized>(element: &T, fields: &'a [Name]) -> Option<Self> {
        let mut finder = IdFinder { fields, keyed: None, found: None };
        let _ = walk(element, &mut finder);
        finder.found
    }

    pub fn hash_below(&self, list: PathHash) -> PathHash {
        list.then(SegmentHash::of_name(self.field)).then(SegmentHash::of(&self.id))
    }

    pub fn segment(&self) -> Segment {
        Segment::Id { field: self.field.clone(), id: Box::new(self.id.clone()) }
    }
}

struct IdFinder<'a> {
    fields: &'a [Name],
    keyed: Option<&'a Name>,
    found: Option<ElementId<'a>>,
}

impl<'a> IdFinder<'a> {
    #[inline]
    fn id_field(&self, name: &str) -> Option<&'a Name> {
        self.fields.iter().find(|field| *field == name)
    }
}

impl Visitor for IdFinder<'_> {
    fn scalar(&mut self, _: Scalar<'_>) -> Flow {
        Err(EndOfWalk)
    }

    fn open(&mut self, container: Container) -> Flow {
        if matches!(container, Container::Struct | Container::Map) { Ok(()) } else { Err(EndOfWalk) }
    }

    fn key<K: Serialize + ?Sized>(&mut self, key: &K) {
        self.keyed =
            with_name(key, |name| self.id_field(name)).unwrap_or_else(|| self.id_field(Value::of(key).name()?));
    }

    #[inline]
    fn child<T: Serialize + ?Sized>(&mut self, place: Place, value: &T) -> Flow {
        let field = match place {
            Place::Field(name) => self.id_field(name),
            _ => self.keyed.take(),
        };
        let Some(field) = field else { return Ok(()) };
        self.found = Some(ElementId { field, id: Value::of(value).as_key() });
        Err(EndOfWalk)
    }
}
