//! Moving through time until a breakpoint fires.

use std::sync::Arc;

use super::Template;
use super::hits::{Edge, Trigger};
use crate::base::{Direction, Job, Tick, TickRange};
use crate::condition::Expression;
use crate::game::{CodeBreak, Observation};
use crate::source::{Reader, Source};
use crate::timeline::{Checking, Needs, Stop};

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

    /// The first firing met when crossing `range` in `direction`. `visit` sees each tick crossed forwards.
    pub fn search(
        &mut self,
        range: TickRange,
        direction: Direction,
        visit: &mut dyn FnMut(&mut Reader),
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

    fn first_in(&mut self, range: TickRange, visit: &mut dyn FnMut(&mut Reader)) -> Result<Option<Firing>, Stop> {
        if range.count() == 0 {
            return Ok(None);
        }
        let look_back = self.triggers.iter().map(|trigger| trigger.look_back).max().unwrap_or(0);
        let near = TickRange::new(self.source.earlier(range.from - 1, look_back), range.from - 1);
        let mut has_state = match self.warm_at.take().filter(|tick| near.contains(*tick) && *tick < range.from) {
            Some(tick) => {
                self.reader.seek(tick)?;
                self.reader.advance_within(range.to)?
            }
            None => self.start_cold(range.from).map(|()| true)?,
        };
        let mut firing = None;
        while has_state {
            firing = self.examine(range)?;
            if range.contains(self.reader.tick()) {
                visit(&mut self.reader);
                self.job.advance(1);
            }
            has_state = firing.is_none() && self.reader.advance_within(range.to)?;
        }
        self.warm_at = Some(self.reader.tick());
        Ok(firing)
    }

    fn start_cold(&mut self, from: Tick) -> Result<(), Stop> {
        self.triggers =
            self.alarms.conditions.iter().map(|alarm| Trigger::new(&alarm.condition, &alarm.name)).collect();
        let look_back = self.triggers.iter().map(|trigger| trigger.look_back).max().unwrap_or(0);
        self.reader.seek(self.source.earlier(from, look_back))
    }

    fn examine(&mut self, range: TickRange) -> Result<Option<Firing>, Stop> {
        let moment = self.reader.moment();
        let mut reasons = Vec::new();
        for ((trigger, alarm), counter) in self.triggers.iter_mut().zip(&self.alarms.conditions).zip(&mut self.counters)
        {
            if trigger.push(&moment) == Edge::Rising && range.contains(moment.tick) {
                let is_armed = alarm.from_hit <= 1 || {
                    let counter = counter.get_or_insert_with(|| Counter::new(&self.source, alarm, &self.job));
                    counter.has_reached(alarm.from_hit, moment.tick)?
                };
                reasons.extend(is_armed.then(|| trigger.name.text()));
            }
        }
        let code_breaks =
            moment.log.breaks.iter().filter(|found| self.alarms.code.stop_at(found) && range.contains(moment.tick));
        reasons.extend(code_breaks.map(|found| format!("{} ({})", found.message, found.site)));
        Ok((!reasons.is_empty()).then_some(Firing { tick: moment.tick, reasons }))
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
        while self.hits.len() < count as usize {
            if !self.started {
                self.reader.seek(Tick::ZERO)?;
                self.started = true;
            } else if !self.reader.advance_within(tick)? {
                return Ok(false);
            }
            let moment = self.reader.moment();
            self.hits.extend((self.trigger.push(&moment) == Edge::Rising).then_some(moment.tick));
        }
        Ok(self.hits.last().is_some_and(|last| *last <= tick))
    }
}
