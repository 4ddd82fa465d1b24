//! Choosing, opening and saving files, all off the UI thread.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use eframe::egui::Context;

use super::Launch;
use super::action::{Action, Request};
use super::chrome::{Notice, Severity};
use super::joining::Meeting;
use super::journal::Claim;
use super::keyboard::Keyboard;
use super::model::{Links, Opening, Origin, Stamp, Together, Workspace, save_tuning};
use super::task::Task;
use crate::base::{Error, Job, TickRange, files};
use crate::game::{LevelReport, LevelRequest};
use crate::render::{self, Format};
use crate::session::Session;
use crate::session::file::{self, Ending};
use crate::sim::{Overrides, Start};
use crate::source::{FileKind, Recording, Source};
use crate::timeline::Budget;

/// Where there is no system dialog, `rfd` answers as Cancel does, but sooner than a person could.
const FASTEST_CANCEL: Duration = Duration::from_millis(600);

const DEMO_HINT: &str = "This is a demo. Press U to pause, S to step, or T to take over and play. \
    Type a condition under Breakpoints to see everywhere that it holds.";

#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    Demo,
    File(PathBuf),
    Journal(PathBuf),
    /// A new game of this name, or of the default one.
    Game(Option<String>),
    Rematch(Box<Rematch>),
    Relay(Box<Meeting>),
    /// What the command line named, with its flags.
    AsLaunched,
}

impl Target {
    pub fn at_launch(launch: &Launch) -> Self {
        if let Some(application) = launch.application.as_deref().cloned() {
            let level = application.start.as_ref().and_then(|start| launch.overrides.level_request(start.seed));
            let links = Links { level, tuning: launch.overrides.tuning.clone(), ..Links::default() };
            return Self::Relay(Box::new(Meeting { game: launch.game.clone(), application, hosting: None, links }));
        }
        let is_bare = launch.file.is_none() && launch.game.is_none() && launch.overrides.is_empty();
        if is_bare && launch.demo.is_some() { Self::Demo } else { Self::AsLaunched }
    }

    /// A new game on the set-up that is in force in `work`, with these differences.
    pub fn like(work: Option<&Workspace>, changes: Overrides) -> Self {
        let Some((work, timeline)) = work.and_then(|work| Some((work, work.source().timeline()?))) else {
            return Self::Game(None);
        };
        let start = Start { snapshot: None, ..timeline.history.start_in_force(work.now() + 1) };
        let (game, links) = (timeline.engine().facts().name.clone(), work.reloader.links.clone());
        Self::Rematch(Box::new(Rematch { game, start, links, changes }))
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Rematch {
    game: String,
    start: Start,
    links: Links,
    changes: Overrides,
}

/// What a file is being chosen for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    Save,
    UseLevel,
    UseTuning,
    SaveTuning,
    Compare,
    ExportRange,
    Picture,
}

impl Purpose {
    pub fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a session, trace or level",
            Self::Save => "Save the session",
            Self::UseLevel => "Use a level file",
            Self::UseTuning => "Use a tuning file",
            Self::SaveTuning => "Save the tuning",
            Self::Compare => "Compare with a session or trace",
            Self::ExportRange => "Export the loop as a session",
            Self::Picture => "Save a picture: a .png of this tick, or a .gif",
        }
    }

    /// The extension of the file that is written; `None` where one is read.
    pub fn writes(self) -> Option<&'static str> {
        match self {
            Self::Save | Self::ExportRange => Some("ticks"),
            Self::Picture => Some("gif"),
            Self::SaveTuning => Some("ron"),
            Self::Open | Self::UseLevel | Self::UseTuning | Self::Compare => None,
        }
    }
}

pub struct Opened {
    pub recording: Recording,
    pub origin: Origin,
    pub keyboard: Keyboard,
    pub notices: Vec<Notice>,
    pub claim: Option<Claim>,
    pub together: Option<Together>,
}

pub enum Done {
    Chosen(Purpose, PathBuf),
    Cancelled,
    NoDialog(Purpose),
    Opened(Box<Opened>),
    Saved(PathBuf, Stamp),
    TuningSaved(PathBuf),
    Exported(PathBuf),
    Rival(String, Box<Recording>),
}

#[derive(Default)]
pub struct Filing {
    choosing: Option<Task<Done>>,
    opening: Option<Task<Done>>,
    saving: Option<Task<Done>>,
    /// Of anything but the session.
    writing: Option<Task<Done>>,
    pub after_saving: Option<Action>,
}

impl Filing {
    /// What is under way, and how far it has come.
    pub fn progress(&self) -> Option<(&'static str, f32)> {
        let of = |task: &Option<Task<Done>>, activity| task.as_ref().map(|task| (activity, task.job.fraction()));
        of(&self.saving, "Saving").or(of(&self.writing, "Writing")).or(of(&self.opening, "Opening"))
    }

    pub fn collect(&mut self) -> Option<Result<Done, Error>> {
        [&mut self.saving, &mut self.writing, &mut self.opening, &mut self.choosing].into_iter().find_map(Task::finish)
    }

    pub fn choose(&mut self, purpose: Purpose, suggestion: Option<PathBuf>, ctx: &Context) {
        self.choosing = Some(Task::spawn(ctx, move |_| {
            let (suggestion, began) = (suggestion.unwrap_or_default(), Instant::now());
            let dialog = rfd::FileDialog::new()
                .set_title(purpose.title())
                .set_directory(std::path::absolute(files::folder_of(&suggestion)).unwrap_or_default());
            let chosen = match purpose.writes() {
                // A test must not raise a dialog on a developer's desktop.
                _ if cfg!(test) => None,
                None => dialog.pick_file(),
                Some(extension) => {
                    let others = (purpose == Purpose::Picture).then_some("png");
                    [extension]
                        .into_iter()
                        .chain(others)
                        .fold(dialog, |dialog, extension| dialog.add_filter(extension, &[extension]))
                        .set_file_name(files::name_of(&suggestion))
                        .save_file()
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
        let (launch, waker) = (launch.clone(), ctx.clone());
        self.opening =
            Some(Task::spawn(ctx, move |job| open(&target, &launch, &waker, job).map(Box::new).map(Done::Opened)));
    }

    pub fn open_rival(&mut self, path: PathBuf, launch: &Launch, ctx: &Context) {
        let (catalog, budget) = (launch.catalog.clone(), Budget(launch.budget.0 / 4));
        self.opening = Some(Task::spawn(ctx, move |job| {
            Ok(Done::Rival(files::name_of(&path), Box::new(Recording::open(&path, &catalog, budget, job)?)))
        }));
    }

    pub fn save_tuning(&mut self, work: &Workspace, path: PathBuf, ctx: &Context) {
        let Some(timeline) = work.source().timeline().cloned() else { return };
        let tuning = timeline.history.tuning_at(work.now()).content.document.clone();
        self.writing = Some(Task::spawn(ctx, move |_| {
            save_tuning(&**timeline.engine(), &tuning, &path).map(|()| Done::TuningSaved(path))
        }));
    }

    pub fn export_range(&mut self, work: &Workspace, path: PathBuf, ctx: &Context) {
        let (Some(session), Some(timeline), Some(looped)) =
            (work.session_to_save(), work.source().timeline().cloned(), work.transport.looped)
        else {
            return;
        };
        let range = TickRange::new(work.span().clamp(looped.from), work.span().clamp(looped.to));
        self.writing = Some(Task::spawn(ctx, move |job| {
            file::save(&timeline.excerpt(&session, range, job)?, &path).map(|()| Done::Exported(path))
        }));
    }

    pub fn save_picture(&mut self, work: &Workspace, path: PathBuf, ctx: &Context) {
        let (source, cursor, looped) =
            (work.source().clone(), work.cursor(), work.transport.looped.unwrap_or(work.span()));
        self.writing = Some(Task::spawn(ctx, move |job| {
            let format = Format::of(&path)?;
            let range = if format == Format::Png { TickRange::new(cursor, cursor) } else { looped };
            files::write_atomically(&path, &render::render(&source, range, format, render::DEFAULT_WIDTH, job)?)
                .map(|()| Done::Exported(path))
        }));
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
    files::open(&LevelRequest::new(request).path).map(drop)
}

fn open(target: &Target, launch: &Launch, ctx: &Context, job: &Job) -> Result<Opened, Error> {
    let (game, plain) = (launch.game.as_deref(), Overrides::default());
    let (mut claim, mut together) = (None, None);
    let (recording, origin) = match (target, &launch.file) {
        (Target::Relay(meeting), _) => {
            let (recording, origin, joined) = meeting.hold(launch, ctx)?;
            together = Some(joined);
            (recording, origin)
        }
        (Target::Journal(path), _) => {
            claim = Some(Claim::take(path).ok_or_else(|| Error::new("another window has recovered that play"))?);
            let (session, _) = file::load(path)?;
            let origin = Origin {
                name: "Recovered play".to_owned(),
                path: None,
                opening: Opening::Recovered,
                links: launch.links(&plain, &session),
            };
            (Recording::of_session(session, &launch.catalog, launch.budget)?, origin)
        }

        (Target::Demo, _) => {
            let (session, _) =
                file::decode(launch.demo.unwrap_or_default()).map_err(|error| error.during("the demo"))?;
            let origin = Origin {
                name: "Demo".to_owned(),
                path: None,
                opening: Opening::Looping,
                links: launch.links(&plain, &session),
            };
            (Recording::of_session(session, &launch.catalog, launch.budget)?, origin)
        }
        (Target::File(path), _) => open_file(path, None, &plain, launch, job)?,
        (Target::AsLaunched, Some(path)) => open_file(path, launch.branch.as_deref(), &launch.overrides, launch, job)?,
        (Target::AsLaunched, None) => new_game(game, &launch.overrides, launch)?,
        (Target::Game(name), _) => new_game(name.as_deref().or(game), &plain, launch)?,
        (Target::Rematch(again), _) => rematch(again, launch)?,
    };
    let mut notices: Vec<_> =
        recording.level_report.warnings.iter().map(|warning| Notice::new(Severity::Warning, warning)).collect();
    if let (Some(editor), Some(session)) = (recording.level_report.imported_from, &recording.session) {
        let whose = format!(
            "This {editor} map is played with the physics and tuning of `{}` in this program, not with those of the game that it was drawn for. \
  Save it in its editor, and it reloads. The `check` command tells how it was read.",
            session.game.name
        );
        notices.push(Notice::new(Severity::Hint, whose));
    }
    notices.extend((*target == Target::Demo).then(|| Notice::new(Severity::Hint, DEMO_HINT)));
    let note = recording
        .session
        .as_ref()
        .map(|session| &session.annotations.note)
        .filter(|note| !note.is_empty() && *target != Target::Demo);
    let report = recording.session.as_ref().and_then(|session| session.annotations.report.as_ref());
    let bug = report.map(|report| {
        Notice::new(Severity::Hint, format!("Bug at tick {}: {}", report.tick, report.title))
            .offering("Go to the bug", Request::Seek(report.tick))
    });
    notices.extend(bug.or(note.map(|note| Notice::new(Severity::Hint, note))));
    if let (Source::Stills(_), Err(missing)) = (&recording.source, recording.replay(&launch.catalog)) {
        notices.push(Notice::new(Severity::Warning, missing));
    }
    // A bindings file takes effect, or is reported, as soon as it is watched.
    let keyboard = recording
        .source
        .timeline()
        .map(|timeline| Keyboard::new(timeline.engine().facts(), None))
        .transpose()?
        .unwrap_or_default();
    Ok(Opened { recording, origin, keyboard, notices, claim, together })
}

fn open_file(
    path: &Path,
    branch: Option<&str>,
    overrides: &Overrides,
    launch: &Launch,
    job: &Job,
) -> Result<(Recording, Origin), Error> {
    if FileKind::of(&LevelRequest::new(path).path)? == FileKind::Other {
        return new_game(
            launch.game.as_deref(),
            &Overrides {
                level: Some(LevelRequest { mapping: launch.mapping.clone(), ..LevelRequest::new(path) }),
                ..overrides.clone()
            },
            launch,
        );
    }
    let mut recording = Recording::open(path, &launch.catalog, launch.budget, job)?;
    branch.map(|name| recording.switch_to_branch(name)).transpose()?;
    recording.replay_with(overrides, &launch.catalog)?;
    let may_grow = recording.session.is_none() || matches!(recording.ending, Ending::Open { .. });
    let opening = if may_grow { Opening::Growing } else { Opening::Paused };
    let links = recording.session.as_ref().map(|session| launch.links(overrides, session)).unwrap_or_default();
    Ok((recording, Origin { name: files::name_of(path), path: Some(path.to_owned()), opening, links }))
}

fn new_game(name: Option<&str>, overrides: &Overrides, launch: &Launch) -> Result<(Recording, Origin), Error> {
    let engine = launch.catalog.choose(name)?;
    let level = Some(overrides.level.clone().unwrap_or_default());
    let overrides = Overrides { level, library: Some(launch.library(engine.facts())), ..overrides.clone() };
    let (session, report) = Session::begin(&*engine, &overrides)?;
    let links = launch.links(&overrides, &session);
    ready_to_play(session, report, links, launch)
}

/// A level that is linked is loaded again, for its dealing may depend on the seed and the library.
fn rematch(Rematch { game, start, links, changes }: &Rematch, launch: &Launch) -> Result<(Recording, Origin), Error> {
    let engine = launch.catalog.choose(Some(game))?;
    let mut overrides = Overrides {
        level: changes.level.clone().or(links.level.clone()),
        library: Some(launch.library(engine.facts())),
        ..changes.clone()
    };
    let applied = overrides.apply(&*engine, start.clone()).or_else(|error| {
        // While its file is broken, the last good version will do.
        overrides.level.take().filter(|_| changes.level.is_none()).ok_or(error)?;
        overrides.apply(&*engine, start.clone())
    });
    let (start, report) = applied?;
    let level = overrides.level_request(start.seed).or(links.level.clone());
    ready_to_play(Session::starting(engine.facts(), start), report, Links { level, ..links.clone() }, launch)
}

fn ready_to_play(
    session: Session,
    level_report: LevelReport,
    links: Links,
    launch: &Launch,
) -> Result<(Recording, Origin), Error> {
    let origin = Origin { name: session.game.name.clone(), path: None, opening: Opening::Live, links };
    Ok((Recording { level_report, ..Recording::of_session(session, &launch.catalog, launch.budget)? }, origin))
}
