//! Which components and resources are gameplay.
//!
//! The game's own types are, and `Transform` and `ChildOf`. One that only frames change and no tick reads, such as an
//! animation's timer, is *cosmetic*: it depends on the frame rate, and cannot affect a tick.

use std::any::TypeId;
use std::collections::BTreeSet;

use bevy::ecs::archetype::Archetype;
use bevy::ecs::component::{ComponentId, ComponentInfo};
use bevy::ecs::resource::IS_RESOURCE;
use bevy::prelude::*;
use bevy::reflect::TypeRegistry;

use crate::checks::{self, Usage};
use crate::simulation::{Role, Simulation};
use crate::states::GameStates;
use crate::types::{self, Reflected};

/// An entity that has one of these is part of the presentation, whatever else it has.
const PRESENTATION: [&str; 6] = ["Camera", "Node", "Observer", "PlaybackSettings", "Window", "GamepadSettings"];

/// A physics plugin has dozens of components. These are shown even if the game's systems never read them.
const MOTION: [&str; 5] = ["Position", "Rotation", "Velocity", "LinearVelocity", "AngularVelocity"];

/// What is shown of the entities of one archetype.
pub struct Layout {
    pub values: Vec<(&'static str, Reflected)>,
    /// Components with no data, which need no reflection.
    pub markers: Vec<(&'static str, ComponentId)>,
    /// All the game's own components, any of which may name the entity.
    pub own: Vec<(&'static str, ComponentId)>,
}

/// Sorts types into shown and left out, and remembers what to tell the user.
#[derive(Default)]
pub struct Sorter {
    usage: Usage,
    ignored: Vec<TypeId>,
    game_crate: &'static str,
    /// A trace is never compared with a replay, and a game that has no ticks must not pass for want of a view.
    shows_all: bool,
    told: BTreeSet<String>,
    unreflected: BTreeSet<String>,
    cosmetic: BTreeSet<String>,
    changed_by_frames: BTreeSet<String>,
}

enum Verdict {
    Marker,
    Value(Reflected),
    Cosmetic,
    LeftOut,
}

pub fn is_shown_type(info: &ComponentInfo) -> bool {
    let is_placement = [TypeId::of::<Transform>(), TypeId::of::<ChildOf>()].map(Some).contains(&info.type_id());
    is_placement || !types::is_engine(&info.name())
}

impl Sorter {
    pub fn new(simulation: &Simulation, usage: Usage) -> Self {
        let options = &simulation.options;
        let ignored = options.ignored.iter().copied().chain(options.tuning.as_ref().map(|tuning| tuning.id)).collect();
        let shows_all = matches!(simulation.role, Role::Traced(_)) || !usage.has_ticks();
        Self { usage, ignored, game_crate: options.game_crate, shows_all, ..default() }
    }

    /// States first, and then by name.
    pub fn resources(&mut self, world: &World, states: &GameStates) -> Vec<(&'static str, Reflected)> {
        let registry = world.resource::<AppTypeRegistry>().read();
        let simulation = world.resource::<Simulation>();
        let mut shown = Vec::new();
        for state in &states.all {
            match &state.current {
                Some(current) => shown.push((state.name, current.clone())),
                None => drop(self.unreflected.insert(format!("`{}`", state.name))),
            }
        }
        // Not those of a plugin that only the window has.
        let is_games = |id| simulation.types.contains(&id) || self.usage.is_named(id);
        let is_resource = |info: &ComponentInfo| info.required_components().iter_ids().any(|id| id == IS_RESOURCE);
        let candidates = world.components().iter_registered().filter(|info| is_resource(info) && is_games(info.id()));
        for (name, info) in by_name(candidates) {
            if let Verdict::Value(reflected) = self.judge(info, None, &registry) {
                shown.push((unused_name(name, &shown), reflected));
            }
        }
        shown
    }

    /// `None` where the entities are not gameplay.
    pub fn layout(&mut self, world: &World, archetype: &Archetype) -> Option<Layout> {
        let components = || archetype.iter_components().filter_map(|id| world.components().get_info(id));
        let is_presentation = |info: &ComponentInfo| {
            types::is_engine(&info.name()) && PRESENTATION.contains(&&*types::short_name(&info.name()))
        };
        if archetype.contains(IS_RESOURCE) || components().any(is_presentation) {
            return None;
        }
        let is_own = |info: &&ComponentInfo| {
            let path = info.name();
            !types::is_engine(&path) && !types::is_library(&path, self.game_crate) && !self.is_ignored(info)
        };
        let own: Vec<_> =
            by_name(components().filter(is_own)).into_iter().map(|(name, info)| (name, info.id())).collect();
        let is_simulated = components().any(|info| self.is_motion(info));
        if own.is_empty() && !is_simulated && !self.is_actor(world, archetype) {
            return None;
        }

        let registry = world.resource::<AppTypeRegistry>().read();
        let mut layout = Layout { values: Vec::new(), markers: Vec::new(), own };
        let mut is_partly_cosmetic = false;
        for (name, info) in by_name(components()) {
            match self.judge(info, Some(archetype), &registry) {
                Verdict::Marker => layout.markers.push((name, info.id())),
                Verdict::Value(reflected) => layout.values.push((unused_name(name, &layout.values), reflected)),
                Verdict::Cosmetic => is_partly_cosmetic = true,
                Verdict::LeftOut => {}
            }
        }
        // Such as a spark, which frames move and then despawn.
        let own_ids: Vec<_> = layout.own.iter().map(|(_, id)| *id).collect();
        let is_for_show = is_partly_cosmetic && !is_simulated && !self.usage.ticks_query(archetype, &own_ids);
        (!is_for_show).then_some(layout)
    }

    /// For an entity with none of the game's components. A child is taken for a part of a loaded model.
    fn is_actor(&self, world: &World, archetype: &Archetype) -> bool {
        let held = |id: Option<ComponentId>| id.filter(|id| archetype.contains(*id));
        let Some(transform) = held(world.component_id::<Transform>()) else { return false };
        let is_named = held(world.component_id::<Name>()).is_some();
        held(world.component_id::<ChildOf>()).is_none() && (is_named || self.usage.ticks_write(transform, archetype))
    }

    fn is_motion(&self, info: &ComponentInfo) -> bool {
        types::is_library(&info.name(), self.game_crate) && MOTION.contains(&&*types::short_name(&info.name()))
    }

    /// Its workings, which may hold timings.
    fn is_librarys_own(&self, info: &ComponentInfo) -> bool {
        let is_librarys = !types::is_engine(&info.name()) && types::is_library(&info.name(), self.game_crate);
        is_librarys && !self.is_motion(info) && !self.usage.is_named(info.id())
    }

    fn is_ignored(&self, info: &ComponentInfo) -> bool {
        info.type_id().is_some_and(|id| self.ignored.contains(&id))
    }

    fn judge(&mut self, info: &ComponentInfo, on: Option<&Archetype>, registry: &TypeRegistry) -> Verdict {
        if !is_shown_type(info) || self.is_ignored(info) || self.is_librarys_own(info) {
            return Verdict::LeftOut;
        }
        let name = format!("`{}`", types::short_name(&info.name()));
        let writers: Vec<_> = self.usage.frame_writers(info.id(), on).map(|system| system.changing(info)).collect();
        if !self.shows_all && !writers.is_empty() {
            if !self.usage.ticks_use(info.id(), on) {
                // Frames very often place what ticks move, and nothing is lost by that.
                self.cosmetic.extend((!types::is_engine(&info.name())).then_some(name));
                return Verdict::Cosmetic;
            }
            self.changed_by_frames.extend(writers);
        }
        if info.layout().size() == 0 {
            return Verdict::Marker;
        }
        Reflected::of(info, registry).map(Verdict::Value).unwrap_or_else(|| {
            self.unreflected.insert(name);
            Verdict::LeftOut
        })
    }

    /// Each type or system is named once.
    pub fn tell(&mut self, world: &mut World) {
        let mut news = |found: &mut BTreeSet<String>| -> BTreeSet<String> {
            std::mem::take(found).into_iter().filter(|item| self.told.insert(item.clone())).collect()
        };
        checks::warn_of_frame_gameplay(world, news(&mut self.changed_by_frames));
        let advice = "Derive Reflect for them, and register those that are generic; or `.ignore::<T>()` them.";
        checks::warn_of(world, "Not shown or checked, for want of reflection", news(&mut self.unreflected), advice);
        let advice = "If they are gameplay, change them in FixedUpdate; if not, `.ignore::<T>()` them.";
        checks::warn_of(world, "Not shown or checked, as only frames change them", news(&mut self.cosmetic), advice);
    }
}

/// Ids differ between a window and a headless copy, so nothing may follow their order.
fn by_name<'a>(infos: impl Iterator<Item = &'a ComponentInfo>) -> Vec<(&'static str, &'a ComponentInfo)> {
    let mut named: Vec<_> = infos.map(|info| (types::field_name(&info.name()), info)).collect();
    named.sort_by_cached_key(|(name, info)| (*name, info.name().to_string()));
    named
}

/// For types of the same name in two modules.
pub fn unused_name<T>(name: &'static str, used: &[(&'static str, T)]) -> &'static str {
    if used.iter().any(|(own, _)| *own == name) { unused_name(types::intern(&format!("{name}_")), used) } else { name }
}
