//! Reading a map's key without allocating.

use serde::Serialize;

#[cfg(feature = "cli")]
use super::hash::SegmentHash;
use super::walk::{Container, EndOfWalk, Flow, Place, Scalar, Visitor, walk};

/// Hands `read` a key that is text, and surely no number. Any other needs [`Value::as_key`](super::Value::as_key).
#[inline]
pub fn with_name<K: Serialize + ?Sized, R>(key: &K, mut read: impl FnMut(&str) -> R) -> Option<R> {
    let mut result = None;
    let _ = walk(key, &mut NameReader(|name: &str| result = Some(read(name))));
    result
}

#[cfg(feature = "cli")]
#[inline]
pub fn hash_of_key<K: Serialize + ?Sized>(key: &K) -> SegmentHash {
    with_name(key, SegmentHash::of_name).unwrap_or_else(|| SegmentHash::of(&super::Value::of(key).as_key()))
}

struct NameReader<F>(F);

impl<F: FnMut(&str)> Visitor for NameReader<F> {
    #[inline]
    fn scalar(&mut self, scalar: Scalar<'_>) -> Flow {
        if let Scalar::Text(text) = scalar
            && !matches!(text.as_bytes().first(), Some(b'0'..=b'9' | b'-'))
        {
            (self.0)(text);
        }
        Ok(())
    }

    fn open(&mut self, _: Container) -> Flow {
        Err(EndOfWalk)
    }

    fn key<K: Serialize + ?Sized>(&mut self, _: &K) {}

    fn child<T: Serialize + ?Sized>(&mut self, _: Place, _: &T) -> Flow {
        Err(EndOfWalk)
    }
}
