//! A replay-only game at some tick, which is played only when the view cache cannot answer.

mod drawing;

use super::ReplayOnlyBackend;
use super::links::{Link, MAX_STRETCH_TICKS, follow_some, keys_along, links_of, step_live};
use super::pictures::PICTURE_SPACING;
use super::view_cache::{CachedTick, NewTick, ViewCache};
use crate::base::Tick;
use crate::game::scene::Scene;
use crate::game::{Observation, PlayerInput, TickLog};
use crate::inspect::{CborValue, HashVersion, Inspect, Packed, Projection, Value, pack};
use crate::protocol::{Images, WireScene};
use crate::sim::{
    BatchOptions, CallError, Cause, Change, Instance, InstanceSnapshot, Monitor, Phase, Route, RouteKey, SavedState,
    Upcoming, guard,
};

/// A stretch this short is the user's stepping or playing, which is worth caching for a step back.
const SHORT_STRETCH_TICKS: usize = 8;

pub struct LazyInstance {
    backend: ReplayOnlyBackend,
    route: Route,
    tick: u32,
    /// Where the route was at its last round tick.
    round_key: RouteKey,
    /// At the end of the route.
    live: Option<Box<dyn Instance>>,
    /// What the cache has of this tick, once it has been read.
    cached: Option<ShownTick>,
    /// Whether this tick's log is wanted.
    observation: Observation,
    plan: Plan,
}

struct ShownTick {
    view: Packed,
    log: TickLog,
}

/// How the prepared steps are taken.
#[derive(Clone, Copy)]
enum Plan {
    /// Nothing is read of them.
    Skip,
    ReadFromCache,
    Play,
    PlayAndCache,
}

impl LazyInstance {
    pub fn new(backend: &ReplayOnlyBackend, route: Route) -> Self {
        Self {
            backend: backend.clone(),
            round_key: route.key(),
            route,
            tick: 0,
            live: None,
            cached: None,
            observation: Observation::Off,
            plan: Plan::Play,
        }
    }

    pub fn begin(&mut self, log: Observation, monitor: &mut Monitor) -> Result<(), CallError> {
        self.observation = log;
        if self.read_cache()? {
            return Ok(());
        }
        let is_cached = self.views().is_some();
        let log = if is_cached { Observation::WithVisualLog } else { log };
        self.live = Some(self.backend.game.start(&self.route.start, log, monitor)?);
        if is_cached { self.fill_cache(monitor) } else { Ok(()) }
    }

    fn views(&self) -> Option<&ViewCache> {
        self.backend.views.as_deref()
    }

    fn cached_tick(&self) -> Option<(&ViewCache, CachedTick)> {
        let views = self.views()?;
        Some((views, views.get(self.route.key())?))
    }

    /// False if the cache does not have this tick.
    fn read_cache(&mut self) -> Result<bool, CallError> {
        if self.cached.is_none()
            && let Some((views, tick)) = self.cached_tick()
        {
            let view = views.view(&tick).map_err(CallError::Failed)?;
            let log = views.log(&tick, self.observation).map_err(CallError::Failed)?;
            self.cached = Some(ShownTick { view, log });
        }
        Ok(self.cached.is_some())
    }

    fn fill_cache(&mut self, monitor: &mut Monitor) -> Result<(), CallError> {
        let Some(views) = self.backend.views.clone() else { return Ok(()) };
        let key = self.route.key();
        let tick = Tick(self.tick);
        let mut new = self.with_live(monitor, |live, monitor| {
            live.load_state(monitor)?;
            Ok(NewTick::undrawn(live.checksum(HashVersion::NEWEST, monitor)?, live.state().pack(), live.log()))
        })?;
        let has_picture = self.backend.info.has_picture;
        let is_drawn = views.keeps_scenes() && (!has_picture || self.tick.is_multiple_of(PICTURE_SPACING));
        if let Some(live) = self.live.as_deref_mut().filter(|live| is_drawn && live.can_draw_now()) {
            let draw = || {
                if has_picture {
                    return drawing::keep_picture(live, &views, key, &mut Scene::new(tick, None), monitor);
                }
                let (scene, images) = packed_scene(live, tick, monitor)?;
                new.offered_commands = live.offered_commands(monitor)?;
                new.scene = views.keep_images(images).then_some(scene);
                Ok(())
            };
            // A failure is met again, and reported, when the tick is drawn for the user.
            match guard(Phase::Draw, draw) {
                Ok(Err(CallError::Fault(fault))) if matches!(fault.cause, Cause::Death | Cause::Hang) => {
                    views.stop_drawing()
                }
                Ok(Err(error @ (CallError::Cancelled | CallError::Failed(_)))) => return Err(error),
                _ => {}
            }
        }
        views.insert(key, new);
        Ok(())
    }

    /// A copy that fails or panics is dropped, and so never paused.
    fn with_live<T>(
        &mut self,
        monitor: &mut Monitor,
        work: impl FnOnce(&mut dyn Instance, &mut Monitor) -> Result<T, CallError>,
    ) -> Result<T, CallError> {
        let mut live = match self.live.take() {
            Some(live) => live,
            None => self.catch_up(&links_of(&self.route), monitor)?,
        };
        let value = work(&mut *live, monitor)?;
        self.live = Some(live);
        Ok(value)
    }

    /// A live copy that has followed `links`, which are the route's or the first of them.
    fn catch_up(&self, links: &[Link<'_>], monitor: &mut Monitor) -> Result<Box<dyn Instance>, CallError> {
        let keys = keys_along(&self.route, links);
        let (mut reached, mut live) = match self.backend.paused.take_furthest(&keys) {
            Some(paused) => paused,
            None => (0, self.backend.game.start(&self.route.start, Observation::Off, monitor)?),
        };
        tracing::debug!(steps = links.len() - reached, "replaying a replay-only game");
        while reached < links.len() {
            if monitor.is_cancelled() {
                self.backend.paused.add(keys[reached], live);
                return Err(CallError::Cancelled);
            }
            reached += follow_some(&mut *live, &links[reached..], monitor)?;
        }
        Ok(live)
    }

    fn pause_live(&mut self) {
        if let Some(live) = self.live.take().filter(|live| !live.has_run_ahead()) {
            self.backend.paused.add(self.route.key(), live);
        }
    }

    /// Whether the cache has the first of the steps, and for how many of them that stays so.
    fn cached_stretch(&self, steps: &[&[PlayerInput]]) -> (bool, usize) {
        let Some(views) = self.views() else { return (false, steps.len()) };
        let mut key = self.route.key();
        let mut are_cached = steps.iter().map(|inputs| {
            key = key.after_step(inputs);
            views.checksum(key).is_some()
        });
        let is_first_cached = are_cached.next() == Some(true);
        (is_first_cached, 1 + are_cached.take_while(|is_cached| *is_cached == is_first_cached).count())
    }
}

impl Instance for LazyInstance {
    fn prepare(
        &mut self,
        upcoming: Upcoming<'_, '_>,
        options: BatchOptions<'_>,
        monitor: &mut Monitor,
    ) -> Result<u32, CallError> {
        let steps: Vec<_> = upcoming.take(MAX_STRETCH_TICKS).collect();
        let (is_cached, count) = self.cached_stretch(&steps);
        let is_observed = options.log.is_on();
        if is_cached && options.checksum.is_none_or(|version| version == HashVersion::NEWEST) {
            let is_read = is_observed || options.paths != Some(Projection::NONE);
            self.plan = if is_read { Plan::ReadFromCache } else { Plan::Skip };
            return Ok(count as u32);
        }
        // A search for a few paths is several times as fast as filling the cache.
        let is_search = options.paths.is_some() && options.checksum.is_none() && steps.len() > SHORT_STRETCH_TICKS;
        let fills_cache = is_observed && !is_search && self.views().is_some_and(ViewCache::has_room);
        self.plan = if fills_cache { Plan::PlayAndCache } else { Plan::Play };
        let has_picture = self.backend.info.has_picture;
        // The batch must end on a round tick, for its picture to be taken there.
        let until_round = (PICTURE_SPACING - self.tick % PICTURE_SPACING) as usize;
        let count = if fills_cache && has_picture { count.min(until_round) } else { count };
        let scenes = !has_picture && self.views().is_some_and(ViewCache::keeps_scenes);
        let everything =
            BatchOptions { log: Observation::WithVisualLog, checksum: Some(HashVersion::NEWEST), paths: None, scenes };
        let options = if fills_cache { everything } else { options };
        let prepared = self
            .with_live(monitor, |live, monitor| live.prepare(&mut steps[..count].iter().copied(), options, monitor))?;
        Ok(prepared.min(count as u32))
    }

    fn has_run_ahead(&self) -> bool {
        self.live.as_ref().is_some_and(|live| live.has_run_ahead())
    }

    fn step(&mut self, inputs: &[PlayerInput], log: Observation, monitor: &mut Monitor) -> Result<(), CallError> {
        match self.plan {
            Plan::Skip | Plan::ReadFromCache => self.pause_live(),
            Plan::Play => self.with_live(monitor, |live, monitor| step_live(live, inputs, log, monitor))?,
            Plan::PlayAndCache => {
                self.with_live(monitor, |live, monitor| step_live(live, inputs, Observation::WithVisualLog, monitor))?
            }
        }
        self.route.add_step(inputs);
        self.tick += 1;
        if self.tick.is_multiple_of(PICTURE_SPACING) {
            self.round_key = self.route.key();
        }
        self.observation = log;
        self.cached = None;
        match self.plan {
            Plan::Skip | Plan::Play => Ok(()),
            Plan::ReadFromCache => self.load_state(monitor),
            Plan::PlayAndCache => self.fill_cache(monitor),
        }
    }

    /// Without a live copy the edit waits, because the cache may have the ticks that follow it.
    fn apply(&mut self, change: &Change, monitor: &mut Monitor) -> Result<(), CallError> {
        if self.live.is_some() {
            self.with_live(monitor, |live, monitor| live.apply(change, monitor))?;
        }
        self.route.add_edit(change);
        self.cached = None;
        Ok(())
    }

    fn load_state(&mut self, monitor: &mut Monitor) -> Result<(), CallError> {
        if self.read_cache()? { Ok(()) } else { self.with_live(monitor, |live, monitor| live.load_state(monitor)) }
    }

    fn state(&self) -> &dyn Inspect {
        match (&self.cached, &self.live) {
            (Some(cached), _) => &cached.view,
            (None, Some(live)) => live.state(),
            (None, None) => &Value::Null,
        }
    }

    fn log(&self) -> &TickLog {
        match (&self.cached, &self.live) {
            (Some(cached), _) => &cached.log,
            (None, Some(live)) => live.log(),
            (None, None) => TickLog::EMPTY,
        }
    }

    fn checksum(&mut self, version: HashVersion, monitor: &mut Monitor) -> Result<u64, CallError> {
        match self.views().filter(|_| version == HashVersion::NEWEST).and_then(|views| views.checksum(self.route.key()))
        {
            Some(checksum) => Ok(checksum),
            None => self.with_live(monitor, |live, monitor| live.checksum(version, monitor)),
        }
    }

    fn draw(&mut self, scene: &mut Scene, monitor: &mut Monitor) -> Result<(), CallError> {
        if let Some(views) = self.backend.views.clone().filter(|_| self.backend.info.has_picture) {
            return self.draw_picture(&views, scene, monitor);
        }
        if let Some((views, tick)) = self.cached_tick()
            && let Some(cached) = views.scene(&tick).map_err(CallError::Failed)?
        {
            return Ok(cached.draw_into(scene, &views.images())?);
        }
        self.with_live(monitor, |live, monitor| live.draw(scene, monitor))
    }

    fn offered_commands(&mut self, monitor: &mut Monitor) -> Result<Vec<String>, CallError> {
        if self.backend.info.has_picture && self.backend.game.command_names().is_empty() {
            return Ok(Vec::new());
        }
        match self.cached_tick().and_then(|(_, tick)| tick.offered_commands()) {
            Some(commands) => Ok(commands),
            None => self.with_live(monitor, |live, monitor| live.offered_commands(monitor)),
        }
    }

    #[cfg(feature = "window")]
    fn wake(&mut self, monitor: &mut Monitor) -> Result<(), CallError> {
        self.with_live(monitor, |_, _| Ok(()))
    }

    fn copy(&mut self, _: &mut Monitor) -> Result<Box<dyn InstanceSnapshot>, CallError> {
        let (route, bytes) = self.route.share();
        Ok(Box::new(RouteSnapshot {
            backend: self.backend.clone(),
            route,
            tick: self.tick,
            round_key: self.round_key,
            bytes,
        }))
    }

    fn save(&mut self, monitor: &mut Monitor) -> Result<SavedState, CallError> {
        self.load_state(monitor)?;
        Ok(SavedState::of_view(CborValue::of(&self.state().tree())?, self.route.start.seed))
    }
}

impl Drop for LazyInstance {
    fn drop(&mut self) {
        self.pause_live();
    }
}

struct RouteSnapshot {
    backend: ReplayOnlyBackend,
    route: Route,
    tick: u32,
    round_key: RouteKey,
    bytes: usize,
}

impl InstanceSnapshot for RouteSnapshot {
    fn restore(&self, _: &mut Monitor) -> Result<Box<dyn Instance>, CallError> {
        let mut instance = LazyInstance::new(&self.backend, self.route.clone());
        instance.tick = self.tick;
        instance.round_key = self.round_key;
        Ok(Box::new(instance))
    }

    fn size_bytes(&self) -> usize {
        self.bytes
    }
}

fn packed_scene(live: &mut dyn Instance, tick: Tick, monitor: &mut Monitor) -> Result<(Vec<u8>, Images), CallError> {
    if let Some(packed) = live.take_packed_scene() {
        return Ok(packed);
    }
    let mut scene = Scene::new(tick, None);
    live.draw(&mut scene, monitor)?;
    let (scene, images) = WireScene::without_pixels(&scene);
    Ok((pack(&scene), images))
}
