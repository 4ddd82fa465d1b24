//! Recording from inside a game that owns its loop.

mod backlog;
mod engine_recorder;
mod recorder;
mod shared_recording;
mod tick_writer;
mod trace_writer;

pub use engine_recorder::EngineRecorder;
pub use recorder::{Checkpoint, Recorder};
pub use trace_writer::TraceWriter;
#[cfg(feature = "cli")]
pub use trace_writer::{OWN_TICK_KEY, TICK_KEY, keys, write_trace_line};
