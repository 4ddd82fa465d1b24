//! A clip of a run's states and pictures as a trace, which a viewer shows without the game.

use std::io::Write;
use std::ops::ControlFlow;

use lzma_rust2::{Lzma2Options, Lzma2Writer};

use super::MAX_CHARACTERS;
use super::address::LinkedRun;
use crate::analysis::verify_file::judge_as_recorded;
use crate::base::{Error, Job, Tick, TickRange};
use crate::ops::{Extra, TraceExport};
use crate::sim::Catalog;
use crate::source::{Reader, Recording, Source};
use crate::timeline::ReadOptions;

/// In base 64, with room for the address and the note.
const MAX_BYTES: usize = (MAX_CHARACTERS - 2_000) / 4 * 3;
const MAX_UNPACKED_BYTES: usize = 64 << 20;
/// A tick's picture is mostly the last one's, and may be longer than gzip looks back.
const DICTIONARY_BYTES: u32 = 1 << 20;
const FEWEST_TICKS: u32 = 12;
const WITHOUT_PICTURES: [Extra; 4] = [Extra::Events, Extra::Input, Extra::Log, Extra::Rng];

/// The range is narrowed around `focus` until it fits, and failing that loses its pictures.
pub fn pack(
    recording: &Recording,
    wanted: TickRange,
    focus: Tick,
    catalog: &Catalog,
    warnings: &mut Vec<String>,
    job: &Job,
) -> Result<LinkedRun, Error> {
    if let Source::Keyframes(_) = recording.source {
        recording.replay(catalog)?;
    }
    let wanted = TickRange::new(wanted.from, wanted.to.min(recording.span_with_states().to));
    let focus = wanted.clamp(focus);
    let halved = |range: &TickRange| {
        let (before, after) = (focus.since(range.from) / 2, range.to.since(focus) / 2);
        (range.count() >= 2 * FEWEST_TICKS).then(|| TickRange::new(focus - before, focus + after))
    };
    let attempts = [&[Extra::All][..], &WITHOUT_PICTURES]
        .into_iter()
        .flat_map(|extras| std::iter::successors(Some(wanted), halved).map(move |range| (extras, range)));
    let mut trace = Vec::new();
    for (extras, range) in attempts {
        trace = write(&recording.source, range, extras, job)?;
        if trace.len() <= MAX_BYTES {
            let pictures = if extras == WITHOUT_PICTURES { ", without pictures" } else { "" };
            warnings.push(format!("The link holds the views of {range}{pictures}, which cannot be played on."));
            break;
        }
    }
    Ok(LinkedRun::Views { trace, note: note(recording, catalog, job)? })
}

fn write(source: &Source, range: TickRange, extras: &[Extra], job: &Job) -> Result<Vec<u8>, Error> {
    let mut export = TraceExport::new(source, extras);
    let mut lines = Vec::new();
    let mut written = Ok(());
    Reader::new(source, ReadOptions::EVERYTHING, job).read_range(range, |context| {
        written = export.write(&mut lines, context);
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    written.map_err(Error::new)?;
    if lines.len() > MAX_UNPACKED_BYTES {
        return Err(too_large());
    }
    let mut options = Lzma2Options::with_preset(3);
    options.lzma_options.dict_size = DICTIONARY_BYTES;
    let mut packer = Lzma2Writer::new(Vec::new(), options);
    packer.write_all(&lines).and_then(|()| packer.finish()).map_err(Error::new)
}

/// JSON Lines.
#[cfg(feature = "window")]
pub fn unpack(trace: &[u8]) -> Result<Vec<u8>, Error> {
    use std::io::Read;

    let mut lines = Vec::new();
    let mut unpacker = lzma_rust2::Lzma2Reader::new(trace, DICTIONARY_BYTES, None).take(MAX_UNPACKED_BYTES as u64 + 1);
    unpacker.read_to_end(&mut lines).map_err(|_| super::address::changed())?;
    if lines.len() > MAX_UNPACKED_BYTES { Err(too_large()) } else { Ok(lines) }
}

fn too_large() -> Error {
    Error::new("the clip's views are larger than the limit of 64 MiB").help("Send the file instead.")
}

/// The viewer cannot judge the report, so the link says what became of it here.
fn note(recording: &Recording, catalog: &Catalog, job: &Job) -> Result<String, Error> {
    let Some(report) = recording.session.as_ref().and_then(|session| session.report()) else {
        return Ok(String::new());
    };
    let verdict = judge_as_recorded(recording, catalog, job)?;
    let title = report.title.trim_end_matches('.');
    Ok(format!("Bug at tick {}: {title}. In the sender's build, {}.", report.tick, verdict.summary))
}
