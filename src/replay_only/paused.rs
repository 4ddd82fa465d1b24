//! Live copies of a replay-only game that nobody is using. A later replay through the same tick goes on from one.

use std::sync::Mutex;

use crate::base::lock;
use crate::sim::{Instance, RouteKey};

/// Each may be a whole process.
const MAX_COPIES: usize = 4;

/// The oldest first, each with where it is.
#[derive(Default)]
pub struct PausedCopies(Mutex<Vec<(RouteKey, Box<dyn Instance>)>>);

impl PausedCopies {
    pub fn add(&self, key: RouteKey, copy: Box<dyn Instance>) {
        let mut copies = lock(&self.0);
        copies.push((key, copy));
        let oldest = (copies.len() > MAX_COPIES).then(|| copies.remove(0));
        // Ending a process takes a while, and needs no lock.
        drop(copies);
        drop(oldest);
    }

    pub fn has_any(&self, keys: &[RouteKey]) -> bool {
        lock(&self.0).iter().any(|(key, _)| keys.contains(key))
    }

    /// The copy that is furthest along `keys`, with its index in them.
    pub fn take_furthest(&self, keys: &[RouteKey]) -> Option<(usize, Box<dyn Instance>)> {
        let mut copies = lock(&self.0);
        let place = |(slot, (key, _)): (usize, &(RouteKey, _))| Some((keys.iter().rposition(|own| own == key)?, slot));
        let (index, slot) = copies.iter().enumerate().filter_map(place).max()?;
        Some((index, copies.remove(slot).1))
    }
}
