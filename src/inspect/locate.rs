//! Where a value lies in memory, which serde tells by handing each field to the serializer by reference.

use std::any::type_name;

use serde::{Deserialize, Serialize};

use super::walk::{Container, EndOfWalk, Flow, Place, Scalar, Visitor, walk};
use super::{Path, Segment, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Span {
    pub address: u64,
    pub bytes: u64,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MemoryLocation {
    /// The fields that lead to it, the outermost first.
    pub parents: Vec<Span>,
    pub whole: Span,
    /// What is left without any `Some` or newtype around it.
    pub inner: Span,
    pub is_unsigned: bool,
}

impl MemoryLocation {
    /// `None` if the value is made anew each time that it is serialised. The path names no element by its id.
    /// `stack_top` is an address on this thread's stack, above all that was made for the serializer.
    pub fn of<T: Serialize>(state: &T, path: &Path, stack_top: usize) -> Option<Self> {
        let mut locator = Locator { steps: &path.0, stack_top, is_wanted_key: false, parents: Vec::new(), found: None };
        let _ = walk(state, &mut locator);
        locator.found
    }
}

struct Locator<'a> {
    /// Those that are still to be taken.
    steps: &'a [Segment],
    stack_top: usize,
    is_wanted_key: bool,
    parents: Vec<Span>,
    found: Option<MemoryLocation>,
}

impl Locator<'_> {
    /// `None` for a temporary.
    fn lasting(&self, span: Span) -> Option<Span> {
        let stack = std::ptr::from_ref(&span).addr() as u64..=self.stack_top as u64;
        (!stack.contains(&span.address)).then_some(span)
    }

    fn note<T: ?Sized>(&mut self, value: &T) {
        let span = Span { address: std::ptr::from_ref(value).addr() as u64, bytes: size_of_val(value) as u64 };
        if !self.steps.is_empty() {
            self.parents.extend(self.lasting(span));
        } else if let Some(inner) = self.lasting(referent(value).unwrap_or(span)) {
            let whole = self.found.as_ref().map_or(inner, |found| found.whole);
            let innermost_type = type_name::<T>().rsplit(['<', '&', ' ']).next().unwrap_or_default();
            let is_unsigned = innermost_type.starts_with('u');
            self.found = Some(MemoryLocation { parents: self.parents.clone(), whole, inner, is_unsigned });
        }
    }
}

/// A collection hands over each element as a reference to a reference, and a view may borrow its fields.
#[expect(unsafe_code, reason = "generic code cannot name the type that a reference points to")]
fn referent<T: ?Sized>(value: &T) -> Option<Span> {
    let name = type_name::<T>().strip_prefix('&').filter(|_| size_of_val(value) == size_of::<usize>())?;
    // SAFETY: `T` is a thin reference, so it is an aligned and initialised address.
    let address = unsafe { std::ptr::from_ref(value).cast::<*const u8>().read() }.addr() as u64;
    let bytes = match name.strip_prefix(['f', 'i', 'u']) {
        Some("size") => Some(size_of::<usize>() as u64),
        bits => bits.and_then(|bits| bits.parse::<u64>().ok()).map(|bits| bits / 8),
    };
    // Of any other type, only the first byte is known to exist.
    Some(Span { address, bytes: bytes.unwrap_or(1) })
}

impl Visitor for Locator<'_> {
    fn scalar(&mut self, _: Scalar<'_>) -> Flow {
        Err(EndOfWalk)
    }

    fn open(&mut self, container: Container) -> Flow {
        match (container, self.steps) {
            (_, []) => return Err(EndOfWalk),
            (Container::Variant(name), [step, rest @ ..]) if step.is_named(name) => self.steps = rest,
            (Container::Variant(_), _) => return Err(EndOfWalk),
            _ => {}
        }
        Ok(())
    }

    fn key<K: Serialize + ?Sized>(&mut self, key: &K) {
        self.is_wanted_key = self.steps.first() == Some(&Value::of(key).as_key());
    }

    fn child<T: Serialize + ?Sized>(&mut self, place: Place, value: &T) -> Flow {
        let [step, rest @ ..] = self.steps else { return Err(EndOfWalk) };
        let is_wanted = match place {
            Place::Field(name) => step.is_named(name),
            Place::Index(index) => *step == Segment::index(index),
            Place::Entry => self.is_wanted_key,
        };
        if !is_wanted {
            return Ok(());
        }
        self.steps = rest;
        self.note(value);
        walk(value, self).and(Err(EndOfWalk))
    }

    fn unwrap<T: ?Sized>(&mut self, value: &T) {
        self.note(value);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[derive(Serialize)]
    enum Order {
        Wait(u16),
    }

    #[derive(Serialize)]
    struct State {
        heights: Vec<f32>,
        target: Option<i32>,
        order: Order,
        #[serde(serialize_with = "doubled")]
        made_up: u8,
    }

    fn doubled<S: serde::Serializer>(value: &u8, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_u8(value * 2)
    }

    fn span_of<T>(value: &T) -> Span {
        Span { address: std::ptr::from_ref(value).addr() as u64, bytes: size_of::<T>() as u64 }
    }

    #[test]
    fn a_value_is_found_where_it_lies_and_a_temporary_is_not() {
        let state = Box::new(State { heights: vec![1.0, 2.0], target: Some(-3), order: Order::Wait(4), made_up: 5 });
        let top = std::ptr::from_ref(&state).addr();
        let locate = |path| MemoryLocation::of(&*state, &Path::parse(path).unwrap(), top);

        let element = locate("heights[1]").unwrap();
        assert_eq!(element.inner, span_of(&state.heights[1]));
        assert_eq!(element.parents, [span_of(&state.heights)]);

        let optional = locate("target").unwrap();
        assert_eq!(optional.whole, span_of(&state.target));
        assert_eq!(optional.inner, span_of(state.target.as_ref().unwrap()));
        assert!(!optional.is_unsigned);

        let Order::Wait(ticks) = &state.order;
        let payload = locate("order.Wait").unwrap();
        assert_eq!(payload.inner, span_of(ticks));
        assert!(payload.is_unsigned);

        assert_eq!(locate("made_up"), None);
        assert_eq!(locate("heights[2]"), None);
    }
}
