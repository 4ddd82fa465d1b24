//! A tick's log on the wire.

use serde::{Deserialize, Serialize};

use super::scene::{pair, point};
use super::value::Real;
use super::{Decimal, WireValue};
use crate::base::{Error, intern};
use crate::game::scene::Area;
use crate::game::{
    AiCommand, CallSite, CodeBreak, Distribution, Draw, Event, Figure, LogEntry, OutputLine, Stage, TickLog, Transition,
};
use crate::inspect::Name;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct WireLog {
    #[serde(skip_serializing_if = "Vec::is_empty")]
    events: Vec<WireEvent>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    transitions: Vec<WireTransition>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    draws: Vec<WireDraw>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    breaks: Vec<WireBreak>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    commands: Vec<WireCommand>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    output: Vec<WireLine>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    stages: Vec<(String, Decimal<u64>)>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    visual: Vec<WireEntry>,
}

#[derive(Serialize, Deserialize)]
struct WireEntry {
    category: Name,
    #[serde(default)]
    text: String,
    shape: Option<WireFigure>,
    site: Option<WireSite>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WireFigure {
    Point([Real; 2]),
    Ray([Real; 2], [Real; 2]),
    Box([Real; 2], [Real; 2]),
    Circle([Real; 2], Real),
}

#[derive(Serialize, Deserialize)]
struct WireEvent {
    name: Name,
    #[serde(default)]
    fields: WireValue,
    site: Option<WireSite>,
}

#[derive(Serialize, Deserialize)]
#[serde(untagged, expecting = "a line of output: text, or an object with `text` and `site`")]
enum WireLine {
    Text(String),
    Placed { text: String, site: Option<WireSite> },
}

#[derive(Serialize, Deserialize)]
struct WireTransition {
    from: Name,
    to: Name,
    #[serde(default)]
    reason: Name,
    site: Option<WireSite>,
}

#[derive(Serialize, Deserialize)]
struct WireDraw {
    stream: Name,
    site: WireSite,
    raw: Option<u32>,
    result: Real,
    asked: WireDistribution,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum WireDistribution {
    Uniform(Real, Real),
    Integer(Decimal<i64>, Decimal<i64>),
    Chance(Real),
    Weighted(Vec<Real>),
}

#[derive(Serialize, Deserialize)]
struct WireBreak {
    message: String,
    #[serde(default)]
    forced: bool,
    site: WireSite,
}

#[derive(Serialize, Deserialize)]
struct WireCommand {
    collection: Name,
    index: usize,
    command: Name,
}

/// A file, a line and a column.
#[derive(Serialize, Deserialize)]
struct WireSite(Name, u32, u32);

impl WireLog {
    pub fn of(log: &TickLog) -> Self {
        Self {
            events: log.events.iter().map(WireEvent::of).collect(),
            transitions: log.transitions.iter().map(WireTransition::of).collect(),
            draws: log.draws.iter().map(WireDraw::of).collect(),
            breaks: log.breaks.iter().map(WireBreak::of).collect(),
            commands: log.commands.iter().map(WireCommand::of).collect(),
            output: log.output.iter().map(WireLine::of).collect(),
            stages: log.stages.iter().map(|stage| (stage.name.clone(), Decimal(stage.checksum))).collect(),
            visual: log.visual.iter().map(WireEntry::of).collect(),
        }
    }

    pub fn into_log(self) -> Result<TickLog, Error> {
        Ok(TickLog {
            events: self.events.into_iter().map(WireEvent::read).collect::<Result<_, _>>()?,
            transitions: self.transitions.into_iter().map(WireTransition::read).collect::<Result<_, _>>()?,
            draws: self.draws.into_iter().map(WireDraw::read).collect::<Result<_, _>>()?,
            breaks: self.breaks.into_iter().map(WireBreak::read).collect::<Result<_, _>>()?,
            commands: self.commands.into_iter().map(WireCommand::read).collect::<Result<_, _>>()?,
            output: self.output.into_iter().map(WireLine::read).collect::<Result<_, _>>()?,
            stages: self
                .stages
                .into_iter()
                .map(|(name, Decimal(checksum))| Stage { name, checksum, state: None })
                .collect(),
            visual: self.visual.into_iter().map(WireEntry::read).collect::<Result<_, _>>()?,
        })
    }

    /// Moves the visual log into a log of its own.
    pub fn split_off_visual(&mut self) -> Self {
        Self { visual: std::mem::take(&mut self.visual), ..Self::default() }
    }
}

impl WireEntry {
    fn of(entry: &LogEntry) -> Self {
        Self {
            category: entry.category.into(),
            text: entry.text.clone(),
            shape: entry.figure.map(WireFigure::of),
            site: entry.site.map(WireSite::of),
        }
    }

    fn read(self) -> Result<LogEntry, Error> {
        Ok(LogEntry {
            category: intern(&self.category)?,
            text: self.text,
            figure: self.shape.map(WireFigure::read),
            site: WireSite::read_any(self.site)?,
        })
    }
}

impl WireFigure {
    pub fn of(figure: Figure) -> Self {
        match figure {
            Figure::Point(at) => Self::Point(pair(at)),
            Figure::Ray(from, to) => Self::Ray(pair(from), pair(to)),
            Figure::Box(area) => Self::Box(pair(area.min), pair(area.max)),
            Figure::Circle(center, radius) => Self::Circle(pair(center), Real(radius)),
        }
    }

    fn read(self) -> Figure {
        match self {
            Self::Point(at) => Figure::Point(point(at)),
            Self::Ray(from, to) => Figure::Ray(point(from), point(to)),
            Self::Box(one, other) => Figure::Box(Area::at(point(one)).union(Area::at(point(other)))),
            Self::Circle(center, Real(radius)) => Figure::Circle(point(center), radius),
        }
    }
}

impl WireEvent {
    fn of(event: &Event) -> Self {
        Self { name: event.name.into(), fields: WireValue(event.fields.clone()), site: event.site.map(WireSite::of) }
    }

    fn read(self) -> Result<Event, Error> {
        Ok(Event { name: intern(&self.name)?, fields: self.fields.0, site: WireSite::read_any(self.site)? })
    }
}

impl WireLine {
    fn of(line: &OutputLine) -> Self {
        Self::Placed { text: line.text.clone(), site: line.site.map(WireSite::of) }
    }

    fn read(self) -> Result<OutputLine, Error> {
        Ok(match self {
            Self::Text(text) => OutputLine { text, site: None },
            Self::Placed { text, site } => OutputLine { text, site: WireSite::read_any(site)? },
        })
    }
}

impl WireTransition {
    fn of(transition: &Transition) -> Self {
        Self {
            from: transition.from.clone(),
            to: transition.to.clone(),
            reason: transition.reason.into(),
            site: transition.site.map(WireSite::of),
        }
    }

    /// An address in another process is of no use, so its machine is found by the two states.
    fn read(self) -> Result<Transition, Error> {
        Ok(Transition {
            from: self.from,
            to: self.to,
            reason: intern(&self.reason)?,
            address: 0,
            site: WireSite::read_any(self.site)?,
        })
    }
}

impl WireDraw {
    fn of(draw: &Draw) -> Self {
        let asked = match &draw.asked {
            Distribution::Uniform { low, high } => WireDistribution::Uniform(Real(*low), Real(*high)),
            Distribution::Integer { low, high } => WireDistribution::Integer(Decimal(*low), Decimal(*high)),
            Distribution::Chance(chance) => WireDistribution::Chance(Real(*chance)),
            Distribution::Weighted(weights) => WireDistribution::Weighted(weights.iter().copied().map(Real).collect()),
        };
        Self {
            stream: draw.stream.into(),
            site: WireSite::of(draw.site),
            raw: draw.raw,
            result: Real(draw.result),
            asked,
        }
    }

    fn read(self) -> Result<Draw, Error> {
        let asked = match self.asked {
            WireDistribution::Uniform(Real(low), Real(high)) => Distribution::Uniform { low, high },
            WireDistribution::Integer(Decimal(low), Decimal(high)) => Distribution::Integer { low, high },
            WireDistribution::Chance(Real(chance)) => Distribution::Chance(chance),
            WireDistribution::Weighted(weights) => {
                Distribution::Weighted(weights.iter().map(|weight| weight.0).collect())
            }
        };
        Ok(Draw { stream: intern(&self.stream)?, site: self.site.read()?, raw: self.raw, result: self.result.0, asked })
    }
}

impl WireBreak {
    fn of(found: &CodeBreak) -> Self {
        Self { message: found.message.clone(), forced: found.forced, site: WireSite::of(found.site) }
    }

    fn read(self) -> Result<CodeBreak, Error> {
        Ok(CodeBreak { message: self.message, forced: self.forced, site: self.site.read()? })
    }
}

impl WireCommand {
    fn of(command: &AiCommand) -> Self {
        Self { collection: command.collection.into(), index: command.index, command: command.command.into() }
    }

    fn read(self) -> Result<AiCommand, Error> {
        Ok(AiCommand { collection: intern(&self.collection)?, index: self.index, command: intern(&self.command)? })
    }
}

impl WireSite {
    fn of(CallSite { file, line, column }: CallSite) -> Self {
        Self(file.into(), line, column)
    }

    fn read(self) -> Result<CallSite, Error> {
        Ok(CallSite { file: intern(&self.0)?, line: self.1, column: self.2 })
    }

    fn read_any(site: Option<Self>) -> Result<Option<CallSite>, Error> {
        site.map(Self::read).transpose()
    }
}
