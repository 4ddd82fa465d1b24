//! From an [`OpenTarget`] to all that a new workspace is made of. This runs in the background.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::autosave::JournalLock;
use super::command::{Command, WorkspaceCommand};
use super::feeds::{LinkedFiles, RelayFeed};
use super::joining;
use super::launch::Launch;
use super::notice::{Notice, Severity};
use super::platform::Platform;
use super::target::{Moment, NewGame, OpenTarget};
use super::trace_notes::TraceNotesFile;
use super::workspace::{DocumentOrigin, StartMode};
use crate::base::{Error, Job, Tick, disk, files};
use crate::game::LevelRequest;
use crate::ops::link::{self, Link, LinkedRun, Target};
use crate::ops::{self, OpenOptions};
use crate::session::file::{self, Ending};
use crate::session::{GameHeader, Session};
use crate::sim::Overrides;
use crate::source::{FileKind, Recording, Source, TraceOptions};

pub struct Opened {
    pub recording: Recording,
    pub origin: DocumentOrigin,
    pub notices: Vec<Notice>,
    /// Where the user asked to begin.
    pub tick: Option<Tick>,
    pub selection: Option<crate::inspect::Path>,
    /// Of the journal that it was recovered from.
    pub journal_lock: Option<JournalLock>,
    pub relay: Option<RelayFeed>,
    pub trace_notes: Option<TraceNotesFile>,
}

impl Opened {
    fn new(recording: Recording, origin: DocumentOrigin) -> Self {
        Self {
            recording,
            origin,
            notices: Vec::new(),
            tick: None,
            selection: None,
            journal_lock: None,
            relay: None,
            trace_notes: None,
        }
    }
}

pub fn open(target: &OpenTarget, launch: &Launch, platform: &Arc<dyn Platform>, job: &Job) -> Result<Opened, Error> {
    let game = launch.game.as_deref();
    let no_overrides = Overrides::default();
    let mut opened = match (target, &launch.file) {
        (OpenTarget::Relay(_), _) if cfg!(browser) => return Err(Error::new("a page cannot reach a relay")),
        (OpenTarget::Relay(setup), _) => {
            let (recording, origin, relay) = joining::join(setup, launch, platform)?;
            Opened { relay: Some(relay), ..Opened::new(recording, origin) }
        }
        (OpenTarget::Journal(path), _) => {
            let lock = JournalLock::take(path).ok_or_else(|| Error::new("another window has recovered that play"))?;
            let (session, _) = file::load(path)?;
            Opened {
                journal_lock: Some(lock),
                ..without_a_file(session, "Recovered play", StartMode::Recovered, launch)?
            }
        }
        (OpenTarget::Link(url), _) => open_link(Link::parse(url)?, launch, platform, job)?,
        (OpenTarget::Demo, _) => {
            let (session, _) =
                file::decode(launch.demo.unwrap_or_default()).map_err(|error| error.during("the demo"))?;
            without_a_file(session, "Demo", StartMode::Looping, launch)?
        }
        (OpenTarget::File(path), _) => open_file(path, OpenOptions::default(), launch, job)?,
        (OpenTarget::Trace(path, options), _) => {
            open_run(path, &OpenOptions { trace: options.clone(), ..OpenOptions::default() }, launch, job)?
        }
        (OpenTarget::Moment(Moment { file, tick, setting }), _) => {
            let opened = open_file(
                file,
                OpenOptions { overrides: setting.over(&no_overrides)?, ..OpenOptions::default() },
                launch,
                job,
            )?;
            Opened { tick: tick.map(|tick| opened.recording.source.span().clamp(tick)), ..opened }
        }
        (OpenTarget::Found(bytes, name), _) => without_a_file(file::decode(bytes)?.0, name, StartMode::Paused, launch)?,
        (OpenTarget::AsLaunched, Some(path)) => {
            let Launch { branch, overrides, trace, .. } = launch.clone();
            open_file(path, OpenOptions { branch, overrides, trace, ..OpenOptions::default() }, launch, job)?
        }
        (OpenTarget::AsLaunched, None) => new_game(game, &launch.overrides, launch)?,
        (OpenTarget::Game(name), _) => new_game(name.as_deref().or(game), &no_overrides, launch)?,
        (OpenTarget::NewGame(new), _) => new_game_like(new, launch)?,
    };
    opened.notices.extend(first_notices(&opened.recording, target, launch));
    let is_as_launched = *target == OpenTarget::at_launch(launch);
    if let Some(tick) = launch.tick.filter(|_| is_as_launched).or(opened.tick) {
        let span = opened.recording.source.span();
        let nearest = span.clamp(tick);
        opened.tick = Some(nearest);
        if nearest != tick {
            let text = format!("There is no tick {tick}. The run has {span}.");
            opened.notices.push(Notice::new(Severity::Warning, text));
        }
    }
    Ok(opened)
}

fn open_link(link: Link, launch: &Launch, platform: &Arc<dyn Platform>, job: &Job) -> Result<Opened, Error> {
    let opened = match link.target {
        Target::File(url) => open_file(&platform.fetch(&url)?, OpenOptions::default(), launch, job)?,
        Target::Run(LinkedRun::Session(linked)) => {
            let (session, warnings) = link::unpack_session(&linked, &launch.catalog, job)?;
            let opened = without_a_file(session, "Linked run", StartMode::Paused, launch)?;
            Opened { notices: warnings.iter().map(|text| Notice::new(Severity::Warning, text)).collect(), ..opened }
        }
        Target::Run(LinkedRun::Views { trace, note }) => {
            let path = launch.linked_files().join(format!("{:016x}.jsonl", xxh3_64(&trace)));
            let path = disk::keep_received(&path, &link::unpack_views(&trace)?)
                .map_err(|error| files::write_error(&path, &error))?;
            let mut opened = open_run(&path, &OpenOptions::default(), launch, job)?;
            opened.origin = DocumentOrigin {
                name: "Linked clip".to_owned(),
                path: None,
                start_mode: StartMode::Paused,
                ..opened.origin
            };
            opened.notices.push(Notice::new(
                Severity::Hint,
                format!("{note} This clip holds views, and no game to play on.").trim(),
            ));
            opened
        }
    };
    Ok(Opened { tick: link.tick, selection: link.selection, ..opened })
}

/// Whoever follows a link or uses a page did not choose the build.
fn other_build(session: &Session, target: &OpenTarget, launch: &Launch) -> Option<Notice> {
    let (here, recorded) =
        (GameHeader::of(launch.catalog.find(&session.game.name)?.info()).title(), session.game.title());
    let is_unchosen = matches!(target, OpenTarget::Link(_)) || (cfg!(browser) && *target != OpenTarget::Demo);
    let text = format!("This viewer's build is `{here}`, and the run was recorded with `{recorded}`.");
    (is_unchosen && here != recorded).then(|| Notice::new(Severity::Warning, text))
}

fn first_notices(recording: &Recording, target: &OpenTarget, launch: &Launch) -> Vec<Notice> {
    let level = &recording.level_report;
    // The Import panel has those of a map, and keeps them up to date.
    let warnings = level.warnings.iter().filter(|_| level.map.is_none());
    let mut notices: Vec<_> = warnings.map(|warning| Notice::new(Severity::Warning, warning)).collect();
    if let Some(trace) = recording
        .source
        .trace()
        .filter(|trace| !trace.reading.warnings.is_empty() && !matches!(target, OpenTarget::Trace(..)))
    {
        let ask = Command::PreviewTrace(trace.path.clone(), trace.options.clone());
        notices.push(Notice::new(Severity::Warning, trace.reading.warnings.join(" ")).offering("Read it as…", ask));
    }
    let Some(session) = &recording.session else { return notices };
    notices.extend(other_build(session, target, launch));
    if let Some(editor) = level.imported_from {
        let text = format!(
            "This {editor} map is played with the physics and tuning of `{}` in this program, not with those of \
             the game that it was drawn for.{}",
            session.game.name,
            if cfg!(browser) { "" } else { " Save it in its editor, and it reloads." }
        );
        notices.push(Notice::new(Severity::Hint, text));
    }
    if let Some((id, report)) = session.reports().next() {
        // One that can be replayed is announced with its verdict.
        if recording.source.timeline().is_none() {
            let text = format!("Bug at tick {}: {}", report.tick, report.title);
            notices.push(Notice::new(Severity::Hint, text).offering("Go to the bug", WorkspaceCommand::GoToReport(id)));
        }
    } else if *target != OpenTarget::Demo && !session.annotations.note.is_empty() {
        notices.push(Notice::new(Severity::Hint, &session.annotations.note));
    }
    if let (Source::Keyframes(_), Err(missing)) = (&recording.source, recording.replay(&launch.catalog)) {
        notices.push(Notice::new(Severity::Warning, missing));
    }
    notices
}

fn without_a_file(session: Session, name: &str, start_mode: StartMode, launch: &Launch) -> Result<Opened, Error> {
    let links = launch.links(&Overrides::default(), &session);
    let recording = Recording::of_session(session, &launch.catalog, launch.budget)?;
    Ok(Opened::new(recording, DocumentOrigin { name: name.to_owned(), path: None, start_mode, links }))
}

/// A file of no plain kind is taken for a level to play or, if it is none, for a trace.
fn open_file(path: &Path, options: OpenOptions, launch: &Launch, job: &Job) -> Result<Opened, Error> {
    let level = LevelRequest { mapping: launch.mapping.clone(), ..LevelRequest::new(path) };
    let kind = FileKind::of(&level.path)?;
    if matches!(kind, FileKind::Map | FileKind::Other) {
        let played =
            new_game(launch.game.as_deref(), &Overrides { level: Some(level), ..options.overrides.clone() }, launch);
        if played.is_ok() || !may_be_trace(path) {
            return played;
        }
    }
    let trace = trace_options(path, &options.trace, launch);
    open_run(path, &OpenOptions { trace, ..options }, launch, job)
}

fn may_be_trace(path: &Path) -> bool {
    match FileKind::of(path) {
        Ok(FileKind::Other) => files::has_extension(path, &["json", "txt"]) || path.extension().is_none(),
        kind => kind == Ok(FileKind::Trace),
    }
}

/// The flags, or without any, the answers of last time.
fn trace_options(path: &Path, flags: &TraceOptions, launch: &Launch) -> TraceOptions {
    remembered_options(path, launch).filter(|_| *flags == TraceOptions::default()).unwrap_or_else(|| flags.clone())
}

pub fn remembered_options(path: &Path, launch: &Launch) -> Option<TraceOptions> {
    let file = TraceNotesFile::of(path, &launch.trace_notes()).ok()??;
    Some(file.notes.options).filter(|options| *options != TraceOptions::default())
}

/// For a target that did not open: its trace, which may open in another way, and the way that was tried.
pub fn unclear_trace(target: &OpenTarget, launch: &Launch) -> Option<(PathBuf, TraceOptions)> {
    let (path, flags) = match target {
        OpenTarget::File(path) | OpenTarget::Moment(Moment { file: path, .. }) => (path, &TraceOptions::default()),
        OpenTarget::AsLaunched if launch.branch.is_none() && launch.overrides.is_empty() => {
            (launch.file.as_ref()?, &launch.trace)
        }
        _ => return None,
    };
    may_be_trace(path).then(|| (path.clone(), trace_options(path, flags, launch)))
}

fn open_run(path: &Path, options: &OpenOptions, launch: &Launch, job: &Job) -> Result<Opened, Error> {
    let recording = ops::open(path, &OpenOptions { budget: launch.budget, ..options.clone() }, &launch.catalog, job)?;
    let is_trace = recording.session.is_none();
    let may_grow = (is_trace && !files::is_stream(path)) || matches!(recording.ending, Ending::Open { .. });
    let origin = DocumentOrigin {
        name: if path == files::STANDARD_INPUT { "Standard input".to_owned() } else { files::name_of(path) },
        path: (!files::is_stream(path)).then(|| path.to_owned()),
        start_mode: if may_grow { StartMode::Growing } else { StartMode::Paused },
        links: recording.session.as_ref().map(|session| launch.links(&options.overrides, session)).unwrap_or_default(),
    };
    let mut opened = Opened::new(recording, origin);
    match is_trace.then(|| TraceNotesFile::of(path, &launch.trace_notes())).transpose() {
        Ok(file) => opened.trace_notes = file.flatten(),
        Err(error) => {
            opened.notices.push(Notice::new(Severity::Warning, error.during("the trace's notes are not kept")))
        }
    }
    Ok(opened)
}

fn new_game(name: Option<&str>, overrides: &Overrides, launch: &Launch) -> Result<Opened, Error> {
    let overrides = &launch.catalog.for_new_game(overrides);
    let backend = launch.catalog.choose_for(name, overrides.level.as_ref())?;
    let name = &backend.info().name;
    let level = Some(overrides.level.clone().unwrap_or_default());
    let overrides = Overrides { level, library: Some(launch.library(name)), ..overrides.clone() };
    let recording = ops::new_game(&*backend, &overrides, &launch.catalog, launch.budget)?;
    let links = recording.session.as_ref().map(|session| launch.links(&overrides, session)).unwrap_or_default();
    Ok(ready_to_play(name, recording, links))
}

/// A level that is linked is loaded again, because what it holds may depend on the seed and the library.
fn new_game_like(NewGame { game, start, links, changes }: &NewGame, launch: &Launch) -> Result<Opened, Error> {
    let backend = launch.catalog.choose(Some(game))?;
    let level = changes.level.clone().or(links.level.clone());
    let mut overrides = Overrides { level, library: Some(launch.library(game)), ..changes.clone() };
    let mut applied = overrides.apply(&*backend, start.clone());
    // While the level's file is broken, its last good version will do.
    if applied.is_err() && changes.level.is_none() && overrides.level.take().is_some() {
        applied = overrides.apply(&*backend, start.clone());
    }
    let (start, level_report) = applied?;
    let links = LinkedFiles { level: overrides.level_request(start.seed).or(links.level.clone()), ..links.clone() };
    let recording = Recording::of_session(Session::starting(backend.info(), start), &launch.catalog, launch.budget)?;
    Ok(ready_to_play(game, Recording { level_report, ..recording }, links))
}

fn ready_to_play(name: &str, recording: Recording, links: LinkedFiles) -> Opened {
    Opened::new(recording, DocumentOrigin { name: name.to_owned(), path: None, start_mode: StartMode::Live, links })
}
