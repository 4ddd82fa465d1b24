//! After each frame, the renderer gives a component to every new thing that it draws, which moves that to another
//! table. A headless copy does the same, or its queries would have another order.

use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::sync_world::{SyncToRenderWorld, SyncWorldPlugin};

#[derive(Component)]
struct Synced;

#[derive(Resource, Default)]
struct Unsynced(Vec<Entity>);

pub fn imitate(app: &mut App) {
    if app.is_plugin_added::<RenderPlugin>() {
        // Despawning needs this plugin's resource, even with no GPU.
        app.add_plugins(SyncWorldPlugin);
    }
    app.init_resource::<Unsynced>();
    app.add_observer(|add: On<Add, SyncToRenderWorld>, mut unsynced: ResMut<Unsynced>| unsynced.0.push(add.entity));
}

pub fn end_frame(world: &mut World) {
    for entity in std::mem::take(&mut world.resource_mut::<Unsynced>().0) {
        if let Ok(mut entity) = world.get_entity_mut(entity) {
            entity.insert(Synced);
        }
    }
}
