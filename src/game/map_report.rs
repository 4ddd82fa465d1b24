//! How each part of an imported map was understood, for `check` and the window's Import panel.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::Meaning;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MapReport {
    /// The guesses first.
    pub findings: Vec<Finding>,
    pub size: [i32; 2],
    /// The editor's coordinates of the cell `[0, 0]`.
    pub origin: [i32; 2],
    /// In the game's world.
    pub cell_size: [f64; 2],
    /// For each row, the stretches that are not empty.
    pub rows: Vec<Vec<CellRun>>,
    pub start: [i32; 2],
    pub start_reason: String,
    pub is_start_guessed: bool,
    pub is_start_mapped: bool,
    /// The level's warnings that say no more than the findings and the start do.
    pub told_by_findings: Vec<String>,
    /// Where the user's choices are saved, and the file that they begin from, if there is one.
    pub mapping_file: PathBuf,
    pub mapping_in_use: Option<PathBuf>,
    /// In a file of several.
    pub level: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct CellRun {
    pub first: i32,
    pub count: i32,
    pub meaning: Meaning,
    pub is_guess: bool,
}

/// The tiles or objects of one layer that were read alike.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub layer: String,
    /// Their class, name or property, if they share one.
    pub name: Option<String>,
    pub count: usize,
    pub piece: Piece,
    /// `None` for what was left out.
    pub meaning: Option<Meaning>,
    pub reason: String,
    pub is_guess: bool,
    pub is_mapped: bool,
    /// What a mapping must name to give them another meaning.
    pub subjects: Vec<Subject>,
    pub parts: Vec<Part>,
}

/// What a layer is made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Piece {
    Tile,
    Object,
}

impl Piece {
    #[cfg(feature = "import")]
    pub fn noun(self) -> &'static str {
        match self {
            Self::Tile => "tile",
            Self::Object => "object",
        }
    }
}

/// One kind of tile, or one object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Part {
    pub label: String,
    pub subject: Option<Subject>,
    /// Each is a column, a row, a width and a height.
    pub areas: Vec<[i32; 4]>,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Subject {
    Layer(String),
    /// What is in the layer and says nothing of itself.
    RestOfLayer(String),
    Name(String),
    /// A tileset and an id in it.
    Tile(String, u32),
    Object(String),
}
