//! What a new build of a game makes of a bug that an older one showed, and going on from the older one's state.

use std::sync::Arc;

use super::{Status, Verdict, verify};
use crate::base::{Error, Job, Tick, TickRange, words};
use crate::inspect::{CborValue, Differ};
use crate::session::{History, Report};
use crate::sim::{Crash, Runner, SavedState, Start, Stop};
use crate::timeline::Timeline;

/// What the developer was looking at when they changed the code.
#[derive(Clone)]
pub enum Bug {
    /// A report, or the breakpoint that they had stopped on.
    Condition(Report),
    Crash(Crash),
}

impl Bug {
    pub fn tick(&self) -> Tick {
        match self {
            Self::Condition(report) => report.tick,
            Self::Crash(crash) => crash.tick,
        }
    }

    /// The bug in a part of its run that begins at `first`.
    pub fn counted_from(&self, first: Tick) -> Self {
        match self {
            Self::Condition(report) => Self::Condition(report.counted_from(first)),
            Self::Crash(crash) => Self::Crash(Crash { tick: crash.tick - first.0, ..crash.clone() }),
        }
    }

    /// As `verify` would judge it. Where the record cannot tell, as after a field was added, the old build stands
    /// in for it: the two must agree on the tick before the bug.
    pub fn judge(&self, old: &Timeline, new: &Timeline, job: &Job) -> Result<Verdict, Error> {
        let mut replay = verify(new, job);
        if !replay.has_new_fault && !replay.status.passes() {
            if self.is_in(old, job)? && agree_at(self.tick() - 1, old, new, job)? {
                replay = Verdict::new(Status::Ok, "");
            } else if replay.status == Status::Error {
                replay = Verdict::new(Status::Diverged, "the two builds differ before the bug");
            }
        }
        match self {
            Self::Condition(report) => report.judge(new, replay, job),
            Self::Crash(crash) if replay.status.passes() => {
                Ok(Verdict::new(Status::Fixed, format!("the game now plays through tick {}", crash.tick)))
            }
            Self::Crash(_) => Ok(replay),
        }
    }

    fn is_in(&self, old: &Timeline, job: &Job) -> Result<bool, Error> {
        match self {
            Self::Condition(report) => Ok(!report.find_conditions(old, job)?.failure.is_empty()),
            Self::Crash(_) => Ok(true),
        }
    }
}

/// In the fields that both builds have.
fn agree_at(tick: Tick, old: &Timeline, new: &Timeline, job: &Job) -> Result<bool, Error> {
    let state_in = |timeline: &Timeline| timeline.saved_at(tick, job)?.shown().value();
    let schema = &new.symbols().schema;
    let mut comparison: Differ = schema.comparison();
    comparison.ignored.extend(schema.shape.unshared_fields(&old.symbols().schema.shape));
    Ok(schema.differences(&comparison, state_in(old)?, state_in(new)?).is_empty())
}

/// The rest of a run, from a state that another build reached.
pub struct Resumed {
    pub history: History,
    /// That new fields were given values, if any were.
    pub note: Option<String>,
}

/// `saved` is the state at `from`. The ticks of the result count from there.
pub fn resume_in(new: &Timeline, saved: SavedState, from: Tick, job: &Job) -> Result<Resumed, Error> {
    new.backend().info().check_restores()?;
    let setup = new.history.setup_at(from);
    let mut runner = Runner::new(new.backend(), job);
    let mut note = None;
    match runner.resume(&setup, &saved, from) {
        Err(Stop::Crashed(_)) => {
            let before = saved.state.value()?;
            let mut state = before.clone();
            runner.start(&Start { snapshot: None, ..setup.clone() }, Default::default())?;
            new.backend().info().schema.shape.fill_in(&mut state, &runner.save()?.state.value()?);
            let filled = Differ::default().differences(&before, &state);
            let fields = words::listed(filled.iter().map(|field| &field.path));
            note = Some(format!("New fields have the values of a new game: {fields}."));
            runner.resume(&setup, &SavedState { state: CborValue::of(&state)?, ..saved }, from).map_err(|stop| {
                Error::from(stop).help("Give new fields `#[serde(default)]`, and renamed ones `#[serde(alias)]`.")
            })?;
        }
        resumed => resumed?,
    }
    let mut history = new.history.excerpt(TickRange::new(from, new.history.last_tick()), runner.save()?);
    history.checksums.shape = new.shape_fingerprint();
    Ok(Resumed { history, note })
}

/// As [`resume_in`], for the build that saved the state.
pub fn rest_of(old: &Timeline, saved: SavedState, from: Tick) -> Timeline {
    old.with_history(Arc::new(old.history.excerpt(TickRange::new(from, old.history.last_tick()), saved)))
}
