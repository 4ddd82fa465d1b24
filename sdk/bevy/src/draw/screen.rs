//! What the game's window shows of its world.

use bevy::camera::CameraProjection;
use bevy::prelude::*;
use bevy::window::PrimaryWindow;

use super::placing_of;

pub struct Screen {
    /// In logical pixels.
    pub size: Vec2,
    /// Under a 2D camera, the part of the world in view. Otherwise the window itself, about the origin.
    pub area: Rect,
    pub is_2d: bool,
    pub is_3d: bool,
    pub background: Option<Color>,
}

pub fn primary_window(world: &World) -> Option<(Entity, &Window)> {
    holders::<PrimaryWindow>(world).find_map(|entity| Some((entity.id(), entity.get::<Window>()?)))
}

/// Without a look at every archetype, since this is asked on each tick.
fn holders<C: Component>(world: &World) -> impl Iterator<Item = EntityRef<'_>> {
    let archetypes = world.component_id::<C>().and_then(|id| world.archetypes().component_index().get(&id));
    let entities = archetypes.into_iter().flat_map(|archetypes| archetypes.keys());
    entities.flat_map(|archetype| world.archetypes()[*archetype].entities()).map(|entity| world.entity(entity.id()))
}

impl Screen {
    pub fn of(world: &World) -> Self {
        let size =
            primary_window(world).map_or_else(|| Window::default().size(), |(_, window)| window.size()).max(Vec2::ONE);
        let clear_color = world.get_resource::<ClearColor>().map(|color| color.0);
        let mut screen = Self {
            size,
            area: Rect::from_center_size(Vec2::ZERO, size),
            is_2d: false,
            is_3d: false,
            background: clear_color,
        };
        let cameras = holders::<Camera>(world).filter_map(|entity| Some((entity, entity.get::<Camera>()?)));
        let Some((entity, camera)) =
            cameras.filter(|(_, camera)| camera.is_active).min_by_key(|(_, camera)| camera.order)
        else {
            return screen;
        };
        if let ClearColorConfig::Custom(color) = camera.clear_color {
            screen.background = Some(color);
        }
        screen.is_3d = entity.contains::<Camera3d>();
        if let (false, Some(Projection::Orthographic(projection))) = (screen.is_3d, entity.get::<Projection>()) {
            let mut projection = projection.clone();
            projection.update(size.x, size.y);
            let (scale, _, at) = placing_of(world, entity.id()).to_scale_rotation_translation();
            let corners = [projection.area.min, projection.area.max].map(|corner| at.xy() + corner * scale.xy());
            screen.area = Rect::from_corners(corners[0], corners[1]);
            screen.is_2d = true;
        }
        screen
    }

    pub fn to_world(&self, in_window: Vec2) -> Vec2 {
        self.top_left() + in_window * self.units_per_pixel()
    }

    pub fn to_window(&self, in_world: Vec2) -> Vec2 {
        (in_world - self.top_left()) / self.units_per_pixel()
    }

    /// Its y is negative, since a window's runs down.
    pub fn units_per_pixel(&self) -> Vec2 {
        self.area.size() / self.size * vec2(1.0, -1.0)
    }

    fn top_left(&self) -> Vec2 {
        vec2(self.area.min.x, self.area.max.y)
    }
}
