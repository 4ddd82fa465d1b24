//! Tickscope has `gilrs` with `window` on some systems and with `gamepad` on the others. Cargo's features cannot
//! depend on the system, and a package cannot name one crate twice, so this is its second name.

pub use gilrs::*;
