//! A clip of a run's states and pictures as a trace, which a viewer shows without the game.

use std::io::BufWriter;
use std::ops::ControlFlow;

use flate2::Compression;
use flate2::write::GzEncoder;

use super::MAX_CHARACTERS;
use super::address::LinkedRun;
use crate::analysis::verify;
use crate::analysis::verify_file::judge_file;
use crate::base::{Error, Job, Tick, TickRange};
use crate::ops::{Extra, TraceExport};
use crate::sim::{Catalog, Overrides};
use crate::source::{Reader, Recording, Source};
use crate::timeline::ReadOptions;

/// In base 64, with room for the address and the note.
const MAX_BYTES: usize = (MAX_CHARACTERS - 2_000) / 4 * 3;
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
    let mut out = BufWriter::new(GzEncoder::new(Vec::new(), Compression::best()));
    let mut written = Ok(());
    Reader::new(source, ReadOptions::EVERYTHING, job).read_range(range, |context| {
        written = export.write(&mut out, context);
        if written.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
    })?;
    written.and_then(|()| out.into_inner()?.finish()).map_err(Error::new)
}

/// The viewer cannot judge the report, so the link says what became of it here.
fn note(recording: &Recording, catalog: &Catalog, job: &Job) -> Result<String, Error> {
    let Some(report) = recording.session.as_ref().and_then(|session| session.report()) else {
        return Ok(String::new());
    };
    let verdict = judge_file(recording, &Overrides::default(), catalog, job, |timeline| verify(timeline, job))?;
    let title = report.title.trim_end_matches('.');
    Ok(format!("Bug at tick {}: {title}. In the sender's build, {}.", report.tick, verdict.summary))
}
