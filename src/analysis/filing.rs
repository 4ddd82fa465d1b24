//! Making a session ready to file as a bug report, and recording a filed one anew with another build.

use std::sync::Arc;

use super::clip::CheckedSnapshot;
use super::{Status, verify};
use crate::base::{Error, Job, Tick, TickRange};
use crate::session::{GameHeader, Keyframe, Report, Session};
use crate::timeline::Timeline;

/// How long before the bug a report opens.
const LEAD_IN_SECONDS: f64 = 2.0;

/// The head of `session` as a report: alone, recorded in full, with a snapshot from shortly before the bug.
/// A condition that does not hold in it is refused, because it would pass as fixed from the first day.
pub fn prepare_report(session: &Session, timeline: &Timeline, job: &Job) -> Result<Session, Error> {
    let mut filed = session.head_alone();
    let history = &timeline.history;
    let mut report = Report { is_unconfirmed: false, ..session.report().cloned().unwrap_or_default() };
    let seen = report.find_conditions(timeline, job)?;
    if let Some(text) = report.never_held(&seen) {
        let mut advice = seen.warnings.clone();
        advice.push("Fix the condition, or leave it out: a marked tick is a report too.".to_owned());
        return Err(Error::new(format!("`{text}` never holds in this run")).help(advice.join(" ")));
    }
    let last_by = |ticks: &[Tick], limit: Tick| ticks.iter().rfind(|tick| **tick <= limit).or(ticks.first()).copied();
    let crash = history.crash.as_ref().map(|crash| crash.tick);
    report.tick = last_by(&seen.failure, report.tick).or(crash).unwrap_or(report.tick).min(history.last_tick());
    let lead = (LEAD_IN_SECONDS * session.game.pace.playback_ticks_per_second()) as u32;
    let before_situation = last_by(&seen.given, report.tick).map_or(Tick::LIMIT, |tick| tick - 1);
    let lead_in = (report.tick - lead).min(before_situation).min(history.last_good_tick());

    let mut finalized = timeline.finalized(job)?;
    let snapshot = CheckedSnapshot::of(timeline, TickRange::new(lead_in, report.tick), job)?;
    // What this build makes of another's recording is no evidence of it.
    if timeline.fidelity_warning().is_none() {
        report.resume_error = snapshot.divergence.unwrap_or_default();
        finalized.add_keyframe(Keyframe { tick: lead_in, saved: snapshot.saved });
    }
    report.lead_in =
        finalized.keyframes.iter().map(|keyframe| keyframe.tick).rfind(|tick| *tick <= lead_in).unwrap_or_default();
    filed.branch_mut().report = Some(report);
    finalized.thin_keyframes(&filed.branch().pinned_keyframe_ticks());
    filed.branch_mut().history = Arc::new(finalized);
    Ok(filed)
}

/// Records the head anew with this build, unless that would hide a bug, or a bug's evidence.
pub fn accept(session: &Session, timeline: &Timeline, job: &Job) -> Result<Option<Session>, Error> {
    let mut report = session.report().cloned();
    if let Some(report) = report.as_ref().filter(|report| report.is_checkable(timeline))
        && report.judge(timeline, verify(timeline, job), job)?.status == Status::Diverged
    {
        return Ok(None);
    }
    let mut blank = (*timeline.history).clone();
    blank.forget_from(Tick::ZERO);
    let fresh = timeline.with_history(Arc::new(blank));
    let mut history = fresh.finalized(job)?;
    if history.crash.is_some() && timeline.history.crash.is_none() {
        return Ok(None);
    }
    if let Some(report) = report.as_mut().filter(|report| report.lead_in <= history.last_good_tick()) {
        let snapshot =
            CheckedSnapshot::of(&fresh, TickRange::new(report.lead_in, report.tick.min(history.last_tick())), job)?;
        report.resume_error = snapshot.divergence.unwrap_or_default();
        history.add_keyframe(Keyframe { tick: report.lead_in, saved: snapshot.saved });
    }
    let game = GameHeader { hash: session.game.hash.clone(), ..GameHeader::of(timeline.backend().info()) };
    let mut accepted = Session { game, ..session.clone() };
    accepted.branch_mut().report = report;
    accepted.branch_mut().history = Arc::new(history);
    Ok(Some(accepted))
}
