//! Writing a trace: one state a line, as JSON.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use serde::Serialize;

use crate::base::{Error, Output, Tick, files};
use crate::inspect::{Json, Name, Value};

pub const TICK_KEY: &str = "tick";
/// Numbers the line when the state has a `tick` field of its own.
pub const OWN_TICK_KEY: &str = "@tick";

/// Writes one state a line as JSON, which the debugger opens without any of the game's code.
///
/// The game need not be deterministic, nor implement [`Game`](crate::Game).
///
/// ```no_run
/// # fn main() -> Result<(), tickscope::Error> {
/// # let world = ();
/// let mut trace = tickscope::TraceWriter::create("run.jsonl")?;
/// trace.write(&world)?; // each tick
/// # Ok(()) }
/// ```
pub struct TraceWriter {
    path: PathBuf,
    file: File,
    tick: Tick,
    line: Vec<u8>,
}

impl TraceWriter {
    /// Starts the file, replacing any that is there, unless that is read-only or a session.
    pub fn create(path: impl AsRef<Path>) -> Result<Self, Error> {
        let path = path.as_ref();
        let file = Output::file(path).begin(&[])?;
        Ok(Self { path: path.to_owned(), file, tick: Tick::ZERO, line: Vec::new() })
    }

    /// Adds the next tick, the first being tick 0. The line is in the file when this returns.
    pub fn write(&mut self, state: &impl Serialize) -> Result<(), Error> {
        let mut state = Value::of(state);
        state.sort(&[]);
        self.line.clear();
        write_trace_line(&mut self.line, self.tick, state)
            .and_then(|()| self.file.write_all(&self.line))
            .map_err(|error| files::write_error(&self.path, &error))?;
        self.tick = self.tick + 1;
        Ok(())
    }
}

pub fn write_trace_line(out: &mut impl Write, tick: Tick, mut state: Value) -> io::Result<()> {
    let key = Name::Borrowed(if state.field(TICK_KEY).is_some() { OWN_TICK_KEY } else { TICK_KEY });
    match &mut state {
        Value::Struct(fields) => fields.insert(0, (key, Value::int(tick.0.into()))),
        Value::Map(entries) => entries.insert(0, (Value::Text(key), Value::int(tick.0.into()))),
        _ => {}
    }
    serde_json::to_writer(&mut *out, &Json(&state))?;
    out.write_all(b"\n")
}
