//! A reflected resource as the debugger's tuning.

use std::any::TypeId;
use std::ops::RangeInclusive;

use bevy::prelude::*;
use bevy::reflect::serde::{TypedReflectDeserializer, TypedReflectSerializer};
use bevy::reflect::{GetTypeRegistration, NamedField, TypeInfo};
use serde::de::{DeserializeSeed, Error as _};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::spec::Blueprint;
use crate::types::Reflected;

#[derive(Clone)]
pub struct TuningType {
    pub id: TypeId,
    pub path: &'static str,
    pub register: fn(&mut App),
}

impl TuningType {
    pub fn of<R: GetTypeRegistration>() -> Self {
        let register = |app: &mut App| {
            app.register_type::<R>();
        };
        Self { id: TypeId::of::<R>(), path: std::any::type_name::<R>(), register }
    }

    /// `None` if the game has no such resource.
    pub fn resource(&self, world: &World) -> Option<Reflected> {
        let info = world.components().get_info(world.components().get_id(self.id)?)?;
        Reflected::of(info, &world.resource::<AppTypeRegistry>().read())
    }
}

/// `None` in a game that names no tuning.
pub struct Tuning(Option<Box<dyn PartialReflect>>);

impl Tuning {
    pub fn of(world: &World, tuning: Option<&TuningType>) -> Self {
        let value = tuning.and_then(|tuning| tuning.resource(world)?.resource(world));
        Self(value.map(|value| copy_of(value.as_partial_reflect())))
    }

    pub fn is_none(&self) -> bool {
        self.0.is_none()
    }

    pub fn differs_from(&self, other: &Self) -> bool {
        self.0
            .as_deref()
            .zip(other.0.as_deref())
            .is_some_and(|(own, other)| own.reflect_partial_eq(other) == Some(false))
    }

    pub fn apply(&self, world: &mut World, tuning: Option<&TuningType>) {
        let resource = tuning.and_then(|tuning| tuning.resource(world));
        if let Some((target, value)) = resource.and_then(|resource| resource.resource_mut(world)).zip(self.0.as_deref())
        {
            replace(target.as_partial_reflect_mut(), value);
        }
    }

    /// The paths of the fields that declare a range.
    pub fn ranges(&self) -> Vec<(String, RangeInclusive<f64>)> {
        self.0.as_ref().and_then(|value| value.get_represented_type_info()).map_or_else(Vec::new, ranges_in)
    }
}

impl Clone for Tuning {
    fn clone(&self) -> Self {
        Self(self.0.as_deref().map(copy_of))
    }
}

/// What the game's set-up inserted.
impl Default for Tuning {
    fn default() -> Self {
        Blueprint::current().tuning.clone()
    }
}

impl Serialize for Tuning {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(value) = self.0.as_deref() else { return serializer.serialize_unit() };
        TypedReflectSerializer::new(value, &Blueprint::current().registry.read()).serialize(serializer)
    }
}

/// Fields that are left out keep their default.
impl<'de> Deserialize<'de> for Tuning {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let blueprint = Blueprint::current();
        let registry = blueprint.registry.read();
        let registration = blueprint.options.tuning.as_ref().and_then(|tuning| registry.get(tuning.id));
        let Some((mut value, registration)) = blueprint.tuning.clone().0.zip(registration) else {
            return <()>::deserialize(deserializer).map(|()| Self(None));
        };
        let given = TypedReflectDeserializer::new(registration, &registry).deserialize(deserializer)?;
        value.try_apply(&*given).map_err(D::Error::custom)?;
        replace(&mut *value, &*given);
        Ok(Self(Some(value)))
    }
}

fn copy_of(value: &dyn PartialReflect) -> Box<dyn PartialReflect> {
    value.reflect_clone().map_or_else(|_| value.to_dynamic(), |copy| copy.into_partial_reflect())
}

/// As `apply`, which alone would never shorten a list.
fn replace(target: &mut dyn PartialReflect, value: &dyn PartialReflect) {
    use bevy::reflect::{ReflectMut, ReflectRef};
    match (target.reflect_mut(), value.reflect_ref()) {
        (ReflectMut::List(list), ReflectRef::List(_)) => drop(list.drain()),
        (ReflectMut::Struct(fields), ReflectRef::Struct(given)) => {
            for (name, field) in given.iter_fields() {
                if let Some(own) = fields.field_mut(name) {
                    replace(own, field);
                }
            }
            return;
        }
        _ => {}
    }
    target.apply(value);
}

fn ranges_in(info: &TypeInfo) -> Vec<(String, RangeInclusive<f64>)> {
    let mut ranges = Vec::new();
    for field in info.as_struct().iter().flat_map(|info| info.iter()) {
        ranges.extend(range_of(field).map(|range| (field.name().to_owned(), range)));
        let nested = field.type_info().map_or_else(Vec::new, ranges_in);
        ranges.extend(nested.into_iter().map(|(path, range)| (format!("{}.{path}", field.name()), range)));
    }
    ranges
}

fn range_of(field: &NamedField) -> Option<RangeInclusive<f64>> {
    fn typed<T: Into<f64> + Copy>(field: &NamedField) -> Option<RangeInclusive<f64>>
    where
        RangeInclusive<T>: Reflect,
    {
        field.get_attribute::<RangeInclusive<T>>().map(|range| (*range.start()).into()..=(*range.end()).into())
    }
    [typed::<f32>, typed::<f64>, typed::<i32>, typed::<u32>].into_iter().find_map(|read| read(field))
}
