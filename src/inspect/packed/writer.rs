//! Packing a state or a [`Value`].

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use super::{LARGE_INDEX, tag};
use crate::inspect::walk::{Container, Flow, Place, Scalar, Visitor, walk};
use crate::inspect::{Number, Value};

pub fn pack<T: Serialize + ?Sized>(state: &T) -> Vec<u8> {
    Writer::pack(|writer| writer.state(state))
}

/// Unlike [`pack`], this keeps a value's structs and variants apart from its maps and texts.
pub fn pack_value(value: &Value) -> Vec<u8> {
    Writer::pack(|writer| writer.value(value))
}

#[derive(Default)]
struct Writer {
    bytes: Vec<u8>,
    /// For each container that is being written, where its contents begin.
    open: Vec<usize>,
    /// By a hash of the text.
    indices: HashMap<u64, u32, BuildHasherDefault<AlreadyHashed>>,
    text_headers: Vec<u8>,
    texts: String,
}

impl Writer {
    fn pack(write: impl FnOnce(&mut Self)) -> Vec<u8> {
        let mut writer = Self::default();
        writer.begin_length();
        write(&mut writer);
        writer.end_length();
        let Self { mut bytes, indices, text_headers, texts, .. } = writer;
        bytes.extend((indices.len() as u32).to_le_bytes());
        bytes.extend(text_headers);
        bytes.extend(texts.as_bytes());
        bytes
    }

    #[inline]
    fn state<T: Serialize + ?Sized>(&mut self, state: &T) {
        let length = self.bytes.len();
        let depth = self.open.len();
        if walk(state, self).is_err() {
            // A type that refuses to serialise is shown as far as it went.
            self.bytes.truncate(length);
            self.open.truncate(depth);
            self.value(&Value::of(state));
        }
    }

    fn value(&mut self, value: &Value) {
        match value {
            Value::Null => return self.single(Scalar::Null),
            Value::Marker(marker) => return self.single(Scalar::Marker(*marker)),
            Value::Bool(value) => return self.single(Scalar::Bool(*value)),
            Value::Number(number) => return self.number(*number),
            Value::Text(text) => return self.single(Scalar::Text(text)),
            Value::Variant(name, None) => return self.single(Scalar::Variant(name)),
            Value::Variant(name, Some(payload)) => {
                self.begin(Container::Variant(name));
                self.value(payload);
            }
            Value::List(items) => {
                self.begin(Container::List);
                for item in items {
                    self.value(item);
                }
            }
            Value::Struct(fields) => {
                self.begin(Container::Struct);
                for (name, field) in fields {
                    self.text(name, false);
                    self.value(field);
                }
            }
            Value::Map(entries) => {
                self.begin(Container::Map);
                for (key, entry) in entries {
                    self.value(key);
                    self.value(entry);
                }
            }
        }
        self.end_length();
    }

    #[inline(always)]
    fn single(&mut self, scalar: Scalar<'_>) {
        match scalar {
            Scalar::Null => self.bytes.push(tag::NULL),
            Scalar::Marker(marker) => self.tagged(tag::MARKER, [marker.0]),
            Scalar::Bool(value) => self.tagged(tag::BOOL, [value.into()]),
            Scalar::Number(number) => self.number(number),
            Scalar::Text(text) => {
                self.bytes.push(tag::TEXT);
                self.text(text, false);
            }
            Scalar::Variant(name) => {
                self.bytes.push(tag::UNIT_VARIANT);
                self.text(name, true);
            }
        }
    }

    #[inline(always)]
    fn number(&mut self, number: Number) {
        match number {
            Number::Int(int) => match i32::try_from(int) {
                Ok(small) => self.tagged(tag::I32, small.to_le_bytes()),
                Err(_) => self.tagged(tag::I64, int.to_le_bytes()),
            },
            Number::Wide(wide) => self.tagged(tag::I128, wide.to_le_bytes()),
            Number::Huge(huge) => self.tagged(tag::U128, huge.to_le_bytes()),
            Number::Single(single) => self.tagged(tag::F32, single.to_le_bytes()),
            Number::Double(double) => self.tagged(tag::F64, double.to_le_bytes()),
        }
    }

    #[inline]
    fn tagged<const N: usize>(&mut self, tag: u8, content: [u8; N]) {
        self.bytes.push(tag);
        self.bytes.extend_from_slice(&content);
    }

    fn text(&mut self, text: &str, is_variant: bool) {
        let next = self.indices.len() as u32;
        let index = *self.indices.entry(xxh3_64(text.as_bytes()) ^ u64::from(is_variant)).or_insert(next);
        if index == next {
            self.text_headers.extend((2 * text.len() as u32 + u32::from(is_variant)).to_le_bytes());
            self.texts.push_str(text);
        }
        let short = u16::try_from(index).unwrap_or(LARGE_INDEX);
        self.bytes.extend_from_slice(&short.to_le_bytes());
        if short == LARGE_INDEX {
            self.bytes.extend_from_slice(&index.to_le_bytes());
        }
    }

    fn begin(&mut self, container: Container) {
        self.bytes.push(match container {
            Container::List | Container::Tuple => tag::LIST,
            Container::Struct => tag::STRUCT,
            Container::Map => tag::MAP,
            Container::Variant(_) => tag::VARIANT,
        });
        self.begin_length();
        if let Container::Variant(name) = container {
            self.text(name, true);
        }
    }

    #[inline]
    fn begin_length(&mut self) {
        self.bytes.extend_from_slice(&0u32.to_le_bytes());
        self.open.push(self.bytes.len());
    }

    fn end_length(&mut self) {
        if let Some(start) = self.open.pop() {
            let length = (self.bytes.len() - start) as u32;
            self.bytes[start - size_of::<u32>()..start].copy_from_slice(&length.to_le_bytes());
        }
    }
}

impl Visitor for Writer {
    #[inline(always)]
    fn scalar(&mut self, scalar: Scalar<'_>) -> Flow {
        self.single(scalar);
        Ok(())
    }

    #[inline]
    fn open(&mut self, container: Container) -> Flow {
        self.begin(container);
        Ok(())
    }

    #[inline]
    fn close(&mut self, _: Container, _: usize) {
        self.end_length();
    }

    #[inline]
    fn key<K: Serialize + ?Sized>(&mut self, key: &K) {
        self.state(key);
    }

    #[inline]
    fn child<T: Serialize + ?Sized>(&mut self, place: Place, value: &T) -> Flow {
        if let Place::Field(name) = place {
            self.text(name, false);
        }
        self.state(value);
        Ok(())
    }
}

#[derive(Default)]
struct AlreadyHashed(u64);

impl Hasher for AlreadyHashed {
    fn write(&mut self, bytes: &[u8]) {
        self.0 = xxh3_64(bytes);
    }

    fn write_u64(&mut self, hash: u64) {
        self.0 = hash;
    }

    fn finish(&self) -> u64 {
        self.0
    }
}
