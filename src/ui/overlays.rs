//! What is drawn over the game's picture, as the user has chosen.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(default)]
pub struct Overlays {
    pub hit_boxes: bool,
    pub trail: bool,
    pub follow: bool,
}

impl Default for Overlays {
    fn default() -> Self {
        Self { hit_boxes: false, trail: true, follow: false }
    }
}
