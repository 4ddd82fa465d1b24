//! The stage's own side: carrying out an order and taking the picture.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::stage::{Detail, Motion, Order, Outcome, Reading, Shot};
use crate::analysis::explore::point_at;
use crate::analysis::{FINISHED_EVENT, Searcher};
use crate::base::{Direction, Job, Tick, TickRange};
use crate::condition::{Evaluator, Expression, Moment};
use crate::game::scene::{Point, Scene};
use crate::sim::{Phase, Sim, guard};
use crate::source::{Reader, Source};
use crate::timeline::{Cursor, Needs, Stop};

/// How far ahead a course is followed.
const COURSE_TICKS: u32 = 180;
const COURSE_TIME: Duration = Duration::from_millis(60);

pub struct Crew {
    job: Job,
    searcher: Searcher,
    source: Source,
    watches: Arc<Vec<Expression>>,
    evaluators: Vec<Evaluator>,
    /// The last tick that the evaluators saw, and the one before.
    fed: [Option<Tick>; 2],
    last_reading: Option<(Tick, Arc<Reading>)>,
}

impl Crew {
    pub fn new(source: &Source) -> Self {
        Self {
            job: Job::default(),
            searcher: Searcher::new(source),
            source: source.clone(),
            watches: Arc::default(),
            evaluators: Vec::new(),
            fed: [None; 2],
            last_reading: None,
        }
    }

    pub fn carry_out(&mut self, order: &Order, job: &Job) -> Outcome {
        let (Motion::Seek(reached)
        | Motion::Travel { to: reached, .. }
        | Motion::Record { to: reached, .. }
        | Motion::Search { home: reached, .. }) = order.motion;
        let mut outcome = Outcome {
            motion: order.motion,
            is_wanted: true,
            reached,
            checksums: Vec::new(),
            firing: None,
            has_finished: false,
            stop: None,
            shot: None,
        };
        self.prepare(order, job);
        let mut attempt = |outcome: &mut Outcome, work: fn(&mut Self, &Order, &mut Outcome) -> Result<(), Stop>| {
            guard(Phase::Serde, || work(self, order, outcome))
                .unwrap_or_else(|fault| Err(Stop::crash(self.searcher.reader.tick(), fault)))
                .err()
        };
        outcome.stop = attempt(&mut outcome, Self::travel).or_else(|| attempt(&mut outcome, Self::shoot));
        if let Some(Stop::Crashed(crash)) = &outcome.stop {
            outcome.reached = crash.tick - 1;
            attempt(&mut outcome, |crew, order, outcome| {
                crew.shoot(&Order { detail: Detail::Full, ..order.clone() }, outcome)
            });
        }
        outcome
    }

    fn prepare(&mut self, order: &Order, job: &Job) {
        let shared_until =
            order.source.shared_until(&self.source).filter(|_| Arc::ptr_eq(&order.watches, &self.watches));
        self.last_reading.take_if(|(tick, _)| Some(*tick) > shared_until);
        if self.fed[0] > shared_until {
            self.fed = [None; 2];
        }
        (self.source, self.watches) = (order.source.clone(), Arc::clone(&order.watches));
        self.job = job.clone();
        self.searcher.prepare(&order.source, &order.alarms, job);
    }

    fn travel(&mut self, order: &Order, outcome: &mut Outcome) -> Result<(), Stop> {
        let (Motion::Travel { from, to } | Motion::Record { from, to } | Motion::Search { from, to, .. }) =
            order.motion
        else {
            return Ok(());
        };
        let (range, direction) = if from > to {
            (TickRange::new(to, from - 1), Direction::Backwards)
        } else {
            (TickRange::new(from + 1, to), Direction::Forwards)
        };
        let (is_recording, is_feeding) = (matches!(order.motion, Motion::Record { .. }), self.fed[0] == Some(from));
        let mut visit = |reader: &mut Reader| {
            if is_feeding {
                feed(&mut self.evaluators, &mut self.fed, reader);
            }
            outcome.has_finished |=
                is_recording && reader.moment().log.events.iter().any(|event| event.name == FINISHED_EVENT);
            outcome.checksums.extend(reader.cursor().filter(|_| is_recording).map(|cursor| cursor.checksum()));
        };
        outcome.firing = self.searcher.search(range, direction, &mut visit)?;
        outcome.reached = outcome.firing.as_ref().map_or(outcome.reached, |firing| firing.tick);
        Ok(())
    }

    fn shoot(&mut self, order: &Order, outcome: &mut Outcome) -> Result<(), Stop> {
        let (target, shown) = (outcome.reached, self.last_reading.take());
        let mut before = shown.filter(|(tick, _)| self.fed == [Some(target), Some(*tick)]).map(|(_, reading)| reading);
        if self.fed[0] == Some(target) && (before.is_some() || order.detail == Detail::Quick) {
            self.searcher.reader.seek(target)?;
        } else {
            before = self.approach(target, order.detail)?.map(Arc::new);
        }
        // What the next tick will be played from: the state with the edits that follow it.
        let mut edited = self.searcher.reader.cursor().map(Cursor::edited_copy).transpose()?.flatten();
        let (tick, now) = (self.searcher.reader.tick(), Arc::new(self.read(edited.as_deref())));
        self.last_reading = Some((tick, Arc::clone(&now)));

        let (mut scene, mut draw_fault, mut offered_commands) = (Scene::new(tick, order.area), None, Vec::new());
        if let Some(cursor) = self.searcher.reader.cursor() {
            let mut draw = |sim: &mut dyn Sim| sim.draw(&mut scene).and_then(|()| sim.offered_commands());
            let drawn = match &mut edited {
                Some(sim) => draw(&mut **sim),
                None => cursor.with_sim(|sim| Ok(draw(sim)))?,
            };
            match drawn {
                Ok(commands) => offered_commands = commands,
                Err(fault) => draw_fault = Some(fault),
            }
        }
        let state = edited.as_ref().map_or(self.searcher.reader.moment().state, |sim| sim.state());
        scene.mark_positions_if_blank(|| state.tree(), self.source.schema());
        scene.entities.iter_mut().for_each(|entity| entity.path = self.source.schema().shorten(&entity.path));
        let course = order.course.as_deref().filter(|_| order.detail == Detail::Full);
        let course = course.map(|position| self.follow(position, tick)).unwrap_or_default();
        outcome.shot = Some(Shot { tick, now, before, scene, draw_fault, offered_commands, course });
        Ok(())
    }

    /// As far as it gets in time, or before the game fails.
    fn follow(&self, position: &[Expression; 2], now: Tick) -> Vec<(Tick, Point)> {
        let (mut reader, mut course) = (Reader::new(&self.source, Needs::default(), &self.job), Vec::new());
        let (mut coordinates, began) = (position.each_ref().map(Evaluator::new), Instant::now());
        let mut has_state = reader.seek(now - COURSE_TICKS / 2).is_ok();
        while has_state && began.elapsed() < COURSE_TIME {
            course.extend(point_at(&mut coordinates, &reader.moment()).map(|point| (reader.tick(), point)));
            has_state = reader.advance_within(now + COURSE_TICKS) == Ok(true);
        }
        course
    }

    /// Replays the stretch before `target` for the watches, and reads the previous state if asked to.
    fn approach(&mut self, target: Tick, detail: Detail) -> Result<Option<Reading>, Stop> {
        let look_back =
            self.watches.iter().map(Expression::look_back).max().unwrap_or(0) + u32::from(detail == Detail::Full);
        (self.evaluators, self.fed) = (self.watches.iter().map(Evaluator::new).collect(), [None; 2]);
        let (mut before, has_gaps) = (None, self.source.timeline().is_none());
        self.searcher.reader.seek(self.source.earlier(target, look_back))?;
        loop {
            feed(&mut self.evaluators, &mut self.fed, &self.searcher.reader);
            let may_be_previous = detail == Detail::Full && (has_gaps || self.searcher.reader.tick() + 1 == target);
            let reading = may_be_previous.then(|| self.read(None));
            if !self.searcher.reader.advance_within(target)? {
                return Ok(before);
            }
            before = reading;
        }
    }

    fn read(&self, edited: Option<&dyn Sim>) -> Reading {
        let (schema, played) = (self.source.schema(), self.searcher.reader.moment());
        let moment = Moment { state: edited.map_or(played.state, Sim::state), ..played };
        let value = |(watch, evaluator): (&Expression, &Evaluator)| {
            let mut afresh = (edited.is_some() && watch.look_back() == 0).then(|| Evaluator::new(watch));
            afresh.iter_mut().for_each(|evaluator| evaluator.push(&moment));
            (
                watch.text().to_owned(),
                afresh.as_ref().unwrap_or(evaluator).value().to_value().map(|value| schema.sorted(value)),
            )
        };
        Reading {
            state: schema.present(moment.state.tree()),
            watches: self.watches.iter().zip(&self.evaluators).map(value).collect(),
        }
    }
}

fn feed(evaluators: &mut [Evaluator], fed: &mut [Option<Tick>; 2], reader: &Reader) {
    let moment = reader.moment();
    evaluators.iter_mut().for_each(|evaluator| evaluator.push(&moment));
    *fed = [Some(moment.tick), fed[0]];
}
