//! Time travel for a game that cannot be restored.
//!
//! [`adapt`] wraps its backend in one that seems to restore, so that nothing above needs to know. A snapshot is then
//! only a [`Route`]. A `LazyInstance` follows a route through the `ViewCache` for as long as that has its ticks, and
//! only then needs a live copy of the game: the nearest of the `PausedCopies`, or else a new one.

mod blobs;
mod delta;
mod instance;
mod links;
mod paused;
mod pictures;
mod view_cache;

use std::sync::Arc;
use std::sync::atomic::AtomicU64;

use crate::base::Error;
use crate::game::{GameInfo, Keepsake, LevelReport, LevelRequest, Observation, PlayerInput};
use crate::inspect::{CborValue, Shape, Value};
use crate::sim::{Backend, CallError, Content, Instance, Monitor, Route, SavedState, Start};
use instance::LazyInstance;
use paused::PausedCopies;
use view_cache::ViewCache;

/// A game that restores is left as it is.
pub fn adapt(backend: Arc<dyn Backend>) -> Arc<dyn Backend> {
    if backend.info().restores { backend } else { without_restoring(backend) }
}

/// Any game, as if it were replay-only.
pub fn without_restoring(game: Arc<dyn Backend>) -> Arc<dyn Backend> {
    let info = Arc::new(GameInfo { restores: false, ..game.info().clone() });
    Arc::new(ReplayOnlyBackend { game, info, paused: Arc::default(), views: None })
}

/// The steps that replay-only games have really taken in this process, for `bench`.
pub static LIVE_STEPS: AtomicU64 = AtomicU64::new(0);
/// Likewise, the bytes that their view caches have stored.
pub static CACHED_BYTES: AtomicU64 = AtomicU64::new(0);

#[derive(Clone)]
struct ReplayOnlyBackend {
    game: Arc<dyn Backend>,
    info: Arc<GameInfo>,
    paused: Arc<PausedCopies>,
    views: Option<Arc<ViewCache>>,
}

impl Backend for ReplayOnlyBackend {
    fn with_view_cache(&self, bytes: usize) -> Option<Arc<dyn Backend>> {
        (bytes > 0).then(|| Arc::new(Self { views: Some(Arc::new(ViewCache::new(bytes))), ..self.clone() }) as _)
    }

    fn start(&self, start: &Start, log: Observation, monitor: &mut Monitor) -> Result<Box<dyn Instance>, CallError> {
        let mut instance = LazyInstance::new(self, Route::new(Start { snapshot: None, ..start.clone() }));
        instance.begin(log, monitor)?;
        Ok(Box::new(instance))
    }

    fn resume(&self, start: &Start, saved: &SavedState, monitor: &mut Monitor) -> Result<Box<dyn Instance>, CallError> {
        self.info.check_restores()?;
        self.game.resume(start, saved, monitor)
    }

    fn info(&self) -> &GameInfo {
        &self.info
    }

    fn written_shape(&self) -> &Shape {
        self.game.written_shape()
    }

    fn default_start(&self) -> Result<Start, Error> {
        self.game.default_start()
    }

    fn load_level(&self, request: &LevelRequest) -> (Result<Content, Error>, LevelReport) {
        self.game.load_level(request)
    }

    fn parse_tuning(&self, text: &str) -> Result<CborValue, Error> {
        self.game.parse_tuning(text)
    }

    fn encode_tuning(&self, value: &Value) -> Result<CborValue, Error> {
        self.game.encode_tuning(value)
    }

    fn tuning_value(&self, tuning: &CborValue) -> Result<Value, Error> {
        self.game.tuning_value(tuning)
    }

    fn tuning_text(&self, tuning: &CborValue) -> Result<String, Error> {
        self.game.tuning_text(tuning)
    }

    fn check_state(&self, value: &Value) -> Result<(), Error> {
        self.game.check_state(value)
    }

    fn keepsake(
        &self,
        start: &Start,
        player_inputs: &mut dyn Iterator<Item = &[PlayerInput]>,
    ) -> Result<Option<Keepsake>, Error> {
        self.game.keepsake(start, player_inputs)
    }

    fn parse_command(&self, text: &str) -> Result<String, Error> {
        self.game.parse_command(text)
    }

    fn command_names(&self) -> Vec<String> {
        self.game.command_names()
    }

    fn is_child(&self) -> bool {
        self.game.is_child()
    }

    fn in_fresh_processes(&self) -> Option<Arc<dyn Backend>> {
        self.game.in_fresh_processes().map(without_restoring)
    }

    fn warnings(&self) -> Vec<String> {
        self.game.warnings()
    }
}
