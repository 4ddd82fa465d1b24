//! How much memory a value takes, roughly.

use serde::Serialize;

use super::walk::{Container, Flow, Place, Scalar, Visitor, walk};

/// Roughly the memory that a clone of `state` takes.
pub fn estimate_size<T: Serialize>(state: &T) -> usize {
    let mut counter = SizeCounter(size_of::<T>());
    let _ = walk(state, &mut counter);
    counter.0
}

/// A word for each value, plus text and the overhead of each collection.
struct SizeCounter(usize);

impl Visitor for SizeCounter {
    fn scalar(&mut self, scalar: Scalar<'_>) -> Flow {
        self.0 += match scalar {
            Scalar::Text(text) => text.len() + size_of::<String>(),
            _ => size_of::<u64>(),
        };
        Ok(())
    }

    fn open(&mut self, container: Container) -> Flow {
        if matches!(container, Container::List | Container::Map) {
            self.0 += 2 * size_of::<Vec<u8>>();
        }
        Ok(())
    }

    fn key<K: Serialize + ?Sized>(&mut self, key: &K) {
        let _ = walk(key, self);
    }

    fn child<T: Serialize + ?Sized>(&mut self, _: Place, value: &T) -> Flow {
        walk(value, self)
    }
}
