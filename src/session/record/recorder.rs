//! The [`Recorder`], which steps a game inside its own loop and writes the session as it goes.

use std::path::Path;
use std::sync::Arc;
use std::thread;

use super::tick_writer::TickWriter;
use crate::base::{Error, Tick};
use crate::game::scene::Image;
use crate::game::{Game, Input, Observation, Setup};
use crate::session::{Keyframe, Lineage};
use crate::sim::{Change, Content, GameSnapshot, RunningGame, SharedSpec};

/// Runs a game inside your own loop and records it as a session.
///
/// The file is written as the game goes, so it outlives a panic, an abort or a kill, and the
/// debugger can follow it live. A failed write never stops the game: see [`Self::write_error`].
///
/// ```no_run
/// # fn play<MyGame: tickscope::Game>(space_is_down: bool) -> Result<(), tickscope::Error> {
/// use tickscope::{Recorder, Setup};
///
/// let mut game = Recorder::<MyGame>::create("last-run.ticks", Setup::default())?;
/// for _ in 0..600 {
///     game.input(0).set_held("jump", space_is_down);
///     game.step()?;
///     let _to_draw = game.state();
/// }
/// game.finish()
/// # }
/// ```
pub struct Recorder<G: Game> {
    running: RunningGame<G>,
    writer: TickWriter<G>,
}

/// A tick that a [`Recorder`] can roll back to. Cheap to clone.
pub struct Checkpoint<G: Game> {
    saved: Arc<GameSnapshot<G>>,
    tick: Tick,
    checksum: u64,
    lineage: Lineage,
    edit_count: usize,
}

impl<G: Game> Checkpoint<G> {
    /// The tick that it holds.
    pub fn tick(&self) -> Tick {
        self.tick
    }

    /// The state's checksum, for a netcode library's desync detection.
    pub fn checksum(&self) -> u64 {
        self.checksum
    }
}

impl<G: Game> Clone for Checkpoint<G> {
    fn clone(&self) -> Self {
        Self { saved: Arc::clone(&self.saved), ..*self }
    }
}

impl<G: Game> Recorder<G> {
    /// Starts the game and its session file, replacing any file at `path` that is not read-only.
    pub fn create(path: impl AsRef<Path>, setup: Setup<G>) -> Result<Self, Error> {
        Self::start(Some(path.as_ref()), setup)
    }

    /// Starts the game and records in memory alone, for tests or for [`Self::report_bug`].
    pub fn in_memory(setup: Setup<G>) -> Result<Self, Error> {
        Self::start(None, setup)
    }

    fn start(path: Option<&Path>, setup: Setup<G>) -> Result<Self, Error> {
        let spec = SharedSpec::<G>::new();
        let writer = TickWriter::new(path, &spec, &setup)?;
        let mut running = RunningGame::start(spec, setup, Observation::Off).inspect_err(|_| writer.note_refusal())?;
        writer.note_start(running.checksum());
        let recorder = Self { running, writer };
        recorder.add_keyframe()?;
        Ok(recorder)
    }

    /// The game as it is now.
    pub fn state(&self) -> &G {
        &self.running.state.0
    }

    /// The level and tuning in force.
    pub fn setup(&self) -> &Setup<G> {
        &self.running.setup
    }

    /// The number of steps taken.
    pub fn tick(&self) -> Tick {
        self.writer.tick
    }

    /// The input of a player (from 0) for the next step. It is neutral again after each step.
    ///
    /// # Panics
    ///
    /// If the set-up has no such player.
    pub fn input(&mut self, player: usize) -> &mut Input<G::Command> {
        &mut self.writer.inputs[player]
    }

    /// Records the inputs, then advances the game one tick with them.
    ///
    /// It fails only if a command or the state does not survive serde.
    pub fn step(&mut self) -> Result<(), Error> {
        self.writer.begin_step()?;
        self.running.step_with(&self.writer.inputs);
        self.writer.end_step(self.running.checksum());
        if Keyframe::is_due_at(self.writer.tick) { self.add_keyframe() } else { Ok(()) }
    }

    fn add_keyframe(&self) -> Result<(), Error> {
        self.writer.add_keyframe(|| self.running.save())
    }

    /// Replaces the level from now on, as a recorded edit.
    pub fn set_level(&mut self, level: &G::Level) -> Result<(), Error> {
        self.edit(Change::Level(Content::given(level)?))
    }

    /// Replaces the tuning from now on, as a recorded edit.
    pub fn set_tuning(&mut self, tuning: &G::Tuning) -> Result<(), Error> {
        self.edit(Change::Tuning(Content::given(tuning)?))
    }

    fn edit(&mut self, change: Change) -> Result<(), Error> {
        self.running.apply(&change)?;
        self.writer.add_edit(change);
        Ok(())
    }

    /// Keeps the present to roll back to. From the first call on, only ticks that have been
    /// [confirmed](Self::confirm) stay in the file.
    pub fn checkpoint(&mut self) -> Result<Checkpoint<G>, Error> {
        let saved = Arc::new(self.running.snapshot()?);
        let checksum = self.running.checksum();
        let mut recording_state = self.writer.shared.state();
        recording_state.confirmed.get_or_insert(self.writer.tick);
        let history = recording_state.session.history();
        Ok(Checkpoint {
            saved,
            tick: self.writer.tick,
            checksum,
            lineage: history.lineage(self.writer.tick),
            edit_count: history.edits().len(),
        })
    }

    /// Returns to a checkpoint. The steps that follow replace those that were recorded after it.
    pub fn roll_back(&mut self, checkpoint: &Checkpoint<G>) -> Result<(), Error> {
        let restored = checkpoint.saved.restore()?;
        let tick = checkpoint.tick;
        let mut recording_state = self.writer.shared.state();
        let history = recording_state.session.history_mut();
        if tick > self.writer.tick || history.lineage(tick) != checkpoint.lineage {
            return Err(Error::new(format!("the checkpoint of tick {tick} is not in this run's past"))
                .help("Rolling back replaces the ticks after it: take their checkpoints again."));
        }
        history.truncate(tick);
        history.keep_first_edits(checkpoint.edit_count);
        recording_state.confirmed = recording_state.confirmed.min(Some(tick));
        self.running = restored;
        self.writer.tick = tick;
        Ok(())
    }

    /// Says that no tick up to this one will be rolled back.
    pub fn confirm(&mut self, tick: Tick) {
        let mut recording_state = self.writer.shared.state();
        recording_state.confirmed = recording_state.confirmed.max(Some(tick.min(self.writer.tick)));
    }

    /// For the game's own "report a bug" key: marks this tick with a note, and saves the session
    /// so far as a file of its own. Recording goes on.
    pub fn report_bug(&mut self, path: impl AsRef<Path>, note: &str, screenshot: Option<&Image>) -> Result<(), Error> {
        self.add_keyframe()?;
        self.writer.report_bug(path.as_ref(), note, screenshot)
    }

    /// Why the latest write to the file failed, if it did. Writing is tried again until it works.
    pub fn write_error(&self) -> Option<Error> {
        self.writer.shared.state().write_error.clone()
    }

    /// Completes the file. Dropping the recorder does so too, but cannot report a failure.
    pub fn finish(mut self) -> Result<(), Error> {
        self.close()
    }

    fn close(&mut self) -> Result<(), Error> {
        let is_between_steps = self.writer.shared.state().running.is_none();
        let kept_last = if is_between_steps && !thread::panicking() { self.add_keyframe() } else { Ok(()) };
        self.writer.shared.finish().and(kept_last)
    }
}

impl<G: Game> Drop for Recorder<G> {
    fn drop(&mut self) {
        let _ = self.close();
    }
}
