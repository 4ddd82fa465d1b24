//! The stage's own side: carrying out an order and taking the picture.

use std::sync::Arc;

use super::stage::{Detail, Motion, Order, Outcome, Reading, Shot};
use crate::analysis::Searcher;
use crate::base::{Direction, Job, Tick, TickRange};
use crate::condition::{Evaluator, Expression};
use crate::game::scene::Scene;
use crate::sim::{Phase, guard};
use crate::source::{Reader, Source};
use crate::timeline::Stop;

pub struct Crew {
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
        let (tick, now) = (self.searcher.reader.tick(), Arc::new(self.read()));
        self.last_reading = Some((tick, Arc::clone(&now)));
        let (mut scene, mut draw_fault, mut offered_commands) = (Scene::new(tick, order.area), None, Vec::new());
        if let Some(cursor) = self.searcher.reader.cursor() {
            match cursor.with_sim(|sim| Ok(sim.draw(&mut scene).and_then(|()| sim.offered_commands())))? {
                Ok(commands) => offered_commands = commands,
                Err(fault) => draw_fault = Some(fault),
            }
        }
        if scene.items.is_empty() && scene.camera.is_none() {
            scene.mark_positions(&self.searcher.reader.moment().state.tree(), self.source.schema());
        }
        scene.entities.iter_mut().for_each(|entity| entity.path = self.source.schema().shorten(&entity.path));
        outcome.shot = Some(Shot { tick, now, before, scene, draw_fault, offered_commands });
        Ok(())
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
            let reading = may_be_previous.then(|| self.read());
            if !self.searcher.reader.advance_within(target)? {
                return Ok(before);
            }
            before = reading;
        }
    }

    fn read(&self) -> Reading {
        let schema = self.source.schema();
        let value = |(watch, evaluator): (&Expression, &Evaluator)| {
            (watch.text().to_owned(), evaluator.value().to_value().map(|value| schema.sorted(value)))
        };
        Reading {
            state: schema.present(self.searcher.reader.moment().state.tree()),
            watches: self.watches.iter().zip(&self.evaluators).map(value).collect(),
        }
    }
}

fn feed(evaluators: &mut [Evaluator], fed: &mut [Option<Tick>; 2], reader: &Reader) {
    let moment = reader.moment();
    evaluators.iter_mut().for_each(|evaluator| evaluator.push(&moment));
    *fed = [Some(moment.tick), fed[0]];
}
