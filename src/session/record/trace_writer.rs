//! Writing a trace: one state a line, as JSON.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::base::disk::File;
use crate::base::{Error, Output, Tick, files};
use crate::inspect::{Json, Name, Value};

pub const TICK_KEY: &str = "tick";
/// Numbers the line when the state has a `tick` field of its own.
pub const OWN_TICK_KEY: &str = "@tick";

/// What a line may carry beside its state.
pub mod keys {
    pub const EVENTS: &str = "@events";
    pub const INPUT: &str = "@input";
    pub const LOG: &str = "@log";
    pub const RNG: &str = "@rng";
    pub const DRAW: &str = "@draw";
    pub const VIEW: &str = "@view";
    #[cfg(feature = "cli")]
    pub const IMAGES: &str = "@images";
    #[cfg(feature = "cli")]
    pub const ALL: [&str; 7] = [EVENTS, INPUT, LOG, RNG, DRAW, VIEW, IMAGES];
}

/// Writes one state a line as JSON, which the debugger opens without any of the game's code.
///
/// The game need not be deterministic, nor implement [`Game`](crate::Game).
///
/// ```no_run
/// # fn main() -> Result<(), tickscope::Error> {
/// # let world = ();
/// let mut trace = tickscope::TraceWriter::create("run.jsonl")?;
/// trace.log("the door opens");
/// trace.write(&world)?; // each tick
/// # Ok(()) }
/// ```
pub struct TraceWriter {
    path: PathBuf,
    file: File,
    tick: Tick,
    line: Vec<u8>,
    /// For the next line.
    extras: Vec<(&'static str, Value)>,
}

impl TraceWriter {
    /// Starts the file, replacing any that is there, unless that is read-only or a session.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let file = Output::file(path).begin(&[])?;
        Ok(Self { path: path.to_owned(), file, tick: Tick::ZERO, line: Vec::new(), extras: Vec::new() })
    }

    /// Adds the next tick, the first being tick 0. The line is in the file when this returns.
    pub fn write(&mut self, state: &impl Serialize) -> Result<(), Error> {
        let mut state = Value::of(state);
        state.sort(&[]);
        self.line.clear();
        write_trace_line(&mut self.line, self.tick, state, self.extras.drain(..))
            .and_then(|()| self.file.write_all(&self.line))
            .map_err(|error| files::write_error(&self.path, &error))?;
        self.tick = self.tick + 1;
        Ok(())
    }

    /// Says how the trace is shown: its `rate`, `plane`, `y_up`, `position` and `backdrop`. Call it before the
    /// first state.
    pub fn view(&mut self, view: &impl Serialize) {
        self.set(keys::VIEW, Value::of(view));
    }

    /// Gives the next state an event, as [`event!`](crate::event) does in a session.
    pub fn event(&mut self, name: &str, fields: &impl Serialize) {
        self.add(keys::EVENTS, object([("name", Value::of(name)), ("fields", Value::of(fields))]));
    }

    /// Gives the next state its input: a struct or map of buttons, as `bool`, and of axes from -1 to 1.
    pub fn input(&mut self, input: &impl Serialize) {
        self.set(keys::INPUT, Value::of(input));
    }

    /// Gives the next state a line of the log.
    pub fn log(&mut self, text: impl std::fmt::Display) {
        self.add(keys::LOG, Value::of(&text.to_string()));
    }

    /// Gives the next state a random draw that should be even from 0 to 1.
    pub fn random(&mut self, stream: &str, result: f64) {
        self.add(keys::RNG, object([("stream", Value::of(stream)), ("result", Value::float(result))]));
    }

    /// Gives the next state a shape, in the form that the guide to traces has.
    pub fn shape(&mut self, shape: &impl Serialize) {
        self.add(keys::DRAW, Value::of(shape));
    }

    fn set(&mut self, key: &'static str, value: Value) {
        self.extras.retain(|(own, _)| *own != key);
        self.extras.push((key, value));
    }

    fn add(&mut self, key: &'static str, item: Value) {
        match self.extras.iter_mut().find(|(own, _)| *own == key) {
            Some((_, Value::List(items))) => items.push(item),
            _ => self.set(key, Value::List(vec![item])),
        }
    }
}

fn object<const N: usize>(fields: [(&'static str, Value); N]) -> Value {
    Value::Struct(fields.map(|(name, value)| (Name::Borrowed(name), value)).into())
}

/// A state that has no fields has no room for its tick, or for `extras`.
pub fn write_trace_line(
    out: &mut impl Write,
    tick: Tick,
    mut state: Value,
    extras: impl IntoIterator<Item = (&'static str, Value)>,
) -> io::Result<()> {
    let key = Name::Borrowed(if state.field(TICK_KEY).is_some() { OWN_TICK_KEY } else { TICK_KEY });
    let extras = extras.into_iter().map(|(key, value)| (Name::Borrowed(key), value));
    match &mut state {
        Value::Struct(fields) => {
            fields.insert(0, (key, Value::int(tick.0.into())));
            fields.extend(extras);
        }
        Value::Map(entries) => {
            entries.insert(0, (Value::Text(key), Value::int(tick.0.into())));
            entries.extend(extras.map(|(key, value)| (Value::Text(key), value)));
        }
        _ if extras.count() > 0 => return Err(io::Error::other("only a state with fields can carry `@` keys")),
        _ => {}
    }
    serde_json::to_writer(&mut *out, &Json(&state))?;
    out.write_all(b"\n")
}
