//! The frame worker's own thread: carrying out a request.
//!
//! [`Crew`] first travels, which may end early on a breakpoint, and then captures the frame of the tick
//! that it reached. It keeps its place and its watches' state, so that playing on costs one step a tick.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::stage::{Detail, Motion, Order, Outcome, Reading, Shot};
use crate::analysis::explore::point_at;
use crate::analysis::{FINISHED_EVENT, Searcher};
use crate::base::{Direction, Job, Tick, TickRange};
use crate::condition::{Evaluator, Expression};
use crate::game::scene::{Point, Scene};
use crate::inspect::Schema;
use crate::sim::{Fault, Moment, Phase, Runner, Stop};
use crate::source::{Reader, Source};
use crate::timeline::{Cursor, Needs};

/// How far ahead a course is followed.
const COURSE_TICKS: u32 = 180;
const COURSE_TIME: Duration = Duration::from_millis(60);

pub struct Crew {
    job: Job,
    searcher: Searcher,
    source: Source,
    watches: WatchValues,
    last_reading: Option<(Tick, Arc<Reading>)>,
    /// The game's `draw` never returned on these ticks, and is not called there again.
    hung_draws: Vec<Tick>,
}

/// The watches, which must be shown consecutive ticks since some look back.
#[derive(Default)]
struct WatchValues {
    expressions: Arc<Vec<Expression>>,
    evaluators: Vec<Evaluator>,
    last_tick: Option<Tick>,
    previous_tick: Option<Tick>,
}

impl Crew {
    pub fn new(source: &Source, hung_draws: Vec<Tick>) -> Self {
        Self {
            job: Job::default(),
            searcher: Searcher::new(source),
            source: source.clone(),
            watches: WatchValues::default(),
            last_reading: None,
            hung_draws,
        }
    }

    pub fn carry_out(&mut self, request: &Order, job: &Job) -> Outcome {
        let mut result = Outcome {
            motion: request.motion,
            is_wanted: true,
            reached: request.motion.destination(),
            checksums: Vec::new(),
            firing: None,
            has_finished: false,
            stop: None,
            shot: None,
        };
        self.prepare(request, job);
        let travelled = self.travel(request.motion, &mut result);
        match travelled.and_then(|()| self.capture(request, result.reached, request.detail)) {
            Ok(frame) => result.shot = Some(frame),
            Err(stop) => result.stop = Some(stop),
        }
        if let Some(Stop::Crashed(crash)) = &result.stop {
            result.reached = crash.tick - 1;
            result.shot = self.capture(request, result.reached, Detail::Full).ok();
        }
        result
    }

    fn prepare(&mut self, request: &Order, job: &Job) {
        let has_same_watches = Arc::ptr_eq(&request.watches, &self.watches.expressions);
        let shared_until = if has_same_watches { request.source.shared_until(&self.source) } else { None };
        self.last_reading.take_if(|(tick, _)| Some(*tick) > shared_until);
        if !has_same_watches || self.watches.last_tick > shared_until {
            self.watches = WatchValues::new(&request.watches);
        }
        self.source = request.source.clone();
        self.job = job.clone();
        self.searcher.prepare(&request.source, &request.alarms, job);
    }

    fn travel(&mut self, motion: Motion, result: &mut Outcome) -> Result<(), Stop> {
        let (Motion::Travel { from, to } | Motion::Record { from, to } | Motion::Search { from, to, .. }) = motion
        else {
            return Ok(());
        };
        let (range, direction) = if from > to {
            (TickRange::new(to, from - 1), Direction::Backwards)
        } else {
            (TickRange::new(from + 1, to), Direction::Forwards)
        };
        let is_recording = matches!(motion, Motion::Record { .. });
        if is_recording {
            self.searcher.gather_checksums();
        }
        let feeds_watches = self.watches.last_tick == Some(from);
        result.firing = self.searcher.search(range, direction, &mut |moment| {
            if feeds_watches {
                self.watches.push(moment);
            }
            if is_recording {
                result.has_finished |= moment.log.events.iter().any(|event| event.name == FINISHED_EVENT);
                result.checksums.extend(moment.checksum);
            }
        })?;
        if let Some(hit) = &result.firing {
            result.reached = hit.tick;
        }
        Ok(())
    }

    fn capture(&mut self, request: &Order, target: Tick, detail: Detail) -> Result<Shot, Stop> {
        let before = self.arrive_at(target, detail)?;
        let tick = self.searcher.reader.tick();
        // The next tick is played from the state with the edits that follow it, so that is what is shown.
        let mut edited = self.searcher.reader.cursor().map(Cursor::edited_copy).transpose()?.flatten();
        let now = Arc::new(self.read(edited.as_ref())?);
        self.last_reading = Some((tick, Arc::clone(&now)));

        let mut scene = Scene::new(tick, request.area);
        let drawn = match edited.as_mut().or(self.searcher.reader.cursor().map(Cursor::runner)) {
            Some(_) if self.hung_draws.contains(&tick) => Err(Stop::crash(tick, Fault::hang(Phase::Draw))),
            Some(runner) => runner.draw(&mut scene).and_then(|()| runner.offered_commands()),
            None => Ok(Vec::new()),
        };
        let (offered_commands, draw_fault) = match drawn {
            Ok(commands) => (commands, None),
            Err(stop) => (Vec::new(), Some(stop.into_fault()?)),
        };
        if scene.is_blank() {
            let state = edited.as_mut().map_or_else(|| self.searcher.reader.state(), Runner::state)?;
            scene.mark_positions(&state, self.source.schema());
        }
        for entity in &mut scene.entities {
            entity.path = self.source.schema().shorten(&entity.path);
        }
        let course = match &request.course {
            Some(position) if detail == Detail::Full => self.follow(position, tick),
            _ => Vec::new(),
        };
        Ok(Shot { tick, now, before, scene, draw_fault, offered_commands, course })
    }

    /// Brings the reader and the watches to `target`. Returns the tick before it, if that was read.
    fn arrive_at(&mut self, target: Tick, detail: Detail) -> Result<Option<Arc<Reading>>, Stop> {
        let shown = self.last_reading.take().filter(|(tick, _)| self.watches.previous_tick == Some(*tick));
        if self.watches.last_tick == Some(target) && (shown.is_some() || detail == Detail::Quick) {
            self.searcher.reader.seek(target)?;
            return Ok(shown.map(|(_, reading)| reading));
        }
        let longest_look_back = self.watches.expressions.iter().map(Expression::look_back).max().unwrap_or(0);
        let first = self.source.earlier(target, longest_look_back + u32::from(detail == Detail::Full));
        let has_gaps = self.source.timeline().is_none();
        let mut before = None;
        let mut latest = None;
        self.watches = WatchValues::new(&self.watches.expressions);
        self.searcher.reader.read_range(TickRange::new(first, target), |moment| {
            self.watches.push(moment);
            before = latest.take();
            if detail == Detail::Full && (has_gaps || moment.tick + 1 == target) {
                latest = Some(self.watches.read(moment, self.source.schema(), false));
            }
            ControlFlow::Continue(())
        })?;
        Ok(before.map(Arc::new))
    }

    fn read(&mut self, edited: Option<&Runner>) -> Result<Reading, Stop> {
        let schema = self.source.schema();
        self.searcher.reader.read(|played| match edited {
            Some(runner) => {
                runner.read(&[], |edited| self.watches.read(&Moment { state: edited.state, ..*played }, schema, true))
            }
            None => Ok(self.watches.read(played, schema, false)),
        })?
    }

    /// As far as it gets in time, or before the game fails.
    fn follow(&self, position: &[Expression; 2], now: Tick) -> Vec<(Tick, Point)> {
        let mut coordinates = position.each_ref().map(Evaluator::new);
        let mut course = Vec::new();
        let began = Instant::now();
        let range = TickRange::new(now - COURSE_TICKS / 2, now + COURSE_TICKS);
        let _ = Reader::new(&self.source, Needs::default(), &self.job).read_range(range, |moment| {
            if let Some(point) = point_at(&mut coordinates, moment) {
                course.push((moment.tick, point));
            }
            if began.elapsed() < COURSE_TIME { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        course
    }
}

impl WatchValues {
    fn new(expressions: &Arc<Vec<Expression>>) -> Self {
        let evaluators = expressions.iter().map(Evaluator::new).collect();
        Self { expressions: Arc::clone(expressions), evaluators, last_tick: None, previous_tick: None }
    }

    fn push(&mut self, moment: &Moment<'_>) {
        for evaluator in &mut self.evaluators {
            evaluator.push(moment);
        }
        self.previous_tick = self.last_tick.replace(moment.tick);
    }

    /// In an edited state, the watches that need no past are evaluated again.
    fn read(&self, moment: &Moment<'_>, schema: &Schema, is_edited: bool) -> Reading {
        let mut watches = Vec::new();
        for (expression, evaluator) in self.expressions.iter().zip(&self.evaluators) {
            let value = if is_edited && expression.look_back() == 0 {
                let mut fresh = Evaluator::new(expression);
                fresh.push(moment);
                fresh.value().to_value()
            } else {
                evaluator.value().to_value()
            };
            watches.push((expression.text().to_owned(), value.map(|value| schema.sorted(value))));
        }
        Reading { state: schema.present(moment.state.tree()), watches }
    }
}
