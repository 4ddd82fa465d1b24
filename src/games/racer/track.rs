//! The track file.

use std::sync::OnceLock;

use serde::{Deserialize, Serialize};
use tickscope::Error;

use super::ghost::Ghost;
use super::layout::Layout;

pub const BUILT_IN: [(&str, &str); 2] = [
    ("Speedway", include_str!("../../../levels/racer/speedway.ron")),
    ("Switchback", include_str!("../../../levels/racer/switchback.ron")),
];
pub const SLOTS: u8 = 9;
const MOST_SEGMENTS: usize = 1_000;
const FARTHEST_PIXELS: f64 = 100_000.0;
const WIDTHS: std::ops::RangeInclusive<f64> = 20.0..=1_000.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Track {
    pub name: String,
    pub laps: u32,
    /// A slower run does not become a ghost.
    pub par_seconds: f64,
    pub width: f64,
    /// In order, from the finish line, which is where the last one ends.
    pub segments: Vec<Segment>,
    /// The player's place on the grid, from 1. Loading deals one if the file gives none.
    #[serde(default)]
    pub slot: Option<u8>,
    /// Loading deals these from the library.
    #[serde(default)]
    pub ghosts: Vec<Ghost>,
    #[serde(skip)]
    layout: OnceLock<Layout>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Segment {
    pub to: (f64, f64),
    /// How far it turns on the way, in degrees to the right.
    #[serde(default)]
    pub bend: f64,
    #[serde(default)]
    pub surface: Surface,
    #[serde(default)]
    pub width: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Surface {
    #[default]
    Road,
    Ice,
    Dirt,
    /// No road: it must be jumped.
    Gap,
}

impl Default for Track {
    fn default() -> Self {
        Self::built_in(0)
    }
}

impl Track {
    pub fn built_in(index: usize) -> Self {
        let options = ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
        options.from_str(BUILT_IN[index].1).expect("the built-in tracks are valid")
    }

    pub fn layout(&self) -> &Layout {
        self.layout.get_or_init(|| Layout::of(self))
    }

    pub fn race_length(&self) -> f64 {
        self.layout().length * f64::from(self.laps)
    }

    /// Changes with anything that a ghost's path depends on.
    pub fn fingerprint(&self) -> String {
        let numbers = self.segments.iter().flat_map(|segment| {
            [
                segment.to.0,
                segment.to.1,
                segment.bend,
                f64::from(segment.surface as u8),
                segment.width.unwrap_or(self.width),
            ]
        });
        let bytes: Vec<u8> = numbers.chain([self.laps.into()]).flat_map(f64::to_le_bytes).collect();
        format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&bytes))
    }

    /// An error comes with the field that it is about.
    pub fn checked(self) -> Result<Self, (&'static str, Error)> {
        let refuse = |field, message: String, help: &str| Err((field, Error::new(message).help(help)));
        if !(2..=MOST_SEGMENTS).contains(&self.segments.len()) {
            return refuse(
                "segments",
                format!("a track has 2 to {MOST_SEGMENTS} segments"),
                "Write each like `(to: (400, 0), bend: 90)`.",
            );
        }
        if self.laps == 0 || self.slot.is_some_and(|slot| !(1..=SLOTS).contains(&slot)) {
            let field = if self.laps == 0 { "laps" } else { "slot" };
            return refuse(
                field,
                format!("`{field}` is out of range"),
                "A race has at least 1 lap, and slots from 1 to 9.",
            );
        }
        let previous = self.segments.last().into_iter().chain(&self.segments);
        for (index, (segment, previous)) in self.segments.iter().zip(previous).enumerate() {
            let (problem, help) = match segment {
                _ if !WIDTHS.contains(&segment.width.unwrap_or(self.width)) => {
                    ("has no usable width", "Give a width from 20 to 1000.")
                }
                Segment { to: (x, y), .. } if !(x.abs() <= FARTHEST_PIXELS && y.abs() <= FARTHEST_PIXELS) => {
                    ("ends too far away", "Keep within 100000 of (0, 0).")
                }
                Segment { bend, .. } if !(-270.0..=270.0).contains(bend) => {
                    ("bends too far", "Give degrees from -270 to 270, or split it.")
                }
                Segment { to, .. } if (to.0 - previous.to.0).abs() + (to.1 - previous.to.1).abs() < 1.0 => {
                    ("ends where it begins", "Remove it; the first begins where the last ends.")
                }
                Segment { surface: Surface::Gap, .. } if index + 1 == self.segments.len() => {
                    ("is a gap under the starting grid", "Make the last segment road.")
                }
                _ => continue,
            };
            return refuse("segments", format!("segment {index}, counted from 0, {problem}"), help);
        }
        Ok(self)
    }
}
