//! The state checksum. Its encoding is part of the file format: see `docs/file-format.md`.

mod encoder;
mod ruled;
mod rules;

pub use rules::HashRules;

use std::convert::Infallible;

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::base::Scratch;
use encoder::Encoder;

/// Named in every session's header. Any change to the encoding needs a new name.
pub const HASH_NAME: &str = "xxh3-serde-1";

#[inline]
pub fn state_hash<T: Serialize + ?Sized>(state: &T, rules: &HashRules) -> u64 {
    let Ok(hash) = Scratch::fill::<_, Infallible>(
        |scratch| {
            let mut encoder = Encoder::new(scratch);
            ruled::encode(state, &mut encoder, rules.if_any());
            Ok(encoder.scratch)
        },
        xxh3_64,
    );
    hash
}
