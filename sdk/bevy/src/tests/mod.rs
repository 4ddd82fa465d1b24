//! Each test plays a small game as a window would, frame by frame, and then replays the recording headless.
//! They need Bevy without a window: `cargo test --no-default-features`.

mod replaying;
mod viewing;
mod warning;

use std::path::PathBuf;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use bevy::input::ButtonState;
use bevy::input::keyboard::{Key, KeyboardInput};
use bevy::prelude::*;
use bevy::time::TimeUpdateStrategy;
use tickscope::{Error, ReplayOnly};

use crate::TickscopePlugin;
use crate::checks::Warnings;
use crate::headless::HeadlessGame;
use crate::view::View;

struct Player {
    app: App,
    folder: tempfile::TempDir,
    /// A process has one game at a time.
    _turn: MutexGuard<'static, ()>,
}

impl Player {
    fn of(game: fn(&mut App), frames_per_second: u32) -> Self {
        Self::with(TickscopePlugin::new("test", game), frames_per_second)
    }

    fn with(plugin: TickscopePlugin, frames_per_second: u32) -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let _turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let folder = tempfile::tempdir().unwrap();
        let engine = plugin.0.engine.clone();
        let mut app = App::new();
        app.add_plugins(plugin.engine(move || engine().disable::<bevy::log::LogPlugin>()).folder(folder.path()));
        app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / frames_per_second));
        app.finish();
        app.cleanup();
        app.update();
        Self { app, folder, _turn }
    }

    fn frames(&mut self, count: u32) -> &mut Self {
        for _ in 0..count {
            self.app.update();
        }
        self
    }

    fn key(&mut self, key_code: KeyCode, state: ButtonState) -> &mut Self {
        let window = Entity::PLACEHOLDER;
        let input = KeyboardInput { key_code, logical_key: Key::Space, state, text: None, repeat: false, window };
        self.app.world_mut().write_message(input);
        self
    }

    /// Down and up within one frame.
    fn tap(&mut self, key: KeyCode) -> &mut Self {
        self.key(key, ButtonState::Pressed).key(key, ButtonState::Released).frames(1)
    }

    fn view(&self) -> serde_json::Value {
        serde_json::to_value(View::of(self.app.world())).unwrap()
    }

    fn warnings(&self) -> String {
        self.app.world().resource::<Warnings>().given.iter().cloned().collect::<Vec<_>>().join("\n")
    }

    fn file(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    /// Saves a replay with the report key.
    fn verify(&mut self) -> Result<(), Error> {
        self.tap(KeyCode::F8);
        tickscope::verify::<ReplayOnly<HeadlessGame>>(self.file("bug-1.ticks")).map(drop)
    }
}

#[derive(Resource, Reflect, Default)]
struct Count(u32);

#[derive(Component)]
struct Hero;
