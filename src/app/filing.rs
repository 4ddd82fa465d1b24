//! Choosing, opening and saving files, all off the UI thread.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use eframe::egui::Context;

use super::Launch;
use super::action::Action;
use super::chrome::{Notice, Severity};
use super::keyboard::Keyboard;
use super::model::{Opening, Origin, Stamp, Workspace};
use super::task::Task;
use crate::base::{Error, Job, files};
use crate::game::Loader;
use crate::session::Session;
use crate::session::file::{self, Ending};
use crate::sim::{Overrides, Start};
use crate::source::{FileKind, Recording, Source};

/// Where there is no system dialog, `rfd` answers as Cancel does, but sooner than a person could.
const FASTEST_CANCEL: Duration = Duration::from_millis(600);

const DEMO_HINT: &str = "This is a demo. Press U to pause, S to step, or T to take over and play. \
    Type a condition under Breakpoints to see everywhere that it holds.";

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Demo,
    File(PathBuf),
    /// A new game of this name, or of the default one. With a start, on that set-up.
    Game(Option<String>, Option<Box<Start>>),
    /// What the command line named, with its flags.
    AsLaunched,
}

impl Target {
    pub fn at_launch(launch: &Launch) -> Self {
        let is_bare = launch.file.is_none() && launch.game.is_none() && launch.overrides.is_empty();
        if is_bare && launch.demo.is_some() { Self::Demo } else { Self::AsLaunched }
    }

    /// A new game on the set-up that is in force in `work`.
    pub fn like(work: Option<&Workspace>) -> Self {
        let Some(timeline) = work.and_then(|work| work.source().timeline()) else { return Self::Game(None, None) };
        let start = timeline.history.start_in_force(timeline.history.last_tick() + 1);
        Self::Game(Some(timeline.engine().facts().name.clone()), Some(Box::new(start)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    Save,
}

pub struct Opened {
    pub recording: Recording,
    pub origin: Origin,
    pub keyboard: Keyboard,
    pub notices: Vec<Notice>,
}

pub enum Done {
    Chosen(Purpose, PathBuf),
    Cancelled,
    NoDialog(Purpose),
    Opened(Box<Opened>),
    Saved(PathBuf, Stamp),
}

#[derive(Default)]
pub struct Filing {
    choosing: Option<Task<Done>>,
    opening: Option<Task<Done>>,
    saving: Option<Task<Done>>,
    pub after_saving: Option<Action>,
}

impl Filing {
    /// What is under way, and how far it has come.
    pub fn progress(&self) -> Option<(&'static str, f32)> {
        let of = |task: &Option<Task<Done>>, activity| task.as_ref().map(|task| (activity, task.job.fraction()));
        of(&self.saving, "Saving").or(of(&self.opening, "Opening"))
    }

    pub fn collect(&mut self) -> Option<Result<Done, Error>> {
        [&mut self.saving, &mut self.opening, &mut self.choosing].into_iter().find_map(Task::finish)
    }

    pub fn choose(&mut self, purpose: Purpose, suggestion: Option<PathBuf>, ctx: &Context) {
        self.choosing = Some(Task::spawn(ctx, move |_| {
            let (suggestion, began) = (suggestion.unwrap_or_default(), Instant::now());
            let dialog = rfd::FileDialog::new()
                .set_directory(std::path::absolute(files::folder_of(&suggestion)).unwrap_or_default());
            let chosen = match purpose {
                // A test must not raise a dialog on a developer's desktop.
                _ if cfg!(test) => None,
                Purpose::Open => dialog.pick_file(),
                Purpose::Save => {
                    dialog.add_filter("Session", &["ticks"]).set_file_name(files::name_of(&suggestion)).save_file()
                }
            };
            Ok(match chosen {
                Some(path) => Done::Chosen(purpose, path),
                None if began.elapsed() < FASTEST_CANCEL => Done::NoDialog(purpose),
                None => Done::Cancelled,
            })
        }));
    }

    pub fn open(&mut self, target: Target, launch: &Launch, ctx: &Context) {
        let launch = launch.clone();
        self.opening = Some(Task::spawn(ctx, move |job| open(&target, &launch, job).map(Box::new).map(Done::Opened)));
    }

    pub fn save(&mut self, work: &Workspace, path: PathBuf, ctx: &Context) {
        let Some(mut session) = work.session_to_save() else { return };
        let (source, stamp) = (work.source().clone(), work.stamp());
        self.saving = Some(Task::spawn(ctx, move |job| {
            if let Some(timeline) = source.timeline() {
                timeline.seal(&mut session, job)?;
            }
            file::save(&session, &path).map(|()| Done::Saved(path, stamp))
        }));
    }
}

/// A level may be named as `FILE#NAME`.
pub fn check_exists(request: &Path) -> Result<(), Error> {
    files::open(Loader::new(request).path()).map(drop)
}

fn open(target: &Target, launch: &Launch, job: &Job) -> Result<Opened, Error> {
    let (game, plain) = (launch.game.as_deref(), Overrides::default());
    let (recording, origin) = match (target, &launch.file) {
        (Target::Demo, _) => {
            let (session, _) =
                file::decode(launch.demo.unwrap_or_default()).map_err(|error| error.during("the demo"))?;
            let origin = Origin { name: "Demo".to_owned(), path: None, opening: Opening::Looping };
            (Recording::of_session(session, &launch.catalog, launch.budget)?, origin)
        }
        (Target::File(path), _) => open_file(path, None, &plain, launch, job)?,
        (Target::AsLaunched, Some(path)) => open_file(path, launch.branch.as_deref(), &launch.overrides, launch, job)?,
        (Target::AsLaunched, None) => new_game(game, None, &launch.overrides, launch)?,
        (Target::Game(name, start), _) => new_game(name.as_deref().or(game), start.as_deref(), &plain, launch)?,
    };
    let mut notices: Vec<_> =
        recording.level_warnings.iter().map(|warning| Notice::new(Severity::Warning, warning)).collect();
    notices.extend((*target == Target::Demo).then(|| Notice::new(Severity::Hint, DEMO_HINT)));
    let note = recording
        .session
        .as_ref()
        .map(|session| &session.annotations.note)
        .filter(|note| !note.is_empty() && *target != Target::Demo);
    notices.extend(note.map(|note| Notice::new(Severity::Hint, note)));
    if let (Source::Stills(_), Err(missing)) = (&recording.source, recording.replay(&launch.catalog)) {
        notices.push(Notice::new(Severity::Warning, missing));
    }
    let mut keyboard = Keyboard::default();
    if let Some(facts) = recording.source.timeline().map(|timeline| timeline.engine().facts()) {
        keyboard = Keyboard::new(facts, launch.bindings.as_deref()).or_else(|error| {
            notices.push(Notice::new(Severity::Warning, format!("{error}\nThe default keys are in use.")));
            Keyboard::new(facts, None)
        })?;
    }
    Ok(Opened { recording, origin, keyboard, notices })
}

fn open_file(
    path: &Path,
    branch: Option<&str>,
    overrides: &Overrides,
    launch: &Launch,
    job: &Job,
) -> Result<(Recording, Origin), Error> {
    if FileKind::of(Loader::new(path).path())? == FileKind::Other {
        return new_game(
            launch.game.as_deref(),
            None,
            &Overrides { level: Some(path.to_owned()), ..overrides.clone() },
            launch,
        );
    }
    let mut recording = Recording::open(path, &launch.catalog, launch.budget, job)?;
    branch.map(|name| recording.switch_to_branch(name)).transpose()?;
    recording.replay_with(overrides, &launch.catalog)?;
    let may_grow = recording.session.is_none() || matches!(recording.ending, Ending::Open { .. });
    let opening = if may_grow { Opening::Growing } else { Opening::Paused };
    Ok((recording, Origin { name: files::name_of(path), path: Some(path.to_owned()), opening }))
}

fn new_game(
    name: Option<&str>,
    start: Option<&Start>,
    overrides: &Overrides,
    launch: &Launch,
) -> Result<(Recording, Origin), Error> {
    let engine = launch.catalog.choose(name)?;
    let (session, level_warnings) = match start {
        Some(start) => (Session::starting(engine.facts(), start.clone()), Vec::new()),
        None => Session::begin(&*engine, overrides)?,
    };
    let origin = Origin { name: engine.facts().name.clone(), path: None, opening: Opening::Live };
    Ok((Recording { level_warnings, ..Recording::of_session(session, &launch.catalog, launch.budget)? }, origin))
}
