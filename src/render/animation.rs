//! A GIF in which each frame holds only what changed.

use gif::{DisposalMethod, Encoder, Frame, Repeat};
use tiny_skia::Pixmap;

use crate::base::Error;

/// From 1 to 30: how coarsely a frame with more than 256 colours is sampled for its palette.
const QUANTISER_SPEED: i32 = 12;
/// The last frame stays, so that the end can be told from the start.
const FINAL_HOLD_CENTISECONDS: u16 = 100;

pub struct Animation {
    encoder: Encoder<Vec<u8>>,
    frame_seconds: f64,
    frames: u32,
    shown: Option<Pixmap>,
    /// Written when the next one comes, because the last is held longer.
    waiting: Option<Frame<'static>>,
}

impl Animation {
    pub fn new([width, height]: [u32; 2], frame_seconds: f64) -> Result<Self, Error> {
        let mut encoder = Encoder::new(Vec::new(), width as u16, height as u16, &[]).map_err(Error::new)?;
        encoder.set_repeat(Repeat::Infinite).map_err(Error::new)?;
        Ok(Self { encoder, frame_seconds, frames: 0, shown: None, waiting: None })
    }

    pub fn add(&mut self, picture: Pixmap) -> Result<(), Error> {
        let width = picture.width() as usize;
        let pixels = picture.data().as_chunks::<4>().0;
        let before = self.shown.as_ref().map(|shown| shown.data().as_chunks::<4>().0);
        let has_changed = |index: usize| before.is_none_or(|before| before[index] != pixels[index]);
        let places = (0..pixels.len())
            .filter(|index| has_changed(*index))
            .map(|index| [index % width, index / width, index % width, index / width]);
        let [left, top, right, bottom] =
            places.reduce(|a, b| [a[0].min(b[0]), a[1].min(b[1]), a[2].max(b[2]), a[3].max(b[3])]).unwrap_or_default();
        let indices = (top..=bottom).flat_map(|row| (left..=right).map(move |column| row * width + column));
        let mut patch: Vec<u8> =
            indices.flat_map(|index| if has_changed(index) { pixels[index] } else { [0; 4] }).collect();

        // Delays are whole hundredths, so their rounding is spread over the frames.
        let begins = |frame: u32| (f64::from(frame) * self.frame_seconds * 100.0).round();
        let frame = Frame {
            left: left as u16,
            top: top as u16,
            delay: (begins(self.frames + 1) - begins(self.frames)) as u16,
            dispose: DisposalMethod::Keep,
            ..Frame::from_rgba_speed((right - left + 1) as u16, (bottom - top + 1) as u16, &mut patch, QUANTISER_SPEED)
        };
        self.frames += 1;
        self.shown = Some(picture);
        self.waiting.replace(frame).iter().try_for_each(|earlier| self.encoder.write_frame(earlier)).map_err(Error::new)
    }

    pub fn finish(mut self) -> Result<Vec<u8>, Error> {
        if let Some(last) = self.waiting {
            self.encoder.write_frame(&Frame { delay: FINAL_HOLD_CENTISECONDS, ..last }).map_err(Error::new)?;
        }
        self.encoder.into_inner().map_err(Error::new)
    }
}
