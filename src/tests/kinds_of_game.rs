//! One game gives the same states, hits and checksums when it is linked, a child, replay-only, or both.

use std::ops::ControlFlow;
use std::sync::Arc;

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use super::time_travel::change_at_random;
use super::{child, platformer, random_session};
use crate::analysis::{Status, find, verify};
use crate::base::{Job, Tick};
use crate::condition::Expression;
use crate::game::Observation;
use crate::game::scene::Scene;
use crate::replay_only::without_restoring;
use crate::source::Source;
use crate::timeline::{Budget, Cursor, ReadOptions, Timeline};

const TICKS: u32 = 300;
const CONDITIONS: [&str; 4] = [
    "player.vy > 1 && input.right",
    "entered(player.motion, Fall) || event(jumped)",
    "any(patrols, p => abs(p.x - player.x) < 200) && held(player.vx > 0, 3)",
    "changed(player) && rng.draws == 0",
];

#[derive(Clone, Copy, Debug)]
enum Action {
    Seek(u32),
    /// Asks for a batch of the first size, and stops after the second.
    Read(u32, u32),
    Find(usize),
    /// An edit, a take-over or a change of branch, drawn from this seed.
    Change(u32, u64),
    KillChildren,
}

fn action() -> impl Strategy<Value = Action> {
    prop_oneof![
        4 => (0..=TICKS).prop_map(Action::Seek),
        4 => (1..90u32, 1..90u32).prop_map(|(asked, taken)| Action::Read(asked, taken)),
        2 => (0..CONDITIONS.len()).prop_map(Action::Find),
        4 => (0..=TICKS, any::<u64>()).prop_map(|(tick, seed)| Action::Change(tick, seed)),
        2 => Just(Action::KillChildren),
    ]
}

/// All that the action lets one see, as text.
fn observe(cursor: &mut Cursor, action: Action) -> Vec<String> {
    let mut seen = Vec::new();
    match action {
        Action::Seek(tick) | Action::Change(tick, _) => cursor.seek(Tick(tick)).unwrap(),
        Action::Read(asked, taken) => {
            let from = cursor.tick();
            let read = cursor.read_to(from + asked, |context| {
                let log = context.log;
                seen.push(format!(
                    "{:?}",
                    (context.checksum, context.state.tree(), &log.events, &log.draws, &log.visual)
                ));
                if context.tick < from + taken { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
            });
            read.unwrap();
        }
        Action::Find(index) => {
            let timeline = cursor.timeline();
            let condition = Expression::condition(CONDITIONS[index], timeline.symbols()).unwrap();
            let (hits, stop) = find(&Source::Replay(timeline.clone()), &condition, &Job::default());
            assert_eq!(stop, None);
            seen.push(format!("{:?}", hits.ranges));
        }
        Action::KillChildren => {}
    }
    let mut scene = Scene::new(cursor.tick(), None);
    cursor.runner().draw(&mut scene).unwrap();
    let shapes = serde_json::to_string(&crate::protocol::WireScene::without_pixels(&scene).0).unwrap();
    seen.push(format!("{:?}", (cursor.tick(), cursor.checksum().unwrap(), cursor.runner().state().unwrap())));
    seen.push(shapes);
    seen
}

proptest! {
    #![proptest_config(Config { cases: 8, rng_seed: RngSeed::Fixed(9), failure_persistence: None, max_shrink_iters: 30, ..Config::default() })]
    #[test]
    fn every_kind_of_game_shows_the_same(
        seed in any::<u64>(),
        budget in prop::sample::select(&[40_000usize, 64 << 20][..]),
        actions in prop::collection::vec(action(), 15..30),
    ) {
        let job = Job::default();
        let folder = tempfile::tempdir().unwrap();
        let child = child::start(folder.path(), "platformer").games.remove(0);
        let kinds = [
            ("linked", platformer()),
            ("child", Arc::clone(&child)),
            ("replay-only", without_restoring(platformer())),
            ("replay-only child", without_restoring(child)),
        ];
        let (mut session, _) = random_session(seed, TICKS, Budget::NONE);
        let mut cursors = kinds.map(|(kind, backend)| {
            let timeline = Timeline::new(backend, Arc::clone(session.history()), Budget(budget));
            let read_options = ReadOptions { observation: Observation::WithVisualLog, ..ReadOptions::EVERYTHING };
            (kind, Cursor::new(&timeline, read_options, &job))
        });

        for action in [Action::Seek(0)].into_iter().chain(actions) {
            match action {
                Action::KillChildren => child::kill_all(folder.path()),
                Action::Change(tick, seed) => {
                    let tick = Tick(tick).min(session.history().last_tick());
                    change_at_random(&mut session, tick, &mut fastrand::Rng::with_seed(seed));
                    for (_, cursor) in &mut cursors {
                        cursor.switch_to(&cursor.timeline().with_history(Arc::clone(session.history())));
                    }
                }
                _ => {}
            }
            let [linked, others @ ..] = cursors.each_mut().map(|(kind, cursor)| (*kind, observe(cursor, action)));
            for (kind, seen) in others {
                prop_assert_eq!(&seen, &linked.1, "{} after {:?}", kind, action);
            }
        }

        let records = cursors.each_ref().map(|(_, cursor)| cursor.timeline().finalized(&job).unwrap());
        for ((kind, cursor), record) in cursors.iter().zip(&records) {
            prop_assert_eq!(&record.checksums, &records[0].checksums, "{}", kind);
            prop_assert_eq!(cursor.timeline().mismatch(), None, "{}", kind);
            let recorded = cursor.timeline().with_history(Arc::new(records[0].clone()));
            prop_assert_eq!(verify(&recorded, &job).status, Status::Ok, "{}", kind);
        }
    }
}
