//! The columns of the table of runs, and the value that each run has in them.

use std::cmp::Ordering;

use super::run::Run;
use crate::condition::Unit;
use crate::inspect::Value;
use crate::library::{Table, without_file};
use crate::sim::Catalog;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Column {
    File,
    Game,
    Build,
    Level,
    Length,
    Verdict,
    /// Of this condition.
    Hits(String),
    Measure(NamedMeasure),
    /// A report's title, or what is wrong with the run.
    Note,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct NamedMeasure {
    pub name: String,
    pub text: String,
    pub unit: Unit,
}

impl Column {
    pub fn name(&self) -> &str {
        match self {
            Self::File => "file",
            Self::Game => "game",
            Self::Build => "build",
            Self::Level => "level",
            Self::Length => "length",
            Self::Verdict => "verdict",
            Self::Hits(_) => "hits",
            Self::Measure(measure) => &measure.name,
            Self::Note => "note",
        }
    }

    pub fn is_numeric(&self) -> bool {
        matches!(self, Self::Length | Self::Hits(_) | Self::Measure(_))
    }

    /// `None` where it has none, or none yet.
    pub fn value(&self, run: &Run, catalog: &Catalog) -> Option<Value> {
        match self {
            Self::File => Table::text(&run.name),
            Self::Game => Table::text(run.facts()?.game.as_deref().unwrap_or("trace")),
            Self::Build => Table::text(&run.facts()?.build),
            Self::Level => Table::text(&run.facts()?.level),
            Self::Length => Table::count(run.facts()?.last_tick.0),
            Self::Verdict => Table::text(verdict_word(run, catalog)?),
            Self::Hits(condition) => Table::count(run.found(condition)?.hits.len()),
            Self::Measure(measure) => run.measures.get(&measure.text)?.clone(),
            Self::Note => Table::text(note(run)?),
        }
    }
}

fn verdict_word(run: &Run, catalog: &Catalog) -> Option<&'static str> {
    let Ok(facts) = run.info.as_ref()? else { return Some("unreadable") };
    match &facts.game {
        None => Some("no record"),
        Some(game) if catalog.find(game).is_none() => Some("another game"),
        Some(_) => run.verdict.as_ref().map(|verdict| verdict.word()),
    }
}

fn note(run: &Run) -> Option<String> {
    let in_a_line = |message: String| without_file(run.path(), message).replace('\n', ". ");
    match run.info.as_ref()? {
        Err(error) => Some(in_a_line(error.to_string())),
        Ok(facts) => {
            let failed = run.verdict.as_ref().filter(|verdict| !verdict.status.passes());
            facts.title.clone().or(failed.map(|verdict| in_a_line(verdict.summary.clone())))
        }
    }
}

/// Numbers come before text, and NaN after the other numbers.
pub fn compare(one: &Value, other: &Value) -> Ordering {
    match (one.number(), other.number()) {
        (Some(one), Some(other)) => one.compare(other).unwrap_or_else(|| one.is_nan().cmp(&other.is_nan())),
        (None, None) => one.plain().cmp(&other.plain()),
        (one, other) => one.is_none().cmp(&other.is_none()),
    }
}
