//! What the debugger shows of a game, where that is not the state which its snapshots hold.

use std::panic::RefUnwindSafe;

use serde::Serialize;

use crate::base::Error;
use crate::inspect::{CborValue, HashRules, HashVersion, Inspect, Typed, state_hash};

/// The function of [`Spec::view`](crate::Spec::view), whatever type it returns.
pub trait View<G>: Send + Sync + RefUnwindSafe {
    fn inspect(&self, game: &G, read: &mut dyn FnMut(&dyn Inspect));
    fn checksum(&self, game: &G, rules: &HashRules, version: HashVersion) -> u64;
    fn cbor(&self, game: &G) -> Result<CborValue, Error>;
}

impl<G, V: Serialize> View<G> for fn(&G) -> V {
    fn inspect(&self, game: &G, read: &mut dyn FnMut(&dyn Inspect)) {
        read(&Typed(self(game)));
    }

    fn checksum(&self, game: &G, rules: &HashRules, version: HashVersion) -> u64 {
        state_hash(&self(game), rules, version)
    }

    fn cbor(&self, game: &G) -> Result<CborValue, Error> {
        CborValue::of(&self(game))
    }
}
