//! Colours and images for a scene.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

/// An sRGB colour with opacity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Color(pub(crate) [u8; 4]);

impl Color {
    pub(crate) const WHITE: Self = Self([u8::MAX; 4]);

    /// An opaque colour from `0xRRGGBB`.
    pub const fn hex(rgb: u32) -> Self {
        let [_, red, green, blue] = rgb.to_be_bytes();
        Self([red, green, blue, u8::MAX])
    }

    /// The same colour with an opacity from 0 to 1.
    #[must_use]
    pub const fn with_opacity(self, opacity: f32) -> Self {
        let [red, green, blue, _] = self.0;
        Self([red, green, blue, (opacity * 255.0) as u8])
    }
}

/// Pixels for [`Scene::image`](crate::Scene::image). Make each once: the window keeps it as a texture.
#[derive(Clone, Debug)]
pub struct Image {
    #[cfg_attr(not(feature = "serve"), expect(dead_code))]
    pub(crate) fingerprint: u64,
    pub(crate) size: [usize; 2],
    pub(crate) rgba: Arc<[u8]>,
}

impl Image {
    /// An image from rows of red, green, blue and opacity bytes, top row first.
    ///
    /// # Panics
    ///
    /// If `rgba` is empty or is not `width` × `height` × 4 bytes.
    pub fn from_rgba(width: usize, height: usize, rgba: &[u8]) -> Self {
        assert!(!rgba.is_empty(), "a {width}×{height} image needs 4 bytes a pixel");
        assert!(rgba.len() == width * height * 4, "a {width}×{height} image needs 4 bytes a pixel");
        Self { fingerprint: xxh3_64_with_seed(rgba, width as u64), size: [width, height], rgba: rgba.into() }
    }
}
