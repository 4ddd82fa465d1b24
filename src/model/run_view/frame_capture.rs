//! The frame worker's own thread: carrying out a request.
//!
//! [`FrameCapture`] first travels, which may end early on a breakpoint, and then captures the frame of the tick
//! that it reached. It keeps its place and its watches' state, so that playing on costs one step a tick.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::time::Duration;

use super::frame::{Detail, Frame, FrameRequest, FrameResult, Motion, TickValues};
use crate::analysis::explore::point_at;
use crate::analysis::{BreakpointSearch, FINISHED_EVENT};
use crate::base::{Direction, Instant, Job, Tick, TickRange};
use crate::condition::{Evaluator, Expression};
use crate::game::Observation;
use crate::game::scene::{Point, Scene};
use crate::inspect::{Projection, Schema};
use crate::sim::{Fault, Phase, Runner, Stop, TickContext};
use crate::source::{Reader, Source};
use crate::timeline::{Cursor, ReadOptions};

/// How far ahead a trajectory is followed.
const TRAJECTORY_TICKS: u32 = 180;
const TRAJECTORY_TIME: Duration = Duration::from_millis(60);

pub struct FrameCapture {
    job: Job,
    search: BreakpointSearch,
    source: Source,
    watches: WatchValues,
    last_reading: Option<(Tick, Arc<TickValues>)>,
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

impl FrameCapture {
    pub fn new(source: &Source, hung_draws: Vec<Tick>) -> Self {
        Self {
            job: Job::default(),
            search: BreakpointSearch::new(source),
            source: source.clone(),
            watches: WatchValues::default(),
            last_reading: None,
            hung_draws,
        }
    }

    pub fn carry_out(&mut self, request: &FrameRequest, job: &Job) -> FrameResult {
        let mut result = FrameResult {
            motion: request.motion,
            is_wanted: true,
            reached: request.motion.destination(),
            checksums: Vec::new(),
            hit: None,
            has_finished: false,
            stop: None,
            frame: None,
        };
        self.prepare(request, job);
        // A search looks at none of the ticks that it crosses.
        self.observe_visual_log(request.wants_visual_log && !matches!(request.motion, Motion::Search { .. }));
        let travelled = self.travel(request.motion, &mut result);
        self.observe_visual_log(request.wants_visual_log);
        match travelled.and_then(|()| self.capture(request, result.reached, request.detail)) {
            Ok(frame) => result.frame = Some(frame),
            Err(stop) => result.stop = Some(stop),
        }
        if let Some(Stop::Crashed(crash)) = &result.stop {
            result.reached = crash.tick - 1;
            result.frame = self.capture(request, result.reached, Detail::Full).ok();
        }
        result
    }

    fn prepare(&mut self, request: &FrameRequest, job: &Job) {
        let has_same_watches = Arc::ptr_eq(&request.watches, &self.watches.expressions);
        let shared_until = if has_same_watches { request.source.shared_until(&self.source) } else { None };
        self.last_reading.take_if(|(tick, _)| Some(*tick) > shared_until);
        if !has_same_watches || self.watches.last_tick > shared_until {
            self.watches = WatchValues::new(&request.watches);
        }
        self.source = request.source.clone();
        self.job = job.clone();
        self.search.prepare(&request.source, &request.armed_breakpoints, job);
    }

    fn observe_visual_log(&mut self, is_wanted: bool) {
        if let Some(cursor) = self.search.reader.cursor().filter(|_| is_wanted) {
            cursor.read_options.observation = Observation::WithVisualLog;
        }
    }

    fn travel(&mut self, motion: Motion, result: &mut FrameResult) -> Result<(), Stop> {
        let (Motion::PlayTo { from, to } | Motion::Record { from, to } | Motion::Search { from, to, .. }) = motion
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
            self.search.gather_checksums();
        }
        let feeds_watches = self.watches.last_tick == Some(from);
        let watches = Arc::clone(&self.watches.expressions);
        result.hit = self.search.search(range, direction, &watches, &mut |context| {
            if feeds_watches {
                self.watches.push(context);
            }
            if is_recording {
                result.has_finished |= context.log.events.iter().any(|event| event.name == FINISHED_EVENT);
                result.checksums.extend(context.checksum);
            }
        })?;
        if let Some(hit) = &result.hit {
            result.reached = hit.tick;
        }
        Ok(())
    }

    fn capture(&mut self, request: &FrameRequest, target: Tick, detail: Detail) -> Result<Frame, Stop> {
        let before = self.arrive_at(target, detail)?;
        let tick = self.search.reader.tick();
        // The next tick is played from the state with the edits that follow it, so that is what is shown.
        let mut edited = self.search.reader.cursor().map(Cursor::edited_copy).transpose()?.flatten();
        let now = Arc::new(self.read(edited.as_mut())?);
        self.last_reading = Some((tick, Arc::clone(&now)));
        let log = if request.wants_visual_log {
            self.search.reader.read(|context| context.log.entries())?
        } else {
            Vec::new()
        };

        let mut scene = Scene::new(tick, request.area);
        scene.freshness = request.freshness;
        let drawn = match edited.as_mut().or(self.search.reader.cursor().map(Cursor::runner)) {
            Some(_) if self.hung_draws.contains(&tick) => Err(Stop::crash(tick, Fault::hang(Phase::Draw))),
            Some(runner) => runner.draw(&mut scene).and_then(|()| runner.offered_commands()),
            None => self.search.reader.draw(&mut scene).map(|()| Vec::new()),
        };
        let (offered_commands, draw_fault) = match drawn {
            Ok(commands) => (commands, None),
            Err(stop) => (Vec::new(), Some(stop.into_fault()?)),
        };
        if scene.is_blank() {
            let state = edited.as_mut().map_or_else(|| self.search.reader.state(), Runner::state)?;
            scene.mark_positions(&state, self.source.schema());
        }
        for entity in &mut scene.entities {
            entity.path = self.source.schema().shorten(&entity.path);
        }
        let trajectory = match &request.trajectory {
            Some(position) if detail == Detail::Full => self.follow(position, tick),
            _ => Vec::new(),
        };
        Ok(Frame { tick, now, before, scene, log, draw_fault, offered_commands, trajectory })
    }

    /// Brings the reader and the watches to `target`. Returns the tick before it, if that was read.
    fn arrive_at(&mut self, target: Tick, detail: Detail) -> Result<Option<Arc<TickValues>>, Stop> {
        let shown = self.last_reading.take().filter(|(tick, _)| self.watches.previous_tick == Some(*tick));
        if self.watches.last_tick == Some(target) && (shown.is_some() || detail == Detail::Quick) {
            self.search.reader.seek(target)?;
            return Ok(shown.map(|(_, reading)| reading));
        }
        let longest_look_back = self.watches.expressions.iter().map(Expression::look_back).max().unwrap_or(0);
        let first = self.source.earlier(target, longest_look_back + u32::from(detail == Detail::Full));
        let has_gaps = self.source.timeline().is_none();
        let mut before = None;
        let mut latest = None;
        self.watches = WatchValues::new(&self.watches.expressions);
        self.search.reader.read_range(TickRange::new(first, target), |context| {
            self.watches.push(context);
            before = latest.take();
            if detail == Detail::Full && (has_gaps || context.tick + 1 == target) {
                latest = Some(self.watches.read(context, self.source.schema(), false));
            }
            ControlFlow::Continue(())
        })?;
        Ok(before.map(Arc::new))
    }

    fn read(&mut self, edited: Option<&mut Runner>) -> Result<TickValues, Stop> {
        let schema = self.source.schema();
        self.search.reader.read(|played| match edited {
            Some(runner) => runner
                .read(&[], |edited| self.watches.read(&TickContext { state: edited.state, ..*played }, schema, true)),
            None => Ok(self.watches.read(played, schema, false)),
        })?
    }

    /// As far as it gets in time, or before the game fails.
    fn follow(&self, position: &[Expression; 2], now: Tick) -> Vec<(Tick, Point)> {
        let mut coordinates = position.each_ref().map(Evaluator::new);
        let mut trajectory = Vec::new();
        let began = Instant::now();
        let range = TickRange::new(now - TRAJECTORY_TICKS / 2, now + TRAJECTORY_TICKS);
        let mut reader = Reader::new(&self.source, ReadOptions::default(), &self.job);
        reader.limit_to(Some(Projection::union(position.iter().map(Expression::projection))));
        let _ = reader.read_range(range, |context| {
            if let Some(point) = point_at(&mut coordinates, context) {
                trajectory.push((context.tick, point));
            }
            if began.elapsed() < TRAJECTORY_TIME { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        });
        trajectory
    }
}

impl WatchValues {
    fn new(expressions: &Arc<Vec<Expression>>) -> Self {
        let evaluators = expressions.iter().map(Evaluator::new).collect();
        Self { expressions: Arc::clone(expressions), evaluators, last_tick: None, previous_tick: None }
    }

    fn push(&mut self, context: &TickContext<'_>) {
        for evaluator in &mut self.evaluators {
            evaluator.push(context);
        }
        self.previous_tick = self.last_tick.replace(context.tick);
    }

    /// In an edited state, the watches that need no past are evaluated again.
    fn read(&self, context: &TickContext<'_>, schema: &Schema, is_edited: bool) -> TickValues {
        let mut watches = Vec::new();
        for (expression, evaluator) in self.expressions.iter().zip(&self.evaluators) {
            let value = if is_edited && expression.look_back() == 0 {
                let mut fresh = Evaluator::new(expression);
                fresh.push(context);
                fresh.value().to_value()
            } else {
                evaluator.value().to_value()
            };
            watches.push((expression.text().to_owned(), value.map(|value| schema.sorted(value))));
        }
        TickValues { state: schema.present(context.state.tree()), watches }
    }
}
