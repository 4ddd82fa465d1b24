//! Cutting a range out of a run.
//!
//! A clip begins at a saved state, and its checksums are made anew, so it verifies whatever that state
//! has lost. It is therefore played beside its source first, and refused if the two differ.

use std::sync::Arc;

use super::Evidence;
use crate::base::{Error, Job, Tick, TickRange, words};
use crate::condition::with_ticks_counted_from;
use crate::game::Observation;
use crate::session::{History, Report, Session};
use crate::sim::{Crash, Runner, SavedState, Stop};
use crate::timeline::{Cursor, ReadOptions, Timeline};

/// The state at the start of a range, as a file holds it.
pub struct CheckedSnapshot {
    pub saved: SavedState,
    /// How a run that is resumed from it diverges from its source, if it does.
    pub divergence: Option<String>,
}

impl CheckedSnapshot {
    pub fn of(timeline: &Timeline, range: TickRange, job: &Job) -> Result<Self, Stop> {
        let straight = timeline.without_snapshots();
        let mut source = Cursor::new(&straight, ReadOptions::CHECKSUMS, job);
        source.seek(range.from)?;
        let saved = source.runner().save()?;
        let mut resumed = Runner::new(timeline.backend(), job);
        let divergence = match resumed.resume(&timeline.history.setup_at(range.from), &saved, range.from) {
            Ok(()) => divergence(&mut source, &mut resumed, range.to)?,
            Err(stop) => Some(stop.into_fault()?.message),
        };
        if let Some(tick) = straight.mismatch() {
            timeline.note_mismatch(tick);
        }
        Ok(Self { saved, divergence })
    }
}

fn divergence(source: &mut Cursor, resumed: &mut Runner, last: Tick) -> Result<Option<String>, Stop> {
    let timeline = source.timeline().clone();
    source.job().begin(last.since(source.tick()).into());
    while resumed.newest_checksum()? == source.runner().newest_checksum()? {
        let tick = source.tick();
        if tick >= last {
            return Ok(None);
        }
        source.job().advance(1);
        let mut step_resumed = || resumed.play(timeline.history.steps(tick, tick + 1), Observation::Off);
        match source.advance() {
            Ok(_) => {
                if let Err(stop) = step_resumed() {
                    return Ok(Some(format!("at tick {} {}", tick + 1, stop.into_fault()?)));
                }
            }
            Err(Stop::Crashed(crash)) if crash.is_hang() || step_resumed().is_err() => return Ok(None),
            Err(Stop::Crashed(crash)) => return Ok(Some(format!("it does not fail at tick {}", crash.tick))),
            Err(stop) => return Err(stop),
        }
    }
    let schema = &timeline.symbols().schema;
    let fields = schema.differences(&schema.comparison(), source.runner().state()?, resumed.state()?);
    let paths = words::listed(fields.iter().map(|field| format!("`{}`", field.path)));
    Ok(Some(format!("at tick {} it differs in {paths}", source.tick())))
}

/// A range of the head of `session` as a session of its own, whose ticks count from 0.
pub fn clip(session: &Session, timeline: &Timeline, range: TickRange, job: &Job) -> Result<Session, Error> {
    let shifted = |tick: Tick| tick - range.from.0;
    let mut part = Session::new(session.game.clone(), history_of(timeline, range, job)?);
    part.foreign.clone_from(&session.foreign);
    part.annotations = session.annotations.clone();
    // They were promised of the whole run.
    part.annotations.assertions.clear();
    for breakpoint in &mut part.annotations.breakpoints {
        breakpoint.condition = with_ticks_counted_from(&breakpoint.condition, range.from);
    }
    for mark in session.branch().marks.iter().filter(|mark| range.contains(mark.tick)) {
        part.branch_mut().marks.push(crate::session::Mark { tick: shifted(mark.tick), ..mark.clone() });
    }
    if let Some(report) = session.report().filter(|report| range.contains(report.tick)) {
        let moved = report.counted_from(range.from);
        check_report(report, timeline, &moved, &timeline.with_history(Arc::clone(part.history())), job)?;
        part.branch_mut().report = Some(moved);
    }
    timeline.finalize(&mut part, job)?;
    Ok(part)
}

fn history_of(timeline: &Timeline, range: TickRange, job: &Job) -> Result<History, Error> {
    let history = &timeline.history;
    if range.from == Tick::ZERO {
        return Ok(history.until(range.to));
    }
    let refusal =
        |problem: String| Error::new(format!("a clip from tick {} would be another run: {problem}", range.from));
    timeline.backend().info().check_restores().map_err(|error| error.help("Leave out --from."))?;
    let CheckedSnapshot { saved, divergence } = CheckedSnapshot::of(timeline, range, job)?;
    if let Some(tick) = first_mismatch(timeline, job)?.filter(|tick| *tick <= range.to) {
        return Err(refusal(format!("this build does not replay tick {tick} as it was recorded"))
            .help("Cut it with the build that recorded it, leave out --from, or run `verify --accept` first."));
    }
    if let Some(divergence) = divergence {
        return Err(refusal(format!("resumed from its saved state, {divergence}"))
            .help("Leave out --from. `verify --deep` says more of what the state loses."));
    }
    let mut part = history.excerpt(range, saved);
    part.checksums.shape = timeline.shape_fingerprint();
    // A step that never returns is known only from the record.
    let hang = history.crash.clone().filter(|crash| crash.is_hang() && range.contains(crash.tick));
    part.crash = hang.map(|crash| Crash { tick: crash.tick - range.from.0, ..crash });
    Ok(part)
}

fn first_mismatch(timeline: &Timeline, job: &Job) -> Result<Option<Tick>, Stop> {
    if timeline.has_changed_shape() {
        return Ok(Evidence::first(timeline, Tick::ZERO, job)?.map(|evidence| evidence.tick));
    }
    timeline.pinpoint_mismatch(job);
    Ok(timeline.mismatch())
}

/// A condition that looks back to before the clip no longer holds in it, and the bug would pass as fixed.
fn check_report(report: &Report, whole: &Timeline, moved: &Report, part: &Timeline, job: &Job) -> Result<(), Error> {
    let before = report.find_conditions(whole, job)?;
    let after = moved.find_conditions(part, job)?;
    for (text, before, after) in
        [(&report.failure, before.failure, after.failure), (&report.given, before.given, after.given)]
    {
        if after.is_empty() && !before.is_empty() {
            return Err(Error::new(format!("the report's condition `{text}` would not hold in the clip"))
                .help(format!("Begin it earlier, such as at tick {}.", report.lead_in)));
        }
    }
    Ok(())
}
