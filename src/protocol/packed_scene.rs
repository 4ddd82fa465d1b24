//! A scene that goes from a Rust child into the view cache unread. It is unpacked only if it is shown.

use serde::{Deserialize, Serialize};

use super::{Images, WireScene};
use crate::base::Tick;
use crate::game::scene::Scene;
use crate::inspect::pack;

#[derive(Serialize, Deserialize)]
pub struct PackedScene {
    /// A [`WireScene`] without pixels.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    /// Has each of its images once, and carries their pixels as any scene does.
    pub images: WireScene,
}

impl PackedScene {
    /// As [`WireScene::of`].
    pub fn of(scene: &Scene, sent: &mut Images) -> Self {
        let (wire, used) = WireScene::without_pixels(scene);
        let mut images = Scene::new(Tick::ZERO, None);
        for image in used.values() {
            images.image([0, 0], [1, 1], image);
        }
        Self { bytes: pack(&wire), images: WireScene::of(&images, sent) }
    }
}
