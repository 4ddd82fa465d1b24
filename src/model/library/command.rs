//! What can be asked of the open library.

use super::columns::Column;
use crate::library::{Axis, PlaceKey};

#[derive(Clone, Debug, PartialEq)]
pub enum LibraryCommand {
    /// Empty for none.
    Search(String),
    Filter(String),
    /// A second time, in the other direction.
    SortBy(Column),
    /// Where the folder has runs of several.
    ChooseGame(String),
    AddMeasure(String),
    RemoveMeasure(String),
    SetFunnel(Vec<String>),
    /// Empty to stop.
    Sweep(Vec<Axis>),
    /// Whether each setting of the sweep is also searched for a way to the goal.
    Explore(bool),
    ShowPlace(PlaceKey),
    /// They are pooled only once someone looks.
    PoolDraws,
}
