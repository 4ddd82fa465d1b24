use std::sync::Arc;

use super::{platformer, push_random, random_session};
use crate::analysis::{Status, verify};
use crate::base::{Job, Tick};
use crate::game::Observation;
use crate::inspect::{CborValue, Path, Value};
use crate::session::file::{self, Ending};
use crate::session::{BranchId, History, Session, text};
use crate::sim::{Change, Edit, SavedState};
use crate::timeline::{Budget, Cursor, ReadOptions, Timeline};

type Fields = Vec<(crate::inspect::Name, Value)>;

const TINY: Budget = Budget(8_000);

/// With no snapshot, cursor or cache.
fn straight_replay(history: &History, tick: Tick) -> SavedState {
    let monitor = &mut crate::sim::Monitor::new(&Job::default());
    let mut instance = platformer().start(&history.start, Observation::Off, monitor).unwrap();
    for reached in (0..tick.0).map(Tick) {
        for edit in history.edits().iter().filter(|edit| edit.tick == reached) {
            instance.apply(&edit.change, monitor).unwrap();
        }
        instance.step(history.inputs.at(reached + 1), Observation::Off, monitor).unwrap();
    }
    instance.save(monitor).unwrap()
}

fn random_change(history: &History, random: &mut fastrand::Rng) -> Change {
    let set = |text: String| history.start.tuning.clone().with_values(&[text.parse().unwrap()], &*platformer());
    match random.u8(..4) {
        0 => Change::state(Path::parse("player.vy").unwrap(), CborValue::of(&-random.i32(1..9)).unwrap()),
        1 => Change::Tuning(set("rules=Classic".to_owned()).unwrap()),
        2 => Change::Tuning(set(format!("gravity=0.{}", random.u8(3..8))).unwrap()),
        _ => {
            let mut level = history.start.level.cbor.value().unwrap();
            level
                .set(
                    &Path::parse("tiles[9]").unwrap(),
                    Value::Text(format!("#{}#", ["~", "."][random.usize(..2)].repeat(28)).into()),
                )
                .unwrap();
            Change::Level(crate::sim::Content::unnamed(&level).unwrap())
        }
    }
}

pub fn change_at_random(session: &mut Session, tick: Tick, random: &mut fastrand::Rng) {
    let mut history = History::clone(session.history());
    match random.u8(..8) {
        0 => {
            history.add_edit(Edit { tick, change: random_change(&history, random) });
            session.fork("edit", tick, history);
        }
        1 => {
            history.truncate(tick);
            push_random(&mut history.inputs, random, 150);
            session.fork("take", tick, history);
        }
        2 => session.history_mut().add_edit(Edit { tick, change: random_change(&history, random) }),
        3 => session.head = BranchId(random.usize(..session.branches.len())),
        4 if random.bool() => session.remove_branch(BranchId(random.usize(..session.branches.len()))),
        _ => {}
    }
}

#[test]
fn any_mix_of_seeks_edits_and_branches_equals_a_straight_replay() {
    for seed in 0..8 {
        let mut random = fastrand::Rng::with_seed(seed);
        let job = Job::default();
        let (mut session, mut timeline) = random_session(seed, 400, TINY);
        let mut cursor = Cursor::new(&timeline, ReadOptions::EVERYTHING, &job);
        for _ in 0..60 {
            change_at_random(&mut session, Tick(random.u32(..=timeline.history.last_tick().0)), &mut random);
            timeline = timeline.with_history(Arc::clone(session.history()));
            cursor.switch_to(&timeline);
            let far = Tick(random.u32(..=timeline.history.last_tick().0));
            for tick in [far, far - random.u32(1..20)] {
                cursor.seek(tick).unwrap();
                assert_eq!(
                    cursor.runner().save().unwrap(),
                    straight_replay(&timeline.history, tick),
                    "seed {seed}, tick {tick}"
                );
            }
            assert!((1..=TINY.0).contains(&timeline.store().used_bytes()));
            assert_eq!(timeline.mismatch(), None);
        }

        timeline.finalize(&mut session, &job).unwrap();
        let (reopened, ending) = file::decode(&file::encode(&session).unwrap()).unwrap();
        assert_eq!(ending, Ending::Complete);
        assert_eq!(text::read(&text::write(&reopened).unwrap()).unwrap(), reopened);
        assert_eq!((reopened.head, reopened.branches.len()), (session.head, session.branches.len()));
        for (before, after) in session.branches.iter().zip(&reopened.branches) {
            let timeline = Timeline::new(platformer(), Arc::clone(&after.history), TINY);
            let last = before.history.last_tick();
            let mut cursor = Cursor::new(&timeline, ReadOptions::default(), &job);
            cursor.seek(last).unwrap();
            assert_eq!(
                cursor.runner().save().unwrap(),
                straight_replay(&before.history, last),
                "seed {seed}, {}",
                after.name
            );
            assert_eq!(verify(&timeline, &job).status, Status::Ok, "seed {seed}, {}", after.name);
        }
    }
}

#[test]
fn a_cut_or_damaged_file_gives_a_true_beginning_or_a_refusal() {
    let (session, _) = random_session(3, 4_400, Budget::NONE);
    let bytes = file::encode(&session).unwrap();
    let whole = session.history();
    let cuts = (0..bytes.len()).map(|length| bytes[..length].to_vec());
    let flips = (0..bytes.len()).map(|offset| {
        let mut flipped = bytes.clone();
        flipped[offset] ^= 1 << (offset % 8);
        flipped
    });
    let mut lengths = std::collections::BTreeSet::new();
    for (read, ending) in cuts.chain(flips).filter_map(|bytes| file::decode(&bytes).ok()) {
        let history = read.history();
        assert_ne!(ending, Ending::Complete);
        assert_eq!(
            (history.shared_until(whole), history.checksums.first_difference(&whole.checksums)),
            (Some(history.last_tick()), None)
        );
        lengths.insert(history.last_tick().0);
    }
    assert_eq!(Vec::from_iter(lengths), [0, 4_096, 4_400]);
}

#[test]
fn an_optional_chunk_from_a_later_version_is_kept() {
    let (mut session, _) = random_session(1, 10, Budget::NONE);
    session.foreign.push(file::ForeignChunk { tag: *b"NEWS", payload: vec![1, 2, 3] });
    assert_eq!(file::decode(&file::encode(&session).unwrap()).unwrap().0, session);
}

#[test]
fn after_the_fields_change_the_shared_ones_are_compared_at_snapshots() {
    let (session, timeline) = random_session(2, 200, Budget::NONE);
    let recorded_with = |change: fn(&mut Fields)| {
        let mut history = History::clone(session.history());
        history.checksums.shape ^= 1;
        let Ok(Value::Struct(mut fields)) = history.keyframes[1].saved.state.value() else {
            panic!("the state is a struct")
        };
        change(&mut fields);
        history.keyframes[1].saved.state = CborValue::of(&Value::Struct(fields)).unwrap();
        verify(&timeline.with_history(Arc::new(history)), &Job::default())
    };
    assert_eq!(recorded_with(|fields| fields.push(("since_removed".into(), Value::int(1)))).status, Status::Ok);
    let verdict =
        recorded_with(|fields| fields.iter_mut().find(|(name, _)| name == "won").unwrap().1 = Value::Bool(true));
    assert_eq!(
        (verdict.status, verdict.evidence.unwrap().fields[0].path.to_string()),
        (Status::Diverged, "won".to_owned())
    );
}
