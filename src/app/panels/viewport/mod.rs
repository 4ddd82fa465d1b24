//! The game's picture.

mod camera;
mod canvas;
mod strip;

use eframe::egui::{Align2, Response, Sense, Shape, Stroke, StrokeKind, Ui};
use serde::{Deserialize, Serialize};

use super::View;
use crate::app::action::{Action, Request};
use crate::app::command::Command;
use crate::app::model::{Mode, Shot, Workspace};
use crate::app::{theme, widgets};
use crate::base::{Tick, TickRange};
use crate::game::scene::{Area, Entity, Point};
use camera::{Camera, Lens};
use canvas::{Canvas, Textures};

const TRAIL_TICKS: u32 = 90;
/// Something small can still be clicked within this many points.
const PICK_MARGIN: f32 = 6.0;

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(default)]
pub struct Overlays {
    pub hit_boxes: bool,
    pub trail: bool,
    pub follow: bool,
}

impl Default for Overlays {
    fn default() -> Self {
        Self { hit_boxes: false, trail: true, follow: false }
    }
}

impl Overlays {
    pub fn is_on(self, command: Command) -> Option<bool> {
        match command {
            Command::ToggleHitBoxes => Some(self.hit_boxes),
            Command::ToggleTrail => Some(self.trail),
            Command::ToggleFollow => Some(self.follow),
            _ => None,
        }
    }
}

#[derive(Default)]
pub struct Viewport {
    pub camera: Camera,
    textures: Textures,
    strip: strip::Strip,
    requested_area: Option<Area>,
}

impl Viewport {
    pub fn show(&mut self, ui: &mut Ui, view: &mut View<'_>) {
        let work = view.work;
        self.strip.show(ui, view);
        let (id, rect) = ui.allocate_space(ui.available_size());
        let response = widgets::labelled(ui, rect, id, Sense::click_and_drag(), || "Game picture".to_owned());
        let painter = ui.painter_at(rect);
        let Some(shot) = work.shot.as_ref().filter(|shot| !shot.scene.items.is_empty() || shot.scene.camera.is_some())
        else {
            let text = if work.shot.is_some() {
                "Nothing to draw. Anything with an x and a y, or a position, appears here."
            } else {
                "No picture yet."
            };
            painter.text(rect.center(), Align2::CENTER_CENTER, text, theme::small_font(), view.theme.weak);
            return;
        };
        let (scene, blend) = (&shot.scene, Blend::of(work, shot));
        let featured = scene.featured(work.selection.as_ref());
        let followed = featured.filter(|_| view.overlays.follow).map(|entity| entity.at + blend.shift(entity));
        let lens = self.camera.lens(scene, blend.camera_shift(), followed, rect);
        let mut canvas = Canvas { painter: &painter, lens, theme: view.theme, textures: &mut self.textures };
        canvas.scene(
            scene,
            &scene.entities.iter().map(|entity| blend.shift(entity)).collect::<Vec<_>>(),
            view.overlays.hit_boxes,
        );
        if let Some(entity) = featured {
            if view.overlays.trail {
                trail(&canvas, view, entity, shot.tick);
            }
            if work.selection.is_some() {
                let outline = lens
                    .rect(entity.bounds)
                    .translate(lens.pos(blend.shift(entity)) - lens.pos(Point::default()))
                    .expand(4.0);
                painter.rect_stroke(outline, 3.0, Stroke::new(1.5, theme::ON_PICTURE), StrokeKind::Outside);
            }
        }
        self.cover(view, scene.drawn_area(), lens.area());
        self.interact(ui, view, &response, shot, lens);
    }

    /// Asks for a new picture when the view has left what the game was told is visible.
    fn cover(&mut self, view: &mut View<'_>, drawn: Option<Area>, seen: Area) {
        let wanted = seen.scaled(1.2);
        let is_fit = |area: Area| area.contains(wanted) && area.size().length() < wanted.size().length() * 3.0;
        if wanted.size().is_finite() && !drawn.is_some_and(is_fit) && !self.requested_area.is_some_and(is_fit) {
            view.ask(Request::Cover(*self.requested_area.insert(seen.scaled(1.8))));
        }
    }

    fn interact(&mut self, ui: &Ui, view: &mut View<'_>, response: &Response, shot: &Shot, lens: Lens) {
        let pointer = response.hover_pos();
        let in_world = pointer.map(|pos| lens.point(pos)).map(|Point { x, y }| [x, y]).filter(|_| view.work.is_live());
        if in_world != view.keyboard.pointer {
            view.actions.push(Action::PointAt(in_world));
        }
        let is_games_mouse = view.work.is_live() && view.keyboard.uses_the_mouse();
        self.camera.steer(ui, response, lens, is_games_mouse);
        if is_games_mouse {
            return;
        }
        let is_under =
            |entity: &&Entity| pointer.is_some_and(|pos| lens.rect(entity.bounds).expand(PICK_MARGIN).contains(pos));
        let area_of = |entity: &&Entity| lens.rect(entity.bounds).area() as u64;
        let under = shot.scene.entities.iter().rev().filter(is_under).min_by_key(area_of);
        if response.clicked() || response.secondary_clicked() {
            view.ask(Request::Select(under.map(|entity| entity.path.clone())));
        }
        if let Some(path) = &view.work.selection {
            response.context_menu(|ui| view.value_menu(ui, &path.to_string()));
        }
        if let Some(entity) = under.filter(|_| !response.dragged()) {
            response.clone().on_hover_text_at_pointer(entity.path.to_string());
        }
    }
}

/// Between two ticks, things are drawn part of the way from where they were.
struct Blend<'a> {
    shot: &'a Shot,
    earlier: Option<&'a Shot>,
    /// How much of the way is still to go.
    remaining: f64,
}

impl<'a> Blend<'a> {
    fn of(work: &'a Workspace, shot: &'a Shot) -> Self {
        let is_playing = matches!(work.transport.mode, Mode::Playing(_)) && work.pace() != crate::game::Pace::Turns;
        let earlier =
            work.earlier_shot.as_ref().filter(|earlier| is_playing && earlier.tick.0.abs_diff(shot.tick.0) == 1);
        Self { shot, earlier, remaining: 1.0 - work.transport.owed_ticks.min(1.0) }
    }

    fn shift(&self, entity: &Entity) -> Point {
        let index = self.shot.scene.entities.element_offset(entity);
        let before = self
            .earlier
            .and_then(|earlier| earlier.scene.entities.get(index?))
            .filter(|before| before.path == entity.path);
        self.partly(before.map(|before| before.at - entity.at), entity.bounds)
    }

    fn camera_shift(&self) -> Point {
        let cameras = self.earlier.and_then(|earlier| earlier.scene.camera.zip(self.shot.scene.camera));
        cameras.map_or(Point::default(), |(before, now)| {
            self.partly(Some(before.center() - now.center()), now.scaled(0.2))
        })
    }

    /// A move longer than the thing itself is a teleport, and is not smoothed.
    fn partly(&self, step: Option<Point>, size: Area) -> Point {
        step.filter(|step| step.length() <= size.size().length()).unwrap_or_default() * self.remaining
    }
}

fn trail(canvas: &Canvas<'_>, view: &View<'_>, entity: &Entity, now: Tick) {
    let survey = &view.work.survey;
    let Some((_, subjects)) = view.work.questions.trail.as_ref().filter(|(path, _)| *path == entity.path) else {
        return;
    };
    let ([Some(x), Some(y)], Some(covered)) =
        (subjects.each_ref().map(|subject| survey.curve(subject)), survey.covered(&subjects[0]))
    else {
        return;
    };
    let at = |tick| {
        if tick == now {
            Some(canvas.lens.pos(entity.at))
        } else {
            Some(canvas.lens.pos([x.at(tick)?, y.at(tick)?].into()))
        }
    };
    // A game that draws in other units than its state's would get a trail in the wrong place.
    let stated = x.at(now.min(covered)).zip(y.at(now.min(covered))).map(|point| canvas.lens.pos(point.into()));
    if covered >= now
        && stated.is_none_or(|stated| !canvas.lens.rect(entity.bounds).expand(PICK_MARGIN).contains(stated))
    {
        return;
    }
    let ticks = TickRange::new(now - TRAIL_TICKS, (now + TRAIL_TICKS / 2).min(covered));
    let longest_step = canvas.lens.screen.size().length() / 8.0;
    for tick in (ticks.from.0 + 1..=ticks.to.0).map(Tick).filter(|tick| *tick != now || covered >= now) {
        let Some((from, to)) = at(tick - 1).zip(at(tick)).filter(|(from, to)| from.distance(*to) < longest_step) else {
            continue;
        };
        let color = theme::ON_PICTURE.gamma_multiply(0.9 - 0.8 * now.0.abs_diff(tick.0) as f32 / TRAIL_TICKS as f32);
        canvas.painter.add(if tick <= now {
            Shape::line_segment([from, to], (1.6, color))
        } else {
            Shape::circle_filled(to, 1.2, color)
        });
    }
}
