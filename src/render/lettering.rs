//! Text as an outline, in the window's code font or, for what that lacks, in one of the system's.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex};

#[cfg(not(browser))]
use fontique::{Collection, CollectionOptions, GenericFamily, QueryFamily, QueryFont, QueryStatus, SourceCache};
use skrifa::instance::{LocationRef, Size};
use skrifa::outline::OutlinePen;
use skrifa::{FontRef, MetadataProvider};
use tiny_skia::{Path, PathBuilder};

use crate::base::lock;

/// No picture is wide enough for more.
const MAX_CHARACTERS: usize = 400;
/// From the middle of the line down to the baseline, as a share of the size.
const BASELINE: f32 = 0.35;

/// The outline, from the middle of its left end, and its width.
pub fn outline(text: &str, size: f32) -> Option<(Path, f32)> {
    let usual = FontRef::new(epaint_default_fonts::HACK_REGULAR).ok()?;
    let mut pen = Pen { path: PathBuilder::new(), x: 0.0, y: size * BASELINE };
    for character in text.chars().take(MAX_CHARACTERS) {
        let is_missing = usual.charmap().map(character).is_none() && !character.is_control();
        let written =
            if is_missing { in_system_font(character, |font| pen.write(character, font, size)) } else { None };
        written.or_else(|| pen.write(character, &usual, size))?;
    }
    Some((pen.path.finish()?, pen.x))
}

#[cfg(not(browser))]
fn in_system_font(character: char, write: impl FnOnce(&FontRef<'_>) -> Option<()>) -> Option<()> {
    let font = system_font_for(character)?;
    write(&FontRef::from_index(font.blob.data(), font.index).ok()?)
}

/// A page cannot read the system's fonts.
#[cfg(browser)]
fn in_system_font(_: char, _: impl FnOnce(&FontRef<'_>) -> Option<()>) -> Option<()> {
    None
}

#[cfg(not(browser))]
struct SystemFonts {
    collection: Collection,
    sources: SourceCache,
    found: HashMap<char, Option<QueryFont>>,
}

#[cfg(not(browser))]
fn system_font_for(character: char) -> Option<QueryFont> {
    static FONTS: LazyLock<Mutex<SystemFonts>> = LazyLock::new(|| {
        let collection = Collection::new(CollectionOptions::default());
        Mutex::new(SystemFonts { collection, sources: SourceCache::default(), found: HashMap::new() })
    });
    let SystemFonts { collection, sources, found } = &mut *lock(&FONTS);
    let search = || {
        let names: Vec<_> = collection.family_names().map(str::to_owned).collect();
        let mut query = collection.query(sources);
        let all = names.iter().map(|name| QueryFamily::Named(name));
        query.set_families([QueryFamily::Generic(GenericFamily::SansSerif)].into_iter().chain(all));
        let mut first = None;
        query.matches_with(|font| {
            if font.charmap().and_then(|charmap| charmap.map(character)).is_none_or(|glyph| glyph == 0) {
                return QueryStatus::Continue;
            }
            first = Some(font.clone());
            QueryStatus::Stop
        });
        first
    };
    found.entry(character).or_insert_with(search).clone()
}

/// Fonts have y up.
struct Pen {
    path: PathBuilder,
    x: f32,
    y: f32,
}

impl Pen {
    fn write(&mut self, character: char, font: &FontRef<'_>, size: f32) -> Option<()> {
        let scale = Size::new(size);
        let glyph = font.charmap().map(character).unwrap_or_default();
        font.outline_glyphs().get(glyph)?.draw((scale, LocationRef::default()), self).ok()?;
        self.x += font.glyph_metrics(scale, LocationRef::default()).advance_width(glyph)?;
        Some(())
    }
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
