//! From what the user asked for to a recording that the window can show.

use std::path::{Path, PathBuf};

use eframe::egui::Context;

use super::Launch;
use super::action::Request;
use super::chrome::{Notice, Severity};
use super::joining::Meeting;
use super::journal::Claim;
use super::keyboard::Keyboard;
use super::model::{Links, Opening, Origin, Together, Workspace};
use crate::base::{Error, Job, files};
use crate::game::{LevelReport, LevelRequest};
use crate::session::Session;
use crate::session::file::{self, Ending};
use crate::sim::{Overrides, Start};
use crate::source::{FileKind, Recording, Source};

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

pub struct Opened {
    pub recording: Recording,
    pub origin: Origin,
    pub keyboard: Keyboard,
    pub notices: Vec<Notice>,
    pub claim: Option<Claim>,
    pub together: Option<Together>,
}

/// A level may be named as `FILE#NAME`.
pub fn check_exists(request: &Path) -> Result<(), Error> {
    files::open(&LevelRequest::new(request).path).map(drop)
}

pub fn open(target: &Target, launch: &Launch, ctx: &Context, job: &Job) -> Result<Opened, Error> {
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
            without_a_file(file::load(path)?.0, "Recovered play", Opening::Recovered, launch)?
        }
        (Target::Demo, _) => {
            let (session, _) =
                file::decode(launch.demo.unwrap_or_default()).map_err(|error| error.during("the demo"))?;
            without_a_file(session, "Demo", Opening::Looping, launch)?
        }
        (Target::File(path), _) => open_file(path, None, &plain, launch, job)?,
        (Target::AsLaunched, Some(path)) => open_file(path, launch.branch.as_deref(), &launch.overrides, launch, job)?,
        (Target::AsLaunched, None) => new_game(game, &launch.overrides, launch)?,
        (Target::Game(name), _) => new_game(name.as_deref().or(game), &plain, launch)?,
        (Target::Rematch(again), _) => rematch(again, launch)?,
    };
    let notices = first_notices(&recording, target, launch);
    // A bindings file takes effect, or is reported, as soon as it is watched.
    let keyboard = recording
        .source
        .timeline()
        .map(|timeline| Keyboard::new(timeline.engine().facts()))
        .transpose()?
        .unwrap_or_default();
    Ok(Opened { recording, origin, keyboard, notices, claim, together })
}

fn first_notices(recording: &Recording, target: &Target, launch: &Launch) -> Vec<Notice> {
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
    let bug = recording.session.as_ref().and_then(|session| {
        let (id, report) = session.reports().next()?;
        let branch =
            if id == session.head { String::new() } else { format!(" of the branch {}", session.branches[id.0].name) };
        let text = format!("Bug at tick {}{branch}: {}", report.tick, report.title);
        Some(Notice::new(Severity::Hint, text).offering("Go to the bug", Request::GoToReport(id)))
    });
    notices.extend(bug.or(note.map(|note| Notice::new(Severity::Hint, note))));
    if let (Source::Stills(_), Err(missing)) = (&recording.source, recording.replay(&launch.catalog)) {
        notices.push(Notice::new(Severity::Warning, missing));
    }
    notices
}

fn without_a_file(
    session: Session,
    name: &str,
    opening: Opening,
    launch: &Launch,
) -> Result<(Recording, Origin), Error> {
    let origin =
        Origin { name: name.to_owned(), path: None, opening, links: launch.links(&Overrides::default(), &session) };
    Ok((Recording::of_session(session, &launch.catalog, launch.budget)?, origin))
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
    let engine = launch.catalog.choose_for(name, overrides.level.as_ref())?;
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
