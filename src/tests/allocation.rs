//! Stepping allocates nothing once a game is under way.

use super::games::platformer::Platformer;
use super::games::racer::Racer;
use crate::game::{LevelRequest, Observation, PlayerInput};
use crate::session::Session;
use crate::sim::{Backend, NativeBackend, Overrides};

fn allocations_in_random_play(backend: &dyn Backend, level: &str) -> u64 {
    let overrides = Overrides { level: Some(LevelRequest::new(level.as_ref())), ..Overrides::default() };
    let (session, _) = Session::begin(backend, &overrides).unwrap();
    let monitor = &mut crate::sim::Monitor::new(&crate::base::Job::default());
    let mut instance = backend.start(&session.history().start, Observation::Off, monitor).unwrap();
    let mut random = fastrand::Rng::with_seed(7);
    let mut player_inputs = [PlayerInput::default()];
    let mut play = |ticks: u32| {
        for tick in 0..ticks {
            if tick % 9 == 0 {
                for button in 0..backend.info().controls.buttons.len() {
                    player_inputs[0].controller.hold(button, random.bool());
                }
                player_inputs[0].controller.set_axis(0, random.f64() - 0.5);
                player_inputs[0].controller.set_pointer(Some([random.f64() * 600.0, random.f64() * 200.0]));
            }
            instance.step(&player_inputs, Observation::Off, monitor).unwrap();
            instance.checksum(session.history().hash, monitor).unwrap();
        }
    };
    // Each random stream is made on its first draw.
    play(10_000);
    allocation_counter::measure(|| play(10_000)).count_total
}

#[test]
fn neither_game_allocates_in_a_step() {
    for level in ["#Meadow", "#Mine", "#Tower"] {
        assert_eq!(allocations_in_random_play(&*NativeBackend::<Platformer>::backend(), level), 0, "{level}");
    }
    assert_eq!(allocations_in_random_play(&*NativeBackend::<Racer>::backend(), "#Switchback"), 0);
}

#[test]
fn recording_allocates_nothing_on_a_usual_tick() {
    let mut recorder = crate::Recorder::<Platformer>::in_memory(crate::Setup::default()).unwrap();
    let mut allocates = |tick: &u32| {
        recorder.input(0).set_held(if tick % 100 < 50 { "left" } else { "right" }, true);
        allocation_counter::measure(|| recorder.step().unwrap()).count_total > 0
    };
    // The record's buffers double now and then, and a few ticks take a keyframe.
    assert!((0..20_000).filter(&mut allocates).count() < 100);
}
