//! What is drawn over the game's picture, as the user has chosen.

use serde::{Deserialize, Serialize};

use crate::model::Workspace;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(default)]
pub struct Overlays {
    pub hit_boxes: bool,
    pub trail: bool,
    /// Of an imported map, while the Import panel is in front.
    pub meanings: bool,
    /// Also while the Log panel is not in front.
    pub visual_log: bool,
    pub follow: bool,
    /// For a game that draws nothing, and so has no camera of its own to keep the player in view.
    pub follow_in_sketch: bool,
}

impl Default for Overlays {
    fn default() -> Self {
        Self { hit_boxes: false, trail: true, meanings: true, visual_log: false, follow: false, follow_in_sketch: true }
    }
}

impl Overlays {
    pub fn follows(mut self, work: &Workspace) -> bool {
        *self.follow_switch(work)
    }

    pub fn follow_switch(&mut self, work: &Workspace) -> &mut bool {
        let has_player = work.frame().is_some_and(|frame| frame.scene.has_player);
        if has_player { &mut self.follow_in_sketch } else { &mut self.follow }
    }
}
