//! A level's own picture, and the trails of many runs as one image to lay over it.

use tiny_skia::{Paint, PathBuilder, Pixmap, Stroke, Transform};

use super::Trail;
use crate::base::{Error, Job, Tick};
use crate::game::scene::{Area, Image, Point, Primitive, Scene};
use crate::source::{Reader, Recording};
use crate::timeline::ReadOptions;

/// Along the longer side.
const TRAIL_PIXELS: f64 = 1_600.0;
const TRAIL_WIDTH: f32 = 2.0;
/// A game draws this much more than is framed, to fill a panel of any shape.
const OVERDRAW: f64 = 3.0;

#[derive(Clone)]
pub struct LevelPicture {
    /// Its camera frames all that was asked for.
    pub scene: Scene,
    pub area: Area,
}

impl LevelPicture {
    /// As the run has it on this tick. `visited` must be in it.
    pub fn of(recording: &Recording, tick: Tick, visited: Area, job: &Job) -> Result<Self, Error> {
        let mut reader = Reader::new(&recording.source, ReadOptions::default(), job);
        reader.seek(tick)?;
        let mut draw = |visible| {
            let mut scene = Scene::new(tick, visible);
            // A picture that the game fails to finish is still some ground for the heat.
            let _ = reader.draw(&mut scene);
            scene.items.retain(|item| !matches!(item.primitive, Primitive::Marker { .. }));
            scene
        };
        let own = draw(None);
        let with_margin = visited.union(Area::from_center(visited.center(), [1, 1].into())).scaled(1.08);
        let area = own.camera.or_else(|| own.bounds()).map_or(with_margin, |framed| framed.union(with_margin));
        let mut scene = draw(Some(area.scaled(OVERDRAW)));
        scene.is_sketch = scene.is_blank();
        scene.camera = Some(area);
        Ok(Self { scene, area })
    }
}

/// White where many have been, and clear where none has. Its first row is the area's least y.
pub fn draw_trails(trails: &[&Trail], area: Area) -> Option<Image> {
    let scale = TRAIL_PIXELS / area.size().x.max(area.size().y);
    let size = area.size() * scale;
    let mut pixmap = Pixmap::new(size.x.ceil() as u32, size.y.ceil() as u32)?;
    let mut paint = Paint::default();
    paint.set_color_rgba8(255, 255, 255, (255.0 / (trails.len() as f64).sqrt()).clamp(24.0, 220.0) as u8);
    // Hairlines are several times as fast, and so many need no width.
    let stroke = Stroke { width: if trails.len() > 200 { 0.0 } else { TRAIL_WIDTH }, ..Stroke::default() };
    for trail in trails {
        let mut path = PathBuilder::new();
        for (index, (_, point)) in trail.lines.iter().flat_map(|line| line.iter().enumerate()) {
            let Point { x, y } = (*point - area.min) * scale;
            if index == 0 { path.move_to(x as f32, y as f32) } else { path.line_to(x as f32, y as f32) }
        }
        if let Some(path) = path.finish() {
            pixmap.stroke_path(&path, &paint, &stroke, Transform::identity(), None);
        }
    }
    let rgba: Vec<u8> = pixmap.pixels().iter().flat_map(|pixel| [255, 255, 255, pixel.alpha()]).collect();
    Some(Image::from_rgba(pixmap.width() as usize, pixmap.height() as usize, &rgba))
}
