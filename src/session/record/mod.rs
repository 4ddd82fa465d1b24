//! Recording from inside a game that owns its loop.

mod backlog;
mod recorder;
mod shared_recording;
mod trace_writer;

pub use recorder::{Checkpoint, Recorder};
pub use trace_writer::{OWN_TICK_KEY, TICK_KEY, TraceWriter, write_trace_line};
