//! Deciding what one tile or object means. The first rule that has an answer wins.

use std::fmt;

use super::Meaning;
use super::mapping::Mapping;
use super::meaning::Hint;
use super::raw_map::{Grid, GridKind, Labels, Object, RawMap, TileKind};

/// A meaning, or what becomes one once the whole map is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interpretation {
    Is(Meaning),
    Platform,
    /// Its neighbours tell which way it rises.
    Slope,
    Spawn,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Mapping,
    Id,
    Word(String),
    LayerWord(String),
    CollisionShape,
    OnlyLayer,
    FirstValue,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mapping => f.write_str("by the mapping file"),
            Self::Id => f.write_str("by its id"),
            Self::Word(word) => write!(f, "by `{word}`"),
            Self::LayerWord(word) => write!(f, "by the layer's `{word}`"),
            Self::CollisionShape => f.write_str("by its collision shape"),
            Self::OnlyLayer => f.write_str("as the only tile layer"),
            Self::FirstValue => f.write_str("as IntGrid value 1"),
        }
    }
}

pub type Decision = Option<(Interpretation, Reason)>;

pub const SOLID: Interpretation = Interpretation::Is(Meaning::Solid);
pub const EMPTY: Interpretation = Interpretation::Is(Meaning::Empty);

impl Hint {
    fn reading(self) -> Interpretation {
        Interpretation::Is(match self {
            Self::Platform => return Interpretation::Platform,
            Self::Slope => return Interpretation::Slope,
            Self::Spawn => return Interpretation::Spawn,
            Self::Scenery => Meaning::Empty,
            Self::Hazard => Meaning::Hazard,
            Self::Ladder => Meaning::Ladder,
            Self::OneWay => Meaning::OneWay,
            Self::Trampoline => Meaning::Trampoline,
            Self::Enemy => Meaning::Enemy,
            Self::Coin => Meaning::Coin,
            Self::Exit => Meaning::Exit,
            Self::Collision | Self::Terrain => Meaning::Solid,
            Self::Ice => Meaning::Ice,
            Self::Player => Meaning::Start,
        })
    }
}

/// What the labels suggest most strongly, and by which word. A property outranks a name that says scenery.
fn hint(labels: &Labels) -> Option<(Hint, &str)> {
    let hints = || labels.words().filter_map(|word| Some((Hint::of(word)?, word)));
    let denial = labels.denials.iter().find(|word| Hint::of(word) == Some(Hint::Collision));
    let stated =
        hints().filter(|(hint, _)| *hint != Hint::Scenery && (denial.is_none() || *hint < Hint::Platform)).min();
    stated.or(denial.map(|word| (Hint::Scenery, word.as_str()))).or_else(|| hints().next())
}

/// The last resorts, for a map in which nothing else says what is solid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fallback {
    None,
    CollisionShapes,
    OnlyLayer,
}

pub struct MeaningRules<'a> {
    pub raw_map: &'a RawMap,
    pub mapping: &'a Mapping,
    pub fallback: Fallback,
}

impl MeaningRules<'_> {
    /// What each kind of tile in the grid means, by the kind's index.
    pub fn for_grid(&self, grid: &Grid) -> Vec<Decision> {
        let mut is_used = vec![false; self.raw_map.kinds.len()];
        let kinds = &self.raw_map.kinds;
        for (_, kind) in &grid.cells {
            is_used[*kind] = true;
        }
        let says_collision = |labels| hint(labels).is_some_and(|(hint, _)| hint == Hint::Collision);
        let is_stated_elsewhere =
            self.raw_map.grids.iter().any(|other| says_collision(&other.labels) && !other.cells.is_empty())
                || kinds.iter().zip(&is_used).any(|(kind, is_used)| *is_used && says_collision(&kind.labels));
        let layer_hint = hint(&grid.labels).filter(|(hint, _)| *hint != Hint::Terrain || !is_stated_elsewhere);
        kinds
            .iter()
            .zip(is_used)
            .map(|(kind, is_used)| if is_used { self.for_tile(kind, grid, layer_hint) } else { None })
            .collect()
    }

    fn for_tile(&self, tile: &TileKind, grid: &Grid, layer_hint: Option<(Hint, &str)>) -> Decision {
        if let Some(meaning) = self.mapping.of_tile(tile).or(self.mapping.of_layer(&grid.labels)) {
            return Some((Interpretation::Is(meaning), Reason::Mapping));
        }
        let grids = || self.raw_map.grids.iter().filter(|other| !other.cells.is_empty());
        let is_scenery = |grid: &Grid| hint(&grid.labels).is_some_and(|(hint, _)| hint == Hint::Scenery);
        if grid.kind == GridKind::Art && grids().any(|other| other.kind == GridKind::IntGrid) {
            return None;
        }
        // A tile that collides does so only on the layers that the game collides with.
        let is_backdrop = is_scenery(grid) && !grids().all(is_scenery);
        let is_overruled = |hint: Hint| {
            hint.reading() == SOLID
                && (is_backdrop || layer_hint.is_some_and(|(own, _)| own > Hint::Scenery && own < Hint::Platform))
        };
        let own = hint(&tile.labels).filter(|(hint, _)| !is_overruled(*hint));
        // An IntGrid's values differ on purpose, so its name speaks only for those that have none.
        let follows_layer = grid.kind != GridKind::IntGrid || tile.id == 1 || tile.labels.name.is_empty();
        let is_only_layer =
            grids().count() == 1 || (grids().filter(|other| !is_scenery(other)).count() == 1 && !is_backdrop);
        match (
            tile.stated,
            own,
            layer_hint.filter(|(hint, _)| follows_layer && (*hint != Hint::Scenery || is_backdrop)),
        ) {
            (Some(meaning), ..) => Some((Interpretation::Is(meaning), Reason::Id)),
            (_, Some((hint, word)), _) => Some((hint.reading(), Reason::Word(word.to_owned()))),
            (.., Some((hint, word))) => Some((hint.reading(), Reason::LayerWord(word.to_owned()))),
            _ if grid.kind == GridKind::IntGrid => (tile.id == 1).then_some((SOLID, Reason::FirstValue)),
            _ if self.fallback == Fallback::CollisionShapes => {
                tile.has_collision_shape.then_some((SOLID, Reason::CollisionShape))
            }
            _ => (self.fallback == Fallback::OnlyLayer && is_only_layer).then_some((SOLID, Reason::OnlyLayer)),
        }
    }

    pub fn for_object(&self, object: &Object, layer: &Labels) -> Decision {
        let tile = object.tile.map(|kind| &self.raw_map.kinds[kind]);
        let mapped = self.mapping.of_names(&object.labels).or(tile.and_then(|tile| self.mapping.of_tile(tile)));
        if let Some(meaning) = mapped.or(self.mapping.of_layer(layer)) {
            return Some((Interpretation::Is(meaning), Reason::Mapping));
        }
        // A crate that collides is the game's to move, and no wall.
        let by_tile = tile.and_then(|tile| hint(&tile.labels)).filter(|(hint, _)| hint.reading() != SOLID);
        match (hint(&object.labels).or(by_tile), hint(layer)) {
            (_, Some((Hint::Enemy, word))) => {
                Some((Interpretation::Is(Meaning::Enemy), Reason::LayerWord(word.to_owned())))
            }
            (Some((hint, word)), _) => Some((hint.reading(), Reason::Word(word.to_owned()))),
            (None, by_layer) => by_layer.map(|(hint, word)| (hint.reading(), Reason::LayerWord(word.to_owned()))),
        }
    }
}
