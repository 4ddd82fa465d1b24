//! Identities for entities. Bevy's own differ from run to run, because sounds and menus take ids in real time.
//!
//! Each entity is of a *kind*: its `Name`, or else its rarest marker. A kind that is alone when the game starts or
//! enters a state is shown as that entity, `Player`. Any other is a list, `Enemy[id=7]`.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use bevy::ecs::archetype::ArchetypeId;
use bevy::ecs::component::ComponentId;
use bevy::ecs::entity::EntityHashMap;
use bevy::prelude::*;

use super::ID_FIELD;
use super::layout::{Layout, Sorter, unused_name};
use crate::checks::{self, Usage};
use crate::simulation::Simulation;
use crate::states::GameStates;
use crate::types::{self, Reflected};

/// What has just happened.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Occasion {
    StateEntered,
    Tick,
    /// A system, during the determinism check.
    Stage,
    Frame,
}

#[derive(Resource, Default)]
pub struct Census {
    pub resources: Vec<(&'static str, Reflected)>,
    pub kinds: BTreeMap<&'static str, Kind>,
    /// By archetype.
    layouts: Vec<Option<Layout>>,
    gameplay_archetypes: Vec<ArchetypeId>,
    identities: EntityHashMap<Identity>,
    /// The kind that was first chosen for entities with these components.
    chosen_kinds: HashMap<Vec<ComponentId>, &'static str>,
    sorter: Sorter,
    has_counted: bool,
}

#[derive(Clone, Copy)]
struct Identity {
    kind: &'static str,
    id: Option<u32>,
    archetype: ArchetypeId,
}

pub struct Kind {
    pub name: &'static str,
    /// Another name if the kind is single, for any more that join it.
    pub list_name: &'static str,
    pub single: Option<Member>,
    pub listed: Vec<Member>,
    /// Each that any of its entities has had. They are shown as true or false.
    pub markers: BTreeMap<&'static str, ComponentId>,
    next_id: u32,
}

pub struct Member {
    pub entity: Entity,
    /// Only in a list.
    pub id: Option<u32>,
}

impl Kind {
    fn new(name: &'static str, is_single: bool) -> Self {
        let list_name = if is_single { types::intern(&format!("{name}_others")) } else { name };
        Self { name, list_name, single: None, listed: Vec::new(), markers: BTreeMap::new(), next_id: 0 }
    }

    pub fn is_list(&self) -> bool {
        self.next_id > 0
    }

    fn admit(&mut self, entity: Entity) -> Option<u32> {
        if self.list_name != self.name && self.single.is_none() {
            self.single = Some(Member { entity, id: None });
            return None;
        }
        let id = Some(self.next_id);
        self.next_id += 1;
        self.listed.push(Member { entity, id });
        id
    }
}

impl Census {
    pub fn new(world: &World, usage: Usage, states: &GameStates) -> Self {
        let mut sorter = Sorter::new(world.resource::<Simulation>(), usage);
        Self { resources: sorter.resources(world, states), sorter, ..default() }
    }

    pub fn layout(&self, archetype: ArchetypeId) -> Option<&Layout> {
        self.layouts.get(archetype.index())?.as_ref()
    }

    /// Where an entity is in the view.
    pub fn path(&self, entity: Entity) -> Option<String> {
        let Identity { kind, id, .. } = self.identities.get(&entity)?;
        let kind = self.kinds.get(kind)?;
        Some(id.map_or_else(|| kind.name.to_owned(), |id| format!("{}[{ID_FIELD}={id}]", kind.list_name)))
    }

    pub fn contains(&self, entity: Entity) -> bool {
        self.identities.contains_key(&entity)
    }

    pub fn update(world: &mut World, occasion: Occasion) {
        if world.get_resource::<Self>().is_none_or(|census| census.is_up_to_date(world)) {
            return;
        }
        let mut census = std::mem::take(&mut *world.resource_mut::<Self>());
        if census.add_layouts(world) {
            census.sorter.tell(world);
        }
        let (newcomers, has_lost_any) = census.count(world);
        let mut changes = BTreeSet::new();
        if has_lost_any {
            changes.extend(census.remove_the_gone(world).into_iter().map(|kind| format!("`{kind}` is despawned")));
        }
        if !newcomers.is_empty() {
            changes.extend(
                census.admit(world, newcomers, occasion).into_iter().map(|kind| format!("`{kind}` is spawned")),
            );
        }
        if occasion == Occasion::Frame {
            checks::warn_of_frame_gameplay(world, changes);
        }
        census.has_counted = true;
        *world.resource_mut::<Self>() = census;
    }

    fn is_up_to_date(&self, world: &World) -> bool {
        let mut present = 0;
        for archetype in self.gameplay_archetypes.iter().map(|archetype| &world.archetypes()[*archetype]) {
            let is_known_here =
                |entity: Entity| self.identities.get(&entity).is_some_and(|own| own.archetype == archetype.id());
            if !archetype.entities().iter().all(|entity| is_known_here(entity.id())) {
                return false;
            }
            present += archetype.entities().len();
        }
        present == self.identities.len() && self.layouts.len() == world.archetypes().len()
    }

    /// Returns whether there were new archetypes.
    fn add_layouts(&mut self, world: &World) -> bool {
        let known = self.layouts.len();
        for archetype in world.archetypes().iter().skip(known) {
            let layout = self.sorter.layout(world, archetype);
            self.gameplay_archetypes.extend(layout.is_some().then_some(archetype.id()));
            self.layouts.push(layout);
        }
        self.layouts.len() > known
    }

    /// The entities that it does not know, and whether any that it knows is gone.
    fn count(&mut self, world: &World) -> (Vec<Entity>, bool) {
        let mut newcomers = Vec::new();
        let mut moved = Vec::new();
        let mut present = 0;
        for archetype in &self.gameplay_archetypes {
            for entity in world.archetypes()[*archetype].entities().iter().map(|entity| entity.id()) {
                let Some(identity) = self.identities.get_mut(&entity) else {
                    newcomers.push(entity);
                    continue;
                };
                present += 1;
                if std::mem::replace(&mut identity.archetype, *archetype) != *archetype {
                    moved.push(*identity);
                }
            }
        }
        for identity in moved {
            self.note_markers(identity);
        }
        (newcomers, present < self.identities.len())
    }

    fn note_markers(&mut self, Identity { kind: key, archetype, .. }: Identity) {
        if let (Some(kind), Some(layout)) = (self.kinds.get_mut(key), &self.layouts[archetype.index()]) {
            kind.markers.extend(layout.markers.iter().filter(|(name, _)| *name != key).copied());
        }
    }

    /// Returns their kinds.
    fn remove_the_gone(&mut self, world: &World) -> BTreeSet<&'static str> {
        let mut gone = Vec::new();
        for kind in self.kinds.values() {
            let is_gone = |member: &&Member| {
                world.get_entity(member.entity).ok().and_then(|entity| self.layout(entity.archetype().id())).is_none()
            };
            gone.extend(
                kind.single.iter().chain(&kind.listed).filter(is_gone).map(|member| (kind.name, member.entity)),
            );
        }
        for (kind, entity) in &gone {
            tickscope::event!("despawned", kind = kind, entity = self.path(*entity));
            self.identities.remove(entity);
        }
        for kind in self.kinds.values_mut() {
            kind.single.take_if(|member| !self.identities.contains_key(&member.entity));
            kind.listed.retain(|member| self.identities.contains_key(&member.entity));
        }
        gone.into_iter().map(|(kind, _)| kind).collect()
    }

    /// Returns their kinds.
    fn admit(&mut self, world: &World, mut newcomers: Vec<Entity>, occasion: Occasion) -> BTreeSet<&'static str> {
        let now = world.read_change_tick().get();
        newcomers.sort_by_key(|entity| Reverse(now.wrapping_sub(world.entity(*entity).spawn_tick().get())));
        let keys: Vec<_> = newcomers.iter().map(|entity| self.kind_of(world, world.entity(*entity))).collect();
        for (entity, key) in newcomers.into_iter().zip(&keys) {
            let kind = self.kinds.entry(key).or_insert_with(|| {
                let is_alone = keys.iter().filter(|other| *other == key).count() == 1;
                Kind::new(unused_name(key, &self.resources), is_alone && occasion == Occasion::StateEntered)
            });
            let name = kind.name;
            let identity =
                Identity { kind: key, id: kind.admit(entity), archetype: world.entity(entity).archetype().id() };
            self.identities.insert(entity, identity);
            self.note_markers(identity);
            if self.has_counted {
                tickscope::event!("spawned", kind = name, entity = self.path(entity));
            }
        }
        keys.into_iter().collect()
    }

    fn kind_of(&mut self, world: &World, entity: EntityRef<'_>) -> &'static str {
        if let Some(name) = entity.get::<Name>() {
            // "Enemy 17" is one of many.
            let stem = name.trim_end_matches(|c: char| !c.is_alphabetic());
            return types::intern(&types::identifier(if stem.is_empty() { "Entity" } else { stem }));
        }
        let Some(layout) = &self.layouts[entity.archetype().id().index()] else { return "Entity" };
        let holders = |id: ComponentId| -> u32 {
            let archetypes = self.gameplay_archetypes.iter().map(|archetype| &world.archetypes()[*archetype]);
            archetypes.filter(|archetype| archetype.contains(id)).map(|archetype| archetype.len()).sum()
        };
        let choose = || {
            // Of two that are equally rare, the longer name says more: `PipeBottom`, and not `Passed`.
            let rank = |own: &&(&str, _)| (!layout.markers.contains(own), holders(own.1), Reverse(own.0.len()));
            layout.own.iter().min_by_key(rank).map_or("Entity", |(name, _)| *name)
        };
        self.chosen_kinds.entry(layout.own.iter().map(|(_, id)| *id).collect()).or_insert_with(choose)
    }
}
