//! What a game can ask and say during its start and its steps.

use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use serde::{Deserialize, Serialize};

use crate::analysis::verify_deeply;
use crate::base::{Job, Tick};
use crate::game::{LevelRequest, Observation, PlayerInput};
use crate::session::{History, Session};
use crate::sim::{Backend, NativeBackend, Runner, Start};
use crate::timeline::{Budget, Timeline};
use crate::{Error, Game, Input, Loader, Recorder, Setup, Spec, report_stage, tick};

const NOISY_TICK: Tick = Tick(5);

#[derive(Serialize, Deserialize)]
struct Console {
    clock: Tick,
    noise: u32,
}

impl Game for Console {
    /// A ROM, which must not be empty.
    type Level = Vec<u8>;
    type Tuning = ();
    type Command = ();

    fn spec() -> Spec<Self> {
        Spec::new("console")
    }

    fn new(_: &Setup<Self>) -> Self {
        Self { clock: tick(), noise: 0 }
    }

    fn try_new(setup: &Setup<Self>) -> Result<Self, Error> {
        if setup.level().is_empty() {
            Err(Error::new("no cartridge").help("Insert one."))
        } else {
            Ok(Self::new(setup))
        }
    }

    fn step(&mut self, _: &Setup<Self>, _: &[Input]) {
        static NOISE: AtomicU32 = AtomicU32::new(0);
        self.clock = tick();
        report_stage("cpu", || &*self);
        if tick() == NOISY_TICK {
            self.noise = NOISE.fetch_add(1, Ordering::Relaxed);
        }
        report_stage("sound", || &*self);
        report_stage("picture", || &*self);
    }

    fn load_level(loader: &mut Loader) -> Result<Vec<u8>, Error> {
        loader.bytes()
    }
}

fn with_cartridge() -> Setup<Console> {
    Setup::default().with_level(vec![1])
}

fn idle_for(ticks: u32) -> (Arc<dyn Backend>, History) {
    let backend = NativeBackend::<Console>::backend();
    let session = Session::starting(backend.info(), Start::of(&with_cartridge()).unwrap());
    let mut history = History::clone(session.history());
    history.inputs.push(&[PlayerInput::default()], ticks);
    (backend, history)
}

#[test]
fn the_tick_is_known_in_a_recorder_and_after_any_restore() {
    let mut recorder = Recorder::in_memory(with_cartridge()).unwrap();
    assert_eq!(recorder.state().clock, Tick::ZERO);
    recorder.step().unwrap();
    assert_eq!(recorder.state().clock, Tick(1));

    let (backend, history) = idle_for(4);
    let mut runner = Runner::started(&backend, &history.start, &Job::default()).unwrap();
    runner.play(history.steps(Tick::ZERO, Tick(3)), Observation::Off).unwrap();
    let snapshot = runner.snapshot().unwrap();
    let clip = Start { snapshot: Some(runner.save().unwrap()), ..history.start.clone() };
    let mut from_clip = Runner::started(&backend, &clip, &Job::default()).unwrap();
    runner.restore(&snapshot).unwrap();
    for runner in [&mut runner, &mut from_clip] {
        runner.play(history.steps(Tick(3), Tick(4)), Observation::Off).unwrap();
        assert_eq!(runner.state().unwrap().field("clock").unwrap().to_string(), "4");
    }
}

#[test]
fn a_game_refuses_to_start_with_its_own_message() {
    let empty = Setup::<Console>::default();
    let start = Start::of(&empty).unwrap();
    let stop = Runner::started(&NativeBackend::<Console>::backend(), &start, &Job::default()).err().unwrap();
    assert!(Error::from(stop).to_string().ends_with("no cartridge\nInsert one."));
    assert_eq!(Recorder::in_memory(empty).err().unwrap().to_string(), "no cartridge\nInsert one.");
}

#[test]
fn a_level_is_read_as_bytes() {
    let rom = [0xFF, 0xFE, 0, b'\r', b'\n'];
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("game.nes");
    std::fs::write(&path, rom).unwrap();
    let (level, _) = NativeBackend::<Console>::backend().load_level(&LevelRequest::new(&path));
    assert_eq!(level.unwrap().cbor.decode::<Vec<u8>>().unwrap(), rom);
}

#[test]
fn the_determinism_check_names_the_stage_after_which_runs_differ() {
    let (backend, history) = idle_for(8);
    let job = Job::default();
    let recorded = Timeline::new(backend, Arc::new(history), Budget::NONE).finalized(&job).unwrap();
    let timeline = Timeline::new(NativeBackend::<Console>::backend(), Arc::new(recorded), Budget::NONE);
    let verdict = verify_deeply(&timeline, None, &job);
    assert_eq!(verdict.tick, Some(NOISY_TICK));
    assert_eq!(verdict.stage.as_deref(), Some("sound"));
}
