//! The likely cause of a difference, from the trial that showed it and the look of the states.

use serde::Serialize;

use super::Trial;
use crate::inspect::{Path, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Suspect {
    HashOrder,
    Clock,
    Static,
    SkippedField,
    IncompleteClone,
    Drawing,
    ChangedBuild,
}

impl Suspect {
    pub(super) fn of(trial: Trial, [a, b]: &[Value; 2], later: &[Value], fields: &[Path]) -> Self {
        let is_shuffled = |path: &Path| a.get(&path.0).zip(b.get(&path.0)).is_some_and(|(a, b)| are_shuffled(a, b));
        // A clock or a counter moves one way from copy to copy; hash order jumps about.
        let runs_one_way = |path: &Path| {
            let numbers: Option<Vec<_>> =
                [a, b].into_iter().chain(later).map(|state| Some(state.get(&path.0)?.number()?.to_f64())).collect();
            numbers.is_some_and(|numbers| numbers.is_sorted_by(|a, b| a < b) || numbers.is_sorted_by(|a, b| a > b))
        };
        let shows_hash_order = fields.iter().any(|field| is_shuffled(&field.parent()))
            || (has_shuffled_map(a, b) && !fields.iter().any(runs_one_way));
        match trial {
            Trial::BetweenProcesses | Trial::RunAgain if shows_hash_order => Self::HashOrder,
            Trial::BetweenProcesses => Self::Clock,
            Trial::RunAgain | Trial::AgainstThisProcess => Self::Static,
            Trial::SerdeRoundTrip => Self::SkippedField,
            Trial::Snapshot => Self::IncompleteClone,
            Trial::Drawing => Self::Drawing,
        }
    }

    pub fn advice(self) -> &'static str {
        match self {
            Self::HashOrder => {
                "the order of a HashMap or HashSet. Iterate a BTreeMap or a sorted list; a set that is only looked up can be declared with `Spec::unordered`."
            }
            Self::Clock => {
                "the clock, or else randomness from the system or a HashMap made inside `step`. Count ticks, and draw from `tickscope::rng`."
            }
            Self::Static => "a static or thread-local that outlives the state. Move it into the state.",
            Self::SkippedField => {
                "a `#[serde(skip)]` field that `step` depends on. Serialise it, or rebuild it in `Game::restored`."
            }
            Self::IncompleteClone => {
                "a snapshot that shares or drops part of the state. Make `Clone` deep, or remove `clone_snapshots` or `compact_snapshots`."
            }
            Self::Drawing => "`draw` changes the state, through a `Cell` or the like. Move that change to `step`.",
            Self::ChangedBuild => {
                "this build agrees with itself, so the code, the set-up or the system's maths differ from the recording's, or the game reads something slow to change, such as the date or a file."
            }
        }
    }
}

/// The same elements in another order.
fn are_shuffled(a: &Value, b: &Value) -> bool {
    let sorted = |value: &Value| {
        let mut items: Vec<_> = value.children(&[]).iter().map(|(_, item)| item.to_string()).collect();
        items.sort();
        items
    };
    matches!(a, Value::List(_)) && a != b && sorted(a) == sorted(b)
}

/// Whether some map has the same keys in both states, in another order.
fn has_shuffled_map(a: &Value, b: &Value) -> bool {
    let (ours, theirs) = (a.children(&[]), b.children(&[]));
    let in_order = ours.iter().map(|(key, _)| key).eq(theirs.iter().map(|(key, _)| key));
    if in_order {
        ours.iter().zip(&theirs).any(|((_, a), (_, b))| has_shuffled_map(a, b))
    } else {
        ours.len() == theirs.len() && ours.iter().all(|(key, _)| b.child(key).is_some())
    }
}
