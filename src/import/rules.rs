//! Deciding what one tile or object means. What the user says beats what the map states, which beats what a name
//! suggests.

use std::fmt;

use super::hint::Hint;
use super::mapping::Mapping;
use super::raw_map::{Grid, GridKind, Labels, Object, RawMap, TileKind};
use crate::game::{Meaning, Subject};

/// A meaning, or what becomes one once the whole map is known.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Interpretation {
    Is(Meaning),
    Platform,
    /// Its shape, or else its neighbours, tell which way it rises.
    Slope,
    Spawn,
}

pub const SOLID: Interpretation = Interpretation::Is(Meaning::Solid);
pub const EMPTY: Interpretation = Interpretation::Is(Meaning::Empty);

impl Interpretation {
    pub fn bears_weight(self) -> bool {
        match self {
            Self::Is(meaning) => meaning.is_block() || meaning == Meaning::OneWay,
            other => other != Self::Spawn,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Reason {
    Mapping(Subject),
    Id,
    Word(String),
    Denial(String),
    LayerWord(String),
    GroupWord(String),
    CollisionShape,
    OnlyLayer,
    FirstValue,
    /// Its layer's name suggests ground.
    StatedElsewhere,
}

impl fmt::Display for Reason {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Mapping(_) => f.write_str("by the mapping file"),
            Self::Id => f.write_str("by its id"),
            Self::Word(word) => write!(f, "by `{word}`"),
            Self::Denial(word) => write!(f, "as `{word}` is false"),
            Self::LayerWord(word) => write!(f, "by the layer's `{word}`"),
            Self::GroupWord(word) => write!(f, "by the group's `{word}`"),
            Self::CollisionShape => f.write_str("by its collision shape"),
            Self::OnlyLayer => f.write_str("as the only tile layer"),
            Self::FirstValue => f.write_str("as IntGrid value 1"),
            Self::StatedElsewhere => f.write_str("as the map states its collision elsewhere"),
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Ruling {
    pub reading: Interpretation,
    pub reason: Reason,
    pub is_guess: bool,
}

impl Ruling {
    fn stated(reading: Interpretation, reason: Reason) -> Self {
        Self { reading, reason, is_guess: false }
    }

    fn guessed(reading: Interpretation, reason: Reason) -> Self {
        Self { reading, reason, is_guess: true }
    }

    fn mapped((subject, meaning): (Subject, Meaning)) -> Self {
        Self::stated(Interpretation::Is(meaning), Reason::Mapping(subject))
    }
}

/// What a word of the map says.
#[derive(Clone)]
struct Clue {
    hint: Hint,
    reason: Reason,
    /// A property, a tag or a class, and no mere name.
    is_stated: bool,
}

impl Clue {
    fn is_solid(&self) -> bool {
        matches!(self.hint, Hint::Collision | Hint::Terrain)
    }

    fn ruling(self) -> Ruling {
        let reading = match self.hint {
            Hint::Platform => Interpretation::Platform,
            Hint::Slope => Interpretation::Slope,
            Hint::Spawn => Interpretation::Spawn,
            Hint::Scenery => EMPTY,
            Hint::Collision | Hint::Terrain => SOLID,
            Hint::Hazard => Interpretation::Is(Meaning::Hazard),
            Hint::Ladder => Interpretation::Is(Meaning::Ladder),
            Hint::OneWay => Interpretation::Is(Meaning::OneWay),
            Hint::Trampoline => Interpretation::Is(Meaning::Trampoline),
            Hint::Enemy => Interpretation::Is(Meaning::Enemy),
            Hint::Coin => Interpretation::Is(Meaning::Coin),
            Hint::Exit => Interpretation::Is(Meaning::Exit),
            Hint::Ice => Interpretation::Is(Meaning::Ice),
            Hint::Player => Interpretation::Is(Meaning::Start),
        };
        let is_plain = matches!(self.hint, Hint::Collision | Hint::OneWay | Hint::Player | Hint::Scenery);
        Ruling { reading, reason: self.reason, is_guess: self.hint.is_vague() || !(self.is_stated || is_plain) }
    }
}

/// The strongest: what it plainly is, then what it states, then what it denies, and last what it suggests.
fn clue(labels: &Labels, reason: fn(String) -> Reason) -> Option<Clue> {
    let of = |word: &String, is_stated| Some(Clue { hint: Hint::of(word)?, reason: reason(word.clone()), is_stated });
    let (class, name) = (of(&labels.class, true), of(&labels.name, false));
    // A door that is named `main` is no wall.
    let name = name.filter(|name| labels.class.is_empty() || name.hint != Hint::Terrain);
    let identity =
        class.iter().chain(&name).find(|clue| clue.hint.is_identity() && (clue.is_stated || class.is_none()));
    let denial = labels.denials.iter().find(|word| Hint::of(word) == Some(Hint::Collision));
    let all = || labels.claims.iter().filter_map(|word| of(word, true)).chain(class.clone()).chain(name.clone());
    // A layer named `Ladders` with `collides` set is still of ladders, so a name may refine what is stated.
    let rank = |clue: &Clue| (!clue.is_stated && clue.hint.is_vague(), clue.hint);
    let meant = all().filter(|clue| clue.hint != Hint::Scenery && (denial.is_none() || clue.hint < Hint::Platform));
    let denied = denial.map(|word| Clue { hint: Hint::Scenery, reason: Reason::Denial(word.clone()), is_stated: true });
    identity.cloned().or_else(|| meant.min_by_key(rank)).or(denied).or_else(|| all().next())
}

/// A group speaks for a layer whose own name says nothing, or is vague.
fn layer_clue(layer: &Labels) -> Option<Clue> {
    let own = clue(layer, Reason::LayerWord);
    let of_group = layer.groups.iter().find_map(|name| clue(&Labels::named(name), Reason::GroupWord));
    match (&own, &of_group) {
        (Some(own), Some(group)) if own.hint.is_vague() && !own.is_stated && !group.hint.is_vague() => of_group,
        _ => own.or(of_group),
    }
}

fn says_collision(clue: Option<Clue>) -> bool {
    clue.is_some_and(|clue| clue.hint == Hint::Collision)
}

fn is_scenery(grid: &Grid) -> bool {
    let scrolls_apart = grid.style.parallax != [1.0; 2];
    layer_clue(&grid.labels).map_or(scrolls_apart, |clue| clue.hint == Hint::Scenery)
}

pub struct MeaningRules<'a> {
    raw_map: &'a RawMap,
    mapping: &'a Mapping,
    /// For each grid, how many cells each kind fills.
    usage: Vec<Vec<usize>>,
    has_collision_objects: bool,
    has_collision_layer: bool,
    /// Whether a tile that says it collides lies on a layer that is no scenery, and whether one lies anywhere.
    has_collision_tiles: [bool; 2],
    /// The last resort, for a map in which nothing else is solid.
    pub takes_only_layer: bool,
}

impl<'a> MeaningRules<'a> {
    pub fn new(raw_map: &'a RawMap, mapping: &'a Mapping) -> Self {
        let count_kinds = |grid: &Grid| {
            let mut counts = vec![0; raw_map.kinds.len()];
            grid.cells.iter().for_each(|(_, kind)| counts[*kind] += 1);
            counts
        };
        let usage: Vec<_> = raw_map.grids.iter().map(count_kinds).collect();
        let is_in_use = |labels: &Labels| mapping.of_layer(labels).is_none_or(|(_, meaning)| meaning != Meaning::Empty);
        let grids =
            || raw_map.grids.iter().zip(&usage).filter(|(grid, _)| !grid.cells.is_empty() && is_in_use(&grid.labels));
        let collides: Vec<_> =
            raw_map.kinds.iter().map(|kind| says_collision(clue(&kind.labels, Reason::Word))).collect();
        let has_tiles =
            |counts: &[usize]| counts.iter().zip(&collides).any(|(count, collides)| *count > 0 && *collides);
        let mut object_layers =
            raw_map.object_layers.iter().filter(|layer| !layer.objects.is_empty() && is_in_use(&layer.labels));
        Self {
            has_collision_objects: object_layers.any(|layer| says_collision(layer_clue(&layer.labels))),
            has_collision_layer: grids().any(|(grid, _)| says_collision(layer_clue(&grid.labels))),
            has_collision_tiles: [
                grids().any(|(grid, counts)| !is_scenery(grid) && has_tiles(counts)),
                grids().any(|(_, counts)| has_tiles(counts)),
            ],
            raw_map,
            mapping,
            usage,
            takes_only_layer: false,
        }
    }

    /// Whether the map says what is solid, so that what it leaves unsaid is art.
    pub fn states_collision(&self) -> bool {
        self.has_collision_objects || self.has_collision_layer || self.has_collision_tiles[1]
    }

    pub fn has_int_grid(&self) -> bool {
        self.filled_grids().any(|grid| grid.kind == GridKind::IntGrid)
    }

    fn filled_grids(&self) -> impl Iterator<Item = &Grid> {
        self.raw_map.grids.iter().filter(|grid| !grid.cells.is_empty())
    }

    /// What each kind of tile in a grid means, by the kind's index.
    pub fn for_grid(&self, index: usize) -> Vec<Option<Ruling>> {
        let grid = &self.raw_map.grids[index];
        let kinds = || self.raw_map.kinds.iter().zip(&self.usage[index]);
        let shaped: usize = kinds().filter(|(kind, _)| !kind.collision_shapes.is_empty()).map(|(_, count)| count).sum();
        let rules = GridRules {
            map: self,
            grid,
            layer: layer_clue(&grid.labels),
            is_backdrop: is_scenery(grid) && !self.filled_grids().all(is_scenery),
            is_ruled_by_shapes: shaped * 2 >= grid.cells.len(),
        };
        kinds().map(|(kind, count)| if *count > 0 { rules.for_tile(kind) } else { None }).collect()
    }

    pub fn for_object(&self, object: &Object, layer: &Labels) -> Option<Ruling> {
        let mapping = self.mapping;
        let tile = object.tile.map(|kind| &self.raw_map.kinds[kind]);
        let mapped = mapping.of_object(object).or_else(|| mapping.of_tile(tile?)).or_else(|| mapping.of_layer(layer));
        if let Some(mapped) = mapped {
            return Some(Ruling::mapped(mapped));
        }
        let is_believed = |clue: &Clue| clue.hint != Hint::Terrain || !self.states_collision();
        let of_tile = || clue(&tile?.labels, Reason::Word).filter(|clue| clue.hint != Hint::Terrain);
        let own = clue(&object.labels, Reason::Word).filter(is_believed).or_else(of_tile);
        let has_name = object.labels.words().next().is_some();
        let of_layer = layer_clue(layer).filter(|clue| is_believed(clue) && !(clue.hint == Hint::Spawn && has_name));
        match (own, of_layer) {
            (Some(own), Some(layer)) if layer.hint == Hint::Enemy && own.hint != Hint::Player => Some(layer.ruling()),
            (Some(own), _) => Some(own.ruling()),
            (None, of_layer) => mapping.of_rest(layer).map(Ruling::mapped).or_else(|| {
                let ruling = of_layer?.ruling();
                // A layer that is named after the player may hold anything.
                Some(Ruling {
                    is_guess: ruling.is_guess || ruling.reading == Interpretation::Is(Meaning::Start),
                    ..ruling
                })
            }),
        }
    }
}

struct GridRules<'a> {
    map: &'a MeaningRules<'a>,
    grid: &'a Grid,
    layer: Option<Clue>,
    is_backdrop: bool,
    /// Most of its tiles have collision shapes, so those without are art.
    is_ruled_by_shapes: bool,
}

impl GridRules<'_> {
    fn for_tile(&self, tile: &TileKind) -> Option<Ruling> {
        let (mapping, labels) = (self.map.mapping, &self.grid.labels);
        let mapped = mapping.of_tile(tile).or_else(|| mapping.of_layer(labels)).map(Ruling::mapped);
        mapped
            .or_else(|| Some(Ruling::stated(Interpretation::Is(tile.stated?), Reason::Id)))
            .or_else(|| self.own_clue(tile).map(Clue::ruling))
            .or_else(|| mapping.of_rest(labels).map(Ruling::mapped))
            .or_else(|| self.by_layer(tile))
    }

    fn is_art_beside_int_grid(&self) -> bool {
        self.grid.kind == GridKind::Art && self.map.has_int_grid()
    }

    fn own_clue(&self, tile: &TileKind) -> Option<Clue> {
        let map = self.map;
        // A tile that collides does so only on the layers that the game collides with.
        let collides_elsewhere = map.has_collision_objects || map.has_collision_layer || map.has_collision_tiles[0];
        let is_special_layer =
            self.layer.as_ref().is_some_and(|layer| layer.hint > Hint::Scenery && layer.hint < Hint::Platform);
        let is_overruled = |own: &Clue| match own.hint {
            Hint::Collision => is_special_layer || (self.is_backdrop && collides_elsewhere),
            Hint::Terrain => {
                is_special_layer || self.is_backdrop || self.is_art_beside_int_grid() || self.is_art_beside_collision()
            }
            Hint::Platform => self.is_art_beside_int_grid(),
            _ => false,
        };
        let own = clue(&tile.labels, Reason::Word).filter(|own| !is_overruled(own))?;
        // An IntGrid's identifiers are there to say what its values are.
        let is_identifier = self.grid.kind == GridKind::IntGrid;
        let is_confirmed = own.is_solid() && says_collision(self.layer.clone());
        let hint = if is_confirmed { Hint::Collision } else { own.hint };
        Some(Clue { hint, is_stated: own.is_stated || is_identifier, ..own })
    }

    fn is_art_beside_collision(&self) -> bool {
        self.map.states_collision() && !says_collision(self.layer.clone()) && self.grid.kind != GridKind::IntGrid
    }

    fn by_layer(&self, tile: &TileKind) -> Option<Ruling> {
        let map = self.map;
        if self.is_art_beside_int_grid() {
            return None;
        }
        if self.grid.kind == GridKind::IntGrid {
            // Its values differ on purpose, so its name speaks only for those that have none.
            let of_layer = self.layer.clone().filter(|layer| layer.hint != Hint::Scenery || self.is_backdrop);
            let of_layer =
                of_layer.filter(|layer| tile.id == 1 || tile.labels.name.is_empty() || layer.hint == Hint::Scenery);
            return of_layer.map(Clue::ruling).or((tile.id == 1).then(|| Ruling::guessed(SOLID, Reason::FirstValue)));
        }
        let has_shape = !tile.collision_shapes.is_empty() && !map.has_collision_layer && !map.has_collision_objects;
        let by_shape = has_shape.then(|| Ruling::stated(SOLID, Reason::CollisionShape));
        let as_art = || Some(Ruling::guessed(EMPTY, Reason::StatedElsewhere));
        match self.layer.clone() {
            Some(layer) if layer.hint == Hint::Terrain && (has_shape || map.states_collision()) => {
                by_shape.or_else(as_art)
            }
            Some(layer) if layer.hint == Hint::Terrain && self.is_ruled_by_shapes => as_art(),
            Some(layer) if layer.hint == Hint::Platform && map.has_collision_objects => as_art(),
            Some(layer) if layer.hint != Hint::Scenery || self.is_backdrop => Some(layer.ruling()),
            _ if self.is_backdrop => None,
            _ => by_shape.or_else(|| {
                let is_only =
                    map.filled_grids().count() == 1 || map.filled_grids().filter(|grid| !is_scenery(grid)).count() == 1;
                (map.takes_only_layer && is_only).then(|| Ruling::guessed(SOLID, Reason::OnlyLayer))
            }),
        }
    }
}
