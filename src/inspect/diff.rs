//! Listing the fields in which two values differ.

use std::collections::HashMap;

use super::{Name, Path, Segment, Value};

/// One field in which two states differ. `None` is a field that one side lacks.
#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub path: Path,
    pub a: Option<Value>,
    pub b: Option<Value>,
}

impl Difference {
    /// The first few, each on a line of its own that begins with a line break.
    pub fn list(fields: &[Self]) -> String {
        const SHOWN: usize = 20;
        const LONGEST_VALUE: usize = 60;
        let show = |value: &Option<Value>| match value.as_ref().map(|value| (value, value.to_string())) {
            Some((value, text)) if text.len() > LONGEST_VALUE && value.is_container() => value.brief(),
            Some((_, text)) => text,
            None => "absent".to_owned(),
        };
        let lines =
            fields.iter().take(SHOWN).map(|Self { path, a, b }| format!("\n    {path}: {} vs {}", show(a), show(b)));
        lines.chain((fields.len() > SHOWN).then(|| format!("\n    and {} more", fields.len() - SHOWN))).collect()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Differ {
    /// Numbers this close count as equal.
    pub tolerance: f64,
    pub ignored: Vec<Path>,
    pub id_fields: Vec<Name>,
    /// For a state that was saved with its markers as `None`.
    pub ignores_markers: bool,
}

impl Differ {
    pub fn differences(&self, a: &Value, b: &Value) -> Vec<Difference> {
        let mut found = Vec::new();
        self.compare(&mut Vec::new(), Some(a), Some(b), &mut found);
        found
    }

    fn compare(&self, path: &mut Vec<Segment>, a: Option<&Value>, b: Option<&Value>, found: &mut Vec<Difference>) {
        if self.ignored.iter().any(|pattern| pattern.covers(path)) {
            return;
        }
        match (a, b) {
            (Some(a), Some(b)) if a == b || self.is_close(a, b) => {}
            (Some(a), Some(b)) if are_alike_containers(a, b) => self.compare_children(path, a, b, found),
            _ => found.push(Difference { path: Path(path.clone()), a: a.cloned(), b: b.cloned() }),
        }
    }

    fn is_close(&self, a: &Value, b: &Value) -> bool {
        match (a, b) {
            (Value::Number(a), Value::Number(b)) => self.tolerance > 0.0 && a.distance(*b) <= self.tolerance,
            (Value::Null | Value::Marker(_), Value::Null | Value::Marker(_)) => self.ignores_markers,
            _ => false,
        }
    }

    fn compare_children(&self, path: &mut Vec<Segment>, a: &Value, b: &Value, found: &mut Vec<Difference>) {
        let mut ours = a.children(&self.id_fields);
        let mut theirs = b.children(&self.id_fields);
        if matches!(a, Value::List(_)) && are_reordered(&ours, &theirs) {
            // The order of a list is state too, and only positions show it.
            ours = a.children(&[]);
            theirs = b.children(&[]);
        }
        let mut unmatched: HashMap<&Segment, &Value> = theirs.iter().map(|(step, value)| (step, *value)).collect();
        let mut pairs: Vec<_> = ours.iter().map(|(step, value)| (step, Some(*value), unmatched.remove(step))).collect();
        pairs.extend(theirs.iter().filter_map(|(step, _)| Some((step, None, Some(unmatched.remove(step)?)))));
        for (step, a, b) in pairs {
            path.push(step.clone());
            self.compare(path, a, b, found);
            path.pop();
        }
    }
}

fn are_reordered(ours: &[(Segment, &Value)], theirs: &[(Segment, &Value)]) -> bool {
    let [mut ours, mut theirs] = [ours, theirs].map(|side| side.iter().map(|(step, _)| step).collect::<Vec<_>>());
    let in_order = ours == theirs;
    ours.sort();
    theirs.sort();
    !in_order && ours == theirs
}

fn are_alike_containers(a: &Value, b: &Value) -> bool {
    let is_list = |value: &Value| matches!(value, Value::List(_));
    let is_variant = |value: &Value| matches!(value, Value::Variant(..));
    let other_variant = (is_variant(a) || is_variant(b)) && a.name() != b.name();
    a.is_container() && b.is_container() && is_list(a) == is_list(b) && !other_variant
}
