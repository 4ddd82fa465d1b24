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
    /// Searches each setting of the sweep for a way to the goal, for up to this many ticks.
    Explore(Option<u64>),
    ShowPlace(PlaceKey),
    /// They are pooled only once someone looks.
    PoolDraws,
}
