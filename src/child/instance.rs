//! One copy of a game in a process of its own.
//!
//! Its [`Route`] says where the copy should be. Whenever the process is not there, because it died or played a
//! batch further than was wanted, a process is brought there again by replay. A batch that dies or falls silent is
//! played again one tick at a time, which finds the exact tick.

use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::time::Duration;

use serde::de::DeserializeOwned;

use super::backend::ChildGame;
use super::process::Process;
use super::program::Attempt;
use super::read_ahead::{Order, PlayedTick, PlayedView, ReadAhead, with_images};
use super::requests::{MAX_BATCH_TICKS, create_in_process, follow_route, optional, required, unsupported};
use super::wait::Wait;
use crate::base::{Error, Instant};
use crate::game::scene::Scene;
use crate::game::{Observation, PlayerInput, TickLog};
use crate::inspect::{CborValue, HashVersion, Inspect, Packed, Value, state_hash};
use crate::protocol::{Batch, Decimal, Gather, Images, Reply, Request, WireSavedState, WireScene, WireValue};
use crate::sim::{
    BatchOptions, CallError, Cause, Change, Fault, Instance, InstanceSnapshot, Monitor, Phase, Route, SavedState,
    Start, Upcoming,
};

pub struct ChildInstance {
    game: Arc<ChildGame>,
    /// Its game is at the end of `ahead`.
    process: Option<Process>,
    route: Route,
    /// With the level and tuning in force.
    setup: Start,
    now: PlayedTick,
    ahead: ReadAhead,
    /// How many more ticks are played one at a time, and what ended the batch that held them.
    retracing: Option<(usize, Fault)>,
}

impl ChildInstance {
    pub fn create(
        game: &Arc<ChildGame>,
        start: Start,
        log: Observation,
        monitor: &mut Monitor,
    ) -> Result<Box<dyn Instance>, CallError> {
        let (process, log) =
            game.program.try_twice(|attempt| create_in_process(game, &start, log, attempt, monitor))?;
        let mut now = PlayedTick::default();
        now.log = log;
        Ok(Box::new(Self {
            game: Arc::clone(game),
            process: Some(process),
            route: Route::new(start.clone()),
            setup: start,
            now,
            ahead: ReadAhead::default(),
            retracing: None,
        }))
    }

    fn release_process(&mut self) {
        self.ahead = ReadAhead::default();
        if let Some(process) = self.process.take().filter(|_| self.game.description.reusable) {
            self.game.program.give_back(process);
        }
    }

    /// A process whose game is at the end of the route. The caller puts it back unless it is lost.
    fn take_process(&mut self, attempt: Attempt, monitor: &mut Monitor) -> Result<Process, CallError> {
        if !self.ahead.is_empty() {
            self.release_process();
        }
        match self.process.take() {
            Some(process) => Ok(process),
            None => follow_route(&self.game, &self.route, attempt, monitor),
        }
    }

    /// Leaves the process in place if it answers.
    fn ask_once<T: DeserializeOwned>(
        &mut self,
        request: &Request,
        phase: Phase,
        wait: Wait,
        attempt: Attempt,
        monitor: &mut Monitor,
    ) -> Result<Reply<T>, CallError> {
        let mut process = self.take_process(attempt, monitor)?;
        let reply = process.ask(request, phase, wait, monitor)?;
        self.process = Some(process);
        Ok(reply)
    }

    fn ask<T: DeserializeOwned>(
        &mut self,
        request: &Request,
        phase: Phase,
        monitor: &mut Monitor,
    ) -> Result<Reply<T>, CallError> {
        let program = Arc::clone(&self.game.program);
        program.try_twice(|attempt| self.ask_once(request, phase, Wait::UntilHang, attempt, monitor))
    }

    /// Has the process that last answered make sense of its reply.
    fn interpret<T>(&mut self, read: impl FnOnce(&mut Process) -> Result<T, Error>) -> Result<T, CallError> {
        let mut process = self.process.take().ok_or(CallError::Cancelled)?;
        let value = read(&mut process).map_err(|error| process.broke_protocol(error))?;
        self.process = Some(process);
        Ok(value)
    }

    fn play(&mut self, steps: &[&[PlayerInput]], order: Order, monitor: &mut Monitor) -> Result<(), CallError> {
        let reply = match self.try_batch(steps, &order, monitor)? {
            Some(reply) => reply,
            None => self.play_one(steps[0], &order, monitor)?,
        };
        let mut batch: Batch = required(reply, "run", Phase::Step)?;
        self.game.program.note_warnings(std::mem::take(&mut batch.warnings));
        let key = self.route.key();
        self.ahead = self.interpret(|process| ReadAhead::of(batch, order, key, steps, process))?;
        Ok(())
    }

    /// `None` where the steps must be played one at a time.
    fn try_batch(
        &mut self,
        steps: &[&[PlayerInput]],
        order: &Order,
        monitor: &mut Monitor,
    ) -> Result<Option<Reply<Batch>>, CallError> {
        if steps.len() == 1 || self.retracing.is_some() {
            return Ok(None);
        }
        let request = self.game.run_request(steps, order.gather.clone());
        let wait = Wait::Unwatched(self.game.batch_timeout().min(monitor.hang_timeout));
        match self.ask_once(&request, Phase::Step, wait, Attempt::First, monitor) {
            Err(CallError::Fault(fault)) => {
                self.retracing = Some((steps.len(), *fault));
                Ok(None)
            }
            result => result.map(Some),
        }
    }

    fn play_one(
        &mut self,
        inputs: &[PlayerInput],
        order: &Order,
        monitor: &mut Monitor,
    ) -> Result<Reply<Batch>, CallError> {
        // It is drawn by a request of its own, so that a death in `draw` is not blamed on the step.
        let request = self.game.run_request(&[inputs], Gather { scene: false, ..order.gather.clone() });
        let began = self.process.is_some().then(Instant::now);
        let reply = self.ask(&request, Phase::Step, monitor)?;
        self.game.note_step(began.map_or(Duration::ZERO, |began| began.elapsed()));
        match self.retracing.take() {
            Some((1, fault)) if fault.cause == Cause::Death => self.game.program.note_stray_death(fault),
            Some((left @ 2.., fault)) => self.retracing = Some((left - 1, fault)),
            _ => {}
        }
        Ok(reply)
    }
}

impl Instance for ChildInstance {
    fn prepare(
        &mut self,
        upcoming: Upcoming<'_, '_>,
        options: BatchOptions<'_>,
        monitor: &mut Monitor,
    ) -> Result<u32, CallError> {
        let description = &self.game.description;
        // It must not run ahead of the question what it offers, which follows each scene.
        let is_asked_each_tick = options.scenes && !description.commands.is_empty() && !description.batches_offers;
        let steps: Vec<_> = upcoming.take(if is_asked_each_tick { 1 } else { MAX_BATCH_TICKS }).collect();
        let order = Order::new(options, self.game.description.hashes);
        match self.ahead.covers(&order, self.route.key(), &steps) {
            0 => self.play(&steps, order, monitor).map(|()| self.ahead.len()),
            covered => Ok(covered),
        }
    }

    fn has_run_ahead(&self) -> bool {
        !self.ahead.is_empty()
    }

    fn step(&mut self, inputs: &[PlayerInput], _: Observation, _: &mut Monitor) -> Result<(), CallError> {
        let played = self.ahead.next().ok_or(CallError::Cancelled)?;
        self.now = played.map_err(|fault| CallError::Fault(Box::new(fault)))?;
        self.route.add_step(inputs);
        Ok(())
    }

    fn apply(&mut self, change: &Change, monitor: &mut Monitor) -> Result<(), CallError> {
        required::<()>(self.ask(&self.game.edit_request(change)?, Phase::Edit, monitor)?, "edit", Phase::Edit)?;
        self.route.add_edit(change);
        self.setup.absorb(change);
        self.now = PlayedTick::default();
        Ok(())
    }

    fn load_state(&mut self, monitor: &mut Monitor) -> Result<(), CallError> {
        if self.now.view.is_none() {
            let WireValue(view) = required(self.ask(&Request::View, Phase::Serde, monitor)?, "view", Phase::Serde)?;
            self.now.view = Some(PlayedView::Tree(view));
        }
        Ok(())
    }

    fn state(&self) -> &dyn Inspect {
        &self.now
    }

    fn log(&self) -> &TickLog {
        &self.now.log
    }

    fn checksum(&mut self, version: HashVersion, monitor: &mut Monitor) -> Result<u64, CallError> {
        if let Some((_, checksum)) = self.now.checksum.filter(|(known, _)| *known == version) {
            return Ok(checksum);
        }
        if !self.game.description.hashes {
            self.load_state(monitor)?;
            let hash = |tree: &Value| state_hash(tree, &self.game.hash_rules, version);
            return Ok(match &self.now.view {
                Some(PlayedView::Tree(tree)) => hash(tree),
                _ => hash(&self.now.tree()),
            });
        }
        let reply = self.ask(&Request::Checksum { hash: version.name().to_owned() }, Phase::Serde, monitor)?;
        required(reply, "checksum", Phase::Serde).map(|Decimal(checksum)| checksum)
    }

    fn draw(&mut self, scene: &mut Scene, monitor: &mut Monitor) -> Result<(), CallError> {
        if let Some((drawn, images)) = self.now.scene.take() {
            return Ok(drawn.draw_into(scene, &images)?);
        }
        if let Some((bytes, images)) = self.take_packed_scene() {
            return Ok(Packed::checked(bytes)?.decode::<WireScene>()?.draw_into(scene, &images)?);
        }
        if self.game.cannot_draw.load(Ordering::Relaxed) {
            return Ok(());
        }
        let visible = scene.visible().map(|(least, greatest)| [least.x, least.y, greatest.x, greatest.y]);
        let reply = self.ask(&Request::Draw { tick: scene.tick().0, visible }, Phase::Draw, monitor);
        if reply.is_err() {
            // That is what ended the batch.
            self.retracing = None;
        }
        let Some(drawn) = optional(reply?, Phase::Draw)? else {
            self.game.cannot_draw.store(true, Ordering::Relaxed);
            return Ok(());
        };
        self.interpret(|process| {
            with_images(drawn, process).and_then(|(drawn, images)| drawn.draw_into(scene, &images))
        })
    }

    fn can_draw_now(&self) -> bool {
        let was_brought = self.now.scene.is_some() || self.now.packed_scene.is_some();
        was_brought || self.ahead.is_empty() || self.game.cannot_draw.load(Ordering::Relaxed)
    }

    fn take_packed_scene(&mut self) -> Option<(Vec<u8>, Images)> {
        self.now.packed_scene.take()
    }

    fn offered_commands(&mut self, monitor: &mut Monitor) -> Result<Vec<String>, CallError> {
        if self.game.description.commands.is_empty() {
            return Ok(Vec::new());
        }
        if let Some(offers) = self.now.offers.take() {
            return Ok(offers);
        }
        Ok(optional(self.ask(&Request::OfferCommands, Phase::Draw, monitor)?, Phase::Draw)?.unwrap_or_default())
    }

    fn copy(&mut self, monitor: &mut Monitor) -> Result<Box<dyn InstanceSnapshot>, CallError> {
        self.game.info.check_restores()?;
        let start = Start { snapshot: Some(SavedState { view: None, ..self.save(monitor)? }), ..self.setup.clone() };
        // A replay now need go no further back.
        self.route = Route::new(start.clone());
        Ok(Box::new(ChildSnapshot { game: Arc::clone(&self.game), start }))
    }

    fn save(&mut self, monitor: &mut Monitor) -> Result<SavedState, CallError> {
        let saved: Option<WireSavedState> = optional(self.ask(&Request::Save, Phase::Serde, monitor)?, Phase::Serde)?;
        match saved {
            Some(saved) => Ok(saved.into_saved(self.setup.seed)?),
            None if self.game.info.restores => Err(unsupported("save")),
            None => {
                self.load_state(monitor)?;
                Ok(SavedState::of_view(CborValue::of(&self.now.tree())?, self.setup.seed))
            }
        }
    }
}

impl Drop for ChildInstance {
    fn drop(&mut self) {
        self.release_process();
    }
}

struct ChildSnapshot {
    game: Arc<ChildGame>,
    start: Start,
}

impl InstanceSnapshot for ChildSnapshot {
    fn restore(&self, monitor: &mut Monitor) -> Result<Box<dyn Instance>, CallError> {
        ChildInstance::create(&self.game, self.start.clone(), Observation::Off, monitor)
    }

    fn size_bytes(&self) -> usize {
        size_of::<Self>() + self.start.snapshot.as_ref().map_or(0, |saved| saved.state.bytes().len())
    }
}
