//! The state checksum. Its encoding is part of the file format: see `docs/file-format.md`.

mod encoder;
mod ruled;
mod rules;

pub use rules::HashRules;
#[cfg(feature = "cli")]
pub use rules::{SegmentHash, Treatment};

use std::convert::Infallible;

use serde::Serialize;
use xxhash_rust::xxh3::xxh3_64;

use crate::base::Scratch;
use encoder::Encoder;

/// Named in every session's header. Any change to the encoding needs a new version.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum HashVersion {
    /// Hashes a marker, such as `Some(())`, the same as `None`.
    V1,
    V2,
}

impl HashVersion {
    pub const NEWEST: Self = Self::V2;

    pub fn name(self) -> &'static str {
        match self {
            Self::V1 => "xxh3-serde-1",
            Self::V2 => "xxh3-serde-2",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        [Self::V1, Self::V2].into_iter().find(|version| version.name() == name)
    }

    pub fn sees_markers(self) -> bool {
        self != Self::V1
    }
}

#[inline]
pub fn state_hash<T: Serialize + ?Sized>(state: &T, rules: &HashRules, version: HashVersion) -> u64 {
    let Ok(hash) = Scratch::fill::<_, Infallible>(
        |scratch| {
            let mut encoder = Encoder::new(scratch, version);
            ruled::encode(state, &mut encoder, rules.if_any());
            Ok(encoder.scratch)
        },
        xxh3_64,
    );
    hash
}
