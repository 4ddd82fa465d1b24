//! A session made small for a link, and made whole again.

use ciborium::Value as Cbor;

use super::address::{LinkedRun, LinkedSession};
use crate::base::{Error, Tick};
use crate::game::LevelRequest;
use crate::inspect::CborValue;
use crate::session::{Session, file};
use crate::sim::Catalog;
#[cfg(feature = "window")]
use crate::{
    base::{Job, TickRange},
    source::Recording,
    timeline::Budget,
};

/// A checksum is a byte a tick, and does not pack. A run of up to this many ticks keeps them all, and a longer one
/// those from at least this many before its bug.
const EXACT_TICKS: u32 = 512;
/// The first field of a `MapArt`.
const ART_KEY: &str = "map_art";
/// A level that the link holds outlives a change to the game, so only a built-in one that packs to more is named.
const LONG_LEVEL_BYTES: usize = 3_000;

pub fn pack(
    whole: &Session,
    tick: Option<Tick>,
    catalog: &Catalog,
    warnings: &mut Vec<String>,
) -> Result<LinkedRun, Error> {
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
    let mut linked = LinkedSession { file: file::encode(&session)?, thinned_before, built_in_level: None };

    let level = session.history().start.level.cbor.clone();
    if built_in_level(&session, catalog).is_ok_and(|built_in| built_in == level) {
        session.history_mut().start.level.cbor = CborValue::of(&())?;
        let file = file::encode(&session)?;
        if file.len() + LONG_LEVEL_BYTES < linked.file.len() {
            linked = LinkedSession { file, thinned_before, built_in_level: Some(level.fingerprint()) };
            warnings.push("The link only names the built-in level, so the viewer's must be the same.".to_owned());
        }
    }
    Ok(LinkedRun::Session(linked))
}

/// The one that this build has for the name and seed of the session's first level. No file is read.
fn built_in_level(session: &Session, catalog: &Catalog) -> Result<CborValue, Error> {
    let start = &session.history().start;
    let part = start.level.name.strip_prefix('#').map(str::to_owned);
    let request = LevelRequest { part, seed: start.seed, ..LevelRequest::default() };
    Ok(catalog.choose(Some(&session.game.name))?.load_level(&request).0?.cbor)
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

/// Also returns warnings.
#[cfg(feature = "window")]
pub fn unpack(linked: &LinkedSession, catalog: &Catalog, job: &Job) -> Result<(Session, Vec<String>), Error> {
    let (mut session, ending) = file::decode(&linked.file).map_err(|error| error.during("the link's session"))?;
    if !matches!(ending, file::Ending::Complete) {
        return Err(super::address::changed());
    }
    let mut warnings = Vec::new();
    if let Some(fingerprint) = linked.built_in_level {
        let level = built_in_level(&session, catalog).map_err(|error| error.during("the level that the link names"))?;
        if level.fingerprint() != fingerprint {
            warnings.push("The link names a built-in level, which is different in this build.".to_owned());
        }
        session.history_mut().start.level.cbor = level;
    }
    if linked.thinned_before > Tick::ZERO {
        let doubtful = restore_checksums(&mut session, linked.thinned_before, catalog, job)?;
        warnings.extend(doubtful.map(|range| {
            format!("A link has few checksums so early in a run. The first difference is within {range}.")
        }));
    }
    Ok((session, warnings))
}

/// From a replay, which the full ones vouch for. Returns the ticks among which that first differs, if it does there.
#[cfg(feature = "window")]
fn restore_checksums(
    session: &mut Session,
    thinned_before: Tick,
    catalog: &Catalog,
    job: &Job,
) -> Result<Option<TickRange>, Error> {
    let recording = Recording::of_session(session.clone(), catalog, Budget::NONE)?;
    let Some(timeline) = recording.source.timeline().filter(|timeline| !timeline.has_changed_shape()) else {
        session.history_mut().checksums.cut_at(Tick::ZERO);
        return Ok(None);
    };
    let mut blank = timeline.history.until(thinned_before);
    blank.forget_from(Tick::ZERO);
    let replayed = timeline.with_history(blank.into()).finalized(job)?;
    Ok(session.history_mut().checksums.fill_before(thinned_before, &replayed.checksums))
}
