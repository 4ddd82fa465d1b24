//! The viewport's picture, from the world's components: sprites, meshes, text and the interface, through its camera.

mod material;
mod mesh;
mod screen;
mod sprite;
mod text;
mod textures;
#[cfg(feature = "ui")]
mod ui;

pub use material::Materials;
pub use screen::{Screen, primary_window};
pub use textures::Textures;

use bevy::ecs::entity::EntityHashSet;
use bevy::math::{Affine2, Affine3A};
use bevy::prelude::*;
use tickscope::Scene as Picture;

use crate::simulation::Simulation;
use crate::view::Census;

/// In the units of a 3D game, which are usually metres.
const DOT_RADIUS: f64 = 0.25;
const DOT_COLOR: tickscope::Color = tickscope::Color::hex(0x5CB3FF);
const LABEL_COLOR: tickscope::Color = tickscope::Color::hex(0xFFFFFF);

/// The two axes of the world that the viewport shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Plane {
    /// From the front, as a 2D game is seen.
    XY,
    /// From above.
    XZ,
    /// From the side.
    ZY,
}

impl Plane {
    fn project(self, point: Vec3) -> Vec2 {
        match self {
            Self::XY => point.xy(),
            Self::XZ => point.xz(),
            Self::ZY => point.zy(),
        }
    }

    /// Grows towards the viewer.
    fn depth(self, point: Vec3) -> f32 {
        match self {
            Self::XY => point.z,
            Self::XZ => point.y,
            Self::ZY => -point.x,
        }
    }

    /// Where the x and y of a flat thing go.
    fn flatten(self, placing: Affine3A) -> Affine2 {
        let [x, y, at] = [placing.x_axis, placing.y_axis, placing.translation].map(|axis| self.project(axis.into()));
        Affine2::from_cols(x, y, at)
    }
}

/// What every part of the picture is drawn with.
struct Painter<'w> {
    world: &'w World,
    textures: &'w Textures,
    plane: Plane,
    screen: Screen,
    materials: &'w Materials,
}

pub fn world(world: &World, textures: &Textures, materials: &Materials, picture: &mut Picture) {
    let screen = Screen::of(world);
    let plane =
        world.resource::<Simulation>().options.plane.unwrap_or(if screen.is_3d { Plane::XZ } else { Plane::XY });
    let painter = Painter { world, textures, plane, screen, materials };
    if plane != Plane::XZ {
        picture.y_up();
    }
    if let Some(color) = painter.screen.background {
        picture.background(color_of(color));
    }
    let is_cameras_view = painter.screen.is_2d && plane == Plane::XY;
    if is_cameras_view {
        picture.camera(painter.screen.area.center().to_array(), painter.screen.area.size().to_array());
    }
    let drawn = painter.things(picture);
    if painter.screen.is_3d {
        painter.dots(&drawn, picture);
    }
    #[cfg(feature = "ui")]
    if is_cameras_view {
        painter.interface(picture);
    } else {
        painter.interface_as_status(picture);
    }
}

impl Painter<'_> {
    /// Returns the entities of the view that they belong to.
    fn things(&self, picture: &mut Picture) -> EntityHashSet {
        let world = self.world;
        let census = world.resource::<Census>();
        let drawable = [
            world.component_id::<Sprite>(),
            world.component_id::<Mesh2d>(),
            world.component_id::<Mesh3d>(),
            world.component_id::<Text2d>(),
        ];
        let mut things: Vec<_> = entities_with(world, &drawable)
            .filter(|entity| is_visible(world, entity.id()))
            .map(|entity| (entity, placing_of(world, entity.id())))
            .collect();
        let depth = |placing: &Affine3A| self.plane.depth(placing.translation.into());
        things.sort_by(|(_, a), (_, b)| depth(a).total_cmp(&depth(b)));

        let mut owners = EntityHashSet::new();
        for (entity, placing) in things {
            let draw = |picture: &mut Picture| {
                self.sprite(entity, placing, picture);
                self.flat_mesh(entity, placing, picture);
                self.solid_mesh(entity, placing, picture);
                self.text(entity, placing, picture);
            };
            // A score is drawn last, and would be taken for the thing to follow.
            let is_caption = entity.contains::<Text2d>();
            let owner = lineage(world, entity.id()).skip(is_caption.into()).find(|entity| census.contains(*entity));
            match owner.and_then(|owner| Some((owner, census.path(owner)?))) {
                Some((owner, path)) => {
                    owners.insert(owner);
                    picture.entity(path, self.position(owner), draw);
                }
                None => draw(picture),
            }
        }
        owners
    }

    /// For the entities of the view that have a place and no shape.
    fn dots(&self, drawn: &EntityHashSet, picture: &mut Picture) {
        let census = self.world.resource::<Census>();
        for entity in entities_with(self.world, &[self.world.component_id::<Transform>()]) {
            let Some(path) = census.path(entity.id()).filter(|_| !drawn.contains(&entity.id())) else { continue };
            let [x, y] = self.position(entity.id());
            picture.entity(&path, [x, y], |picture| {
                picture.circle([x, y], DOT_RADIUS, DOT_COLOR);
                picture.text([f64::from(x), f64::from(y) + 2.0 * DOT_RADIUS], 1.5 * DOT_RADIUS, &path, LABEL_COLOR);
            });
        }
    }

    fn position(&self, entity: Entity) -> [f32; 2] {
        self.plane.project(placing_of(self.world, entity).translation.into()).to_array()
    }
}

/// Those that have any of the components. A query would need the world to be mutable.
fn entities_with<'w>(
    world: &'w World,
    components: &[Option<bevy::ecs::component::ComponentId>],
) -> impl Iterator<Item = EntityRef<'w>> {
    let archetypes = world.archetypes().iter().filter(|own| components.iter().flatten().any(|id| own.contains(*id)));
    archetypes.flat_map(|archetype| archetype.entities()).map(|entity| world.entity(entity.id()))
}

/// The entity, its parent, and so on.
fn lineage(world: &World, entity: Entity) -> impl Iterator<Item = Entity> {
    std::iter::successors(Some(entity), |entity| world.get::<ChildOf>(*entity).map(ChildOf::parent))
}

/// `GlobalTransform` is only as new as the last frame.
fn placing_of(world: &World, entity: Entity) -> Affine3A {
    let transforms = lineage(world, entity).filter_map(|entity| world.get::<Transform>(entity));
    transforms.fold(Affine3A::IDENTITY, |below, transform| transform.compute_affine() * below)
}

fn is_visible(world: &World, entity: Entity) -> bool {
    let is_disabled = world.get::<bevy::ecs::entity_disabling::Disabled>(entity).is_some();
    let mut choices = lineage(world, entity).filter_map(|entity| world.get::<Visibility>(entity));
    !is_disabled && choices.find(|choice| **choice != Visibility::Inherited) != Some(&Visibility::Hidden)
}

fn color_of(color: Color) -> tickscope::Color {
    let [red, green, blue, _] = color.to_srgba().to_u8_array();
    tickscope::Color::hex(u32::from_be_bytes([0, red, green, blue])).with_opacity(color.alpha())
}
