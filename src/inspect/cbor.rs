//! A value kept as CBOR bytes, the form in which sessions hold levels, tunings and states.

use std::sync::Arc;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use xxhash_rust::xxh3::xxh3_64;

use super::Value;
use super::marker::{CBOR_TAG_BYTES, TagMarkers};
use crate::base::Error;

/// A level, tuning or state as CBOR: compact, cheap to share, and readable without the game.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CborValue {
    fingerprint: u64,
    bytes: Arc<[u8]>,
}

impl CborValue {
    pub fn of<T: Serialize + ?Sized>(value: &T) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        ciborium::into_writer(&TagMarkers(value), &mut bytes)
            .map_err(|error| Error::new(error).during("serialising failed"))?;
        Ok(Self::from_bytes(bytes))
    }

    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self { fingerprint: xxh3_64(&bytes), bytes: bytes.into() }
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    pub fn value(&self) -> Result<Value, Error> {
        self.read()
    }

    /// The way through a [`Value`] is slower, so it is taken only for markers, which ciborium would
    /// misread, and for what was edited as text.
    pub fn decode<T: DeserializeOwned>(&self) -> Result<T, Error> {
        if memchr::memmem::find(self.bytes(), CBOR_TAG_BYTES).is_some() {
            return self.value()?.decode();
        }
        self.read().or_else(|_| self.value()?.decode())
    }

    fn read<T: DeserializeOwned>(&self) -> Result<T, Error> {
        ciborium::from_reader(self.bytes()).map_err(Error::new)
    }
}

/// As the value that it holds, so that a text export shows it; in a binary form, as its bytes.
impl Serialize for CborValue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if !serializer.is_human_readable() {
            return serializer.serialize_bytes(self.bytes());
        }
        self.value().map_err(serde::ser::Error::custom)?.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for CborValue {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        if !deserializer.is_human_readable() {
            return serde_bytes::deserialize(deserializer).map(Self::from_bytes);
        }
        Self::of(&Value::deserialize(deserializer)?).map_err(serde::de::Error::custom)
    }
}
