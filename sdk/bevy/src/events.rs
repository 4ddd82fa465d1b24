//! The game's messages and triggers, as events in the debugger's log. Only a headless copy has one.

use std::collections::HashMap;
use std::panic::Location;

use bevy::ecs::change_detection::Tick;
use bevy::ecs::component::{ComponentId, ComponentInfo};
use bevy::ecs::event::EventKey;
use bevy::ecs::observer::TriggerContext;
use bevy::ecs::world::DeferredWorld;
use bevy::prelude::*;
use bevy::ptr::PtrMut;
use bevy::reflect::{ReflectFromPtr, TypeRegistry};
use tickscope::__private::report_event_from;

use crate::types::{self, Reflected};
use crate::view::{Census, Shown};

#[derive(Resource, Default)]
pub struct EventTypes {
    messages: Vec<MessageType>,
    triggers: HashMap<ComponentId, TriggerType>,
    /// How many of the world's components have been looked at.
    known_components: usize,
    tick_began: Tick,
}

struct MessageType {
    name: &'static str,
    id: ComponentId,
    /// Only if the game has registered its `Messages<M>`.
    queue: Option<Reflected>,
    written_before: usize,
}

struct TriggerType {
    name: &'static str,
    fields: Option<ReflectFromPtr>,
}

pub fn begin_tick(world: &mut World) {
    let Some(mut known) = world.get_resource_mut::<EventTypes>().map(|mut known| std::mem::take(&mut *known)) else {
        return;
    };
    if known.known_components != world.components().len() {
        known.find_new(world);
    }
    for message in &mut known.messages {
        message.written_before = message.queue(world).map_or(0, |(count, _)| count);
    }
    known.tick_began = world.increment_change_tick();
    *world.resource_mut::<EventTypes>() = known;
}

pub fn report_messages(world: &World) {
    let Some(known) = world.get_resource::<EventTypes>() else { return };
    for message in &known.messages {
        let ticks = world.get_resource_change_ticks_by_id(message.id);
        if ticks.is_some_and(|ticks| ticks.is_changed(known.tick_began, world.read_change_tick())) {
            message.report(world);
        }
    }
}

impl EventTypes {
    fn find_new(&mut self, world: &mut World) {
        let registry = world.resource::<AppTypeRegistry>().clone();
        let registry = registry.read();
        let mut new_triggers = Vec::new();
        for info in world.components().iter_registered() {
            if self.messages.iter().all(|message| message.id != info.id()) {
                self.messages.extend(MessageType::of(info, &registry));
            }
            if !self.triggers.contains_key(&info.id())
                && let Some(trigger) = TriggerType::of(info, &registry)
            {
                self.triggers.insert(info.id(), trigger);
                new_triggers.push(info.id());
            }
        }
        self.messages.sort_by_key(|message| message.name);
        for id in new_triggers {
            // SAFETY: Bevy made this id as an event's key, and `report_trigger` reads the event by that same key.
            world.spawn(unsafe { Observer::with_dynamic_runner(report_trigger).with_event_key(EventKey::new(id)) });
        }
        self.known_components = world.components().len();
    }
}

impl MessageType {
    fn of(info: &ComponentInfo, registry: &TypeRegistry) -> Option<Self> {
        let path = info.name();
        let name = types::field_name(types::wrapped_by("Messages", &path).filter(|path| !types::is_engine(path))?);
        Some(Self { name, id: info.id(), queue: Reflected::of(info, registry), written_before: 0 })
    }

    /// How many have ever been written, and the newest of them.
    fn queue<'w>(&self, world: &'w World) -> Option<(usize, &'w dyn bevy::reflect::list::List)> {
        let field = |value: &'w dyn PartialReflect, name| value.reflect_ref().as_struct().ok()?.field(name);
        let queue = self.queue.as_ref()?.resource(world)?.as_partial_reflect();
        let newest = field(field(queue, "messages_b")?, "messages")?.reflect_ref().as_list().ok()?;
        Some((*field(queue, "message_count")?.try_downcast_ref()?, newest))
    }

    fn report(&self, world: &World) {
        let Some((count, newest)) = self.queue(world) else { return report_event_from(None, self.name, &()) };
        let older = newest.len().saturating_sub(count.saturating_sub(self.written_before));
        for instance in newest.iter().skip(older) {
            if let Ok(message) = "message".reflect_element(instance) {
                report(None, self.name, message, world);
            }
        }
    }
}

impl TriggerType {
    fn of(info: &ComponentInfo, registry: &TypeRegistry) -> Option<Self> {
        let wrapper = info.name();
        let path = types::wrapped_by("EventWrapperComponent", &wrapper).filter(|path| !types::is_engine(path))?;
        let fields = registry.get_with_type_path(path).and_then(|event| event.data::<ReflectFromPtr>()).cloned();
        Some(Self { name: types::field_name(path), fields })
    }
}

unsafe fn report_trigger(world: DeferredWorld, _: Entity, context: &TriggerContext, event: PtrMut, _: PtrMut) {
    let Some(trigger) = world.resource::<EventTypes>().triggers.get(&context.event_key.component_id()) else { return };
    // Known with Bevy's feature `track_location`.
    let site = context.caller.into_option();
    match &trigger.fields {
        Some(fields) => {
            // SAFETY: an event of this key has the type whose name the key carries, and `fields` was found by that name.
            let value = unsafe { fields.as_reflect(event.as_ref()) };
            report(site, trigger.name, value.as_partial_reflect(), &world);
        }
        None => report_event_from(site, trigger.name, &()),
    }
}

fn report(site: Option<&'static Location<'static>>, name: &'static str, value: &dyn PartialReflect, world: &World) {
    report_event_from(site, name, &Shown { value, world, census: world.resource::<Census>() });
}
