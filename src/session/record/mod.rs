//! Recording from inside a game that owns its loop.

mod backlog;
mod engine_recorder;
mod recorder;
mod shared_recording;
mod tick_writer;
mod trace_writer;

pub use engine_recorder::EngineRecorder;
pub use recorder::{Checkpoint, Recorder};
#[cfg(feature = "cli")]
pub use trace_writer::write_trace_line;
pub use trace_writer::{OWN_TICK_KEY, TICK_KEY, TraceWriter};
