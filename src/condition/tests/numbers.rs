//! Number forms, bit operators and rounding.

use serde::{Deserialize, Serialize};

use crate::base::Tick;
use crate::condition::{Evaluator, Expression, SymbolTable, complete};
use crate::inspect::{Path, Schema, Segment, Shape, Typed};
use crate::sim::TickContext;

#[derive(Serialize, Deserialize)]
struct Console {
    #[serde(with = "serde_bytes")]
    ram: Vec<u8>,
    seed: u128,
    x: f32,
    score: String,
    is_on: bool,
    floor: u8,
    round: u8,
    number: u8,
    xor: u8,
    ceil: u8,
}

fn symbols() -> SymbolTable {
    SymbolTable { schema: Schema { shape: Shape::of::<Console>(), ..Schema::default() }, ..SymbolTable::default() }
}

/// With the warnings that a search would give.
fn evaluate(text: &str) -> (String, Vec<String>) {
    let console = Console {
        ram: (0..=255).rev().collect(),
        seed: u128::MAX,
        x: -2.5,
        score: " 0042".to_owned(),
        is_on: true,
        floor: 1,
        round: 2,
        number: 3,
        xor: 4,
        ceil: 5,
    };
    let expression = Expression::parse(text, &symbols()).unwrap_or_else(|error| panic!("{}", error.explain(text)));
    let mut evaluator = Evaluator::new(&expression);
    evaluator.push(&TickContext::of_state(Tick::ZERO, &Typed(console)));
    let value = evaluator.value().to_value().map_or("absent".to_owned(), |value| value.to_string());
    (value, evaluator.seen_names().warnings(&expression, None))
}

#[test]
fn integer_expressions_mean_what_they_do_in_rust() {
    macro_rules! as_in_rust {
        ($($expression:expr),* $(,)?) => {$(
            assert_eq!(evaluate(stringify!($expression)), ($expression.to_string(), vec![]), stringify!($expression));
        )*};
    }
    #[expect(clippy::precedence, reason = "it is what is tested")]
    {
        as_in_rust!(0x75, 0b101, 0xFF_FF, 0x1e + 2, -0x10, 0x75 & 0x0F == 5, 6 | 3 & 9, 1 << 2 + 1, 0x75 >> 4 & 3);
        as_in_rust!(12 & 3 << 2, 256 >> 2 >> 1, -9 >> 1, -2 & 0xFF, -8 | 3, -3 << 4, 1 | 6 > 6, 2 * 3 & 5 - 1);
    }
}

#[test]
fn values_are_exact() {
    for (text, expected) in [
        ("0x1e+2", "32"),
        ("ram[0x75]", "138"),
        ("ram[0b11] | ram[0xFE] << 8", "508"),
        ("ram[ram[0] & 0x0F]", "240"),
        ("not ram[0] & 0x80 == 0", "true"),
        ("seed >> 120", "255"),
        ("seed & -2 == 0xFFFF_FFFF_FFFF_FFFF_FFFF_FFFF_FFFF_FFFE", "true"),
        ("1 << 127", "170141183460469231731687303715884105728"),
        ("-1 << 127", "-170141183460469231731687303715884105728"),
        ("xor(0b1100, 0b1010)", "6"),
        ("xor(-1, 5)", "-6"),
        ("xor(is_on, x > 0)", "true"),
        ("xor(is_on, x < 0)", "false"),
        ("x * 2 & 0xFF", "251"),
        ("floor(x)", "-3"),
        ("ceil(x)", "-2"),
        ("round(x)", "-3"),
        ("round(0.49)", "0"),
        ("ceil(-0.5)", "0"),
        ("floor(7 / 2) & 1", "1"),
        ("floor(seed) == seed && floor(inf) == inf && is_nan(round(0 / 0))", "true"),
        ("number(score)", "42"),
        ("number('-1.5e1') + number('0x10') + number(2)", "3"),
        ("number('9007199254740993')", "9007199254740993"),
        ("floor(floor) + round(round) + number(number) + ceil(ceil) + xor(xor, xor) + xor", "15"),
    ] {
        assert_eq!(evaluate(text), (expected.to_owned(), Vec::new()), "{text}");
    }
}

#[test]
fn what_only_the_state_shows_to_be_wrong_is_absent_with_a_warning() {
    for (text, warning) in [
        ("x & 1", "`x & 1` had no value on some ticks, because it needs whole numbers."),
        ("1 << ram[0]", "a shift of 0 to 127"),
        ("1 >> floor - 2", "a shift of 0 to 127"),
        ("seed << 1", "fits 128 bits"),
        ("xor(seed, -1)", "had no value"),
        ("ram[0x100] & 1", "`ram[0x100]` was never present."),
    ] {
        let (value, warnings) = evaluate(text);
        assert_eq!(value, "absent", "{text}");
        assert!(matches!(&warnings[..], [only] if only.contains(warning)), "{text}: {warnings:?}");
    }
    assert_eq!(super::run_typed("number(name) != 1"), (vec![], vec!["`name` never spelt a number.".to_owned()]));
}

#[test]
fn a_mistake_is_placed_and_explained() {
    for (text, place, help) in [
        ("ram[0] & 1.5", "1.5", "`floor(1.5)`"),
        ("ram[0] / 2 + 1 | 1", "ram[0] / 2 + 1", "`floor(ram[0] / 2 + 1)`"),
        ("1 << 128", "128", "0 to 127"),
        ("1 >> -1", "-1", "0 to 127"),
        ("is_on & is_on", "is_on", "`&&`"),
        ("(x > 1) | is_on", "(x > 1)", "`||`"),
        ("x > 1 & floor < 2", "<", "Join conditions with `&&`"),
        ("score & 1", "score", "`number(score)`"),
        ("ram[0x7G]", "0x7G", "A to F"),
        ("0x", "0x", "A to F"),
        ("0b102", "0b102", "0 and 1"),
        ("ram[$75]", "$", "`0x75`"),
        ("1 ^ 2", "^", "`xor(a, b)`"),
        ("1 xor 2", "xor", "`xor(a, b)`"),
        ("any(ram, |b| b > 0)", "|", "`p => p.x > 0`"),
        ("number(is_on)", "is_on", "reads text"),
        ("number('ten')", "'ten'", "reads text"),
        ("round(x, 2)", "round(x, 2)", "`round(player.x)`"),
    ] {
        let diagnostic = Expression::parse(text, &symbols()).unwrap_err();
        assert_eq!(&text[diagnostic.span.clone()], place, "{text}");
        assert!(diagnostic.help.contains(help), "{text}: {}", diagnostic.help);
    }
}

#[test]
fn completion_offers_a_field_beside_the_function_of_its_name() {
    let words: Vec<_> = complete("ram[0x75] & fl", &symbols()).into_iter().map(|found| found.word).collect();
    assert_eq!(words, ["floor", "floor("]);
}

#[test]
fn a_path_takes_the_same_indices() {
    let path = |text| Path::parse(text).unwrap();
    assert_eq!(path("ram[0x75]"), path("ram[117]"));
    assert_eq!(path("units[id=0b11].hp[-0x10]"), path("units[id=3].hp[-16]"));
    for text in ["ram.0x75", "ram[\"0x75\"]"] {
        assert_eq!(path(text).0[1], Segment::Name("0x75".into()), "{text}");
    }
}
