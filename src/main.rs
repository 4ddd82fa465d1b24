//! The debugger with its built-in games.

mod games;

use std::process::ExitCode;

use tickscope::Debugger;

use games::platformer::Platformer;
use games::racer::Racer;

fn main() -> ExitCode {
    Debugger::new()
        .game::<Platformer>()
        .game::<Racer>()
        .demo(include_bytes!("../sample-sessions/play-through.ticks"))
        .run()
}
