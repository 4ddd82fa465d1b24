//! The Map panel: a level's own picture, with every run's trail and the heat of the condition's hits.

use std::collections::BTreeMap;

use eframe::egui::{
    Align2, Button, Color32, ColorImage, Id, Key, Pos2, Rect, Response, ScrollArea, Sense, Stroke, StrokeKind,
    TextureHandle, TextureOptions, Ui, pos2,
};

use super::chart;
use crate::base::{Tick, words};
use crate::game::scene::{Area, Image, Point};
use crate::library::{LevelPicture, PlaceKey};
use crate::model::{LibraryCommand, Place, Run};
use crate::ui::action::Signal;
use crate::ui::library_view::{LibraryView, moment};
use crate::ui::panel::{LibraryPanel, PanelKind};
use crate::ui::panels::viewport::camera::{Camera, ViewTransform};
use crate::ui::panels::viewport::canvas::{Canvas, Textures};
use crate::ui::panels::viewport::legend::Legend;
use crate::ui::{colors, theme, widgets};

pub const KIND: PanelKind =
    PanelKind::of_library::<MapPanel>("Map", Key::Num2, "Where the runs went, and where the condition holds");

/// In points. A cell of the heat is up to twice this.
const LEAST_CELL: f32 = 15.0;
const TRAIL_REACH: f32 = 9.0;
const TRAIL_COLOR: Color32 = Color32::from_rgb(150, 215, 255);

#[derive(Default)]
struct MapPanel {
    place: Option<PlaceKey>,
    camera: Camera,
    textures: Textures,
    /// With its image's fingerprint.
    trail_texture: Option<(u64, TextureHandle)>,
    hides_trails: bool,
    /// The cell that was clicked, with the title of its selection.
    selected: Option<(Area, String)>,
}

impl LibraryPanel for MapPanel {
    fn show(&mut self, ui: &mut Ui, view: &mut LibraryView<'_>) {
        let library = view.library;
        if !chart::has_runs(ui, library) {
            return;
        }
        let Some(place) = library.maps.shown() else {
            let nowhere = "Nothing in these runs has a position, so there is no map. The other charts need none.";
            return widgets::empty_state(ui, if library.is_busy() { "Replaying…" } else { nowhere });
        };
        if self.place.replace(place.key.clone()).as_ref() != Some(&place.key) {
            self.camera = Camera::default();
            self.selected = None;
        }
        places(ui, view, place);
        match library.maps.picture(place) {
            None => widgets::empty_state(ui, "Drawing the level…"),
            Some(Err(error)) => drop(widgets::message(ui, view.theme.error, error)),
            Some(Ok(picture)) => self.show_map(ui, view, place, picture),
        }
    }

    fn show_beside_tab(&mut self, ui: &mut Ui, _: &mut LibraryView<'_>) {
        ui.add_space(6.0);
        let switch = ui.add(Button::new("Trails").small().selected(!self.hides_trails));
        self.hides_trails ^= switch.on_hover_text("Every run's way through the level").clicked();
    }

    fn on_signal(&mut self, signal: &Signal) -> bool {
        if let Signal::Selected(selection) = signal {
            self.selected.take_if(|(_, title)| *title != selection.title);
        }
        false
    }
}

fn places(ui: &mut Ui, view: &mut LibraryView<'_>, shown: &Place) {
    let library = view.library;
    ScrollArea::horizontal().show(ui, |ui| {
        ui.horizontal(|ui| {
            for place in &library.maps.places {
                let count = if library.condition.is_empty() {
                    words::counted(place.runs, "run")
                } else {
                    words::counted(place.hits, "hit")
                };
                let label = format!("{}: {count}", library.maps.name_of(place));
                if widgets::choice(ui, place.key == shown.key, label).clicked() {
                    view.send(LibraryCommand::ShowPlace(place.key.clone()));
                }
            }
        });
    });
}

impl MapPanel {
    fn show_map(&mut self, ui: &mut Ui, view: &mut LibraryView<'_>, place: &Place, picture: &LevelPicture) {
        let (id, rect) = ui.allocate_space(ui.available_size());
        let response = widgets::labelled(ui, rect, id, Sense::click_and_drag(), || "Level map".to_owned());
        let painter = ui.painter_at(rect);
        let scene = &picture.scene;
        let transform = self.camera.transform(scene, Point::default(), None, rect);
        let mut canvas = Canvas { painter: &painter, transform, theme: view.theme, textures: &mut self.textures };
        canvas.scene(scene, &vec![Point::default(); scene.entities.len()], false);
        if !scene.is_sketch {
            // So that trails and heat show on a level of any colour.
            painter.rect_filled(rect, 0.0, Color32::from_black_alpha(110));
        }
        let trails = view.library.maps.trail_image().filter(|_| !self.hides_trails);
        if let Some((image, area)) = trails {
            let corners = Rect { min: transform.pos(area.min), max: transform.pos(area.max) };
            let color = if scene.is_sketch { view.theme.accent } else { TRAIL_COLOR };
            painter.image(
                self.texture_of(ui, image).id(),
                corners,
                Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0)),
                color,
            );
        }
        let most = self.heat(ui, view, place, transform);
        let mut legend = Legend::new(&painter, rect);
        if let Some(most) = most {
            legend.ramp(&format!("Up to {} in a square", words::counted(most, "hit")), colors::heat);
        }
        if trails.is_some() {
            legend.run(&format!("Trails of {}", words::counted(place.runs, "run")), TRAIL_COLOR);
            select_trails(view, place, &response, transform);
        }
        self.camera.steer(ui, &response, transform, false);
    }

    fn texture_of(&mut self, ui: &Ui, image: &Image) -> &TextureHandle {
        self.trail_texture.take_if(|(fingerprint, _)| *fingerprint != image.fingerprint);
        let load = || {
            let pixels = ColorImage::from_rgba_unmultiplied(image.size, &image.rgba);
            (image.fingerprint, ui.ctx().load_texture("trails", pixels, TextureOptions::LINEAR))
        };
        &self.trail_texture.get_or_insert_with(load).1
    }

    /// Returns the number of hits in the hottest cell.
    fn heat(&mut self, ui: &Ui, view: &mut LibraryView<'_>, place: &Place, transform: ViewTransform) -> Option<usize> {
        let library = view.library;
        // In powers of two, so that the cells stay put while the view moves.
        let size = f64::from(LEAST_CELL / transform.length(1.0)).log2().ceil().exp2();
        let mut cells = BTreeMap::<[i32; 2], Vec<(&Run, Tick)>>::new();
        for run in library.charted() {
            let hits = run.found(&library.condition).into_iter().flat_map(|found| &found.places);
            for (tick, _, point) in hits.filter(|(_, key, _)| *key == place.key) {
                cells.entry([point.x, point.y].map(|at| (at / size).floor() as i32)).or_default().push((run, *tick));
            }
        }
        let most = cells.values().map(Vec::len).max()?;
        let painter = ui.painter_at(transform.screen);
        for (cell, hits) in cells {
            let area = Area::from_corner(Point::from(cell) * size, [size; 2].into());
            let rect = transform.rect(area).shrink(0.5);
            if !rect.intersects(transform.screen) {
                continue;
            }
            let warmth = if most == 1 { 1.0 } else { (hits.len() as f32).ln() / (most as f32).ln() };
            let title = || {
                format!(
                    "{} at {}, {}",
                    words::counted(hits.len(), "hit"),
                    chart::brief(area.center().x),
                    chart::brief(area.center().y)
                )
            };
            let response = widgets::labelled(
                ui,
                rect.intersect(transform.screen),
                Id::unique(("heat", cell)),
                Sense::click(),
                title,
            );
            painter.rect_filled(rect, 3.0, colors::heat(warmth).gamma_multiply(0.88));
            let count = hits.len().to_string();
            if count.len() as f32 * 6.0 <= rect.width() {
                painter.text(rect.center(), Align2::CENTER_CENTER, count, theme::scale_font(), colors::on_heat(warmth));
            }
            if response.hovered() || self.selected.as_ref().is_some_and(|(selected, _)| *selected == area) {
                painter.rect_stroke(rect, 3.0, Stroke::new(2.0, Color32::WHITE), StrokeKind::Outside);
            }
            if response.on_hover_text(format!("{}\nA click lists them", title())).clicked() {
                let title = format!("{} in {}", title(), library.maps.name_of(place));
                self.selected = Some((area, title.clone()));
                view.select(title, hits.iter().map(|(run, tick)| (moment(run, *tick), format!("tick {tick}"))));
            }
        }
        Some(most)
    }
}

/// A click on the trails lists each run that came by, at its nearest.
fn select_trails(view: &mut LibraryView<'_>, place: &Place, response: &Response, transform: ViewTransform) {
    let Some(pointer) = response.interact_pointer_pos().filter(|_| response.clicked()) else { return };
    let nearest = |run: &Run| {
        let trails = run.trails.as_ref()?.iter().filter(|trail| trail.place == place.key);
        let points = trails.flat_map(|trail| trail.lines.iter().flatten());
        let distances = points.map(|(tick, point)| (transform.pos(*point).distance(pointer), *tick));
        let (_, tick) = distances
            .filter(|(distance, _)| *distance <= TRAIL_REACH)
            .min_by(|one, other| one.0.total_cmp(&other.0))?;
        Some((moment(run, tick), format!("tick {tick}")))
    };
    let moments: Vec<_> = view.library.charted().filter_map(nearest).collect();
    if !moments.is_empty() {
        view.select(format!("{} came by here", words::counted(moments.len(), "run")), moments);
    }
}
