//! The Viewport panel: the game's picture, and picking and dragging things in it.
//!
//! `camera` maps the world to the screen, `canvas` paints the scene, `sketch` paints under it, `overlay`,
//! `map_overlay`, `visual_log` and `legend` over it, and `strip` is the text below. `map_picker` corrects a map.

pub(super) mod camera;
pub(super) mod canvas;
pub(super) mod legend;
mod map_overlay;
mod map_picker;
mod overlay;
mod sketch;
mod strip;
mod visual_log;

use eframe::egui::{Key, Label, PointerButton, Pos2, Response, Sense, Stroke, StrokeKind, Ui, Vec2};

use crate::game::scene::{Area, Entity, Point};
use crate::inspect::{Path, Position, Value};
use crate::model::{Frame, Gesture, Workspace, WorkspaceCommand};
use crate::session::Revision;
use crate::sim::Assignment;
use crate::ui::action::{Message, Signal};
use crate::ui::panel::{Panel, PanelKind};
use crate::ui::time_axis::TimeAxis;
use crate::ui::view::View;
use crate::ui::{theme, widgets};
use camera::{Camera, PICK_MARGIN, ViewTransform};
use canvas::{Canvas, Textures};
use legend::Legend;

pub const KIND: PanelKind = PanelKind {
    takes_focus: false,
    margin: 0,
    ..PanelKind::of::<ViewportPanel>("Viewport", Key::V, "The game's picture").showing_one_tick()
};

#[derive(Default)]
struct ViewportPanel {
    camera: Camera,
    textures: Textures,
    strip: strip::Strip,
    requested_area: Option<Area>,
    grab: Option<DraggedEntity>,
    pointed_log_entry: Option<usize>,
    pointed_finding: Option<usize>,
    map_picker: map_picker::MapPicker,
}

/// Something that is being dragged to another place.
struct DraggedEntity {
    position: Position,
    /// From the pointer to the thing.
    offset: Point,
    /// As it was when the drag began, because a game's camera follows the thing.
    transform: ViewTransform,
    gesture: Gesture,
}

impl Panel for ViewportPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut View<'_>, _: &mut TimeAxis) {
        let work = view.work;
        self.strip.show(ui, view);
        let (id, rect) = ui.allocate_space(ui.available_size());
        let response = widgets::labelled(ui, rect, id, Sense::click_and_drag(), || "Game picture".to_owned());
        let painter = ui.painter_at(rect);
        let Some(frame) = work.frame().filter(|frame| !frame.scene.items.is_empty() || frame.scene.camera.is_some())
        else {
            let text = widgets::prose(&why_empty(work), &theme::small_font(), view.theme.weak);
            let label = ui.put(rect.shrink(30.0), Label::new(text).wrap());
            let action = crate::ui::actions::file::READ_TRACE_AS;
            if work.frame().is_some() && (action.is_available)(&view.window) {
                let below = eframe::egui::Rect::from_center_size(
                    label.rect.center() + Vec2::new(0.0, 44.0),
                    Vec2::new(150.0, 24.0),
                );
                action.attach_to(ui.put(below, eframe::egui::Button::new("Pick the position…")), view.messages);
            }
            return;
        };
        let scene = &frame.scene;
        let blend = Blend::of(work, frame);
        let featured = scene.featured(work.selection.as_ref());
        let followed = if view.window.overlays.follows(work) {
            featured.map(|entity| entity.at + blend.shift(entity))
        } else {
            None
        };
        self.camera.expect(work.source().trace().filter(|_| scene.is_sketch).and_then(|trace| trace.extent));
        let transform = self
            .grab
            .as_ref()
            .map_or_else(|| self.camera.transform(scene, blend.camera_shift(), followed, rect), |grab| grab.transform);
        let mut canvas = Canvas { painter: &painter, transform, theme: view.theme, textures: &mut self.textures };
        canvas.scene(
            scene,
            &scene.entities.iter().map(|entity| blend.shift(entity)).collect::<Vec<_>>(),
            view.window.overlays.hit_boxes,
        );
        let mut legend = Legend::new(&painter, rect);
        let is_for_playing = view.window.is_for_playing();
        if is_for_playing {
            overlay::report(&canvas, work, frame);
        } else {
            overlay::heat(&canvas, &mut legend, work, frame);
            overlay::ghosts(&mut canvas, &mut legend, work, frame);
        }
        if let Some(entity) = featured.filter(|_| !is_for_playing) {
            if view.window.overlays.trail {
                overlay::trails(&canvas, work, frame, entity);
            }
            if work.selection.is_some() {
                let outline = transform
                    .rect(entity.bounds)
                    .translate(transform.pos(blend.shift(entity)) - transform.pos(Point::default()))
                    .expand(4.0);
                painter.rect_stroke(outline, 3.0, Stroke::new(1.5, theme::ON_PICTURE), StrokeKind::Outside);
            }
        }
        visual_log::paint(&canvas, view, self.pointed_log_entry);
        self.cover(view, scene.drawn_area(), transform.area());
        if let Some(map) = work.map_report().filter(|_| view.shows_import) {
            if view.window.overlays.meanings {
                map_overlay::paint(&painter, transform, map, &mut legend);
            }
            let pointed = self.pointed_finding.and_then(|index| map.findings.get(index));
            pointed.iter().for_each(|finding| map_overlay::outline(&painter, transform, map, &finding.parts));
            if self.map_picker.show(ui, view, &response, map, (&painter, transform)) {
                return;
            }
        }
        self.interact(ui, view, &response, frame, transform);
    }

    fn on_signal(&mut self, signal: &Signal) -> bool {
        match signal {
            Signal::ResetCamera => self.camera = Camera::default(),
            Signal::RecenterCamera => self.camera.pinned_center = None,
            Signal::PointedAtLogEntry(index) => self.pointed_log_entry = *index,
            Signal::PointedAtFinding(index) => self.pointed_finding = *index,
            _ => {}
        }
        false
    }
}

impl ViewportPanel {
    /// Asks for a new picture when the view has left what the game was told is visible.
    fn cover(&mut self, view: &mut View<'_>, drawn: Option<Area>, seen: Area) {
        let wanted = seen.scaled(1.2);
        let is_fit = |area: Area| area.contains(wanted) && area.size().length() < wanted.size().length() * 3.0;
        if wanted.size().is_finite() && !drawn.is_some_and(is_fit) && !self.requested_area.is_some_and(is_fit) {
            view.send(WorkspaceCommand::SetVisibleArea(*self.requested_area.insert(seen.scaled(1.8))));
        }
    }

    fn interact(&mut self, ui: &Ui, view: &mut View<'_>, response: &Response, frame: &Frame, transform: ViewTransform) {
        let pointer = response.hover_pos();
        let is_playing =
            view.work.game_has_keyboard() && (!view.work.playback().is_paused() || view.work.waits_for_turns());
        let in_world =
            if is_playing { pointer.map(|pos| transform.point(pos)).map(|Point { x, y }| [x, y]) } else { None };
        if in_world != view.keyboard.pointer {
            view.send(Message::PointAt(in_world));
        }
        let is_games_mouse = is_playing && view.keyboard.uses_the_mouse();
        if !is_games_mouse && self.drag_thing(ui, view, response, frame, transform) {
            return;
        }
        // Raw input includes the wheel.
        if !(is_playing && view.keyboard.controls.raw) {
            self.camera.steer(ui, response, transform, is_games_mouse);
        }
        if is_games_mouse {
            return;
        }
        let under = pointer.and_then(|pos| entity_at(frame, transform, pos));
        if response.clicked() || response.secondary_clicked() {
            view.send(WorkspaceCommand::Select(under.map(|entity| entity.path.clone())));
        }
        if let Some(path) = &view.work.selection {
            response.context_menu(|ui| view.value_menu(ui, &path.to_string()));
        }
        if let Some(entity) = under
            && !response.dragged()
        {
            let hint = if grab(view.work, frame, entity).is_some() { "\nDrag to move it" } else { "" };
            response.clone().on_hover_text_at_pointer(format!("{}{hint}", entity.path));
        }
    }

    /// Returns whether a thing is being dragged, in which case the camera is not.
    fn drag_thing(
        &mut self,
        ui: &Ui,
        view: &mut View<'_>,
        response: &Response,
        frame: &Frame,
        transform: ViewTransform,
    ) -> bool {
        if let Some(origin) = ui.input(|input| input.pointer.press_origin())
            && response.drag_started_by(PointerButton::Primary)
        {
            self.grab = entity_at(frame, transform, origin).and_then(|entity| {
                let position = grab(view.work, frame, entity)?;
                Some(DraggedEntity {
                    offset: Point::from(position.point) - transform.point(origin),
                    position,
                    transform,
                    gesture: Gesture::Begins,
                })
            });
        }
        self.grab.take_if(|_| !response.dragged());
        let Some((grab, pointer)) = self.grab.as_mut().zip(response.interact_pointer_pos()) else { return false };
        let Point { x, y } = grab.transform.point(pointer) + grab.offset;
        let assign = |(field, coordinate): (&Path, f64)| {
            let is_whole =
                frame.now.state.get(&field.0).and_then(Value::number).is_some_and(|number| !number.is_float());
            Assignment {
                field: field.clone(),
                value: if is_whole {
                    Value::int(coordinate.round() as i64)
                } else {
                    Value::float((coordinate * 100.0).round() / 100.0)
                },
            }
        };
        let values = grab.position.paths.iter().zip([x, y]).map(assign).collect();
        if response.drag_delta() != Vec2::ZERO || grab.gesture == Gesture::Begins {
            view.send(WorkspaceCommand::Revise(
                Revision::State(values),
                std::mem::replace(&mut grab.gesture, Gesture::Continues),
            ));
        }
        true
    }
}

fn why_empty(work: &Workspace) -> String {
    let Some(frame) = work.frame() else {
        return if work.is_catching_up() {
            format!("Going to tick {}…", work.playhead())
        } else {
            "There is no state yet.".to_owned()
        };
    };
    let cause = if work.can_replay() { "The game draws nothing" } else { "This file holds no pictures" };
    let advice = match work.session() {
        None => "Another field may be the position.",
        Some(_) => "Its values are in the Inspector and on the timeline.",
    };
    let tick = frame.tick;
    format!("{cause}, and nothing in the state of tick {tick} has an `x` and a `y`, or a `position`.\n{advice}")
}

fn entity_at(frame: &Frame, transform: ViewTransform, pos: Pos2) -> Option<&Entity> {
    let under = frame
        .scene
        .entities
        .iter()
        .rev()
        .filter(|entity| transform.rect(entity.bounds).expand(PICK_MARGIN).contains(pos));
    under.min_by_key(|entity| transform.rect(entity.bounds).area() as u64)
}

/// The position of a thing that can be dragged now: the game is paused, and draws it where its state says.
fn grab(work: &Workspace, frame: &Frame, entity: &Entity) -> Option<Position> {
    let position = work.source().schema().positions.at(&frame.now.state, &entity.path)?;
    (work.can_replay() && work.playback().is_paused() && entity.bounds.contains(Area::at(position.point.into())))
        .then_some(position)
}

/// Between two ticks, things are drawn part of the way from where they were.
struct Blend<'a> {
    frame: &'a Frame,
    earlier: Option<&'a Frame>,
    /// How much of the way is still to go.
    remaining: f64,
}

impl<'a> Blend<'a> {
    fn of(work: &'a Workspace, frame: &'a Frame) -> Self {
        let is_playing = work.playback().is_timed() && work.pace() != crate::game::Pace::Turns;
        let earlier =
            work.view.earlier_frame.as_ref().filter(|earlier| is_playing && earlier.tick.0.abs_diff(frame.tick.0) == 1);
        Self { frame, earlier, remaining: 1.0 - work.transport.owed_ticks.min(1.0) }
    }

    fn shift(&self, entity: &Entity) -> Point {
        let index = self.frame.scene.entities.element_offset(entity);
        let before = self
            .earlier
            .and_then(|earlier| earlier.scene.entities.get(index?))
            .filter(|before| before.path == entity.path);
        self.partly(before.map(|before| before.at - entity.at), entity.bounds)
    }

    fn camera_shift(&self) -> Point {
        let cameras = self.earlier.and_then(|earlier| earlier.scene.camera.zip(self.frame.scene.camera));
        cameras.map_or(Point::default(), |(before, now)| {
            self.partly(Some(before.center() - now.center()), now.scaled(0.2))
        })
    }

    /// A move longer than the thing itself is a teleport, and is not smoothed.
    fn partly(&self, step: Option<Point>, size: Area) -> Point {
        step.filter(|step| step.length() <= size.size().length()).unwrap_or_default() * self.remaining
    }
}
