//! The game's own systems. Each is wrapped, to reach the random streams from any thread and to be a stage of the
//! determinism check.

use std::any::TypeId;
use std::collections::HashSet;

use bevy::ecs::change_detection::{CheckChangeTicks, Tick};
use bevy::ecs::query::FilteredAccessSet;
use bevy::ecs::schedule::{InternedScheduleLabel, InternedSystemSet, SystemKey, SystemWithAccess};
use bevy::ecs::system::{RunSystemError, SystemStateFlags};
use bevy::ecs::world::DeferredWorld;
use bevy::ecs::world::unsafe_world_cell::UnsafeWorldCell;
use bevy::prelude::*;

use crate::simulation::Role;
use crate::types;
use crate::view::{Census, Occasion, View};

#[derive(Clone, Default)]
pub struct GameSystems(HashSet<(InternedScheduleLabel, SystemKey)>);

impl GameSystems {
    pub fn all(world: &World) -> Self {
        let schedules = world.resource::<Schedules>().iter().map(|(_, schedule)| schedule);
        Self(schedules.flat_map(|schedule| keys(schedule).map(|key| (schedule.label(), key))).collect())
    }

    /// Wraps those that are neither Bevy's nor among `earlier`.
    pub fn adopt(world: &mut World, earlier: &Self, role: &Role) -> Self {
        let mut adopted = HashSet::new();
        for (label, key) in &Self::all(world).0 - &earlier.0 {
            let mut schedules = world.resource_mut::<Schedules>();
            let Some(slot) = schedules.entry(label).graph_mut().systems.get_mut(key) else { continue };
            if types::is_engine(&slot.name()) {
                continue;
            }
            let stage = format!("`{}` in {label:?}", types::short_name(&slot.name()));
            let inner = std::mem::replace(slot, SystemWithAccess::new(Box::new(ApplyDeferred)));
            *slot = SystemWithAccess::new(Box::new(GameSystem { inner, stage, role: role.clone() }));
            adopted.insert((label, key));
        }
        Self(adopted)
    }

    pub fn contains(&self, label: InternedScheduleLabel, key: SystemKey) -> bool {
        self.0.contains(&(label, key))
    }
}

pub fn keys(schedule: &Schedule) -> impl Iterator<Item = SystemKey> {
    schedule.graph().systems.iter().map(|(key, ..)| key)
}

struct GameSystem {
    inner: SystemWithAccess,
    stage: String,
    role: Role,
}

impl System for GameSystem {
    type In = ();
    type Out = ();

    unsafe fn run_unsafe(&mut self, (): (), world: UnsafeWorldCell) -> Result<(), RunSystemError> {
        // SAFETY: the caller's promises are about the access that `initialize` returned, which is the inner system's.
        self.role.with_streams(|| unsafe { self.inner.run_unsafe((), world) })
    }

    /// The single-threaded executor calls this one.
    fn run_without_applying_deferred(&mut self, (): (), world: &mut World) -> Result<(), RunSystemError> {
        let result = self.role.with_streams(|| self.inner.run_without_applying_deferred((), world));
        report_stage(&self.stage, world);
        result
    }

    fn apply_deferred(&mut self, world: &mut World) {
        self.role.with_streams(|| self.inner.apply_deferred(world));
        if self.has_deferred() {
            report_stage(format_args!("the commands of {}", self.stage), world);
        }
    }

    fn name(&self) -> DebugName {
        self.inner.name()
    }

    fn system_type(&self) -> TypeId {
        self.inner.system_type()
    }

    fn flags(&self) -> SystemStateFlags {
        self.inner.flags()
    }

    fn queue_deferred(&mut self, world: DeferredWorld) {
        self.inner.queue_deferred(world);
    }

    fn initialize(&mut self, world: &mut World) -> FilteredAccessSet {
        self.role.with_streams(|| self.inner.initialize(world))
    }

    fn check_change_tick(&mut self, check: CheckChangeTicks) {
        self.inner.check_change_tick(check);
    }

    fn default_system_sets(&self) -> Vec<InternedSystemSet> {
        self.inner.default_system_sets()
    }

    fn get_last_run(&self) -> Tick {
        self.inner.get_last_run()
    }

    fn set_last_run(&mut self, last_run: Tick) {
        self.inner.set_last_run(last_run);
    }
}

fn report_stage(name: impl std::fmt::Display, world: &mut World) {
    // During startup it is not yet known what is cosmetic, so each stage gets a census of its own.
    let mut has_own_census = false;
    let is_starting = &mut has_own_census;
    let lent = &mut *world;
    tickscope::report_stage(name, move || {
        *is_starting = !lent.contains_resource::<Census>();
        if *is_starting {
            let census = Census::new(lent, default(), &default());
            lent.insert_resource(census);
        }
        Census::update(lent, Occasion::Stage);
        let lent: &World = lent;
        View::of(lent)
    });
    if has_own_census {
        world.remove_resource::<Census>();
    }
}
