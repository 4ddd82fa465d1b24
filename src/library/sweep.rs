//! What a sweep varies: an [`Axis`] of values for each field, and a [`Setting`] for each combination of them.

use std::fmt;
use std::str::FromStr;

use crate::base::{Error, words};
use crate::inspect::{Number, Path, Value};
use crate::sim::{Assignment, Overrides};

const MAX_VALUES: usize = 1_000;
const MAX_SETTINGS: usize = 10_000;
/// Enough for any tuning, and few enough to drop the error of a division.
const SIGNIFICANT_DIGITS: usize = 12;

/// `FIELD=A,B,C` or `FIELD=FROM..TO:COUNT`. `seed` and `preset` are fields too.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Axis {
    pub field: String,
    /// As they are written after `--set`.
    pub values: Vec<String>,
}

impl FromStr for Axis {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let malformed = |problem: &str| {
            Error::new(problem).help("Write FIELD=A,B,C or FIELD=FROM..TO:COUNT, as in gravity=0.3..0.7:9.")
        };
        let (field, values) = text.split_once('=').ok_or_else(|| malformed("there is no `=`"))?;
        let values = match values.split_once("..") {
            Some((from, rest)) => spread(from, rest)
                .ok_or_else(|| malformed(&format!("this is no range of 1 to {MAX_VALUES} numbers")))?,
            None => listed(values),
        };
        if values.iter().any(String::is_empty) || values.len() > MAX_VALUES {
            return Err(malformed(&format!("it needs 1 to {MAX_VALUES} values, none of them empty")));
        }
        let axis = Self { field: field.trim().to_owned(), values };
        for value in &axis.values {
            Setting(vec![(axis.field.clone(), value.clone())]).over(&Overrides::default())?;
        }
        Ok(axis)
    }
}

/// A comma within brackets or quotes is part of its value.
fn listed(text: &str) -> Vec<String> {
    let mut depth = 0;
    let mut is_quoted = false;
    let is_separator = |c: char| {
        match c {
            '"' => is_quoted = !is_quoted,
            '(' | '[' | '{' if !is_quoted => depth += 1,
            ')' | ']' | '}' if !is_quoted => depth -= 1,
            _ => {}
        }
        c == ',' && depth == 0 && !is_quoted
    };
    text.split(is_separator).map(|value| value.trim().to_owned()).collect()
}

/// Both ends are included. Without a count, it is each whole number.
fn spread(from: &str, rest: &str) -> Option<Vec<String>> {
    let (to, count) =
        rest.split_once(':').map_or((rest, None), |(to, count)| (to, Some(count.trim().parse::<usize>().ok())));
    let [from, to] = [Number::parse(from.trim())?, Number::parse(to.trim())?];
    let whole = from.to_i128().zip(to.to_i128()).filter(|_| !from.is_float() && !to.is_float());
    let each_whole = || usize::try_from(whole?.0.abs_diff(whole?.1)).ok()?.checked_add(1);
    let count = count.unwrap_or_else(each_whole).filter(|count| (1..=MAX_VALUES).contains(count))?;
    let gaps = count.max(2) - 1;
    let value = |index: usize| match whole {
        Some((from, to)) if to.checked_sub(from)? % gaps as i128 == 0 => {
            Some((from + (to - from) / gaps as i128 * index as i128).to_string())
        }
        _ => {
            let share = index as f64 / gaps as f64;
            let exact = from.to_f64() * (1.0 - share) + to.to_f64() * share;
            let rounded: f64 = format!("{exact:.*e}", SIGNIFICANT_DIGITS - 1).parse().ok()?;
            rounded.is_finite().then(|| rounded.to_string())
        }
    };
    (0..count).map(value).collect()
}

/// A value for each field of a sweep. Without any, it is the run as it was recorded.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Setting(pub Vec<(String, String)>);

impl Setting {
    /// The last axis changes fastest.
    pub fn grid(axes: &[Axis]) -> Result<Vec<Self>, Error> {
        let mut settings = vec![Self::default()];
        for (index, Axis { field, values }) in axes.iter().enumerate() {
            if axes[..index].iter().any(|earlier| earlier.field == *field) {
                return Err(Error::new(format!("`{field}` is varied twice")).help("List all its values once."));
            }
            if settings.len() * values.len() > MAX_SETTINGS {
                return Err(Error::new(format!("the sweep has more than the limit of {MAX_SETTINGS} combinations")));
            }
            let with =
                |setting: &Self, value: &String| Self([&setting.0[..], &[(field.clone(), value.clone())]].concat());
            settings =
                settings.iter().flat_map(|setting| values.iter().map(move |value| with(setting, value))).collect();
        }
        Ok(settings)
    }

    /// `base`, with these values in place.
    pub fn over(&self, base: &Overrides) -> Result<Overrides, Error> {
        let mut overrides = base.clone();
        for (field, value) in &self.0 {
            match field.as_str() {
                "seed" => {
                    overrides.seed = Some(value.parse().map_err(|_| {
                        Error::new(format!("`{value}` is no seed")).help("A seed is a whole number from 0.")
                    })?)
                }
                "preset" => overrides.preset = Some(value.clone()),
                _ => {
                    overrides.values.push(Assignment { field: Path::parse(field)?, value: Value::parse_literal(value) })
                }
            }
        }
        Ok(overrides)
    }

    pub fn values(&self) -> impl Iterator<Item = Value> {
        self.0.iter().map(|(_, value)| Value::parse_literal(value))
    }
}

impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&words::listed(self.0.iter().map(|(field, value)| format!("{field}={value}"))))
    }
}

#[test]
fn an_axis_has_the_values_that_a_person_would_write() {
    let values = |text: &str| text.parse::<Axis>().map(|axis| axis.values.join(" "));
    assert_eq!(values("gravity=0.3..0.7:5").unwrap(), "0.3 0.4 0.5 0.6 0.7");
    assert_eq!(values("speed=-1..1:5").unwrap(), "-1 -0.5 0 0.5 1");
    assert_eq!(values("lives=9..3:3").unwrap(), "9 6 3");
    assert_eq!(
        values("seed=18446744073709551614..18446744073709551615").unwrap(),
        "18446744073709551614 18446744073709551615"
    );
    assert_eq!(values("size=(1, 2), \"a,b\"").unwrap(), "(1, 2) \"a,b\"");
    for wrong in
        ["gravity", "gravity=", "gravity=1,,2", "gravity=0.1..0.2", "gravity=1..2:0", "a=1..2:9999", "seed=-1", "=1"]
    {
        assert!(values(wrong).is_err(), "{wrong}");
    }
}
