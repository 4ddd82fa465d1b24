//! What the games of this process have warned of.

use std::fmt::Display;
use std::sync::Mutex;

use crate::base::lock;

/// A game that puts a changing number in its warning would otherwise bury the user.
const MAX_WARNINGS: usize = 24;

static WARNINGS: Warnings = Warnings::new();

/// The first few, without repeats.
pub struct Warnings(Mutex<Vec<String>>);

impl Warnings {
    pub const fn new() -> Self {
        Self(Mutex::new(Vec::new()))
    }

    pub fn add(&self, warning: String) {
        let mut known = lock(&self.0);
        if known.len() < MAX_WARNINGS && !known.contains(&warning) {
            known.push(warning);
        }
    }

    #[cfg(feature = "serve")]
    pub fn all(&self) -> Vec<String> {
        lock(&self.0).clone()
    }
}

/// Tells the debugger's user of a doubt about the game itself, such as something that will not replay.
///
/// Each message is shown once, in the window and by the commands, however often it is given. Those after the
/// 24th are dropped.
pub fn warn_once(message: impl Display) {
    WARNINGS.add(message.to_string());
}

#[cfg(feature = "serve")]
pub fn warnings() -> Vec<String> {
    WARNINGS.all()
}
