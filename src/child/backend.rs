//! The [`Backend`] of a game that a child serves.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::defaults;
use super::instance::ChildInstance;
use super::program::Program;
use crate::base::{Error, Job, lock};
use crate::game::{GameInfo, Keepsake, LevelReport, LevelRequest, Observation, PlayerInput};
use crate::inspect::{CborValue, HashRules, Shape, Value};
use crate::protocol::{
    Data, Description, HeldInputs, LevelQuery, LoadedLevel, Request, WireKeepsake, WireSetup, WireValue,
};
use crate::sim::{Backend, CallError, Content, Instance, Monitor, SavedState, Start};

/// A batch is asked to end within a tenth of this, so such a silence is one tick's.
const LEAST_BATCH_TIMEOUT: Duration = Duration::from_secs(1);

/// What a backend and its instances share.
pub struct ChildGame {
    pub program: Arc<Program>,
    pub description: Arc<Description>,
    pub info: GameInfo,
    pub hash_rules: HashRules,
    /// It has said so once, and is not asked again.
    pub cannot_draw: AtomicBool,
    slowest_step_millis: AtomicU64,
}

impl ChildGame {
    pub fn new(program: &Arc<Program>, description: Arc<Description>) -> Result<Self, Error> {
        let info = description.info()?;
        Ok(Self {
            program: Arc::clone(program),
            description,
            hash_rules: HashRules::new(&info.schema.unhashed, &info.schema.unordered),
            info,
            cannot_draw: false.into(),
            slowest_step_millis: 0.into(),
        })
    }

    /// After this, a batch is given up and played one tick at a time, to find the tick that hangs.
    pub fn batch_timeout(&self) -> Duration {
        LEAST_BATCH_TIMEOUT + 2 * Duration::from_millis(self.slowest_step_millis.load(Ordering::Relaxed))
    }

    pub fn note_step(&self, time: Duration) {
        self.slowest_step_millis.fetch_max(time.as_millis() as u64, Ordering::Relaxed);
    }
}

pub struct ChildBackend {
    game: Arc<ChildGame>,
    default_start: Start,
    /// The window asks for the same one on every frame.
    last_tuning: Mutex<Option<(CborValue, Value)>>,
}

impl ChildBackend {
    pub fn new(program: &Arc<Program>, description: Arc<Description>) -> Result<Self, Error> {
        let game = ChildGame::new(program, description)?;
        let default_start = game.description.default_start()?;
        Ok(Self { game: Arc::new(game), default_start, last_tuning: Mutex::default() })
    }

    fn ask<T: DeserializeOwned>(&self, request: &Request) -> Result<Option<T>, Error> {
        self.game.program.ask(request, &Job::default())
    }

    fn name(&self) -> String {
        self.game.info.name.clone()
    }

    fn data(&self, cbor: &CborValue) -> Result<Data, Error> {
        Data::of(cbor, self.game.description.reads_cbor)
    }
}

impl Backend for ChildBackend {
    fn info(&self) -> &GameInfo {
        &self.game.info
    }

    fn written_shape(&self) -> &Shape {
        self.game.description.written_shape.as_ref().unwrap_or(&self.game.info.schema.shape)
    }

    fn default_start(&self) -> Result<Start, Error> {
        Ok(self.default_start.clone())
    }

    fn load_level(&self, request: &LevelRequest) -> (Result<Content, Error>, LevelReport) {
        let (level, report) = match self.ask(&Request::LoadLevel { game: self.name(), level: LevelQuery::of(request) })
        {
            Ok(Some(loaded)) => LoadedLevel::into_parts(loaded),
            Ok(None) => defaults::load_level(request, &self.default_start.level.cbor),
            Err(error) => (Err(error), LevelReport { files: vec![request.path.clone()], ..LevelReport::default() }),
        };
        (level.map(|cbor| Content::new(request.name(), cbor)), report)
    }

    fn parse_tuning(&self, text: &str) -> Result<CborValue, Error> {
        let parsed = self.ask(&Request::ParseTuning { game: self.name(), text: text.to_owned() })?;
        parsed.map_or_else(|| defaults::parse_tuning(text, &self.default_start.tuning.cbor), Data::into_cbor)
    }

    fn encode_tuning(&self, value: &Value) -> Result<CborValue, Error> {
        let encoded = self.ask(&Request::EncodeTuning { game: self.name(), value: WireValue(value.clone()) })?;
        encoded.map_or_else(|| defaults::encode_tuning(value, &self.default_start.tuning.cbor), Data::into_cbor)
    }

    fn tuning_value(&self, tuning: &CborValue) -> Result<Value, Error> {
        if let Some((_, value)) = lock(&self.last_tuning).as_ref().filter(|(last, _)| last == tuning) {
            return Ok(value.clone());
        }
        let decoded = self.ask(&Request::DecodeTuning { game: self.name(), tuning: self.data(tuning)? })?;
        let value = decoded.map_or_else(|| tuning.value(), |WireValue(value)| Ok(value))?;
        *lock(&self.last_tuning) = Some((tuning.clone(), value.clone()));
        Ok(value)
    }

    fn tuning_text(&self, tuning: &CborValue) -> Result<String, Error> {
        let text = self.ask(&Request::FormatTuning { game: self.name(), tuning: self.data(tuning)? })?;
        text.map_or_else(|| defaults::tuning_text(tuning), Ok)
    }

    fn check_state(&self, value: &Value) -> Result<(), Error> {
        self.game.info.check_state_is_editable()?;
        self.ask::<()>(&Request::CheckState { game: self.name(), value: WireValue(value.clone()) }).map(drop)
    }

    fn keepsake(
        &self,
        start: &Start,
        player_inputs: &mut dyn Iterator<Item = &[PlayerInput]>,
    ) -> Result<Option<Keepsake>, Error> {
        let setup = WireSetup::of(start, self.game.description.reads_cbor)?;
        let steps = HeldInputs::runs(&player_inputs.collect::<Vec<_>>(), &self.game.info.controls);
        let kept: Option<Option<WireKeepsake>> = self.ask(&Request::Keepsake { game: self.name(), setup, steps })?;
        Ok(kept.flatten().map(|WireKeepsake { path, text }| Keepsake::new(path, text)))
    }

    fn parse_command(&self, text: &str) -> Result<String, Error> {
        let parsed = self.ask(&Request::ParseCommand { game: self.name(), text: text.to_owned() })?;
        parsed.ok_or_else(|| Error::new("this game has no commands"))
    }

    fn command_names(&self) -> Vec<String> {
        self.game.description.commands.clone()
    }

    fn is_child(&self) -> bool {
        true
    }

    fn runs_in_a_page(&self) -> bool {
        self.game.info.restores && self.game.description.reads_cbor
    }

    fn in_fresh_processes(&self) -> Option<Arc<dyn Backend>> {
        let program = Arc::new(Program::new(self.game.program.launch.clone()));
        Some(Arc::new(Self::new(&program, Arc::clone(&self.game.description)).ok()?))
    }

    fn warnings(&self) -> Vec<String> {
        self.game.program.warnings()
    }

    fn start(&self, start: &Start, log: Observation, monitor: &mut Monitor) -> Result<Box<dyn Instance>, CallError> {
        ChildInstance::create(&self.game, Start { snapshot: None, ..start.clone() }, log, monitor)
    }

    fn resume(&self, start: &Start, saved: &SavedState, monitor: &mut Monitor) -> Result<Box<dyn Instance>, CallError> {
        self.game.info.check_restores()?;
        ChildInstance::create(
            &self.game,
            Start { snapshot: Some(saved.clone()), ..start.clone() },
            Observation::Off,
            monitor,
        )
    }
}
