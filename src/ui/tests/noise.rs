//! Values that change on nearly every tick.

use serde::{Deserialize, Serialize};

use super::Window;
use crate::analysis::indexer::{Query, QueryCollector, QueryResult};
use crate::analysis::scan;
use crate::base::{Job, Tick, TickRange};
use crate::game::PlayerInput;
use crate::model::Launch;
use crate::model::tests::launch;
use crate::session::{Session, file};
use crate::sim::{Catalog, NativeBackend, Overrides};
use crate::{Game, Input, Setup, Spec};

#[derive(Clone, Copy, Default, Serialize, Deserialize)]
enum Phase {
    #[default]
    Fetch,
    Execute,
}

#[derive(Default, Serialize, Deserialize)]
struct Console {
    cycle: u32,
    cpu: Phase,
    bus: Phase,
    /// Flickers for a while, as a bug might make it.
    screen: Phase,
}

impl Game for Console {
    type Level = ();
    type Tuning = ();
    type Command = ();

    fn spec() -> Spec<Self> {
        Spec::new("console").machine("bus")
    }

    fn new(_: &Setup<Self>) -> Self {
        Self::default()
    }

    fn step(&mut self, _: &Setup<Self>, _: &[Input]) {
        self.cycle += 1;
        self.cpu = if self.cycle.is_multiple_of(2) { Phase::Fetch } else { Phase::Execute };
        self.bus = self.cpu;
        if (200..400).contains(&self.cycle) {
            self.screen = self.cpu;
        }
    }
}

fn open_console() -> Window {
    let backend = NativeBackend::<Console>::backend();
    let (mut session, _) = Session::begin(&*backend, &Overrides::default()).unwrap();
    session.history_mut().inputs.push(&[PlayerInput::default()], 600);
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("console.ticks");
    std::fs::write(&path, file::encode(&session).unwrap()).unwrap();
    let mut window = Window::start(Launch { catalog: Catalog::of(vec![backend]), ..launch(Some(&path)) });
    window.settle();
    window
}

#[test]
fn a_noisy_value_gets_a_lane_and_log_rows_only_if_asked_for() {
    let mut window = open_console();
    window.click("Events");
    assert!(window.shows("Lane bus"));
    assert!(window.shows("1: bus Fetch to Execute"));
    assert!(window.shows("Lane screen"));
    assert!(!window.shows("Lane cpu"));
    assert!(!window.shows("cpu Fetch to Execute"));
    assert!(window.shows("Left out for changing on nearly every tick: 1 value."));

    window.click("Add a lane");
    window.click("cpu");
    assert!(window.shows("Lane cpu"));
    assert!(!window.shows("Left out for changing"));
}

#[test]
fn a_noisy_value_is_judged_anew_when_the_past_is_cut() {
    let source = open_console().work().source().clone();
    let mut result = QueryResult::blank(&Query::Overview);
    // Returns the noisy machines, and the transitions that are kept.
    let mut index = |cut: Option<u32>, last: u32| {
        result.truncate(Tick(cut.unwrap_or(0)));
        let range = TickRange::new(Tick(cut.map_or(0, |cut| cut + 1)), Tick(last));
        let collector = QueryCollector::new(&[Query::Overview], &source);
        let append = |_, pieces: Vec<_>| pieces.into_iter().for_each(|piece| result.append(piece));
        scan(&source, range, &Job::default(), collector, append).unwrap();
        let QueryResult::Overview(overview) = &result else { panic!("a result follows its query") };
        (overview.noisy_machines().len(), overview.transitions.ticks.len())
    };
    assert_eq!(index(None, 150), (1, 150 + 100));
    assert_eq!(index(Some(120), 130), (1, 130 + 100));
    assert_eq!(index(Some(50), 60), (0, 60 + 60));
    assert_eq!(index(Some(60), 150), (1, 150 + 100));
}
