//! Recording a game that its engine owns, and seeking in it without playing it.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};

use serde::Serialize;

use crate::analysis::{Status, verify};
use crate::base::{Job, Tick};
use crate::game::Observation;
use crate::inspect::Value;
use crate::session::file;
use crate::sim::NativeBackend;
use crate::timeline::{Budget, ChecksumMode, Cursor, ReadOptions, Timeline};
use crate::{Color, EngineRecorder, Input, ReplayGame, ReplayOnly, Scene, Setup, Spec, replay_only, rng};

/// By the seed, so that tests do not count each other's.
static STEPS: [AtomicU32; 3] = [const { AtomicU32::new(0) }; 3];

struct Walker(f64);

impl ReplayGame for Walker {
    type Level = ();
    type Tuning = f64;
    type Command = ();

    fn spec() -> Spec<ReplayOnly<Self>> {
        Spec::new("walker").raw_input()
    }

    fn new(_: &Setup<ReplayOnly<Self>>) -> Self {
        Self(rng("start").float())
    }

    fn step(&mut self, setup: &Setup<ReplayOnly<Self>>, inputs: &[Input]) {
        STEPS[setup.seed() as usize].fetch_add(1, Ordering::Relaxed);
        self.0 += inputs[0].motion()[0] + setup.tuning() + rng("wind").float();
    }

    fn view(&self) -> impl Serialize {
        [self.0]
    }

    fn draw(&self, _: &Setup<ReplayOnly<Self>>, scene: &mut Scene) {
        scene.circle([self.0, 0.0], 1.0, Color::hex(0xFFFFFF));
    }
}

/// Returns the position at each tick. At `cheat` the engine moves the walker behind the recorder's back.
fn record(seed: u64, ticks: u32, cheat: Option<u32>, budget: Budget) -> (Timeline, Vec<f64>) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.ticks");
    let mut setup = Setup::default().with_seed(seed);
    let mut recorder = EngineRecorder::<Walker>::create(&path, &setup).unwrap();
    let step = recorder.step_handle();
    let mut world = step.enter(|| Walker::new(&setup));
    assert!(recorder.begin_tick().is_err());
    recorder.end_tick(&world.view()).unwrap();
    let mut positions = vec![world.0];
    for tick in 1..=ticks {
        if tick == 50 {
            recorder.set_tuning(&2.0).unwrap();
            setup = setup.with_tuning(2.0);
        }
        recorder.input(0).set_motion([f64::from(tick) / 7.0, 0.0]);
        let inputs = recorder.begin_tick().unwrap();
        std::thread::scope(|scope| scope.spawn(|| step.enter(|| world.step(&setup, inputs))).join().unwrap());
        world.0 += f64::from(cheat == Some(tick));
        recorder.end_tick(&world.view()).unwrap();
        positions.push(world.0);
    }
    recorder.finish().unwrap();
    let backend = replay_only::adapt(NativeBackend::<ReplayOnly<Walker>>::backend());
    (Timeline::new(backend, Arc::clone(file::load(&path).unwrap().0.history()), budget), positions)
}

#[test]
fn what_the_engine_played_is_what_verify_compares_with() {
    let verdict = |cheat| verify(&record(1, 100, cheat, Budget::NONE).0, &Job::default());
    assert_eq!(verdict(None).status, Status::Ok);
    assert_eq!(verdict(Some(70)).status, Status::Diverged);
    assert_eq!(verdict(Some(70)).tick, Some(Tick(70)));
}

#[test]
fn an_indexed_replay_only_game_is_sought_with_no_step() {
    let (timeline, positions) = record(2, 3_000, None, Budget::megabytes(4));
    let options = ReadOptions { observation: Observation::On, checking: ChecksumMode::Sampled };
    let mut cursor = Cursor::new(&timeline, options, &Job::default());
    cursor.seek(Tick::ZERO).unwrap();
    cursor.read_to(Tick(3_000), |_| ControlFlow::Continue(())).unwrap();

    STEPS[2].store(0, Ordering::Relaxed);
    for tick in [2_999, 2_998, 0, 1_500, 49, 50, 3_000, 1] {
        cursor.seek(Tick(tick)).unwrap();
        assert_eq!(cursor.runner().state().unwrap(), Value::of(&[positions[tick as usize]]));
        let mut scene = Scene::new(Tick(tick), None);
        cursor.runner().draw(&mut scene).unwrap();
        assert_eq!(scene.items.len(), 1);
    }
    assert_eq!(STEPS[2].load(Ordering::Relaxed), 0);
}
