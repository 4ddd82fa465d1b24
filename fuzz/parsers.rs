//! One program for every parser, to link once. `PARSER` names the one to fuzz; see `fuzz/run`.

#![no_main]

#[path = "../src/games/platformer/mod.rs"]
mod platformer;

use std::sync::LazyLock;

use platformer::Platformer;
use tickscope::fuzz;

static PARSER: LazyLock<fn(&[u8])> = LazyLock::new(|| match std::env::var("PARSER").as_deref() {
    Ok("session") => fuzz::session::<Platformer>,
    Ok("condition") => fuzz::condition::<Platformer>,
    Ok("script") => fuzz::input_script::<Platformer>,
    Ok("level") => fuzz::level::<Platformer>,
    Ok("trace") => fuzz::trace,
    Ok("relay") => fuzz::relay::<Platformer>,
    Ok("protocol") => fuzz::protocol::<Platformer>,
    _ => panic!("set PARSER to session, condition, script, level, trace, relay or protocol"),
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| PARSER(bytes));
