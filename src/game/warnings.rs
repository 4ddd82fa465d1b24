//! What the games of this process have warned of.

use std::fmt::Display;
use std::sync::Mutex;

use crate::base::lock;

/// A game that puts a changing number in its warning would otherwise bury the user.
pub const MAX_WARNINGS: usize = 24;

static WARNINGS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Tells the debugger's user of a doubt about the game itself, such as something that will not replay.
///
/// Each message is shown once, in the window and by the commands, however often it is given. Those after the
/// 24th are dropped.
pub fn warn_once(message: impl Display) {
    let message = message.to_string();
    let mut warnings = lock(&WARNINGS);
    if warnings.len() < MAX_WARNINGS && !warnings.contains(&message) {
        warnings.push(message);
    }
}

#[cfg(feature = "serve")]
pub fn warnings() -> Vec<String> {
    lock(&WARNINGS).clone()
}
