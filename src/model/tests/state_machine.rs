//! Random sequences of what a user does, with two things checked after each step:
//!
//! - the frame shows what a straight replay of the head gives;
//! - no recorded tick is lost, unless the user deleted its branch or chose to discard it.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicU32, Ordering};
use std::time::{Duration, Instant};

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use proptest_state_machine::{ReferenceStateMachine, StateMachineTest, prop_state_machine};

use super::{TIMEOUT, TestPlatform, launch, sample};
use crate::base::Direction::{self, Backwards, Forwards};
use crate::base::{Tick, TickRange};
use crate::game::{LevelRequest, Observation, PlayerInput};
use crate::model::{
    Command, FilePurpose, Gesture, InputDevice, InputEdit, Launch, Model, ModelEvent, OpenTarget, Severity, Stroke,
    Workspace, WorkspaceCommand,
};
use crate::session::{BranchId, Breakpoint, Inputs, Revision, RevisionScope, Session, file};
use crate::sim::Overrides;

prop_state_machine! {
    #![proptest_config(Config { cases: 40, rng_seed: RngSeed::Fixed(9), failure_persistence: None, max_shrink_iters: 200, ..Config::default() })]
    #[test]
    fn no_recorded_tick_is_lost_and_the_frame_is_that_of_a_straight_replay(sequential 10..50 => Driver);
}

#[derive(Clone, Debug)]
enum UserStep {
    /// All at once, so that the later ones meet work that is under way.
    Commands(Vec<WorkspaceCommand>),
    Play {
        ticks: u32,
        button: usize,
    },
    DeleteBranch(usize),
    Save,
    Reopen(Answer),
    NewGame(Answer),
}

/// To "save your work first?".
#[derive(Clone, Copy, Debug, PartialEq)]
enum Answer {
    Save,
    Discard,
    Cancel,
}

fn direction() -> impl Strategy<Value = Direction> {
    prop_oneof![2 => Just(Backwards), 1 => Just(Forwards)]
}

fn revision() -> impl Strategy<Value = Revision> {
    let assignment = |text: String| vec![text.parse().unwrap()];
    let level = |name: &str| crate::tests::platformer().load_level(&LevelRequest::new(name.as_ref())).0.unwrap();
    prop_oneof![
        3 => (3..7).prop_map(move |tenths| Revision::Tuning(assignment(format!("gravity=0.{tenths}")), None)),
        2 => (30..400).prop_map(move |x| Revision::State(assignment(format!("player.x={x}")))),
        1 => prop::sample::select(&["#Meadow", "#Mine", "#Tower"][..]).prop_map(move |name| Revision::Level(level(name))),
    ]
}

fn command() -> impl Strategy<Value = WorkspaceCommand> {
    use WorkspaceCommand::*;
    let tick = || (1..300u32).prop_map(Tick);
    let branch = || (0..3usize).prop_map(BranchId);
    let gesture = || prop::sample::select(&[Gesture::Begins, Gesture::Continues][..]);
    let input_edit = prop_oneof![
        (tick(), 0..3usize).prop_map(|(tick, button)| InputEdit::Paint {
            ticks: TickRange::new(tick, tick + 20),
            player: 0,
            stroke: Stroke::Button(button, true)
        }),
        (tick(), 0..3u32, 0..3u32).prop_map(|(first, removed, added)| {
            let mut inputs = Inputs::new(1);
            inputs.push(&[], added);
            InputEdit::Splice { first, removed, inputs }
        }),
    ];
    let plain = [AddMark, BeginReport(None), ToggleBreakpoints, RemoveBreakpoint(0), StopComparing(None), Pause];
    prop_oneof![
        3 => tick().prop_map(Seek),
        5 => direction().prop_map(Undo),
        4 => (revision(), gesture()).prop_map(|(revision, gesture)| Revise(revision, gesture)),
        2 => (input_edit, gesture()).prop_map(|(edit, gesture)| EditInputs(edit, gesture)),
        2 => branch().prop_map(SwitchBranch),
        1 => branch().prop_map(CompareWith),
        1 => (branch(), any::<u64>().no_shrink()).prop_map(|(id, number)| RenameBranch(id, format!("variant {number}"))),
        1 => direction().prop_map(Step),
        1 => direction().prop_map(ContinueToHit),
        1 => direction().prop_map(PlayOrPause),
        1 => (0..3).prop_map(|speed| AddBreakpoint(Breakpoint::on(&format!("held(player.vy > {speed}, 2)")))),
        1 => prop::sample::select(&[RevisionScope::FromNowOn, RevisionScope::WholeRun][..]).prop_map(SetRevisionScope),
        2 => prop::sample::select(plain.to_vec()),
    ]
}

/// Its state is whether the test begins on a file, and not with a new game.
struct User;

impl ReferenceStateMachine for User {
    type State = bool;
    type Transition = UserStep;

    fn init_state() -> BoxedStrategy<bool> {
        any::<bool>().boxed()
    }

    fn transitions(_: &bool) -> BoxedStrategy<UserStep> {
        let answer = || prop::sample::select(&[Answer::Save, Answer::Discard, Answer::Cancel][..]);
        prop_oneof![
            16 => prop::collection::vec(command(), 1..4).prop_map(UserStep::Commands),
            8 => (1..40u32, 0..3usize).prop_map(|(ticks, button)| UserStep::Play { ticks, button }),
            1 => (0..3usize).prop_map(UserStep::DeleteBranch),
            1 => Just(UserStep::Save),
            1 => answer().prop_map(UserStep::Reopen),
            1 => answer().prop_map(UserStep::NewGame),
        ]
        .boxed()
    }

    fn apply(state: bool, _: &UserStep) -> bool {
        state
    }
}

/// The button that is held.
struct OneButton(usize);

impl InputDevice for OneButton {
    fn has_fresh_press(&self) -> bool {
        false
    }

    fn take_inputs(&mut self, players: usize, _: bool) -> Vec<PlayerInput> {
        let mut input = PlayerInput::default();
        input.controller.hold(self.0, true);
        vec![input; players]
    }
}

struct Driver {
    model: Model,
    device: OneButton,
    /// Time passes only when the test says so.
    clock_ticks: Arc<AtomicU32>,
    /// The runs that the open session must have.
    recorded: Vec<Inputs>,
    /// Those that the last saved file must have.
    saved: Option<(PathBuf, Vec<Inputs>)>,
    folder: tempfile::TempDir,
}

fn has_run(session: &Session, run: &Inputs) -> bool {
    session.branches.iter().any(|branch| branch.history.until(run.last_tick()).inputs == *run)
}

impl Driver {
    fn work(&self) -> &Workspace {
        self.model.workspace.as_ref().unwrap()
    }

    fn session(&self) -> &Session {
        self.work().session().unwrap()
    }

    fn settle(&mut self) {
        let began = Instant::now();
        loop {
            self.model.update(&mut self.device);
            let has_opened = self.model.take_events().contains(&ModelEvent::Opened);
            let is_busy = self.model.workspace.as_ref().is_none_or(Workspace::is_busy);
            if !has_opened && !is_busy && self.model.file_jobs.progress().is_none() {
                return;
            }
            assert!(began.elapsed() < TIMEOUT, "the model never came to rest");
            std::thread::sleep(Duration::from_micros(200));
        }
    }

    fn play(&mut self, ticks: u32) {
        if !self.work().is_live() {
            self.model.apply(WorkspaceCommand::TakeOver);
        } else if self.work().playback().is_paused() {
            self.model.apply(WorkspaceCommand::PlayOrPause(Forwards));
        }
        // Time that is owed beyond a few ticks would be dropped.
        for _ in 0..ticks.div_ceil(5) {
            self.model.update(&mut self.device);
            self.clock_ticks.fetch_add(5, Ordering::Relaxed);
        }
        self.settle();
        self.recorded.push(self.session().history().inputs.clone());
    }

    fn save(&mut self) {
        let path = match self.work().document.path() {
            Some(own) => own.to_owned(),
            None => crate::base::files::unused_path(self.folder.path(), "saved", &["ticks"]),
        };
        let has_file = self.work().document.path().is_some();
        self.model.apply(if has_file { Command::Save } else { Command::UseFile(FilePurpose::Save, path.clone()) });
        self.settle();
        assert!(!self.model.has_unsaved_work());
        self.saved = Some((path, self.recorded.clone()));
    }

    /// Returns whether it was opened.
    fn open(&mut self, target: OpenTarget, answer: Answer) -> bool {
        self.model.apply(Command::Open(target));
        let Some(ModelEvent::AskToSave(next)) = self.model.take_events().pop() else {
            let in_file = self.work().document.path().map(|path| file::load(path).unwrap().0);
            for run in self.recorded.iter().filter(|run| run.last_tick() > Tick::ZERO) {
                assert!(
                    in_file.as_ref().is_some_and(|session| has_run(session, run)),
                    "play was dropped without a question"
                );
            }
            return true;
        };
        match answer {
            Answer::Cancel => return false,
            Answer::Discard => self.model.apply(Command::DiscardThen(Box::new(next))),
            Answer::Save => {
                self.save();
                self.model.apply(next);
            }
        }
        true
    }

    fn check_frame(&self) {
        let work = self.work();
        let history = self.session().history();
        let monitor = &mut crate::sim::Monitor::new(&crate::base::Job::default());
        let mut game = crate::tests::platformer().start(&history.start, Observation::Off, monitor).unwrap();
        for tick in (0..=work.playhead().0).map(Tick) {
            if tick > Tick::ZERO {
                game.step(history.inputs.at(tick), Observation::Off, monitor).unwrap();
            }
            let checksum = game.checksum(history.hash, monitor).unwrap();
            assert_ne!(history.checksums.agrees(tick, checksum), Some(false), "at tick {tick}");
            for edit in history.edits_at(tick) {
                game.apply(&edit.change, monitor).unwrap();
            }
        }
        let frame = work.frame().unwrap();
        assert_eq!(frame.tick, work.playhead());
        assert_eq!(frame.now.state, work.source().schema().present(game.state().tree()));
    }
}

impl StateMachineTest for Driver {
    type SystemUnderTest = Self;
    type Reference = User;

    fn init_test(begins_on_a_file: &bool) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("opened.ticks");
        std::fs::copy(sample("ladder-top.ticks"), &path).unwrap();
        let launch = Launch {
            demo: None,
            data_folder: folder.path().join("data"),
            ..launch(begins_on_a_file.then_some(&*path))
        };
        let clock_ticks = Arc::new(AtomicU32::new(0));
        let clock = Arc::clone(&clock_ticks);
        let model =
            Model::new(launch, TestPlatform::with_clock(move || f64::from(clock.load(Ordering::Relaxed)) / 30.0));
        let mut driver = Self { model, device: OneButton(0), clock_ticks, recorded: Vec::new(), saved: None, folder };
        driver.settle();
        if *begins_on_a_file {
            driver.recorded.push(driver.session().history().inputs.clone());
            driver.saved = Some((path, driver.recorded.clone()));
        }
        driver
    }

    fn apply(mut driver: Self, _: &bool, step: UserStep) -> Self {
        match step {
            UserStep::Commands(commands) => {
                for command in commands {
                    driver.model.apply(command);
                    driver.model.update(&mut driver.device);
                }
            }
            UserStep::Play { ticks, button } => {
                driver.device = OneButton(button);
                driver.play(ticks);
            }
            UserStep::DeleteBranch(index) => {
                let deleted = driver.session().branches.get(index).map(|branch| branch.history.clone());
                driver.model.apply(WorkspaceCommand::RemoveBranch(BranchId(index)));
                driver
                    .recorded
                    .retain(|run| deleted.as_ref().is_none_or(|history| history.until(run.last_tick()).inputs != *run));
            }
            UserStep::Save => driver.save(),
            UserStep::Reopen(answer) => {
                if let Some((path, _)) = driver.saved.clone()
                    && driver.open(OpenTarget::File(path.clone()), answer)
                {
                    let (last_path, runs) = driver.saved.clone().unwrap();
                    driver.recorded = if last_path == path { runs } else { Vec::new() };
                }
            }
            UserStep::NewGame(answer) => {
                if driver.open(driver.work().new_game(Overrides::default()), answer) {
                    driver.recorded.clear();
                }
            }
        }
        driver.settle();
        driver
    }

    fn check_invariants(driver: &Self, _: &bool) {
        for run in &driver.recorded {
            assert!(has_run(driver.session(), run), "a run of {} ticks is lost", run.last_tick());
        }
        if let Some((path, runs)) = &driver.saved {
            let (session, _) = file::load(path).unwrap();
            assert!(runs.iter().all(|run| has_run(&session, run)), "the saved file lacks a run");
        }
        let error = driver.model.notices.iter().find(|notice| notice.severity == Severity::Error);
        assert!(error.is_none(), "{error:?}");
        driver.check_frame();
    }
}
