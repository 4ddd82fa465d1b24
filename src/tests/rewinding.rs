//! Stepping back in a game whose snapshots are costly enough for a second thread to help.

use std::sync::Arc;
use std::thread;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::base::{Job, Tick};
use crate::game::Frame;
use crate::inspect::{Document, Path, Value};
use crate::session::{Edit, History, Session};
use crate::sim::{Change, Hosted, Overrides};
use crate::timeline::{Budget, Cursor, Needs, Timeline};
use crate::{Game, Input, Setup, Spec, event};

const LAST_TICK: u32 = 300;

#[derive(Default, Serialize, Deserialize)]
struct Heavy<const IS_SINGLE_THREADED: bool> {
    count: u32,
}

impl<const IS_SINGLE_THREADED: bool> Clone for Heavy<IS_SINGLE_THREADED> {
    fn clone(&self) -> Self {
        thread::sleep(Duration::from_micros(100));
        Self { count: self.count }
    }
}

impl<const IS_SINGLE_THREADED: bool> Game for Heavy<IS_SINGLE_THREADED> {
    type Level = ();
    type Tuning = ();
    type Command = ();

    fn spec() -> Spec<Self> {
        let spec = Spec::new("heavy").clone_snapshots();
        if IS_SINGLE_THREADED { spec.single_threaded() } else { spec }
    }

    fn new(_: &Setup<Self>) -> Self {
        Self::default()
    }

    fn step(&mut self, _: &Setup<Self>, _: &[Input]) {
        // Long enough for any clock to see.
        thread::sleep(Duration::from_micros(1));
        self.count += 1;
        if thread::current().name() == Some("tickscope scout") { event!("scouted") } else { event!("walked") }
    }
}

fn cursor_at_the_end<G: Game>() -> Cursor {
    let engine = Hosted::<G>::engine();
    let (mut session, _) = Session::begin(&*engine, &Overrides::default()).unwrap();
    session.history_mut().inputs.push(&[Frame::default()], LAST_TICK);
    let timeline = Timeline::new(engine, Arc::clone(session.history()), Budget::megabytes(1));
    let mut cursor = Cursor::new(&timeline, Needs::EVERYTHING, &Job::default());
    cursor.seek(Tick(LAST_TICK)).unwrap();
    cursor
}

/// Checks the count there, and says whether the other thread made the move.
fn go_back(cursor: &mut Cursor, tick: u32, count: u32) -> bool {
    cursor.seek(Tick(tick)).unwrap();
    let moment = cursor.moment();
    assert_eq!((moment.tick, moment.state.tree()), (Tick(tick), Value::of(&Heavy::<false> { count })));
    moment.log.events[0].name == "scouted"
}

#[test]
fn every_second_step_back_is_taken_on_another_thread_unless_the_game_forbids_it() {
    let scouted = |mut cursor: Cursor| (1..LAST_TICK).rev().filter(|tick| go_back(&mut cursor, *tick, *tick)).count();
    assert_eq!(scouted(cursor_at_the_end::<Heavy<false>>()), 149);
    assert_eq!(scouted(cursor_at_the_end::<Heavy<true>>()), 0);
}

#[test]
fn a_step_back_that_was_taken_ahead_is_not_used_after_an_edit_or_for_another_tick() {
    let mut cursor = cursor_at_the_end::<Heavy<false>>();
    assert_eq!(
        [299, 298, 297, 296, 290].map(|tick| go_back(&mut cursor, tick, tick)),
        [false, false, true, false, false]
    );

    let mut history = History::clone(&cursor.timeline().history);
    let change = Change::state(Path::parse("count").unwrap(), Document::of(&1_000).unwrap());
    history.add_edit(Edit { tick: Tick::ZERO, change });
    cursor.switch_to(&cursor.timeline().with_history(Arc::new(history)));
    assert!(!go_back(&mut cursor, 290, 1_290));
    assert!(!go_back(&mut cursor, 284, 1_284));
}
