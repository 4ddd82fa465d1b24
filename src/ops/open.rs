//! Opening a run from a file, or beginning a new one, with the set-up that the user asked for.

use std::path::Path;

use crate::base::{Error, Job};
use crate::condition::{Expression, SymbolTable};
use crate::session::Session;
use crate::sim::{Backend, Catalog, Overrides};
use crate::source::{FileKind, Recording, Trace, TraceOptions};
use crate::timeline::Budget;

#[derive(Clone, Default)]
pub struct OpenOptions {
    pub branch: Option<String>,
    /// Unless a branch is named, the one that has the bug report is opened instead of the head.
    pub prefers_report: bool,
    /// A session of any other game is refused.
    pub game: Option<String>,
    pub overrides: Overrides,
    pub trace: TraceOptions,
    /// The one that the run is opened to be searched for.
    pub condition: Option<String>,
    pub budget: Budget,
}

/// A session, its RON export or a trace.
pub fn open(path: &Path, options: &OpenOptions, catalog: &Catalog, job: &Job) -> Result<Recording, Error> {
    let mut recording = match FileKind::of(path)? {
        FileKind::Trace | FileKind::Other => Recording::of_trace(match &options.condition {
            Some(text) => Trace::open_to_search(path, &options.trace, &paths_in(text), job)?,
            None => Trace::open(path, &options.trace, options.budget, job)?,
        }),
        FileKind::Session | FileKind::Map => Recording::open_session(path, catalog, options.budget)?,
    };
    set_up(&mut recording, options, catalog).map_err(|error| error.in_file(path))?;
    Ok(recording)
}

/// As far as they can be told before the state's names are known.
fn paths_in(condition: &str) -> Vec<crate::inspect::Path> {
    let flat = Expression::parse(condition, &SymbolTable::default()).ok().and_then(|expression| expression.flat());
    flat.map(|flat| flat.paths).unwrap_or_default()
}

fn set_up(recording: &mut Recording, options: &OpenOptions, catalog: &Catalog) -> Result<(), Error> {
    if let Some(name) = &options.branch {
        recording.switch_to_branch(name)?;
    }
    if let (Some(game), Some(session)) = (&options.game, &recording.session)
        && !game.eq_ignore_ascii_case(&session.game.name)
    {
        let problem = format!("this is a session of `{}`, not of `{game}`", session.game.name);
        return Err(Error::new(problem).help("Leave out --game."));
    }
    if options.prefers_report {
        recording.switch_to_report()?;
    }
    recording.replay_with(&options.overrides, catalog)
}

/// A session with no tick played yet.
pub fn new_game(
    backend: &dyn Backend,
    overrides: &Overrides,
    catalog: &Catalog,
    budget: Budget,
) -> Result<Recording, Error> {
    let (session, level_report) = Session::begin(backend, overrides)?;
    Ok(Recording { level_report, ..Recording::of_session(session, catalog, budget)? })
}
