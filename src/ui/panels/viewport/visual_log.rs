//! The shapes of the visual log, over the game's picture.

use eframe::egui::{Align2, Color32, Pos2, Shape, Stroke, StrokeKind, Vec2, emath::Rot2, vec2};

use super::canvas::Canvas;
use crate::game::{Figure, LogEntry};
use crate::ui::colors::ink_of_category;
use crate::ui::theme;
use crate::ui::view::View;

const WIDTH: f32 = 1.5;
const POINTED_AT_WIDTH: f32 = 3.0;
const POINT_RADIUS: f32 = 3.0;
const ARROW_HEAD: f32 = 5.0;
/// Under each line, so that it shows on any picture.
const HALO: Color32 = Color32::from_black_alpha(150);

pub fn paint(canvas: &Canvas<'_>, view: &View<'_>, pointed_at: Option<usize>) {
    let mut entries: Vec<_> = view.log_entries().collect();
    // Boxes are the largest, and would cover the rest.
    entries.sort_by_key(|(index, entry)| (Some(*index) == pointed_at, !matches!(entry.figure, Some(Figure::Box(_)))));
    for (index, entry) in entries {
        let Some(figure) = entry.figure else { continue };
        let is_pointed_at = Some(index) == pointed_at;
        let width = if is_pointed_at { POINTED_AT_WIDTH } else { WIDTH };
        let color = theme::ink_on_picture(ink_of_category(entry.category));
        canvas.painter.add(outline(canvas, figure, Stroke::new(width + 2.0, HALO)));
        let shape = outline(canvas, figure, Stroke::new(width, color));
        let top = shape.visual_bounding_rect().center_top();
        canvas.painter.add(shape);
        if is_pointed_at {
            label(canvas, entry, top, color);
        }
    }
}

fn outline(canvas: &Canvas<'_>, figure: Figure, stroke: Stroke) -> Shape {
    let transform = canvas.transform;
    let shape = match figure {
        Figure::Point(at) => Shape::circle_stroke(transform.pos(at), POINT_RADIUS, stroke),
        Figure::Box(area) => Shape::rect_stroke(transform.rect(area), 0.0, stroke, StrokeKind::Middle),
        Figure::Circle(center, radius) => Shape::circle_stroke(transform.pos(center), transform.length(radius), stroke),
        Figure::Ray(from, to) => arrow(transform.pos(from), transform.pos(to), stroke),
    };
    if shape.visual_bounding_rect().is_finite() { shape } else { Shape::Noop }
}

fn arrow(from: Pos2, to: Pos2, stroke: Stroke) -> Shape {
    let back = (from - to).normalized() * ARROW_HEAD;
    let [left, right] = [-0.5, 0.5].map(|angle| to + Rot2::from_angle(angle) * back);
    Shape::Vec(vec![Shape::line_segment([from, to], stroke), Shape::line(vec![left, to, right], stroke)])
}

fn label(canvas: &Canvas<'_>, entry: &LogEntry, above: Pos2, color: Color32) {
    let galley = canvas.painter.layout_no_wrap(entry.description(), theme::small_font(), color);
    let place = Align2::CENTER_BOTTOM.anchor_size(above - vec2(0.0, 6.0), galley.size());
    canvas.painter.rect_filled(place.expand2(Vec2::new(4.0, 2.0)), 3.0, Color32::from_black_alpha(220));
    canvas.painter.galley(place.min, galley, color);
}
