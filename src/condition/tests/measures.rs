//! Measures, over the six ticks of the other tests' world.

use super::{symbols, world};
use crate::base::Tick;
use crate::condition::{Measure, Unit};
use crate::game::TickLog;
use crate::inspect::Typed;
use crate::sim::TickContext;

fn taken(text: &str) -> Option<String> {
    let measure = Measure::parse(text, &symbols()).unwrap_or_else(|diagnostic| panic!("{}", diagnostic.explain(text)));
    let mut tallies = measure.tallies();
    for tick in 0..6 {
        let state = &Typed(world(tick));
        let context =
            TickContext { tick: Tick(tick), state, player_inputs: &[], log: &TickLog::default(), checksum: None };
        for tally in &mut tallies {
            tally.push(&context);
        }
    }
    measure.value(&tallies).map(|value| value.plain())
}

#[test]
fn each_summary_has_its_value() {
    let cases = [
        ("times(hero.motion == Fall)", Some("1")),
        ("times(tick % 2 == 0)", Some("3")),
        ("ticks(hero.motion == Fall)", Some("3")),
        ("first(hero.hp < 5)", Some("4")),
        ("first(hero.hp < 0)", None),
        ("highest(hero.hp) - lowest(hero.hp)", Some("2")),
        ("total(hero.hp)", Some("26")),
        ("total(hero.hp, false)", Some("0")),
        ("mean(tick)", Some("2.5")),
        ("highest(tick, hero.motion == Fall)", Some("4")),
        ("final(hero.hp) * 2 + 1", Some("7")),
        ("final(name)", Some("imp")),
        ("ticks(true) / times(false)", None),
        ("highest(units[id=1].hp)", Some("9")),
    ];
    for (text, expected) in cases {
        assert_eq!(taken(text).as_deref(), expected, "{text}");
    }
}

#[test]
fn a_measure_knows_when_it_is_a_time() {
    let cases = [
        ("first(true)", Unit::Moment),
        ("first(hero.hp < 5) - first(true)", Unit::Duration),
        ("ticks(true) / times(true)", Unit::Duration),
        ("ticks(true) / 30", Unit::Other),
        ("highest(hero.hp)", Unit::Other),
    ];
    for (text, unit) in cases {
        assert_eq!(Measure::parse(text, &symbols()).unwrap().unit, unit, "{text}");
    }
}

#[test]
fn what_is_no_measure_is_told_how_to_become_one() {
    let cases = [
        ("hero.hp", "Write `final(hero.hp)`"),
        ("hero.hp > 3", "Write `times(hero.hp > 3)`"),
        ("higest(hero.hp)", "highest"),
        ("mean(name)", "Count a condition"),
        ("times(true, false)", "As in `times("),
    ];
    for (text, advice) in cases {
        let help = Measure::parse(text, &symbols()).unwrap_err().help;
        assert!(help.contains(advice), "{text}: {help}");
    }
}
