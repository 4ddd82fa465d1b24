//! How much memory a value takes, roughly.

use std::any::type_name;

use serde::Serialize;

use super::walk::{Container, Flow, Place, Scalar, Visitor, walk};

/// Roughly the memory that a clone of `state` takes.
pub fn estimate_size<T: Serialize>(state: &T) -> usize {
    let mut counter = SizeCounter(size_of::<T>());
    let _ = walk(state, &mut counter);
    counter.0
}

/// A word for each value but a byte in a list, plus text and the overhead of each collection.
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

    fn child<T: Serialize + ?Sized>(&mut self, place: Place, value: &T) -> Flow {
        // An emulator's state is mostly such bytes, and a scalar does not tell its width.
        if matches!((place, type_name::<T>()), (Place::Index(_), "u8" | "&u8")) {
            self.0 += 1;
            return Ok(());
        }
        walk(value, self)
    }
}

#[test]
fn a_list_of_bytes_counts_a_byte_for_each() {
    assert_eq!(estimate_size(&vec![0_u8; 10_000]) / 1_000, 10);
    assert_eq!(estimate_size(&serde_bytes::ByteBuf::from([0; 10_000])) / 1_000, 10);
    assert_eq!(estimate_size(&vec![0_u64; 10_000]) / 1_000, 80);
}
