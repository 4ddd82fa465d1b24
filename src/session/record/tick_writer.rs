//! What both recorders do on each tick: put the inputs in the session before the step, and its checksum after.

use std::path::Path;
use std::sync::Arc;
use std::thread::ThreadId;

use super::backlog::Backlog;
use super::shared_recording::{SharedRecording, this_thread};
use crate::base::{Error, Tick};
use crate::game::scene::Image;
use crate::game::{Game, Input, PlayerInput, Setup};
use crate::session::{Keyframe, Mark, Screenshot, Session, file};
use crate::sim::{Change, Edit, SavedState, SharedSpec, Start};

pub struct TickWriter<G: Game> {
    pub tick: Tick,
    pub inputs: Vec<Input<G::Command>>,
    /// The input that was last added to the recording. While it repeats, a step needs no lock.
    held: Vec<PlayerInput>,
    /// The thread that told it, unless the telling failed.
    holder: Option<ThreadId>,
    pub shared: Arc<SharedRecording>,
}

impl<G: Game> TickWriter<G> {
    /// For a game that is about to start.
    pub fn new(path: Option<&Path>, spec: &SharedSpec<G>, setup: &Setup<G>) -> Result<Self, Error> {
        if !spec.info.players.contains(&setup.players()) {
            let error = Error::new(format!("{} cannot be played by {}", spec.info.name, setup.players()));
            return Err(error.help("Allow that many with `Spec::players`."));
        }
        let shared = SharedRecording::new(Session::starting(&spec.info, Start::given(setup)?));
        if let Some(path) = path {
            shared.write_to(path)?;
        }
        let inputs = (0..setup.players()).map(|_| Input::neutral(&spec.controls)).collect();
        Ok(Self { tick: Tick::ZERO, inputs, held: vec![PlayerInput::default(); setup.players()], holder: None, shared })
    }

    pub fn note_start(&self, checksum: u64) {
        let mut recording_state = self.shared.state();
        recording_state.session.history_mut().checksums.push(checksum);
        recording_state.running = None;
    }

    /// The game did not start, so no later panic is its own.
    pub fn note_refusal(&self) {
        self.shared.state().running = None;
    }

    #[inline]
    pub fn begin_step(&mut self) -> Result<(), Error> {
        let is_due = self.tick.index().is_multiple_of(Backlog::CAPACITY) || self.tick >= Tick::LIMIT;
        let is_repeat = self.inputs.iter().zip(&self.held).all(|(input, player_input)| input.repeats(player_input));
        if is_due || !is_repeat || self.holder != Some(this_thread()) {
            self.hold_inputs().inspect_err(|_| self.release_inputs())?;
        }
        self.shared.backlog.begin_step();
        Ok(())
    }

    #[inline]
    pub fn end_step(&mut self, checksum: u64) {
        self.release_inputs();
        self.shared.backlog.end_step(checksum);
        self.tick = self.tick + 1;
    }

    #[inline]
    fn release_inputs(&mut self) {
        self.inputs.iter_mut().for_each(Input::release);
    }

    fn hold_inputs(&mut self) -> Result<(), Error> {
        self.holder = None;
        self.inputs
            .iter_mut()
            .zip(&mut self.held)
            .try_for_each(|(input, player_input)| input.pass_through(player_input))?;
        self.shared.hold(&self.held)?;
        self.holder = Some(this_thread());
        Ok(())
    }

    pub fn add_keyframe(&self, save: impl FnOnce() -> Result<SavedState, Error>) -> Result<(), Error> {
        // After an edit, the state is no longer the one that this tick was checksummed with.
        if self.shared.state().session.history().edits_at(self.tick).is_empty() {
            let keyframe = Keyframe { tick: self.tick, saved: save()? };
            self.shared.state().add_keyframe(keyframe);
        }
        Ok(())
    }

    pub fn add_edit(&self, change: Change) {
        self.shared.state().session.history_mut().add_edit(Edit { tick: self.tick, change });
    }

    /// Marks this tick, and saves the session so far as a file of its own.
    pub fn report_bug(&self, path: &Path, note: &str, screenshot: Option<&Image>) -> Result<(), Error> {
        let mark =
            Mark { tick: self.tick, text: note.to_owned(), screenshot: screenshot.map(Screenshot::of).transpose()? };
        let report = {
            let mut recording_state = self.shared.state();
            recording_state.session.branch_mut().marks.push(mark);
            recording_state.compact()
        };
        file::save(&report, path)
    }
}
