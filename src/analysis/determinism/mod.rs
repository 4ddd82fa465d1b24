//! Is the game deterministic?
//!
//! A [`Lockstep`] plays copies of it side by side, each put through a [`Trial`] that should not matter.
//! The first copy to diverge from the others is a finding, and `cause` then works out its [`LikelyCause`].
//! A trial that cannot be run at all is [`Skipped`], and the others go on.

mod cause;
mod columns;
mod lockstep;
mod replay_process;
mod stages;

pub use cause::LikelyCause;
pub use replay_process::{REPLAY_PROCESS_COMMAND, serve_replay};

use std::fmt;
use std::path::Path;
use std::time::Duration;

use serde::Serialize;

use super::{Evidence, Status, Verdict, verify};
use crate::base::{Error, Instant, Job, Tick};
use crate::sim::{Backend, Phase, Stop, supervise};
use crate::timeline::Timeline;
use lockstep::{Finding, Lockstep};

/// A game that reads the clock in milliseconds must see different times in different copies.
const CLOCK_GAP: Duration = Duration::from_millis(2);
/// A map of two entries has the same order in half of all runs, so a few more runs would often miss it.
const MAX_REPEATS: usize = 24;
/// Each is a process.
const MAX_CHILD_REPEATS: usize = 8;
/// A slow game is repeated less often.
const TIME_FOR_REPEATS: Duration = Duration::from_secs(2);

/// What a copy of the game goes through. If several fail on one tick, the first in this list is reported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Trial {
    /// Two more processes, compared with each other.
    BetweenProcesses,
    RunAgain,
    AgainstThisProcess,
    SerdeRoundTrip,
    Snapshot,
    Drawing,
    Batches,
}

impl Trial {
    const REPORTED: [Self; 6] =
        [Self::RunAgain, Self::Snapshot, Self::SerdeRoundTrip, Self::Drawing, Self::Batches, Self::BetweenProcesses];

    fn applies_to(self, backend: &dyn Backend) -> bool {
        match self {
            Self::Snapshot | Self::SerdeRoundTrip => backend.info().restores,
            // A linked game cannot tell where a batch ends.
            Self::Batches => backend.is_child(),
            _ => true,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Self::BetweenProcesses | Self::AgainstThisProcess => "in other processes",
            Self::RunAgain => "when run again",
            Self::SerdeRoundTrip => "from saved states",
            Self::Snapshot => "from snapshots",
            Self::Drawing => "while drawing",
            Self::Batches => "in batches of other sizes",
        }
    }

    fn failure(self) -> &'static str {
        match self {
            Self::BetweenProcesses => "two fresh processes differ",
            Self::RunAgain => "a second run in the same process differs",
            Self::AgainstThisProcess => "a run in a second process differs",
            Self::SerdeRoundTrip => "a run from a saved state differs",
            Self::Snapshot => "a run from a snapshot differs",
            Self::Drawing => "a run that draws each tick differs",
            Self::Batches => "a run in longer batches differs",
        }
    }
}

/// A trial that could not be run from some tick on.
#[derive(Clone, Debug, Serialize)]
pub struct Skipped {
    pub check: Trial,
    pub tick: Tick,
    pub reason: String,
}

impl fmt::Display for Skipped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "could not be checked {}, from tick {} on: {}", self.check.name(), self.tick, self.reason)
    }
}

/// As [`verify`], after checking that the game is deterministic. `program` is run for the other processes
/// of a linked game.
pub fn verify_deeply(timeline: &Timeline, program: Option<&Path>, job: &Job) -> Verdict {
    let began = Instant::now();
    let plain = verify(timeline, job);
    if plain.status == Status::Error {
        return plain;
    }
    let hang = plain.hang.clone();
    let most = if timeline.backend().is_child() { MAX_CHILD_REPEATS } else { MAX_REPEATS };
    let repeats = (TIME_FOR_REPEATS.div_duration_f64(began.elapsed()) as usize).clamp(1, most);
    let end = match (plain.status, plain.tick) {
        (Status::Reproduces, Some(fatal)) => fatal - 1,
        _ => timeline.history.last_good_tick(),
    };

    let trials = supervise("deep check", job, {
        let timeline = timeline.clone();
        let program = program.map(Path::to_owned);
        move |job| run_trials(&timeline, program.as_deref(), end, repeats, job)
    });
    let (outcome, skipped) = trials.unwrap_or_else(|hang| (Err(hang.into()), Vec::new()));
    let verdict = match outcome {
        Ok(Some(verdict)) => verdict,
        Ok(None) => without_finding(plain, &skipped, &**timeline.backend(), program.is_some()),
        Err(Stop::Crashed(crash)) if !plain.status.passes() => {
            let warning = format!("The deep checks end early: {crash}");
            Verdict { warnings: vec![warning], ..plain }
        }
        Err(Stop::Crashed(crash)) if crash.fault.phase == Phase::Draw => {
            Verdict::new(Status::Reproduces, &crash).at(crash.tick)
        }
        Err(stop) => Verdict::new(Status::Error, Error::from(stop)),
    };
    let advice = verdict.likely_cause.map(|cause| cause.advice(timeline.backend().info()));
    Verdict { skipped, hang, advice, ..verdict }
}

/// The verdict is that of the first difference, if there is one.
fn run_trials(
    timeline: &Timeline,
    program: Option<&Path>,
    end: Tick,
    repeats: usize,
    job: &Job,
) -> (Result<Option<Verdict>, Stop>, Vec<Skipped>) {
    let mut lockstep = Lockstep::new(timeline, program, job);
    let outcome = match lockstep.play(end, repeats) {
        Ok(None) if timeline.backend().is_child() => columns::check(timeline, end, job).map(|()| None),
        outcome => outcome,
    };
    let skipped = lockstep.into_skipped();
    let explain = |finding: Finding| Verdict {
        stage: stages::first_to_differ(timeline, finding.tick, job),
        ..not_deterministic(timeline, &finding, LikelyCause::of(&finding, timeline, program, repeats, job))
    };
    (outcome.map(|finding| finding.map(explain)), skipped)
}

fn without_finding(plain: Verdict, skipped: &[Skipped], backend: &dyn Backend, has_program: bool) -> Verdict {
    if plain.status == Status::Diverged {
        return Verdict { likely_cause: skipped.is_empty().then_some(LikelyCause::ChangedBuild), ..plain };
    }
    let has_run = |trial: &Trial| {
        let is_possible = *trial != Trial::BetweenProcesses || has_program || backend.is_child();
        is_possible && trial.applies_to(backend) && skipped.iter().all(|skipped| skipped.check != *trial)
    };
    let mut names: Vec<_> = Trial::REPORTED.into_iter().filter(has_run).map(Trial::name).collect();
    let last = names.pop().unwrap_or_default();
    let summary = format!("{}; also {} and {last}", plain.summary, names.join(", "));
    if skipped.is_empty() {
        return Verdict { summary, ..plain };
    }
    let status = if plain.status.passes() { Status::Error } else { plain.status };
    Verdict { status, summary: format!("{summary}; but not every check could run"), ..plain }
}

fn not_deterministic(timeline: &Timeline, finding: &Finding, likely_cause: LikelyCause) -> Verdict {
    let tick = finding.tick;
    let mut summary = format!("the game is not deterministic: at tick {tick} {}", finding.trial.failure());
    if let Some(fault) = &finding.fault {
        summary += &format!(", because {fault}");
    }
    let fields = finding.fields(timeline);
    Verdict {
        evidence: (!fields.is_empty()).then_some(Evidence { tick, fields }),
        likely_cause: Some(likely_cause),
        has_new_fault: true,
        ..Verdict::new(Status::Diverged, summary).at(tick)
    }
}
