//! The game's picture.

mod camera;
mod canvas;
mod overlay;
mod strip;

use eframe::egui::{Align2, PointerButton, Pos2, Response, Sense, Stroke, StrokeKind, Ui, Vec2};
use serde::{Deserialize, Serialize};

use super::View;
use crate::app::action::{Action, Request};
use crate::app::command::Command;
use crate::app::model::{Gesture, Mode, Shot, Workspace};
use crate::app::{theme, widgets};
use crate::game::scene::{Area, Entity, Point};
use crate::inspect::{Path, Position, Value};
use crate::session::Revision;
use crate::sim::Assignment;
use camera::{Camera, Lens};
use canvas::{Canvas, Textures};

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
    grab: Option<Grab>,
}

/// Something that is being dragged to another place.
struct Grab {
    path: Path,
    position: Position,
    /// From the pointer to the thing.
    offset: Point,
    /// As it was when the drag began, for a game's camera follows the thing.
    lens: Lens,
    gesture: Gesture,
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
        let lens = self
            .grab
            .as_ref()
            .map_or_else(|| self.camera.lens(scene, blend.camera_shift(), followed, rect), |grab| grab.lens);
        let mut canvas = Canvas { painter: &painter, lens, theme: view.theme, textures: &mut self.textures };
        canvas.scene(
            scene,
            &scene.entities.iter().map(|entity| blend.shift(entity)).collect::<Vec<_>>(),
            view.overlays.hit_boxes,
        );
        work.expedition.iter().flat_map(|expedition| &expedition.heat).for_each(|heat| overlay::heat(&canvas, heat));
        work.rival.iter().for_each(|rival| overlay::ghost(&mut canvas, work, shot, rival));
        if let Some(entity) = featured {
            if view.overlays.trail {
                overlay::trails(&canvas, work, shot, entity);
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
        let in_world = pointer.map(|pos| lens.point(pos)).map(|Point { x, y }| [x, y]).filter(|_| {
            view.work.has_the_keys() && (view.work.transport.mode != Mode::Paused || view.work.waits_for_turns())
        });
        if in_world != view.keyboard.pointer {
            view.actions.push(Action::PointAt(in_world));
        }
        let is_games_mouse = view.work.has_the_keys()
            && view.keyboard.uses_the_mouse()
            && (view.work.transport.mode != Mode::Paused || view.work.waits_for_turns());
        if !is_games_mouse && self.drag_thing(ui, view, response, shot, lens) {
            return;
        }
        self.camera.steer(ui, response, lens, is_games_mouse);
        if is_games_mouse {
            return;
        }
        let under = pointer.and_then(|pos| entity_at(shot, lens, pos));
        if response.clicked() || response.secondary_clicked() {
            view.ask(Request::Select(under.map(|entity| entity.path.clone())));
        }
        if let Some(path) = &view.work.selection {
            response.context_menu(|ui| view.value_menu(ui, &path.to_string()));
        }
        if let Some(entity) = under.filter(|_| !response.dragged()) {
            let hint = if grab(view.work, shot, entity).is_some() { "\nDrag to move it" } else { "" };
            response.clone().on_hover_text_at_pointer(format!("{}{hint}", entity.path));
        }
    }

    /// Returns whether a thing is being dragged, in which case the camera is not.
    fn drag_thing(&mut self, ui: &Ui, view: &mut View<'_>, response: &Response, shot: &Shot, lens: Lens) -> bool {
        if let Some(origin) =
            ui.input(|input| input.pointer.press_origin()).filter(|_| response.drag_started_by(PointerButton::Primary))
        {
            self.grab = entity_at(shot, lens, origin).and_then(|entity| {
                let position = grab(view.work, shot, entity)?;
                Some(Grab {
                    path: entity.path.clone(),
                    offset: Point::from(position.point) - lens.point(origin),
                    position,
                    lens,
                    gesture: Gesture::Begins,
                })
            });
        }
        self.grab.take_if(|_| !response.dragged());
        let Some((grab, pointer)) = self.grab.as_mut().zip(response.interact_pointer_pos()) else { return false };
        let Point { x, y } = grab.lens.point(pointer) + grab.offset;
        let assign = |(steps, coordinate): (&Path, f64)| {
            let field = grab.path.extended(&steps.0);
            let is_whole =
                shot.now.state.get(&field.0).and_then(Value::number).is_some_and(|number| !number.is_float());
            Assignment {
                field,
                value: if is_whole {
                    Value::int(coordinate.round() as i64)
                } else {
                    Value::float((coordinate * 100.0).round() / 100.0)
                },
            }
        };
        let values = grab.position.paths.iter().zip([x, y]).map(assign).collect();
        if response.drag_delta() != Vec2::ZERO || grab.gesture == Gesture::Begins {
            view.ask(Request::Revise(
                Revision::State(values),
                std::mem::replace(&mut grab.gesture, Gesture::Continues),
            ));
        }
        true
    }
}

fn entity_at(shot: &Shot, lens: Lens, pos: Pos2) -> Option<&Entity> {
    let under =
        shot.scene.entities.iter().rev().filter(|entity| lens.rect(entity.bounds).expand(PICK_MARGIN).contains(pos));
    under.min_by_key(|entity| lens.rect(entity.bounds).area() as u64)
}

/// The position of a thing that can be dragged now: the game is paused, and draws it where its state says.
fn grab(work: &Workspace, shot: &Shot, entity: &Entity) -> Option<Position> {
    let position = Position::of(shot.now.state.get(&entity.path.0)?)?;
    (work.can_replay()
        && work.transport.mode == Mode::Paused
        && entity.bounds.contains(Area::at(position.point.into())))
    .then_some(position)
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
