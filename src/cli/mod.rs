//! The command line.

mod args;
mod assert;
mod bench;
mod check;
mod console;
mod diff;
mod explore;
mod export;
mod find;
mod info;
mod join;
mod junit;
mod minimize;
mod render;
mod report;
mod rewrite;
mod rng;
mod run;
mod serve;
mod trace;
mod verify;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use clap::{CommandFactory, Parser};

use crate::analysis;
use crate::base::{Error, Job, Tick, words};
use crate::bench::Loops;
use crate::condition::{Expression, Mistake, Sightings};
use crate::sim::{Catalog, Stop};
use crate::source::{Recording, Source};
use crate::timeline::Budget;
use args::{Arguments, Command, RunArgs};
use console::{Failure, warn, with_progress};

pub use args::WindowArgs;

/// What a command found, as its exit status tells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Answer {
    Yes = 0,
    No = 1,
    Error = console::ERROR_STATUS as isize,
    /// What `git bisect run` takes for "cannot be tested".
    Skip = 125,
}

impl From<bool> for Answer {
    fn from(is_yes: bool) -> Self {
        if is_yes { Self::Yes } else { Self::No }
    }
}

type Outcome = Result<Answer, Failure>;

pub fn main(catalog: &Catalog, loops: &[Loops], open_window: impl FnOnce(WindowArgs) -> Result<(), Error>) -> ExitCode {
    let outcome = args::refuse_mistyped_command().map_err(Failure::from).and_then(|()| match Arguments::parse() {
        Arguments { command: Some(Command::Join(mut options)), .. } if options.wants_the_window() => {
            let (application, engine) = options.application(catalog)?;
            options.setup.game = Some(engine.facts().name.clone());
            let window = WindowArgs {
                application: Some(Box::new(application)),
                file: None,
                branch: None,
                bindings: None,
                memory: args::DEFAULT_MEGABYTES,
                setup: options.setup,
            };
            Ok(open_window(window).map(|()| Answer::Yes)?)
        }
        Arguments { command: Some(command), .. } => dispatch(command, catalog, loops),
        Arguments { window, .. } => Ok(open_window(window).map(|()| Answer::Yes)?),
    });
    let answer = match outcome {
        Ok(answer) => answer,
        Err(Failure::ClosedPipe) => Answer::Yes,
        Err(Failure::Error(error)) => {
            console::complain("error", &error);
            Answer::Error
        }
    };
    ExitCode::from(answer as u8)
}

fn dispatch(command: Command, catalog: &Catalog, loops: &[Loops]) -> Outcome {
    match command {
        Command::Run(args) => run::run(&args, catalog),
        Command::Info(args) => info::run(&args, catalog),
        Command::Trace(args) => trace::run(&args, catalog),
        Command::Find(args) => find::run(&args, catalog),
        Command::Assert(args) => assert::run(&args, catalog),
        Command::Verify(args) => verify::run(&args, catalog),
        Command::Diff(args) => diff::run(&args, catalog),
        Command::Explore(args) => explore::run(&args, catalog),
        Command::Check(args) => check::run(&args, catalog),
        Command::Report(args) => report::run(&args, catalog),
        Command::Minimize(args) => minimize::run(&args, catalog),
        Command::Render(args) => render::run(&args, catalog),
        Command::Serve(args) => serve::run(&args),
        Command::Join(args) => join::run(&args, catalog),
        Command::Bench(args) => bench::run(&args, catalog, loops),
        Command::Completions { shell } => {
            let program =
                std::env::current_exe().ok().and_then(|path| Some(path.file_stem()?.to_string_lossy().into_owned()));
            let mut script = Vec::new();
            clap_complete::generate(
                shell,
                &mut Arguments::command(),
                program.as_deref().unwrap_or("tickscope"),
                &mut script,
            );
            std::io::Write::write_all(&mut std::io::stdout(), &script)?;
            Ok(Answer::Yes)
        }
        Command::Rng(args) => rng::run(&args, catalog),
        Command::Export(args) => export::run(&args, catalog),
        Command::Witness { session } => {
            console::watched(|job| {
                analysis::testify(Recording::open(&session, catalog, Budget::NONE, job)?.replay(catalog)?, job)
            })?;
            Ok(Answer::Yes)
        }
    }
}

/// Opens a session or trace on the branch that was asked for.
fn open_as_recorded(
    path: &Path,
    branch: Option<&str>,
    game: Option<&str>,
    catalog: &Catalog,
    job: &Job,
) -> Result<Recording, Error> {
    let mut recording = Recording::open(path, catalog, Budget::NONE, job)?;
    if let Some(name) = branch {
        recording.switch_to_branch(name).map_err(|error| error.in_file(path))?;
    }
    match (game, &recording.session) {
        (Some(game), Some(session)) if !game.eq_ignore_ascii_case(&session.game.name) => {
            Err(Error::new(format!("this is a session of `{}`, not of `{game}`", session.game.name))
                .mend("Leave out --game.")
                .in_file(path))
        }
        _ => Ok(recording),
    }
}

impl RunArgs {
    /// The run that these arguments name, with its warnings printed.
    fn open(&self, catalog: &Catalog) -> Result<Recording, Error> {
        self.set_up(self.read(catalog)?, catalog)
    }

    /// As [`Self::open`], on the branch that has the report unless another was named.
    fn open_at_report(&self, catalog: &Catalog) -> Result<Recording, Error> {
        let mut recording = self.read(catalog)?;
        recording.switch_to_report()?;
        self.set_up(recording, catalog)
    }

    fn read(&self, catalog: &Catalog) -> Result<Recording, Error> {
        let game = self.setup.game.as_deref();
        with_progress("Reading", |job| open_as_recorded(&self.session, self.branch.as_deref(), game, catalog, job))
    }

    fn set_up(&self, mut recording: Recording, catalog: &Catalog) -> Result<Recording, Error> {
        recording.replay_with(&self.setup.overrides(), catalog).map_err(|error| error.in_file(&self.session))?;
        recording.warnings().iter().for_each(warn);
        Ok(recording)
    }

    /// All that was read to open the run.
    fn files(&self, recording: &Recording) -> Vec<PathBuf> {
        let mut files = self.setup.files(&recording.level_report);
        files.push(self.session.clone());
        files
    }

    /// As [`Self::open`], for a command that needs every state.
    fn open_states(&self, catalog: &Catalog) -> Result<Source, Error> {
        let recording = self.open(catalog)?;
        if let Source::Stills(_) = recording.source {
            recording.replay(catalog).map_err(|error| error.in_file(&self.session))?;
        }
        Ok(recording.source)
    }
}

fn parse_expression(text: &str, parse: impl FnOnce(&str) -> Result<Expression, Mistake>) -> Result<Expression, Error> {
    parse(text).map_err(|mistake| mistake.explain(text))
}

/// Prints what the user should know about a pass that has ended, and returns it for `--json`.
/// A crash only ends the run early; anything else that stopped the pass is an error.
fn conclude(source: &Source, stop: Option<Stop>, sighted: &[(&Expression, Sightings)]) -> Result<Vec<String>, Error> {
    let mut warnings = match stop {
        Some(Stop::Crashed(crash)) if crash.tick > Tick::ZERO => vec![format!("The run ends early: {crash}")],
        Some(stop) => return Err(stop.into()),
        None => Vec::new(),
    };
    if let Some(timeline) = source.timeline() {
        with_progress("Checking", |job| timeline.pinpoint_mismatch(job));
        warnings.extend(timeline.fidelity_warning());
    }
    for (expression, sightings) in sighted {
        warnings.extend(analysis::doubts(source, expression, sightings));
    }
    warnings.iter().for_each(warn);
    Ok(warnings)
}

fn ticks_and_time(ticks: u32, pace: crate::game::Pace) -> String {
    let time = pace.seconds(ticks).map(|seconds| format!(" ({})", words::clock_time(seconds)));
    words::counted(ticks, "tick") + &time.unwrap_or_default()
}
