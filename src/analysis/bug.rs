//! Bug reports: making one ready to file, and judging whether its bug is still there.
//!
//! A report has a failure condition and may have a given one, which describes the situation. The bug counts as
//! fixed only in a run that reaches the situation without the failure.

use std::sync::Arc;

use super::clip::CheckedSnapshot;
use super::{Status, Verdict, find, verify, warnings};
use crate::base::{Error, Job, Tick, TickRange};
use crate::condition::{Expression, with_ticks_counted_from};
use crate::session::{GameHeader, Keyframe, Report, Session};
use crate::sim::Stop;
use crate::source::Source;
use crate::timeline::Timeline;

/// How long before the bug a report opens.
const LEAD_IN_SECONDS: f64 = 2.0;

/// The ticks on which a report's conditions begin to hold.
pub(super) struct ConditionTicks {
    pub given: Vec<Tick>,
    pub failure: Vec<Tick>,
    has_crashed: bool,
    warnings: Vec<String>,
}

impl Report {
    /// The situation and the failure, where they are stated.
    pub fn conditions(&self, timeline: &Timeline) -> Result<[Option<Expression>; 2], Error> {
        let parse = |text: &str, role: &str| {
            let parsed = (!text.trim().is_empty()).then(|| Expression::condition(text, timeline.symbols()));
            parsed
                .transpose()
                .map_err(|diagnostic| diagnostic.explain(text).during(format!("in the report's {role} condition")))
        };
        Ok([parse(&self.given, "given")?, parse(&self.failure, "failure")?])
    }

    /// Whether it says how to tell the bug: by a condition, or by the panic that ends the run.
    pub fn is_checkable(&self, timeline: &Timeline) -> bool {
        !self.failure.trim().is_empty() || (timeline.history.crash.is_some() && !self.given.trim().is_empty())
    }

    /// The report in a part of its run that begins at `first`.
    pub(super) fn counted_from(&self, first: Tick) -> Self {
        Self {
            tick: self.tick - first.0,
            lead_in: self.lead_in - first.0,
            given: with_ticks_counted_from(&self.given, first),
            failure: with_ticks_counted_from(&self.failure, first),
            ..self.clone()
        }
    }

    /// Looks for the conditions in the run, if they have not been seen there yet.
    pub fn confirm(&mut self, timeline: &Timeline, job: &Job) {
        if self.is_unconfirmed {
            self.is_unconfirmed = !self.look(timeline, job).is_ok_and(|seen| self.never_held(&seen).is_none());
        }
    }

    fn never_held(&self, seen: &ConditionTicks) -> Option<&str> {
        let conditions = [(&self.given, &seen.given), (&self.failure, &seen.failure)];
        conditions
            .into_iter()
            .find(|(text, ticks)| !text.trim().is_empty() && ticks.is_empty())
            .map(|(text, _)| &**text)
    }

    /// What to tell whoever files it.
    pub fn warning(&self) -> Option<String> {
        (!self.cannot_resume.is_empty()).then(|| {
            format!(
                "The snapshot of tick {} does not restore this run ({}), so the report is judged from tick 0 alone.",
                self.lead_in, self.cannot_resume
            )
        })
    }

    pub(super) fn look(&self, timeline: &Timeline, job: &Job) -> Result<ConditionTicks, Error> {
        let source = Source::Replay(timeline.clone());
        let mut has_crashed = false;
        let mut all_warnings = Vec::new();
        let mut ticks = |condition: Option<Expression>| {
            let Some(condition) = condition else { return Ok(Vec::new()) };
            let (hits, stop) = find(&source, &condition, job);
            all_warnings.extend(warnings(&source, &condition, &hits.seen_names));
            match stop {
                Some(Stop::Crashed(_)) => has_crashed = true,
                Some(stop) => return Err(Error::from(stop)),
                None => {}
            }
            Ok(hits.ranges.iter().map(|hit| hit.from).collect())
        };
        let [given, failure] = self.conditions(timeline)?;
        Ok(ConditionTicks { given: ticks(given)?, failure: ticks(failure)?, has_crashed, warnings: all_warnings })
    }

    /// `replay` is how the run compares with its record.
    pub fn judge(&self, timeline: &Timeline, replay: Verdict, job: &Job) -> Result<Verdict, Error> {
        let seen = self.look(timeline, job)?;
        if let Some(&tick) = seen.failure.first() {
            let summary = format!("`{}` holds at tick {tick}", self.failure);
            return Ok(replay.replaced_by(Verdict::new(Status::Reproduces, summary).at(tick)));
        }
        if replay.has_new_fault || matches!(replay.status, Status::Reproduces | Status::Error) {
            return Ok(replay);
        }
        if self.is_unconfirmed {
            return Ok(replay.cannot_tell("the report's conditions were never seen to hold"));
        }
        // Without a stated situation, only the very same run up to the bug is known to be it.
        let is_same_until_the_bug =
            replay.status != Status::Diverged || (replay.tick >= Some(self.tick) && !timeline.has_changed_shape());
        let reached = match seen.given.first() {
            Some(tick) => Some(*tick),
            None => (self.given.trim().is_empty() && is_same_until_the_bug).then_some(self.tick),
        };
        if let Some(tick) = reached
            && seen.warnings.is_empty()
        {
            let summary = format!("the situation is reached at tick {tick}, and the failure does not follow");
            return Ok(replay.replaced_by(Verdict::new(Status::Fixed, summary).at(tick)));
        }
        let mut parts = vec![match self.given.trim() {
            _ if !seen.warnings.is_empty() => seen.warnings.join(" "),
            "" => "the run changes before the bug, and the report has no given condition to know the situation by"
                .to_owned(),
            given => format!("the situation `{given}` is never reached"),
        }];
        if replay.status == Status::Diverged {
            parts.push(replay.summary.clone());
        }
        let from_snapshot = self.judge_from_snapshot(timeline, job);
        parts.extend(
            from_snapshot
                .as_ref()
                .map(|(_, outcome)| format!("from the embedded snapshot of tick {}, {outcome}", self.lead_in)),
        );
        Ok(Verdict {
            status: Status::Diverged,
            summary: parts.join("; "),
            from_snapshot: from_snapshot.map(|(status, _)| status),
            ..replay
        })
    }

    fn judge_from_snapshot(&self, timeline: &Timeline, job: &Job) -> Option<(Status, String)> {
        let history = &timeline.history;
        let keyframe = history.keyframes.iter().find(|keyframe| keyframe.tick == self.lead_in)?;
        let rest = history.excerpt(TickRange::new(self.lead_in, history.last_tick()), keyframe.saved.clone());
        let rest = timeline.with_history(Arc::new(rest));
        if !self.cannot_resume.is_empty() {
            return Some((
                Status::Error,
                format!("nothing can be told, for it never restored the run ({})", self.cannot_resume),
            ));
        }
        if let Err(stop) = rest.saved_at(Tick::ZERO, job) {
            let reason = stop.into_fault().ok()?.message;
            return Some((Status::Error, format!("nothing can be told, for {reason}")));
        }
        let (status, outcome) = match self.counted_from(self.lead_in).look(&rest, job).ok()? {
            ConditionTicks { has_crashed: true, .. } => (Status::Reproduces, "the game fails"),
            ConditionTicks { failure, .. } if !failure.is_empty() => (Status::Reproduces, "the bug reproduces"),
            ConditionTicks { given, .. } if !given.is_empty() || self.given.trim().is_empty() => {
                (Status::Fixed, "the failure does not happen")
            }
            ConditionTicks { .. } => (Status::Diverged, "the situation is not reached either"),
        };
        Some((status, outcome.to_owned()))
    }
}

/// The head of `session` as a report: alone, recorded in full, with a snapshot from shortly before the bug.
/// A condition that does not hold in it is refused, for it would pass as fixed from the first day.
pub fn prepare_report(session: &Session, timeline: &Timeline, job: &Job) -> Result<Session, Error> {
    let mut filed = session.head_alone();
    let history = &timeline.history;
    let mut report = Report { is_unconfirmed: false, ..session.report().cloned().unwrap_or_default() };
    let seen = report.look(timeline, job)?;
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
        report.cannot_resume = snapshot.departure.unwrap_or_default();
        finalized.add_keyframe(Keyframe { tick: lead_in, saved: snapshot.saved });
    }
    report.lead_in =
        finalized.keyframes.iter().map(|keyframe| keyframe.tick).rfind(|tick| *tick <= lead_in).unwrap_or_default();
    filed.branch_mut().report = Some(report);
    finalized.thin_keyframes(&filed.branch().ticks_of_note());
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
        report.cannot_resume = snapshot.departure.unwrap_or_default();
        history.add_keyframe(Keyframe { tick: report.lead_in, saved: snapshot.saved });
    }
    let game = GameHeader { hash: session.game.hash.clone(), ..GameHeader::of(timeline.backend().info()) };
    let mut accepted = Session { game, ..session.clone() };
    accepted.branch_mut().report = report;
    accepted.branch_mut().history = Arc::new(history);
    Ok(Some(accepted))
}
