//! The runs in a folder, the part of them that one machine takes, and what each says of itself.

use std::path::{Path, PathBuf};
use std::str::FromStr;

use crate::base::{Error, Job, Tick, files};
use crate::game::Pace;
use crate::session::{Session, file};
use crate::source::{FileKind, Trace};

pub fn is_run_file(path: &Path) -> bool {
    files::has_extension(path, &["ticks", "jsonl", "ndjson"]) && !files::name_of(path).starts_with('.')
}

/// The file itself, or the sessions and traces in a folder and below, in order of name.
pub fn run_files(path: &Path) -> Result<Vec<PathBuf>, Error> {
    if !path.is_dir() {
        return Ok(vec![path.to_owned()]);
    }
    let found: Vec<_> = files::in_tree(path)?.files.into_iter().filter(|file| is_run_file(file)).collect();
    if found.is_empty() {
        return Err(Error::new("the folder holds no .ticks or .jsonl file").help("Check the path.").in_file(path));
    }
    Ok(found)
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
}

impl RunInfo {
    pub fn read(path: &Path, job: &Job) -> Result<Self, Error> {
        if FileKind::of(path)? == FileKind::Trace {
            let last_tick = Trace::open(path, job)?.span().to;
            return Ok(Self {
                game: None,
                build: String::new(),
                level: String::new(),
                last_tick,
                pace: Pace::OF_A_TRACE,
                title: None,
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
        }
    }
}
