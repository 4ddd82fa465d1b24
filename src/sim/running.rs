//! A game's state with its set-up and random streams. The debugger and the recorder both step it here, so that they
//! agree.

use std::sync::{Arc, Mutex};

use serde::Serialize;

use super::{Change, Content, SavedState, Start, compact};
use crate::base::{Error, lock};
use crate::game::random::Streams;
use crate::game::{
    Controls, Game, GameInfo, Input, Listener, Observation, PlayerInput, Setup, SnapshotMethod, Spec, StepContext,
    TickLog, View,
};
use crate::inspect::{
    CborValue, HashRules, HashVersion, Inspect, Projection, Shape, Typed, Value, estimate_size, state_hash,
};
#[cfg(feature = "cli")]
use crate::inspect::{Leaf, LeafFilter};
#[cfg(feature = "serve")]
use crate::inspect::{MemoryLocation, Path};

/// What all runs of a game share.
pub struct SharedSpec<G> {
    pub info: GameInfo,
    pub controls: Arc<Controls>,
    hash: Arc<HashRules>,
    copying: SnapshotMethod<G>,
    view: Option<Arc<dyn View<G>>>,
}

impl<G: Game> SharedSpec<G> {
    pub fn new() -> Arc<Self> {
        let Spec { mut info, copying, view } = G::spec();
        // A view has no `Deserialize` to learn its shape from.
        info.schema.shape = if info.shows_its_state() { Shape::of::<G>() } else { Shape::anything() };
        info.step_address.get_or_insert(G::step as *const () as usize);
        info.tuning.shape = Shape::of::<G::Tuning>();
        let hash = Arc::new(HashRules::new(&info.schema.unhashed, &info.schema.unordered));
        Arc::new(Self { controls: Arc::new(info.controls.clone()), info, hash, copying, view })
    }

    #[inline]
    pub fn checksum_of<V: Serialize + ?Sized>(&self, view: &V, version: HashVersion) -> u64 {
        state_hash(view, &self.hash, version)
    }
}

impl Start {
    pub fn of<G: Game>(setup: &Setup<G>) -> Result<Self, Error> {
        let level = Content::unnamed(setup.level())?;
        let tuning = Content::unnamed(setup.tuning())?;
        Ok(Self { seed: setup.seed(), players: setup.players(), level, tuning, snapshot: None })
    }

    /// As [`Self::of`], for a set-up that a game handed to its recorder.
    pub fn given<G: Game>(setup: &Setup<G>) -> Result<Self, Error> {
        Ok(Self { level: Content::given(setup.level())?, tuning: Content::given(setup.tuning())?, ..Self::of(setup)? })
    }

    pub fn decode<G: Game>(&self) -> Result<Setup<G>, Error> {
        let level = self.level.cbor.decode().map_err(|error| error.during("the level does not read back"))?;
        let tuning = self.tuning.cbor.decode().map_err(|error| error.during("the tuning does not read back"))?;
        Ok(Setup::new(level, tuning, self.seed, self.players))
    }
}

pub struct RunningGame<G: Game> {
    pub state: Typed<G>,
    pub setup: Setup<G>,
    pub spec: Arc<SharedSpec<G>>,
    inputs: Vec<Input<G::Command>>,
    /// Empty only while it is lent to the game.
    context: Option<Box<StepContext>>,
}

impl<G: Game> RunningGame<G> {
    pub fn start(spec: Arc<SharedSpec<G>>, setup: Setup<G>, observation: Observation) -> Result<Self, Error> {
        let mut context = StepContext::new(Streams::new(setup.seed()));
        context.observe(observation, &spec.hash);
        let mut context = Some(context);
        let _listener = observation.has_visual_log().then(Listener::new);
        let state = StepContext::lend(&mut context, || G::try_new(&setup))?;
        Ok(Self::assemble(spec, setup, state, context))
    }

    pub fn resume(spec: Arc<SharedSpec<G>>, setup: Setup<G>, saved: &SavedState) -> Result<Self, Error> {
        let state = saved.state.decode().map_err(|error| error.during("the state does not read back"))?;
        Ok(Self::deserialised(spec, setup, state, &saved.streams))
    }

    fn deserialised(spec: Arc<SharedSpec<G>>, setup: Setup<G>, mut state: G, streams: &Streams) -> Self {
        state.restored(&setup);
        Self::assemble(spec, setup, state, Some(StepContext::new(streams.clone())))
    }

    fn assemble(spec: Arc<SharedSpec<G>>, setup: Setup<G>, state: G, context: Option<Box<StepContext>>) -> Self {
        let inputs = (0..setup.players()).map(|_| Input::neutral(&spec.controls)).collect();
        Self { state: Typed(state), setup, spec, inputs, context }
    }

    #[inline]
    pub fn step(&mut self, player_inputs: &[PlayerInput], observation: Observation) -> Result<(), Error> {
        for (input, player_input) in self.inputs.iter_mut().zip(player_inputs) {
            input.load(player_input)?;
        }
        if let Some(context) = &mut self.context {
            context.observe(observation, &self.spec.hash);
            context.streams.advance_tick();
        }
        let _listener = observation.has_visual_log().then(Listener::new);
        StepContext::lend(&mut self.context, || self.state.0.step(&self.setup, &self.inputs));
        Ok(())
    }

    /// An unobserved step with inputs that the caller keeps.
    #[inline]
    pub fn step_with(&mut self, inputs: &[Input<G::Command>]) {
        if let Some(context) = &mut self.context {
            context.streams.advance_tick();
        }
        StepContext::lend(&mut self.context, || self.state.0.step(&self.setup, inputs));
    }

    pub fn apply(&mut self, change: &Change) -> Result<(), Error> {
        let previous = self.setup.clone();
        match change {
            Change::Level(level) => self.setup = previous.clone().with_level(level.cbor.decode()?),
            Change::Tuning(tuning) => self.setup = previous.clone().with_tuning(tuning.cbor.decode()?),
            Change::State { path, value, keeps_markers } => {
                self.spec.info.check_state_is_editable()?;
                let mut tree = Value::of(&self.state.0);
                if !keeps_markers {
                    tree.erase_markers();
                }
                tree.set(&self.spec.info.schema.expand(path), value.value()?)?;
                self.state.0 = tree.decode()?;
            }
        }
        let state = &mut self.state.0;
        let setup = &self.setup;
        StepContext::lend(&mut self.context, || match change {
            Change::Level(_) => state.level_changed(setup, previous.level()),
            Change::Tuning(_) => state.tuning_changed(setup),
            Change::State { .. } => state.restored(setup),
        });
        Ok(())
    }

    pub fn log(&self) -> &TickLog {
        self.context.as_ref().map_or(TickLog::EMPTY, |context| &context.log)
    }

    #[inline]
    pub fn checksum(&mut self) -> u64 {
        self.checksum_by(HashVersion::NEWEST)
    }

    #[inline]
    pub fn checksum_by(&mut self, version: HashVersion) -> u64 {
        match &self.spec.view {
            Some(view) => view.checksum(&self.state.0, &self.spec.hash, version),
            None => self.spec.checksum_of(&self.state.0, version),
        }
    }

    /// Its view, or else its state.
    #[inline]
    pub fn shown(&self) -> &dyn Inspect {
        if self.spec.view.is_some() { self } else { &self.state }
    }

    fn inspect_view(&self, read: &mut dyn FnMut(&dyn Inspect)) {
        if let Some(view) = &self.spec.view {
            view.inspect(&self.state.0, read);
        }
    }

    fn streams(&self) -> Streams {
        self.context.as_ref().map_or_else(|| Streams::new(self.setup.seed()), |context| context.streams.clone())
    }

    pub fn save(&self) -> Result<SavedState, Error> {
        let view = self.spec.view.as_ref().map(|view| view.cbor(&self.state.0)).transpose()?;
        Ok(SavedState { state: CborValue::of(&self.state.0)?, streams: self.streams(), view })
    }

    pub fn snapshot(&self) -> Result<GameSnapshot<G>, Error> {
        self.spec.info.check_restores()?;
        let state = match self.spec.copying {
            SnapshotMethod::Clone(clone) => {
                SnapshotData::Cloned { state: Mutex::new(clone(&self.state.0)), streams: self.streams(), clone }
            }
            SnapshotMethod::Compact => {
                SnapshotData::Compact { bytes: compact::encode(&self.state.0)?, streams: self.streams() }
            }
            SnapshotMethod::SelfDescribing => SnapshotData::Serialised(self.save()?),
        };
        Ok(GameSnapshot { spec: Arc::clone(&self.spec), setup: self.setup.clone(), state })
    }
}

/// For a game that has a view.
impl<G: Game> Inspect for RunningGame<G> {
    fn extract(&self, projection: &Projection, row: &mut [Option<Value>]) {
        self.inspect_view(&mut |view| view.extract(projection, row));
    }

    fn tree(&self) -> Value {
        let mut tree = Value::Null;
        self.inspect_view(&mut |view| tree = view.tree());
        tree
    }

    #[cfg(feature = "cli")]
    fn leaves(&self, filter: &LeafFilter, visit: &mut dyn FnMut(&Leaf<'_>)) {
        self.inspect_view(&mut |view| view.leaves(filter, visit));
    }

    #[cfg(feature = "serve")]
    fn pack(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.inspect_view(&mut |view| bytes = view.pack());
        bytes
    }

    #[cfg(feature = "serve")]
    fn locate(&self, path: &Path, stack_top: usize) -> Option<MemoryLocation> {
        let mut location = None;
        self.inspect_view(&mut |view| location = view.locate(path, stack_top));
        location
    }
}

/// A snapshot of a [`RunningGame`].
pub struct GameSnapshot<G: Game> {
    pub spec: Arc<SharedSpec<G>>,
    setup: Setup<G>,
    state: SnapshotData<G>,
}

enum SnapshotData<G> {
    /// The lock lets threads share a state that is not `Sync`.
    Cloned {
        state: Mutex<G>,
        streams: Streams,
        clone: fn(&G) -> G,
    },
    Compact {
        bytes: Box<[u8]>,
        streams: Streams,
    },
    Serialised(SavedState),
}

impl<G: Game> GameSnapshot<G> {
    pub fn restore(&self) -> Result<RunningGame<G>, Error> {
        let spec = Arc::clone(&self.spec);
        let setup = self.setup.clone();
        match &self.state {
            SnapshotData::Serialised(saved) => RunningGame::resume(spec, setup, saved),
            SnapshotData::Compact { bytes, streams } => {
                Ok(RunningGame::deserialised(spec, setup, compact::decode(bytes)?, streams))
            }
            SnapshotData::Cloned { state, streams, clone } => {
                let state = clone(&lock(state));
                Ok(RunningGame::assemble(spec, setup, state, Some(StepContext::new(streams.clone()))))
            }
        }
    }

    pub fn is_clone(&self) -> bool {
        matches!(self.state, SnapshotData::Cloned { .. })
    }

    pub fn size_bytes(&self) -> usize {
        let state = match &self.state {
            SnapshotData::Serialised(saved) => saved.state.bytes().len(),
            SnapshotData::Compact { bytes, .. } => bytes.len(),
            SnapshotData::Cloned { state, .. } => estimate_size(state),
        };
        size_of::<Self>() + state
    }
}
