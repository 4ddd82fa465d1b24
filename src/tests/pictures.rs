//! A replay-only game that hands over its own picture.

use std::cell::Cell;
use std::ops::ControlFlow;
use std::sync::Arc;

use serde::Serialize;

use crate::base::{Job, Tick};
use crate::game::scene::{Freshness, Primitive};
use crate::session::Session;
use crate::sim::{NativeBackend, Overrides};
use crate::timeline::{Budget, Cursor, ReadOptions, Timeline};
use crate::{Image, Input, ReplayGame, ReplayOnly, Scene, Setup, Spec, replay_only};

thread_local! {
    static STEPS: Cell<u32> = const { Cell::new(0) };
    static DRAWS: Cell<u32> = const { Cell::new(0) };
}

/// Its one pixel holds its tick.
struct Painter(u32);

impl ReplayGame for Painter {
    type Level = ();
    type Tuning = ();
    type Command = ();

    fn spec() -> Spec<ReplayOnly<Self>> {
        let mut spec = Spec::new("painter");
        spec.info.has_picture = true;
        spec
    }

    fn new(_: &Setup<ReplayOnly<Self>>) -> Self {
        Self(0)
    }

    fn step(&mut self, _: &Setup<ReplayOnly<Self>>, _: &[Input]) {
        STEPS.set(STEPS.get() + 1);
        self.0 += 1;
    }

    fn view(&self) -> impl Serialize {
        self.0
    }

    fn draw(&self, _: &Setup<ReplayOnly<Self>>, scene: &mut Scene) {
        DRAWS.set(DRAWS.get() + 1);
        scene.image([0, 0], [1, 1], &Image::from_rgba(1, 1, &self.0.to_le_bytes()));
    }
}

/// The tick that the pixel holds, the one that the scene owns up to, and the steps that it took.
fn look(cursor: &mut Cursor, tick: u32, freshness: Freshness) -> (u32, Option<Tick>, u32) {
    STEPS.set(0);
    cursor.seek(Tick(tick)).unwrap();
    let mut scene = Scene::new(Tick(tick), None);
    scene.freshness = freshness;
    cursor.runner().draw(&mut scene).unwrap();
    let Primitive::Image { sprite, .. } = &scene.items[0].primitive else { panic!() };
    (u32::from_le_bytes(sprite.image.rgba[..].try_into().unwrap()), scene.stale_from(), STEPS.get())
}

#[test]
fn pictures_are_kept_sparsely_and_marked_as_stale_until_a_replay() {
    let backend = replay_only::adapt(NativeBackend::<ReplayOnly<Painter>>::backend());
    let (mut session, _) = Session::begin(&*backend, &Overrides::default()).unwrap();
    session.history_mut().inputs.push(&[], 2_000);
    let timeline = Timeline::new(backend, Arc::clone(session.history()), Budget::megabytes(16));
    let mut cursor = Cursor::new(&timeline, ReadOptions::EVERYTHING, &Job::default());
    cursor.seek(Tick::ZERO).unwrap();
    cursor.read_to(Tick::LIMIT, |_| ControlFlow::Continue(())).unwrap();
    assert_eq!(DRAWS.get(), 32);

    assert_eq!(look(&mut cursor, 1_100, Freshness::MayBeStale), (1_088, Some(Tick(1_088)), 0));
    assert_eq!(look(&mut cursor, 640, Freshness::Exact), (640, None, 0));
    assert_eq!(look(&mut cursor, 1_100, Freshness::Exact), (1_100, None, 1_100));
    assert_eq!(look(&mut cursor, 1_099, Freshness::MayBeStale), (1_099, None, 0));
    assert_eq!(look(&mut cursor, 1_103, Freshness::MayBeStale), (1_103, None, 3));
}
