//! Replaying a session and comparing it with its record.
//!
//! The result is a [`Verdict`]: a [`Status`], the tick that decided it, and whatever could not be checked.
//! `verify_file` adds what the bug reports and assertions say.

use std::fmt;
use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;

use super::Evidence;
#[cfg(feature = "cli")]
use super::{LikelyCause, Skipped};
use crate::base::{Job, Tick, threads, words};
use crate::inspect::Difference;
use crate::session::History;
use crate::sim::{Cause, Crash, Stop, supervise};
use crate::timeline::{Cursor, ReadOptions, Timeline};

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Ok,
    Fixed,
    Reproduces,
    /// An assertion is broken.
    Failed,
    Diverged,
    Error,
}

impl Status {
    pub fn word(self) -> &'static str {
        match self {
            Self::Ok => "ok",
            Self::Fixed => "fixed",
            Self::Reproduces => "reproduces",
            Self::Failed => "failed",
            Self::Diverged => "diverged",
            Self::Error => "error",
        }
    }

    pub fn passes(self) -> bool {
        self <= Self::Fixed
    }
}

#[derive(Clone, Debug)]
pub struct Verdict {
    pub status: Status,
    pub summary: String,
    /// The tick that the summary is about.
    pub tick: Option<Tick>,
    pub evidence: Option<Evidence>,
    #[cfg(feature = "cli")]
    pub likely_cause: Option<LikelyCause>,
    /// That cause in words, with its cure.
    pub advice: Option<&'static str>,
    /// The part of the step after which two runs first differ.
    pub stage: Option<String>,
    /// The replay crashed, or was not deterministic: more than a difference from the record.
    pub has_new_fault: bool,
    /// The step that did not return, which no later replay must take again.
    pub hang: Option<Crash>,
    /// False for a pass that says nothing of the bug that the session is about.
    pub is_conclusive: bool,
    pub warnings: Vec<String>,
    #[cfg(feature = "cli")]
    pub skipped: Vec<Skipped>,
    /// What becomes of a bug when the run is resumed from its embedded snapshot.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub from_snapshot: Option<Status>,
}

impl Verdict {
    pub fn new(status: Status, summary: impl ToString) -> Self {
        Self {
            status,
            summary: summary.to_string(),
            tick: None,
            evidence: None,
            #[cfg(feature = "cli")]
            likely_cause: None,
            advice: None,
            stage: None,
            has_new_fault: false,
            hang: None,
            is_conclusive: true,
            warnings: Vec::new(),
            #[cfg(feature = "cli")]
            skipped: Vec::new(),
            from_snapshot: None,
        }
    }

    #[cfg(feature = "cli")]
    pub fn word(&self) -> &'static str {
        if self.is_conclusive { self.status.word() } else { "cannot tell" }
    }

    pub(super) fn at(self, tick: Tick) -> Self {
        Self { tick: Some(tick), ..self }
    }

    /// `other`, with what this one left in doubt or unchecked.
    pub(super) fn replaced_by(mut self, mut other: Self) -> Self {
        other.warnings.splice(0..0, self.warnings.drain(..));
        #[cfg(feature = "cli")]
        other.skipped.splice(0..0, self.skipped);
        other
    }

    pub(super) fn cannot_tell(self, reason: &str) -> Self {
        let summary = format!("{}; cannot tell whether the bug is fixed, because {reason}", self.summary);
        Self { summary, is_conclusive: false, ..self }
    }

    /// The summary and all that supports it.
    pub fn details(&self) -> String {
        let mut text = self.summary.clone();
        if let Some(Evidence { tick, fields }) = &self.evidence {
            let sides = "as recorded and as replayed";
            #[cfg(feature = "cli")]
            let sides = match self.likely_cause {
                None | Some(LikelyCause::ChangedBuild) => sides,
                Some(_) => "in one run and the other",
            };
            text += &format!("\n  at tick {tick}, {sides}:{}", Difference::list(fields));
        }
        if let Some(stage) = &self.stage {
            text += &format!("\n  two runs first differ after {stage}");
        }
        if let Some(advice) = self.advice {
            text += &format!("\n  likely cause: {advice}");
        }
        #[cfg(feature = "cli")]
        for skipped in &self.skipped {
            text += &format!("\n  {skipped}");
        }
        text
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.status.word(), self.details())
    }
}

pub fn verify(timeline: &Timeline, job: &Job) -> Verdict {
    judge(timeline, job).unwrap_or_else(|stop| Verdict::new(Status::Error, crate::base::Error::from(stop)))
}

fn judge(timeline: &Timeline, job: &Job) -> Result<Verdict, Stop> {
    let history = &timeline.history;
    let (mismatch, crash) = replay_watched(timeline, job)?;
    let has_new_fault = crash.is_some();
    let hang = crash.clone().filter(Crash::is_hang);
    let timeline = &hang.clone().map_or_else(|| timeline.clone(), |hang| timeline.with_hang(hang));
    let verdict = match (&history.crash, crash) {
        (_, Some(crash)) if crash.fault.cause == Cause::BadData => {
            Ok(Verdict::new(Status::Error, &crash).at(crash.tick))
        }
        (Some(recorded), Some(crash)) if is_same_fault(recorded, &crash) => {
            Ok(Verdict::new(Status::Reproduces, &crash).at(crash.tick))
        }
        (None, Some(crash)) if mismatch.is_none() && crash.tick >= history.end_of_record() => {
            Ok(Verdict::new(Status::Reproduces, &crash).at(crash.tick))
        }
        _ if let Some(tick) = mismatch => Ok(diverged(timeline, tick, job)),
        (_, Some(crash)) => {
            Ok(Verdict::new(Status::Diverged, format!("unlike when it was recorded, {crash}")).at(crash.tick))
        }
        (_, None) if timeline.has_changed_shape() => by_keyframes(timeline, job),
        (Some(recorded), None) => {
            Ok(Verdict::new(Status::Fixed, format!("it now plays through; when recorded, {recorded}")))
        }
        (None, None) => Ok(without_mismatch(history)),
    };
    verdict.map(|verdict| Verdict { has_new_fault, hang, ..verdict })
}

/// Lines move between builds, so the location is not compared.
fn is_same_fault(recorded: &Crash, crash: &Crash) -> bool {
    recorded.fault.cause == crash.fault.cause
        && (recorded.tick == crash.tick || recorded.fault.message == crash.fault.message)
}

fn without_mismatch(history: &History) -> Verdict {
    let last = history.last_tick();
    let ticks = words::counted(last.0, "tick");
    let unsampled = history.samples.next_tick();
    if let Some(played) = history.samples.played_until.filter(|played| unsampled <= *played) {
        let summary = format!("ticks {unsampled} to {played} come after the last view that was sampled during play");
        return Verdict::new(Status::Error, format!("{summary}, so they cannot be verified")).at(unsampled);
    }
    let checked = history.end_of_record();
    if checked > last {
        let summary = match history.samples.views.len() {
            0 => format!("all {ticks} match"),
            views => format!("{ticks} match at the {} sampled during play", words::counted(views, "view")),
        };
        return Verdict::new(Status::Ok, summary);
    }
    let summary = format!(
        "ticks {checked} to {last} have no checksums, so they cannot be verified; open the session and save it to record them"
    );
    Verdict::new(Status::Error, summary).at(checked)
}

fn diverged(timeline: &Timeline, tick: Tick, job: &Job) -> Verdict {
    let summary = match timeline.history.last_recorded_before(tick) {
        Some(last_good) => format!("matches until tick {last_good}; tick {tick} is not what was recorded"),
        None => "the initial state is not what was recorded".to_owned(),
    };
    Verdict {
        evidence: Evidence::first(timeline, tick, job).ok().flatten(),
        ..Verdict::new(Status::Diverged, summary).at(tick)
    }
}

fn by_keyframes(timeline: &Timeline, job: &Job) -> Result<Verdict, Stop> {
    const CHANGED: &str = "the state's fields have changed since the recording, so checksums cannot be compared";
    let snapshots = words::counted(timeline.history.keyframes.len(), "embedded snapshot");
    Ok(match Evidence::first(timeline, Tick::ZERO, job)? {
        Some(evidence) => {
            let verdict =
                Verdict::new(Status::Diverged, format!("{CHANGED}; the shared fields differ")).at(evidence.tick);
            Verdict { evidence: Some(evidence), ..verdict }
        }
        None if timeline.history.keyframes.is_empty() => {
            Verdict::new(Status::Error, format!("{CHANGED}, and it embeds no snapshot"))
        }
        None => {
            let status = if timeline.history.crash.is_some() { Status::Fixed } else { Status::Ok };
            Verdict::new(status, format!("{CHANGED}; the shared fields match at {snapshots}"))
        }
    })
}

/// The first tick that differs from the record, and the crash or hang that ends the replay.
fn replay_watched(timeline: &Timeline, job: &Job) -> Result<(Option<Tick>, Option<Crash>), Stop> {
    let mut history = History::clone(&timeline.history);
    let fatal_tick = history.crash.take().map(|crash| crash.tick);
    let fresh = Timeline::new(Arc::clone(timeline.backend()), Arc::new(history), crate::timeline::Budget::NONE);
    let replayed = fresh.clone();
    let result =
        supervise("verify", job, move |job| replay(&replayed, fatal_tick, job)).unwrap_or_else(|hang| Err(hang.into()));
    match result {
        Err(Stop::Crashed(crash)) => Ok((fresh.mismatch(), Some(*crash))),
        other => other.map(|()| (fresh.mismatch(), None)),
    }
}

fn replay(timeline: &Timeline, fatal_tick: Option<Tick>, job: &Job) -> Result<(), Stop> {
    let mut cursor = Cursor::new(timeline, ReadOptions::CHECKSUMS, job);
    cursor.paths = Some(Arc::default());
    job.begin(timeline.history.last_tick().0.into());
    cursor.seek(Tick::ZERO)?;
    cursor.read_to(Tick::LIMIT, |_| {
        job.advance(1);
        ControlFlow::Continue(())
    })?;
    fatal_tick.filter(|_| timeline.backend().is_child()).map_or(Ok(()), |tick| approach_slowly(timeline, tick, job))
}

/// A child may die between two batches, as in a timer's callback, and one long batch would pass over that.
fn approach_slowly(timeline: &Timeline, fatal_tick: Tick, job: &Job) -> Result<(), Stop> {
    const TICKS: u32 = 256;
    const TIME_FOR_CALLBACKS: Duration = Duration::from_millis(50);
    let mut cursor = Cursor::new(timeline, ReadOptions::default(), job);
    cursor.seek(fatal_tick - TICKS)?;
    while cursor.tick() < fatal_tick && cursor.advance()? {}
    threads::sleep(TIME_FOR_CALLBACKS);
    cursor.runner().save().map(drop)
}
