//! Finding where a thing is from the names of its fields.

use serde::{Deserialize, Serialize};

use super::vector::AXES;
use super::{Name, Path, Segment, Value};

/// Fields that hold a position, or hold something that does.
const HOLDERS: [&str; 9] =
    ["pos", "position", "translation", "location", "transform", "origin", "center", "at", "global_position"];
/// What has an x and a y, as in `vel_x`, and is no place.
const NOT_PLACES: [&str; 20] = [
    "v",
    "d",
    "a",
    "vel",
    "velocity",
    "speed",
    "acc",
    "accel",
    "acceleration",
    "force",
    "dir",
    "direction",
    "rot",
    "rotation",
    "scale",
    "size",
    "delta",
    "input",
    "axis",
    "offset",
];

/// Which two of a position's three coordinates are drawn: the first across, and the second up or down.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Plane {
    #[default]
    Xy,
    Xz,
    Yz,
    Zy,
}

impl Plane {
    fn axes(self) -> [usize; 2] {
        match self {
            Self::Xy => [0, 1],
            Self::Xz => [0, 2],
            Self::Yz => [1, 2],
            Self::Zy => [2, 1],
        }
    }

    pub fn names(self) -> [&'static str; 2] {
        self.axes().map(|axis| AXES[axis])
    }
}

/// How positions are found in a state, and drawn.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct PositionRule {
    /// One field that holds a position, one for each coordinate, or patterns such as `units[*]` for the values that
    /// are positions. They are tried before the usual names.
    pub fields: Vec<String>,
    pub plane: Plane,
    pub y_up: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Position {
    pub point: [f64; 2],
    /// The steps to its two coordinates.
    pub paths: [Path; 2],
}

/// Two or three, each with the steps to it.
pub type Coordinates = Vec<(Path, f64)>;

impl PositionRule {
    /// Of a thing that [`Self::find_all`] has found, with paths from the state's root.
    #[cfg(feature = "window")]
    pub fn at(&self, state: &Value, path: &Path) -> Option<Position> {
        let own = self.coordinates(state.get(&path.0)?, path).map(|own| below(&path.0, own));
        let beside = || {
            let parent = path.parent();
            Some(below(&parent.0, suffixed(state.get(&parent.0)?, stem_of(&path.0.last()?.label())?)?))
        };
        Some(self.project(own.or_else(beside)?))
    }

    pub fn has_patterns(&self) -> bool {
        self.fields.iter().any(|field| field.contains('*'))
    }

    pub fn project(&self, coordinates: Coordinates) -> Position {
        let axes = if coordinates.len() > 2 { self.plane.axes() } else { [0, 1] };
        Position { point: axes.map(|axis| coordinates[axis].1), paths: axes.map(|axis| coordinates[axis].0.clone()) }
    }

    /// Everything in `state` that has a position. The parts of such a thing are not searched, for a velocity has an
    /// `x` and a `y` too. A thing that is only two fields, such as `ball_x` and `ball_y`, has the path of the first.
    pub fn find_all(&self, state: &Value, id_fields: &[Name]) -> Vec<(Path, Coordinates)> {
        let mut found = Vec::new();
        self.search(state, &Path::default(), id_fields, &mut found);
        found
    }

    fn search(&self, value: &Value, path: &Path, id_fields: &[Name], found: &mut Vec<(Path, Coordinates)>) {
        let own = self.coordinates(value, path);
        let has_position = own.is_some();
        found.extend(own.map(|coordinates| (path.clone(), coordinates)));
        if has_position && !path.0.is_empty() {
            return;
        }
        for (step, child) in value.children(id_fields) {
            if child.is_container() {
                let is_own_part = has_position && usual(child).is_some() && child.child_count() <= 3;
                if !is_own_part {
                    self.search(child, &path.join(step), id_fields, found);
                }
            } else if let Segment::Name(name) = &step
                && let Some(stem) = stem_of(name).filter(|stem| names_a_thing(stem))
            {
                found.extend(suffixed(value, stem).map(|coordinates| (path.join(step.clone()), coordinates)));
            }
        }
    }

    fn coordinates(&self, thing: &Value, path: &Path) -> Option<Coordinates> {
        let matches =
            |pattern: &String| Path::parse(pattern).is_ok_and(|own| own.0.len() == path.0.len() && own.covers(&path.0));
        let chosen = match &self.fields[..] {
            [] => None,
            patterns if self.has_patterns() => patterns.iter().any(matches).then(|| coordinates_in(thing)).flatten(),
            [holder] => held_in(thing, holder).or_else(|| suffixed(thing, holder)),
            fields => numbers(fields.iter().map(|name| number_in(thing, name))),
        };
        chosen.or_else(|| usual(thing))
    }
}

fn usual(thing: &Value) -> Option<Coordinates> {
    let Value::Struct(fields) = thing else { return None };
    let of_holder = |(name, _): &(Name, Value)| suffixed(thing, stem_of(name).filter(|stem| is_holder(stem))?);
    suffixed(thing, "")
        .or_else(|| HOLDERS.iter().find_map(|holder| held_in(thing, holder)))
        .or_else(|| fields.iter().find_map(of_holder))
}

fn held_in(thing: &Value, holder: &str) -> Option<Coordinates> {
    let (path, held) = field(thing, holder)?;
    Some(below(&path.0, coordinates_in(held)?))
}

/// Of a value that is itself a position: an object, a list, or a vector in text.
pub fn coordinates_in(value: &Value) -> Option<Coordinates> {
    let part = |axis: usize| {
        let (index, name) = (Segment::index(axis), Segment::named(AXES[axis]));
        let element = value.child(&index).and_then(Value::number).map(|number| (index, number));
        let (step, number) = element.or_else(|| value.component(&name).map(|number| (name, number)))?;
        Some((Path(vec![step]), number.to_f64()))
    };
    usual(value).or_else(|| numbers((0..3).map(part)))
}

/// The fields that are `stem` and an axis.
fn suffixed(thing: &Value, stem: &str) -> Option<Coordinates> {
    numbers(AXES[..3].iter().map(|axis| number_in(thing, &format!("{stem}{axis}"))))
}

/// The leading ones that are there, if they are two or more.
fn numbers(parts: impl Iterator<Item = Option<(Path, f64)>>) -> Option<Coordinates> {
    Some(parts.map_while(|part| part).collect::<Vec<_>>()).filter(|found| found.len() >= 2)
}

fn number_in(thing: &Value, name: &str) -> Option<(Path, f64)> {
    let (path, value) = field(thing, name)?;
    Some((path, value.number()?.to_f64()))
}

/// By its name in any case, or else by a path.
fn field<'a>(thing: &'a Value, wanted: &str) -> Option<(Path, &'a Value)> {
    let Value::Struct(fields) = thing else { return None };
    let named = fields.iter().find(|(name, _)| name.eq_ignore_ascii_case(wanted));
    named.map(|(name, value)| (Path(vec![Segment::Name(name.clone())]), value)).or_else(|| {
        let path = wanted.contains(['.', '[']).then(|| Path::parse(wanted).ok())??;
        thing.get(&path.0).map(|value| (path, value))
    })
}

fn below(steps: &[Segment], coordinates: Coordinates) -> Coordinates {
    coordinates.into_iter().map(|(path, value)| (Path([steps, &path.0].concat()), value)).collect()
}

/// `ball_` of `ball_x`.
fn stem_of(name: &str) -> Option<&str> {
    name.strip_suffix(['x', 'X'])
}

fn is_holder(stem: &str) -> bool {
    HOLDERS.iter().any(|holder| holder.eq_ignore_ascii_case(stem.trim_end_matches(['_', '.', ' ', '-'])))
}

fn names_a_thing(stem: &str) -> bool {
    let words = crate::base::words::in_name(stem);
    stem.len() > 2 && !is_holder(stem) && !words.iter().any(|word| NOT_PLACES.contains(&word.as_str()))
}
