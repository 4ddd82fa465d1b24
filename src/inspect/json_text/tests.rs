use super::*;
use crate::inspect::{Path, Shape};

fn random_json(random: &mut fastrand::Rng, depth: u32) -> serde_json::Value {
    const TEXTS: [&str; 8] = ["a", "b", "3", "]}", "{[\"", "\\", "é\n", "\\\"["];
    let text = |random: &mut fastrand::Rng| TEXTS[random.usize(..TEXTS.len())].to_owned();
    match random.u8(..if depth == 0 { 6 } else { 10 }) {
        0 => serde_json::Value::Null,
        1 => random.bool().into(),
        2 => (random.i64(..) >> random.u32(..64)).into(),
        3 => random.u64(..).into(),
        4 => ((random.f64() - 0.5) * 10_f64.powi(random.i32(-30..30))).into(),
        5 => text(random).into(),
        6 | 7 => (0..random.u8(..4)).map(|_| random_json(random, depth - 1)).collect(),
        _ => (0..random.u8(..5)).map(|_| (text(random), random_json(random, depth - 1))).collect(),
    }
}

fn all_paths(value: &Value, at: &Path, paths: &mut Vec<Path>) {
    paths.push(at.clone());
    for (step, child) in value.children(&[]) {
        all_paths(child, &at.join(step), paths);
    }
}

fn outline_of(texts: &[&str]) -> Outline {
    let mut all = Outline::default();
    for text in texts {
        let mut own = Outline::default();
        assert!(own.walk::<true>(&mut Scanner::new(text.as_bytes()), |_, _| {}).is_ok(), "{text}");
        all.merge(own);
    }
    all
}

#[test]
fn values_and_paths_are_those_of_serde_json() {
    let mut random = fastrand::Rng::with_seed(7);
    for round in 0..2_000 {
        let json = random_json(&mut random, 4);
        let text = if round % 2 == 0 { format!("{json}") } else { format!("{json:#}") };
        let expected: Value = serde_json::from_str(&text).unwrap();
        assert_eq!(format!("{:?}", JsonText(text.as_bytes()).value()), format!("{expected:?}"));

        let mut paths = Vec::new();
        all_paths(&expected, &Path::default(), &mut paths);
        let wanted: Vec<_> = (0..3).map(|_| &paths[random.usize(..paths.len())]).collect();
        let mut projection = Projection::default();
        for (slot, path) in wanted.iter().enumerate() {
            projection.add(&path.0, slot, None);
        }
        let mut row = vec![None; 3];
        JsonText(text.as_bytes()).extract(&projection, &mut row);
        assert_eq!(row, wanted.iter().map(|path| expected.get(&path.0).cloned()).collect::<Vec<_>>(), "{text}");

        let mut scanner = Scanner::new(text.as_bytes());
        assert!(outline_of(&[&text]).walk::<false>(&mut scanner, |_, _| {}).is_ok() && scanner.rest().is_empty());
    }
}

#[test]
fn what_engines_write_for_numbers_is_read() {
    let value = JsonText(br#"[inf, -inf, nan, -nan, NaN, 1e99999, -Infinity, "NaN", 1E+2, -0, True,]"#).value();
    assert_eq!(value.to_string(), "[inf, -inf, NaN, NaN, NaN, inf, -inf, NaN, 100, -0, true]");
}

#[test]
fn wrong_texts_are_refused_at_their_place() {
    for (text, at) in [(r#"{"x":1,5}"#, 7), ("[1,,2]", 3), ("[1 2]", 3), (r#"{"a" 1}"#, 5), ("[1.2.3]", 4), ("[-]", 1)]
    {
        let mut scanner = Scanner::new(text.as_bytes());
        assert!(matches!(scanner.check_value(), Err(SyntaxError::Expected(_))), "{text}");
        assert_eq!(scanner.at, at, "{text}");
    }
    assert_eq!(Scanner::new(&[b'['; 10_000]).check_value(), Err(SyntaxError::TooDeep));
    assert_eq!(Scanner::new(br#"{"a":tr"#).check_value(), Err(SyntaxError::EndsTooSoon));
}

#[test]
fn shifting_keys_are_a_map_and_mixed_places_are_named() {
    let lines: Vec<_> = (0..300).map(|id| format!(r#"{{"units":{{"u{id}":1}},"a":[{{"hp":{id}}}]}}"#)).collect();
    let mut lines: Vec<_> = lines.iter().map(String::as_str).collect();
    lines.push(r#"{"a":[{"hp":"full"},{"hp":"NaN"}]}"#);
    let outline = outline_of(&lines);
    assert!(matches!(outline.shape().child(&Segment::named("units")), Some(Shape::Map(_))));
    assert_eq!(outline.mixed_places(), [Path::parse("a[*].hp").unwrap()]);
}
