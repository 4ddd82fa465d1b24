//! What people add to a session.

use std::fmt;
use std::io::Cursor;

use serde::{Deserialize, Serialize};

use crate::base::{Error, Tick};
use crate::game::scene::Image;

/// Shared by all branches.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Annotations {
    pub note: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub report: Option<Report>,
    pub breakpoints: Vec<Breakpoint>,
    pub assertions: Vec<Assertion>,
    pub watches: Vec<String>,
    /// Expressions shown on the timeline: numbers as plots, all else as lanes.
    pub tracks: Vec<String>,
}

/// A bug. Its conditions may be empty: a marked tick alone is a report.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Report {
    pub title: String,
    pub expected: String,
    /// Where it was seen.
    pub tick: Tick,
    /// The embedded snapshot from shortly before, at which the session opens.
    pub lead_in: Tick,
    /// The situation in which the bug can happen.
    pub given: String,
    /// What holds when it does.
    pub failure: String,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct Breakpoint {
    /// May hold `{expressions}`, which each hit fills in.
    pub name: String,
    pub condition: String,
    pub enabled: bool,
    pub on_hit: OnHit,
    /// Earlier hits, counted from 1 at the start of the run, do not fire.
    pub from_hit: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OnHit {
    Stop,
    Log,
}

impl Default for Breakpoint {
    fn default() -> Self {
        Self { name: String::new(), condition: String::new(), enabled: true, on_hit: OnHit::Stop, from_hit: 1 }
    }
}

impl Breakpoint {
    pub fn on(condition: &str) -> Self {
        Self { condition: condition.trim().to_owned(), ..Self::default() }
    }

    pub fn title(&self) -> &str {
        if self.name.trim().is_empty() { &self.condition } else { &self.name }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mark {
    pub tick: Tick,
    pub text: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub screenshot: Option<Screenshot>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assertion {
    pub promise: Promise,
    pub condition: String,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Promise {
    #[default]
    Always,
    Never,
    /// Without a tick, by the end of the run.
    Eventually {
        by: Option<Tick>,
    },
}

impl fmt::Display for Assertion {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.promise {
            Promise::Always => write!(f, "always {}", self.condition),
            Promise::Never => write!(f, "never {}", self.condition),
            Promise::Eventually { by: None } => write!(f, "eventually {}", self.condition),
            Promise::Eventually { by: Some(tick) } => write!(f, "by tick {tick}, {}", self.condition),
        }
    }
}

/// A PNG file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Screenshot(#[serde(with = "serde_bytes")] Vec<u8>);

impl Screenshot {
    /// The largest texture that every graphics driver takes.
    const LONGEST_SIDE: u32 = 8_192;

    pub fn of(image: &Image) -> Result<Self, Error> {
        let mut bytes = Vec::new();
        let mut encoder = png::Encoder::new(&mut bytes, image.size[0] as u32, image.size[1] as u32);
        encoder.set_color(png::ColorType::Rgba);
        encoder.write_header().and_then(|mut writer| writer.write_image_data(&image.rgba)).map_err(Error::new)?;
        Ok(Self(bytes))
    }

    pub fn into_png(self) -> Vec<u8> {
        self.0
    }

    pub fn image(&self) -> Option<Image> {
        let mut reader = png::Decoder::new(Cursor::new(&self.0)).read_info().ok()?;
        let (width, height) = reader.info().size();
        let is_rgba = reader.output_color_type() == (png::ColorType::Rgba, png::BitDepth::Eight);
        let mut rgba =
            vec![0; reader.output_buffer_size().filter(|_| is_rgba && width.max(height) <= Self::LONGEST_SIDE)?];
        reader.next_frame(&mut rgba).ok()?;
        Some(Image::from_rgba(width as usize, height as usize, &rgba))
    }
}
