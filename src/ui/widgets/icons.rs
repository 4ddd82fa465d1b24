//! Icons as shapes, because the default fonts lack most of them.

use eframe::egui::{Color32, Id, Painter, Pos2, Rect, Response, Sense, Shape, Stroke, Ui, Vec2, vec2};

use super::label::labelled;
use crate::base::Direction;
use crate::ui::theme;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Icon {
    Play(Direction),
    Pause,
    Step(Direction),
    NextHit(Direction),
    End(Direction),
    Chevron(Direction),
    Unfolded,
    Close,
    Pin,
    Dot,
    Revert,
}

impl Icon {
    pub fn paint(self, painter: &Painter, center: Pos2, color: Color32) {
        let (Self::Play(Direction::Backwards)
        | Self::Step(Direction::Backwards)
        | Self::NextHit(Direction::Backwards)
        | Self::End(Direction::Backwards)
        | Self::Chevron(Direction::Backwards)) = self
        else {
            return self.paint_facing(painter, center, 1.0, color);
        };
        self.paint_facing(painter, center, -1.0, color);
    }

    fn paint_facing(self, painter: &Painter, center: Pos2, facing: f32, color: Color32) {
        let at = |(x, y): (f32, f32)| center + vec2(x * facing, y);
        let triangle = |back: f32, tip: f32, half: f32| {
            {
                painter.add(Shape::convex_polygon(
                    [(back, -half * facing), (tip, 0.0), (back, half * facing)].map(at).into(),
                    color,
                    Stroke::NONE,
                ));
            };
        };
        let bar = |x: f32, width: f32| {
            painter.rect_filled(Rect::from_center_size(at((x, 0.0)), vec2(width, 11.0)), 0.5, color);
        };
        let line = |points: &[(f32, f32)]| {
            painter.line(points.iter().copied().map(at).collect(), Stroke::new(1.5, color));
        };
        let dot = |place, radius| {
            painter.circle_filled(at(place), radius, color);
        };
        match self {
            Self::Play(_) => triangle(-4.5, 6.5, 6.5),
            Self::Pause => {
                for x in [-3.0, 3.0] {
                    bar(x, 3.5);
                }
            }
            Self::Step(_) => {
                bar(-4.5, 2.0);
                triangle(-2.0, 6.0, 5.5);
            }
            Self::NextHit(_) => {
                triangle(-7.5, 0.0, 5.0);
                dot((4.0, 0.0), 3.5);
            }
            Self::End(_) => {
                triangle(-7.0, -1.0, 5.0);
                triangle(-1.5, 4.5, 5.0);
                bar(5.5, 2.0);
            }
            Self::Chevron(_) => line(&[(-2.0, -4.0), (2.0, 0.0), (-2.0, 4.0)]),
            Self::Unfolded => line(&[(-4.0, -2.0), (0.0, 2.0), (4.0, -2.0)]),
            Self::Close => {
                for y in [4.0, -4.0] {
                    line(&[(-4.0, y), (4.0, -y)]);
                }
            }

            Self::Pin => {
                dot((1.5, -2.0), 3.2);
                line(&[(0.0, 0.0), (-4.0, 5.0)]);
            }
            Self::Revert => {
                line(&[(-1.5, -5.5), (-5.0, -2.0), (-1.5, 1.5)]);
                line(&[(-5.0, -2.0), (2.0, -2.0), (4.5, -0.5), (4.5, 3.0), (2.0, 4.5), (-1.0, 4.5)]);
            }
            Self::Dot => dot((0.0, 0.0), 4.5),
        }
    }

    pub fn fold(is_open: bool) -> Self {
        if is_open { Self::Unfolded } else { Self::Chevron(Direction::Forwards) }
    }

    /// A small button whose label is also its tooltip.
    pub fn button(self, ui: &mut Ui, label: &str) -> Response {
        let (id, rect) = ui.allocate_space(Vec2::splat(theme::ROW_HEIGHT));
        self.button_at(ui, rect, id, label, theme::of(ui).weak).on_hover_text(label)
    }

    pub fn button_at(self, ui: &Ui, rect: Rect, id: Id, label: &str, color: Color32) -> Response {
        let response = labelled(ui, rect, id, Sense::click(), || label.to_owned());
        let theme = theme::of(ui);
        let is_lit = response.hovered() || response.has_focus();
        if is_lit {
            ui.painter().rect_filled(rect, 4.0, theme.line);
        }
        self.paint(ui.painter(), rect.center(), if is_lit { theme.strong } else { color });
        response
    }
}
