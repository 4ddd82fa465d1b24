//! Opening a file that holds a run, whatever its kind.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

#[cfg(feature = "cli")]
use super::Trace;
use super::{KeyframeSource, Source};
#[cfg(feature = "cli")]
use crate::base::TickRange;
use crate::base::{Error, Fingerprint, Job, Tick, files, words};
use crate::game::LevelReport;
use crate::inspect::Value;
use crate::session::file::{self, Ending};
use crate::session::{Session, text};
#[cfg(feature = "cli")]
use crate::sim::Overrides;
use crate::sim::{Catalog, Runner, supervise};
use crate::timeline::{Budget, Timeline};

/// The names in a state are learnt from no more of a session's views than this.
const MOST_SAMPLE_STATES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    Session,
    Trace,
    /// A file of a map editor.
    Map,
    /// Perhaps a level, or a trace in a rarer form.
    Other,
}

impl FileKind {
    /// By the content where it is plain, else by the extension.
    pub fn of(path: &Path) -> Result<Self, Error> {
        if files::is_stream(path) {
            return Ok(Self::Trace);
        }
        let start = files::read_start(path)?;
        let head = files::decode_start(&start);
        let mut lines = head.lines().map(str::trim).filter(|line| !line.is_empty());
        let is_one_object_a_line = lines.next().is_some_and(|line| line.starts_with('{') && line.ends_with('}'));
        let is_map = files::has_extension(path, &["tmx", "tmj", "ldtk", "ldtkl"])
            || (files::has_extension(path, &["json"]) && is_tiled_json(path));
        // A level in CSV has numbers alone.
        let is_table = files::has_extension(path, &["csv"]) && head.contains(char::is_alphabetic);
        let is_trace = files::has_extension(path, &["jsonl", "ndjson", "tsv", "log"])
            || is_one_object_a_line
            || head.starts_with("{\"")
            || files::is_gzip(&start);
        Ok(if file::is_session(&start) || text::is_export(&head) || files::is_sdk_recording(&start) {
            Self::Session
        } else if is_map {
            Self::Map
        } else if is_trace || is_table {
            Self::Trace
        } else if files::has_extension(path, &["ticks"]) {
            Self::Session
        } else {
            Self::Other
        })
    }
}

/// A map is one object with layers; a trace has many objects.
fn is_tiled_json(path: &Path) -> bool {
    #[derive(serde::Deserialize)]
    struct TopLevelKeys {
        #[serde(rename = "layers")]
        _layers: Vec<serde::de::IgnoredAny>,
    }
    files::open(path)
        .is_ok_and(|file| serde_json::from_reader::<_, TopLevelKeys>(std::io::BufReader::new(file)).is_ok())
}

/// An opened session or trace.
#[derive(Clone)]
pub struct Recording {
    pub source: Source,
    /// `None` for a trace.
    pub session: Option<Session>,
    pub ending: Ending,
    /// That the file is cut short or damaged.
    pub warning: Option<String>,
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub level_report: LevelReport,
    /// Of the session's file, to notice that another program has written it since.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub fingerprint: Option<Fingerprint>,
    /// The user named a branch, and means that one alone.
    pub is_branch_named: bool,
}

impl Recording {
    pub fn open_session(path: &Path, catalog: &Catalog, budget: Budget) -> Result<Self, Error> {
        let refusal = match FileKind::of(path)? {
            FileKind::Session => None,
            FileKind::Trace => Some(nothing_to_replay()),
            FileKind::Map | FileKind::Other => Some(
                Error::new("this is neither a session nor a trace")
                    .help("Give a .ticks file, its RON export, or a log of states as JSON Lines, JSON or CSV."),
            ),
        };
        refusal.map_or(Ok(()), |error| Err(error.in_file(path)))?;
        let bytes = files::read_bytes(path)?;
        let (session, ending) = file::parse(&bytes).map_err(|error| error.in_file(path))?;
        let warning = ending.warning(session.history());
        Ok(Self {
            ending,
            warning,
            fingerprint: Some(Fingerprint::of(&bytes)),
            ..Self::of_session(session, catalog, budget).map_err(|error| error.in_file(path))?
        })
    }

    #[cfg(feature = "cli")]
    pub fn of_trace(trace: Arc<Trace>) -> Self {
        Self {
            warning: trace.reading.cut.clone(),
            source: Source::Trace(trace),
            session: None,
            ending: Ending::Complete,
            level_report: LevelReport::default(),
            fingerprint: None,
            is_branch_named: false,
        }
    }

    pub fn of_session(mut session: Session, catalog: &Catalog, budget: Budget) -> Result<Self, Error> {
        let source = match catalog.find(&session.game.name) {
            Some(backend) => {
                session.adopt_controls(&backend.info().controls)?;
                let mut timeline = Timeline::new(backend, Arc::clone(session.history()), budget);
                timeline.widen_shape(sample_states(&timeline));
                Source::Replay(timeline)
            }
            None => Source::Keyframes(Arc::new(KeyframeSource::of(session.history())?)),
        };
        Ok(Self {
            source,
            session: Some(session),
            ending: Ending::Complete,
            warning: None,
            level_report: LevelReport::default(),
            fingerprint: None,
            is_branch_named: false,
        })
    }

    /// A run that crashes has no state on its last tick.
    #[cfg(feature = "cli")]
    pub fn span_with_states(&self) -> TickRange {
        let span = self.source.span();
        TickRange::new(span.from, self.session.as_ref().map_or(span.to, |session| session.history().last_good_tick()))
    }

    #[cfg(feature = "cli")]
    pub fn warnings(&self) -> Vec<String> {
        let of_tuning = self.session.iter().flat_map(|session| session.history().nan_warnings());
        let of_trace = self
            .source
            .trace()
            .into_iter()
            .flat_map(|trace| trace.reading.damage.iter().chain(&trace.reading.warnings));
        self.warning.iter().chain(of_trace).chain(&self.level_report.warnings).cloned().chain(of_tuning).collect()
    }

    /// Points the source at the session's head, after the session was changed.
    #[cfg(feature = "cli")]
    pub fn follow_head(&mut self) -> Result<(), Error> {
        match (&mut self.source, &self.session) {
            (Source::Replay(timeline), Some(session)) if !Arc::ptr_eq(&timeline.history, session.history()) => {
                *timeline = timeline.with_history(Arc::clone(session.history()));
            }
            (Source::Keyframes(keyframes), Some(session)) => {
                *keyframes = Arc::new(KeyframeSource::of(session.history())?)
            }
            _ => {}
        }
        Ok(())
    }

    #[cfg(feature = "cli")]
    pub fn switch_to_branch(&mut self, name: &str) -> Result<(), Error> {
        self.session
            .as_mut()
            .ok_or_else(|| Error::new("a trace has no branches").help("Leave out --branch."))?
            .switch_to(name)?;
        self.is_branch_named = true;
        self.follow_head()
    }

    /// For work on a bug: goes to the branch that has the report, unless the user named another.
    #[cfg(feature = "cli")]
    pub fn switch_to_report(&mut self) -> Result<(), Error> {
        if let (Some(session), false) = (&mut self.session, self.is_branch_named) {
            let reported = session.reports().next().map(|(id, _)| id);
            session.head = reported.unwrap_or(session.head);
        }
        self.follow_head()
    }

    /// The timeline, or why there is none.
    pub fn replay(&self, catalog: &Catalog) -> Result<&Timeline, Error> {
        self.source.timeline().ok_or_else(|| match &self.session {
            Some(session) => missing_game(session, catalog),
            None => nothing_to_replay(),
        })
    }

    pub fn session_to_replay(&self, catalog: &Catalog) -> Result<(&Session, &Timeline), Error> {
        let timeline = self.replay(catalog)?;
        Ok((self.session.as_ref().ok_or_else(|| Error::new("this is not a session"))?, timeline))
    }

    /// Forks the head with another set-up from tick 0. Its record starts empty.
    #[cfg(feature = "cli")]
    pub fn replay_with(&mut self, overrides: &Overrides, catalog: &Catalog) -> Result<(), Error> {
        if overrides.is_empty() {
            return Ok(());
        }
        let timeline = self.replay(catalog)?;
        let (mut history, report) = timeline.history.overridden(&**timeline.backend(), overrides)?;
        history.forget_from(Tick::ZERO);
        history.checksums.shape = timeline.shape_fingerprint();
        self.level_report = report;
        if let Some(session) = &mut self.session {
            let report = session.report().cloned();
            session.fork("set-up", Tick::ZERO, history);
            // The same inputs are asked about the same bug.
            session.branch_mut().report = report;
        }
        self.follow_head()
    }
}

/// States that the game has written: the embedded snapshots and, where those will not do, the first state.
fn sample_states(timeline: &Timeline) -> Vec<Value> {
    let history = &timeline.history;
    let views = if timeline.has_changed_shape() { BTreeMap::new() } else { history.recorded_views() };
    let spread = views.values().step_by(views.len() / MOST_SAMPLE_STATES + 1);
    let mut states: Vec<_> = spread.filter_map(|view| view.value().ok()).collect();
    // A view has no fingerprint, so it may have gained fields since the recording.
    let needs_first_state = states.is_empty() || !timeline.backend().info().shows_its_state();
    if needs_first_state && history.crash.as_ref().is_none_or(|crash| crash.tick > Tick::ZERO) {
        // A new game that hangs is reported by whatever plays it next.
        let backend = Arc::clone(timeline.backend());
        let start = history.start.clone();
        let first =
            supervise("first state", &Job::default(), move |job| Runner::started(&backend, &start, job)?.state());
        states.extend(first.into_iter().flatten());
    }
    states
}

fn nothing_to_replay() -> Error {
    Error::new("this is a trace, which holds states but nothing to replay").help("Give a session.")
}

fn missing_game(session: &Session, catalog: &Catalog) -> Error {
    let here = if catalog.games.is_empty() { "none".to_owned() } else { words::listed(catalog.names()) };
    Error::new(format!(
        "this is a session of the game `{}`, which this program does not contain (it has {here})",
        session.game.title()
    ))
    .help("Replay it with that game's own debugger, or name its project with --project. Here its notes, inputs and embedded snapshots can be read.")
}
