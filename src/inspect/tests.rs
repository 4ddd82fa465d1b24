use std::collections::{BTreeMap, HashMap};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::*;

#[derive(Serialize, Deserialize, PartialEq, Debug, Clone)]
enum Order {
    Wait,
    Walk { to: (i32, i32) },
    Follow(u32),
}

#[derive(Serialize, Deserialize, PartialEq, Debug, Clone)]
#[serde(untagged)]
enum Loose {
    Count(u32),
}

#[derive(Serialize, Deserialize, PartialEq, Debug, Clone)]
struct World {
    loose: Loose,
    big: u128,
    ratio: f32,
    orders: Vec<Order>,
    cells: BTreeMap<(i32, i32), Option<String>>,
    parent: Option<Box<World>>,
}

fn world() -> World {
    World {
        loose: Loose::Count(1),
        big: u128::MAX,
        ratio: 0.1,
        orders: vec![Order::Wait, Order::Walk { to: (4, 5) }, Order::Follow(7)],
        cells: BTreeMap::from([((1, 2), Some("imp".to_owned())), ((0, 0), None)]),
        parent: None,
    }
}

fn path(text: &str) -> Path {
    Path::parse(text).unwrap()
}

fn hash(value: &impl Serialize) -> u64 {
    state_hash(value, HashRules::NONE, HashVersion::NEWEST)
}

#[test]
fn a_state_survives_being_a_value_and_a_document() {
    let value = Value::of(&world());
    assert_eq!(value.decode::<World>().unwrap(), world());
    let stored = CborValue::of(&world()).unwrap();
    assert_eq!(stored.decode::<World>().unwrap(), world());
    assert_eq!(stored.value().unwrap(), value);
    assert_eq!(stored.value().unwrap().decode::<World>().unwrap(), world());
}

#[test]
fn paths_print_as_they_parse() {
    for text in
        ["a.b[3]", "units[id=7].hp", "m[\"two words\"][-1]", "state.rng.seed", "state[0]", "p[*].x", "state.mode"]
    {
        assert_eq!(path(text).to_string(), text);
    }
    assert!(Path::parse("a[").is_err());
}

#[test]
fn the_shape_is_traced_past_what_cannot_be() {
    let shape = Shape::of::<World>();
    let at = |text| path(text).0.iter().try_fold(&shape, |shape, step| shape.child(step)).cloned();
    assert_eq!(at("loose"), Some(Shape::anything()));
    assert_eq!(at("orders[9].Walk.to[1]"), Some(Shape::Number));
    assert_eq!(at("orders[0]").unwrap().names(), ["Wait", "Walk", "Follow"]);
    assert_eq!(at("cells[0]"), Some(Shape::Text(None)));
    assert_eq!(at("parent"), Some(Shape::anything()));
    assert_eq!(at("ratoi"), None);
}

#[test]
fn the_hash_encoding_is_pinned() {
    let mut bytes = vec![1];
    bytes.extend((-2_i64).to_le_bytes());
    bytes.extend(1.5_f64.to_le_bytes());
    bytes.extend(b"hi\xFF\xFEFollow\xFF");
    bytes.extend([7_u64, 9, 1].map(u64::to_le_bytes).concat());
    assert_eq!(hash(&(true, -2_i8, 1.5_f32, "hi", None::<u8>, Order::Follow(7), vec![9_usize])), xxh3_64(&bytes));
    assert_eq!(hash(&world()), 9_984_365_268_150_812_155);
}

#[test]
fn the_hash_ignores_map_order_and_nan_payloads_but_not_values() {
    let map = || (0..50).map(|key| (key, key * 2)).collect::<HashMap<_, _>>();
    assert_eq!(hash(&map()), hash(&map()));
    assert_ne!(hash(&HashMap::from([(1, 2), (3, 4)])), hash(&HashMap::from([(1, 4), (3, 2)])));
    assert_eq!(hash(&f64::NAN), hash(&-f64::NAN));
    assert_ne!(hash(&(vec![1], vec![2, 3])), hash(&(vec![1, 2], vec![3])));
}

#[test]
fn hash_rules_skip_paths_and_free_the_order_of_sets() {
    let rules = HashRules::new(&[path("ratio"), path("orders[*].Walk.to[0]")], &[path("orders")]);
    let ruled = |world: &World| state_hash(world, &rules, HashVersion::NEWEST);
    let with_walk =
        |to| World { ratio: 9.0, orders: vec![Order::Follow(7), Order::Walk { to }, Order::Wait], ..world() };
    assert_eq!(ruled(&world()), ruled(&with_walk((0, 5))));
    assert_ne!(ruled(&world()), ruled(&with_walk((4, 6))));
}

fn hash_without(skipped: &[&str], value: &impl Serialize) -> u64 {
    state_hash(
        value,
        &HashRules::new(&skipped.iter().map(|text| path(text)).collect::<Vec<_>>(), &[]),
        HashVersion::NEWEST,
    )
}

#[test]
fn a_skipped_part_is_hashed_as_if_it_were_not_there() {
    let orders = vec![Order::Follow(7), Order::Walk { to: (4, 5) }, Order::Wait];
    assert_eq!(hash_without(&["state[*].Follow", "state[*].Walk"], &orders), hash(&vec!["Follow", "Walk", "Wait"]));
    assert_eq!(hash_without(&["state[1]"], &vec![1, 2, 3]), hash(&vec![1, 3]));

    let map = BTreeMap::from([("a", vec![1, 2, 3]), ("b", vec![4, 5, 6]), ("c", vec![7, 8, 9])]);
    let left = hash(&BTreeMap::from([("a", vec![2, 3]), ("b", vec![5])]));
    assert_eq!(hash_without(&["state[*][0]", "b[2]", "c"], &map), left);
    assert_eq!(hash_without(&["c", "b[2]", "state[*][0]"], &map), left);
}

#[test]
fn rules_tell_apart_more_fields_than_they_have_buckets() {
    struct Wide(Vec<&'static str>);
    impl Serialize for Wide {
        fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
            use serde::ser::SerializeStruct;
            let mut fields = serializer.serialize_struct("Wide", self.0.len())?;
            self.0.iter().try_for_each(|name| fields.serialize_field(name, name))?;
            fields.end()
        }
    }
    let names: Vec<&str> = (0..300).map(|index| &*format!("field{index}").leak()).collect();
    let (skipped, kept) = names.split_at(200);
    assert_eq!(hash_without(skipped, &Wide(names.clone())), hash(&Wide(kept.to_vec())));
    assert_eq!(hash_without(&["state[2]"], &Wide(vec!["1", "2"])), hash(&Wide(vec!["1"])));
}

#[test]
fn the_hash_is_the_same_while_its_buffer_grows() {
    let entry = |length: u32| (length, BTreeMap::from([(0, vec![length; length as usize])]));
    let maps = BTreeMap::from([1, 5_000, 2].map(entry));
    for skipped in [&[][..], &["state[2]"]] {
        let first_on_a_new_thread = || [hash_without(skipped, &maps), hash_without(skipped, &maps)];
        let [growing, grown] = std::thread::scope(|scope| scope.spawn(first_on_a_new_thread).join().unwrap());
        assert_eq!(growing, grown);
    }
}

#[test]
fn json_keeps_what_it_has_no_syntax_for() {
    let value = Value::of(&(f64::NAN, f32::NEG_INFINITY, world()));
    let text = serde_json::to_string(&Json(&value)).unwrap();
    assert!(
        text.starts_with(
            r#"["NaN","-Infinity",{"loose":1,"big":"340282366920938463463374607431768211455","ratio":0.1"#
        )
    );
    assert!(text.contains(r#""[1, 2]":"imp""#));
    assert_eq!(JsonText(text.as_bytes()).value(), value);
}

#[test]
fn differences_follow_ids_across_a_removal() {
    let parse = |text| serde_json::from_str::<Value>(text).unwrap();
    let a = parse(r#"{"units":[{"id":1,"hp":5},{"id":2,"hp":5},{"id":3,"hp":5}]}"#);
    let b = parse(r#"{"units":[{"id":2,"hp":5},{"id":3,"hp":4}]}"#);
    let comparison = Differ { id_fields: vec!["id".into()], ..Differ::default() };
    let paths: Vec<_> = comparison.differences(&a, &b).iter().map(|found| found.path.to_string()).collect();
    assert_eq!(paths, ["units[id=1]", "units[id=3].hp"]);
}
