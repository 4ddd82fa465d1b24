//! What a trace says of its picture: `@view` once, and `@draw` on each line.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use serde::Deserialize;
use serde_json::json;

use super::line::object_start;
use super::text::Text;
use crate::base::{Error, files, lock, words};
use crate::game::Pace;
use crate::game::scene::{Image, Scene};
use crate::inspect::{Json, JsonText, Plane};
use crate::protocol::{Images, WireScene};
use crate::session::record::keys;

/// A trace may have an image for each tick.
const MAX_IMAGE_BYTES: usize = 128 << 20;

#[derive(Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct View {
    /// In ticks a second. 0 is a game of turns.
    rate: Option<f64>,
    #[serde(alias = "axes")]
    pub plane: Option<Plane>,
    pub y_up: Option<bool>,
    pub position: Names,
    pub id_fields: Names,
    backdrop: Option<serde_json::Value>,
}

#[derive(Clone, Deserialize)]
#[serde(untagged, expecting = "a field's name, or a list of them")]
pub enum Names {
    One(String),
    Several(Vec<String>),
}

impl Default for Names {
    fn default() -> Self {
        Self::Several(Vec::new())
    }
}

impl Names {
    /// The user's, if there are any, or else these.
    pub fn unless(&self, given: &[String]) -> Vec<String> {
        match self {
            _ if !given.is_empty() => given.to_vec(),
            Self::One(name) => vec![name.clone()],
            Self::Several(names) => names.clone(),
        }
    }
}

impl View {
    pub fn read(text: &Text, offset: u64) -> Result<Self, Error> {
        let view = member_at(text, offset, keys::VIEW)?;
        Self::deserialize(view)
            .map_err(|error| Error::new(format!("`@view` was left out: {}", words::json_problem(&error))))
    }

    pub fn pace(&self) -> Option<Pace> {
        self.rate.map(|rate| if rate > 0.0 { Pace::TicksPerSecond((rate.round() as u32).max(1)) } else { Pace::Turns })
    }
}

fn member_at(text: &Text, offset: u64, key: &str) -> Result<serde_json::Value, Error> {
    let mut lines = text.lines_from(offset)?;
    lines.advance()?;
    let member = JsonText(&lines.line[object_start(&lines.line).unwrap_or(0)..]).member(key);
    Ok(member.map(strict).unwrap_or_default())
}

fn strict(text: JsonText<'_>) -> serde_json::Value {
    serde_json::from_slice(text.0).or_else(|_| serde_json::to_value(Json(&text.value()))).unwrap_or_default()
}

pub struct Painter {
    /// The paths of images start here.
    folder: PathBuf,
    backdrop: Option<serde_json::Value>,
    /// The text, with the offsets of its lines that have `@images`.
    embedded: (Text, Vec<u64>),
    images: Mutex<Images>,
}

impl Painter {
    pub fn new(trace: &Path, view: &View, text: &Text, image_lines: Vec<u64>) -> Self {
        Self {
            folder: files::folder_of(trace).to_owned(),
            backdrop: view.backdrop.clone(),
            embedded: (text.clone(), image_lines),
            images: Mutex::default(),
        }
    }

    /// Returns whether the state's positions belong on top: not on a screenshot, or a scene that has its own entities.
    pub fn draw(&self, line: JsonText<'_>, scene: &mut Scene) -> Result<bool, Error> {
        if let Some(backdrop) = &self.backdrop {
            self.add(backdrop.clone(), scene).map_err(|error| Error::new(format!("in the backdrop: {error}")))?;
        }
        let Some(drawn) = line.member(keys::DRAW).map(strict).filter(|drawn| !drawn.is_null()) else { return Ok(true) };
        let is_list = drawn.is_array();
        self.add(drawn, scene).map_err(|error| Error::new(format!("in `@draw`: {error}")))?;
        Ok(is_list)
    }

    /// An image's path, a shape, a list of shapes, or a whole scene.
    fn add(&self, drawn: serde_json::Value, scene: &mut Scene) -> Result<(), Error> {
        let whole = match drawn {
            serde_json::Value::String(path) => {
                let image = self.image(&path)?;
                scene.image([0.0, 0.0], image.size.map(|side| side as f64), &image);
                return Ok(());
            }
            serde_json::Value::Array(shapes) => json!({ "shapes": shapes }),
            shape if shape.get("shape").is_some() => json!({ "shapes": [shape] }),
            whole => whole,
        };
        let has_own = |id: &&String| whole["images"].get(id).is_some();
        let mut wire = WireScene::deserialize(&whole).map_err(|error| Error::new(words::json_problem(&error)))?;
        let others = wire.image_ids().filter(|id| !has_own(id)).map(|id| Ok((id.clone(), self.image(id)?)));
        let images = wire.take_images(&others.collect::<Result<_, Error>>()?)?;
        wire.draw_into(scene, &images)
    }

    /// One that the trace holds, or else a PNG file.
    fn image(&self, id: &str) -> Result<Image, Error> {
        let mut images = lock(&self.images);
        if let Some(image) = images.get(id) {
            return Ok(image.clone());
        }
        if images.values().map(|image| image.rgba.len()).sum::<usize>() > MAX_IMAGE_BYTES {
            images.clear();
        }
        let image = match self.embedded_image(id)? {
            Some(image) => image,
            None => Image::load(&self.folder.join(id))?,
        };
        images.insert(id.to_owned(), image.clone());
        Ok(image)
    }

    fn embedded_image(&self, id: &str) -> Result<Option<Image>, Error> {
        let (text, offsets) = &self.embedded;
        for offset in offsets {
            if let Some(image) = member_at(text, *offset, keys::IMAGES)?.get(id) {
                let mut wire = WireScene::deserialize(json!({ "images": { id: image } })).map_err(Error::new)?;
                return Ok(wire.take_images(&Images::new())?.remove(id));
            }
        }
        Ok(None)
    }
}
