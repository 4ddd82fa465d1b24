//! The key to what is drawn over the picture, in its top left corner.

use eframe::egui::{Color32, Painter, Pos2, Rect, Vec2, vec2};

use crate::ui::theme;

const MARGIN: Vec2 = vec2(8.0, 8.0);
const HEIGHT: f32 = 20.0;
const PADDING: f32 = 7.0;
const RAMP_STEPS: u8 = 12;
const RAMP_STEP_WIDTH: f32 = 4.0;

pub struct Legend<'a> {
    painter: &'a Painter,
    room: Rect,
    next: Pos2,
}

impl<'a> Legend<'a> {
    pub fn new(painter: &'a Painter, screen: Rect) -> Self {
        let room = screen.shrink2(MARGIN);
        Self { painter, room, next: room.min }
    }

    pub fn run(&mut self, name: &str, color: Color32) {
        let swatch = self.entry(name, color, 7.0);
        self.painter.circle_filled(swatch.center(), 3.5, color);
    }

    pub fn swatch(&mut self, text: &str, paint: impl FnOnce(Rect)) {
        paint(self.entry(text, Color32::WHITE, 12.0).shrink2(vec2(0.0, 4.0)));
    }

    /// `color` is given a share from 0 to 1.
    pub fn ramp(&mut self, text: &str, color: impl Fn(f32) -> Color32) {
        let swatch = self.entry(text, Color32::WHITE, f32::from(RAMP_STEPS) * RAMP_STEP_WIDTH).shrink2(vec2(0.0, 5.0));
        for step in (0..RAMP_STEPS).map(f32::from) {
            let cell = swatch.with_min_x(swatch.left() + step * RAMP_STEP_WIDTH);
            self.painter.rect_filled(cell, 0.0, color(step / f32::from(RAMP_STEPS - 1)));
        }
    }

    /// Returns the place for its swatch.
    fn entry(&mut self, text: &str, color: Color32, swatch_width: f32) -> Rect {
        let galley = self.painter.layout_no_wrap(text.to_owned(), theme::small_font(), color);
        let size = vec2(swatch_width + galley.size().x + 3.0 * PADDING, HEIGHT);
        if self.next.x > self.room.left() && self.next.x + size.x > self.room.right() {
            self.next = Pos2::new(self.room.left(), self.next.y + HEIGHT + 3.0);
        }
        let rect = Rect::from_min_size(self.next, size);
        self.next.x += size.x + 4.0;
        self.painter.rect_filled(rect, 4.0, Color32::from_black_alpha(200));
        self.painter.galley(
            rect.min + vec2(swatch_width + 2.0 * PADDING, (HEIGHT - galley.size().y) / 2.0),
            galley,
            color,
        );
        Rect::from_min_size(rect.min + vec2(PADDING, 0.0), vec2(swatch_width, HEIGHT))
    }
}
