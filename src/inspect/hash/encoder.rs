//! A value as the bytes that are hashed.

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::HashVersion;
use crate::base::{Offset, Scratch};
use crate::inspect::Number;
use crate::inspect::walk::{Container, Flow, Place, Scalar, Visitor, walk};

const THE_ONE_NAN: u64 = 0x7FF8_0000_0000_0000;

pub struct Encoder<'a> {
    pub scratch: Scratch<'a>,
    entry_start: Offset,
    version: HashVersion,
}

impl<'a> Encoder<'a> {
    #[inline(always)]
    pub fn new(scratch: Scratch<'a>, version: HashVersion) -> Self {
        Self { scratch, entry_start: Offset::default(), version }
    }

    /// What a type wrote before it refused to serialise still counts.
    #[inline(always)]
    pub fn value<T: Serialize + ?Sized>(&mut self, value: &T) {
        let _ = walk(value, self);
    }

    #[inline(always)]
    pub fn word(&mut self, word: u64) {
        self.scratch.write(&word.to_le_bytes());
    }

    /// 0xFF ends text because UTF-8 never contains it.
    #[inline(always)]
    fn text(&mut self, text: &str) {
        self.scratch.write(text.as_bytes());
        self.scratch.write(&[0xFF]);
    }

    /// Begins a collection whose entries are hashed one by one and summed, so that their order is irrelevant.
    #[inline(always)]
    pub fn begin_sum(&mut self) {
        self.word(0);
    }

    /// Moves the entry that began at `start` into the sum just before it.
    #[inline]
    pub fn add_to_sum(&mut self, start: Offset) {
        if let Some((before, entry)) = self.scratch.rewind_to(start)
            && let Some(sum) = before.last_chunk_mut()
        {
            *sum = u64::from_le_bytes(*sum).wrapping_add(xxh3_64(entry)).to_le_bytes();
        }
    }
}

impl Visitor for Encoder<'_> {
    #[inline(always)]
    fn scalar(&mut self, scalar: Scalar<'_>) -> Flow {
        match scalar {
            Scalar::Marker(marker) if self.version.sees_markers() => self.scratch.write(&[0xFD, marker.0]),
            Scalar::Null | Scalar::Marker(_) => self.scratch.write(&[0xFE]),
            Scalar::Bool(value) => self.scratch.write(&[value.into()]),
            Scalar::Number(Number::Int(value)) => self.word(value.cast_unsigned()),
            Scalar::Number(Number::Wide(value)) => self.scratch.write(&value.to_le_bytes()),
            Scalar::Number(Number::Huge(value)) => self.scratch.write(&value.to_le_bytes()),
            Scalar::Number(float) => self.word(if float.is_nan() { THE_ONE_NAN } else { float.to_f64().to_bits() }),
            Scalar::Text(text) | Scalar::Variant(text) => self.text(text),
        }
        Ok(())
    }

    #[inline(always)]
    fn open(&mut self, container: Container) -> Flow {
        match container {
            Container::Variant(name) => self.text(name),
            Container::Map => self.begin_sum(),
            Container::List | Container::Tuple | Container::Struct => {}
        }
        Ok(())
    }

    #[inline(always)]
    fn close(&mut self, container: Container, elements: usize) {
        if container == Container::List {
            self.word(elements as u64);
        }
    }

    #[inline]
    fn key<K: Serialize + ?Sized>(&mut self, key: &K) {
        let start = self.scratch.position();
        self.value(key);
        self.entry_start = start;
    }

    #[inline(always)]
    fn child<T: Serialize + ?Sized>(&mut self, place: Place, value: &T) -> Flow {
        let start = self.entry_start;
        self.value(value);
        if let Place::Entry = place {
            self.add_to_sum(start);
        }
        Ok(())
    }
}
