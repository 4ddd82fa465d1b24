//! Conditions on a view whose shape is not known, which a child must not have to send whole.

use std::collections::BTreeMap;

use serde::Serialize;

use crate::base::Tick;
use crate::condition::{Evaluator, Expression, SymbolTable};
use crate::inspect::{Inspect, Packed, Schema, Shape, Typed};
use crate::sim::TickContext;

#[derive(Serialize)]
enum Order {
    Move { steps: u8 },
}

#[derive(Serialize)]
struct Unit {
    hp: u8,
    order: Order,
}

#[derive(Serialize)]
struct Pair {
    left: Unit,
    right: Unit,
}

#[derive(Serialize)]
struct View {
    pair: Pair,
    list: Vec<Unit>,
    named: BTreeMap<&'static str, BTreeMap<&'static str, u8>>,
}

#[test]
fn a_condition_extracts_only_what_it_reads() {
    let unit = |hp| Unit { hp, order: Order::Move { steps: hp + 1 } };
    let view = Typed(View {
        pair: Pair { left: unit(1), right: unit(2) },
        list: vec![unit(3), unit(4)],
        named: [("imp", [("hp", 5), ("mana", 6)].into())].into(),
    });
    let packed = Packed::checked(view.pack()).unwrap();
    let schema = Schema { shape: Shape::anything(), ..Schema::default() };
    let symbols = SymbolTable { schema, players: 1, ..SymbolTable::default() };
    for (text, extracted) in [
        ("named.imp.mana == 6", "6"),
        ("list[1].order.Move.steps == 5", "5"),
        ("len(list) == 2", "[(), ()]"),
        ("any(list, u => u.hp == 4)", "[(hp: 3), (hp: 4)]"),
        ("any(pair, u => u.hp == 2)", "(left: (hp: 1), right: (hp: 2))"),
        ("all(named, u => u.hp == 5)", r#"{"imp": {"hp": 5}}"#),
    ] {
        let condition = Expression::condition(text, &symbols).unwrap();
        for state in [&view as &dyn Inspect, &packed] {
            let mut row = [None];
            state.extract(condition.projection(), &mut row);
            assert_eq!(row[0].as_ref().unwrap().to_string(), extracted, "{text}");
            let mut evaluator = Evaluator::new(&condition);
            evaluator.push(&TickContext::of_state(Tick::ZERO, state));
            assert!(evaluator.holds(), "{text}");
        }
    }
}
