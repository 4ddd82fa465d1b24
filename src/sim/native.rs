//! The [`Backend`] of a game that is compiled into this program.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use super::{
    Backend, CallError, Change, Content, GameSnapshot, Instance, InstanceSnapshot, Monitor, Phase, RunningGame,
    SavedState, SharedSpec, Start, guard,
};
use crate::base::{Error, lock};
use crate::game::random::Streams;
use crate::game::scene::Scene;
use crate::game::{
    Game, GameInfo, Input, Keepsake, LevelReport, LevelRequest, Loader, Observation, PlayerInput, Setup, StepContext,
    TickLog,
};
use crate::inspect::{CborValue, HashVersion, Inspect, Shape, Value, ron_text, specimen};

pub struct NativeBackend<G> {
    spec: Arc<SharedSpec<G>>,
    written_shape: OnceLock<Shape>,
}

impl<G: Game> NativeBackend<G> {
    pub fn backend() -> Arc<dyn Backend> {
        Arc::new(Self { spec: SharedSpec::new(), written_shape: OnceLock::new() })
    }
}

impl<G: Game> Backend for NativeBackend<G> {
    fn info(&self) -> &GameInfo {
        &self.spec.info
    }

    fn written_shape(&self) -> &Shape {
        self.written_shape.get_or_init(|| {
            let mut shape = self.spec.info.schema.shape.clone();
            // A conversion may panic on a made-up value, or reach for the state of the whole process.
            if cfg!(panic = "unwind") && !self.spec.info.single_threaded && self.spec.info.shows_its_state() {
                shape.admit_specimens(|route| guard(Phase::Serde, || specimen::<G>(route)).ok().flatten());
            }
            shape
        })
    }

    fn default_start(&self) -> Result<Start, Error> {
        loading(|| Start::of(&Setup::<G>::default()))
    }

    fn load_level(&self, request: &LevelRequest) -> (Result<Content, Error>, LevelReport) {
        let mut loader = Loader::for_request(request.clone());
        let cbor = if request.is_built_in() {
            loading(|| CborValue::of(&G::built_in_level(&mut loader)?))
        } else {
            loading(|| CborValue::of(&G::load_level(&mut loader)?)).map_err(|error| error.in_file(&request.path))
        };
        let cbor = cbor.and_then(|cbor| match &request.part {
            Some(part) if loader.report.parts.is_empty() => {
                Err(Error::new(format!("there is only one level, so `#{part}` picks none"))
                    .help("Leave it out.")
                    .in_file(&request.path))
            }
            _ => Ok(cbor),
        });
        (cbor.map(|cbor| Content::new(request.name(), cbor)), loader.report)
    }

    fn parse_tuning(&self, text: &str) -> Result<CborValue, Error> {
        loading(|| CborValue::of(&ron_text::parse_or_default::<G::Tuning>(text)?))
    }

    fn encode_tuning(&self, value: &Value) -> Result<CborValue, Error> {
        loading(|| CborValue::of(&value.decode::<G::Tuning>()?))
    }

    fn tuning_value(&self, tuning: &CborValue) -> Result<Value, Error> {
        loading(|| Ok(Value::of(&tuning.decode::<G::Tuning>()?)))
    }

    fn tuning_text(&self, tuning: &CborValue) -> Result<String, Error> {
        loading(|| ron_text::pretty(&tuning.decode::<G::Tuning>()?))
    }

    fn keepsake(
        &self,
        start: &Start,
        player_inputs: &mut dyn Iterator<Item = &[PlayerInput]>,
    ) -> Result<Option<Keepsake>, Error> {
        let input = |player_input: &PlayerInput| {
            let mut input = Input::neutral(&self.spec.controls);
            input.load(player_input).map(|()| input)
        };
        let _turn = self.spec.info.single_threaded.then(|| {
            let mut turn = take_turn();
            *turn = None;
            turn
        });
        loading(|| {
            let inputs = player_inputs
                .map(|player_inputs| player_inputs.iter().map(input).collect())
                .collect::<Result<Vec<_>, _>>()?;
            let setup = start.decode()?;
            StepContext::lend(&mut Some(StepContext::new(Streams::new(start.seed))), || G::keepsake(&setup, &inputs))
        })
    }

    fn check_state(&self, value: &Value) -> Result<(), Error> {
        self.spec.info.check_state_is_editable()?;
        loading(|| value.decode::<G>().map(drop))
    }

    fn parse_command(&self, text: &str) -> Result<String, Error> {
        loading(|| ron_text::one_line(&ron_text::parse::<G::Command>(text)?))
    }

    fn command_names(&self) -> Vec<String> {
        match Shape::of::<G::Command>() {
            shape @ Shape::Enum(_) => shape.names().into_iter().map(str::to_owned).collect(),
            _ => Vec::new(),
        }
    }

    #[cfg(feature = "cli")]
    fn warnings(&self) -> Vec<String> {
        crate::game::warnings()
    }

    fn start(&self, start: &Start, observation: Observation, _: &mut Monitor) -> Result<Box<dyn Instance>, CallError> {
        NativeInstance::create(&self.spec, || RunningGame::start(Arc::clone(&self.spec), start.decode()?, observation))
    }

    fn resume(&self, start: &Start, saved: &SavedState, _: &mut Monitor) -> Result<Box<dyn Instance>, CallError> {
        self.spec.info.check_restores()?;
        NativeInstance::create(&self.spec, || RunningGame::resume(Arc::clone(&self.spec), start.decode()?, saved))
    }
}

fn loading<T>(work: impl FnOnce() -> Result<T, Error>) -> Result<T, Error> {
    guard(Phase::Load, work).map_err(Error::new)?
}

/// Tells apart the copies of a single-threaded game.
#[derive(Clone, Copy, PartialEq, Eq)]
struct CopyId(u64);

impl CopyId {
    fn next() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// Held while a single-threaded game runs; names the copy that the process-wide state belongs to.
fn take_turn() -> MutexGuard<'static, Option<CopyId>> {
    static LAST_TO_RUN: Mutex<Option<CopyId>> = Mutex::new(None);
    lock(&LAST_TO_RUN)
}

struct NativeInstance<G: Game> {
    running: RunningGame<G>,
    /// Only for a single-threaded game.
    copy: Option<CopyId>,
}

impl<G: Game> NativeInstance<G> {
    fn create(
        spec: &SharedSpec<G>,
        make: impl FnOnce() -> Result<RunningGame<G>, Error>,
    ) -> Result<Box<dyn Instance>, CallError> {
        let mut turn = spec.info.single_threaded.then(take_turn);
        let copy = turn.as_mut().map(|last_to_run| {
            let copy = CopyId::next();
            // A replay-only game cannot put its globals back, and `new` has just set them up.
            **last_to_run = (!spec.info.restores).then_some(copy);
            copy
        });
        Ok(Box::new(Self { running: make()?, copy }))
    }

    #[inline]
    fn run<T>(&mut self, work: impl FnOnce(&mut RunningGame<G>) -> Result<T, Error>) -> Result<T, CallError> {
        let Some(copy) = self.copy else { return Ok(work(&mut self.running)?) };
        let mut last_to_run = take_turn();
        if last_to_run.replace(copy) != Some(copy) {
            if !self.running.spec.info.restores {
                let error =
                    Error::new("this needs two copies of the game, and its process-wide state cannot be restored");
                return Err(CallError::Failed(error.help("Run it with --project, which gives each copy a process.")));
            }
            self.running.state.0.restored(&self.running.setup);
        }
        Ok(work(&mut self.running)?)
    }
}

impl<G: Game> Instance for NativeInstance<G> {
    fn step(&mut self, inputs: &[PlayerInput], log: Observation, _: &mut Monitor) -> Result<(), CallError> {
        self.run(|running| running.step(inputs, log))
    }

    fn apply(&mut self, change: &Change, _: &mut Monitor) -> Result<(), CallError> {
        self.run(|running| running.apply(change))
    }

    fn state(&self) -> &dyn Inspect {
        self.running.shown()
    }

    fn log(&self) -> &TickLog {
        self.running.log()
    }

    fn checksum(&mut self, version: HashVersion, _: &mut Monitor) -> Result<u64, CallError> {
        Ok(self.running.checksum_by(version))
    }

    fn draw(&mut self, scene: &mut Scene, _: &mut Monitor) -> Result<(), CallError> {
        self.run(|running| {
            running.state.0.draw(&running.setup, scene);
            Ok(())
        })
    }

    fn offered_commands(&mut self, _: &mut Monitor) -> Result<Vec<String>, CallError> {
        self.run(|running| running.state.0.offer_commands(&running.setup).iter().map(ron_text::one_line).collect())
    }

    fn copy(&mut self, _: &mut Monitor) -> Result<Box<dyn InstanceSnapshot>, CallError> {
        Ok(Box::new(self.run(|running| running.snapshot())?))
    }

    fn save(&mut self, _: &mut Monitor) -> Result<SavedState, CallError> {
        self.run(|running| running.save())
    }
}

impl<G: Game> InstanceSnapshot for GameSnapshot<G> {
    fn restore(&self, _: &mut Monitor) -> Result<Box<dyn Instance>, CallError> {
        NativeInstance::create(&self.spec, || self.restore())
    }

    fn size_bytes(&self) -> usize {
        GameSnapshot::size_bytes(self)
    }

    fn is_clone(&self) -> bool {
        GameSnapshot::is_clone(self)
    }
}
