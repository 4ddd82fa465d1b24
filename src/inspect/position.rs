//! Finding where a thing is from the names of its fields.

use super::{Name, Path, Segment, Value};

/// Fields that hold a position, or hold something that does.
const HOLDERS: [&str; 8] = ["pos", "position", "translation", "location", "transform", "origin", "center", "at"];

#[derive(Clone, Debug, PartialEq)]
pub struct Position {
    pub point: [f64; 2],
    /// The steps from the thing to its two coordinates.
    pub paths: [Path; 2],
}

impl Position {
    pub fn of(thing: &Value) -> Option<Self> {
        let named = |wanted: &str| {
            let Value::Struct(fields) = thing else { return None };
            let (name, value) = fields.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted))?;
            Some((Segment::Name(name.clone()), value))
        };
        Self::from_pair(named("x"), named("y")).or_else(|| {
            HOLDERS.iter().filter_map(|holder| named(holder)).find_map(|(step, held)| {
                let element = |index| Some((Segment::index(index), held.child(&Segment::index(index))?));
                let inner = Self::of(held).or_else(|| Self::from_pair(element(0), element(1)))?;
                Some(Self { paths: inner.paths.map(|path| Path(vec![step.clone()]).extended(&path.0)), ..inner })
            })
        })
    }

    fn from_pair(x: Option<(Segment, &Value)>, y: Option<(Segment, &Value)>) -> Option<Self> {
        let ((x_step, x), (y_step, y)) = x.zip(y)?;
        Some(Self {
            point: [x.number()?.to_f64(), y.number()?.to_f64()],
            paths: [Path(vec![x_step]), Path(vec![y_step])],
        })
    }

    /// Everything in `state` that has a position. The parts of such a thing are not searched,
    /// for a velocity has an `x` and a `y` too.
    pub fn find_all(state: &Value, id_fields: &[Name]) -> Vec<(Path, Self)> {
        let mut found = Vec::new();
        Self::search(state, &Path::default(), id_fields, &mut found);
        found
    }

    fn search(value: &Value, path: &Path, id_fields: &[Name], found: &mut Vec<(Path, Self)>) {
        let own = Self::of(value);
        let is_root = path.0.is_empty();
        let is_thing = own.is_some() && !is_root;
        let root_has_position = own.is_some() && is_root;
        found.extend(own.map(|position| (path.clone(), position)));
        for (step, child) in if is_thing { Vec::new() } else { value.children(id_fields) } {
            let is_own_part = root_has_position && Self::of(child).is_some() && child.child_count() <= 3;
            if child.is_container() && !is_own_part {
                Self::search(child, &path.join(step), id_fields, found);
            }
        }
    }
}
