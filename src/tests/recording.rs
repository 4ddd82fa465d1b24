use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicI64, Ordering};

use serde::{Deserialize, Serialize};

use super::stub::Stub;
use crate::analysis::{Status, verify, verify_deeply};
use crate::base::Job;
use crate::session::Session;
use crate::session::file::{self, Ending};
use crate::sim::NativeBackend;
use crate::timeline::{Budget, Timeline};
use crate::{Game, Image, Input, Recorder, Setup, Spec, Tick};

fn play(game: &mut Recorder<Stub>, button: &str, ticks: u32) {
    for _ in 0..ticks {
        game.input(0).set_held(button, true);
        game.step().unwrap();
    }
}

fn load<G: Game>(path: &Path) -> (Session, Timeline) {
    let (session, _) = file::load(path).unwrap();
    let timeline = Timeline::new(NativeBackend::<G>::backend(), Arc::clone(session.history()), Budget::NONE);
    (session, timeline)
}

#[test]
fn rollback_replaces_ticks_and_unconfirmed_ones_stay_out() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.ticks");
    let mut game = Recorder::<Stub>::create(&path, Setup::default()).unwrap();
    play(&mut game, "add", 10);
    let checkpoint = game.checkpoint().unwrap();
    game.set_tuning(&100).unwrap();
    play(&mut game, "add", 70);
    let stale = game.checkpoint().unwrap();
    game.roll_back(&checkpoint).unwrap();
    play(&mut game, "ugly", 5);
    game.set_tuning(&1).unwrap();
    play(&mut game, "add", 80);
    assert!(game.roll_back(&stale).is_err());
    assert_eq!(game.state().count, 170);
    game.confirm(Tick(90));
    game.finish().unwrap();

    let (session, _) = load::<Stub>(&path);
    assert_eq!((session.history().last_tick(), session.history().edits().len()), (Tick(90), 1));
    crate::verify::<Stub>(folder.path()).unwrap();
}

#[test]
fn a_panic_is_in_the_file_before_anything_unwinds() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.ticks");
    // Never dropped, as after an abort.
    let game = Box::leak(Box::new(Recorder::<Stub>::create(&path, Setup::default()).unwrap()));
    play(game, "add", 20);
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| play(game, "panic", 1))).is_err());

    assert!(matches!(file::load(&path).unwrap().1, Ending::Open { .. }));
    let (session, timeline) = load::<Stub>(&path);
    let crash = session.history().crash.clone().unwrap();
    assert_eq!((crash.tick, crash.fault.message.as_str()), (Tick(21), "told to panic"));
    assert!(crash.fault.location.unwrap().starts_with("src/tests/stub.rs:"));
    assert_eq!(verify(&timeline, &Job::default()).status, Status::Reproduces);
}

/// Panics on its 70th step, whatever the input.
#[derive(Serialize, Deserialize)]
struct Fuse(u32);

#[derive(Serialize, Deserialize)]
enum Unreadable {
    #[serde(skip_deserializing)]
    Command,
}

impl Game for Fuse {
    type Level = ();
    type Tuning = ();
    type Command = Unreadable;

    fn spec() -> Spec<Self> {
        Spec::new("fuse")
    }

    fn new(_: &Setup<Self>) -> Self {
        Self(0)
    }

    fn step(&mut self, _: &Setup<Self>, _: &[Input<Unreadable>]) {
        self.0 += 1;
        assert!(self.0 < 70, "burnt down");
    }
}

#[test]
fn a_refused_step_leaves_no_trace_and_a_panic_is_followed_to_another_thread() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.ticks");
    let mut game = Recorder::<Fuse>::create(&path, Setup::default()).unwrap();
    for _ in 0..66 {
        game.step().unwrap();
    }
    game.input(0).send(Unreadable::Command);
    assert!(game.step().unwrap_err().to_string().contains("the command `Command`"));
    game.step().unwrap();
    assert!(std::thread::spawn(move || (0..9).for_each(|_| game.step().unwrap())).join().is_err());

    let (session, timeline) = load::<Fuse>(&path);
    let history = session.history();
    assert_eq!((history.crash.as_ref().unwrap().tick, history.checksums.next_tick()), (Tick(70), Tick(70)));
    assert_eq!(history.inputs.runs().count(), 1);
    assert_eq!(verify(&timeline, &Job::default()).status, Status::Reproduces);
}

#[test]
fn a_bug_report_holds_its_note_screenshot_and_state() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bug.ticks");
    let mut game = Recorder::<Stub>::in_memory(Setup::default()).unwrap();
    play(&mut game, "add", 7);
    game.report_bug(&path, "odd", Some(&Image::from_rgba(2, 1, &[1, 2, 3, 4, 5, 6, 7, 8]))).unwrap();

    let (session, _) = load::<Stub>(&path);
    let mark = &session.branch().marks[0];
    assert_eq!(
        (mark.tick, mark.text.as_str(), session.history().keyframes.last().unwrap().tick),
        (Tick(7), "odd", Tick(7))
    );
    assert_eq!(*mark.screenshot.as_ref().unwrap().image().unwrap().rgba, [1, 2, 3, 4, 5, 6, 7, 8]);
}

#[test]
fn thinning_a_long_recording_spares_the_states_of_its_reports() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("bug.ticks");
    let mut game = Recorder::<Stub>::in_memory(Setup::default()).unwrap();
    play(&mut game, "ugly", 7);
    game.report_bug(&path, "early", None).unwrap();
    play(&mut game, "ugly", 4_993);
    game.report_bug(&path, "late", None).unwrap();
    let (session, _) = load::<Stub>(&path);
    let ticks: Vec<_> = session.history().keyframes.iter().map(|keyframe| keyframe.tick.0).collect();
    assert_eq!(ticks, [0, 7, 1_024, 2_048, 3_072, 4_096, 5_000]);
}

/// Adds up its commands.
#[derive(Serialize, Deserialize)]
struct Till(u32);

#[derive(Serialize, Deserialize)]
enum Coin {
    Good(u32),
    #[serde(skip)]
    Bad,
}

impl Game for Till {
    type Level = ();
    type Tuning = ();
    type Command = Coin;

    fn spec() -> Spec<Self> {
        Spec::new("till")
    }

    fn new(_: &Setup<Self>) -> Self {
        Self(0)
    }

    fn step(&mut self, _: &Setup<Self>, inputs: &[Input<Coin>]) {
        self.0 += inputs[0]
            .commands()
            .iter()
            .map(|coin| if let Coin::Good(value) = coin { *value } else { 999 })
            .sum::<u32>();
    }
}

#[test]
fn a_command_that_cannot_be_recorded_takes_no_step_and_recording_goes_on() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.ticks");
    let mut game = Recorder::<Till>::create(&path, Setup::default()).unwrap();
    let mut steps = |coin: Option<Coin>| {
        if let Some(coin) = coin {
            game.input(0).send(coin);
        }
        game.step().is_ok()
    };
    let coins = [Some(Coin::Good(5)), Some(Coin::Bad), None, Some(Coin::Good(5)), Some(Coin::Good(5)), None];
    assert_eq!(coins.map(&mut steps), [true, false, true, true, true, true]);
    assert_eq!((game.tick(), game.state().0), (Tick(5), 15));
    game.finish().unwrap();
    crate::verify::<Till>(folder.path()).unwrap();
}

/// Keeps its real state in a static, as a wrapper round a C library would.
#[derive(Serialize, Deserialize)]
struct Wrapper(i64);

static LIBRARY: AtomicI64 = AtomicI64::new(0);

impl Game for Wrapper {
    type Level = ();
    type Tuning = ();
    type Command = ();

    fn spec() -> Spec<Self> {
        Spec::new("wrapper").single_threaded()
    }

    fn new(_: &Setup<Self>) -> Self {
        LIBRARY.store(0, Ordering::Relaxed);
        Self(0)
    }

    fn step(&mut self, _: &Setup<Self>, _: &[Input]) {
        self.0 = LIBRARY.fetch_add(1, Ordering::Relaxed) + 1;
    }

    fn restored(&mut self, _: &Setup<Self>) {
        LIBRARY.store(self.0, Ordering::Relaxed);
    }
}

#[test]
fn copies_of_a_single_threaded_game_take_turns_with_its_static() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("run.ticks");
    let mut game = Recorder::<Wrapper>::create(&path, Setup::default()).unwrap();
    for _ in 0..50 {
        game.step().unwrap();
    }
    game.finish().unwrap();
    assert_eq!(verify_deeply(&load::<Wrapper>(&path).1, None, &Job::default()).status, Status::Ok);
}

#[test]
fn a_recorded_panic_is_minimized_to_its_fatal_input() {
    use crate::analysis::minimize::{Goal, minimize};
    let mut session = Session::begin(&*NativeBackend::<Stub>::backend(), &Default::default()).unwrap().0;
    let parser = crate::session::script::ScriptParser { controls: &session.game.controls, backend: None, players: 1 };
    session.history_mut().inputs = parser.parse("40 add\n9\n1 add panic").unwrap();
    let timeline = Timeline::new(NativeBackend::<Stub>::backend(), Arc::clone(session.history()), Budget::NONE);
    timeline.finalize(&mut session, &Job::default()).unwrap();
    let timeline = timeline.with_history(Arc::clone(session.history()));
    let shortest =
        minimize(&timeline, &Goal::of(&session, &timeline).unwrap(), &Job::default(), |_| {}).unwrap().unwrap().history;
    assert_eq!(
        crate::session::script::lines(&shortest.inputs, &session.game.controls).collect::<Vec<_>>(),
        ["1 panic"]
    );
}
