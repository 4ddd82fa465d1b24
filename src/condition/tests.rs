mod measures;
mod numbers;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::*;
use crate::base::Tick;
use crate::game::{ControllerState, Event, PlayerInput, TickLog};
use crate::inspect::{Inspect, Json, Path, Typed, Value};
use crate::sim::TickContext;

#[derive(Clone, Copy, Serialize, Deserialize)]
enum Motion {
    Idle,
    Fall,
    Dash { speed: f32 },
}

#[derive(Serialize, Deserialize)]
struct Unit {
    id: u32,
    hp: i32,
    motion: Motion,
    pos: (f64, f64),
}

#[derive(Serialize, Deserialize)]
struct World {
    units: Vec<Unit>,
    armour: BTreeMap<u8, i32>,
    name: String,
    target: Option<u32>,
    rng: u128,
    ratio: f32,
}

/// Six ticks. Unit 1 leaves at tick 3; unit 2 falls at ticks 2 to 4, and is hurt at tick 4.
fn world(tick: u32) -> World {
    let motion = match tick {
        2..=4 => Motion::Fall,
        5 => Motion::Dash { speed: 0.1 },
        _ => Motion::Idle,
    };
    let first = (tick < 3).then_some(Unit { id: 1, hp: 9, motion: Motion::Idle, pos: (0.0, 0.0) });
    let second = Unit { id: 2, hp: if tick < 4 { 5 } else { 3 }, motion, pos: (tick.into(), -1.5) };
    World {
        units: first.into_iter().chain([second]).collect(),
        armour: BTreeMap::from([(3, 5 - tick as i32), (7, 1)]),
        name: "imp".to_owned(),
        target: (tick == 1).then_some(2),
        rng: u128::MAX - u128::from(tick),
        ratio: if tick < 4 { 0.1 } else { f32::NAN },
    }
}

fn symbols() -> SymbolTable {
    let aliases = vec![("hero".into(), Path::parse("units[id=2]").unwrap())];
    let schema = Schema { shape: Shape::of::<World>(), aliases, id_fields: vec!["id".into()], ..Schema::default() };
    let controls = Controls { buttons: vec!["right".into()], axes: vec!["steer".into()], pointer: false, raw: false };
    SymbolTable { schema, controls: Some(controls), has_log: true, has_commands: false, players: 1 }
}

fn run(expression: &Expression, state_at: &dyn Fn(u32) -> Box<dyn Inspect>) -> (Vec<u32>, SeenNames) {
    let mut evaluator = Evaluator::new(expression);
    let holds_at = |&tick: &u32| {
        let mut controller = ControllerState::default();
        controller.hold(0, tick % 2 == 1);
        controller.set_axis(0, -0.5);
        let hit =
            Event { name: "hit", fields: Value::Struct(vec![("damage".into(), Value::int(tick.into()))]), site: None };
        let log = TickLog { events: (tick >= 4).then_some(hit).into_iter().collect(), ..TickLog::default() };
        let player_inputs = [PlayerInput { controller, ..PlayerInput::default() }];
        evaluator.push(&TickContext {
            tick: Tick(tick),
            state: &*state_at(tick),
            player_inputs: &player_inputs[..tick.min(1) as usize],
            log: &log,
            checksum: None,
        });
        evaluator.holds()
    };
    ((0..6).filter(holds_at).collect(), evaluator.seen_names())
}

fn run_typed(text: &str) -> (Vec<u32>, Vec<String>) {
    let expression =
        Expression::condition(text, &symbols()).unwrap_or_else(|diagnostic| panic!("{}", diagnostic.explain(text)));
    let (ticks, seen_names) = run(&expression, &|tick| Box::new(Typed(world(tick))));
    (ticks, seen_names.warnings(&expression, None))
}

const ALWAYS: &[u32] = &[0, 1, 2, 3, 4, 5];

const STATE_CASES: &[(&str, &[u32])] = &[
    ("hero.pos.0 > 1 && hero.hp >= 5", &[2, 3]),
    ("not hero.pos[0] > 1 or tick == 5", &[0, 1, 5]),
    ("1 + 2 * 3 == 7 and 7 / 2 == 3.5 and -7 % 4 == -3 and 2 - 1 - 1 == 0 and .5 == 5e-1", ALWAYS),
    ("abs(hero.pos.1) == 1.5 && min(tick, 4, 3) == max(1, 3)", &[3, 4, 5]),
    ("hero.motion == Fall", &[2, 3, 4]),
    ("'Dash' == hero.motion && hero.motion.Dash.speed == 0.1", &[5]),
    ("entered(hero.motion, Fall)", &[2]),
    ("exited(hero.motion, Fall) || entered(hero.motion, Idle)", &[5]),
    ("changed(hero.hp)", &[4]),
    ("prev(prev(tick)) == 0", &[0, 1, 2]),
    ("held(hero.motion == Fall, 2)", &[3, 4]),
    ("held(true, 3) && prev(held(hero.hp == 5, 4))", &[4]),
    ("any(units, u => changed(u.hp))", &[4]),
    ("any(units, u => held(u.hp == 5, 4))", &[3]),
    ("all(units, u => u.motion == Idle)", &[0, 1]),
    ("count(units, a => any(units, b => b.hp > a.hp)) == 1", &[0, 1, 2]),
    ("any(armour, (slot, left) => slot == 3 && left < 2) && armour[3] < 2", &[4, 5]),
    ("len(units) == 1 && len(name) == 3 && name == \"imp\"", &[3, 4, 5]),
    ("units[1].hp != 0", &[0, 1, 2]),
    ("units[len(units) - 1].id == 2", ALWAYS),
    ("target == 2 && target == Some(2)", &[1]),
    ("target == None && !exists(units[id=1])", &[3, 4, 5]),
    ("state.rng == 340282366920938463463374607431768211453", &[2]),
    ("is_nan(ratio) && !changed(ratio)", &[5]),
    ("ratio == 0.1", &[0, 1, 2, 3]),
];

#[test]
fn conditions_hold_on_the_right_ticks() {
    let replay_cases: &[(&str, &[u32])] = &[
        ("input.right && input[0].steer == -0.5", &[1, 3, 5]),
        ("event(\"hit\")", &[4, 5]),
        ("event(hit, e => e.damage > 4) || rng.draws > 0", &[5]),
    ];
    for (text, expected) in STATE_CASES.iter().chain(replay_cases) {
        assert_eq!(run_typed(text), (expected.to_vec(), Vec::new()), "{text}");
    }
}

#[test]
fn conditions_carry_over_to_json_states() {
    let as_json =
        |tick| crate::inspect::JsonText(&serde_json::to_vec(&Json(&Value::of(&world(tick)))).unwrap()).value();
    let mut seen = SymbolTable { controls: None, has_log: false, ..symbols() };
    seen.schema.shape = Shape::Unseen;
    for tick in 0..6 {
        seen.schema.shape.learn(&as_json(tick));
    }
    for (text, expected) in STATE_CASES {
        let expression =
            Expression::condition(text, &seen).unwrap_or_else(|diagnostic| panic!("{}", diagnostic.explain(text)));
        assert_eq!(run(&expression, &|tick| Box::new(as_json(tick))).0, *expected, "{text}");
    }
}

#[test]
fn a_mistake_is_placed_and_mended() {
    for (text, place, help) in [
        ("hero.hq > 1", ".hq", "`hero.hp`"),
        ("hp > 1", "hp", "`hero.hp`"),
        ("hero.motion == Fal", "Fal", "`Fall`"),
        ("hero.motion == \"Flal\"", "\"Flal\"", "`Fall`"),
        ("hero.hp = 1", "=", "`==`"),
        ("hero.hp", "hero.hp", "`hero.hp > 0`"),
        ("hero.hp == name", "name", "same kind"),
        ("name == nmae", "nmae", "`name`"),
        ("units.hp > 1", ".hp", "`units[0].hp`"),
        ("units[ident=1].hp > 1", "[ident=1]", "`id`"),
        ("any(units, u => u.hpp > 1)", ".hpp", "`u.hp`"),
        ("chnaged(name)", "chnaged", "`changed`"),
        ("held(true, tick)", "tick", "whole number"),
        ("input.rihgt", "input.rihgt", "`right`"),
        ("rng > 1", "rng", "`state.rng`"),
        ("units.len() > 1", "(", "`len(list)`"),
        ("units[*].hp > 1", "*", "`any`"),
        ("tick === 1", "=", "Remove"),
        ("1 < tick < 3", "<", "&&"),
        ("(tick > 1", "", "`)`"),
        ("name == \"imp", "\"imp", "Close"),
        ("", "", "Put a number"),
    ] {
        let diagnostic = Expression::condition(text, &symbols()).unwrap_err();
        assert_eq!(&text[diagnostic.span.clone()], place, "{text}");
        assert!(diagnostic.help.contains(help), "{text}: {}", diagnostic.help);
    }
}

#[test]
fn what_was_never_met_is_said() {
    assert_eq!(run_typed("name == 'imq'").1, ["`name` was never `imq`."]);
    assert_eq!(run_typed("units[5].hp != 1").1, ["`units[5].hp` was never present."]);
    assert_eq!(run_typed("event(\"hti\")").1, ["No event \"hti\" happened. Did you mean \"hit\"?"]);
    assert_eq!(run_typed("event(\"hit\", e => e.dmg > 0)").1, ["`e.dmg` was never present."]);
}

#[test]
fn no_text_panics_the_checker_or_the_evaluator() {
    let pieces = "hero units armour . [ ] ( ) , => u 1 0.5 == < && & | << >> 0x7f xor floor number ! - % hp motion Fall any prev held len é \" id = tick";
    let pieces: Vec<_> = pieces.split(' ').collect();
    let mut random = fastrand::Rng::with_seed(1);
    let symbols = symbols();
    let mut accepted = 0;
    let deep = ["(".repeat(5_000), "-".repeat(500), "1+".repeat(290) + "1", "prev(".repeat(20) + "1" + &")".repeat(20)];
    let noise =
        (0..20_000).map(|_| (0..random.usize(1..8)).map(|_| pieces[random.usize(..pieces.len())]).collect::<String>());
    for text in noise.chain(deep) {
        complete(&text, &symbols);
        match Expression::parse(&text, &symbols) {
            Ok(expression) => accepted += run(&expression, &|tick| Box::new(Typed(world(tick)))).0.len().max(1),
            Err(diagnostic) => assert!(diagnostic.explain(&text).to_string().contains('^')),
        }
    }
    assert!(accepted > 100);
}

#[test]
fn completion_knows_fields_variants_and_bound_names() {
    let words = |text| complete(text, &symbols()).into_iter().map(|found| found.word).collect::<Vec<_>>();
    assert_eq!(words("tick > 1 && he"), ["hero", "held("]);
    assert_eq!(words("units[0]."), ["id", "hp", "motion", "pos"]);
    assert_eq!(words("any(units, u => u.m"), ["motion"]);
    assert_eq!(words("entered(hero.motion, "), ["Idle", "Fall", "Dash"]);
    assert_eq!(words("hero.motion == f"), ["Fall"]);
    assert_eq!(words("hero.hp"), [""; 0]);
}
