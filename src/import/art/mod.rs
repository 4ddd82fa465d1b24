//! A map's own art, in a form that a level can embed and a game can draw.
//!
//! `atlas` cuts what is used out of the map's images, and `packing` lays out the layers. Both are kept as text, which
//! any format of a level can hold. `drawing` unpacks them once, and draws what is in view.

mod atlas;
mod drawing;
mod layout;
mod packing;

pub use packing::pack;

use std::sync::{Arc, Mutex, OnceLock};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::base::lock;
use crate::game::Meaning;
use crate::game::scene::{Point, Scene};
use drawing::Unpacked;

/// The picture of a map as its editor shows it: see [`TileMap::art`](crate::TileMap::art).
///
/// Keep it as the last field of the game's level. It holds only the tiles and images that the map uses, and a session
/// stores them once, however often the level is reloaded.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct MapArt {
    /// Deflated CBOR, in base 64.
    #[serde(rename = "map_art")]
    layout: Arc<str>,
    /// PNG files, in base 64. They come last, for a session shares the end of one version of a level with the next.
    pages: Vec<Arc<str>>,
    #[serde(skip)]
    unpacked: OnceLock<Arc<Unpacked>>,
}

impl MapArt {
    /// Draws what is in view, with the map's top left at the origin and each cell of `cell_size`.
    ///
    /// Call it after [`Scene::camera`], which the parallax follows. `seconds` is the clock of animated tiles. `place`
    /// is asked about the art of each of the map's [things](crate::TileMap::things), by its meaning and cell: it
    /// returns how far the thing has moved, or `None` if it is gone.
    pub fn draw(
        &self,
        scene: &mut Scene,
        cell_size: impl Into<Point>,
        seconds: f64,
        place: impl Fn(Meaning, [i32; 2]) -> Option<Point>,
    ) {
        self.unpacked().draw(scene, cell_size.into(), seconds, &place);
    }

    /// Whether it shows the ground. If not, as when a tileset's image is missing, the game should draw its own.
    pub fn shows_terrain(&self) -> bool {
        self.unpacked().layout.shows_terrain
    }

    /// Whether it has a picture of this thing.
    pub fn shows(&self, meaning: Meaning, cell: [i32; 2]) -> bool {
        self.unpacked().things.contains(&(meaning, cell))
    }

    /// Each copy of a game reads its level anew, so the last few are shared.
    fn unpacked(&self) -> &Unpacked {
        const KEPT: usize = 4;
        static RECENT: Mutex<Vec<(u64, Arc<Unpacked>)>> = Mutex::new(Vec::new());
        self.unpacked.get_or_init(|| {
            let hash =
                self.pages.iter().chain([&self.layout]).fold(0, |hash, text| xxh3_64_with_seed(text.as_bytes(), hash));
            let mut recent = lock(&RECENT);
            let known = recent.extract_if(.., |(own, _)| *own == hash).next().map(|(_, unpacked)| unpacked);
            let unpacked =
                known.unwrap_or_else(|| Arc::new(Unpacked::of(&self.layout, &self.pages).unwrap_or_default()));
            recent.insert(0, (hash, Arc::clone(&unpacked)));
            recent.truncate(KEPT);
            unpacked
        })
    }
}

impl std::fmt::Debug for MapArt {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("MapArt").field("pages", &self.pages.len()).finish_non_exhaustive()
    }
}
