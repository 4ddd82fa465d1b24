//! The plugin and its options.

use std::any::TypeId;
use std::path::PathBuf;
use std::sync::Arc;

use bevy::app::PluginGroupBuilder;
use bevy::prelude::*;
use bevy::reflect::GetTypeRegistration;

use crate::tuning::TuningType;
use crate::{Plane, headless, record, simulation, trace, types};

const MAX_PLAYERS: usize = 8;

/// Adds `DefaultPlugins` and your game, and records what is played. F8 saves a replay.
///
/// Add it first. When the debugger starts the program, the plugin serves the game without a window, and nothing
/// that is added after it runs. That is the place for an inspector or a frame counter.
#[must_use]
pub struct TickscopePlugin(pub(crate) Options);

#[derive(Clone)]
pub(crate) struct Options {
    pub name: String,
    pub build: String,
    pub game: Arc<dyn Fn(&mut App) + Send + Sync>,
    pub game_crate: &'static str,
    pub engine: Arc<dyn Fn() -> PluginGroupBuilder + Send + Sync>,
    pub tuning: Option<TuningType>,
    pub ignored: Vec<TypeId>,
    pub plane: Option<Plane>,
    pub players: usize,
    pub seed: Option<u64>,
    pub folder: PathBuf,
    pub report_key: KeyCode,
    pub traces: bool,
}

impl TickscopePlugin {
    /// `game` adds your resources, systems and plugins. It is called for each copy of the game.
    /// Sessions find their game by `name`.
    pub fn new(name: &str, game: impl Fn(&mut App) + Send + Sync + 'static) -> Self {
        Self(Options {
            name: name.to_owned(),
            build: String::new(),
            game_crate: types::crate_of(std::any::type_name_of_val(&game)),
            game: Arc::new(game),
            engine: Arc::new(|| DefaultPlugins.build()),
            tuning: None,
            ignored: Vec::new(),
            plane: None,
            players: 1,
            seed: None,
            folder: "replays".into(),
            report_key: KeyCode::F8,
            traces: false,
        })
    }

    /// Bevy's plugins as you set them up: `|| DefaultPlugins.set(ImagePlugin::default_nearest())`.
    pub fn engine<P: PluginGroup>(self, plugins: impl Fn() -> P + Send + Sync + 'static) -> Self {
        Self(Options { engine: Arc::new(move || plugins().build()), ..self.0 })
    }

    /// The resource that the Tuning panel edits. `game` must insert it.
    /// A field's `#[reflect(@0.0..=9.0_f32)]` is the range of its slider.
    pub fn tuning<R: Resource + Reflect + GetTypeRegistration>(self) -> Self {
        Self(Options { tuning: Some(TuningType::of::<R>()), ..self.0 })
    }

    /// Leaves a component or a resource out of the view, its checksum and the warnings.
    pub fn ignore<C: Component>(mut self) -> Self {
        self.0.ignored.push(TypeId::of::<C>());
        self
    }

    /// The plane that the viewport shows. By default it is `XY`, or `XZ` under a 3D camera.
    pub fn plane(self, plane: Plane) -> Self {
        Self(Options { plane: Some(plane), ..self.0 })
    }

    /// How many gamepads are recorded, by default one. Each is a player, and the first has the keys and the mouse.
    ///
    /// # Panics
    ///
    /// Unless it is from 1 to 8.
    pub fn gamepads(self, count: usize) -> Self {
        assert!((1..=MAX_PLAYERS).contains(&count), "1 to {MAX_PLAYERS} gamepads can be recorded");
        Self(Options { players: count, ..self.0 })
    }

    /// The seed of the [random streams](crate::rng) in real play. By default each run has its own.
    pub fn seed(self, seed: u64) -> Self {
        Self(Options { seed: Some(seed), ..self.0 })
    }

    /// What tells this build from others, such as a commit hash. It is kept in each session.
    pub fn build_id(self, build: &str) -> Self {
        Self(Options { build: build.to_owned(), ..self.0 })
    }

    /// Where recordings go, by default `replays` in the working folder.
    pub fn folder(self, folder: impl Into<PathBuf>) -> Self {
        Self(Options { folder: folder.into(), ..self.0 })
    }

    /// The key that saves a replay, by default F8.
    pub fn report_key(self, key: KeyCode) -> Self {
        Self(Options { report_key: key, ..self.0 })
    }

    /// For a game that is not deterministic yet: writes each tick's view as a trace, in place of a session.
    /// The game then runs just as it does without the plugin.
    pub fn trace(self) -> Self {
        Self(Options { traces: true, ..self.0 })
    }
}

impl Plugin for TickscopePlugin {
    fn build(&self, app: &mut App) {
        let options = &self.0;
        if headless::is_wanted() {
            headless::serve_and_exit(options);
        }
        app.add_plugins((options.engine)());
        if options.traces { trace::install(app, options) } else { record::install(app, options) }
    }

    /// Every other plugin has now had its say about the schedules.
    fn cleanup(&self, app: &mut App) {
        if self.0.traces {
            simulation::take_over_startup(app, trace::begin);
        } else {
            simulation::take_over_startup(app, record::begin);
            simulation::take_over_ticks(app, record::play_tick);
        }
    }
}
