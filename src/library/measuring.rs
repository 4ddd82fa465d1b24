//! Measuring one run of many: as it was recorded, or under one setting of a sweep.

use std::ops::ControlFlow;
use std::sync::Arc;

use crate::analysis::{self, Measured, Status, judge_assertions};
use crate::base::{Error, Job, Tick};
use crate::condition::Measure;
use crate::inspect::Value;
use crate::ops::{self, ExploreRequest};
use crate::session::{History, Session};
use crate::sim::{Catalog, Overrides, Start, Stop};
use crate::source::Recording;
use crate::timeline::{Budget, Cursor, ReadOptions, Timeline};

/// The usual length of one search of a sweep.
pub const EXPLORE_TICKS: u64 = 2_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct MeasuredRun {
    /// In the order that was asked for.
    pub values: Vec<Option<Value>>,
    /// Of the first measure that this run does not understand.
    pub error: Option<Error>,
    pub crash_tick: Option<Tick>,
    pub warnings: Vec<String>,
}

/// Each of `asked` is a measure, or the name of one that the game or its project declares.
pub fn measure_run(
    recording: &Recording,
    asked: &[String],
    catalog: &Catalog,
    job: &Job,
) -> Result<MeasuredRun, Error> {
    let source = &recording.source;
    let terms = catalog.terms_of(source.timeline().map(Timeline::backend));
    let parse = |name: &String| {
        let text = terms.measure(name);
        Measure::parse(text, source.symbols()).map_err(|diagnostic| diagnostic.explain(text))
    };
    let parsed: Vec<_> = asked.iter().map(parse).collect();
    let understood: Vec<_> = parsed.iter().flatten().cloned().collect();
    let Measured { values, crash } = analysis::measure(source, &understood, job)?;
    let crash_tick = crash.as_ref().map(|crash| crash.tick);
    let mut warnings = recording.warnings();
    warnings.extend(ops::warnings_after_pass(source, crash.map(Stop::from), &[], job)?);
    let mut values = values.into_iter();
    Ok(MeasuredRun {
        values: parsed.iter().map(|measure| measure.as_ref().ok().and_then(|_| values.next()?)).collect(),
        error: parsed.into_iter().find_map(Result::err),
        crash_tick,
        warnings,
    })
}

/// A run's inputs, played with another set-up.
#[derive(Clone, Debug, PartialEq)]
pub struct Trial {
    pub measured: MeasuredRun,
    /// From here on, the player would have seen another game and pressed other buttons.
    pub left_record_at: Option<Tick>,
    /// The first of its assertions that no longer holds, in words.
    pub broken: Option<String>,
}

pub fn try_setting(
    recorded: &Recording,
    overrides: &Overrides,
    asked: &[String],
    catalog: &Catalog,
    job: &Job,
) -> Result<Trial, Error> {
    let mut replayed = recorded.clone();
    replayed.replay_with(overrides, catalog)?;
    let left_record_at = match recorded.source.timeline().filter(|_| !overrides.is_empty()) {
        Some(timeline) => first_tick_off_record(timeline, overrides, job)?,
        None => None,
    };
    let assertions = recorded.session.as_ref().map_or(&[][..], |session| &session.annotations.assertions);
    let verdict = (!assertions.is_empty()).then(|| judge_assertions(&replayed.source, assertions, job).ok()).flatten();
    Ok(Trial {
        measured: measure_run(&replayed, asked, catalog, job)?,
        left_record_at,
        broken: verdict.filter(|verdict| verdict.status == Status::Failed).map(|verdict| verdict.summary),
    })
}

fn first_tick_off_record(timeline: &Timeline, overrides: &Overrides, job: &Job) -> Result<Option<Tick>, Error> {
    let (history, _) = timeline.history.overridden(&**timeline.backend(), overrides)?;
    let timeline = timeline.with_history(Arc::new(history)).without_snapshots();
    let mut cursor = Cursor::new(&timeline, ReadOptions::CHECKSUMS, job);
    cursor.paths = Some(Arc::default());
    let until_mismatch =
        || if timeline.mismatch().is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) };
    match cursor.seek(Tick::ZERO).and_then(|()| cursor.read_to(Tick::LIMIT, |_| until_mismatch())) {
        Ok(()) => Ok(timeline.mismatch()),
        Err(Stop::Crashed(crash)) => {
            let is_new = timeline.history.crash.as_ref().is_none_or(|recorded| recorded.tick != crash.tick);
            Ok(timeline.mismatch().or(is_new.then_some(crash.tick)))
        }
        Err(stop) => Err(stop.into()),
    }
}

/// Searches for a way to the goal in a new game on this run's level. Without a `goal`, it is the game's own.
pub fn explore_from_start(
    recorded: &Recording,
    overrides: &Overrides,
    goal: Option<&str>,
    max_ticks: u64,
    catalog: &Catalog,
    job: &Job,
) -> Result<Option<Session>, Error> {
    let replay = recorded.replay(catalog)?;
    let backend = replay.backend();
    let own_goal = catalog.terms_of(Some(backend)).goal.map(|goal| goal.condition);
    let goal = goal.map(str::to_owned).or(own_goal).ok_or_else(|| {
        Error::new("the game declares no goal").help("Name a condition, or give the project a `goal`.")
    })?;
    let (start, _) = overrides.apply(&**backend, Start { snapshot: None, ..replay.history.start.clone() })?;
    let mut session = Session::starting(backend.info(), start);
    let timeline = Timeline::new(Arc::clone(backend), Arc::clone(session.history()), Budget::NONE);
    let request = ExploreRequest {
        max_ticks,
        max_time_if_slow: Some(ops::EXPLORE_TIME_IF_SLOW),
        ..ExploreRequest::for_goal(&goal)
    };
    let found: Option<History> = ops::explore(&timeline, &request, None, job)?.history;
    Ok(found.map(|history| {
        *session.history_mut() = history;
        session.annotations.note = format!("Found by a random search for `{goal}`.");
        session
    }))
}
