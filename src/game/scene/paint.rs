//! Colours and images for a scene.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::base::Error;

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
    #[cfg_attr(not(any(feature = "serve", feature = "import")), expect(dead_code))]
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

    #[cfg(any(feature = "serve", feature = "import"))]
    pub(crate) fn from_png(png: &[u8]) -> Result<Self, Error> {
        let mut decoder = png::Decoder::new(std::io::Cursor::new(png));
        decoder.set_transformations(png::Transformations::ALPHA | png::Transformations::STRIP_16);
        let mut reader = decoder.read_info().map_err(Error::new)?;
        let (width, height) = reader.info().size();
        Self::check_size([width as usize, height as usize])?;
        let mut pixels = vec![0; reader.output_buffer_size().unwrap_or_default()];
        let frame = reader.next_frame(&mut pixels).map_err(Error::new)?;
        pixels.truncate(frame.buffer_size());
        if frame.color_type == png::ColorType::GrayscaleAlpha {
            pixels = pixels.as_chunks().0.iter().flat_map(|&[gray, opacity]| [gray, gray, gray, opacity]).collect();
        }
        Ok(Self::from_rgba(frame.width as usize, frame.height as usize, &pixels))
    }

    pub(crate) fn to_png(&self) -> Result<Vec<u8>, Error> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, self.size[0] as u32, self.size[1] as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header().and_then(|mut writer| writer.write_image_data(&self.rgba)).map_err(Error::new)?;
        Ok(bytes)
    }

    #[cfg(feature = "cli")]
    pub(crate) fn load(path: &std::path::Path) -> Result<Self, Error> {
        let not_png = |error: Error| error.during("this is no PNG image").in_file(path);
        Self::from_png(&crate::base::files::read_bytes(path)?).map_err(not_png)
    }

    #[cfg(any(feature = "serve", feature = "import"))]
    pub(crate) fn check_size([width, height]: [usize; 2]) -> Result<(), Error> {
        /// The largest texture that every graphics driver takes.
        const LONGEST_SIDE: usize = 8_192;
        if [width, height].iter().all(|side| (1..=LONGEST_SIDE).contains(side)) {
            return Ok(());
        }
        Err(Error::new(format!("it is {width}×{height}, and a side has 1 to {LONGEST_SIDE} pixels")))
    }
}
