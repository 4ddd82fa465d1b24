//! The game without a window, as the debugger plays it.
//!
//! Frames run between the same ticks as they did in the window. They move entities between tables, and so decide the
//! order of a query, besides updating what is drawn.

mod engine;
#[cfg(feature = "window")]
mod render_sync;

use std::process::ExitCode;

use bevy::app::{PluginsState, RunFixedMainLoop};
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use serde::Serialize;
use tickscope::{Debugger, Error, Input, ReplayGame, ReplayOnly, Setup, Spec, StepHandle};

use crate::draw::{self, Materials, Textures};
use crate::events::EventTypes;
use crate::input::{Command, TickInput};
use crate::plugin::Options;
use crate::simulation::{self, Role, Simulation};
use crate::spec::Blueprint;
use crate::tuning::Tuning;
use crate::view::{Census, Occasion, View};
use crate::{assets, states};

/// The debugger's own status for an error.
const ERROR_STATUS: i32 = 2;

pub struct HeadlessGame {
    world: World,
    textures: Textures,
    materials: Materials,
    before_ticks: Vec<InternedScheduleLabel>,
    after_ticks: Vec<InternedScheduleLabel>,
    is_mid_frame: bool,
}

/// The tick that `FixedMain` is to play, with the clock as the last tick left it.
#[derive(Resource, Default)]
struct NextTick(Option<(TickInput, Time<Fixed>)>);

pub fn is_wanted() -> bool {
    std::env::var_os("TICKSCOPE_CONNECT").is_some()
}

pub fn serve_and_exit(options: &Options) -> ! {
    // The debugger runs a copy of the program, from the project's folder and without Cargo.
    if std::env::var_os("BEVY_ASSET_ROOT").is_none()
        && let Ok(project) = std::env::current_dir()
    {
        // SAFETY: this is the app's first plugin, so Bevy has started no thread that could read the environment.
        unsafe { std::env::set_var("BEVY_ASSET_ROOT", project) };
    }
    let app = StepHandle::with_seed(0).enter(|| build(options));
    Blueprint::learn(app.world(), options);
    drop(app);
    let status = Debugger::new().game::<ReplayOnly<HeadlessGame>>().run();
    std::process::exit(if status == ExitCode::SUCCESS { 0 } else { ERROR_STATUS })
}

fn build(options: &Options) -> App {
    let mut app = App::new();
    engine::add(&mut app, (options.engine)());
    simulation::add_game(&mut app, options, Role::Headless);
    app.insert_resource(TimeUpdateStrategy::FixedTimesteps(1))
        .init_resource::<NextTick>()
        .init_resource::<EventTypes>();
    app
}

fn play_next_tick(world: &mut World) {
    let Some((input, clock)) = world.resource_mut::<NextTick>().0.take() else { return };
    // The session says when a tick is due, whatever the game has done to virtual time.
    *world.resource_mut::<Time<Fixed>>() = clock;
    simulation::with_fixed_time(world, |world| simulation::tick(world, &input));
}

impl HeadlessGame {
    fn run_schedules(world: &mut World, labels: &[InternedScheduleLabel]) {
        for label in labels {
            let _ = world.try_run_schedule(*label);
        }
    }

    fn end_frame(&mut self) {
        #[cfg(feature = "window")]
        render_sync::end_frame(&mut self.world);
        self.world.clear_trackers();
        Census::update(&mut self.world, Occasion::Frame);
        self.textures.forget_changed(&self.world);
    }
}

impl ReplayGame for HeadlessGame {
    type Level = ();
    type Tuning = Tuning;
    type Command = Command;

    fn spec() -> Spec<ReplayOnly<Self>> {
        Blueprint::current().spec()
    }

    fn new(setup: &Setup<ReplayOnly<Self>>) -> Self {
        let options = &Blueprint::current().options;
        let mut app = build(options);
        setup.tuning().apply(app.world_mut(), options.tuning.as_ref());
        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();
        simulation::take_over_startup(&mut app, simulation::start);
        simulation::take_over_ticks(&mut app, play_next_tick);
        // As in a window, the first frame has no tick.
        app.update();

        let world = std::mem::take(app.world_mut());
        let mut parts = world.resource::<Simulation>().frame.split(|label| *label == RunFixedMainLoop.intern());
        let before_ticks = parts.next().unwrap_or_default().to_vec();
        let after_ticks = parts.next().unwrap_or_default().to_vec();
        let materials = Materials::find(&world);
        let mut game =
            Self { world, textures: Textures::default(), materials, before_ticks, after_ticks, is_mid_frame: false };
        game.end_frame();
        game
    }

    fn try_new(setup: &Setup<ReplayOnly<Self>>) -> Result<Self, Error> {
        Blueprint::current().check().map(|()| Self::new(setup))
    }

    fn step(&mut self, _: &Setup<ReplayOnly<Self>>, inputs: &[Input<Command>]) {
        let world = &mut self.world;
        if !self.is_mid_frame {
            Self::run_schedules(world, &self.before_ticks);
        }
        let input = TickInput::of(inputs);
        self.is_mid_frame = input.is_mid_frame;
        world.resource_mut::<NextTick>().0 = Some((input, *world.resource::<Time<Fixed>>()));
        if !self.is_mid_frame {
            world.run_schedule(RunFixedMainLoop);
        }
        // Unless Bevy's loop has just played it.
        play_next_tick(world);
        if assets::check_for_late_loads(world) {
            assets::await_loads(world);
        }
        if !self.is_mid_frame {
            Self::run_schedules(world, &self.after_ticks);
            self.end_frame();
        }
    }

    fn view(&self) -> impl Serialize {
        View::of(&self.world)
    }

    fn draw(&self, _: &Setup<ReplayOnly<Self>>, scene: &mut tickscope::Scene) {
        draw::world(&self.world, &self.textures, &self.materials, scene);
    }

    fn offer_commands(&self, _: &Setup<ReplayOnly<Self>>) -> Vec<Command> {
        states::offers(&self.world)
    }

    fn setup_changed(&mut self, setup: &Setup<ReplayOnly<Self>>) {
        setup.tuning().apply(&mut self.world, Blueprint::current().options.tuning.as_ref());
    }
}
