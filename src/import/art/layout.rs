//! Where each picture of a map goes. Sessions hold this, so a field may be added but not changed.

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::{Deserialize, Serialize};

use crate::base::Error;
use crate::game::Meaning;
use crate::inspect::CborValue;

const MAX_UNPACKED_BYTES: usize = 256 << 20;

/// Lengths are in the editor's pixels, from the top left of the tile map.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Layout {
    pub cell_size: [f64; 2],
    pub size: [f64; 2],
    pub background: Option<[u8; 4]>,
    pub parallax_origin: [f64; 2],
    pub shows_terrain: bool,
    /// Each is a page, and the left, top, width and height in it.
    pub pieces: Vec<(usize, [usize; 4])>,
    pub stamps: Vec<Stamp>,
    /// From the back to the front.
    pub layers: Vec<Layer>,
}

/// A picture as it is put down.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Stamp {
    /// Each is a piece and its milliseconds.
    pub frames: Vec<(usize, u32)>,
    pub corner: [f64; 2],
    pub size: [f64; 2],
    pub angle: f64,
    pub flip: [bool; 2],
    pub opacity: f32,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Layer {
    pub tint: [f32; 4],
    pub parallax: [f64; 2],
    pub repeats: [bool; 2],
    pub origin: [f64; 2],
    pub cell_size: [f64; 2],
    /// Each is the columns and rows from the one before, which packs well, and a stamp.
    pub steps: Vec<(i32, i32, usize)>,
    /// The steps that show a thing, each with that thing's meaning and cell.
    pub things: Vec<(usize, Meaning, [i32; 2])>,
}

impl Layout {
    pub fn to_text(&self) -> Result<String, Error> {
        Ok(BASE64_STANDARD.encode(miniz_oxide::deflate::compress_to_vec(CborValue::of(self)?.bytes(), 6)))
    }

    pub fn from_text(text: &str) -> Option<Self> {
        let bytes =
            miniz_oxide::inflate::decompress_to_vec_with_limit(&BASE64_STANDARD.decode(text).ok()?, MAX_UNPACKED_BYTES);
        ciborium::from_reader(&bytes.ok()?[..]).ok()
    }
}
