//! Any `Serialize` state as paths and values.
//!
//! `walk` is the one serializer. On it, `tree` builds a [`Value`], `extract` reads a few [`Path`]s and `leaves`
//! visits every enum. `hash` makes the checksum, and `packed` the bytes that a child sends and the view cache keeps.
//! `json_text` reads a trace's lines in place. `probe` learns a type's [`Shape`] from its `Deserialize`, and `locate` where a value lies in memory.

mod cbor;
mod decode;
mod diff;
#[cfg(feature = "cli")]
mod evolution;
mod extract;
mod hash;
mod json;
#[cfg(feature = "cli")]
mod json_text;
mod key;
#[cfg(feature = "cli")]
mod leaves;
#[cfg(feature = "serve")]
mod locate;
mod marker;
mod number;
#[cfg(feature = "serve")]
mod packed;
mod path;
#[cfg(feature = "cli")]
mod position;
mod probe;
#[cfg(feature = "cli")]
mod ron_patch;
pub mod ron_text;
mod schema;
mod shape;
mod size;
mod specimen;
mod tree;
mod value;
mod value_serde;
mod vector;
mod walk;

pub use cbor::CborValue;
pub use diff::{Differ, Difference};
pub use extract::Projection;
pub use hash::{HashRules, HashVersion, state_hash};
pub use json::Json;
#[cfg(feature = "cli")]
pub use json_text::{JsonText, Mismatch, Outline, Quoted, Scanner, SyntaxError, Token};
#[cfg(feature = "cli")]
pub use leaves::{Leaf, LeafFilter, LeafKind, PathHash};
#[cfg(feature = "serve")]
pub use locate::MemoryLocation;
#[cfg(feature = "cli")]
pub use locate::Span;
pub use marker::Marker;
pub use number::Number;
#[cfg(feature = "cli")]
pub use packed::Packed;
#[cfg(feature = "serve")]
pub use packed::{PACKED_VERSION, pack, pack_value};
pub use path::{Name, Path, RESERVED_NAMES, Segment};
#[cfg(feature = "window")]
pub use position::Position;
#[cfg(feature = "cli")]
pub use position::{Plane, PositionRule, coordinates_in};
pub use schema::Schema;
pub use shape::Shape;
pub use size::estimate_size;
pub use specimen::specimen;
pub use tree::{FieldFilter, variant_name};
pub use value::Value;
pub use vector::Vector;
#[cfg(feature = "cli")]
pub use walk::Scalar;

use serde::Serialize;

/// A state of unknown type that can be looked into.
pub trait Inspect {
    /// Fills the slots of `row` that `projection` asks for. Cheap enough for every tick.
    fn extract(&self, projection: &Projection, row: &mut [Option<Value>]);

    /// The whole state. About twenty times the cost of a step, so only for the tick on screen.
    fn tree(&self) -> Value;

    #[cfg(feature = "cli")]
    fn leaves(&self, filter: &LeafFilter, visit: &mut dyn FnMut(&Leaf<'_>));

    /// The whole state, as [`Packed`] reads it.
    #[cfg(feature = "serve")]
    fn pack(&self) -> Vec<u8> {
        pack_value(&self.tree())
    }

    /// As [`MemoryLocation::of`], for a state that is the game's own.
    #[cfg(feature = "serve")]
    fn locate(&self, _: &Path, _stack_top: usize) -> Option<MemoryLocation> {
        None
    }
}

/// Inspects a game's own type.
pub struct Typed<T>(pub T);

impl<T: Serialize> Inspect for Typed<T> {
    fn extract(&self, projection: &Projection, row: &mut [Option<Value>]) {
        projection.extract(&self.0, row);
    }

    fn tree(&self) -> Value {
        Value::of(&self.0)
    }

    #[cfg(feature = "cli")]
    fn leaves(&self, filter: &LeafFilter, visit: &mut dyn FnMut(&Leaf<'_>)) {
        filter.visit(&self.0, visit);
    }

    #[cfg(feature = "serve")]
    fn pack(&self) -> Vec<u8> {
        pack(&self.0)
    }

    #[cfg(feature = "serve")]
    fn locate(&self, path: &Path, stack_top: usize) -> Option<MemoryLocation> {
        MemoryLocation::of(&self.0, path, stack_top)
    }
}

impl Inspect for Value {
    fn extract(&self, projection: &Projection, row: &mut [Option<Value>]) {
        projection.look_up(self, row);
    }

    fn tree(&self) -> Value {
        self.clone()
    }

    #[cfg(feature = "cli")]
    fn leaves(&self, filter: &LeafFilter, visit: &mut dyn FnMut(&Leaf<'_>)) {
        filter.visit(&value_serde::AsTyped(self), visit);
    }

    #[cfg(feature = "serve")]
    fn pack(&self) -> Vec<u8> {
        pack_value(self)
    }
}

#[cfg(test)]
mod tests;
