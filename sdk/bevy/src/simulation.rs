//! What a game in its window and a headless copy do alike, so that they agree: setting up, starting, and a tick.

use std::collections::HashSet;

use bevy::app::{FixedMain, FixedMainScheduleOrder, MainScheduleOrder};
use bevy::ecs::component::{ComponentId, ComponentInfo};
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel, SingleThreadedExecutor};
use bevy::prelude::*;
use tickscope::StepHandle;

use crate::checks::{self, Usage, Warnings};
use crate::input::{self, TickInput};
use crate::plugin::Options;
use crate::states::{self, GameStates};
use crate::systems::GameSystems;
use crate::view::{Census, Occasion};
use crate::{assets, events};

/// Who is playing this copy of the game.
#[derive(Clone)]
pub enum Role {
    /// A person, with these random streams.
    Recorded(StepHandle),
    /// The same, but nothing is done to make the run repeatable.
    Traced(StepHandle),
    /// The debugger, which provides the streams.
    Headless,
}

impl Role {
    pub fn with_streams<T>(&self, work: impl FnOnce() -> T) -> T {
        match self {
            Self::Recorded(handle) | Self::Traced(handle) => handle.enter(work),
            Self::Headless => work(),
        }
    }

    pub fn advance_tick(&self) {
        if let Self::Recorded(handle) | Self::Traced(handle) = self {
            handle.advance_tick();
        }
    }
}

#[derive(Resource)]
pub struct Simulation {
    pub options: Options,
    pub role: Role,
    pub systems: GameSystems,
    /// The components and resources that the game's set-up registered.
    pub types: HashSet<ComponentId>,
    /// The schedules of a frame, in order.
    pub frame: Vec<InternedScheduleLabel>,
    startup: Vec<InternedScheduleLabel>,
}

/// Stands in for all the startup schedules.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Begin;

/// What `FixedMain` was. It is taken out while it runs.
#[derive(Resource)]
struct FixedSchedules(Option<Box<Schedule>>);

pub fn add_game(app: &mut App, options: &Options, role: Role) {
    let registered =
        |app: &App| app.world().components().iter_registered().map(ComponentInfo::id).collect::<HashSet<_>>();
    let engine_types = registered(app);
    let engine_systems = GameSystems::all(app.world());
    app.insert_resource(Warnings::new(&role));
    if let Some(tuning) = &options.tuning {
        (tuning.register)(app);
    }
    role.with_streams(|| (options.game)(app));
    let types = &registered(app) - &engine_types;
    let systems = GameSystems::adopt(app.world_mut(), &engine_systems, &role);
    let options = options.clone();
    app.insert_resource(Simulation { options, role, systems, types, frame: Vec::new(), startup: Vec::new() });
}

/// `begin` runs in place of the startup schedules, and must call [`start`].
pub fn take_over_startup(app: &mut App, begin: fn(&mut World)) {
    let mut order = app.world_mut().resource_mut::<MainScheduleOrder>();
    let startup = std::mem::replace(&mut order.startup_labels, vec![Begin.intern()]);
    let frame = order.labels.clone();
    let mut simulation = app.world_mut().resource_mut::<Simulation>();
    simulation.startup = startup;
    simulation.frame = frame;
    app.add_schedule(on_one_thread(Begin, begin));
}

/// `play` runs in place of the fixed schedules, and must call [`tick`].
pub fn take_over_ticks(app: &mut App, play: fn(&mut World)) {
    let world = app.world_mut();
    // States must change on a tick, and not on whichever frame comes next.
    let mut order = world.resource_mut::<MainScheduleOrder>();
    order.labels.retain(|label| *label != StateTransition.intern());
    let frame = order.labels.clone();
    let mut simulation = world.resource_mut::<Simulation>();
    simulation.frame.clone_from(&frame);
    let is_headless = matches!(simulation.role, Role::Headless);

    let mut schedules = world.resource_mut::<Schedules>();
    for (_, schedule) in schedules.iter_mut() {
        if is_headless || !frame.contains(&schedule.label()) {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    }
    let fixed = schedules.insert(on_one_thread(FixedMain, play)).map(Box::new);
    world.insert_resource(FixedSchedules(fixed));
}

fn on_one_thread(label: impl ScheduleLabel, system: fn(&mut World)) -> Schedule {
    let mut schedule = Schedule::new(label);
    schedule.set_executor(SingleThreadedExecutor::new()).add_systems(system);
    schedule
}

/// Brings the game to tick 0.
pub fn start(world: &mut World) {
    let simulation = world.resource::<Simulation>();
    let role = simulation.role.clone();
    let is_traced = matches!(role, Role::Traced(_));
    for label in simulation.startup.clone() {
        // Not every app has every schedule.
        let _ = role.with_streams(|| world.try_run_schedule(label));
    }
    if !is_traced {
        assets::await_first_loads(world);
    }

    let fixed = world.resource::<FixedMainScheduleOrder>().labels.clone();
    let usage = role.with_streams(|| Usage::of(world, &fixed));
    let states = GameStates::find(world);
    if !is_traced {
        checks::check_systems(world, &usage, &fixed);
    }
    let census = Census::new(world, usage, &states);
    world.insert_resource(census);
    world.insert_resource(states);
    Census::update(world, Occasion::StateEntered);
    states::note_requests(world);
}

/// `Time` is already that of this tick.
pub fn tick(world: &mut World, input: &TickInput) {
    let role = world.resource::<Simulation>().role.clone();
    Census::update(world, Occasion::Frame);
    let devices = input::apply(world, input);
    events::begin_tick(world);
    role.with_streams(|| {
        if states::run_transitions(world, &input.commands) {
            Census::update(world, Occasion::StateEntered);
        }
        if let Some(mut fixed) = world.resource_mut::<FixedSchedules>().0.take() {
            fixed.run(world);
            world.resource_mut::<FixedSchedules>().0 = Some(fixed);
        }
    });
    events::report_messages(world);
    Census::update(world, Occasion::Tick);
    states::note_requests(world);
    if matches!(role, Role::Recorded(_)) {
        devices.restore(world);
    }
}

/// Runs `play` as a tick that Bevy's own loop has not called for.
pub fn with_fixed_time(world: &mut World, play: impl FnOnce(&mut World)) {
    let mut fixed = world.resource_mut::<Time<Fixed>>();
    let timestep = fixed.timestep();
    fixed.advance_by(timestep);
    let now = fixed.as_generic();
    let outer = std::mem::replace(&mut *world.resource_mut::<Time>(), now);
    play(world);
    *world.resource_mut::<Time>() = outer;
}
