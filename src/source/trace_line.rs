//! Parsing one line of a trace.

use crate::base::{Error, Tick, words};
use crate::inspect::{Json, Value};
use crate::session::record::{OWN_TICK_KEY, TICK_KEY};

pub enum TraceLine {
    Blank,
    State { tick: Option<Tick>, state: Value },
}

pub fn parse(bytes: &[u8], number: usize) -> Result<TraceLine, Error> {
    let bytes = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes).trim_ascii_end();
    if bytes.is_empty() {
        return Ok(TraceLine::Blank);
    }
    let parsed = serde_json::from_slice(bytes)
        .or_else(|error| serde_json::from_slice(&quote_bare_numbers(bytes)).map_err(|_| error));
    let mut state: Value = parsed.map_err(|error| {
        Error::new(format!("this is not JSON: {}", words::json_problem(&error)))
            .at(number, error.column().max(1))
            .help("Write each state as one JSON object on one line, with `.` as the decimal point.")
    })?;
    Json::restore(&mut state);
    let tick = take_tick(&mut state).map_err(|error| error.at_line(number))?;
    Ok(TraceLine::State { tick, state })
}

fn take_tick(state: &mut Value) -> Result<Option<Tick>, Error> {
    let Value::Struct(fields) = state else { return Ok(None) };
    let position_of = |key: &str| fields.iter().position(|(name, _)| name == key);
    let Some(position) = position_of(OWN_TICK_KEY).or_else(|| position_of(TICK_KEY)) else { return Ok(None) };
    let (name, value) = fields.remove(position);
    let whole = value.number().map(|number| number.to_f64()).filter(|tick| tick.fract() == 0.0);
    let tick = whole.filter(|tick| (0.0..=f64::from(Tick::LIMIT.0)).contains(tick)).ok_or_else(|| {
        Error::new(format!("`{name}` is {value}, not a whole number from 0 to {}", Tick::LIMIT))
            .help("Count ticks from the start of the run, or give the field another name.")
    })?;
    Ok(Some(Tick(tick as u32)))
}

/// Python and others write `NaN` and `Infinity` without the quotes that JSON needs.
fn quote_bare_numbers(mut rest: &[u8]) -> Vec<u8> {
    let mut quoted = Vec::new();
    let mut in_text = false;
    while let Some(&byte) = rest.first() {
        let bare =
            ["NaN", "Infinity", "-Infinity"].into_iter().find(|word| !in_text && rest.starts_with(word.as_bytes()));
        let (taken, after) = rest.split_at(bare.map_or(1 + usize::from(byte == b'\\'), str::len).min(rest.len()));
        let quote = bare.map(|_| b'"');
        quoted.extend(quote.iter().chain(taken).chain(&quote));
        in_text ^= byte == b'"';
        rest = after;
    }
    quoted
}
