//! The search for slow games, on a fast one that is said to be slow, and counted in ticks.

use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Goal, Minimizer, Trials};
use crate::base::Job;
use crate::condition::Expression;
use crate::game::PlayerInput;
use crate::session::Session;
use crate::sim::{NativeBackend, Overrides};
use crate::timeline::{Budget, Timeline};
use crate::{Game, Input, Setup, Spec};

const RUN_TICKS: u32 = 2_000;

#[derive(Serialize, Deserialize)]
struct Mine {
    turn: u32,
    gems: u32,
}

impl Game for Mine {
    type Level = ();
    type Tuning = ();
    type Command = ();

    fn spec() -> Spec<Self> {
        Spec::new("mine").button("dig", &[]).button("whistle", &[])
    }

    fn new(_: &Setup<Self>) -> Self {
        Self { turn: 0, gems: 0 }
    }

    fn step(&mut self, _: &Setup<Self>, inputs: &[Input]) {
        self.turn += 1;
        self.gems += u32::from(inputs[0].held("dig"));
    }
}

struct Outcome {
    /// The length of each run that was reported.
    reports: Vec<u32>,
    cost: super::Cost,
    effort: u64,
}

/// Of a run that whistles at random and digs on every hundredth turn.
fn minimize_as_slow(condition: &str) -> Outcome {
    let backend = NativeBackend::<Mine>::backend();
    let (mut session, _) = Session::begin(&*backend, &Overrides::default()).unwrap();
    let mut random = fastrand::Rng::with_seed(1);
    for turn in 1..=RUN_TICKS {
        let mut input = PlayerInput::default();
        input.controller.hold(0, turn % 100 == 0);
        input.controller.hold(1, random.bool());
        session.history_mut().inputs.push(&[input], 1);
    }
    let timeline = Timeline::new(backend, Arc::clone(session.history()), Budget::NONE);
    let goal = Goal { condition: Some(Expression::condition(condition, timeline.symbols()).unwrap()), given: None };
    let job = Job::default();
    let mut trials = Trials::begin(&timeline, &goal, &job).unwrap().unwrap();
    trials.slow_tick = Some(Duration::from_millis(4));
    let effort_before = trials.effort();
    let mut reports = Vec::new();
    let mut report = |history: crate::session::History| reports.push(history.last_tick().0);
    let mut search = Minimizer::new(trials, &job, &mut report);
    search.run();
    let cost = search.trials.cost();
    let effort = search.trials.effort() - effort_before;
    Outcome { reports, cost, effort }
}

#[test]
fn a_slow_game_is_cut_to_what_it_needs_for_the_price_of_a_few_replays() {
    let outcome = minimize_as_slow("gems == 20");
    assert_eq!(outcome.cost, [20, 0, 0, 20]);
    assert!(outcome.effort < 10 * u64::from(RUN_TICKS), "{}", outcome.effort);
    assert!(outcome.reports[0] < RUN_TICKS / 2, "{:?}", outcome.reports);
}

#[test]
fn a_slow_run_that_cannot_be_cut_is_simplified_and_given_up() {
    let outcome = minimize_as_slow("turn == 2000");
    assert_eq!(outcome.cost, [2_000, 0, 0, 0]);
    assert!(outcome.effort < 100 * u64::from(RUN_TICKS), "{}", outcome.effort);
}
