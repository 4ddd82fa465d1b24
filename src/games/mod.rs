//! The built-in games. They belong to the binary, so they can reach only the library's public API.

pub mod platformer;
pub mod racer;
