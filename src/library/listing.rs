//! The runs in a folder, the part of them that one machine takes, and what each says of itself.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::base::{Error, Job, Tick, files};
use crate::game::Pace;
use crate::session::{Session, file};
use crate::source::{FileKind, Trace, TraceOptions};
use crate::timeline::Budget;

pub fn is_run_file(path: &Path) -> bool {
    let is_trace = files::has_extension(&files::without_gz(path), &["jsonl", "ndjson"]);
    (is_trace || files::has_extension(path, &["ticks"])) && !files::name_of(path).starts_with('.')
}

/// The file itself, or the sessions and traces in a folder and below, in order of name.
pub fn run_files(path: &Path) -> Result<Vec<PathBuf>, Error> {
    files::named_by(path, ".ticks or .jsonl", is_run_file)
}

/// A message about a file, for a row that already has its name.
pub fn without_file(file: &Path, message: impl ToString) -> String {
    let text = message.to_string();
    text.strip_prefix(&format!("{}: ", file.display())).unwrap_or(&text).to_owned()
}

/// `K/N`: the K-th of N parts, from 1.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    number: usize,
    count: usize,
}

impl Shard {
    /// Files are dealt out in turn, so that the parts differ by one at most.
    pub fn of(self, files: Vec<PathBuf>) -> Vec<PathBuf> {
        files.into_iter().skip(self.number - 1).step_by(self.count).collect()
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parse =
            |(number, count): (&str, &str)| Some(Self { number: number.parse().ok()?, count: count.parse().ok()? });
        let shard = text.split_once('/').and_then(parse).filter(|shard| (1..=shard.count).contains(&shard.number));
        shard.ok_or("write K/N with K from 1 to N, such as 2/4")
    }
}

/// What is known of a run without its game.
#[derive(Clone, Debug)]
#[cfg_attr(not(feature = "window"), expect(dead_code))]
pub struct RunInfo {
    /// `None` for a trace.
    pub game: Option<String>,
    pub build: String,
    pub level: String,
    pub last_tick: Tick,
    pub pace: Pace,
    /// Of its bug report.
    pub title: Option<String>,
    /// A report, a crash, or a mark on its last tick.
    pub has_bug: bool,
}

impl RunInfo {
    pub fn read(path: &Path, job: &Job) -> Result<Self, Error> {
        if FileKind::of(path)? == FileKind::Trace {
            let trace = Trace::open(path, &TraceOptions::default(), Budget::NONE, job)?;
            return Ok(Self {
                game: None,
                build: String::new(),
                level: String::new(),
                last_tick: trace.span().to,
                pace: trace.pace().unwrap_or(Pace::OF_A_TRACE),
                title: None,
                has_bug: false,
            });
        }
        Ok(Self::of(&file::parse(&files::read_bytes(path)?)?.0))
    }

    pub fn of(session: &Session) -> Self {
        let game = &session.game;
        Self {
            game: Some(game.name.clone()),
            build: format!("{} {}", game.version, game.build).trim().to_owned(),
            level: session.history().start.level.label(),
            last_tick: session.history().last_tick(),
            pace: game.pace,
            title: session.reports().next().map(|(_, report)| report.title.clone()),
            has_bug: session.reports().next().is_some() || bug_mark(session).is_some(),
        }
    }
}

/// The tick of the head's bug, and what was said of it.
pub(super) fn bug_mark(session: &Session) -> Option<(Tick, String)> {
    let history = session.history();
    let of_report = session.report().map(|report| (report.tick, report.title.clone()));
    let of_crash = history.crash.as_ref().map(|crash| (crash.tick, crash.fault.message.clone()));
    // As a game's own report key saves it.
    let last_mark = session.branch().marks.iter().rfind(|mark| mark.tick == history.last_tick());
    of_report.or(of_crash).or(last_mark.map(|mark| (mark.tick, mark.text.clone())))
}
