//! Compressing a series of similar byte strings, so that any one can be read back by itself.
//!
//! Now and then one is kept whole, as a base. It is subtracted from those that follow, which leaves mostly zeros.
//! Unlike XOR, that also gives equal bytes for the coordinates of a thing that has moved as a whole.

use std::io;

use lz4_flex::block::{compress_prepend_size, decompress_size_prepended};
use serde::{Deserialize, Serialize};

use super::blobs::{BlobId, Blobs};

#[derive(Serialize, Deserialize)]
pub struct Delta {
    base: BlobId,
    /// Compressed. Empty where there is no difference.
    #[serde(with = "serde_bytes")]
    difference: Vec<u8>,
}

#[derive(Default)]
pub struct DeltaEncoder(Option<Base>);

struct Base {
    id: BlobId,
    bytes: Vec<u8>,
    /// How many strings rest on it, and the room that they take with it.
    uses: usize,
    stored_bytes: usize,
}

impl DeltaEncoder {
    pub fn encode(&mut self, mut bytes: Vec<u8>, blobs: &mut Blobs) -> io::Result<Delta> {
        if let Some(base) = &mut self.0 {
            let is_same = bytes == base.bytes;
            combine(&mut bytes, &base.bytes, u64::borrowing_sub);
            let difference = if is_same { Vec::new() } else { compress_prepend_size(&bytes) };
            // Differences grow as the base ages. Once one raises the mean, a new base is the better bargain.
            if difference.len() * base.uses <= base.stored_bytes {
                base.uses += 1;
                base.stored_bytes += difference.len();
                return Ok(Delta { base: base.id, difference });
            }
            combine(&mut bytes, &base.bytes, u64::carrying_add);
        }
        let compressed = compress_prepend_size(&bytes);
        let id = blobs.add(&compressed)?;
        self.0 = Some(Base { id, bytes, uses: 1, stored_bytes: compressed.len() });
        Ok(Delta { base: id, difference: Vec::new() })
    }
}

impl Delta {
    pub fn base(&self) -> BlobId {
        self.base
    }

    /// `base` is the blob of that name.
    pub fn decode(&self, base: &[u8]) -> Option<Vec<u8>> {
        let base = decompress_size_prepended(base).ok()?;
        if self.difference.is_empty() {
            return Some(base);
        }
        let mut bytes = decompress_size_prepended(&self.difference).ok()?;
        combine(&mut bytes, &base, u64::carrying_add);
        Some(bytes)
    }
}

/// As two long little-endian numbers, over the whole words that both have.
fn combine(bytes: &mut [u8], other: &[u8], operation: impl Fn(u64, u64, bool) -> (u64, bool)) {
    let mut carry = false;
    for (word, other) in bytes.as_chunks_mut().0.iter_mut().zip(other.as_chunks().0) {
        let (result, next_carry) = operation(u64::from_le_bytes(*word), u64::from_le_bytes(*other), carry);
        *word = result.to_le_bytes();
        carry = next_carry;
    }
}

#[test]
fn a_drifting_series_comes_back_in_any_order_and_takes_little_room() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut bytes: Vec<_> = (0..10_000).map(|_| random.u8(..)).collect();
    // So small that most bases go to the file.
    let mut blobs = Blobs::new(25_000);
    let mut encoder = DeltaEncoder::default();
    let mut series = Vec::new();
    for tick in 0..300 {
        match tick % 100 {
            10 => {}
            20 => bytes.push(1),
            30 => drop(bytes.pop()),
            // This moves every byte, so that the base is of no more use.
            50 => bytes.insert(0, 1),
            _ => bytes[random.usize(..10_000)] = random.u8(..),
        }
        series.push((bytes.clone(), encoder.encode(bytes.clone(), &mut blobs).unwrap()));
    }
    let stored = |delta: &Delta| if delta.difference.is_empty() { 10_000 } else { delta.difference.len() };
    assert!(series.iter().map(|(_, delta)| stored(delta)).sum::<usize>() < 300 * 10_000 / 10);
    random.shuffle(&mut series);
    for (bytes, delta) in series {
        assert!(delta.decode(&blobs.get(delta.base()).unwrap()) == Some(bytes));
    }
}
