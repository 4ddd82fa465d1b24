//! Judging whether the bug of a report is still there.
//!
//! A report has a failure condition and may have a given one, which describes the situation. The bug counts as
//! fixed only in a run that reaches the situation without the failure.

use std::sync::Arc;

use super::{Status, Verdict, find, warnings};
use crate::base::{Error, Job, Tick, TickRange};
use crate::condition::{Expression, with_ticks_counted_from};
use crate::session::Report;
use crate::sim::Stop;
use crate::source::Source;
use crate::timeline::Timeline;

/// The ticks on which a report's conditions begin to hold.
pub(super) struct ConditionTicks {
    pub given: Vec<Tick>,
    pub failure: Vec<Tick>,
    has_crashed: bool,
    pub warnings: Vec<String>,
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
    pub fn counted_from(&self, first: Tick) -> Self {
        Self {
            tick: self.tick - first.0,
            lead_in: self.lead_in - first.0,
            clip: self.clip.map(|(from, to)| (from - first.0, to - first.0)),
            given: with_ticks_counted_from(&self.given, first),
            failure: with_ticks_counted_from(&self.failure, first),
            ..self.clone()
        }
    }

    /// Looks for the conditions in the run, if they have not been seen there yet.
    #[cfg(feature = "window")]
    pub fn confirm(&mut self, timeline: &Timeline, job: &Job) {
        if self.is_unconfirmed {
            self.is_unconfirmed =
                !self.find_conditions(timeline, job).is_ok_and(|seen| self.never_held(&seen).is_none());
        }
    }

    #[cfg(feature = "cli")]
    pub(super) fn never_held(&self, seen: &ConditionTicks) -> Option<&str> {
        let conditions = [(&self.given, &seen.given), (&self.failure, &seen.failure)];
        conditions
            .into_iter()
            .find(|(text, ticks)| !text.trim().is_empty() && ticks.is_empty())
            .map(|(text, _)| &**text)
    }

    /// What to tell whoever files it.
    #[cfg(feature = "cli")]
    pub fn warning(&self) -> Option<String> {
        (!self.resume_error.is_empty()).then(|| {
            format!(
                "The snapshot of tick {} does not restore this run ({}), so the report is judged from tick 0 alone.",
                self.lead_in, self.resume_error
            )
        })
    }

    pub(super) fn find_conditions(&self, timeline: &Timeline, job: &Job) -> Result<ConditionTicks, Error> {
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
        let seen = self.find_conditions(timeline, job)?;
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
        if !self.resume_error.is_empty() {
            return Some((
                Status::Error,
                format!("nothing can be told, because it never restored the run ({})", self.resume_error),
            ));
        }
        if let Err(stop) = rest.saved_at(Tick::ZERO, job) {
            let reason = stop.into_fault().ok()?.message;
            return Some((Status::Error, format!("nothing can be told, because {reason}")));
        }
        let (status, outcome) = match self.counted_from(self.lead_in).find_conditions(&rest, job).ok()? {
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
