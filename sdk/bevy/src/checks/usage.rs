//! What the game's systems read and write, in ticks and in frames.

use bevy::ecs::archetype::Archetype;
use bevy::ecs::component::{ComponentId, ComponentInfo};
use bevy::ecs::query::{FilteredAccess, FilteredAccessSet};
use bevy::ecs::schedule::{InternedScheduleLabel, ScheduleLabel};
use bevy::prelude::*;

use crate::simulation::Simulation;
use crate::{systems, types};

#[derive(Default)]
pub struct Usage {
    pub ticks: Vec<SystemAccess>,
    frames: Vec<SystemAccess>,
}

pub struct SystemAccess {
    pub name: String,
    pub is_librarys: bool,
    schedule: InternedScheduleLabel,
    /// With that of its run conditions.
    access: FilteredAccessSet,
}

impl Usage {
    /// Before these schedules have first run, when Bevy moves their systems out of reach.
    pub fn of(world: &mut World, fixed: &[InternedScheduleLabel]) -> Self {
        let mut frame = world.resource::<Simulation>().frame.clone();
        frame.retain(|label| *label != StateTransition.intern());
        let mut read = |labels: &[_]| labels.iter().flat_map(|label| systems_of(world, *label)).collect();
        Self { ticks: read(fixed), frames: read(&frame) }
    }

    pub fn has_ticks(&self) -> bool {
        self.ticks.iter().any(|system| !system.is_librarys)
    }

    /// `on` is `None` for a resource.
    pub fn frame_writers<'a>(
        &'a self,
        id: ComponentId,
        on: Option<&'a Archetype>,
    ) -> impl Iterator<Item = &'a SystemAccess> {
        self.frames.iter().filter(move |system| system.parameters(on).any(|own| own.access().has_write(id)))
    }

    pub fn ticks_use(&self, id: ComponentId, on: Option<&Archetype>) -> bool {
        self.ticks.iter().any(|system| system.parameters(on).any(|own| own.access().has_read(id)))
    }

    pub fn ticks_write(&self, id: ComponentId, on: &Archetype) -> bool {
        self.ticks.iter().any(|system| system.parameters(Some(on)).any(|own| own.access().has_write(id)))
    }

    /// Whether a tick has a query that these entities match by more than Bevy's components.
    pub fn ticks_query(&self, archetype: &Archetype, game_components: &[ComponentId]) -> bool {
        let mut queries = self.ticks.iter().flat_map(|system| system.parameters(Some(archetype)));
        queries.any(|query| query.with_filters().any(|id| game_components.contains(&id)))
    }

    /// Whether a system that the game's author wrote has it as a parameter.
    pub fn is_named(&self, id: ComponentId) -> bool {
        self.ticks.iter().chain(&self.frames).any(|system| !system.is_librarys && system.names(id))
    }
}

impl SystemAccess {
    pub fn only_reads_by_name(&self, id: ComponentId) -> bool {
        self.names(id) && !self.access.combined_access().has_write(id)
    }

    /// For a warning.
    pub fn changing(&self, what: &ComponentInfo) -> String {
        format!("`{}` in {:?} changes `{}`", self.name, self.schedule, types::short_name(&what.name()))
    }

    /// Unlike a system that reads the whole world.
    pub fn names(&self, id: ComponentId) -> bool {
        let named = |own: &FilteredAccess| own.access().try_reads_and_writes().is_ok_and(|ids| ids.contains(id));
        self.access.filtered_accesses().iter().any(named)
    }

    /// Those that can reach the archetype, or a resource.
    fn parameters<'a>(&'a self, on: Option<&'a Archetype>) -> impl Iterator<Item = &'a FilteredAccess> {
        let reaches = move |own: &&FilteredAccess| match on {
            None => own.access().try_reads_and_writes().is_ok(),
            Some(archetype) => own.filter_sets().iter().any(|filter| {
                filter.with().iter().all(|id| archetype.contains(id))
                    && !filter.without().iter().any(|id| archetype.contains(id))
            }),
        };
        self.access.filtered_accesses().iter().filter(reaches)
    }
}

fn systems_of(world: &mut World, label: InternedScheduleLabel) -> Vec<SystemAccess> {
    let own = world.resource::<Simulation>().systems.clone();
    let game_crate = world.resource::<Simulation>().options.game_crate;
    let found = world.try_schedule_scope(label, |world, schedule| {
        let keys: Vec<_> = systems::keys(schedule).filter(|key| own.contains(label, *key)).collect();
        let graph = schedule.graph_mut();
        graph.initialize(world);
        let read = |key| {
            let system = graph.systems.get_mut(key)?;
            let name = types::short_name(&system.name());
            let is_librarys = types::is_library(&system.name(), game_crate);
            // Nothing else gives a system's access. Initialising it again keeps its state.
            let mut access = system.initialize(world);
            for condition in graph.systems.get_conditions(key).unwrap_or_default() {
                access.extend(condition.access.clone());
            }
            Some(SystemAccess { name, is_librarys, schedule: label, access })
        };
        keys.into_iter().filter_map(read).collect()
    });
    found.unwrap_or_default()
}
