//! Saving a source file, and being back on the same tick in the new build.

use std::fs;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{TIMEOUT, TestPlatform};
use crate::base::Direction::Forwards;
use crate::base::{Job, Tick};
use crate::game::PlayerInput;
use crate::inspect::Value;
use crate::model::{Command, InputDevice, Launch, Model, Notice, Workspace, WorkspaceCommand, persistent_notices};
use crate::project::Project;
use crate::session::{Breakpoint, Session, file};
use crate::sim::Overrides;
use crate::tests::child;
use crate::timeline::{Budget, Timeline};

const BUG: Tick = Tick(501);

struct NoKeys;

impl InputDevice for NoKeys {
    fn has_fresh_press(&self) -> bool {
        false
    }

    fn take_inputs(&mut self, players: usize, _: bool) -> Vec<PlayerInput> {
        vec![PlayerInput::default(); players]
    }
}

struct Developer {
    model: Model,
    folder: tempfile::TempDir,
}

impl Developer {
    /// With a session of the first build, at the question of trust.
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let backend = child::start(folder.path(), "1").games.remove(0);
        let (mut session, _) = Session::begin(&*backend, &Overrides::default()).unwrap();
        session.history_mut().inputs.push(&[], 700);
        let timeline = Timeline::new(backend, Arc::clone(session.history()), Budget::NONE);
        timeline.finalize(&mut session, &Job::default()).unwrap();
        fs::write(folder.path().join("run.ticks"), file::encode(&session).unwrap()).unwrap();
        Self::open(folder)
    }

    fn open(folder: tempfile::TempDir) -> Self {
        let launch = Launch {
            project: Some(Project::load(folder.path()).unwrap()),
            file: Some(folder.path().join("run.ticks")),
            tick: Some(Tick(450)),
            data_folder: folder.path().join("data"),
            budget: Budget::megabytes(64),
            ..Launch::default()
        };
        Self { model: Model::new(launch, TestPlatform::with_clock(|| 0.0)), folder }
    }

    fn stopped_on_the_bug() -> Self {
        let mut developer = Self::new();
        developer.accept("Do you trust it?", "Trust and run");
        developer.wait_until(|model| model.workspace.is_some());
        assert_eq!(developer.work().playhead(), Tick(450));
        developer.model.apply(WorkspaceCommand::AddBreakpoint(Breakpoint::on("level > 500")));
        developer.model.apply(WorkspaceCommand::ContinueToHit(Forwards));
        developer.wait_until(|model| model.workspace.as_ref().unwrap().playhead() == BUG);
        developer
    }

    fn work(&self) -> &Workspace {
        self.model.workspace.as_ref().unwrap()
    }

    fn shown(&self, field: &str) -> Option<Value> {
        self.work().frame().unwrap().now.state.field(field).cloned()
    }

    #[track_caller]
    fn wait_until(&mut self, is_done: impl Fn(&Model) -> bool) {
        let began = Instant::now();
        loop {
            self.model.update(&mut NoKeys);
            self.model.take_events();
            if is_done(&self.model) && !self.model.workspace.as_ref().is_some_and(Workspace::is_busy) {
                return;
            }
            assert!(
                began.elapsed() < TIMEOUT,
                "{:?} {:?}",
                persistent_notices(&self.model, self.model.workspace.as_ref()),
                self.model.notices
            );
            std::thread::sleep(Duration::from_millis(1));
        }
    }

    #[track_caller]
    fn notice(&mut self, words: &str) -> Notice {
        let find = |model: &Model| {
            persistent_notices(model, model.workspace.as_ref()).into_iter().find(|notice| notice.text.contains(words))
        };
        self.wait_until(|model| find(model).is_some());
        find(&self.model).unwrap()
    }

    #[track_caller]
    fn accept(&mut self, words: &str, label: &str) {
        let notice = self.notice(words);
        let offer = notice.offers.iter().find(|(own, _)| *own == label);
        self.model.apply(offer.unwrap_or_else(|| panic!("{notice:?}")).1.clone());
    }

    fn save_source(&self, source: &str) {
        fs::write(self.folder.path().join("source"), source).unwrap();
    }
}

#[test]
fn a_fix_comes_back_on_the_same_tick_after_a_build_that_failed() {
    let mut developer = Developer::stopped_on_the_bug();
    developer.save_source("broken");
    let error = developer.notice("source, line 4, column 2: ");
    assert!(error.text.ends_with("that is no tank. The old build runs on."));
    assert_eq!(developer.shown("level"), Some(Value::int(501)));

    developer.save_source("2");
    developer.notice("Fixed in this build");
    developer.notice("first differs from the old at tick 501");
    assert_eq!(developer.work().frame().unwrap().tick, BUG);
    assert_eq!(developer.shown("level"), Some(Value::int(500)));
    assert_eq!(developer.work().annotations().breakpoints.len(), 1);

    developer.save_source("1");
    developer.notice("Still in this build");
}

#[test]
fn a_fix_may_add_a_field() {
    let mut developer = Developer::stopped_on_the_bug();
    developer.save_source("wider");
    developer.notice("Fixed in this build");
    assert_eq!(developer.work().frame().unwrap().tick, BUG);
    assert_eq!(developer.shown("spilt"), Some(Value::int(1)));
}

#[test]
fn a_build_that_leaves_the_run_early_is_no_fix_until_it_starts_from_the_old_state() {
    let mut developer = Developer::stopped_on_the_bug();
    developer.save_source("3");
    developer.accept("Not known to be fixed", "Start from the snapshot");
    developer.notice("This branch begins with the state of tick");
    assert_eq!(developer.shown("level"), Some(Value::int(500)));
    assert_eq!(developer.work().session().unwrap().branches.len(), 2);
}

#[test]
fn output_is_logged_once_at_its_tick_however_often_that_is_replayed() {
    let mut developer = Developer::stopped_on_the_bug();
    for tick in [199, 200, 0, 650, 201] {
        developer.model.apply(WorkspaceCommand::Seek(Tick(tick)));
        developer.wait_until(|_| true);
    }
    let output = &developer.work().indexer().overview().unwrap().output;
    assert_eq!(output.ticks, [200, 400, 600].map(Tick));
    assert_eq!(output.line(1).subject, "filled to 400");
}

#[test]
fn a_child_that_fails_to_start_leaves_the_session_open() {
    let mut developer = Developer::stopped_on_the_bug();
    developer.save_source("nonsense");
    assert!(developer.notice("before it connected").output.contains("no game is called nonsense"));
    assert_eq!(developer.shown("level"), Some(Value::int(501)));
}

#[test]
fn trust_is_asked_once_and_again_when_the_commands_change() {
    let mut developer = Developer::new();
    assert!(developer.notice("Do you trust it?").output.contains("tests::child::serve"));
    assert!(developer.model.project.as_ref().is_some_and(|feed| !feed.is_building()));
    developer.model.apply(Command::TrustProject);
    developer.wait_until(|model| model.workspace.is_some());

    let mut developer = Developer::open(developer.folder);
    developer.wait_until(|model| model.workspace.is_some());
    fs::write(developer.folder.path().join("tickscope.ron"), "(run: [\"./other\"])").unwrap();
    assert_eq!(developer.notice("Do you trust it?").output, "run: ./other");
}
