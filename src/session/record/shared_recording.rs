//! The recording itself, shared by the game's thread, a writer thread and the panic hook.

use std::panic::{self, PanicHookInfo};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, Once, Weak};
use std::thread::{self, ThreadId};
use std::time::Duration;

use super::backlog::{Backlog, StepCounts};
use crate::base::{Error, Tick, lock};
use crate::game::PlayerInput;
use crate::session::file::GrowingFile;
use crate::session::{Keyframe, Session};
use crate::sim::{Crash, Fault, Phase};

/// The most that a killed process loses, and how far a debugger that follows the file lags.
const WRITE_INTERVAL: Duration = Duration::from_millis(250);

/// The recordings that a panic must flush.
static RECORDINGS: Mutex<Vec<Weak<SharedRecording>>> = Mutex::new(Vec::new());

pub struct SharedRecording {
    recording_state: Mutex<RecordingState>,
    /// Locked before `recording_state`, and held during writes so that the game is not.
    file: Mutex<Option<GrowingFile>>,
    /// Whoever next locks the state moves these steps into it.
    pub backlog: Backlog,
}

pub struct RecordingState {
    pub session: Session,
    /// Ticks after this may still be rolled back; `None` in a game without rollback.
    pub confirmed: Option<Tick>,
    /// Set while game code runs on `thread`, so that a panic is blamed on it and on nothing else.
    pub running: Option<Phase>,
    thread: ThreadId,
    /// The input of the steps in the backlog.
    held: Vec<PlayerInput>,
    taken: StepCounts,
    pub write_error: Option<Error>,
}

impl SharedRecording {
    /// For a game that is about to start on this thread.
    pub fn new(session: Session) -> Arc<Self> {
        let recording_state = RecordingState {
            session,
            confirmed: None,
            running: Some(Phase::New),
            thread: this_thread(),
            held: Vec::new(),
            taken: Default::default(),
            write_error: None,
        };
        Arc::new(Self { recording_state: Mutex::new(recording_state), file: Mutex::new(None), backlog: Backlog::new() })
    }

    pub fn state(&self) -> MutexGuard<'_, RecordingState> {
        self.brought_up_to_date(lock(&self.recording_state))
    }

    /// Empties the backlog, and says that this thread takes the next steps with this input.
    pub fn hold(&self, player_inputs: &[PlayerInput]) -> Result<(), Error> {
        let mut recording_state = self.state();
        recording_state.session.history().inputs.check_room_for(1)?;
        player_inputs.clone_into(&mut recording_state.held);
        recording_state.thread = this_thread();
        Ok(())
    }

    fn brought_up_to_date<'a>(
        &self,
        mut recording_state: MutexGuard<'a, RecordingState>,
    ) -> MutexGuard<'a, RecordingState> {
        let now = self.backlog.progress();
        let RecordingState { session, running, held, taken, .. } = &mut *recording_state;
        if now != *taken {
            let history = session.history_mut();
            history.inputs.push(held, (now.begun - taken.begun) as u32);
            for step in taken.ended..now.ended {
                history.checksums.push(self.backlog.checksum_of(step));
            }
            *running = (now.begun > now.ended).then_some(Phase::Step);
            *taken = now;
        }
        recording_state
    }

    pub fn write_to(self: &Arc<Self>, path: &Path) -> Result<(), Error> {
        let mut file = GrowingFile::new(path);
        file.update(&self.state().session, Tick::LIMIT)?;
        *lock(&self.file) = Some(file);
        flush_on_panic(Arc::downgrade(self));
        let shared_recording = Arc::downgrade(self);
        let keep_writing = move || {
            while let Some(shared_recording) = shared_recording.upgrade() {
                shared_recording.write_new_ticks(&mut lock(&shared_recording.file));
                drop(shared_recording);
                thread::sleep(WRITE_INTERVAL);
            }
        };
        thread::Builder::new().name("tickscope recorder".to_owned()).spawn(keep_writing).map(drop).map_err(Error::new)
    }

    fn write_new_ticks(&self, file: &mut Option<GrowingFile>) {
        let Some(file) = file else { return };
        let (session, limit) = {
            let recording_state = self.state();
            (recording_state.session.clone(), recording_state.settled_until())
        };
        let error = file.update(&session, limit).err();
        self.state().write_error = error;
    }

    /// Leaves the file complete and compact. Later calls do nothing.
    pub fn finish(&self) -> Result<(), Error> {
        let Some(file) = lock(&self.file).take() else { return Ok(()) };
        let mut recording_state = self.state();
        let last_tick = recording_state.settled_until();
        recording_state.session.history_mut().truncate(last_tick);
        file.finish(&recording_state.compact())
    }

    fn on_panic(&self, info: &PanicHookInfo<'_>) {
        // The panicking thread may itself hold a lock, so none is waited for without end.
        let Some(mut file) = lock_briefly(&self.file) else { return };
        let Some(mut recording_state) =
            lock_briefly(&self.recording_state).map(|recording_state| self.brought_up_to_date(recording_state))
        else {
            return;
        };
        if let Some(phase) = recording_state.running
            && recording_state.thread == thread::current().id()
        {
            let history = recording_state.session.history_mut();
            history.crash = Some(Crash { tick: history.last_tick(), fault: Fault::of_panic(phase, info) });
        }
        if let Some(file) = file.as_mut() {
            recording_state.write_error = file.update(&recording_state.session, Tick::LIMIT).err();
        }
    }
}

impl RecordingState {
    /// A crash settles all that led to it, guessed inputs included.
    fn settled_until(&self) -> Tick {
        let history = self.session.history();
        match self.confirmed {
            Some(confirmed) if history.crash.is_none() => confirmed.min(history.last_tick()),
            _ => history.last_tick(),
        }
    }

    /// Drops those that have grown too close, so that a long recording does not pile up states.
    pub fn add_keyframe(&mut self, keyframe: Keyframe) {
        self.session.history_mut().add_keyframe(keyframe);
        thin_keyframes(&mut self.session);
    }

    pub fn compact(&self) -> Session {
        let mut session = self.session.clone();
        thin_keyframes(&mut session);
        session
    }
}

fn thin_keyframes(session: &mut Session) {
    let marked = session.branch().pinned_keyframe_ticks();
    session.history_mut().thin_keyframes(&marked);
}

/// Asking `thread::current` on every tick would cost two atomic operations.
#[inline]
pub fn this_thread() -> ThreadId {
    thread_local!(static ID: ThreadId = thread::current().id());
    ID.with(|id| *id)
}

fn lock_briefly<T>(mutex: &Mutex<T>) -> Option<MutexGuard<'_, T>> {
    const ATTEMPTS: usize = 200;
    (0..ATTEMPTS).find_map(|_| mutex.try_lock().inspect_err(|_| thread::sleep(Duration::from_millis(5))).ok())
}

/// A hook runs before the process aborts, which `Drop` does not.
fn flush_on_panic(shared_recording: Weak<SharedRecording>) {
    static HOOK: Once = Once::new();
    HOOK.call_once(|| {
        let previous = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            let recordings = lock_briefly(&RECORDINGS).map(|recordings| recordings.clone()).unwrap_or_default();
            for shared_recording in recordings.iter().filter_map(Weak::upgrade) {
                shared_recording.on_panic(info);
            }
            previous(info);
        }));
    });
    let mut recordings = lock(&RECORDINGS);
    recordings.retain(|shared_recording| shared_recording.strong_count() > 0);
    recordings.push(shared_recording);
}
