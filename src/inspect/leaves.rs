//! Visiting every value of some kind with its path, without building the tree.

use serde::Serialize;

use super::walk::{Container, EndOfWalk, Flow, Place, Scalar, Visitor, walk};
use super::{Name, Path, Segment, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LeafKind {
    /// Enum variants.
    Variants,
    /// Variants and text: a trace has only text for its enums.
    Names,
}

#[derive(Clone, Debug)]
pub struct LeafFilter {
    pub kind: LeafKind,
    /// Patterns whose leaves are visited whatever their kind.
    pub always: Vec<Path>,
    /// Patterns that are not entered.
    pub never: Vec<Path>,
    pub id_fields: Vec<Name>,
}

pub struct Leaf<'a> {
    pub path: &'a [Segment],
    pub value: Scalar<'a>,
    /// Where the field lies in memory, which ties it to a reported transition.
    pub address: usize,
}

impl LeafFilter {
    pub(super) fn visit<T: Serialize + ?Sized>(&self, state: &T, visit: &mut dyn FnMut(&Leaf<'_>)) {
        let _ = walk(state, &mut LeafWalker { filter: self, visit, path: Vec::new(), key: None, address: 0 });
    }

    fn identify<T: Serialize + ?Sized>(&self, index: usize, element: &T) -> Segment {
        let mut finder = IdFinder { fields: &self.id_fields, keyed: None, found: None };
        if !self.id_fields.is_empty() {
            let _ = walk(element, &mut finder);
        }
        finder.found.unwrap_or(Segment::index(index))
    }
}

struct LeafWalker<'a> {
    filter: &'a LeafFilter,
    visit: &'a mut dyn FnMut(&Leaf<'_>),
    path: Vec<Segment>,
    key: Option<Segment>,
    address: usize,
}

impl Visitor for LeafWalker<'_> {
    #[inline]
    fn scalar(&mut self, value: Scalar<'_>) -> Flow {
        let of_kind = match value {
            Scalar::Variant(_) => true,
            Scalar::Text(_) => self.filter.kind == LeafKind::Names,
            _ => false,
        };
        if of_kind || self.filter.always.iter().any(|pattern| pattern.covers(&self.path)) {
            (self.visit)(&Leaf { path: &self.path, value, address: self.address });
        }
        Ok(())
    }

    #[inline]
    fn open(&mut self, container: Container) -> Flow {
        if let Container::Variant(name) = container {
            self.scalar(Scalar::Variant(name))?;
            self.path.push(Segment::Name(Name::Borrowed(name)));
        }
        Ok(())
    }

    #[inline]
    fn close(&mut self, container: Container, _: usize) {
        if let Container::Variant(_) = container {
            self.path.pop();
        }
    }

    fn key<K: Serialize + ?Sized>(&mut self, key: &K) {
        self.key = Some(Value::of(key).as_key());
    }

    #[inline]
    fn child<T: Serialize + ?Sized>(&mut self, place: Place, value: &T) -> Flow {
        self.path.push(match place {
            Place::Field(name) => Segment::Name(Name::Borrowed(name)),
            Place::Index(index) => self.filter.identify(index, value),
            Place::Entry => self.key.take().ok_or(EndOfWalk)?,
        });
        if !self.filter.never.iter().any(|pattern| pattern.covers(&self.path)) {
            self.address = std::ptr::from_ref(value).addr();
            walk(value, self)?;
        }
        self.path.pop();
        Ok(())
    }
}

struct IdFinder<'a> {
    fields: &'a [Name],
    keyed: Option<&'a Name>,
    found: Option<Segment>,
}

impl Visitor for IdFinder<'_> {
    fn scalar(&mut self, _: Scalar<'_>) -> Flow {
        Err(EndOfWalk)
    }

    fn open(&mut self, container: Container) -> Flow {
        if matches!(container, Container::Struct | Container::Map) { Ok(()) } else { Err(EndOfWalk) }
    }

    fn key<K: Serialize + ?Sized>(&mut self, key: &K) {
        let key = Value::of(key);
        self.keyed = self.fields.iter().find(|field| key.name() == Some(field));
    }

    fn child<T: Serialize + ?Sized>(&mut self, place: Place, value: &T) -> Flow {
        let field = match place {
            Place::Field(name) => self.fields.iter().find(|field| *field == name),
            _ => self.keyed.take(),
        };
        let Some(field) = field else { return Ok(()) };
        self.found = Some(Segment::Id { field: field.clone(), id: Box::new(Value::of(value).as_key()) });
        Err(EndOfWalk)
    }
}
