//! The paper under a game or trace that draws nothing: a grid, the axes, and a scale.

use eframe::egui::{Align2, Painter, Stroke, pos2, vec2};

use super::camera::ViewTransform;
use crate::game::scene::Point;
use crate::inspect::Number;
use crate::ui::theme::{self, Theme};
use crate::ui::time_axis::round_step;

/// The least room between two lines, in points.
const LEAST_GAP: f32 = 70.0;
/// Far from the origin, floats are too coarse to step by.
const MAX_LINES: i64 = 200;

pub fn paint(painter: &Painter, transform: ViewTransform, vertical_axis: &str, theme: &Theme) {
    let screen = transform.screen;
    let area = transform.area();
    let step = round_step(f64::from(LEAST_GAP / transform.length(1.0)));
    if !step.is_normal() || !area.size().is_finite() {
        return;
    }
    let lines = |least: f64, most: f64| {
        let first = (least / step).ceil() as i64;
        (first..=((most / step).floor() as i64).min(first.saturating_add(MAX_LINES))).map(|line| line as f64 * step)
    };
    let stroke = |at: f64| Stroke::new(1.0, if at == 0.0 { theme.weak } else { theme.stripe });
    let label = |at: f64| Number::Double(at).brief();
    for x in lines(area.min.x, area.max.x) {
        let on_screen = transform.pos(Point { x, y: 0.0 }).x;
        painter.vline(on_screen, screen.y_range(), stroke(x));
        if on_screen > screen.left() + LEAST_GAP / 2.0 && on_screen < screen.right() - LEAST_GAP / 2.0 {
            painter.text(
                pos2(on_screen + 3.0, screen.bottom() - 2.0),
                Align2::LEFT_BOTTOM,
                label(x),
                theme::small_font(),
                theme.weak,
            );
        }
    }
    for y in lines(area.min.y, area.max.y) {
        let on_screen = transform.pos(Point { x: 0.0, y }).y;
        painter.hline(screen.x_range(), on_screen, stroke(y));
        if on_screen > screen.top() + 40.0 && on_screen < screen.bottom() - 20.0 {
            painter.text(
                pos2(screen.left() + 4.0, on_screen - 1.0),
                Align2::LEFT_BOTTOM,
                label(y),
                theme::small_font(),
                theme.weak,
            );
        }
    }
    let right = screen.right_top() + vec2(-12.0, 24.0);
    let left = right - vec2(transform.length(step), 0.0);
    let tick = vec2(0.0, -4.0);
    painter.line(vec![left + tick, left, right, right + tick], Stroke::new(1.5, theme.text));
    let direction = if transform.y_sign < 0.0 { "up" } else { "down" };
    painter.text(
        right + vec2(0.0, -6.0),
        Align2::RIGHT_BOTTOM,
        format!("{} units; {vertical_axis} is {direction}", label(step)),
        theme::small_font(),
        theme.weak,
    );
}
