//! Writing real play as a trace, for a game that is not deterministic.

use std::path::PathBuf;

use bevy::prelude::*;
use tickscope::{Error, StepHandle, TraceWriter};

use crate::plugin::Options;
use crate::report;
use crate::simulation::{self, Role, Simulation};
use crate::view::{Census, Occasion, View};

const LAST_RUN: &str = "last-run.jsonl";

/// Absent once writing has failed.
#[derive(Resource)]
struct Trace {
    path: PathBuf,
    writer: TraceWriter,
}

pub fn install(app: &mut App, options: &Options) {
    let seed = options.seed.unwrap_or_else(report::fresh_seed);
    simulation::add_game(app, options, Role::Traced(StepHandle::with_seed(seed)));
    let create = |path: PathBuf| Ok(Trace { writer: TraceWriter::create(&path)?, path });
    match report::file_in_folder(options, LAST_RUN).and_then(create) {
        Ok(trace) => drop(app.insert_resource(trace)),
        Err(error) => error!("Tickscope is not tracing: {error}"),
    }
    app.add_systems(FixedFirst, |simulation: Res<Simulation>| simulation.role.advance_tick());
    app.add_systems(FixedLast, write_tick);
    report::install(app, "jsonl", save_copy);
}

pub fn begin(world: &mut World) {
    simulation::start(world);
    write_tick(world);
}

fn write_tick(world: &mut World) {
    Census::update(world, Occasion::Tick);
    let Some(mut trace) = world.remove_resource::<Trace>() else { return };
    match trace.writer.write(&View::of(world)) {
        Ok(()) => world.insert_resource(trace),
        Err(error) => error!("Tickscope has stopped tracing: {error}"),
    }
}

fn save_copy(world: &mut World, path: PathBuf) -> Result<(), Error> {
    let trace = world.get_resource::<Trace>().ok_or_else(|| Error::new("this run is not traced"))?;
    std::fs::copy(&trace.path, &path).map(drop).map_err(|error| Error::new(error).in_file(path))
}
