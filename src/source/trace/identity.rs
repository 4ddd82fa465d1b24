//! Guessing what identifies the elements of a trace's lists, and noticing a list that needs it.

use std::collections::{BTreeMap, HashMap, HashSet};

use super::document::flag;
use crate::base::words;
use crate::inspect::{Name, Path, Segment, Value};

const ID_WORDS: [&str; 5] = ["id", "uid", "uuid", "guid", "eid"];
/// What an element may call itself, as in `entity_id`.
const OWN_KINDS: [&str; 10] =
    ["entity", "unit", "object", "instance", "actor", "agent", "net", "network", "node", "body"];
/// The id of something else.
const OTHER_KINDS: [&str; 12] =
    ["target", "owner", "parent", "team", "type", "kind", "class", "sprite", "source", "state", "frame", "game"];

/// `None` for a name that is no id's. The lower, the likelier it is that of an element of `list`.
pub fn id_rank(name: &str, list: &str) -> Option<u8> {
    let words = words::in_name(name);
    let (last, before) = words.split_last()?;
    let kind = if ID_WORDS.contains(&last.as_str()) {
        before.concat()
    } else {
        last.strip_suffix("id")
            .filter(|kind| before.is_empty() && (OWN_KINDS.contains(kind) || *kind == "player"))?
            .to_owned()
    };
    match kind.as_str() {
        "" => Some(0),
        kind if list.to_lowercase().starts_with(kind.trim_end_matches('y')) => Some(1),
        kind if OWN_KINDS.contains(&kind) => Some(2),
        kind => (!OTHER_KINDS.contains(&kind)).then_some(3),
    }
}

/// The lists of objects at each place.
pub struct Lists<'a>(BTreeMap<Path, Vec<Sighting<'a>>>);

/// A list, and the one of the state before, where that is known.
type Sighting<'a> = (&'a [Value], Option<&'a [Value]>);

impl<'a> Lists<'a> {
    /// Each sample is consecutive states.
    pub fn of(samples: &'a [Vec<Value>]) -> Self {
        let mut lists = Self(BTreeMap::new());
        for states in samples {
            for (index, state) in states.iter().enumerate() {
                lists.collect(state, index.checked_sub(1).map(|before| &states[before]), &mut Path::default());
            }
        }
        lists
    }

    fn collect(&mut self, value: &'a Value, before: Option<&'a Value>, path: &mut Path) {
        if let Value::List(items) = value
            && matches!(items.first(), Some(Value::Struct(_)))
        {
            let before = if let Some(Value::List(before)) = before { Some(&before[..]) } else { None };
            self.0.entry(path.clone()).or_default().push((items, before));
        }
        for position in 0..value.child_count() {
            let Some(child) = value.child_at(position).filter(|child| child.is_container()) else { continue };
            let step = value.identity_at(position, &[]);
            let is_list = matches!(value, Value::List(_));
            let in_place = |before: &&Value| {
                !is_list && position < before.child_count() && before.identity_at(position, &[]) == step
            };
            let before = before.filter(in_place).and_then(|before| before.child_at(position));
            path.0.push(if is_list { Segment::Every } else { step });
            self.collect(child, before, path);
            path.0.pop();
        }
    }

    /// The given fields, `id`, and for each list that has none of these, the likeliest whose values are distinct.
    pub fn id_fields(&self, given: &[String]) -> Vec<Name> {
        let mut fields: Vec<Name> = given.iter().cloned().map(Name::from).collect();
        fields.extend((!given.iter().any(|name| name == "id")).then_some(Name::Borrowed("id")));
        let mut guessed = Vec::new();
        for (path, first) in self.without(&fields) {
            let list = path.0.last().map(Segment::label).unwrap_or_default();
            let ranked = names_in(first).filter_map(|name| Some((id_rank(name, &list)?, name)));
            let is_distinct =
                |(_, name): &(u8, &Name)| self.0[path].iter().all(|(items, _)| positions(items, name).is_some());
            guessed.extend(ranked.filter(is_distinct).min());
        }
        guessed.sort();
        for (_, name) in guessed {
            // An id field holds for every list, so it must suit each that has no better.
            let suits = |path: &Path| self.0[path].iter().all(|(items, _)| positions(items, name).is_some());
            if !fields.contains(name)
                && self.without(&fields).all(|(path, first)| first.field(name).is_none() || suits(path))
            {
                fields.push(name.clone());
            }
        }
        fields
    }

    /// Each place whose elements have none of the fields, with one of them.
    fn without(&self, fields: &[Name]) -> impl Iterator<Item = (&Path, &'a Value)> {
        let firsts = self.0.iter().map(|(path, lists)| (path, &lists[0].0[0]));
        firsts.filter(move |(_, first)| fields.iter().all(|name| first.field(name).is_none()))
    }

    /// The fields that could identify the elements of some list.
    pub fn candidates(&self) -> Vec<String> {
        let of_list = |(path, first): (&Path, &'a Value)| {
            let lists = &self.0[path];
            let is_distinct = |name: &&Name| lists.iter().all(|(items, _)| positions(items, name).is_some());
            names_in(first).filter(is_distinct).map(Name::to_string).collect::<Vec<_>>()
        };
        let mut seen = HashSet::new();
        self.without(&[]).flat_map(of_list).filter(|name| seen.insert(name.clone())).collect()
    }

    pub fn reorder_warnings(&self, id_fields: &[Name]) -> Vec<String> {
        let warning = |(path, first): (&Path, &'a Value)| {
            let pairs = || self.0[path].iter().filter_map(|(now, before)| Some((*now, (*before)?)));
            let lasts = |name: &Name| {
                pairs().filter(|(now, before)| keeps_values(now, before, name)).count() * 10 >= pairs().count() * 9
            };
            let telling =
                names_in(first).find(|name| lasts(name) && pairs().any(|(now, before)| has_moved(now, before, name)));
            let help = match telling {
                Some(name) => format!("If `{name}` identifies them, give {}.", flag("id-field", name)),
                None if pairs().any(|(now, before)| is_shuffled(now, before)) => "Give each an `id`.".to_owned(),
                None => return None,
            };
            Some(format!(
                "`{path}` seems to be reordered, and its elements are followed by index for want of an id. {help}"
            ))
        };
        self.without(id_fields).filter_map(warning).collect()
    }
}

fn names_in(element: &Value) -> impl Iterator<Item = &Name> {
    const MOST: usize = 64;
    let fields = if let Value::Struct(fields) = element { &fields[..] } else { &[] };
    fields.iter().take(MOST).map(|(name, _)| name)
}

/// Where each value of the field is, if all have one and they are distinct texts or whole numbers.
fn positions(items: &[Value], field: &str) -> Option<HashMap<Segment, usize>> {
    let is_id = |id: &&Value| matches!(id, Value::Text(_)) || id.number().is_some_and(|number| !number.is_float());
    let ids = items.iter().zip(0..).map(|(item, position)| Some((item.field(field).filter(is_id)?.as_key(), position)));
    ids.collect::<Option<HashMap<_, _>>>().filter(|found| found.len() == items.len())
}

/// Whether the shorter list has at most one value that the longer lacks.
fn keeps_values(now: &[Value], before: &[Value], field: &str) -> bool {
    let Some((now, before)) = positions(now, field).zip(positions(before, field)) else { return false };
    now.keys().filter(|id| before.contains_key(id)).count() + 1 >= now.len().min(before.len()).max(2)
}

fn has_moved(now: &[Value], before: &[Value], field: &str) -> bool {
    let Some((now, before)) = positions(now, field).zip(positions(before, field)) else { return false };
    let moved = now.iter().filter(|(id, position)| before.get(id).is_some_and(|old| old != *position)).count();
    moved >= if now.len() == before.len() { 2 } else { 1 }
}

/// Whether the same elements are in another order.
fn is_shuffled(now: &[Value], before: &[Value]) -> bool {
    const LONGEST: usize = 32;
    let are_among = |some: &[Value], all: &[Value]| some.iter().all(|item| all.contains(item));
    now.len() == before.len()
        && now.len() <= LONGEST
        && now != before
        && are_among(now, before)
        && are_among(before, now)
}
