//! Recording real play as a session.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use bevy::prelude::*;
use tickscope::{EngineRecorder, Error, ReplayOnly, Setup, StepHandle};

use crate::checks::warn;
use crate::headless::HeadlessGame;
use crate::input::{self, Sampler, TickInput};
use crate::plugin::Options;
use crate::simulation::{self, Role, Simulation};
use crate::spec::Blueprint;
use crate::tuning::Tuning;
use crate::view::View;
use crate::{assets, report, states};

const LAST_RUN: &str = "last-run.ticks";

type Recorder = EngineRecorder<HeadlessGame>;

/// Absent once recording has failed. The game then goes on without it.
#[derive(Resource)]
struct Recording {
    /// The lock is never taken; a resource must be `Sync`.
    recorder: Mutex<Recorder>,
    /// As the last tick left it.
    tuning: Tuning,
}

impl Recording {
    fn recorder(&mut self) -> &mut Recorder {
        self.recorder.get_mut().unwrap_or_else(PoisonError::into_inner)
    }
}

pub fn install(app: &mut App, options: &Options) {
    let seed = options.seed.unwrap_or_else(report::fresh_seed);
    simulation::add_game(app, options, Role::Recorded(StepHandle::with_seed(seed)));
    Blueprint::learn(app.world(), options);
    match create(options, seed) {
        Ok(recorder) => drop(app.insert_resource(Recording { recorder: recorder.into(), tuning: default() })),
        Err(error) => give_up(app.world_mut(), &error),
    }
    let sampler = Sampler::new(app.world());
    app.insert_resource(sampler).add_systems(
        RunFixedMainLoop,
        (
            input::sample.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
            change_state_while_paused.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop),
        ),
    );
    report::install(app, "ticks", save_report);
}

fn create(options: &Options, seed: u64) -> Result<Recorder, Error> {
    Blueprint::current().check()?;
    let setup = Setup::<ReplayOnly<HeadlessGame>>::default().with_seed(seed);
    Recorder::create(report::file_in_folder(options, LAST_RUN)?, &setup)
}

fn give_up(world: &mut World, error: &Error) {
    error!("Tickscope is not recording: {error}");
    world.remove_resource::<Recording>();
}

pub fn begin(world: &mut World) {
    simulation::start(world);
    end_tick(world);
}

pub fn play_tick(world: &mut World) {
    world.resource::<Simulation>().role.advance_tick();
    let sampled = input::take_sample(world, states::requests_of_frames(world));
    let input = match begin_tick(world, &sampled) {
        Some(Ok(quantised)) => quantised,
        Some(Err(error)) => {
            give_up(world, &error);
            sampled
        }
        None => sampled,
    };
    simulation::tick(world, &input);
    assets::check_for_late_loads(world);
    end_tick(world);
}

/// Returns the input as a replay will see it.
fn begin_tick(world: &mut World, input: &TickInput) -> Option<Result<TickInput, Error>> {
    let tuning = current_tuning(world);
    let mut recording = world.get_resource_mut::<Recording>()?;
    // As when an inspector in the game's window has edited it.
    if tuning.differs_from(&recording.tuning)
        && let Err(error) = recording.recorder().set_tuning(&tuning)
    {
        return Some(Err(error));
    }
    let recorder = recording.recorder();
    for player in 0..input.pads.len() {
        input.write(player, recorder.input(player));
    }
    Some(recorder.begin_tick().map(TickInput::of))
}

fn end_tick(world: &mut World) {
    let Some(mut recording) = world.remove_resource::<Recording>() else { return };
    let ended = recording.recorder().end_tick(&View::of(world));
    if let Some(error) = recording.recorder().write_error() {
        warn(world, format!("The recording cannot be written: {error}"));
    }
    recording.tuning = current_tuning(world);
    world.insert_resource(recording);
    if let Err(error) = ended {
        give_up(world, &error);
    }
}

fn current_tuning(world: &World) -> Tuning {
    Tuning::of(world, world.resource::<Simulation>().options.tuning.as_ref())
}

/// While virtual time stands still there are no ticks, and a pause menu could never be left.
fn change_state_while_paused(world: &mut World) {
    if world.resource::<Time<Virtual>>().effective_speed() == 0.0 && states::is_change_waiting(world) {
        simulation::with_fixed_time(world, play_tick);
    }
}

fn save_report(world: &mut World, path: PathBuf) -> Result<(), Error> {
    let mut recording = world.get_resource_mut::<Recording>().ok_or_else(|| Error::new("this run is not recorded"))?;
    recording.recorder().report_bug(path, "Reported from the game", None)
}
