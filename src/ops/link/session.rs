//! A session made small for a link, and made whole again.

use ciborium::Value as Cbor;

use super::address::LinkedRun;
use crate::base::{Error, Tick};
use crate::inspect::CborValue;
use crate::session::{Session, file};

/// A checksum is a byte a tick, and does not pack. A run of up to this many ticks keeps them all, and a longer one
/// those from at least this many before its bug.
const EXACT_TICKS: u32 = 512;
/// The first field of a `MapArt`.
const ART_KEY: &str = "map_art";

pub fn pack(whole: &Session, tick: Option<Tick>, warnings: &mut Vec<String>) -> Result<LinkedRun, Error> {
    let mut session = whole.head_alone();
    if whole.branches.len() > 1 {
        warnings.push(format!("The link holds only the branch `{}`.", whole.branch().name));
    }
    let screenshots = session.branch_mut().marks.iter_mut().filter_map(|mark| mark.screenshot.take()).count();
    warnings.extend((screenshots > 0).then(|| "The link leaves out the marks' pictures.".to_owned()));

    let report = session.report().cloned();
    let history = session.history_mut();
    let mut has_art = false;
    for level in history.levels_mut() {
        if let Some(plain) = without_art(&level.cbor)? {
            level.cbor = plain;
            has_art = true;
        }
    }
    warnings.extend(has_art.then(|| "The link leaves out the map's art.".to_owned()));
    let last_keyframe = history.keyframes.last().map(|keyframe| keyframe.tick);
    let kept = [report.as_ref().map(|report| report.lead_in), last_keyframe];
    history.keyframes.retain(|keyframe| kept.contains(&Some(keyframe.tick)));
    let focus = report.map(|report| report.tick).or(tick).unwrap_or(history.last_tick());
    let thinned_before = history.checksums.thin_before(focus - EXACT_TICKS);
    Ok(LinkedRun::Session { file: file::encode(&session)?, thinned_before })
}

/// `None` if the level has none.
fn without_art(level: &CborValue) -> Result<Option<CborValue>, Error> {
    fn clear(value: &mut Cbor) -> usize {
        match value {
            Cbor::Map(entries) if entries.first().is_some_and(|(key, _)| key.as_text() == Some(ART_KEY)) => {
                entries.clear();
                1
            }
            Cbor::Map(entries) => entries.iter_mut().map(|(_, inner)| clear(inner)).sum(),
            Cbor::Array(items) => items.iter_mut().map(clear).sum(),
            Cbor::Tag(_, inner) => clear(inner),
            _ => 0,
        }
    }
    let mut value: Cbor = ciborium::from_reader(level.bytes()).map_err(Error::new)?;
    if clear(&mut value) == 0 {
        return Ok(None);
    }
    let mut bytes = Vec::new();
    ciborium::into_writer(&value, &mut bytes).map_err(Error::new)?;
    Ok(Some(CborValue::from_bytes(bytes)))
}

/// The checksums that were left out come from a replay, which the full ones vouch for. Also returns a warning.
#[cfg(feature = "window")]
pub fn unpack(
    bytes: &[u8],
    thinned_before: Tick,
    catalog: &crate::sim::Catalog,
    job: &crate::base::Job,
) -> Result<(Session, Option<String>), Error> {
    use crate::source::Recording;
    use crate::timeline::Budget;

    let (mut session, ending) = file::decode(bytes).map_err(|error| error.during("the link's session"))?;
    if !matches!(ending, file::Ending::Complete) {
        return Err(super::address::changed());
    }
    if thinned_before == Tick::ZERO {
        return Ok((session, None));
    }
    let recording = Recording::of_session(session.clone(), catalog, Budget::NONE)?;
    let Some(timeline) = recording.source.timeline().filter(|timeline| !timeline.has_changed_shape()) else {
        session.history_mut().checksums.cut_at(Tick::ZERO);
        return Ok((session, None));
    };
    let mut blank = timeline.history.until(thinned_before);
    blank.forget_from(Tick::ZERO);
    let replayed = timeline.with_history(blank.into()).finalized(job)?;
    let doubtful = session.history_mut().checksums.fill_before(thinned_before, &replayed.checksums);
    let warning =
        |range| format!("A link has few checksums so early in a run. The first difference is within {range}.");
    Ok((session, doubtful.map(warning)))
}
