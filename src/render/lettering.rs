//! Text as an outline, in the window's code font.

use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, MetadataProvider};
use tiny_skia::{Path, PathBuilder};

/// No picture is wide enough for more.
const MOST_CHARACTERS: usize = 400;
/// From the middle of the line down to the baseline, as a share of the size.
const BASELINE: f32 = 0.35;

/// The outline, from the middle of its left end, and its width.
pub fn outline(text: &str, size: f32) -> Option<(Path, f32)> {
    let font = FontRef::new(epaint_default_fonts::HACK_REGULAR).ok()?;
    let (scale, location) = (Size::new(size), LocationRef::default());
    let mut pen = Pen { path: PathBuilder::new(), x: 0.0, y: size * BASELINE };
    for glyph in text.chars().take(MOST_CHARACTERS).map(|character| font.charmap().map(character).unwrap_or_default()) {
        font.outline_glyphs().get(glyph)?.draw((scale, location), &mut pen).ok()?;
        pen.x += font.glyph_metrics(scale, location).advance_width(glyph)?;
    }
    Some((pen.path.finish()?, pen.x))
}

/// Fonts have y up.
struct Pen {
    path: PathBuilder,
    x: f32,
    y: f32,
}

impl OutlinePen for Pen {
    fn move_to(&mut self, x: f32, y: f32) {
        self.path.move_to(self.x + x, self.y - y);
    }

    fn line_to(&mut self, x: f32, y: f32) {
        self.path.line_to(self.x + x, self.y - y);
    }

    fn quad_to(&mut self, cx: f32, cy: f32, x: f32, y: f32) {
        self.path.quad_to(self.x + cx, self.y - cy, self.x + x, self.y - y);
    }

    fn curve_to(&mut self, ax: f32, ay: f32, bx: f32, by: f32, x: f32, y: f32) {
        self.path.cubic_to(self.x + ax, self.y - ay, self.x + bx, self.y - by, self.x + x, self.y - y);
    }

    fn close(&mut self) {
        self.path.close();
    }
}
