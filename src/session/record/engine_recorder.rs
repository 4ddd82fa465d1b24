//! The [`EngineRecorder`], for an engine that owns the game and its loop.

use std::path::Path;
use std::sync::Arc;

use serde::Serialize;

use super::tick_writer::TickWriter;
use crate::base::{Error, Tick};
use crate::game::scene::Image;
use crate::game::{Input, ReplayGame, ReplayOnly, Setup, StepHandle};
use crate::inspect::{CborValue, HashVersion};
use crate::session::Keyframe;
use crate::sim::{Change, Content, SavedState, SharedSpec};

/// Records a game that it does not own. It is handed each tick's inputs and view.
///
/// `R` is how the debugger replays the game, and must give the same views. The file is written as the
/// [`Recorder`](crate::Recorder)'s is.
///
/// ```no_run
/// # use tickscope::{EngineRecorder, ReplayGame, Setup};
/// # fn play<MyGame: ReplayGame>(space_is_down: bool) -> Result<(), tickscope::Error> {
/// let setup = Setup::default();
/// let mut recorder = EngineRecorder::<MyGame>::create("last-run.ticks", &setup)?;
/// let step = recorder.step_handle();
/// let mut world = step.enter(|| MyGame::new(&setup));
/// recorder.end_tick(&world.view())?;
/// for _ in 0..600 {
///     recorder.input(0).set_key("Space", space_is_down);
///     let inputs = recorder.begin_tick()?;
///     step.enter(|| world.step(&setup, inputs));
///     recorder.end_tick(&world.view())?;
/// }
/// recorder.finish()
/// # }
/// ```
pub struct EngineRecorder<R: ReplayGame> {
    writer: TickWriter<ReplayOnly<R>>,
    spec: Arc<SharedSpec<ReplayOnly<R>>>,
    step_handle: StepHandle,
    seed: u64,
    stage: Stage,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Starting,
    BetweenTicks,
    InTick,
}

impl<R: ReplayGame> EngineRecorder<R> {
    /// Starts the session file, replacing any file at `path` that is not read-only. Tick 0 has now begun: set
    /// the game up, and then call [`Self::end_tick`].
    pub fn create(path: impl AsRef<Path>, setup: &Setup<ReplayOnly<R>>) -> Result<Self, Error> {
        let spec = SharedSpec::new();
        Ok(Self {
            writer: TickWriter::new(Some(path.as_ref()), &spec, setup)?,
            spec,
            step_handle: StepHandle::with_seed(setup.seed()),
            seed: setup.seed(),
            stage: Stage::Starting,
        })
    }

    /// Game code that draws from [`rng`](crate::rng) runs inside its `enter`, on any thread.
    pub fn step_handle(&self) -> StepHandle {
        self.step_handle.clone()
    }

    /// The last tick that has ended.
    pub fn tick(&self) -> Tick {
        self.writer.tick
    }

    /// The input of a player (from 0) for the next tick. It is neutral again after each.
    ///
    /// # Panics
    ///
    /// If the set-up has no such player, or the tick has begun.
    pub fn input(&mut self, player: usize) -> &mut Input<R::Command> {
        assert!(self.stage != Stage::InTick, "a tick's input cannot change after `begin_tick`");
        &mut self.writer.inputs[player]
    }

    /// Records the inputs, and returns them as a replay will see them. Play the tick with those.
    pub fn begin_tick(&mut self) -> Result<&[Input<R::Command>], Error> {
        self.check_is_between_ticks()?;
        self.writer.begin_step()?;
        self.step_handle.advance_tick();
        self.stage = Stage::InTick;
        Ok(&self.writer.inputs)
    }

    /// Records what the tick came to.
    pub fn end_tick(&mut self, view: &impl Serialize) -> Result<(), Error> {
        let checksum = self.spec.checksum_of(view, HashVersion::NEWEST);
        match self.stage {
            Stage::Starting => self.writer.note_start(checksum),
            Stage::InTick => self.writer.end_step(checksum),
            Stage::BetweenTicks => return Err(Error::new("no tick has begun").help("Call `begin_tick` first.")),
        }
        self.stage = Stage::BetweenTicks;
        if !Keyframe::is_due_at(self.tick()) {
            return Ok(());
        }
        self.writer.add_keyframe(|| Ok(SavedState::of_view(CborValue::of(view)?, self.seed)))
    }

    /// Records that the engine has replaced the level between two ticks.
    pub fn set_level(&mut self, level: &R::Level) -> Result<(), Error> {
        self.check_is_between_ticks()?;
        Content::given(level).map(|level| self.writer.add_edit(Change::Level(level)))
    }

    /// Records that the engine has replaced the tuning between two ticks.
    pub fn set_tuning(&mut self, tuning: &R::Tuning) -> Result<(), Error> {
        self.check_is_between_ticks()?;
        Content::given(tuning).map(|tuning| self.writer.add_edit(Change::Tuning(tuning)))
    }

    /// As [`Recorder::report_bug`](crate::Recorder::report_bug).
    pub fn report_bug(&mut self, path: impl AsRef<Path>, note: &str, screenshot: Option<&Image>) -> Result<(), Error> {
        self.check_is_between_ticks()?;
        self.writer.report_bug(path.as_ref(), note, screenshot)
    }

    /// As [`Recorder::write_error`](crate::Recorder::write_error).
    pub fn write_error(&self) -> Option<Error> {
        self.writer.shared.state().write_error.clone()
    }

    /// Completes the file. Dropping the recorder does so too, but cannot report a failure.
    pub fn finish(self) -> Result<(), Error> {
        self.writer.shared.finish()
    }

    fn check_is_between_ticks(&self) -> Result<(), Error> {
        if self.stage == Stage::BetweenTicks {
            return Ok(());
        }
        Err(Error::new("the last tick has not ended").help("Call `end_tick` first, also for tick 0."))
    }
}

impl<R: ReplayGame> Drop for EngineRecorder<R> {
    fn drop(&mut self) {
        let _ = self.writer.shared.finish();
    }
}
