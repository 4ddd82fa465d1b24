//! The debugger with its built-in games.

mod games;

use std::process::ExitCode;

use games::platformer::Platformer;
use games::racer::Racer;
use tickscope::Debugger;

fn main() -> ExitCode {
    Debugger::new()
        .game::<Platformer>()
        .game::<Racer>()
        .demo(include_bytes!("../sample-sessions/play-through.ticks"))
        .run()
}
