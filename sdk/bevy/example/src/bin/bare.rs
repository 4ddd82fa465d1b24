//! The game's headless loop with no plugin, which `benches/bevy` compares a search with. It takes a number of ticks.

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use orchard::{Phase, game};

fn main() -> Result {
    let ticks: u32 = std::env::args().nth(1).ok_or("give a number of ticks")?.parse()?;
    let mut app = App::new();
    app.add_plugins((DefaultPlugins, game)).insert_resource(TimeUpdateStrategy::FixedTimesteps(1));
    app.finish();
    app.cleanup();
    for (_, schedule) in app.world_mut().resource_mut::<Schedules>().iter_mut() {
        schedule.set_executor(SingleThreadedExecutor::new());
    }
    tickscope::StepHandle::with_seed(1).enter(|| {
        for _ in 0..=ticks {
            // As the benchmark's session holds Space.
            if *app.world().resource::<State<Phase>>() != Phase::Playing {
                app.world_mut().resource_mut::<NextState<Phase>>().set(Phase::Playing);
            }
            app.update();
        }
    });
    Ok(())
}
