//! What can be told of a type from its name and its reflection.

use bevy::ecs::component::ComponentInfo;
use bevy::prelude::*;
use bevy::ptr::{Ptr, PtrMut};
use bevy::reflect::{ReflectFromPtr, TypeRegistration, TypeRegistry};

/// Each after `bevy_`. A list, because many games and plugins have that prefix too.
const ENGINE_CRATES: &str = "a11y android animation anti_alias app asset audio camera camera_controller clipboard \
    color core_pipeline dev_tools diagnostic ecs feathers gilrs gizmos gizmos_render gltf image input input_focus \
    internal light log material math mesh pbr picking platform post_process reflect remote render scene settings \
    shader solari sprite sprite_render state tasks text time transform ui ui_render ui_widgets utils window winit \
    world_serialization";

const LIBRARY_PREFIXES: [&str; 3] = ["bevy_", "avian", "leafwing"];

/// Whether a type or a system is Bevy's own, or this plugin's.
pub fn is_engine(path: &str) -> bool {
    // The tests' games are in this crate too.
    let is_ours = path.starts_with("tickscope_bevy::") && !path.starts_with("tickscope_bevy::tests");
    let bevy_crate = crate_of(path).strip_prefix("bevy_");
    is_ours || bevy_crate.is_some_and(|name| ENGINE_CRATES.split_whitespace().any(|engine| engine == name))
}

/// Whether it is from a plugin that the game uses, such as its physics. Only the crate's name can tell.
pub fn is_library(path: &str, game_crate: &str) -> bool {
    crate_of(path) != game_crate && LIBRARY_PREFIXES.iter().any(|prefix| path.starts_with(prefix))
}

pub fn crate_of(path: &str) -> &str {
    path.split("::").next().unwrap_or(path)
}

/// The `T` of one of Bevy's `Wrapper<T>`.
pub fn wrapped_by<'a>(wrapper: &str, path: &'a str) -> Option<&'a str> {
    let (outer, inner) = path.strip_suffix('>')?.split_once('<')?;
    (outer.rsplit("::").next() == Some(wrapper) && is_engine(outer)).then_some(inner)
}

/// Without its modules.
pub fn short_name(path: &str) -> String {
    ShortName(path).to_string()
}

/// As a condition can spell it: `Health<Player>` becomes `Health_Player`.
pub fn identifier(name: &str) -> String {
    let words: Vec<_> =
        name.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
    let joined = words.join("_");
    if joined.starts_with(|c: char| c.is_alphabetic() || c == '_') { joined } else { format!("_{joined}") }
}

/// For serde, whose field names are static. Each name is kept once, however many copies of the game ask.
pub fn intern(name: &str) -> &'static str {
    static NAMES: std::sync::Mutex<std::collections::BTreeSet<&str>> =
        std::sync::Mutex::new(std::collections::BTreeSet::new());
    let mut names = NAMES.lock().unwrap_or_else(std::sync::PoisonError::into_inner);
    names.get(name).copied().unwrap_or_else(|| {
        let name: &str = name.to_owned().leak();
        names.insert(name);
        name
    })
}

/// The name that a type has in the view.
pub fn field_name(path: &str) -> &'static str {
    intern(&identifier(&short_name(path)))
}

/// Reads one component or resource by reflection. It needs `#[derive(Reflect)]`, and no `#[reflect(Component)]`.
#[derive(Clone)]
pub struct Reflected {
    pub id: bevy::ecs::component::ComponentId,
    from_pointer: ReflectFromPtr,
}

impl Reflected {
    pub fn of(info: &ComponentInfo, registry: &TypeRegistry) -> Option<Self> {
        Self::through(info, registry.get(info.type_id()?)?)
    }

    /// The `S` in a `State<S>`. Bevy registers no generic type unasked, so it is found by its name.
    pub fn of_state(info: &ComponentInfo, registry: &TypeRegistry) -> Option<Self> {
        Self::through(info, registry.get_with_type_path(wrapped_by("State", &info.name())?)?)
    }

    fn through(info: &ComponentInfo, registration: &TypeRegistration) -> Option<Self> {
        Some(Self { id: info.id(), from_pointer: registration.data::<ReflectFromPtr>()?.clone() })
    }

    pub fn on<'w>(&self, entity: EntityRef<'w>) -> Option<&'w dyn Reflect> {
        entity.get_by_id(self.id).ok().map(|pointer| self.read(pointer))
    }

    pub fn resource<'w>(&self, world: &'w World) -> Option<&'w dyn Reflect> {
        world.get_resource_by_id(self.id).map(|pointer| self.read(pointer))
    }

    pub fn resource_mut<'w>(&self, world: &'w mut World) -> Option<&'w mut dyn Reflect> {
        let pointer: PtrMut<'w> = world.get_resource_mut_by_id(self.id)?.into_inner();
        // SAFETY: as in `read`.
        Some(unsafe { self.from_pointer.as_reflect_mut(pointer) })
    }

    fn read<'w>(&self, pointer: Ptr<'w>) -> &'w dyn Reflect {
        // SAFETY: the pointer is to the component `id`, whose type `from_pointer` was made for. For a `State<S>` it
        // was made for `S`, which is that struct's only field.
        unsafe { self.from_pointer.as_reflect(pointer) }
    }
}

#[test]
fn a_game_named_after_bevy_is_not_the_engine() {
    assert!(is_engine("bevy_sprite_render::mesh2d::Thing"));
    assert!(!is_engine("bevy_snake::Apple"));
    assert!(!is_library("bevy_snake::Apple", "bevy_snake"));
    assert!(is_library("avian2d::Gravity", "bevy_snake"));
    assert_eq!(wrapped_by("State", "bevy_state::state::resources::State<game::Menu<u8>>"), Some("game::Menu<u8>"));
    assert_eq!(wrapped_by("State", "game::State<game::Menu>"), None);
    assert_eq!(field_name("game::Health<game::Player>"), "Health_Player");
    assert_eq!(identifier("2nd wave!"), "_2nd_wave");
}
