//! A mesh's colour and texture. They are read by reflection, which serves a game's own materials too.

use bevy::asset::{ReflectAsset, ReflectHandle};
use bevy::prelude::*;

use crate::types::{self, Reflected};

const UNKNOWN_COLOR: Color = Color::srgb(0.6, 0.62, 0.68);

/// The components that give a mesh its material.
pub struct Materials(Vec<Reflected>);

pub struct Surface {
    pub color: Color,
    pub texture: Option<AssetId<Image>>,
}

impl Materials {
    pub fn find(world: &World) -> Self {
        let registry = world.resource::<AppTypeRegistry>().read();
        let is_material =
            |path: &str| ["MeshMaterial2d", "MeshMaterial3d"].iter().any(|own| types::wrapped_by(own, path).is_some());
        let components = world.components().iter_registered().filter(|info| is_material(&info.name()));
        Self(components.filter_map(|info| Reflected::of(info, &registry)).collect())
    }

    pub fn surface(&self, world: &World, entity: EntityRef<'_>) -> Surface {
        let material = self.0.iter().find_map(|component| asset_of(world, component.on(entity)?));
        let color = |name: &str| {
            let value = material?.reflect_path(name).ok()?;
            value
                .try_downcast_ref::<Color>()
                .copied()
                .or_else(|| Some((*value.try_downcast_ref::<LinearRgba>()?).into()))
        };
        let texture = material.and_then(|material| material.path::<Option<Handle<Image>>>("texture").ok()?.as_ref());
        Surface {
            color: color("color").or_else(|| color("base_color")).unwrap_or(UNKNOWN_COLOR),
            texture: texture.map(Handle::id),
        }
    }
}

fn asset_of<'w>(world: &'w World, component: &dyn Reflect) -> Option<&'w dyn Reflect> {
    let registry = world.resource::<AppTypeRegistry>().read();
    let handle = component.reflect_ref().as_tuple_struct().ok()?.field(0)?.try_as_reflect()?.as_any();
    let handle_type = registry.get_type_data::<ReflectHandle>(handle.type_id())?;
    let asset_type = registry.get_type_data::<ReflectAsset>(handle_type.asset_type_id())?;
    asset_type.get(world, handle_type.downcast_handle_untyped(handle)?.id())
}
