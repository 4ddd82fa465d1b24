//! What the debugger sees of a world, and what is checksummed: its gameplay, by reflection.
//!
//! `layout` decides which types are gameplay, the [`Census`] gives entities names that are the same in every run,
//! and `shown` writes a reflected value. A [`View`] reads only what its serializer asks for, so a search for one
//! value costs next to nothing.

mod census;
mod layout;
mod shown;

pub use census::{Census, Occasion};
pub use layout::is_shown_type;
pub use shown::Shown;

use bevy::prelude::*;
use serde::ser::{Serialize, SerializeStruct, Serializer};

use census::{Kind, Member};

/// Numbers the entities of a kind in the order in which they appeared.
pub const ID_FIELD: &str = "id";

#[derive(Clone, Copy)]
pub struct View<'w> {
    world: &'w World,
    census: &'w Census,
}

impl<'w> View<'w> {
    pub fn of(world: &'w World) -> Self {
        Self { world, census: world.resource() }
    }

    fn shown(self, value: &'w dyn Reflect) -> Shown<'w> {
        Shown { value: value.as_partial_reflect(), world: self.world, census: self.census }
    }
}

impl Serialize for View<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let view = *self;
        let resources =
            || view.census.resources.iter().filter_map(|(name, own)| Some((*name, own.resource(view.world)?)));
        let lists = || view.census.kinds.values().filter(|kind| kind.is_list());
        let singles = || view.census.kinds.values().filter_map(|kind| Some((kind, kind.single.as_ref()?)));
        let mut fields =
            serializer.serialize_struct("World", resources().count() + singles().count() + lists().count())?;
        for (name, value) in resources() {
            fields.serialize_field(name, &view.shown(value))?;
        }
        for (kind, member) in singles() {
            fields.serialize_field(kind.name, &EntityView { view, kind, member })?;
        }
        for kind in lists() {
            fields.serialize_field(kind.list_name, &ListView { view, kind })?;
        }
        fields.end()
    }
}

struct ListView<'w> {
    view: View<'w>,
    kind: &'w Kind,
}

impl Serialize for ListView<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { view, kind } = *self;
        serializer.collect_seq(kind.listed.iter().map(|member| EntityView { view, kind, member }))
    }
}

struct EntityView<'w> {
    view: View<'w>,
    kind: &'w Kind,
    member: &'w Member,
}

impl Serialize for EntityView<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { view, kind, member } = *self;
        let Ok(entity) = view.world.get_entity(member.entity) else { return serializer.serialize_none() };
        let Some(layout) = view.census.layout(entity.archetype().id()) else { return serializer.serialize_none() };
        let name = entity.get::<Name>().filter(|name| name.as_str() != kind.name);
        let labels = usize::from(member.id.is_some()) + usize::from(name.is_some());
        let mut fields = serializer.serialize_struct("Entity", labels + layout.values.len() + kind.markers.len())?;
        if let Some(id) = member.id {
            fields.serialize_field(ID_FIELD, &id)?;
        }
        if let Some(name) = name {
            fields.serialize_field("Name", name.as_str())?;
        }
        for (name, component) in &layout.values {
            fields.serialize_field(name, &component.on(entity).map(|value| view.shown(value)))?;
        }
        for (name, marker) in &kind.markers {
            fields.serialize_field(name, &entity.contains_id(*marker))?;
        }
        fields.end()
    }
}
