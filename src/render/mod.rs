//! Pictures of a run without a display: a PNG of one tick, or a GIF of a range.

mod animation;
mod lettering;
mod surface;

use std::path::Path;

use tiny_skia::Pixmap;

use crate::base::{Error, Job, Tick, TickRange, files};
use crate::game::Pace;
use crate::game::scene::{Area, Color, Image, Point, Scene};
use crate::inspect;
use crate::session::{Report, Screenshot, Session, script};
use crate::sim::{Crash, Stop};
use crate::source::{Reader, Source};
use crate::timeline::ReadOptions;
use animation::Animation;
use surface::Surface;

pub const DEFAULT_WIDTH: u32 = 640;
pub const WIDTHS: std::ops::RangeInclusive<u32> = 160..=4_096;
/// A longer range is sped up, so that the file can still be attached to a ticket.
const MAX_FRAMES: u32 = 900;
/// Viewers slow down a GIF that is faster than this.
const MAX_FRAMES_PER_SECOND: f64 = 50.0;
const SECONDS_BEFORE_THE_BUG: f64 = 2.0;
const SECONDS_AFTER_THE_BUG: f64 = 1.0;
const CAPTION: Color = Color::hex(0x12141A);
const CAPTION_TEXT: Color = Color::hex(0xD5DAE4);
const CAPTION_INPUT: Color = Color::hex(0xFFC457);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ImageFormat {
    Png,
    Gif,
}

impl ImageFormat {
    pub fn of(path: &Path) -> Result<Self, Error> {
        let named = [("png", Self::Png), ("gif", Self::Gif)]
            .into_iter()
            .find(|(extension, _)| files::has_extension(path, &[extension]));
        named.map(|(_, format)| format).ok_or_else(|| {
            Error::new("the kind of picture is not known").help("End the name in .png or .gif.").in_file(path)
        })
    }
}

/// The clip that was chosen, or else from shortly before a report's bug until just after it.
pub fn bug_range(session: &Session) -> Option<TickRange> {
    let report = session.report()?;
    let rate = session.game.pace.playback_ticks_per_second();
    // Until a report is filed it has no lead-in.
    let from =
        if report.lead_in > Tick::ZERO { report.lead_in } else { report.tick - (SECONDS_BEFORE_THE_BUG * rate) as u32 };
    let (from, to) = report.clip.unwrap_or((from, report.tick + (SECONDS_AFTER_THE_BUG * rate) as u32));
    let to = to.min(session.history().last_good_tick());
    Some(TickRange::new(from.min(to), to))
}

pub struct Rendered {
    pub file: Vec<u8>,
    /// The first. A picture that the game fails to finish still shows something of the bug.
    pub draw_failure: Option<Crash>,
}

/// A PNG shows the last tick of the range. A report adds its title, and a ring round its subject.
pub fn render(
    source: &Source,
    report: Option<&Report>,
    range: TickRange,
    format: ImageFormat,
    width: u32,
    job: &Job,
) -> Result<Rendered, Error> {
    let pace = source.pace().unwrap_or(Pace::OF_A_TRACE);
    let ticks_a_frame = (pace.playback_ticks_per_second() / MAX_FRAMES_PER_SECOND).ceil() as u32;
    let stride = ticks_a_frame.max(range.count().div_ceil(MAX_FRAMES));
    let mut ticks = Vec::new();
    if format == ImageFormat::Gif {
        ticks.extend((range.from.0..range.to.0).step_by(stride as usize).map(Tick));
    }
    ticks.push(range.to);

    let mut camera = SceneReader::new(source, report, &ticks, width, job)?;
    job.begin(ticks.len() as u64);
    if format == ImageFormat::Png {
        let picture = camera.scene_at(range.to)?;
        let image = Image::from_rgba(picture.width() as usize, picture.height() as usize, picture.data());
        return Ok(Rendered { file: Screenshot::of(&image)?.into_png(), draw_failure: camera.draw_failure });
    }
    let mut animation = Animation::new(camera.size, f64::from(ticks_a_frame) / pace.playback_ticks_per_second())?;
    for (index, tick) in ticks.iter().enumerate() {
        match camera.scene_at(*tick) {
            Err(Stop::Crashed(_)) if index > 0 => break,
            picture => animation.add(picture?)?,
        }
        job.advance(1);
    }
    Ok(Rendered { file: animation.finish()?, draw_failure: camera.draw_failure })
}

struct SceneReader<'a> {
    source: &'a Source,
    report: Option<&'a Report>,
    reader: Reader,
    /// For a game without a camera of its own: all that it draws in the range.
    fitted: Area,
    size: [u32; 2],
    caption_height: f32,
    draw_failure: Option<Crash>,
}

impl<'a> SceneReader<'a> {
    fn new(
        source: &'a Source,
        report: Option<&'a Report>,
        ticks: &[Tick],
        width: u32,
        job: &Job,
    ) -> Result<Self, Stop> {
        let reader = Reader::new(source, ReadOptions::default(), job);
        let caption_height = (width as f32 / 26.0).max(18.0).round();
        let mut camera = Self {
            source,
            report,
            reader,
            fitted: Area::at(Point::default()),
            size: [width, 0],
            caption_height,
            draw_failure: None,
        };
        let framed = match camera.scene(ticks[0])?.camera {
            Some(area) => area,
            None => {
                let drawn = ticks
                    .iter()
                    .map_while(|tick| camera.scene(*tick).ok())
                    .filter_map(|scene| scene.bounds())
                    .reduce(Area::union);
                let drawn = drawn.unwrap_or(camera.fitted);
                let least = (drawn.size().length() / 4.0).max(1.0);
                drawn.union(Area::from_center(drawn.center(), [least, least].into())).scaled(1.2)
            }
        };
        let aspect = Some(framed.size().y / framed.size().x)
            .filter(|aspect| aspect.is_normal())
            .unwrap_or(1.0)
            .clamp(0.25, 1.25);
        camera.fitted = framed;
        camera.size[1] = (f64::from(width) * aspect) as u32 + caption_height as u32;
        Ok(camera)
    }

    fn scene(&mut self, tick: Tick) -> Result<Scene, Stop> {
        self.reader.seek(tick)?;
        let mut scene = Scene::new(self.reader.tick(), None);
        if let Err(stop) = self.reader.draw(&mut scene) {
            self.draw_failure.get_or_insert(Crash { tick, fault: stop.into_fault()? });
        }
        if scene.is_blank() {
            scene.mark_positions(&self.reader.state()?, self.source.schema());
        }
        for entity in &mut scene.entities {
            entity.path = self.source.schema().shorten(&entity.path);
        }
        Ok(scene)
    }

    fn scene_at(&mut self, tick: Tick) -> Result<Pixmap, Stop> {
        let mut scene = self.scene(tick)?;
        let framed = scene.camera.unwrap_or(self.fitted);
        if let Some(subject) = self.report.and_then(|report| report.subject.as_ref()) {
            ring(&mut scene, subject, framed);
        }
        let [width, height] = self.size.map(|side| side as f32);
        let bar = self.caption_height;
        let mut surface = Surface::new(self.size)?;
        surface.scene(&scene, framed, [width, height - bar]);

        let controls = self.source.symbols().controls.as_ref();
        let held = self
            .reader
            .read(|context| controls.map(|controls| script::describe(context.player_inputs, controls)))?
            .unwrap_or_default();
        let middle = height - bar / 2.0;
        let size = bar * 0.58;
        surface.fill([0.0, height - bar, width, height], CAPTION);
        let end = surface.text([bar / 3.0, middle], size, &format!("tick {}", self.reader.tick()), CAPTION_TEXT);
        surface.text([end + size, middle], size, &held, CAPTION_INPUT);
        if let Some(report) = self.report.filter(|report| !report.title.is_empty()) {
            surface.fill([0.0, 0.0, width, bar], CAPTION.with_opacity(0.85));
            surface.text([bar / 3.0, bar / 2.0], size, &report.title, CAPTION_TEXT);
        }
        Ok(surface.pixmap)
    }
}

fn ring(scene: &mut Scene, subject: &inspect::Path, framed: Area) {
    const SIDES: u32 = 32;
    let Some(bounds) = scene.entities.iter().find(|entity| entity.path == *subject).map(|entity| entity.bounds) else {
        return;
    };
    let width = framed.size().x / 300.0;
    let radius = bounds.size().length() / 2.0 + 4.0 * width;
    let point = |side: u32| {
        let (sin, cos) = (f64::from(side) * std::f64::consts::TAU / f64::from(SIDES)).sin_cos();
        bounds.center() + Point { x: cos, y: sin } * radius
    };
    scene.line((0..=SIDES).map(point), width, CAPTION_INPUT);
}
