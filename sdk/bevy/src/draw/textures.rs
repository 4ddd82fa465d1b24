//! Bevy's images as the debugger's, each converted once.

use std::cell::RefCell;
use std::collections::HashMap;

use bevy::ecs::message::MessageCursor;
use bevy::prelude::*;

#[derive(Clone)]
pub struct Texture {
    pub image: tickscope::Image,
    pub size: Vec2,
}

#[derive(Default)]
pub struct Textures {
    /// `None` for an image whose pixels cannot be read, such as a compressed one.
    converted: RefCell<HashMap<AssetId<Image>, Option<Texture>>>,
    changes: MessageCursor<AssetEvent<Image>>,
}

impl Textures {
    pub fn get(&self, world: &World, id: AssetId<Image>) -> Option<Texture> {
        let image = world.get_resource::<Assets<Image>>()?.get(id)?;
        self.converted.borrow_mut().entry(id).or_insert_with(|| convert(image)).clone()
    }

    pub fn forget_changed(&mut self, world: &World) {
        let Some(changes) = world.get_resource::<Messages<AssetEvent<Image>>>() else { return };
        for change in self.changes.read(changes) {
            if let AssetEvent::Modified { id } | AssetEvent::Removed { id } = change {
                self.converted.get_mut().remove(id);
            }
        }
    }
}

fn convert(image: &Image) -> Option<Texture> {
    let rgba = image.clone().try_into_dynamic().ok()?.into_rgba8();
    let size = image.size();
    (!rgba.is_empty()).then(|| Texture {
        image: tickscope::Image::from_rgba(size.x as usize, size.y as usize, &rgba),
        size: size.as_vec2(),
    })
}
