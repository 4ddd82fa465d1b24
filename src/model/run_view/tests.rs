//! The order in which a run is indexed. Nothing here is timed: each test holds work up, and looks at what is done.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde::{Deserialize, Serialize};

use super::{Detail, FrameRequest, Motion, Priority, QueryKey, RunView, WantedQuery};
use crate::analysis::indexer::Query;
use crate::analysis::{Collector, scan};
use crate::base::{Gate, Hold, Job, Tick};
use crate::condition::Expression;
use crate::game::PlayerInput;
use crate::inspect::Projection;
use crate::model::tests::{TIMEOUT, TestPlatform};
use crate::session::Session;
use crate::sim::{NativeBackend, Overrides, TickContext};
use crate::source::Source;
use crate::timeline::{Budget, ReadOptions, Timeline};
use crate::{Game, Input, Scene, Setup, Spec};

const LAST_TICK: Tick = Tick(2_000);
static MAY_DRAW: AtomicBool = AtomicBool::new(false);

#[derive(Serialize, Deserialize)]
struct Counter {
    count: u32,
}

impl Game for Counter {
    type Level = ();
    type Tuning = ();
    type Command = ();

    fn spec() -> Spec<Self> {
        Spec::new("counter")
    }

    fn new(_: &Setup<Self>) -> Self {
        Self { count: 0 }
    }

    fn step(&mut self, _: &Setup<Self>, _: &[Input]) {
        self.count += 1;
    }

    fn draw(&self, _: &Setup<Self>, _: &mut Scene) {
        while !MAY_DRAW.load(Ordering::Relaxed) {
            std::thread::yield_now();
        }
    }
}

struct Rig {
    view: RunView,
    source: Source,
    queries: Vec<WantedQuery>,
}

fn plot() -> QueryKey {
    QueryKey::Curve("count".to_owned())
}

impl Rig {
    fn new() -> Self {
        let backend = NativeBackend::<Counter>::backend();
        let (mut session, _) = Session::begin(&*backend, &Overrides::default()).unwrap();
        session.history_mut().inputs.push(&[PlayerInput::default()], LAST_TICK.0);
        let budget = Budget::megabytes(16);
        let source = Source::Replay(Timeline::new(backend, Arc::clone(session.history()), budget));
        let view = RunView::new(&source, budget, &TestPlatform::with_clock(|| 0.0));
        let count = Expression::parse("count", source.symbols()).unwrap();
        let queries = vec![
            WantedQuery::new(QueryKey::Overview, Query::Overview, Priority::Automatic),
            WantedQuery::new(plot(), Query::Curve(count), Priority::User),
        ];
        Self { view, source, queries }
    }

    fn ask(&mut self) {
        self.view.index(&self.queries, &self.source, self.source.span());
    }

    /// Takes in results, but starts and resumes nothing.
    #[track_caller]
    fn collect_until(&mut self, is_done: impl Fn(&Self) -> bool) {
        let began = Instant::now();
        while !is_done(self) {
            assert!(began.elapsed() < TIMEOUT);
            self.view.indexer.collect();
            std::thread::yield_now();
        }
    }

    /// Of the overview, and of the plot.
    fn covered(&self) -> [Option<Tick>; 2] {
        [QueryKey::Overview, plot()].map(|query_key| self.view.indexer.covered(&query_key))
    }

    fn gates(&self) -> impl Iterator<Item = &Gate> {
        self.view.indexer.passes.iter().map(|(_, pass)| &pass.gate)
    }

    /// Runs whichever pass is the more urgent to its end.
    fn finish_a_pass(&mut self) {
        self.ask();
        self.collect_until(|rig| rig.gates().all(Gate::is_holding_anyone_up));
    }
}

#[test]
fn the_users_queries_are_answered_before_the_overview() {
    let mut rig = Rig::new();
    rig.finish_a_pass();
    assert_eq!(rig.covered(), [None, Some(LAST_TICK)]);
    assert!((0.49..0.51).contains(&rig.view.indexer.progress(rig.source.span()).unwrap()));
    rig.finish_a_pass();
    assert_eq!(rig.covered(), [Some(LAST_TICK); 2]);
}

#[test]
fn the_overview_of_the_ticks_on_screen_comes_before_the_rest_of_the_users_queries() {
    for (last_tick_shown, expected) in [(500, [Some(LAST_TICK), Some(Tick(1_000))]), (1_500, [None, Some(LAST_TICK)])] {
        let mut rig = Rig::new();
        rig.finish_a_pass();
        rig.view.indexer.truncate(Some(Tick(1_000)));
        rig.view.indexer.last_tick_shown = Some(Tick(last_tick_shown));
        rig.finish_a_pass();
        assert_eq!(rig.covered(), expected, "with the lanes ending at {last_tick_shown}");
    }
}

#[test]
fn indexing_waits_while_the_frame_worker_has_a_request() {
    let mut rig = Rig::new();
    rig.view.request_frame(FrameRequest {
        freshness: crate::game::scene::Freshness::Exact,
        source: rig.source.clone(),
        motion: Motion::Seek(Tick(5)),
        armed_breakpoints: Arc::default(),
        watches: Arc::default(),
        area: None,
        detail: Detail::Quick,
        wants_visual_log: false,
        trajectory: None,
    });
    rig.ask();
    rig.collect_until(|rig| rig.view.worker.gate.is_holding_anyone_up() || rig.covered() != [None; 2]);
    assert_eq!(rig.covered(), [None; 2]);
    MAY_DRAW.store(true, Ordering::Relaxed);
    rig.collect_until(|rig| rig.covered()[1] == Some(LAST_TICK));
}

#[test]
fn a_scan_that_is_under_way_waits_at_a_gate_and_then_goes_on() {
    let source = Rig::new().source;
    let gate = Gate::default();
    let job = Job::default().behind(vec![gate.clone()]);
    let hold = Mutex::new(None);
    let closer = GateCloser { gate: &gate, hold: &hold };
    std::thread::scope(|scope| {
        let work = || scan(&source, source.span(), &job, closer, |_, ()| {});
        let scanning = scope.spawn(work);
        while !(scanning.is_finished() || gate.is_holding_anyone_up()) {
            std::thread::yield_now();
        }
        assert!(!scanning.is_finished());
        hold.lock().unwrap().take();
        assert_eq!(scanning.join().unwrap(), Ok(()));
    });
}

/// Closes the gate on tick 100.
struct GateCloser<'a> {
    gate: &'a Gate,
    hold: &'a Mutex<Option<Hold>>,
}

impl Collector for GateCloser<'_> {
    type Piece = ();

    fn read_options(&self) -> ReadOptions {
        Default::default()
    }

    fn paths(&self) -> Option<Projection> {
        None
    }

    fn look_back(&self) -> u32 {
        0
    }

    fn warm_up(&mut self, _: &TickContext<'_>) {}

    fn visit(&mut self, context: &TickContext<'_>) {
        if context.tick == Tick(100) {
            *self.hold.lock().unwrap() = Some(self.gate.close());
        }
    }

    fn take(&mut self) {}
}
