//! The `.ticks` file. `docs/file-format.md` describes it.

mod chunk;
mod growing;
mod payload;
mod read;
mod write;

#[cfg(any(test, fuzzing))]
pub use chunk::{ChunkReader, ChunkWriter, Requirement};
pub use chunk::{FORMAT_VERSION, ForeignChunk, is_session, newer_format};
pub use growing::GrowingFile;
pub use read::{Ending, decode};
pub use write::{Appender, encode};

use std::path::Path;

use super::Session;
use crate::base::{Error, Output, files};

pub fn save(session: &Session, path: &Path) -> Result<(), Error> {
    Output::session(path).write(&encode(session)?)
}

/// Reads a session file, its RON export, or an SDK's recording.
#[cfg(feature = "window")]
pub fn load(path: &Path) -> Result<(Session, Ending), Error> {
    parse(&files::read_bytes(path)?).map_err(|error| error.in_file(path))
}

pub fn parse(bytes: &[u8]) -> Result<(Session, Ending), Error> {
    #[cfg(feature = "cli")]
    if files::is_sdk_recording(bytes) {
        // It may be cut in the middle of a letter.
        return super::sdk_recording::read(&files::decode_start(bytes));
    }
    let export = (!is_session(bytes)).then(|| files::decode_text(bytes).ok()).flatten();
    match export.filter(|text| super::text::is_export(text)) {
        Some(text) => super::text::read(&text).map(|session| (session, Ending::Complete)),
        None => decode(bytes),
    }
}
