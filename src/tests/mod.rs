//! Tests that cross modules, on the built-in platformer and on a stub game.

mod allocation;
pub mod child;
mod compact;
mod engine_recording;
#[path = "../games/mod.rs"]
pub mod games;
mod imports;
mod kinds_of_game;
mod mutation;
mod pictures;
mod recording;

mod searching;
mod step_context;
pub mod stub;
mod time_travel;
mod unknown_shapes;

use std::sync::Arc;

use crate::base::Job;
use crate::game::PlayerInput;
use crate::session::{Inputs, Session};
use crate::sim::{Backend, NativeBackend, Overrides};
use crate::timeline::{Budget, Timeline};

pub fn platformer() -> Arc<dyn Backend> {
    NativeBackend::<games::platformer::Platformer>::backend()
}

/// Sticky random buttons, as a person mashing keys would give.
pub fn push_random(inputs: &mut Inputs, random: &mut fastrand::Rng, ticks: u32) {
    let end = inputs.last_tick() + ticks;
    while inputs.last_tick() < end {
        let mut player_input = PlayerInput::default();
        for button in 0..5 {
            player_input.controller.hold(button, random.f64() < [0.3, 0.55, 0.3, 0.1, 0.4][button]);
        }
        inputs.push(&[player_input], random.u32(1..25).min(end.since(inputs.last_tick())));
    }
}

/// A finalized session of random play, and its timeline.
pub fn random_session(seed: u64, ticks: u32, budget: Budget) -> (Session, Timeline) {
    let backend = platformer();
    let (mut session, _) = Session::begin(&*backend, &Overrides { seed: Some(seed), ..Overrides::default() }).unwrap();
    push_random(&mut session.history_mut().inputs, &mut fastrand::Rng::with_seed(seed), ticks);
    let timeline = Timeline::new(backend, Arc::clone(session.history()), budget);
    timeline.finalize(&mut session, &Job::default()).unwrap();
    let timeline = timeline.with_history(Arc::clone(session.history()));
    (session, timeline)
}
