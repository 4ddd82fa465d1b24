//! Giving the names that come from another process the lifetime of a linked game's literals.

use std::collections::BTreeSet;
use std::sync::Mutex;

use super::{Error, lock};

/// Names are never freed, so a game that makes up new ones without end must be stopped.
const MAX_BYTES: usize = 16 << 20;
const BYTES_PER_ENTRY: usize = 32;

struct Names {
    known: BTreeSet<&'static str>,
    bytes: usize,
}

pub fn intern(name: &str) -> Result<&'static str, Error> {
    static NAMES: Mutex<Names> = Mutex::new(Names { known: BTreeSet::new(), bytes: 0 });
    let mut names = lock(&NAMES);
    if let Some(known) = names.known.get(name) {
        return Ok(known);
    }
    if names.bytes + name.len() > MAX_BYTES {
        return Err(Error::new("the game's names of events, variants and streams pass the limit of 16 MiB")
            .help("Keep values out of names, and put them in fields."));
    }
    let name = String::leak(name.to_owned());
    names.bytes += name.len() + BYTES_PER_ENTRY;
    names.known.insert(name);
    Ok(name)
}
