//! Taking one step of a run again, in a build that can be looked into.
//!
//! A [`Debuggee`] is that build. It is brought to the tick before, and must agree with the run there. `watching` then
//! lists each [`Write`] to a value in the step: an SDK reports them itself, and a Rust game is put under the
//! `watchpoints` of a `NativeDebugger`. `stopping` hands the step to the user's own debugger.

mod native_debugger;
mod pointer_chain;
mod raw_value;
mod stopping;
mod watching;
mod watchpoints;
mod writes;

pub use stopping::StopOptions;
pub use writes::{Seen, Write, Writes};

use std::path::PathBuf;

use crate::base::{Error, Job, Tick};
use crate::child::{CommandLine, HeldGame, Launch};
use crate::project::{Project, SourceFolder};
use crate::session::History;
use crate::sim::{Route, SavedState, Start, Stop};
use crate::timeline::{Cursor, ReadOptions, Timeline};

pub struct Debuggee {
    launch: Launch,
    sources: SourceFolder,
}

impl Debuggee {
    /// The project's debug build, or else its usual one. A linked game is served by `own_program`.
    pub fn build(project: Option<&Project>, own_program: Option<PathBuf>, job: &Job) -> Result<Self, Error> {
        let of_project = project.map(|project| project.debug_launch(job)).transpose()?.flatten();
        let linked = || {
            let words = vec![own_program?.to_str()?.to_owned()];
            Some(Launch::Program(CommandLine::new(words, std::env::current_dir().ok()?)))
        };
        let launch = of_project.or_else(linked).ok_or_else(|| {
            Error::new("there is no program to run the step in").help("Open a project that has `debug_run`.")
        })?;
        Ok(Self { launch, sources: SourceFolder::of(project) })
    }

    /// The game as the step into `tick` finds it.
    fn hold_before(&self, timeline: &Timeline, tick: Tick, job: &Job) -> Result<HeldGame, Error> {
        job.set_status("Replaying to the tick");
        let history = &timeline.history;
        let info = timeline.backend().info();
        let mut cursor = Cursor::new(timeline, ReadOptions::default(), job);
        cursor.seek(tick - 1)?;
        let checksum = cursor.checksum()?;
        let saved = info.restores.then(|| cursor.runner().save().ok()).flatten();
        let shortcut = saved.map(|saved| {
            Route::new(Start { snapshot: Some(SavedState { view: None, ..saved }), ..history.setup_at(tick - 1) })
        });
        let agreeing = |route: &Route| -> Result<Option<HeldGame>, Stop> {
            let mut game = HeldGame::start(&self.launch, &info.name, route, tick, job)?;
            Ok((game.checksum(history.hash)? == checksum).then_some(game))
        };
        // An unoptimised build is slow to replay, but a game may not come back whole from a saved state.
        let mut game = match shortcut.and_then(|route| agreeing(&route).ok().flatten()) {
            Some(game) => game,
            None => agreeing(&route_to(history, tick - 1))?.ok_or_else(|| self.disagreement(tick - 1))?,
        };
        for edit in history.edits_at(tick - 1) {
            game.edit(&edit.change)?;
        }
        Ok(game)
    }

    fn disagreement(&self, tick: Tick) -> Error {
        Error::new(format!("`{}` does not have this run's checksum at tick {tick}", self.launch))
            .help("Build both from the same source. If they are, `verify --deep` may say why they differ.")
    }
}

fn route_to(history: &History, tick: Tick) -> Route {
    let mut route = Route::new(history.start.clone());
    for step in history.steps(Tick::ZERO, tick) {
        for edit in step.edits {
            route.add_edit(&edit.change);
        }
        route.add_step(step.player_inputs);
    }
    route
}
