//! What a game reported during one tick: events, transitions, random draws, breakpoints and its visual log.
//!
//! Every name in it is interned, as a `&'static str`. A linked game's are literals, so that logging copies no text.

use std::fmt;
use std::panic::Location;
use std::sync::Arc;

use super::LogEntry;
use crate::base::SourceLine;
use crate::inspect::{Name, Value};

/// Whether anyone is listening. Unobserved, reporting costs a branch and allocates nothing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Observation {
    #[default]
    Off,
    On,
    /// Also the visual log, for a tick that the user looks at.
    WithVisualLog,
    /// Also the checksum of each stage, which only the determinism check wants.
    WithStages,
    /// Also the state after each stage, to tell which of them wrote a value.
    WithStageStates,
}

impl Observation {
    #[inline]
    pub fn is_on(self) -> bool {
        self != Self::Off
    }

    #[inline]
    pub fn has_visual_log(self) -> bool {
        self == Self::WithVisualLog
    }
}

#[derive(Clone, Debug, Default)]
pub struct TickLog {
    pub events: Vec<Event>,
    pub transitions: Vec<Transition>,
    pub draws: Vec<Draw>,
    pub breaks: Vec<CodeBreak>,
    pub commands: Vec<AiCommand>,
    /// The lines that a child printed.
    pub output: Vec<OutputLine>,
    pub stages: Vec<Stage>,
    pub visual: Vec<LogEntry>,
}

/// A part of a step, and the checksum of the state after it.
#[derive(Clone, Debug, PartialEq)]
pub struct Stage {
    pub name: String,
    pub checksum: u64,
    pub state: Option<Value>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AiCommand {
    pub collection: &'static str,
    pub index: usize,
    pub command: &'static str,
}

impl TickLog {
    pub const EMPTY: &Self = &Self {
        events: Vec::new(),
        transitions: Vec::new(),
        draws: Vec::new(),
        breaks: Vec::new(),
        commands: Vec::new(),
        output: Vec::new(),
        stages: Vec::new(),
        visual: Vec::new(),
    };

    pub(super) fn clear(&mut self) {
        self.events.clear();
        self.transitions.clear();
        self.draws.clear();
        self.breaks.clear();
        self.commands.clear();
        self.output.clear();
        self.stages.clear();
        self.visual.clear();
    }

    /// The visual log, followed by all else that has a line of source.
    #[cfg(feature = "cli")]
    pub fn entries(&self) -> Vec<LogEntry> {
        let entry = |category, text, site| LogEntry { category, text, figure: None, site };
        let transitions = self.transitions.iter().map(|Transition { from, to, reason, site, .. }| {
            entry("states", format!("{from} to {to}: {reason}").trim_end_matches([':', ' ']).to_owned(), *site)
        });
        let events = self.events.iter().map(|Event { name, fields, site }| {
            let text = if fields.child_count() == 0 { (*name).to_owned() } else { format!("{name} {fields}") };
            entry("events", text, *site)
        });
        let draws = self.draws.iter().map(|Draw { stream, result, asked, site, .. }| {
            entry("draws", format!("{result} from {stream}, {asked}"), Some(*site))
        });
        let breaks = self.breaks.iter().map(|found| entry("breaks", found.message.clone(), Some(found.site)));
        let output = self.output.iter().map(|line| entry("output", line.text.clone(), line.site));
        self.visual.iter().cloned().chain(transitions).chain(events).chain(draws).chain(breaks).chain(output).collect()
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Event {
    pub name: &'static str,
    pub fields: Value,
    pub site: Option<CallSite>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct OutputLine {
    pub text: String,
    pub site: Option<CallSite>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Transition {
    pub from: Name,
    pub to: Name,
    pub reason: &'static str,
    /// Where the machine lay in memory, by which its path is found.
    pub address: usize,
    pub site: Option<CallSite>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct CodeBreak {
    pub message: String,
    pub forced: bool,
    pub site: CallSite,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Draw {
    pub stream: &'static str,
    pub site: CallSite,
    /// The generator's last value, unless the game reported the draw itself.
    pub raw: Option<u32>,
    pub result: f64,
    pub asked: Distribution,
}

impl fmt::Display for Draw {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let raw = self.raw.map_or("reported by the game".to_owned(), |raw| format!("raw {raw}"));
        write!(f, "{} from `{}` at {} ({}; {raw})", self.result, self.stream, self.site, self.asked)
    }
}

/// The distribution that a draw should follow.
#[derive(Clone, Debug, PartialEq)]
pub enum Distribution {
    /// From `low` up to but not including `high`.
    Uniform { low: f64, high: f64 },
    /// Both ends included.
    Integer { low: i64, high: i64 },
    /// 1 with this probability, else 0.
    Chance(f64),
    /// An index, in proportion to its weight.
    Weighted(Arc<[f64]>),
}

impl fmt::Display for Distribution {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Uniform { low, high } => write!(f, "uniform from {low} to {high}"),
            Self::Integer { low, high } => write!(f, "an integer from {low} to {high}"),
            Self::Chance(probability) => write!(f, "a chance of {probability}"),
            Self::Weighted(weights) => write!(f, "weights {}", crate::base::words::listed(weights.iter())),
        }
    }
}

/// A line of the game's code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct CallSite {
    pub file: &'static str,
    pub line: u32,
    pub column: u32,
}

impl CallSite {
    #[inline]
    #[track_caller]
    pub fn of_caller() -> Self {
        Location::caller().into()
    }

    pub fn source_line(self) -> SourceLine {
        SourceLine::anonymous(self.file, self.line)
    }
}

impl From<&'static Location<'static>> for CallSite {
    #[inline]
    fn from(location: &'static Location<'static>) -> Self {
        Self { file: location.file(), line: location.line(), column: location.column() }
    }
}

impl fmt::Display for CallSite {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.source_line().fmt(f)
    }
}
