//! Moving through time until a breakpoint fires.
//!
//! A [`BreakpointSearch`] crosses a range in either direction and returns the first [`Hit`] of its
//! [`ArmedBreakpoints`]. A game cannot run backwards, so a backward search replays ever longer stretches that end
//! where the last one began.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::Template;
use super::hits::{Edge, Trigger};
use crate::base::{Direction, Job, Tick, TickRange};
use crate::condition::Expression;
use crate::game::{CodeBreak, Observation};
use crate::inspect::Projection;
use crate::sim::{Stop, TickContext};
use crate::source::{Reader, Source};
use crate::timeline::{ChecksumMode, ReadOptions};

/// A backward search replays stretches that start at this length and double.
const FIRST_STRETCH_TICKS: u32 = 64;
const NEEDS: ReadOptions = ReadOptions { observation: Observation::On, checking: ChecksumMode::Sampled };

#[derive(Clone, Debug)]
pub struct ArmedBreakpoint {
    pub condition: Expression,
    pub name: Template,
    /// Earlier hits, counted from 1, are passed over.
    pub from_hit: u32,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CodeBreaks {
    All,
    #[default]
    ForcedOnly,
    None,
}

impl CodeBreaks {
    pub fn stop_at(self, code_break: &CodeBreak) -> bool {
        self == Self::All || (self == Self::ForcedOnly && code_break.forced)
    }
}

#[derive(Clone, Debug, Default)]
pub struct ArmedBreakpoints {
    pub conditions: Vec<ArmedBreakpoint>,
    pub code: CodeBreaks,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Hit {
    pub tick: Tick,
    /// The names of the breakpoints, and the messages of those in the game's code.
    pub reasons: Vec<String>,
}

/// Keeps its place, so that playing forwards never looks at a tick twice.
pub struct BreakpointSearch {
    pub reader: Reader,
    source: Source,
    job: Job,
    armed_breakpoints: Arc<ArmedBreakpoints>,
    triggers: Vec<Trigger>,
    counters: Vec<Option<HitCounter>>,
    /// The tick that the triggers saw last, if they are warm.
    warm_at: Option<Tick>,
}

impl BreakpointSearch {
    pub fn new(source: &Source) -> Self {
        let job = Job::default();
        let reader = Reader::new(source, NEEDS, &job);
        Self {
            reader,
            source: source.clone(),
            job,
            armed_breakpoints: Arc::default(),
            triggers: Vec::new(),
            counters: Vec::new(),
            warm_at: None,
        }
    }

    pub fn prepare(&mut self, source: &Source, armed_breakpoints: &Arc<ArmedBreakpoints>, job: &Job) {
        let shared_until = source.shared_until(&self.source);
        if !Arc::ptr_eq(armed_breakpoints, &self.armed_breakpoints) {
            self.counters.clear();
            self.warm_at = None;
        }
        self.counters.resize_with(armed_breakpoints.conditions.len(), || None);
        for counter in &mut self.counters {
            counter.take_if(|counter| {
                Some(counter.reader.tick()) > shared_until || !counter.reader.switch_to(source, NEEDS, job)
            });
        }
        self.reader.switch_to(source, NEEDS, job);
        self.warm_at = self.warm_at.filter(|tick| Some(*tick) <= shared_until);
        self.source = source.clone();
        self.armed_breakpoints = Arc::clone(armed_breakpoints);
        self.job = job.clone();
    }

    /// Until the next [`Self::prepare`], each tick is visited with its checksum.
    #[cfg(feature = "window")]
    pub fn gather_checksums(&mut self) {
        if let Some(cursor) = self.reader.cursor() {
            cursor.read_options.checking = ChecksumMode::EveryTick;
        }
    }

    /// The first hit met when crossing `range` in `direction`. `visit` sees each tick crossed forwards, and may
    /// evaluate the `watches` on it.
    pub fn search(
        &mut self,
        range: TickRange,
        direction: Direction,
        watches: &[Expression],
        visit: &mut dyn FnMut(&TickContext<'_>),
    ) -> Result<Option<Hit>, Stop> {
        if self.source.timeline().is_some_and(|timeline| timeline.backend().is_child()) {
            let armed = self.armed_breakpoints.conditions.iter();
            let expressions = armed.flat_map(|armed| armed.name.expressions().chain([&armed.condition])).chain(watches);
            self.reader.limit_to(Some(Projection::union(expressions.map(Expression::projection))));
        }
        let hit = self.cross(range, direction, visit);
        self.reader.limit_to(None);
        hit
    }

    fn cross(
        &mut self,
        range: TickRange,
        direction: Direction,
        visit: &mut dyn FnMut(&TickContext<'_>),
    ) -> Result<Option<Hit>, Stop> {
        self.job.begin(range.count().into());
        if direction == Direction::Forwards {
            return self.first_in(range, visit);
        }
        let mut to = range.to;
        let mut length = FIRST_STRETCH_TICKS;
        loop {
            let from = (to - (length - 1)).max(range.from);
            let mut latest: Option<Hit> = None;
            while let Some(hit) =
                self.first_in(TickRange::new(latest.as_ref().map_or(from, |hit| hit.tick + 1), to), &mut |_| {})?
            {
                latest = Some(hit);
            }
            if latest.is_some() || from == range.from {
                return Ok(latest);
            }
            to = from - 1;
            length = length.saturating_mul(2);
        }
    }

    fn first_in(&mut self, range: TickRange, visit: &mut dyn FnMut(&TickContext<'_>)) -> Result<Option<Hit>, Stop> {
        if range.count() == 0 {
            return Ok(None);
        }
        let look_back = self.triggers.iter().map(|trigger| trigger.look_back).max().unwrap_or(0);
        let near = TickRange::new(self.source.earlier(range.from - 1, look_back), range.from - 1);
        let mut is_at_unseen_tick = match self.warm_at.take().filter(|tick| near.contains(*tick) && *tick < range.from)
        {
            Some(tick) => self.reader.seek(tick).map(|()| false)?,
            None => self.start_cold(range.from).map(|()| true)?,
        };
        loop {
            let mut candidate = None;
            let mut examine = |context: &TickContext<'_>| {
                let found = Candidate::at(context, &mut self.triggers, self.armed_breakpoints.code);
                if range.contains(context.tick) {
                    visit(context);
                    self.job.advance(1);
                    candidate = found;
                }
                if candidate.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            if !std::mem::take(&mut is_at_unseen_tick) || self.reader.read(&mut examine)?.is_continue() {
                self.reader.read_to(range.to, examine)?;
            }
            let is_over = candidate.is_none();
            let hit = candidate.map(|candidate| self.confirm(candidate)).transpose()?.flatten();
            if is_over || hit.is_some() {
                self.warm_at = Some(self.reader.tick());
                return Ok(hit);
            }
        }
    }

    fn start_cold(&mut self, from: Tick) -> Result<(), Stop> {
        self.triggers = self
            .armed_breakpoints
            .conditions
            .iter()
            .map(|armed_breakpoint| Trigger::new(&armed_breakpoint.condition, &armed_breakpoint.name))
            .collect();
        let look_back = self.triggers.iter().map(|trigger| trigger.look_back).max().unwrap_or(0);
        self.reader.seek(self.source.earlier(from, look_back))
    }

    /// Leaves out the breakpoints that are told to pass over this hit.
    fn confirm(&mut self, Candidate { tick, rising, from_code }: Candidate) -> Result<Option<Hit>, Stop> {
        let mut reasons = Vec::new();
        for index in rising {
            let armed_breakpoint = &self.armed_breakpoints.conditions[index];
            let new_counter = || HitCounter::new(&self.source, armed_breakpoint, &self.job);
            if armed_breakpoint.from_hit <= 1
                || self.counters[index].get_or_insert_with(new_counter).has_reached(armed_breakpoint.from_hit, tick)?
            {
                reasons.push(self.triggers[index].name.text());
            }
        }
        reasons.extend(from_code);
        Ok((!reasons.is_empty()).then_some(Hit { tick, reasons }))
    }
}

/// A tick on which conditions have become true, or the game's code has asked to stop.
struct Candidate {
    tick: Tick,
    rising: Vec<usize>,
    from_code: Vec<String>,
}

impl Candidate {
    fn at(context: &TickContext<'_>, triggers: &mut [Trigger], code: CodeBreaks) -> Option<Self> {
        let mut rising = Vec::new();
        for (index, trigger) in triggers.iter_mut().enumerate() {
            if trigger.push(context) == Edge::Rising {
                rising.push(index);
            }
        }
        let breaks = context.log.breaks.iter().filter(|found| code.stop_at(found));
        let from_code: Vec<_> = breaks.map(|found| format!("{} ({})", found.message, found.site)).collect();
        (!rising.is_empty() || !from_code.is_empty()).then_some(Self { tick: context.tick, rising, from_code })
    }
}

/// Counts a breakpoint's hits from the start of the run, only as far as it has to.
struct HitCounter {
    reader: Reader,
    trigger: Trigger,
    started: bool,
    hits: Vec<Tick>,
}

impl HitCounter {
    fn new(source: &Source, armed_breakpoint: &ArmedBreakpoint, job: &Job) -> Self {
        let trigger = Trigger::new(&armed_breakpoint.condition, &Template::default());
        let mut reader = Reader::new(source, NEEDS, job);
        reader.limit_to(Some(trigger.paths.clone()));
        Self { reader, trigger, started: false, hits: Vec::new() }
    }

    fn has_reached(&mut self, count: u32, tick: Tick) -> Result<bool, Stop> {
        let is_counting = self.hits.len() < count as usize;
        let note = |context: &TickContext<'_>| {
            if self.trigger.push(context) == Edge::Rising {
                self.hits.push(context.tick);
            }
            if self.hits.len() < count as usize { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        if !std::mem::replace(&mut self.started, true) {
            self.reader.read_range(TickRange::new(Tick::ZERO, tick), note)?;
        } else if is_counting {
            self.reader.read_to(tick, note)?;
        }
        Ok(self.hits.get(count as usize - 1).is_some_and(|wanted| *wanted <= tick))
    }
}
