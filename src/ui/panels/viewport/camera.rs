//! From the world to the screen.

use eframe::egui::{PointerButton, Pos2, Rect, Response, Ui, vec2};

use crate::game::scene::{Area, Point, Scene};

/// Something small can still be clicked within this many points.
pub const PICK_MARGIN: f32 = 6.0;

const ZOOM_LIMIT_DOUBLINGS: f64 = 7.0;
const WHEEL_POINTS_PER_DOUBLING: f64 = 240.0;

#[derive(Default)]
pub struct Camera {
    doublings: f64,
    /// Set by panning, which takes the view from the game's camera.
    pub pinned_center: Option<Point>,
    /// All that has been drawn so far, for a game without a camera. It only grows, so the view is steady.
    fitted: Option<Area>,
}

#[derive(Clone, Copy)]
pub struct ViewTransform {
    pub screen: Rect,
    center: Point,
    /// Screen points to a world unit.
    scale: f64,
    pub y_sign: f64,
    is_following: bool,
}

impl Camera {
    pub fn transform(
        &mut self,
        scene: &Scene,
        camera_shift: Point,
        followed: Option<Point>,
        screen: Rect,
    ) -> ViewTransform {
        let framed = scene.camera.filter(|area| area.size().is_finite()).unwrap_or_else(|| self.fit(scene));
        let size = framed.size();
        let fitting = (f64::from(screen.width()) / size.x).min(f64::from(screen.height()) / size.y);
        let center = self
            .pinned_center
            .or(followed)
            .filter(|center| center.is_finite())
            .unwrap_or(framed.center() + camera_shift);
        let scale = if fitting.is_normal() { fitting } else { 1.0 } * self.doublings.exp2();
        ViewTransform {
            screen,
            center,
            scale,
            is_following: followed.is_some(),
            y_sign: if scene.y_up { -1.0 } else { 1.0 },
        }
    }

    /// Begins with all of this in view.
    pub fn expect(&mut self, area: Option<Area>) {
        self.fitted = self.fitted.or(area.filter(|area| area.size().length() > 0.0).map(padded));
    }

    fn fit(&mut self, scene: &Scene) -> Area {
        let drawn = scene.bounds().unwrap_or(Area::at(Point::default()));
        if !self.fitted.is_some_and(|fitted| fitted.scaled(0.9).contains(drawn)) {
            let all = self.fitted.map_or(drawn, |fitted| fitted.scaled(0.9).union(drawn));
            self.fitted = Some(padded(all));
        }
        self.fitted.unwrap_or(drawn)
    }

    pub fn steer(&mut self, ui: &Ui, response: &Response, transform: ViewTransform, is_games_mouse: bool) {
        if response.dragged_by(PointerButton::Middle) || (response.dragged() && !is_games_mouse) {
            self.pinned_center = Some(transform.point(transform.screen.center() - response.drag_delta()));
        }
        if response.double_clicked() && !is_games_mouse {
            *self = Self::default();
        }
        let Some(pointer) = response.hover_pos() else { return };
        let turn = ui.input(|input| {
            f64::from(input.smooth_scroll_delta().y) / WHEEL_POINTS_PER_DOUBLING + f64::from(input.zoom_delta()).log2()
        });
        let turn = (self.doublings + turn).clamp(-ZOOM_LIMIT_DOUBLINGS, ZOOM_LIMIT_DOUBLINGS) - self.doublings;
        if turn != 0.0 {
            self.doublings += turn;
            // What is under the pointer stays there, unless the view is following something.
            let anchor = transform.point(pointer);
            if self.pinned_center.is_some() || !transform.is_following {
                self.pinned_center = Some(anchor + (transform.center - anchor) * (-turn).exp2());
            }
        }
    }
}

fn padded(area: Area) -> Area {
    let least = (area.size().length() / 4.0).max(1.0);
    area.union(Area::from_center(area.center(), [least, least].into())).scaled(1.3)
}

impl ViewTransform {
    pub fn pos(self, point: Point) -> Pos2 {
        let offset = (point - self.center) * self.scale;
        self.screen.center() + vec2(offset.x as f32, (offset.y * self.y_sign) as f32)
    }

    pub fn point(self, pos: Pos2) -> Point {
        let offset = pos - self.screen.center();
        self.center + Point { x: offset.x.into(), y: f64::from(offset.y) * self.y_sign } * self.scale.recip()
    }

    pub fn length(self, world: f64) -> f32 {
        (world * self.scale) as f32
    }

    pub fn rect(self, area: Area) -> Rect {
        Rect::from_two_pos(self.pos(area.min), self.pos(area.max))
    }

    pub fn area(self) -> Area {
        Area::at(self.point(self.screen.min)).union(Area::at(self.point(self.screen.max)))
    }
}
