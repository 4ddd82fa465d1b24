//! What the user can say about how a trace is read, and what the file offers to choose from.

use clap::{Args, ValueEnum, value_parser};
use serde::{Deserialize, Serialize};

use crate::inspect::Plane;

/// As a tick field, it numbers the states by their order.
pub const NO_TICK_FIELD: &str = "none";

#[derive(Args, Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[command(next_help_heading = "Reading a trace")]
#[serde(default)]
pub struct TraceOptions {
    /// The field that numbers the ticks, or `none` to count the states [default: tick]
    #[arg(long, value_name = "NAME")]
    pub tick_field: Option<String>,
    /// The array of one JSON document that holds the states
    #[arg(long, value_name = "PATH")]
    pub states: Option<String>,
    /// The field that identifies a list's elements, or the rows of one tick; may be repeated
    #[arg(long = "id-field", value_name = "NAME", value_delimiter = ',')]
    pub id_fields: Vec<String>,
    /// Which run of a file that holds several, from 1
    #[arg(long = "run", value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pub run_number: Option<u32>,
    /// The decimal mark of a table's numbers
    #[arg(long, value_name = "MARK")]
    pub decimal: Option<DecimalMark>,
    /// The field that holds a thing's position, or one for each coordinate
    #[arg(long, value_name = "NAME[,NAME]", value_delimiter = ',')]
    pub position: Vec<String>,
    /// The two coordinates of a 3D game that are drawn
    #[arg(long, value_name = "AXES", ignore_case = true)]
    pub plane: Option<Plane>,
    /// Whether the second of those grows upwards [default: in 3D]
    #[arg(long, value_name = "BOOL", num_args = 0..=1, require_equals = true, default_missing_value = "true")]
    pub y_up: Option<bool>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
pub enum DecimalMark {
    Point,
    Comma,
}

/// The likely answers to each option, as far as the file could be read.
#[derive(Clone, Debug, Default)]
pub struct TraceChoices {
    pub tick_fields: Vec<String>,
    pub states: Vec<String>,
    pub id_fields: Vec<String>,
    pub runs: usize,
    pub is_table: bool,
    pub positions: Vec<String>,
    pub is_3d: bool,
}
