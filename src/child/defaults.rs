//! What the debugger does itself for a child that does not support a request. Its levels and tunings are then JSON.

use std::mem::discriminant;

use crate::base::{Error, files, words};
use crate::game::{LevelReport, LevelRequest, Loader};
use crate::inspect::{CborValue, Json, Name, Path, Segment, Value};

pub fn load_level(request: &LevelRequest, built_in: &CborValue) -> (Result<CborValue, Error>, LevelReport) {
    let read = || parse_json(&files::read_text(&request.path)?).and_then(|level| CborValue::of(&level));
    let level = match &request.part {
        Some(part) => {
            Err(Error::new(format!("there is only one level, so `#{part}` picks none")).help("Leave it out."))
        }
        None if request.is_built_in() => Ok(built_in.clone()),
        None => read().map_err(|error| error.in_file(&request.path)),
    };
    (level, Loader::for_request(request.clone()).report)
}

/// Fields that the text leaves out keep their built-in values.
pub fn parse_tuning(text: &str, built_in: &CborValue) -> Result<CborValue, Error> {
    let mut tuning = built_in.value()?;
    overlay(&mut tuning, &Path::default(), parse_json(text)?)?;
    encode_tuning(&tuning, built_in)
}

pub fn encode_tuning(tuning: &Value, built_in: &CborValue) -> Result<CborValue, Error> {
    check_kinds(tuning, &built_in.value()?, &Path::default())?;
    CborValue::of(tuning)
}

fn check_kinds(given: &Value, built_in: &Value, path: &Path) -> Result<(), Error> {
    let needed = match (built_in, given) {
        (Value::Struct(_), Value::Struct(fields)) => {
            let check = |(name, field): &(Name, Value)| {
                let usual = built_in.field(name).unwrap_or(&Value::Null);
                check_kinds(field, usual, &path.join(Segment::Name(name.clone())))
            };
            return fields.iter().try_for_each(check);
        }
        _ if discriminant(built_in) == discriminant(given) => return Ok(()),
        (Value::Number(_), _) => "a number",
        (Value::Bool(_), _) => "true or false",
        (Value::Text(_), _) => "text",
        (Value::List(_), _) => "a list",
        (Value::Struct(_), _) => "an object",
        _ => return Ok(()),
    };
    Err(Error::new(format!("`{path}` needs {needed}, not {given}")))
}

fn overlay(tuning: &mut Value, path: &Path, given: Value) -> Result<(), Error> {
    let Value::Struct(fields) = given else { return tuning.set(path, given) };
    fields.into_iter().try_for_each(|(name, value)| overlay(tuning, &path.extended(&[Segment::Name(name)]), value))
}

pub fn tuning_text(tuning: &CborValue) -> Result<String, Error> {
    serde_json::to_string_pretty(&Json(&tuning.value()?)).map_err(Error::new)
}

fn parse_json(text: &str) -> Result<Value, Error> {
    serde_json::from_str(text).map_err(|error| {
        let problem = Error::new(words::json_problem(&error)).at(error.line(), error.column());
        problem.help("This game's levels and tunings are JSON.")
    })
}
