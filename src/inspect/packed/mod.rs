//! A value as bytes that are quick to write, and can be searched without building a tree.
//!
//! A child sends its views and scenes in this form, and the view cache keeps them so. Numbers have a fixed width and
//! each text is an index into a table, so the bytes of two ticks line up wherever their shapes do. A container begins
//! with its length, so that a reader can skip it.
//!
//! In order, and little-endian: the value's length as a `u32`; the value, as a [`tag`] and what that announces; the
//! number of texts as a `u32`; a `u32` for each text, its length doubled, plus one for a variant's name; the texts.

#[cfg(feature = "cli")]
mod reader;
#[cfg(test)]
mod tests;
mod writer;

#[cfg(feature = "cli")]
pub use reader::Packed;
pub use writer::{pack, pack_value};

/// A debugger and a child that differ in this fall back on JSON. No file holds packed bytes.
pub const PACKED_VERSION: u32 = 1;

/// A text's index is a `u16`, or this and then a `u32`.
const LARGE_INDEX: u16 = u16::MAX;

mod tag {
    pub const NULL: u8 = 0;
    pub const MARKER: u8 = 1;
    pub const BOOL: u8 = 2;
    pub const I32: u8 = 3;
    pub const I64: u8 = 4;
    pub const I128: u8 = 5;
    pub const U128: u8 = 6;
    pub const F32: u8 = 7;
    pub const F64: u8 = 8;
    pub const TEXT: u8 = 9;
    pub const UNIT_VARIANT: u8 = 10;
    /// A length, a name and a value.
    pub const VARIANT: u8 = 11;
    /// A length, and values.
    pub const LIST: u8 = 12;
    /// A length, and a name before each value.
    pub const STRUCT: u8 = 13;
    /// A length, and a key before each value.
    pub const MAP: u8 = 14;
}
