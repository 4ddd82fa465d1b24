//! A game type as an [`Engine`], with every call into it guarded.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};

use super::{Change, Content, Engine, Phase, Rules, Running, Saved, SavedState, Sim, SimCopy, Start, guard};
use crate::base::{Error, lock};
use crate::game::random::Streams;
use crate::game::scene::Scene;
use crate::game::{
    Context, Facts, Frame, Game, Input, Keepsake, LevelReport, LevelRequest, Loader, Observation, Setup, TickLog,
};
use crate::inspect::{Document, HashVersion, Inspect, Shape, Value, ron_text, specimen};

pub struct Hosted<G> {
    rules: Arc<Rules<G>>,
    written_shape: OnceLock<Shape>,
}

impl<G: Game> Hosted<G> {
    pub fn engine() -> Arc<dyn Engine> {
        Arc::new(Self { rules: Rules::new(), written_shape: OnceLock::new() })
    }
}

impl<G: Game> Engine for Hosted<G> {
    fn facts(&self) -> &Facts {
        &self.rules.facts
    }

    fn written_shape(&self) -> &Shape {
        self.written_shape.get_or_init(|| {
            let mut shape = self.rules.facts.schema.shape.clone();
            // A conversion may panic on a made-up value, or reach for the state of the whole process.
            if cfg!(panic = "unwind") && !self.rules.facts.single_threaded {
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
        let document = if request.is_built_in() {
            loading(|| Document::of(&G::built_in_level(&mut loader)?))
        } else {
            loading(|| Document::of(&G::load_level(&mut loader)?)).map_err(|error| error.in_file(&request.path))
        };
        let document = document.and_then(|document| match &request.part {
            Some(part) if loader.report.parts.is_empty() => {
                Err(Error::new(format!("there is only one level, so `#{part}` picks none"))
                    .mend("Leave it out.")
                    .in_file(&request.path))
            }
            _ => Ok(document),
        });
        (document.map(|document| Content::new(request.name(), document)), loader.report)
    }

    fn parse_tuning(&self, text: &str) -> Result<Document, Error> {
        loading(|| Document::of(&ron_text::parse_or_default::<G::Tuning>(text)?))
    }

    fn encode_tuning(&self, value: &Value) -> Result<Document, Error> {
        loading(|| Document::of(&value.decode::<G::Tuning>()?))
    }

    fn tuning_value(&self, tuning: &Document) -> Result<Value, Error> {
        loading(|| Ok(Value::of(&tuning.decode::<G::Tuning>()?)))
    }

    fn tuning_text(&self, tuning: &Document) -> Result<String, Error> {
        loading(|| ron_text::pretty(&tuning.decode::<G::Tuning>()?))
    }

    fn keepsake(&self, start: &Start, frames: &mut dyn Iterator<Item = &[Frame]>) -> Result<Option<Keepsake>, Error> {
        let input = |frame: &Frame| {
            let mut input = Input::neutral(&self.rules.controls);
            input.load(frame).map(|()| input)
        };
        let _turn = self.rules.facts.single_threaded.then(|| {
            let mut turn = take_turn();
            *turn = None;
            turn
        });
        loading(|| {
            let inputs = frames.map(|frames| frames.iter().map(input).collect()).collect::<Result<Vec<_>, _>>()?;
            let setup = start.decode()?;
            Context::lend(&mut Some(Context::new(Streams::new(start.seed))), || G::keepsake(&setup, &inputs))
        })
    }

    fn check_state(&self, value: &Value) -> Result<(), Error> {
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

    fn start(&self, start: &Start, observation: Observation) -> Result<Box<dyn Sim>, Error> {
        Guarded::create(&self.rules, || Ok(Running::start(Arc::clone(&self.rules), start.decode()?, observation)))
    }

    fn resume(&self, start: &Start, saved: &SavedState) -> Result<Box<dyn Sim>, Error> {
        Guarded::create(&self.rules, || Running::resume(Arc::clone(&self.rules), start.decode()?, saved))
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

struct Guarded<G: Game> {
    running: Running<G>,
    /// Only for a single-threaded game.
    copy: Option<CopyId>,
}

impl<G: Game> Guarded<G> {
    fn create(rules: &Rules<G>, make: impl FnOnce() -> Result<Running<G>, Error>) -> Result<Box<dyn Sim>, Error> {
        let mut turn = rules.facts.single_threaded.then(take_turn);
        let copy = turn.as_mut().map(|last_to_run| {
            **last_to_run = None;
            CopyId::next()
        });
        Ok(Box::new(Self { running: make()?, copy }))
    }

    #[inline]
    fn run<T>(&mut self, work: impl FnOnce(&mut Running<G>) -> Result<T, Error>) -> Result<T, Error> {
        let Some(copy) = self.copy else { return work(&mut self.running) };
        let mut last_to_run = take_turn();
        if last_to_run.replace(copy) != Some(copy) {
            self.running.state.0.restored(&self.running.setup);
        }
        work(&mut self.running)
    }
}

impl<G: Game> Sim for Guarded<G> {
    fn step(&mut self, frames: &[Frame], observation: Observation) -> Result<(), Error> {
        self.run(|running| running.step(frames, observation))
    }

    fn apply(&mut self, change: &Change) -> Result<(), Error> {
        self.run(|running| running.apply(change))
    }

    fn state(&self) -> &dyn Inspect {
        &self.running.state
    }

    fn log(&self) -> &TickLog {
        self.running.log()
    }

    fn checksum(&mut self, version: HashVersion) -> u64 {
        self.running.checksum_by(version)
    }

    fn draw(&mut self, scene: &mut Scene) -> Result<(), Error> {
        self.run(|running| {
            running.state.0.draw(&running.setup, scene);
            Ok(())
        })
    }

    fn offered_commands(&mut self) -> Result<Vec<String>, Error> {
        self.run(|running| running.state.0.offer_commands(&running.setup).iter().map(ron_text::one_line).collect())
    }

    fn copy(&mut self) -> Result<Box<dyn SimCopy>, Error> {
        Ok(Box::new(self.run(|running| running.snapshot())?))
    }

    fn save(&mut self) -> Result<SavedState, Error> {
        self.run(|running| running.save())
    }
}

impl<G: Game> SimCopy for Saved<G> {
    fn revive(&self) -> Result<Box<dyn Sim>, Error> {
        Guarded::create(&self.rules, || self.restore())
    }

    fn size_bytes(&self) -> usize {
        Saved::size_bytes(self)
    }
}
