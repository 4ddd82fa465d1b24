//! Moving through time until a breakpoint fires.

use std::ops::ControlFlow;
use std::sync::Arc;

use super::Template;
use super::hits::{Edge, Trigger};
use crate::base::{Direction, Job, Tick, TickRange};
use crate::condition::Expression;
use crate::game::{CodeBreak, Observation};
use crate::sim::{Moment, Stop};
use crate::source::{Reader, Source};
use crate::timeline::{Checking, Needs};

/// A backward search replays stretches that start at this length and double.
const FIRST_STRETCH_TICKS: u32 = 64;
const NEEDS: Needs = Needs { observation: Observation::On, checking: Checking::Sampled };

#[derive(Clone, Debug)]
pub struct Alarm {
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
pub struct Alarms {
    pub conditions: Vec<Alarm>,
    pub code: CodeBreaks,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Firing {
    pub tick: Tick,
    /// The names of the breakpoints, and the messages of those in the game's code.
    pub reasons: Vec<String>,
}

/// Keeps its place, so that playing forwards never looks at a tick twice.
pub struct Searcher {
    pub reader: Reader,
    source: Source,
    job: Job,
    alarms: Arc<Alarms>,
    triggers: Vec<Trigger>,
    counters: Vec<Option<Counter>>,
    /// The tick that the triggers saw last, if they are warm.
    warm_at: Option<Tick>,
}

impl Searcher {
    pub fn new(source: &Source) -> Self {
        let job = Job::default();
        let reader = Reader::new(source, NEEDS, &job);
        Self {
            reader,
            source: source.clone(),
            job,
            alarms: Arc::default(),
            triggers: Vec::new(),
            counters: Vec::new(),
            warm_at: None,
        }
    }

    pub fn prepare(&mut self, source: &Source, alarms: &Arc<Alarms>, job: &Job) {
        let shared_until = source.shared_until(&self.source);
        if !Arc::ptr_eq(alarms, &self.alarms) {
            self.counters.clear();
            self.warm_at = None;
        }
        self.counters.resize_with(alarms.conditions.len(), || None);
        for counter in &mut self.counters {
            counter.take_if(|counter| {
                Some(counter.reader.tick()) > shared_until || !counter.reader.switch_to(source, NEEDS, job)
            });
        }
        self.reader.switch_to(source, NEEDS, job);
        self.warm_at = self.warm_at.filter(|tick| Some(*tick) <= shared_until);
        (self.source, self.alarms, self.job) = (source.clone(), Arc::clone(alarms), job.clone());
    }

    /// Until the next [`Self::prepare`], each tick is visited with its checksum.
    pub fn gather_checksums(&mut self) {
        if let Some(cursor) = self.reader.cursor() {
            cursor.needs.checking = Checking::EveryTick;
        }
    }

    /// The first firing met when crossing `range` in `direction`. `visit` sees each tick crossed forwards.
    pub fn search(
        &mut self,
        range: TickRange,
        direction: Direction,
        visit: &mut dyn FnMut(&Moment<'_>),
    ) -> Result<Option<Firing>, Stop> {
        self.job.begin(range.count().into());
        if direction == Direction::Forwards {
            return self.first_in(range, visit);
        }
        let (mut to, mut length) = (range.to, FIRST_STRETCH_TICKS);
        loop {
            let from = (to - (length - 1)).max(range.from);
            let mut latest: Option<Firing> = None;
            while let Some(firing) =
                self.first_in(TickRange::new(latest.as_ref().map_or(from, |firing| firing.tick + 1), to), &mut |_| {})?
            {
                latest = Some(firing);
            }
            if latest.is_some() || from == range.from {
                return Ok(latest);
            }
            (to, length) = (from - 1, length.saturating_mul(2));
        }
    }

    fn first_in(&mut self, range: TickRange, visit: &mut dyn FnMut(&Moment<'_>)) -> Result<Option<Firing>, Stop> {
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
            let mut examine = |moment: &Moment<'_>| {
                let found = Candidate::at(moment, &mut self.triggers, self.alarms.code);
                if range.contains(moment.tick) {
                    visit(moment);
                    self.job.advance(1);
                    candidate = found;
                }
                if candidate.is_some() { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
            };
            if !std::mem::take(&mut is_at_unseen_tick) || self.reader.read(&mut examine)?.is_continue() {
                self.reader.read_to(range.to, examine)?;
            }
            let is_over = candidate.is_none();
            let firing = candidate.map(|candidate| self.confirm(candidate)).transpose()?.flatten();
            if is_over || firing.is_some() {
                self.warm_at = Some(self.reader.tick());
                return Ok(firing);
            }
        }
    }

    fn start_cold(&mut self, from: Tick) -> Result<(), Stop> {
        self.triggers =
            self.alarms.conditions.iter().map(|alarm| Trigger::new(&alarm.condition, &alarm.name)).collect();
        let look_back = self.triggers.iter().map(|trigger| trigger.look_back).max().unwrap_or(0);
        self.reader.seek(self.source.earlier(from, look_back))
    }

    /// Leaves out the breakpoints that are told to pass over this hit.
    fn confirm(&mut self, Candidate { tick, rising, from_code }: Candidate) -> Result<Option<Firing>, Stop> {
        let mut reasons = Vec::new();
        for index in rising {
            let alarm = &self.alarms.conditions[index];
            let new_counter = || Counter::new(&self.source, alarm, &self.job);
            if alarm.from_hit <= 1
                || self.counters[index].get_or_insert_with(new_counter).has_reached(alarm.from_hit, tick)?
            {
                reasons.push(self.triggers[index].name.text());
            }
        }
        reasons.extend(from_code);
        Ok((!reasons.is_empty()).then_some(Firing { tick, reasons }))
    }
}

/// A tick on which conditions have become true, or the game's code has asked to stop.
struct Candidate {
    tick: Tick,
    rising: Vec<usize>,
    from_code: Vec<String>,
}

impl Candidate {
    fn at(moment: &Moment<'_>, triggers: &mut [Trigger], code: CodeBreaks) -> Option<Self> {
        let mut rising = Vec::new();
        for (index, trigger) in triggers.iter_mut().enumerate() {
            if trigger.push(moment) == Edge::Rising {
                rising.push(index);
            }
        }
        let breaks = moment.log.breaks.iter().filter(|found| code.stop_at(found));
        let from_code: Vec<_> = breaks.map(|found| format!("{} ({})", found.message, found.site)).collect();
        (!rising.is_empty() || !from_code.is_empty()).then_some(Self { tick: moment.tick, rising, from_code })
    }
}

/// Counts an alarm's hits from the start of the run, only as far as it has to.
struct Counter {
    reader: Reader,
    trigger: Trigger,
    started: bool,
    hits: Vec<Tick>,
}

impl Counter {
    fn new(source: &Source, alarm: &Alarm, job: &Job) -> Self {
        let trigger = Trigger::new(&alarm.condition, &Template::default());
        Self { reader: Reader::new(source, NEEDS, job), trigger, started: false, hits: Vec::new() }
    }

    fn has_reached(&mut self, count: u32, tick: Tick) -> Result<bool, Stop> {
        let is_counting = self.hits.len() < count as usize;
        let note = |moment: &Moment<'_>| {
            if self.trigger.push(moment) == Edge::Rising {
                self.hits.push(moment.tick);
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
