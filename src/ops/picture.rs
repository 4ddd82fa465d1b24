//! Choosing the ticks of a PNG or GIF, and writing it.

use std::path::{Path, PathBuf};

use crate::base::{Error, Job, Output, Tick, TickRange};
use crate::render::{self, ImageFormat};
use crate::session::Session;
use crate::source::Recording;

#[derive(Clone, Copy)]
pub enum PictureTicks {
    /// Around the report's bug, or else the whole run.
    Default,
    One(Tick),
    /// A PNG shows the last of them.
    Range(TickRange),
}

pub struct SavedPicture {
    pub ticks: TickRange,
    pub warning: Option<String>,
}

/// None of the `inputs` is replaced.
pub fn save_picture(
    recording: &Recording,
    ticks: PictureTicks,
    width: u32,
    path: &Path,
    inputs: &[PathBuf],
    job: &Job,
) -> Result<SavedPicture, Error> {
    let format = ImageFormat::of(path)?;
    let output = Output::file(path).refuse_if_among(inputs)?;
    let mut range = choose_range(recording, ticks, format)?;
    if format == ImageFormat::Png {
        range.from = range.to;
    }
    // Only the report's own clip is marked as one.
    let report =
        recording.session.as_ref().and_then(Session::report).filter(|_| matches!(ticks, PictureTicks::Default));
    let rendered = render::render(&recording.source, report, range, format, width, job)?;
    output.write(&rendered.file)?;
    let warning = rendered.draw_failure.map(|crash| format!("The picture is incomplete: {crash}"));
    Ok(SavedPicture { ticks: range, warning })
}

fn choose_range(recording: &Recording, ticks: PictureTicks, format: ImageFormat) -> Result<TickRange, Error> {
    let span = recording.span_with_states();
    let session = recording.session.as_ref();
    let clamped = |from, to| Ok(TickRange::new(span.clamp(from), span.clamp(to)));
    match ticks {
        PictureTicks::One(tick) if span.contains(tick) => clamped(tick, tick),
        PictureTicks::One(tick) => {
            Err(Error::new(format!("there is no tick {tick}")).help(format!("The run has {span}.")))
        }
        PictureTicks::Range(range) => clamped(range.from, range.to),
        PictureTicks::Default => match session.and_then(|session| session.report()) {
            Some(report) if format == ImageFormat::Png => clamped(report.tick, report.tick),
            _ => Ok(session.and_then(render::bug_range).unwrap_or(span)),
        },
    }
}
