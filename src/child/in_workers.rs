//! A page's games. They run in workers, but their levels, tunings and commands are read in the page, which has the
//! files and whose frames cannot wait.

use std::path::PathBuf;
use std::sync::Arc;

use super::{CommandLine, Launch, connect};
use crate::base::{Error, Job};
use crate::game::{GameInfo, Keepsake, LevelReport, LevelRequest, Observation, PlayerInput};
use crate::inspect::{CborValue, Shape, Value};
use crate::sim::{Backend, CallError, Catalog, Content, Instance, Monitor, SavedState, Start};

pub fn in_workers(linked: &Catalog) -> Result<Catalog, Error> {
    if linked.games.is_empty() {
        return Ok(Catalog::default());
    }
    let launch = Launch::Program(CommandLine::new(vec!["a worker".to_owned()], PathBuf::new()));
    let pairs = linked.games.iter().cloned().zip(connect(launch, &Job::default())?);
    Ok(Catalog::of(pairs.map(|(linked, child)| Arc::new(WorkerBackend { linked, child }) as _).collect()))
}

struct WorkerBackend {
    linked: Arc<dyn Backend>,
    child: Arc<dyn Backend>,
}

impl WorkerBackend {
    fn with_child(&self, child: Arc<dyn Backend>) -> Arc<dyn Backend> {
        Arc::new(Self { linked: Arc::clone(&self.linked), child })
    }
}

impl Backend for WorkerBackend {
    fn load_level(&self, request: &LevelRequest) -> (Result<Content, Error>, LevelReport) {
        self.linked.load_level(request)
    }

    fn parse_tuning(&self, text: &str) -> Result<CborValue, Error> {
        self.linked.parse_tuning(text)
    }

    fn encode_tuning(&self, value: &Value) -> Result<CborValue, Error> {
        self.linked.encode_tuning(value)
    }

    fn tuning_value(&self, tuning: &CborValue) -> Result<Value, Error> {
        self.linked.tuning_value(tuning)
    }

    fn tuning_text(&self, tuning: &CborValue) -> Result<String, Error> {
        self.linked.tuning_text(tuning)
    }

    fn check_state(&self, value: &Value) -> Result<(), Error> {
        self.linked.check_state(value)
    }

    fn parse_command(&self, text: &str) -> Result<String, Error> {
        self.linked.parse_command(text)
    }

    fn info(&self) -> &GameInfo {
        self.child.info()
    }

    fn written_shape(&self) -> &Shape {
        self.child.written_shape()
    }

    fn default_start(&self) -> Result<Start, Error> {
        self.child.default_start()
    }

    fn keepsake(
        &self,
        start: &Start,
        player_inputs: &mut dyn Iterator<Item = &[PlayerInput]>,
    ) -> Result<Option<Keepsake>, Error> {
        self.child.keepsake(start, player_inputs)
    }

    fn command_names(&self) -> Vec<String> {
        self.child.command_names()
    }

    fn is_child(&self) -> bool {
        true
    }

    fn runs_in_a_page(&self) -> bool {
        true
    }

    fn in_fresh_processes(&self) -> Option<Arc<dyn Backend>> {
        self.child.in_fresh_processes().map(|child| self.with_child(child))
    }

    fn warnings(&self) -> Vec<String> {
        self.child.warnings()
    }

    fn with_view_cache(&self, bytes: usize) -> Option<Arc<dyn Backend>> {
        self.child.with_view_cache(bytes).map(|child| self.with_child(child))
    }

    fn start(&self, start: &Start, log: Observation, monitor: &mut Monitor) -> Result<Box<dyn Instance>, CallError> {
        self.child.start(start, log, monitor)
    }

    fn resume(&self, start: &Start, saved: &SavedState, monitor: &mut Monitor) -> Result<Box<dyn Instance>, CallError> {
        self.child.resume(start, saved, monitor)
    }
}
