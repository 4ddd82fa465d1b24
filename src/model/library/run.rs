//! One file of the library, with every answer that a replay of it has given.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::folder::Listed;
use crate::analysis::Verdict;
use crate::base::{Error, Tick};
use crate::condition::SymbolTable;
use crate::inspect::Value;
use crate::library::{Bug, Moments, RunDraws, RunInfo, Setting, Trail, Trial};

/// An answer is absent until it has come.
pub struct Run {
    pub file: Listed,
    /// Its path below the library's folder.
    pub name: String,
    pub info: Option<Result<RunInfo, Error>>,
    pub setup: Option<Result<Arc<RunSetup>, Error>>,
    pub verdict: Option<Verdict>,
    /// By the text of the measure.
    pub measures: HashMap<String, Option<Value>>,
    /// By the text of the condition.
    pub moments: HashMap<String, Result<Moments, Error>>,
    pub trails: Option<Arc<Vec<Trail>>>,
    pub draws: Option<Result<Arc<RunDraws>, Error>>,
    /// By the setting, and the measures that were taken under it.
    pub trials: HashMap<Setting, (Vec<String>, Result<Trial, Error>)>,
    /// What a search of so many ticks on its level has found.
    pub ways: HashMap<Setting, (u64, Result<Option<Way>, Error>)>,
    /// Within, `None` if it reports none.
    pub bug: Option<Option<Bug>>,
    /// For another report's failure, the tick near this one's mark on which it holds.
    pub near_mark: HashMap<String, Option<Tick>>,
}

/// What can be asked about a run, and what can be varied.
pub struct RunSetup {
    pub symbols: SymbolTable,
    pub tuning: Value,
}

/// Inputs that reach the goal, as the bytes of a session.
#[derive(Clone, Debug)]
pub struct Way {
    pub last_tick: Tick,
    pub session: Arc<[u8]>,
}

impl Run {
    pub fn new(file: Listed, folder: &Path) -> Self {
        Self {
            name: file.path.strip_prefix(folder).unwrap_or(&file.path).display().to_string(),
            file,
            info: None,
            setup: None,
            verdict: None,
            measures: HashMap::new(),
            moments: HashMap::new(),
            trails: None,
            draws: None,
            trials: HashMap::new(),
            ways: HashMap::new(),
            bug: None,
            near_mark: HashMap::new(),
        }
    }

    pub fn path(&self) -> &PathBuf {
        &self.file.path
    }

    /// `None` until it has been read, and if it cannot be.
    pub fn facts(&self) -> Option<&RunInfo> {
        self.info.as_ref()?.as_ref().ok()
    }

    pub fn game(&self) -> Option<&str> {
        self.facts()?.game.as_deref()
    }

    pub fn last_tick(&self) -> Tick {
        self.facts().map_or(Tick::ZERO, |facts| facts.last_tick)
    }

    pub fn found(&self, condition: &str) -> Option<&Moments> {
        self.moments.get(condition)?.as_ref().ok()
    }

    pub fn reported_bug(&self) -> Option<&Bug> {
        self.bug.as_ref()?.as_ref()
    }
}
