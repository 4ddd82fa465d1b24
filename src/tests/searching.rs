use std::sync::Arc;

use super::random_session;
use crate::analysis::indexer::{Query, QueryCollector, QueryResult};
use crate::analysis::{
    self, ArmedBreakpoint, ArmedBreakpoints, BreakpointSearch, HitCollector, Hits, Split, Template, scan_in_parallel,
};
use crate::base::{Direction, Job, Tick, TickRange};
use crate::condition::{Evaluator, Expression};
use crate::inspect::Value;
use crate::source::{Reader, Source};
use crate::timeline::{Budget, ReadOptions};

const TICKS: u32 = 900;

const CONDITIONS: [&str; 6] = [
    "player.vy > 2",
    "entered(player.motion, Fall) || tick == 0",
    "held(input.right, 12) && prev(prev(player.vx)) > 1",
    "any(patrols, p => held(p.motion == Pause, 9) && !changed(p.x))",
    "rng.draws > 0 || event(died)",
    "prev(held(player.surface == Air, 5))",
];

/// The value at each tick, read straight through as `trace` does.
fn traced(source: &Source, text: &str) -> Vec<Option<Value>> {
    let mut evaluator = Evaluator::new(&Expression::parse(text, source.symbols()).unwrap());
    let mut reader = Reader::new(source, ReadOptions::EVERYTHING, &Job::default());
    let value_at = |tick| {
        reader.seek(Tick(tick)).unwrap();
        reader.read(|context| evaluator.push(context)).unwrap();
        evaluator.value().to_value()
    };
    (0..=TICKS).map(value_at).collect()
}

fn random_split(random: &mut fastrand::Rng) -> Split {
    let cuts: std::collections::BTreeSet<_> = (0..random.usize(1..30)).map(|_| Tick(random.u32(1..=TICKS))).collect();
    Split(cuts.into_iter().collect())
}

fn firings(
    source: &Source,
    armed_breakpoint: ArmedBreakpoint,
    direction: Direction,
    random: &mut fastrand::Rng,
) -> Vec<Tick> {
    let mut search = BreakpointSearch::new(source);
    let mut left = source.span();
    let mut found = Vec::new();
    search.prepare(
        source,
        &Arc::new(ArmedBreakpoints { conditions: vec![armed_breakpoint], ..ArmedBreakpoints::default() }),
        &Job::default(),
    );
    loop {
        let length = random.u32(..200);
        let stretch = match direction {
            Direction::Forwards => TickRange::new(left.from, left.clamp(left.from + length)),
            Direction::Backwards => TickRange::new(left.clamp(left.to - length), left.to),
        };
        let hit = search.search(stretch, direction, &[], &mut |_| {}).unwrap().map(|hit| hit.tick);
        found.extend(hit);
        match (hit.unwrap_or(direction.end_of(stretch)), direction) {
            (reached, _) if reached == direction.end_of(left) => break,
            (reached, Direction::Forwards) => left.from = reached + 1,
            (reached, Direction::Backwards) => left.to = reached - 1,
        }
    }
    found.sort();
    found
}

#[test]
fn a_search_gives_the_same_hits_however_it_is_split_and_in_either_direction() {
    for (seed, text) in (0..12).zip(CONDITIONS.iter().cycle()) {
        let source = Source::Replay(random_session(seed, TICKS, Budget(20_000)).1);
        let job = Job::default();
        let mut random = fastrand::Rng::with_seed(seed);
        let holding: Vec<_> = (0..)
            .map(Tick)
            .zip(traced(&source, text))
            .filter(|(_, value)| *value == Some(Value::Bool(true)))
            .map(|(tick, _)| tick)
            .collect();
        let expected: Vec<_> =
            holding.chunk_by(|a, b| *a + 1 == *b).map(|run| TickRange::new(run[0], run[run.len() - 1])).collect();
        assert!(expected.len() > 3, "{text} should hit often");

        let condition = Expression::condition(text, source.symbols()).unwrap();
        assert_eq!(analysis::find(&source, &condition, &job).0.ranges, expected, "{text}");
        let mut hits = Hits::default();
        scan_in_parallel(
            &source,
            source.span(),
            &random_split(&mut random),
            &job,
            || HitCollector::new(&condition, &Template::default()),
            |_, piece| hits.append(piece),
        )
        .unwrap();
        assert_eq!(hits.ranges, expected, "{text}");

        for (direction, from_hit) in
            [(Direction::Forwards, 1), (Direction::Backwards, 1), (Direction::Forwards, 3), (Direction::Backwards, 3)]
        {
            let armed_breakpoint =
                ArmedBreakpoint { condition: condition.clone(), name: Template::default(), from_hit };
            let starts: Vec<_> = expected.iter().skip(from_hit as usize - 1).map(|range| range.from).collect();
            assert_eq!(firings(&source, armed_breakpoint, direction, &mut random), starts, "{text}, {direction:?}");
        }
    }
}

#[test]
fn lanes_and_curves_agree_with_trace_however_they_are_split_or_cut() {
    for seed in 0..4 {
        let source = Source::Replay(random_session(seed, TICKS, Budget(20_000)).1);
        let mut random = fastrand::Rng::with_seed(seed);
        let questions = [Query::Overview, Query::Curve(Expression::parse("player.vy", source.symbols()).unwrap())];
        let mut answers = questions.each_ref().map(QueryResult::blank);
        let indexer = |answers: &mut [QueryResult; 2], range, split: &Split| {
            let append = |_, pieces: Vec<_>| {
                for (answer, piece) in answers.iter_mut().zip(pieces) {
                    answer.append(piece);
                }
            };
            scan_in_parallel(
                &source,
                range,
                split,
                &Job::default(),
                || QueryCollector::new(&questions, &source),
                append,
            )
            .unwrap();
        };
        indexer(&mut answers, source.span(), &random_split(&mut random));
        let cut = Tick(random.u32(..TICKS));
        for answer in answers.iter_mut() {
            answer.truncate(cut);
        }
        indexer(&mut answers, TickRange::new(cut + 1, Tick(TICKS)), &Split::default());

        let [QueryResult::Overview(overview), QueryResult::Curve(curve)] = &answers else {
            panic!("answers follow their questions")
        };
        let ranges: Vec<_> =
            (0..50).map(|_| TickRange::spanning(Tick(random.u32(..=TICKS)), Tick(random.u32(..=TICKS)))).collect();
        assert_eq!(overview.machines.len(), 6);
        for (path, spans) in &overview.machines {
            let names: Vec<_> =
                traced(&source, &path.to_string()).into_iter().map(|value| value.unwrap().plain()).collect();
            let lane: Vec<_> =
                (0..=TICKS).map(|tick| spans.name(spans.at(Tick(tick), Tick(TICKS)).unwrap().state.unwrap())).collect();
            assert_eq!(lane, names, "{path}");
            assert_eq!(
                spans.transitions().map(|(_, ticks)| ticks.len()).sum::<usize>(),
                names.windows(2).filter(|pair| pair[0] != pair[1]).count()
            );
            for state in spans.states() {
                assert_eq!(
                    spans.ticks_in(state, Tick(TICKS)) as usize,
                    names.iter().filter(|name| *name == spans.name(state)).count()
                );
                for range in &ranges {
                    let occurs = lane[range.from.index()..=range.to.index()].contains(&spans.name(state));
                    assert_eq!(spans.states_in(*range) >> state.0 & 1 == 1, occurs, "{path}, {range}");
                }
            }
        }
        let speeds: Vec<_> =
            traced(&source, "player.vy").into_iter().map(|value| value.unwrap().number().unwrap().to_f64()).collect();
        for range in ranges {
            let within = || speeds[range.from.index()..=range.to.index()].iter().copied();
            assert_eq!(
                curve.extent(range),
                Some([within().fold(f64::MAX, f64::min), within().fold(f64::MIN, f64::max)])
            );
        }
    }
}

#[test]
fn a_changed_condition_is_answered_from_columns_as_a_replay_would_answer_it() {
    let (session, cached) = random_session(4, 3_000, Budget::megabytes(64));
    let hits = |timeline: &crate::timeline::Timeline, text: &str| {
        let condition = Expression::condition(text, timeline.symbols()).unwrap();
        crate::analysis::find(&Source::Replay(timeline.clone()), &condition, &Job::default()).0.ranges
    };
    let mut edited = (**session.history()).clone();
    let value = crate::inspect::CborValue::of(&-9).unwrap();
    let change = crate::sim::Change::state(crate::inspect::Path::parse("player.vy").unwrap(), value);
    edited.add_edit(crate::sim::Edit { tick: Tick(1_500), change });
    for history in [session.history().clone(), edited.into()] {
        let plain = crate::timeline::Timeline::new(cached.backend().clone(), history.clone(), Budget::NONE);
        let cached = cached.with_history(history);
        let path = crate::inspect::Path::parse("players[0].vy").unwrap();
        assert!(cached.store().column(&path, &cached.history, Tick(3_000)).is_none());
        hits(&cached, "player.vy > 0 && player.motion == Fall");
        assert!(cached.store().column(&path, &cached.history, Tick(3_000)).is_some());
        for text in [
            "player.vy < -5",
            "held(player.vy > prev(player.vy), 4) && input.right",
            "entered(player.motion, Jump) || tick == 7",
        ] {
            assert!(hits(&cached, text) == hits(&plain, text), "{text}");
            assert!(!hits(&plain, text).is_empty(), "{text}");
        }
    }
}
