//! Bug reports: making one ready to file, and judging whether its bug is still there.

use std::sync::Arc;

use super::{Status, Verdict, find, verify};
use crate::base::{Error, Job, Tick, TickRange};
use crate::condition::Expression;
use crate::session::{Keyframe, Report, Session};
use crate::source::Source;
use crate::timeline::{Stop, Timeline};

/// How long before the bug a report opens.
const LEAD_IN_SECONDS: f64 = 2.0;

/// The ticks on which a report's conditions begin to hold.
struct Sightings {
    given: Vec<Tick>,
    failure: Vec<Tick>,
    has_crashed: bool,
    doubts: Vec<String>,
}

impl Report {
    /// The situation and the failure, where they are stated.
    pub fn conditions(&self, timeline: &Timeline) -> Result<[Option<Expression>; 2], Error> {
        let parse = |text: &str, role: &str| {
            let parsed = (!text.trim().is_empty()).then(|| Expression::condition(text, timeline.vocabulary()));
            parsed
                .transpose()
                .map_err(|mistake| mistake.explain(text).during(format!("in the report's {role} condition")))
        };
        Ok([parse(&self.given, "given")?, parse(&self.failure, "failure")?])
    }

    /// Whether it says how to tell the bug: by a condition, or by the panic that ends the run.
    pub fn is_checkable(&self, timeline: &Timeline) -> bool {
        !self.failure.trim().is_empty() || (timeline.history.crash.is_some() && !self.given.trim().is_empty())
    }

    fn look(&self, timeline: &Timeline, job: &Job) -> Result<Sightings, Error> {
        let (mut has_crashed, mut doubts) = (false, Vec::new());
        let mut ticks = |condition: Option<Expression>| {
            let Some(condition) = condition else { return Ok(Vec::new()) };
            let (hits, stop) = find(&Source::Replay(timeline.clone()), &condition, job);
            doubts.extend(hits.sightings.doubts(&condition, None));
            match stop {
                Some(Stop::Crashed(_)) => has_crashed = true,
                Some(stop) => return Err(Error::from(stop)),
                None => {}
            }
            Ok(hits.ranges.iter().map(|hit| hit.from).collect())
        };
        let [given, failure] = self.conditions(timeline)?;
        Ok(Sightings { given: ticks(given)?, failure: ticks(failure)?, has_crashed, doubts })
    }

    /// `replay` is how the run compares with its record.
    pub fn judge(&self, timeline: &Timeline, replay: Verdict, job: &Job) -> Result<Verdict, Error> {
        let seen = self.look(timeline, job)?;
        let verdict = |status, summary: String, tick| Verdict { tick, ..Verdict::new(status, summary) };
        if let Some(tick) = seen.failure.first() {
            return Ok(verdict(Status::Reproduces, format!("`{}` holds at tick {tick}", self.failure), Some(*tick)));
        }
        if replay.has_new_fault || matches!(replay.status, Status::Reproduces | Status::Error) {
            return Ok(replay);
        }
        // Without a stated situation, only the very same run up to the bug is known to be it.
        let is_same_until_the_bug =
            replay.status != Status::Diverged || (replay.tick >= Some(self.tick) && !timeline.has_changed_shape());
        let reached = match seen.given.first() {
            Some(tick) => Some(*tick),
            None => Some(self.tick).filter(|_| self.given.trim().is_empty() && is_same_until_the_bug),
        };
        if let Some(tick) = reached.filter(|_| seen.doubts.is_empty()) {
            return Ok(verdict(
                Status::Fixed,
                format!("the situation is reached at tick {tick}, and the failure does not follow"),
                Some(tick),
            ));
        }
        let mut parts = vec![match self.given.trim() {
            _ if !seen.doubts.is_empty() => seen.doubts.join(" "),
            "" => "the run changes before the bug, and the report has no given condition to know the situation by"
                .to_owned(),
            given => format!("the situation `{given}` is never reached"),
        }];
        parts.extend((replay.status == Status::Diverged).then(|| replay.summary.clone()));
        let from_snapshot = self.judge_from_snapshot(timeline, job);
        parts.extend(
            from_snapshot.map(|(_, outcome)| format!("from the embedded snapshot of tick {}, {outcome}", self.lead_in)),
        );
        Ok(Verdict {
            status: Status::Diverged,
            summary: parts.join("; "),
            from_snapshot: from_snapshot.map(|(status, _)| status),
            ..replay
        })
    }

    fn judge_from_snapshot(&self, timeline: &Timeline, job: &Job) -> Option<(Status, &'static str)> {
        let history = &timeline.history;
        let keyframe = history.keyframes.iter().find(|keyframe| keyframe.tick == self.lead_in)?;
        let rest = history.excerpt(TickRange::new(self.lead_in, history.last_tick()), keyframe.saved.clone());
        let rest = timeline.with_history(Arc::new(rest));
        // The excerpt counts its ticks from 0, so a condition on `tick` would be asked of other ones.
        let counts_ticks = [&self.given, &self.failure]
            .iter()
            .any(|text| text.split(|c| !crate::base::words::is_word_character(c)).any(|word| word == "tick"));
        if rest.saved_at(Tick::ZERO, job).is_err() {
            return Some((Status::Error, "nothing can be told, for it does not fit this build"));
        }
        let seen = self.look(&rest, job).ok()?;
        Some(match seen {
            _ if counts_ticks && self.lead_in > Tick::ZERO => {
                (Status::Error, "nothing can be told, for the conditions name a tick")
            }
            Sightings { has_crashed: true, .. } => (Status::Reproduces, "the game fails"),
            Sightings { failure, .. } if !failure.is_empty() => (Status::Reproduces, "the bug reproduces"),
            Sightings { given, .. } if !given.is_empty() || self.given.trim().is_empty() => {
                (Status::Fixed, "the failure does not happen")
            }
            Sightings { .. } => (Status::Diverged, "the situation is not reached either"),
        })
    }
}

/// The head of `session` as a report: alone, recorded in full, with a snapshot from shortly before the bug.
/// A condition that does not hold in it is refused, for it would pass as fixed from the first day.
pub fn prepare_report(session: &Session, timeline: &Timeline, job: &Job) -> Result<Session, Error> {
    let (mut filed, history) = (session.head_alone(), &timeline.history);
    let mut report = filed.annotations.report.take().unwrap_or_default();
    let seen = report.look(timeline, job)?;
    for (text, ticks) in [(&report.given, &seen.given), (&report.failure, &seen.failure)] {
        if !text.trim().is_empty() && ticks.is_empty() {
            return Err(Error::new(format!("`{text}` never holds in this run"))
                .mend("Mend the condition, or leave it out: a marked tick is a report too."));
        }
    }
    let last_by = |ticks: &[Tick], limit: Tick| ticks.iter().rfind(|tick| **tick <= limit).or(ticks.first()).copied();
    let crash = history.crash.as_ref().map(|crash| crash.tick);
    report.tick = last_by(&seen.failure, report.tick).or(crash).unwrap_or(report.tick).min(history.last_tick());
    let lead = (LEAD_IN_SECONDS * session.game.pace.playback_ticks_per_second()) as u32;
    let before_situation = last_by(&seen.given, report.tick).map_or(Tick::LIMIT, |tick| tick - 1);
    let lead_in = (report.tick - lead).min(before_situation).min(history.last_good_tick());

    let mut sealed = timeline.sealed(job)?;
    // What this build makes of another's recording is no evidence of it.
    if timeline.fidelity_warning().is_none() {
        sealed.add_keyframe(Keyframe { tick: lead_in, saved: timeline.saved_at(lead_in, job)? });
    }
    report.lead_in =
        sealed.keyframes.iter().map(|keyframe| keyframe.tick).rfind(|tick| *tick <= lead_in).unwrap_or_default();
    filed.annotations.report = Some(report);
    sealed.thin_keyframes(&filed.ticks_of_note(filed.branch()));
    filed.branch_mut().history = Arc::new(sealed);
    Ok(filed)
}

/// Records the head anew with this build, unless that would hide a bug, or a bug's evidence.
pub fn accept(session: &Session, timeline: &Timeline, job: &Job) -> Result<Option<Session>, Error> {
    let report = session.annotations.report.as_ref();
    if let Some(report) = report.filter(|report| report.is_checkable(timeline))
        && report.judge(timeline, verify(timeline, job), job)?.status == Status::Diverged
    {
        return Ok(None);
    }
    let mut blank = (*timeline.history).clone();
    blank.forget_from(Tick::ZERO);
    let fresh = timeline.with_history(Arc::new(blank));
    let mut history = fresh.sealed(job)?;
    if history.crash.is_some() && timeline.history.crash.is_none() {
        return Ok(None);
    }
    if let Some(tick) = report.map(|report| report.lead_in).filter(|tick| *tick <= history.last_good_tick()) {
        history.add_keyframe(Keyframe { tick, saved: fresh.saved_at(tick, job)? });
    }
    let mut accepted = Session { game: crate::session::GameInfo::of(timeline.engine().facts()), ..session.clone() };
    accepted.branch_mut().history = Arc::new(history);
    Ok(Some(accepted))
}
