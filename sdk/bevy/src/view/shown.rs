//! A reflected value, written so that it is the same in every run.

use std::time::Duration;

use bevy::asset::ReflectHandle;
use bevy::prelude::*;
use bevy::reflect::enums::{Enum, VariantType};
use bevy::reflect::structs::Struct;
use bevy::reflect::{ReflectRef, TypeInfo};
use serde::ser::{
    Serialize, SerializeStruct, SerializeStructVariant, SerializeTuple, SerializeTupleVariant, Serializer,
};

use super::Census;

/// An entity becomes its path in the view, a handle its asset's path, and a `Duration` seconds.
/// What reflection cannot look into is null.
#[derive(Clone, Copy)]
pub struct Shown<'w> {
    pub value: &'w dyn PartialReflect,
    pub world: &'w World,
    pub census: &'w Census,
}

impl Serialize for Shown<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let part = |value| Shown { value, ..*self };
        match self.value.reflect_ref() {
            ReflectRef::Struct(fields) => self.as_struct(fields, serializer),
            ReflectRef::TupleStruct(fields) if fields.field_len() == 1 => {
                fields.field(0).map(part).serialize(serializer)
            }
            ReflectRef::TupleStruct(fields) => as_tuple(fields.iter_fields().map(part), serializer),
            ReflectRef::Tuple(fields) => as_tuple(fields.iter_fields().map(part), serializer),
            ReflectRef::List(items) => serializer.collect_seq(items.iter().map(part)),
            ReflectRef::Array(items) => serializer.collect_seq(items.iter().map(part)),
            ReflectRef::Map(entries) => {
                serializer.collect_map(sorted(entries.iter()).map(|(key, value)| (part(key), part(value))))
            }
            // The checksum ignores the order of a map.
            ReflectRef::Set(items) => serializer
                .collect_map(sorted(items.iter().map(|item| (item, true))).map(|(item, is_in)| (part(item), is_in))),
            ReflectRef::Enum(value) => self.as_enum(value, serializer),
            _ => self.as_scalar(serializer),
        }
    }
}

impl<'w> Shown<'w> {
    fn as_struct<S: Serializer>(self, fields: &'w dyn Struct, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(TypeInfo::Struct(info)) = fields.get_represented_type_info() else {
            return serializer.serialize_none();
        };
        let mut out = serializer.serialize_struct("", info.field_len())?;
        for (index, name) in info.field_names().iter().enumerate() {
            out.serialize_field(name, &fields.field_at(index).map(|value| Shown { value, ..self }))?;
        }
        out.end()
    }

    fn as_enum<S: Serializer>(self, value: &'w dyn Enum, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(TypeInfo::Enum(info)) = value.get_represented_type_info() else { return serializer.serialize_none() };
        let field = |index| value.field_at(index).map(|value| Shown { value, ..self });
        let path = info.type_path_table();
        match (path.crate_name(), path.ident()) {
            (Some("core"), Some("Option")) => return field(0).serialize(serializer),
            (Some("bevy_asset"), Some("Handle" | "AssetId")) => return self.asset_path().serialize(serializer),
            _ => {}
        }
        let number = value.variant_index() as u32;
        let Some(variant) = info.variant_at(value.variant_index()) else { return serializer.serialize_none() };
        let name = variant.name();
        match (value.variant_type(), value.field_len()) {
            (VariantType::Unit, _) => serializer.serialize_unit_variant("", number, name),
            (VariantType::Tuple, 1) => serializer.serialize_newtype_variant("", number, name, &field(0)),
            (VariantType::Tuple, count) => {
                let mut out = serializer.serialize_tuple_variant("", number, name, count)?;
                (0..count).try_for_each(|index| out.serialize_field(&field(index)))?;
                out.end()
            }
            (VariantType::Struct, count) => {
                let names = variant.as_struct_variant().map_or(&[][..], |variant| variant.field_names());
                let mut out = serializer.serialize_struct_variant("", number, name, count)?;
                names.iter().enumerate().try_for_each(|(index, name)| out.serialize_field(name, &field(index)))?;
                out.end()
            }
        }
    }

    fn asset_path(self) -> Option<String> {
        let handle = self.value.try_as_reflect()?.as_any();
        let registry = self.world.resource::<AppTypeRegistry>().read();
        let handle = registry.get_type_data::<ReflectHandle>(handle.type_id())?.downcast_handle_untyped(handle)?;
        handle.path().map(ToString::to_string)
    }

    fn as_scalar<S: Serializer>(self, serializer: S) -> Result<S::Ok, S::Error> {
        let Some(any) = self.value.try_as_reflect().map(Reflect::as_any) else { return serializer.serialize_none() };
        macro_rules! plain {
            ($($type:ty),*) => {$(
                if let Some(value) = any.downcast_ref::<$type>() {
                    // As a newtype, which tells `why` its address.
                    return serializer.serialize_newtype_struct("", value);
                }
            )*};
        }
        plain!(f32, bool, u32, i32, usize, u8, f64, u64, i64, u16, i16, i8, isize, u128, i128, char);
        plain!(String, &'static str, std::borrow::Cow<'static, str>);
        if let Some(duration) = any.downcast_ref::<Duration>() {
            return serializer.serialize_f64(duration.as_secs_f64());
        }
        any.downcast_ref::<Entity>().and_then(|entity| self.census.path(*entity)).serialize(serializer)
    }
}

/// A hash map's own order differs in each run, and the determinism check would take that for the cause of any fault.
fn sorted<'w, V>(
    entries: impl Iterator<Item = (&'w dyn PartialReflect, V)>,
) -> impl Iterator<Item = (&'w dyn PartialReflect, V)> {
    let mut entries: Vec<_> = entries.collect();
    entries.sort_by_cached_key(|(key, _)| (key.try_downcast_ref::<String>(), key.reflect_hash()));
    entries.into_iter()
}

fn as_tuple<'w, S: Serializer>(
    mut items: impl ExactSizeIterator<Item = Shown<'w>>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    let mut out = serializer.serialize_tuple(items.len())?;
    items.try_for_each(|item| out.serialize_element(&item))?;
    out.end()
}
