//! The game's `States`. They change at the start of a tick, and a change that a frame asked for, as a menu does, is
//! recorded as a command.

use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::{ComponentId, ComponentInfo};
use bevy::prelude::*;
use bevy::reflect::enums::{DynamicEnum, DynamicVariant, VariantInfo};
use bevy::reflect::serde::{TypedReflectDeserializer, TypedReflectSerializer};
use bevy::reflect::tuple::DynamicTuple;
use bevy::reflect::{TypeInfo, TypeRegistry};
use serde::de::DeserializeSeed;

use crate::checks::warn;
use crate::input::Command;
use crate::types::{self, Reflected};

#[derive(Resource, Default)]
pub struct GameStates {
    pub all: Vec<GameState>,
    /// When the transitions last ran, and when the last tick ended.
    transitions_ran: Tick,
    tick_ended: Tick,
}

pub struct GameState {
    pub name: &'static str,
    path: String,
    id: ComponentId,
    /// `None` without `Reflect`.
    pub current: Option<Reflected>,
    /// A computed state has none.
    next_id: Option<ComponentId>,
    /// Only if the game has registered the state.
    next: Option<Reflected>,
    /// What the last tick left in `NextState`.
    requested: Option<Box<dyn PartialReflect>>,
}

impl GameStates {
    pub fn find(world: &World) -> Self {
        let registry = world.resource::<AppTypeRegistry>().read();
        let components = || world.components().iter_registered();
        let state = |info: &ComponentInfo| {
            let path = types::wrapped_by("State", &info.name())?.to_owned();
            let next = components().find(|next| types::wrapped_by("NextState", &next.name()) == Some(&path));
            Some(GameState {
                name: types::field_name(&path),
                id: info.id(),
                current: Reflected::of_state(info, &registry),
                next_id: next.map(ComponentInfo::id),
                next: next.and_then(|next| Reflected::of(next, &registry)),
                requested: None,
                path,
            })
        };
        let mut all: Vec<_> = components().filter_map(state).collect();
        all.sort_by(|a, b| (a.name, &a.path).cmp(&(b.name, &b.path)));
        Self { all, ..default() }
    }
}

impl GameState {
    fn was_requested_since(&self, since: Tick, world: &World) -> bool {
        self.next_id.is_some_and(|id| has_changed(world, id, since))
    }

    /// The pending state, unless it would change nothing.
    fn pending<'w>(&self, world: &'w World) -> Option<&'w dyn PartialReflect> {
        let next = self.next.as_ref()?.resource(world)?.reflect_ref().as_enum().ok()?;
        let pending = next.field_at(0)?;
        let current = self.current.as_ref()?.resource(world)?;
        let is_idle = next.variant_name() == "PendingIfNeq" && current.reflect_partial_eq(pending) == Some(true);
        (!is_idle).then_some(pending)
    }

    fn parse(&self, text: &str, registry: &TypeRegistry) -> Option<DynamicEnum> {
        let seed = TypedReflectDeserializer::new(registry.get_with_type_path(&self.path)?, registry);
        let mut fields = DynamicTuple::default();
        fields.insert_boxed(seed.deserialize(&mut ron::Deserializer::from_str(text).ok()?).ok()?);
        Some(DynamicEnum::new("Pending", DynamicVariant::Tuple(fields)))
    }
}

fn has_changed(world: &World, id: ComponentId, since: Tick) -> bool {
    world.get_resource_change_ticks_by_id(id).is_some_and(|ticks| ticks.is_changed(since, world.read_change_tick()))
}

/// Whether a change waits for the next tick.
pub fn is_change_waiting(world: &World) -> bool {
    let states = world.resource::<GameStates>();
    states.all.iter().any(|state| state.was_requested_since(states.transitions_ran, world))
}

/// The changes that frames have asked for since the last tick.
pub fn requests_of_frames(world: &World) -> Vec<Command> {
    let states = world.resource::<GameStates>();
    let registry = world.resource::<AppTypeRegistry>().read();
    let command = |state: &GameState| {
        let to = ron::to_string(&TypedReflectSerializer::new(state.pending(world)?, &registry)).ok()?;
        Some(Command::SetState { state: state.name.to_owned(), to })
    };
    states.all.iter().filter(|state| state.was_requested_since(states.tick_ended, world)).filter_map(command).collect()
}

/// Keeps what the tick asked for, to tell it from what a frame asks.
pub fn note_requests(world: &mut World) {
    let mut states = std::mem::take(&mut *world.resource_mut::<GameStates>());
    for state in &mut states.all {
        state.requested = state.next.as_ref().and_then(|next| next.resource(world)).map(|next| next.to_dynamic());
    }
    states.tick_ended = world.increment_change_tick();
    *world.resource_mut::<GameStates>() = states;
}

/// Returns whether a state has changed.
///
/// # Panics
///
/// On a command for a state that the game lacks, which makes that a fault at its tick.
pub fn run_transitions(world: &mut World, commands: &[Command]) -> bool {
    let mut states = std::mem::take(&mut *world.resource_mut::<GameStates>());
    for state in &states.all {
        if state.was_requested_since(states.tick_ended, world) {
            undo_request_of_frame(world, state);
        }
    }
    for command in commands {
        if let Command::SetState { state: name, to } = command {
            let state = states.all.iter().find(|state| state.name == name);
            state.and_then(|state| request(world, state, to)).unwrap_or_else(|| {
                panic!("the session sets `{name}` to `{to}`, and this build has registered no such state")
            });
        }
    }
    let before = world.increment_change_tick();
    let _ = world.try_run_schedule(StateTransition);
    states.transitions_ran = world.increment_change_tick();
    let has_moved = states.all.iter().any(|state| has_changed(world, state.id, before));
    *world.resource_mut::<GameStates>() = states;
    has_moved
}

fn undo_request_of_frame(world: &mut World, state: &GameState) {
    let Some(next) = &state.next else {
        let name = types::short_name(&state.path);
        let warning = format!(
            "`{name}` is changed outside FixedUpdate, as by a menu, and that is not recorded. \
             Derive Reflect for it, and add `app.register_type_mutable_state::<{name}>()`."
        );
        return warn(world, warning);
    };
    if let Some((next, requested)) = next.resource_mut(world).zip(state.requested.as_deref()) {
        next.apply(requested);
    }
}

fn request(world: &mut World, state: &GameState, to: &str) -> Option<()> {
    let pending = state.parse(to, &world.resource::<AppTypeRegistry>().read())?;
    state.next.as_ref()?.resource_mut(world)?.try_apply(&pending).ok()
}

/// A button for each state that can be entered, since a replay's menus take no clicks.
pub fn offers(world: &World) -> Vec<Command> {
    let mut offers = Vec::new();
    for state in world.resource::<GameStates>().all.iter().filter(|state| state.next.is_some()) {
        let Some(current) = state.current.as_ref().and_then(|current| current.resource(world)) else { continue };
        let (TypeInfo::Enum(info), Ok(current)) = (current.reflect_type_info(), current.reflect_ref().as_enum()) else {
            continue;
        };
        let units = info.iter().filter(|variant| matches!(variant, VariantInfo::Unit(_))).map(VariantInfo::name);
        let others = units.filter(|name| *name != current.variant_name());
        offers.extend(others.map(|to| Command::SetState { state: state.name.to_owned(), to: to.to_owned() }));
    }
    offers
}
