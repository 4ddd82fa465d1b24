use std::collections::{BTreeMap, HashSet};

use serde::Serialize;
use serde::ser::{Error as _, SerializeSeq};

use super::{Packed, pack, pack_value};
use crate::inspect::{FieldFilter, Inspect, LeafFilter, LeafKind, Path, Projection, Schema, Typed, Value};

#[derive(Serialize)]
enum Order {
    Idle,
    Guard(Stance),
    Move { to: (f32, f64), stance: Stance },
}

#[derive(Serialize, PartialEq, Eq, PartialOrd, Ord)]
enum Stance {
    Low,
    High,
}

#[derive(Serialize)]
struct Unit {
    order: Order,
    id: u64,
    poisoned: Option<()>,
}

#[derive(Serialize)]
struct Army {
    units: Vec<Unit>,
    camps: BTreeMap<&'static str, Order>,
    by_stance: BTreeMap<Stance, i128>,
    by_cell: BTreeMap<(i8, i8), Stance>,
    phase: (u8, bool, &'static str),
    cache: Stance,
    refuses: HalfWritten,
    huge: u128,
}

struct HalfWritten;

impl Serialize for HalfWritten {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_seq(None)?.serialize_element(&1)?;
        Err(S::Error::custom("no more"))
    }
}

fn army() -> Typed<Army> {
    let moving = Order::Move { to: (f32::NAN, -0.0), stance: Stance::High };
    Typed(Army {
        units: vec![
            Unit { order: moving, id: 7, poisoned: Some(()) },
            Unit { order: Order::Guard(Stance::Low), id: 1 << 40, poisoned: None },
        ],
        camps: [("3", Order::Idle), ("Idle", Order::Idle), ("north", Order::Guard(Stance::High))].into(),
        by_stance: [(Stance::High, i128::MIN)].into(),
        by_cell: [((1, -1), Stance::Low)].into(),
        phase: (2, true, "Low"),
        cache: Stance::Low,
        refuses: HalfWritten,
        huge: u128::MAX,
    })
}

fn paths(texts: &[&str]) -> Vec<Path> {
    texts.iter().map(|text| Path::parse(text).unwrap()).collect()
}

fn filter() -> LeafFilter {
    let schema = Schema {
        id_fields: vec!["id".into()],
        machines: paths(&["phase", "units[id=7].poisoned", "cache"]),
        unhashed: paths(&["cache", "phase[1]", "units[*].order.Guard"]),
        ..Schema::default()
    };
    LeafFilter::new(LeafKind::Variants, &schema)
}

/// All that can be read of a state, as text.
fn readings(state: &dyn Inspect) -> String {
    let wanted = paths(&[
        "units[1].id",
        "units[2]",
        "camps[3]",
        "camps.north",
        "by_stance.High",
        "phase",
        "huge",
        "units[0].order.Move.to[1]",
        "units[1].order.Guard",
        "units[1].order.Move",
    ]);
    let mut projection = Projection::default();
    for (slot, path) in wanted.iter().enumerate() {
        projection.add(&path.0, slot, None);
    }
    let mut row = vec![None; wanted.len()];
    state.extract(&projection, &mut row);
    let mut leaves = Vec::new();
    state.leaves(&filter().with_paths(), &mut |leaf| {
        leaves.push((leaf.id, leaf.path.to_vec(), leaf.value.to_value(), leaf.is_declared));
    });
    format!("{:#?}", (state.tree(), row, leaves))
}

#[test]
fn a_state_reads_the_same_typed_as_a_tree_and_packed() {
    let typed = army();
    let tree = typed.tree();
    assert_eq!(readings(&tree), readings(&typed));
    assert_eq!(readings(&Packed::checked(typed.pack()).unwrap()), readings(&typed));
    assert_eq!(readings(&Packed::checked(tree.pack()).unwrap()), readings(&typed));
}

#[test]
fn leaves_are_variants_and_what_is_declared_without_what_is_unhashed() {
    let mut found = Vec::new();
    let mut ids = Vec::new();
    army().leaves(&filter().with_paths(), &mut |leaf| {
        found.push(format!("{}: {}", Path(leaf.path.to_vec()), leaf.value.to_value()));
        ids.push(leaf.id);
    });
    let expected = [
        "units[id=7].order: Move",
        "units[id=7].order.Move.stance: High",
        "units[id=7].poisoned: Some",
        "units[id=1099511627776].order: Guard",
        "camps[3]: Idle",
        "camps.Idle: Idle",
        "camps.north: Guard",
        "camps.north.Guard: High",
        "by_cell[\"[1, -1]\"]: Low",
        "phase[0]: 2",
        "phase[2]: \"Low\"",
    ];
    assert_eq!(found, expected);
    assert_eq!(ids.iter().collect::<HashSet<_>>().len(), expected.len());
    let mut ids_without_paths = Vec::new();
    army().leaves(&filter(), &mut |leaf| ids_without_paths.push(leaf.id));
    assert_eq!(ids_without_paths, ids);
}

#[test]
fn a_filter_keeps_every_element_and_only_the_named_parts_of_each() {
    let typed = Typed(BTreeMap::from([("armies", BTreeMap::from([("red", army().0)]))]));
    let filter = FieldFilter { on_the_way: vec!["camps".into()], whole: vec!["north".into()] };
    let mut projection = Projection::default();
    projection.add(&Path::parse("armies").unwrap().0, 0, Some(filter));
    projection.add(&Path::parse("armies.red.units[1]").unwrap().0, 1, Some(FieldFilter::default()));
    for state in [&typed as &dyn Inspect, &Packed::checked(typed.pack()).unwrap()] {
        let mut row = [None, None];
        state.extract(&projection, &mut row);
        let [armies, unit] = row.map(|value| value.unwrap().to_string());
        assert_eq!(armies, r#"{"red": (camps: {"3": Idle, "north": Guard(High)})}"#);
        assert_eq!(unit, "(order: Guard(Low), id: 1099511627776, poisoned: None)");
    }
}

#[test]
fn more_texts_than_a_short_index_can_name_come_back() {
    let texts: Vec<_> = (0..70_000).map(|number| number.to_string()).collect();
    assert!(Packed::checked(pack(&texts)).unwrap().decode::<Vec<String>>().unwrap() == texts);
}

#[test]
fn damaged_bytes_are_refused_or_read_without_a_panic() {
    let bytes = army().pack();
    for length in 0..bytes.len() {
        assert!(Packed::checked(bytes[..length].to_vec()).is_err(), "cut to {length}");
    }
    for (position, flip) in (0..bytes.len()).flat_map(|position| [(position, 1), (position, 0x8C)]) {
        let mut damaged = bytes.clone();
        damaged[position] ^= flip;
        if let Ok(packed) = Packed::checked(damaged) {
            readings(&packed);
        }
    }
    let deep = (0..300).fold(Value::Null, |inner, _| Value::List(vec![inner]));
    assert!(Packed::checked(pack_value(&deep)).is_err());
}
